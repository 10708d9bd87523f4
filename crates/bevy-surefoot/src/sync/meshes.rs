//! The shapes of mesh assets, each built once however many entities show it.

use std::collections::BTreeMap;

use bevy_asset::{AssetEvent, AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh;

use crate::{Collider, MeshCollider};

#[derive(Resource, Default)]
pub(crate) struct MeshShapes {
    built: BTreeMap<(AssetId<Mesh>, MeshCollider), Collider>,
    /// Whether a mesh with a shape has changed since the last tick.
    pub(super) outdated: bool,
}

impl MeshShapes {
    /// None while the mesh is loading.
    pub(super) fn get(
        &mut self,
        meshes: &Assets<Mesh>,
        id: AssetId<Mesh>,
        kind: MeshCollider,
    ) -> Option<Collider> {
        let mesh = meshes.get(id)?;
        let build = || match kind {
            MeshCollider::Trimesh => Collider::trimesh_from_mesh(mesh),
            MeshCollider::ConvexHull => Collider::convex_hull_from_mesh(mesh),
        };
        Some(self.built.entry((id, kind)).or_insert_with(build).clone())
    }
}

pub(crate) fn forget_changed_meshes(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut shapes: ResMut<MeshShapes>,
) {
    for event in events.read() {
        let (AssetEvent::Modified { id } | AssetEvent::Removed { id }) = *event else { continue };
        for kind in [MeshCollider::Trimesh, MeshCollider::ConvexHull] {
            shapes.outdated |= shapes.built.remove(&(id, kind)).is_some() && event.is_modified(id);
        }
    }
}
