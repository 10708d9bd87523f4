use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use surefoot::{Snapshot, View};

use crate::components::body::InventedKey;
use crate::ledger::Ledger;
use crate::sync::Bindings;
use crate::writeback::{Velocities, write_velocities};
use crate::{Physics, PhysicsKey};

/// The physics at one moment, from [`Physics::snapshot`]. It is cheap to clone, and restores into any app.
#[derive(Clone, Debug)]
pub struct PhysicsSnapshot {
    pub(crate) world: Snapshot,
    pub(crate) ledger: Arc<Ledger>,
}

impl Physics {
    /// Saves the world, which holds the walkers and the motors. Components are for the game to save.
    pub fn snapshot(&self) -> PhysicsSnapshot {
        PhysicsSnapshot { world: self.world.snapshot(), ledger: Arc::new(self.ledger.clone()) }
    }

    /// Starts again with an empty world at tick 0, as before a second match, and ends any recording.
    ///
    /// Entities that are left enter it anew in the next tick, as their components stand. So peers agree from then on if
    /// those do, whatever came before. Keys that the plugin gave are taken back, as they were made from the tick.
    pub fn reset(world: &mut World) {
        let mut invented = world.query_filtered::<(Entity, &InventedKey, &PhysicsKey), Allow<Disabled>>();
        let invented =
            Vec::from_iter(invented.iter(world).filter(|(_, given, own)| given.0 == **own).map(|it| it.0));
        for entity in invented {
            world.entity_mut(entity).remove::<(InventedKey, PhysicsKey)>();
        }
        world.insert_resource(Self { bindings: Bindings::after_restore(), ..Self::default() });
    }
}

impl PhysicsSnapshot {
    /// The engine's world as it was, for a query or a diff.
    pub fn view(&self) -> &View {
        &self.world
    }

    /// Puts the physics back, binds each object to the entity that now has its key, and sets the bodies' translations,
    /// rotations and velocities to what they were.
    ///
    /// Components still decide what exists, and the next tick acts on every one that differs from when the snapshot was
    /// taken. So first spawn again what was despawned since, and despawn what was spawned.
    ///
    /// # Panics
    ///
    /// If the app has no [`SurefootPlugin`](crate::SurefootPlugin).
    pub fn restore(&self, world: &mut World) {
        let mut physics = world.resource_mut::<Physics>();
        physics.world.restore(&self.world);
        physics.ledger.clone_from(&self.ledger);
        physics.departed = Default::default();
        world.run_system_cached(rebind).expect("the resource is there");
        world.run_system_cached(rewind_components).expect("the resource is there");
    }
}

/// Binds every object by its key. Of several entities with that key, it stays with the one that it had.
pub(crate) fn rebind(mut physics: ResMut<Physics>, keys: Query<(Entity, &PhysicsKey)>) {
    let mut claimants = BTreeMap::new();
    for (entity, key) in &keys {
        claimants.entry(key.0).and_modify(|sole| *sole = None).or_insert(Some(entity));
    }
    let Physics { ledger, bindings, stirred, .. } = &mut *physics;
    (*bindings, stirred.all) = (Bindings::after_restore(), true);
    let mut choose = |key, former| {
        let stays = keys.get(former).is_ok_and(|(_, own)| own.0 == key);
        let entity = if stays { Some(former) } else { claimants.get(&key).copied().flatten() };
        match entity {
            Some(entity) => bindings.bind(entity, key),
            None => bindings.abandon(key),
        }
        entity.unwrap_or(former)
    };
    ledger.bodies.relabel(&mut choose);
    ledger.colliders.relabel(&mut choose);
    ledger.joints.relabel(&mut choose);
}

fn rewind_components(
    physics: Res<Physics>,
    mut transforms: Query<&mut Transform>,
    mut velocities: Velocities,
) {
    for entry in
        physics.ledger.bodies.iter().filter(|entry| physics.bindings.key(entry.entity) == Some(entry.key))
    {
        let spec = &entry.record.spec;
        if let Ok(mut transform) = transforms.get_mut(entry.entity) {
            spec.place.write_to(&mut transform);
        }
        write_velocities(&mut velocities, entry.entity, spec.velocities);
    }
}
