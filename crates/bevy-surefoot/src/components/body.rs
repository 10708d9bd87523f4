use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use serde::{Deserialize, Serialize};
use surefoot::Locks;

/// A number that no other entity has, which names this one's body, collider and joint on every peer.
///
/// Objects enter the world in the order of their keys, and a restore finds their entities by them. An entity without a
/// key gets one as it enters, made from the tick and from what it describes. An entity that is spawned with the key of
/// one despawned since the last tick takes its objects over.
#[derive(
    Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(Component, Clone)]
#[component(clone_behavior = Ignore)]
pub struct PhysicsKey(pub u64);

/// The key that the plugin made up for an entity.
#[derive(Component, Clone, Copy, Debug)]
#[component(clone_behavior = Ignore)]
pub(crate) struct InventedKey(pub PhysicsKey);

/// Makes an entity a body. Its shapes are the [`Collider`](crate::Collider)s on it and on its descendants.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, LinearVelocity, AngularVelocity)]
#[non_exhaustive]
pub enum RigidBody {
    /// Gravity, forces, contacts and joints move it. A change to its `Transform` is a teleport.
    #[default]
    Dynamic,
    /// Its velocity moves it, or it travels to its `Transform` in the next step. It pushes bodies and carries riders.
    Kinematic,
    /// Nothing moves it. A change to its `Transform` is a teleport.
    Static,
}

/// Has a kinematic body jump to its `Transform`, and so push and carry nothing. The next tick removes it.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct Teleport;

/// The velocity of the centre of mass, in metres a second. Read it or set it.
///
/// A [`Walker`](crate::Walker)'s is relative to its ground.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct LinearVelocity(pub Vec3);

/// The spin about the world's axes, in radians a second. Read it or set it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct AngularVelocity(pub Vec3);

/// A [`RigidBody`]'s mass in kilograms. Without it, the mass follows from the colliders' densities.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone)]
pub struct Mass(pub f32);

/// A [`RigidBody`]'s centre of mass, in metres along its own axes. Without it, that follows from the colliders.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct CenterOfMass(pub Vec3);

/// The rate at which a body's velocity dies away, per second. It is 0 without this.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct LinearDamping(pub f32);

/// The rate at which a body's spin dies away, per second. It is 0 without this.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct AngularDamping(pub f32);

/// A factor on the gravity of a dynamic body or a character. It is 1 without this.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone)]
pub struct GravityScale(pub f32);

/// The world axes along and about which a dynamic body cannot move.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Default, Clone, Serialize, Deserialize)]
pub struct LockedAxes(pub Locks);

/// Keeps a body awake, with all that it touches.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct SleepingDisabled;

/// Acts on a dynamic body in every step, until it is changed or removed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct ExternalForce {
    /// At the centre of mass, in newtons.
    pub force: Vec3,
    /// About the world's axes, in newton metres.
    pub torque: Vec3,
}

impl ExternalForce {
    /// A force at the centre of mass.
    pub fn new(force: Vec3) -> Self {
        Self { force, torque: Vec3::ZERO }
    }

    /// Sets the torque.
    #[must_use]
    pub fn with_torque(self, torque: Vec3) -> Self {
        Self { torque, ..self }
    }
}

/// Acts on a dynamic body once, in the next step, which sets it back to zero.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct ExternalImpulse {
    /// At the centre of mass, in newton seconds.
    pub impulse: Vec3,
    /// About the world's axes, in newton metre seconds.
    pub angular_impulse: Vec3,
}

impl ExternalImpulse {
    /// An impulse at the centre of mass.
    pub fn new(impulse: Vec3) -> Self {
        Self { impulse, angular_impulse: Vec3::ZERO }
    }

    /// Sets the angular impulse.
    #[must_use]
    pub fn with_angular_impulse(self, angular_impulse: Vec3) -> Self {
        Self { angular_impulse, ..self }
    }

    /// Adds an impulse at a point in the world. [`Physics::body`](crate::Physics::body) has the centre of mass.
    pub fn add_at(&mut self, impulse: Vec3, point: Vec3, center_of_mass: impl Into<Vec3>) {
        self.impulse += impulse;
        self.angular_impulse += (point - center_of_mass.into()).cross(impulse);
    }
}

deref!(LinearVelocity => Vec3, AngularVelocity => Vec3);
