//! The border with parry, whose types appear in no signature of ours.

use parry3d_f64::math::{Pose as ParryPose, Rotation, Vector};
use parry3d_f64::shape::{Ball, Capsule, Cuboid, Cylinder, Shape, Triangle};
use surefoot_math::{Pose, Vec3};

use crate::convex::Primitive;

#[inline]
pub(crate) fn vector(value: Vec3) -> Vector {
    Vector::new(value.x, value.y, value.z)
}

#[inline]
pub(crate) fn from_vector(value: Vector) -> Vec3 {
    Vec3::new(value.x, value.y, value.z)
}

#[inline]
pub(crate) fn pose(value: Pose) -> ParryPose {
    ParryPose::from_parts(vector(value.position), Rotation::from_array(value.rotation.to_array()))
}

impl Primitive<'_> {
    /// Lends this part as a shape of parry's, with the pose that it has when its own shape stands at `at`.
    #[inline]
    pub(crate) fn with_parry<R>(&self, at: Pose, work: impl FnOnce(Pose, &dyn Shape) -> R) -> R {
        match *self {
            Self::Triangle([a, b, c]) => work(at, &Triangle::new(vector(a), vector(b), vector(c))),
            Self::Sphere { radius } => work(at, &Ball::new(radius)),
            Self::Capsule { radius, half_height } => work(at, &Capsule::new_y(half_height, radius)),
            Self::Cuboid { center, half_extents } => {
                work(Pose::new(at * center, at.rotation), &Cuboid::new(vector(half_extents)))
            }
            Self::Cylinder { radius, half_height } => work(at, &Cylinder::new(half_height, radius)),
            Self::Hull(hull) => work(at, &hull.surface().polyhedron),
        }
    }
}
