//! What the names in a scene say of its meshes, under [`CollisionNames`].

use std::collections::BTreeSet;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use surefoot::CollisionName;

use crate::frame::Hierarchy;
use crate::{CollisionNames, MeshCollider};

#[derive(SystemParam)]
pub(crate) struct Names<'w, 's> {
    hierarchy: Hierarchy<'w, 's>,
    roots: Query<'w, 's, (), With<CollisionNames>>,
    names: Query<'w, 's, &'static Name>,
    children: Query<'w, 's, &'static Children>,
    /// For each scene that was asked about in this tick, the names that have stand-ins.
    replaced: Local<'s, EntityHashMap<BTreeSet<String>>>,
}

impl Names<'_, '_> {
    pub fn begin_tick(&mut self) {
        self.replaced.clear();
    }

    /// What a mesh under `root` becomes, if anything. Bevy puts a glTF node's name on the parent of its meshes.
    pub fn kind(&mut self, mesh: Entity, root: Entity, plain: MeshCollider) -> Option<MeshCollider> {
        if !self.roots.contains(root) {
            return Some(plain);
        }
        let Self { hierarchy, names, children, replaced, .. } = self;
        let replaced = replaced.entry(root).or_insert_with(|| {
            let all = BTreeSet::from_iter(names.iter_many(children.iter_descendants(root)).map(Name::as_str));
            let original = |name: &&str| match CollisionName::of(name) {
                CollisionName::StandIn(candidates) => candidates.into_iter().find(|it| all.contains(&**it)),
                _ => None,
            };
            all.iter().filter_map(original).collect()
        });
        // The node comes first, since a stand-in is often a copy that keeps its original's mesh name.
        for name in names.iter_many(hierarchy.parent(mesh).into_iter().chain([mesh])) {
            match CollisionName::of(name) {
                CollisionName::Mesh => return Some(MeshCollider::Trimesh),
                meaning if meaning.is_hull() => return Some(MeshCollider::ConvexHull),
                _ if replaced.contains(name.as_str()) => return None,
                _ => {}
            }
        }
        Some(plain)
    }
}
