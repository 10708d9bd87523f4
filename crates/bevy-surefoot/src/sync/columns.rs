//! Finds what has changed among the physical entities by reading Bevy's storage in slices. A query that filters them
//! one by one takes many times as long.

use bevy_ecs::archetype::{Archetype, ArchetypeEntity, Archetypes};
use bevy_ecs::component::Components;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::Mesh3d;
use bevy_transform::components::Transform;

use crate::prelude::*;

macro_rules! physical {
    (bodies: $($Body:ty),*; parts: $($Part:ty),*) => {
        pub(super) type IsBody = Or<($(With<$Body>,)*)>;
        pub(super) type IsPhysical = Or<(IsBody, $(With<$Part>,)*)>;

        fn physical_filter(components: &Components) -> impl Fn(&Archetype) -> bool + use<> {
            let ids = [$(components.component_id::<$Body>(),)* $(components.component_id::<$Part>(),)*];
            move |archetype| ids.iter().flatten().any(|&id| archetype.contains(id))
        }
    };
}

physical!(bodies: RigidBody, KinematicCharacter, MotorCharacter, FloatingCharacter; parts: Collider, MeshCollider);

/// So many rows are tested without a branch between them.
const RUN: usize = 256;

macro_rules! watched {
    ($([$($field:ident: $Component:ty),*])*) => {
        pub(super) type Edited = Or<($(Or<($(Changed<$Component>,)*)>,)*)>;

        #[derive(SystemParam)]
        pub(super) struct Edits<'w, 's> {
            $($($field: Column<'w, 's, $Component>,)*)*
        }

        impl Edits<'_, '_> {
            /// Adds the physical entities that are [`Edited`].
            pub fn list(&self, out: &mut Vec<Entity>) {
                $($(list_edits(&self.$field, out);)*)*
            }
        }
    };
}

// Markers are left out, as their coming and going changes the archetype.
watched! {
    [transform: Transform, parent: ChildOf, key: PhysicsKey, body: RigidBody]
    [velocity: LinearVelocity, spin: AngularVelocity, mass: Mass, center: CenterOfMass, axes: LockedAxes]
    [damping: LinearDamping, spin_damping: AngularDamping, gravity: GravityScale]
    [collider: Collider, mesh_collider: MeshCollider, mesh: Mesh3d, layers: CollisionLayers, water: Water]
    [friction: Friction, bounce: Restitution, density: ColliderDensity, belt: SurfaceVelocity, rolling: RollingResistance]
    [kinematic: KinematicCharacter, walker: Walker, abilities: WalkerAbilities]
    [motor: MotorCharacter, floating: FloatingCharacter]
}

type Column<'w, 's, T> = Query<'w, 's, (Entity, Ref<'static, T>), IsPhysical>;

fn list_edits<T: Component>(column: &Column<'_, '_, T>, out: &mut Vec<Entity>) {
    let Ok(tables) = column.contiguous_iter() else {
        // A game may hide entities with a disabling component that is stored apart from the tables.
        return out.extend(column.iter().filter(|(_, it)| it.is_changed()).map(|(entity, _)| entity));
    };
    for (entities, table) in tables {
        let (last, now) = (table.last_run_tick(), table.this_run_tick());
        for (entities, ticks) in entities.chunks(RUN).zip(table.changed_ticks_slice().chunks(RUN)) {
            if ticks.iter().fold(false, |any, tick| any | tick.is_newer_than(last, now)) {
                let rows = entities.iter().zip(ticks);
                out.extend(rows.filter(|(_, tick)| tick.is_newer_than(last, now)).map(|(entity, _)| entity));
            }
        }
    }
}

/// Who was in each archetype of physical entities, row by row.
#[derive(SystemParam)]
pub(super) struct Rosters<'w, 's> {
    archetypes: &'w Archetypes,
    components: &'w Components,
    last: Local<'s, Vec<Vec<Entity>>>,
}

impl Rosters<'_, '_> {
    /// Adds the entities that have entered or left one since the last call, and those that filled their rows.
    pub fn list_comers_and_goers(&mut self, out: &mut Vec<Entity>) {
        let is_physical = physical_filter(self.components);
        self.last.resize_with(self.archetypes.len(), Vec::new);
        for (archetype, roster) in self.archetypes.iter().zip(self.last.iter_mut()) {
            if is_physical(archetype) {
                call_roll(roster, archetype.entities(), out);
            }
        }
    }
}

fn call_roll(roster: &mut Vec<Entity>, rows: &[ArchetypeEntity], out: &mut Vec<Entity>) {
    out.extend(roster.drain(rows.len().min(roster.len())..));
    for (listed, rows) in roster.chunks_mut(RUN).zip(rows.chunks(RUN)) {
        if listed.iter().zip(rows).fold(false, |any, (listed, row)| any | (*listed != row.id())) {
            for (listed, row) in listed.iter_mut().zip(rows).filter(|(listed, row)| **listed != row.id()) {
                out.extend([std::mem::replace(listed, row.id()), row.id()]);
            }
        }
    }
    let comers = rows[roster.len()..].iter().map(ArchetypeEntity::id);
    out.extend(comers.clone());
    roster.extend(comers);
}
