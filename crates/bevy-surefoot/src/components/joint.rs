use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use serde::{Deserialize, Serialize};
use surefoot::{JointKind, JointMotor, JointSpring};

use crate::PhysicsKey;

/// Names one of a joint's bodies. An `Entity` and a [`PhysicsKey`] both convert into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyRef {
    /// The body of this entity.
    Entity(Entity),
    /// The body of whichever entity has this key, which may be spawned later.
    Key(PhysicsKey),
}

impl From<Entity> for BodyRef {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

impl From<PhysicsKey> for BodyRef {
    fn from(key: PhysicsKey) -> Self {
        Self::Key(key)
    }
}

impl MapEntities for BodyRef {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Self::Entity(entity) = self {
            *entity = mapper.get_mapped(*entity);
        }
    }
}

/// Lets this entity's body or character and each of these pass through each other. Queries still see them all.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct IgnoredBodies(#[entities] pub Vec<BodyRef>);

/// Joins a body to another, or to the world. It may be on any entity.
///
/// It holds whenever both bodies are in the world, and takes them as they stand then: that is a hinge's angle of 0 and
/// a rod's length. Its kind, bodies, anchors and axis make the joint anew when they change, and so mend a broken one.
/// The rest changes in place.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Joint {
    /// What it leaves free.
    pub kind: JointKind,
    /// The body whose motion the limits and the motor describe.
    #[entities]
    pub body: BodyRef,
    /// The body that holds it, or by default the world.
    #[entities]
    pub other: Option<BodyRef>,
    /// Where it holds `body`, in metres along that body's axes. By default it is the body's origin.
    pub anchor: Vec3,
    /// Where it holds `other`, along that one's axes or the world's. By default it is wherever `anchor` is.
    pub other_anchor: Option<Vec3>,
    /// The direction of a hinge or a slider, or the middle of a ball's cone, along `body`'s axes.
    pub axis: Vec3,
    /// The least and the greatest angle, translation or distance.
    pub limits: Option<[f64; 2]>,
    /// What drives it.
    pub motor: Option<JointMotor>,
    /// Whether its two bodies collide with each other. By default they do not.
    pub collide_connected: bool,
    /// What pulls it toward a target, or a ball joint toward a pose.
    pub spring: Option<JointSpring>,
    /// The least and the greatest twist of a ball joint about its axis.
    pub twist_limits: Option<[f64; 2]>,
    /// The force above which it [breaks](crate::JointBroken), in newtons.
    pub break_force: Option<f64>,
    /// Likewise the torque about its anchor, in newton metres.
    pub break_torque: Option<f64>,
}

impl Joint {
    fn new(kind: JointKind, body: BodyRef, axis: Vec3) -> Self {
        Self {
            kind,
            body,
            other: None,
            anchor: Vec3::ZERO,
            other_anchor: None,
            axis,
            limits: None,
            motor: None,
            collide_connected: false,
            spring: None,
            twist_limits: None,
            break_force: None,
            break_torque: None,
        }
    }

    /// Welds a body in place.
    pub fn fixed(body: impl Into<BodyRef>) -> Self {
        Self::new(JointKind::Fixed, body.into(), Vec3::Y)
    }

    /// Lets a body turn about the anchor.
    pub fn ball(body: impl Into<BodyRef>) -> Self {
        Self::new(JointKind::Ball, body.into(), Vec3::Y)
    }

    /// Lets a body turn about an axis through the anchor.
    pub fn hinge(body: impl Into<BodyRef>, axis: Vec3) -> Self {
        Self::new(JointKind::Hinge, body.into(), axis)
    }

    /// Lets a body slide along an axis.
    pub fn slider(body: impl Into<BodyRef>, axis: Vec3) -> Self {
        Self::new(JointKind::Slider, body.into(), axis)
    }

    /// Keeps the anchor as far from `other_anchor` as it is at first. With limits it is a rope or a piston.
    pub fn distance(body: impl Into<BodyRef>, other_anchor: Vec3) -> Self {
        Self::new(JointKind::Distance, body.into(), Vec3::Y).with_other_anchor(other_anchor)
    }

    /// Sets the body that holds it.
    #[must_use]
    pub fn with_other(self, other: impl Into<BodyRef>) -> Self {
        Self { other: Some(other.into()), ..self }
    }

    /// Sets where it holds `body`.
    #[must_use]
    pub fn with_anchor(self, anchor: Vec3) -> Self {
        Self { anchor, ..self }
    }

    /// Sets where it holds `other`.
    #[must_use]
    pub fn with_other_anchor(self, anchor: Vec3) -> Self {
        Self { other_anchor: Some(anchor), ..self }
    }

    /// Sets its axis.
    #[must_use]
    pub fn with_axis(self, axis: Vec3) -> Self {
        Self { axis, ..self }
    }

    /// Sets the least and the greatest angle, translation or distance.
    #[must_use]
    pub fn with_limits(self, least: f64, greatest: f64) -> Self {
        Self { limits: Some([least, greatest]), ..self }
    }

    /// Gives it a motor that uses up to `max_force` to reach a velocity.
    #[must_use]
    pub fn with_motor(self, target_velocity: f64, max_force: f64) -> Self {
        Self { motor: Some(JointMotor::new(target_velocity, max_force)), ..self }
    }

    /// Gives it a spring.
    #[must_use]
    pub fn with_spring(self, spring: JointSpring) -> Self {
        Self { spring: Some(spring), ..self }
    }

    /// Sets the least and the greatest twist of a ball joint.
    #[must_use]
    pub fn with_twist_limits(self, least: f64, greatest: f64) -> Self {
        Self { twist_limits: Some([least, greatest]), ..self }
    }

    /// Sets the force above which it breaks.
    #[must_use]
    pub fn with_break_force(self, force: f64) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// Sets the torque above which it breaks.
    #[must_use]
    pub fn with_break_torque(self, torque: f64) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// Sets whether its two bodies collide with each other.
    #[must_use]
    pub fn with_collide_connected(self, collide_connected: bool) -> Self {
        Self { collide_connected, ..self }
    }
}
