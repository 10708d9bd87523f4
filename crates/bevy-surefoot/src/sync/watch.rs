//! Narrows a tick down to the entities that may have changed. Naming too many costs time and changes no result.

use std::mem;

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::entity::{Entities, EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::columns::{Edited, Edits, IsPhysical, Rosters};
use crate::frame::Hierarchy;
use crate::prelude::*;

type IsLinked = Or<(With<Joint>, With<IgnoredBodies>)>;

#[derive(SystemParam)]
pub(crate) struct Watch<'w, 's> {
    entities: &'w Entities,
    hierarchy: Hierarchy<'w, 's>,
    children: Query<'w, 's, &'static Children>,
    physical: Query<'w, 's, Entity, IsPhysical>,
    joints: Query<'w, 's, Entity, IsLinked>,
    mesh_roots: Query<'w, 's, Has<CollisionNames>, With<MeshCollider>>,
    edits: Edits<'w, 's>,
    rosters: Rosters<'w, 's>,
    is_edited: Query<'w, 's, (), Edited>,
    new_children: Query<'w, 's, &'static Children, Changed<Children>>,
    /// Physical entities, their ancestors, and all that is under a `MeshCollider`. No other entity costs a tick anything.
    known: Local<'s, EntityHashSet>,
    /// Those of them that are not physical, or have children.
    ///
    /// A new archetype shows a removal or a disabling, however many frames ago it was, where Bevy's own list of removals
    /// lasts for two.
    kin: Local<'s, EntityHashMap<ArchetypeId>>,
    unfinished: Local<'s, Vec<Entity>>,
}

impl Watch<'_, '_> {
    /// The entities to look at in this tick, despawned ones too, in no order that means anything.
    pub fn suspects(&mut self, everything: bool) -> Vec<Entity> {
        let mut open = mem::take(&mut *self.unfinished);
        let archetype = |entity| self.entities.get_spawned(entity).ok().map(|place| place.archetype_id);
        if everything {
            open.extend(self.known.iter());
        }
        self.rosters.list_comers_and_goers(&mut open);
        self.kin.retain(|&entity, known| {
            let now = archetype(entity);
            open.extend((now != Some(*known)).then_some(entity));
            now.map(|now| *known = now).is_some()
        });
        for entity in open.iter().filter(|&&entity| archetype(entity).is_none()) {
            self.known.remove(entity);
        }
        // No query sees the children of a disabled entity, so they are found from below.
        let is_hidden = |entity| archetype(entity).is_some() && !self.hierarchy.is_active(entity);
        if open.iter().copied().any(is_hidden) {
            open.extend(self.known.iter().copied().filter(|&entity| is_hidden(entity)));
        }
        self.edits.list(&mut open);
        let is_in_scene = |entity| self.hierarchy.lineage(entity).any(|kin| self.mesh_roots.contains(kin));
        for &entity in self.kin.keys() {
            open.extend(self.is_edited.contains(entity).then_some(entity));
            let children = self.new_children.get(entity).into_iter().flatten();
            let new = children.filter(|&child| !self.known.contains(child) && is_in_scene(*child));
            // A new name may stand in for any other in its scene.
            let scene = |&child| {
                self.hierarchy
                    .lineage(child)
                    .find(|&kin| self.mesh_roots.get(kin) == Ok(true))
                    .unwrap_or(child)
            };
            open.extend(new.map(scene));
        }

        let mut suspects = EntityHashSet::new();
        while let Some(entity) = open.pop() {
            if suspects.insert(entity) {
                open.extend(self.children.get(entity).into_iter().flatten());
            }
        }
        // A joint or a list of bodies depends on entities that are no kin of its own.
        suspects.extend(&self.joints);
        suspects.retain(|&it| {
            self.known.contains(&it)
                || self.physical.contains(it)
                || self.joints.contains(it)
                || is_in_scene(it)
                || archetype(it).is_none()
        });
        for &suspect in &suspects {
            for entity in self.hierarchy.lineage(suspect) {
                let Some(now) = archetype(entity) else { break };
                if !self.physical.contains(entity) || self.children.contains(entity) {
                    self.kin.insert(entity, now);
                }
                if !self.known.insert(entity) && entity != suspect {
                    break;
                }
            }
        }
        suspects.into_iter().collect()
    }

    /// Has the next tick look at an entity that is waiting or was refused.
    pub fn look_again(&mut self, entity: Entity) {
        self.unfinished.push(entity);
    }
}

#[test]
fn entities_without_physics_are_not_watched() {
    use bevy_ecs::system::RunSystemOnce;
    use bevy_transform::components::Transform;

    let mut world = World::new();
    let level = world.spawn(Transform::default()).id();
    let floor = world.spawn((Collider::sphere(1.0), ChildOf(level))).id();
    for _ in 0..1000 {
        world.spawn(Transform::default());
        world.spawn((Transform::default(), ChildOf(level)));
    }
    let look = |mut watch: Watch| (watch.suspects(true), watch.known.len(), watch.kin.len());
    assert_eq!(world.run_system_once(look).unwrap(), (vec![floor], 2, 1));
}

#[test]
fn of_many_colliders_only_those_that_change_are_named() {
    use bevy_transform::components::Transform;

    let mut world = World::new();
    let all = Vec::from_iter((0..1000).map(|_| world.spawn(Collider::sphere(1.0)).id()));
    let look = |world: &mut World| {
        let found = world.run_system_cached(|mut watch: Watch| watch.suspects(false)).unwrap();
        EntityHashSet::from_iter(found)
    };
    assert_eq!(look(&mut world).len(), 1000);
    assert!(look(&mut world).is_empty());
    world.get_mut::<Transform>(all[500]).unwrap().translation.x = 1.0;
    assert_eq!(look(&mut world), EntityHashSet::from([all[500]]));
    // The last takes the place of the one that leaves.
    world.entity_mut(all[7]).remove::<Collider>();
    assert_eq!(look(&mut world), EntityHashSet::from([all[7], all[999]]));
    world.despawn(all[998]);
    assert_eq!(look(&mut world), EntityHashSet::from([all[998]]));
}
