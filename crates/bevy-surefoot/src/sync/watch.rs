//! Narrows a tick down to the entities that may have changed. Naming too many costs time and changes no result.

use std::mem;

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::entity::{Entities, EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::Mesh3d;
use bevy_transform::components::Transform;

use crate::frame::Hierarchy;
use crate::prelude::*;

pub(super) type IsBody =
    Or<(With<RigidBody>, With<KinematicCharacter>, With<MotorCharacter>, With<FloatingCharacter>)>;
type IsLinked = Or<(With<Joint>, With<IgnoredBodies>)>;
type IsPhysical = Or<(IsBody, With<Collider>, With<MeshCollider>)>;

macro_rules! any_changed {
    ($($Component:ty),*) => { Or<($(Changed<$Component>,)*)> };
}

/// Markers are left out, as their coming and going changes the archetype.
type Edited = Or<(
    any_changed!(Transform, ChildOf, PhysicsKey, RigidBody, LinearVelocity, AngularVelocity),
    any_changed!(Mass, CenterOfMass, LinearDamping, AngularDamping, GravityScale, LockedAxes),
    any_changed!(Collider, MeshCollider, Mesh3d, CollisionLayers),
    any_changed!(Friction, Restitution, ColliderDensity, SurfaceVelocity, RollingResistance, Water),
    any_changed!(KinematicCharacter, Walker, WalkerAbilities, MotorCharacter, FloatingCharacter),
)>;

#[derive(SystemParam)]
pub(crate) struct Watch<'w, 's> {
    entities: &'w Entities,
    hierarchy: Hierarchy<'w, 's>,
    children: Query<'w, 's, &'static Children>,
    physical: Query<'w, 's, Entity, IsPhysical>,
    joints: Query<'w, 's, Entity, IsLinked>,
    mesh_roots: Query<'w, 's, Has<CollisionNames>, With<MeshCollider>>,
    edited: Query<'w, 's, Entity, (Edited, IsPhysical)>,
    is_edited: Query<'w, 's, (), Edited>,
    new_children: Query<'w, 's, &'static Children, Changed<Children>>,
    /// Physical entities, their ancestors, and all that is under a `MeshCollider`. No other entity costs a tick anything.
    ///
    /// A new archetype shows a removal or a disabling, however many frames ago it was, where Bevy's own list of removals
    /// lasts for two.
    known: Local<'s, EntityHashMap<ArchetypeId>>,
    /// Those of them that are not physical, or have children.
    kin: Local<'s, EntityHashSet>,
    unfinished: Local<'s, Vec<Entity>>,
}

impl Watch<'_, '_> {
    /// The entities to look at in this tick, despawned ones too, in no order that means anything.
    pub fn suspects(&mut self, everything: bool) -> Vec<Entity> {
        let mut open = mem::take(&mut *self.unfinished);
        let archetype = |entity| self.entities.get_spawned(entity).ok().map(|place| place.archetype_id);
        self.known.retain(|&entity, known| {
            let now = archetype(entity);
            if everything || now != Some(*known) {
                open.push(entity);
            }
            now.map(|now| *known = now).is_some()
        });
        // No query sees the children of a disabled entity, so they are found from below.
        let is_hidden = |entity| archetype(entity).is_some() && !self.hierarchy.is_active(entity);
        if open.iter().copied().any(is_hidden) {
            open.extend(self.known.keys().copied().filter(|&entity| is_hidden(entity)));
        }
        open.extend(self.physical.iter().filter(|entity| !self.known.contains_key(entity)));
        open.extend(&self.edited);
        let is_in_scene = |entity| self.hierarchy.lineage(entity).any(|kin| self.mesh_roots.contains(kin));
        self.kin.retain(|&entity| {
            open.extend(self.is_edited.contains(entity).then_some(entity));
            let children = self.new_children.get(entity).into_iter().flatten();
            let new = children.filter(|&child| !self.known.contains_key(child) && is_in_scene(*child));
            // A new name may stand in for any other in its scene.
            let scene = |&child| {
                self.hierarchy
                    .lineage(child)
                    .find(|&kin| self.mesh_roots.get(kin) == Ok(true))
                    .unwrap_or(child)
            };
            open.extend(new.map(scene));
            self.known.contains_key(&entity)
        });

        let mut suspects = EntityHashSet::new();
        while let Some(entity) = open.pop() {
            if suspects.insert(entity) {
                open.extend(self.children.get(entity).into_iter().flatten());
            }
        }
        // A joint or a list of bodies depends on entities that are no kin of its own.
        suspects.extend(&self.joints);
        suspects.retain(|&it| {
            self.known.contains_key(&it)
                || self.physical.contains(it)
                || self.joints.contains(it)
                || is_in_scene(it)
                || archetype(it).is_none()
        });
        for &suspect in &suspects {
            for entity in self.hierarchy.lineage(suspect) {
                if !self.physical.contains(entity) || self.children.contains(entity) {
                    self.kin.insert(entity);
                }
                let is_new = archetype(entity).is_some_and(|now| self.known.insert(entity, now).is_none());
                if !is_new && entity != suspect {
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
