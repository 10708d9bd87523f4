//! Rigid bodies, velocity constraints and joints, with a substepping solver.
//!
//! [`Dynamics`] holds the bodies, and the [`Colliders`](surefoot_collision::Colliders) beside it their shapes.
//!
//! ```
//! use surefoot_collision::{Colliders, Shape};
//! use surefoot_dynamics::{BodyDef, Dynamics, Workspace};
//!
//! let (mut colliders, mut dynamics) = (Colliders::default(), Dynamics::default());
//! dynamics.create_body(&mut colliders, BodyDef::fixed().with_shape(Shape::cuboid([9.0, 0.5, 9.0])?))?;
//! let ball = BodyDef::dynamic().at([0.0, 3.0, 0.0]).with_shape(Shape::sphere(0.5)?);
//! let ball = dynamics.create_body(&mut colliders, ball)?;
//!
//! let mut workspace = Workspace::default();
//! for _ in 0..120 {
//!     dynamics.step(&mut colliders, &mut workspace, 1.0 / 60.0, 4)?;
//! }
//! assert!((dynamics.body(ball)?.position().y - 1.0).abs() < 0.01);
//! # Ok::<(), surefoot_core::Error>(())
//! ```

mod body;
mod cargo;
mod constraint;
mod contact;
mod disjoint_sets;
mod dynamics;
mod format_1;
mod ignored;
mod joint;
mod link;
mod sleep;
mod solver;
mod step;
mod tolerances;
mod validate;
mod water;

pub use body::{Body, BodyChange, BodyDef, BodyState, BodyType, Locks};
pub use constraint::{Constraint, ConstraintDef, ConstraintKind};
pub use contact::{ContactEvent, ContactPhase, ContactPoint};
pub use dynamics::Dynamics;
pub use joint::{
    AxisDrive, Joint, JointAxis, JointBreak, JointChange, JointDef, JointFrames, JointKind, JointMotor,
    JointReading, JointSpring, SpringTarget,
};
pub use step::Workspace;

/// For Surefoot's own crates. Nothing here is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::cargo::{Cargo, Landmark, Packing, Unpacking};
    pub use crate::step::guests::{Burden, Guests};
}
