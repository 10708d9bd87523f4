use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use surefoot::{Body, BodyId, CharacterStatus, ColliderId, JointId, MoveReport, StateHash};

use crate::ledger::Ledger;
use crate::sync::Bindings;
use crate::writeback::Stirred;

/// The engine's world, and which of its objects is whose.
///
/// An entity has its objects from the first [`Sync`](crate::PhysicsSystems::Sync) after it is spawned.
#[derive(Resource, Debug, Default)]
pub struct Physics {
    pub(crate) world: surefoot::World,
    pub(crate) ledger: Ledger,
    pub(crate) bindings: Bindings,
    pub(crate) departed: Departed,
    pub(crate) stirred: Stirred,
}

/// The entities of what was removed since the last step, for the next step's messages about it.
#[derive(Debug, Default)]
pub(crate) struct Departed {
    pub bodies: BTreeMap<BodyId, Entity>,
    pub colliders: BTreeMap<ColliderId, Entity>,
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The collider's entity.
    pub collider: Entity,
    /// Its body's entity.
    pub body: Entity,
    /// The point stood on.
    pub point: Vec3,
    /// The unit normal there.
    pub normal: Vec3,
    /// The velocity of that point, with a conveyor's.
    pub velocity: Vec3,
}

impl Physics {
    /// The world, for all that only reads: contacts, a joint's angle, debug lines, a diff.
    pub fn world(&self) -> &surefoot::World {
        &self.world
    }

    /// The world, for what no component does: voxel edits, constraints, a launch, a recording.
    ///
    /// Make such calls in the same order on every peer. Leave it to the plugin to step, to restore, and to create and
    /// destroy bodies and colliders: one without an entity is in no message and no [`SpatialQuery`](crate::SpatialQuery).
    pub fn world_mut(&mut self) -> &mut surefoot::World {
        self.stirred.all = true;
        &mut self.world
    }

    /// The hash of the world, with any change made through [`walker_mut`](Self::walker_mut). Peers that are in step have
    /// the same one.
    pub fn hash(&self) -> StateHash {
        surefoot::hash(&(self.world.hash(), Vec::from_iter(self.ledger.lent_walkers.values().copied())))
    }

    /// An entity's body, with its mass, its pose in `f64` and whether it sleeps. A character has one too.
    pub fn body(&self, entity: Entity) -> Option<&Body> {
        self.world.body(self.body_id(entity)?).ok()
    }

    /// The id of an entity's body. Like every id, it is valid only until a restore.
    pub fn body_id(&self, entity: Entity) -> Option<BodyId> {
        self.world.find_body(self.bindings.key(entity)?)
    }

    /// The id of an entity's collider.
    pub fn collider_id(&self, entity: Entity) -> Option<ColliderId> {
        self.world.find_collider(self.bindings.key(entity)?)
    }

    /// The id of an entity's joint.
    pub fn joint_id(&self, entity: Entity) -> Option<JointId> {
        self.world.find_joint(self.bindings.key(entity)?)
    }

    /// The entity of a body.
    pub fn body_entity(&self, body: BodyId) -> Option<Entity> {
        let entry = self.ledger.bodies.get(body);
        entry.map(|entry| entry.entity).or_else(|| self.departed.bodies.get(&body).copied())
    }

    /// The entity of a collider. That of a character's own shape is the character.
    pub fn collider_entity(&self, collider: ColliderId) -> Option<Entity> {
        let entry = self.ledger.colliders.get(collider);
        (entry.map(|entry| entry.entity))
            .or_else(|| self.departed.colliders.get(&collider).copied())
            .or_else(|| self.body_entity(self.world.collider(collider).ok()?.body()))
    }

    /// The position, the true velocity and the mode of a character of any kind, in the engine's own types.
    pub fn status(&self, character: Entity) -> Option<CharacterStatus> {
        self.world.character_status(self.body_id(character)?).ok()
    }

    /// What a character of any kind stands on.
    pub fn ground(&self, character: Entity) -> Option<Ground> {
        let surefoot::Ground { collider, point, normal, velocity, .. } = self.status(character)?.ground?;
        Some(Ground {
            collider: self.collider_entity(collider)?,
            body: self.body_entity(self.world.collider(collider).ok()?.body())?,
            point: point.into(),
            normal: normal.into(),
            velocity: velocity.into(),
        })
    }

    /// What a kinematic character's move did in the last step, if it made one: whether it is crushed, how far it stepped.
    pub fn last_move(&self, character: Entity) -> Option<&MoveReport> {
        self.ledger.last_moves.get(&self.bindings.key(character)?)
    }

    /// The state behind a [`Walker`](crate::Walker), for a forced jump. Its settings follow the components.
    pub fn walker_mut(&mut self, character: Entity) -> Option<&mut surefoot::Walker> {
        let key = self.bindings.key(character)?;
        let walker = *self.walker(key)?;
        Some(self.ledger.lent_walkers.entry(key).or_insert(walker))
    }

    fn walker(&self, key: u64) -> Option<&surefoot::Walker> {
        let owned = || Some(self.world.controller(self.world.find_character(key)?).ok()?.walker());
        self.ledger.lent_walkers.get(&key).or_else(owned)
    }

    pub(crate) fn take_back_walkers(&mut self) {
        for (key, walker) in std::mem::take(&mut self.ledger.lent_walkers) {
            let Some(id) = self.world.find_character(key) else { continue };
            // One that was filled with another's unsound numbers is dropped.
            let _ = self.world.edit_controller(id, |controller| {
                if controller.walker().velocity() != walker.velocity() {
                    // This lets go of any ladder.
                    controller.set_velocity(walker.velocity())?;
                }
                *controller.walker_mut() = walker;
                Ok(())
            });
        }
    }

    /// The velocities that a body's components show.
    pub(crate) fn velocities(&self, key: u64, body: &Body) -> [surefoot::Vec3; 2] {
        let walker = body.is_character().then(|| self.walker(key)).flatten();
        let linear = walker.map_or(body.velocity(), surefoot::Walker::velocity);
        [linear, body.angular_velocity()].map(|velocity| Vec3::from(velocity).into())
    }
}
