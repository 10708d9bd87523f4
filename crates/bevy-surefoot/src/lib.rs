//! Surefoot's physics and characters for Bevy 0.19. `docs/bevy.md` in the repository is its manual.
//!
//! Add [`SurefootPlugin`], and give entities a [`Collider`], a [`RigidBody`], a [`Joint`] or a character such as
//! [`Walker`], which a [`CharacterInput`] steers. [`SpatialQuery`] casts rays and shapes, and the resource
//! [`Physics`] has the engine's world. Order systems against [`PhysicsSystems`].
#![allow(
    unexpected_cfgs,
    reason = "the code that registers a reflected type names targets newer than this compiler"
)]

mod bytes;
mod components;
mod frame;
#[cfg(feature = "ggrs")]
mod ggrs;
mod interpolation;
mod ledger;
mod messages;
mod physics;
mod plugin;
mod query;
mod refusals;
mod snapshot;
mod step;
mod sync;
mod writeback;

pub use components::body::{
    AngularDamping, AngularVelocity, CenterOfMass, ExternalForce, ExternalImpulse, GravityScale,
    LinearDamping, LinearVelocity, LockedAxes, Mass, PhysicsKey, RigidBody, SleepingDisabled, Teleport,
};
pub use components::character::{
    CharacterInput, CharacterMove, FloatingCharacter, KinematicCharacter, MotorCharacter, Walker,
    WalkerAbilities,
};
pub use components::collider::{
    Collider, ColliderDensity, CollisionLayers, CollisionNames, Friction, MeshCollider, OneWay, Restitution,
    RollingResistance, Sensor, SurfaceVelocity, Water,
};
pub use components::joint::{BodyRef, IgnoredBodies, Joint};
#[cfg(feature = "ggrs")]
pub use ggrs::SurefootGgrsPlugin;
pub use interpolation::NoInterpolation;
pub use messages::{CharacterHit, CollisionEnd, CollisionStart, JointBroken, SensorEnter, SensorExit};
pub use physics::{Ground, Physics};
pub use plugin::{Gravity, PhysicsSystems, SubstepCount, SurefootPlugin};
pub use query::{Overlap, SpatialFilter, SpatialHit, SpatialQuery};
pub use snapshot::PhysicsSnapshot;
pub use surefoot;

/// The names that most games use. None of them is in Bevy's prelude.
pub mod prelude {
    pub use surefoot::{
        Abilities, CharacterSettings, CharacterShape, ContactSettings, FloatingSettings, Locks, MotorConfig,
        Move, MovementMode, WalkerSettings,
    };

    #[cfg(feature = "ggrs")]
    pub use crate::SurefootGgrsPlugin;
    pub use crate::{
        AngularDamping, AngularVelocity, CenterOfMass, CharacterHit, CharacterInput, CharacterMove, Collider,
        ColliderDensity, CollisionEnd, CollisionLayers, CollisionNames, CollisionStart, ExternalForce,
        ExternalImpulse, FloatingCharacter, Friction, Gravity, GravityScale, IgnoredBodies, Joint,
        JointBroken, KinematicCharacter, LinearDamping, LinearVelocity, LockedAxes, Mass, MeshCollider,
        MotorCharacter, NoInterpolation, OneWay, Physics, PhysicsKey, PhysicsSnapshot, PhysicsSystems,
        Restitution, RigidBody, RollingResistance, Sensor, SensorEnter, SensorExit, SleepingDisabled,
        SpatialFilter, SpatialQuery, SubstepCount, SurefootPlugin, SurfaceVelocity, Teleport, Walker,
        WalkerAbilities, Water,
    };
}

/// Runs the manual's samples. A package has no such file, so no other build may read it.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}
