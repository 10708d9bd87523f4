//! The engine's events, by entity. An entity in one that ends may have been despawned.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use surefoot::{Contact, ContactEvent, ContactPhase, SensorEvent, SensorPhase, SurfaceKind};

use crate::Physics;

/// Two colliders began to touch. The first is on a dynamic body.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CollisionStart {
    /// The colliders' entities.
    pub colliders: [Entity; 2],
    /// Their bodies' entities.
    pub bodies: [Entity; 2],
    /// The middle of where they touch.
    pub point: Vec3,
    /// A unit vector from the second collider toward the first.
    pub normal: Vec3,
    /// What the contact gave the first body along the normal in this step, in newton seconds.
    pub impulse: f32,
}

/// Two colliders touch no more, or one is gone. Falling asleep does not end a collision.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CollisionEnd {
    /// The colliders' entities, which may have been despawned.
    pub colliders: [Entity; 2],
    /// Their bodies' entities.
    pub bodies: [Entity; 2],
}

/// A body or a character began to overlap a [`Sensor`](crate::Sensor). Static bodies and other sensors never do.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SensorEnter {
    /// The sensor's entity.
    pub sensor: Entity,
    /// The body's or the character's entity.
    pub visitor: Entity,
}

/// A visitor left a [`Sensor`](crate::Sensor), or one of the two is gone. A character can enter and leave in one tick.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SensorExit {
    /// The sensor's entity, which may have been despawned.
    pub sensor: Entity,
    /// The body's or the character's entity, which may have been despawned.
    pub visitor: Entity,
}

/// A [`Joint`](crate::Joint) bore more than it could, and holds no more. Its component stays.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBroken {
    /// The joint's entity.
    pub joint: Entity,
    /// Its mean force on its body in that step, in newtons.
    pub force: Vec3,
    /// Its mean torque about the anchor, in newton metres.
    pub torque: Vec3,
}

/// A surface turned or stopped a kinematic character's move. It comes again in each tick in which that happens.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterHit {
    /// The character's entity.
    pub character: Entity,
    /// The entity of the collider that it met.
    pub collider: Entity,
    /// That collider's body's entity.
    pub body: Entity,
    /// The point on the surface.
    pub point: Vec3,
    /// A unit vector from the surface toward the character.
    pub normal: Vec3,
    /// Floor, wall or ceiling.
    pub kind: SurfaceKind,
}

#[derive(SystemParam)]
pub(crate) struct Outbox<'w> {
    starts: MessageWriter<'w, CollisionStart>,
    ends: MessageWriter<'w, CollisionEnd>,
    entries: MessageWriter<'w, SensorEnter>,
    exits: MessageWriter<'w, SensorExit>,
    hits: MessageWriter<'w, CharacterHit>,
    breaks: MessageWriter<'w, JointBroken>,
}

impl Outbox<'_> {
    /// Writes what happened in the step just taken, but for what happened to objects without an entity.
    pub fn post(&mut self, physics: &Physics) {
        for (&key, report) in &physics.ledger.last_moves {
            self.hits.write_batch(report.contacts().iter().filter_map(|contact| hit(physics, key, contact)));
        }
        for event in physics.world.contact_events() {
            self.post_contact(physics, event);
        }
        for event in physics.world.broken_joints() {
            let (force, torque) = (event.force.into(), event.torque.into());
            self.breaks.write_batch(physics.ledger.joints.get(event.joint).map(|entry| JointBroken {
                joint: entry.entity,
                force,
                torque,
            }));
        }
        for event in physics.world.sensor_events() {
            self.post_visit(physics, event);
        }
    }

    fn post_contact(&mut self, physics: &Physics, event: &ContactEvent) {
        let colliders = event.colliders.map(|id| physics.collider_entity(id));
        let bodies = event.bodies.map(|id| physics.body_entity(id));
        let ([Some(a), Some(b)], [Some(body_a), Some(body_b)]) = (colliders, bodies) else { return };
        let (colliders, bodies) = ([a, b], [body_a, body_b]);
        if event.phase == ContactPhase::Began {
            let (point, normal, impulse) = (event.point.into(), event.normal.into(), event.impulse as f32);
            self.starts.write(CollisionStart { colliders, bodies, point, normal, impulse });
        } else {
            self.ends.write(CollisionEnd { colliders, bodies });
        }
    }

    fn post_visit(&mut self, physics: &Physics, event: &SensorEvent) {
        let entities = physics.collider_entity(event.sensor).zip(physics.body_entity(event.visitor));
        let Some((sensor, visitor)) = entities else { return };
        if event.phase == SensorPhase::Enter {
            self.entries.write(SensorEnter { sensor, visitor });
        } else {
            self.exits.write(SensorExit { sensor, visitor });
        }
    }
}

fn hit(physics: &Physics, character: u64, contact: &Contact) -> Option<CharacterHit> {
    Some(CharacterHit {
        character: physics.bindings.holder(character)?,
        collider: physics.collider_entity(contact.collider)?,
        body: physics.body_entity(contact.body)?,
        point: contact.point.into(),
        normal: contact.normal.into(),
        kind: contact.kind,
    })
}
