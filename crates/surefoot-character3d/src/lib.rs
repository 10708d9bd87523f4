//! Characters with mass, which a solver moves: they push, and are pushed.
//!
//! The motor is arithmetic alone, and drives a body of any physics engine. The default feature `dynamics` adds
//! its ground probes and the floating character, both on Surefoot's own solver.
//!
//! ```
//! use surefoot_character3d::{Motor, MotorBody, MotorGround};
//!
//! let mut motor = Motor::default();
//! let body = MotorBody::new(80.0, [0.0, 0.0, 0.0]).with_ground(Some(MotorGround::LEVEL));
//! let push = motor.tick(body, [1.0, 0.0, 0.0], false, 1.0 / 60.0)?;
//! assert_eq!(push.force.to_array(), [2400.0, 0.0, 0.0]);
//! # Ok::<(), surefoot_core::Error>(())
//! ```

#[cfg(feature = "dynamics")]
mod floating;
#[cfg(feature = "dynamics")]
mod footing;
mod motor;
#[cfg(feature = "dynamics")]
mod support;

#[cfg(feature = "dynamics")]
#[doc(hidden)]
pub use floating::Progress;
#[cfg(feature = "dynamics")]
pub use floating::{Floating, FloatingChange, FloatingDef, FloatingInput, FloatingSettings};
#[cfg(feature = "dynamics")]
pub use motor::probe::{capsule_ground_contact, motor_body_def, sphere_ground_contact};
pub use motor::{Motor, MotorBody, MotorConfig, MotorGround, MotorPush, motor_acceleration};
#[cfg(feature = "dynamics")]
pub use support::Support;
// A host on another engine needs no other crate of ours.
pub use surefoot_core::{Error, ErrorKind, Result};
pub use surefoot_math::Vec3;
