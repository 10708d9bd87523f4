//! Vectors, rotations and poses in `f64` that give the same bits on every machine.
//!
//! Every operation is a fixed sequence of IEEE additions, multiplications, divisions and square roots, or
//! a call into `libm`. The features `glam-030` to `glam-033`, `mint-05` and `nalgebra-035` add conversions.
//!
//! ```
//! use surefoot_math::{Pose, Quat, Vec3};
//!
//! let door = Pose::new([2.0, 0.0, 0.0], Quat::from_rotation_y(std::f64::consts::FRAC_PI_2));
//! assert!((door * Vec3::X).distance(Vec3::new(2.0, 0.0, -1.0)) < 1e-12);
//! ```

mod aabb;
mod convert;
mod mat3;
mod pose;
mod quat;
mod scalar;
mod vec3;

pub use aabb::Aabb;
pub use mat3::Mat3;
pub use pose::Pose;
pub use quat::Quat;
pub use scalar::{acos, atan2, clamp, cos, max, min, sin, sin_cos, tan};
pub use vec3::Vec3;
