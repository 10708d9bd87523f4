//! The kinematic character: an upright capsule, cylinder or box that goes where the host moves it. It needs no solver.
//!
//! ```
//! use surefoot_collision::{ColliderDef, Colliders, Owner, Shape};
//! use surefoot_kinematic::{Character, CharacterDef, NoBodies};
//!
//! let mut level = Colliders::default();
//! level.insert(Owner::default(), ColliderDef::new(Shape::cuboid([50.0, 0.5, 50.0])?).at([0.0, -0.5, 0.0]))?;
//!
//! let mut hero = Character::new(CharacterDef::default().at([0.0, 1.0, 0.0]))?;
//! let report = hero.move_by(&level, &NoBodies, [2.0, -0.1, 0.0])?;
//! assert!(report.is_grounded());
//! assert!(hero.position().distance([2.0, 0.92, 0.0].into()) < 1e-9);
//! # Ok::<(), surefoot_core::Error>(())
//! ```

mod bodies;
mod carry;
mod character;
mod controller;
#[allow(missing_docs, reason = "reached only through `internal`")]
mod machines;
mod momentum;
mod motion;
mod plan;
mod report;
mod request;
mod settings;
mod shape;
mod stair_smoother;
mod stance;
mod survey;
mod walker;

pub use bodies::{Bodies, NoBodies};
pub use carry::{Carried, Ride};
pub use character::{Character, CharacterState, Ground};
pub use controller::{Abilities, Controller, ControllerInput, MovementMode};
pub use report::{Contact, MoveReport, SurfaceKind};
pub use request::Move;
pub use settings::{CharacterDef, CharacterSettings, ContactSettings, SlopeSpeed};
pub use shape::CharacterShape;
pub use stair_smoother::StairSmoother;
pub use walker::{Walker, WalkerSettings};

/// For Surefoot's own crates. Nothing here is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::machines::{Past, Pin};
    pub use crate::motion::{PARTING_SPEED, parting_direction};
}
