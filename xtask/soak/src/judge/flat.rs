//! Distances from a cylinder or a box. They are parry's, which no character's move uses.

use parry3d_f64::math::{Pose, Vector};
use parry3d_f64::query::details::distance_support_map_support_map;
use parry3d_f64::shape::SupportMap;
use surefoot::Vec3;

use super::solid::Solid;

/// A solid as seen from a point near by, which keeps the numbers small.
struct Seen<'a>(&'a Solid, Vec3);

impl SupportMap for Seen<'_> {
    fn local_support_point(&self, direction: Vector) -> Vector {
        (self.0.furthest(direction.to_array().into()) - self.1).to_array().into()
    }
}

impl Solid {
    pub fn distance_to(&self, other: &Self) -> f64 {
        let origin = self.bounds().center();
        distance_support_map_support_map(&Pose::IDENTITY, &Seen(self, origin), &Seen(other, origin))
    }

    pub fn furthest(&self, way: Vec3) -> Vec3 {
        let of = |points: &[Vec3]| {
            points.iter().copied().max_by(|a, b| (*a - *b).dot(way).total_cmp(&0.0)).unwrap_or_default()
        };
        match *self {
            Self::Triangle(corners) => of(&corners),
            Self::Capsule(ends, radius) => of(&ends) + way.normalize_or_zero() * radius,
            Self::Cuboid(pose, half) => pose * (half * (pose.rotation.inverse() * way).map(f64::signum)),
            Self::Cylinder { pose, radius, half_height } => {
                let way = pose.rotation.inverse() * way;
                pose * (way.with_y(0.0).normalize_or_zero() * radius).with_y(half_height * way.y.signum())
            }
            Self::Hull(ref faces) => of(faces.as_flattened()),
        }
    }
}
