use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use serde::{Deserialize, Serialize};
use surefoot::{
    Abilities, CharacterDef, CharacterSettings, CharacterShape, ContactSettings, FloatingSettings,
    MotorConfig, Move, WalkerSettings,
};

use crate::{AngularVelocity, LinearVelocity};

/// A character that goes where it is moved, by a [`Walker`] or a [`CharacterMove`]. By default it is a capsule 1.8 m tall.
///
/// Its `Transform`'s translation is the capsule's centre. The rotation and the scale are the game's own, and do not
/// touch the capsule. It needs no `RigidBody` and takes no `Collider`.
///
/// A new size keeps the feet in place. With no room to grow, it waits until there is.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Default, Clone, Serialize, Deserialize)]
#[require(Transform)]
#[non_exhaustive]
pub struct KinematicCharacter {
    /// In metres.
    pub radius: f64,
    /// The capsule's length without its two caps, in metres.
    pub length: f64,
    /// How it takes slopes, stairs and pushes.
    pub settings: CharacterSettings,
    /// The capsule, or the cylinder or the box that just holds it.
    pub shape: CharacterShape,
    /// Whether it weighs on bodies, and gives way to them or to other characters.
    pub contact: ContactSettings,
}

impl KinematicCharacter {
    /// A character as large as `Capsule3d::new(radius, length)`.
    pub fn new(radius: f64, length: f64) -> Self {
        Self {
            radius,
            length,
            settings: Default::default(),
            shape: Default::default(),
            contact: Default::default(),
        }
    }

    /// Sets how it takes slopes, stairs and pushes.
    #[must_use]
    pub fn with_settings(self, settings: CharacterSettings) -> Self {
        Self { settings, ..self }
    }

    /// Sets its shape.
    #[must_use]
    pub fn with_shape(self, shape: CharacterShape) -> Self {
        Self { shape, ..self }
    }

    /// Sets what it does to bodies and to other characters, and they to it.
    #[must_use]
    pub fn with_contact(self, contact: ContactSettings) -> Self {
        Self { contact, ..self }
    }
}

impl Default for KinematicCharacter {
    fn default() -> Self {
        let person = CharacterDef::default();
        Self::new(person.radius, 2.0 * person.half_height)
    }
}

/// Moves a [`KinematicCharacter`] by its [`CharacterInput`], with acceleration, gravity and jumps.
///
/// Its gravity is that of these settings, not [`Gravity`](crate::Gravity), and its `up` is the character's.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Default, Clone, Serialize, Deserialize)]
#[require(KinematicCharacter, CharacterInput, LinearVelocity)]
pub struct Walker(pub WalkerSettings);

/// Lets a [`Walker`] crouch, climb, mantle, swim and more. [`Physics::status`](crate::Physics::status) tells its mode.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Default, Clone, Serialize, Deserialize)]
#[require(Walker)]
pub struct WalkerAbilities(pub Abilities);

/// One move of a [`KinematicCharacter`], which the next step takes. It stands in for that tick's [`Walker`] move.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Default, Clone, Serialize, Deserialize)]
#[require(KinematicCharacter)]
pub struct CharacterMove(pub Option<Move>);

/// A dynamic capsule that a force steers by its [`CharacterInput`]. By default it is 1.8 m tall and weighs 80 kg.
///
/// It needs no `RigidBody`, and its `Transform`'s scale does not touch the capsule.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Default, Clone, Serialize, Deserialize)]
#[require(Transform, CharacterInput, LinearVelocity)]
#[non_exhaustive]
pub struct MotorCharacter {
    /// In metres.
    pub radius: f64,
    /// The capsule's length without its two caps, in metres. At 0 it is a ball.
    pub length: f64,
    /// In kilograms.
    pub mass: f64,
    /// How it feels. Its `speed` is the most that the input can ask for.
    pub config: MotorConfig,
}

impl MotorCharacter {
    /// A character as large as `Capsule3d::new(radius, length)`.
    pub fn new(radius: f64, length: f64) -> Self {
        Self { radius, length, mass: CharacterSettings::default().mass, config: MotorConfig::default() }
    }

    /// Sets its mass.
    #[must_use]
    pub fn with_mass(self, mass: f64) -> Self {
        Self { mass, ..self }
    }

    /// Sets how it feels.
    #[must_use]
    pub fn with_config(self, config: MotorConfig) -> Self {
        Self { config, ..self }
    }
}

impl Default for MotorCharacter {
    fn default() -> Self {
        let person = KinematicCharacter::default();
        Self::new(person.radius, person.length)
    }
}

/// A dynamic torso that floats on its legs, and follows its [`CharacterInput`].
///
/// Its `Transform` is the torso's. It needs no `RigidBody`, and the scale does not touch the torso.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Default, Clone, Serialize, Deserialize)]
#[require(Transform, CharacterInput, LinearVelocity, AngularVelocity)]
pub struct FloatingCharacter(pub FloatingSettings);

/// What the player asks of a [`Walker`], a [`MotorCharacter`] or a [`FloatingCharacter`]. It holds until it is changed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct CharacterInput {
    /// The wanted velocity over the ground, along the world's axes, in metres a second.
    pub velocity: Vec3,
    /// Whether the jump button is down. Holding it jumps once.
    pub jump: bool,
    /// The way for a floating character to turn, in radians about +y. With none, it keeps the last.
    pub facing: Option<f32>,
    /// Whether the crouch button is down, for a walker whose [`WalkerAbilities`] have a `crouch_half_height`.
    pub crouch: bool,
}

impl CharacterInput {
    /// Asks for a velocity.
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, ..Self::default() }
    }

    /// Sets whether the jump button is down.
    #[must_use]
    pub fn with_jump(self, jump: bool) -> Self {
        Self { jump, ..self }
    }

    /// Sets whether the crouch button is down.
    #[must_use]
    pub fn with_crouch(self, crouch: bool) -> Self {
        Self { crouch, ..self }
    }

    /// Sets the way for a floating character to turn.
    #[must_use]
    pub fn with_facing(self, facing: f32) -> Self {
        Self { facing: Some(facing), ..self }
    }
}

deref!(Walker => WalkerSettings, WalkerAbilities => Abilities, FloatingCharacter => FloatingSettings);
