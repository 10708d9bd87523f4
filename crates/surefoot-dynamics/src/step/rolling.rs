//! Which contacts resist rolling, and about what.

use surefoot_collision::{Collider, ShapeKind};
use surefoot_math::{Mat3, Vec3, max, min};

/// A capsule or a cylinder whose axis has a greater cosine to the normal stands on its end.
const ON_END: f64 = 0.7;
/// A ball's grip can pass on no more resistance than this many times its friction, and it skids.
const GRIP: f64 = 1.4;

/// The part of a turn that is rolling, and the torque against it for each newton of load.
pub(super) fn resistance(colliders: [&Collider; 2], normal: Vec3, friction: f64) -> Option<(Mat3, f64)> {
    let any_way = Mat3::IDENTITY - Mat3::outer(normal, normal);
    let rolling = |collider: &Collider| {
        let axis = collider.pose().rotation * Vec3::Y;
        let lying = (axis.dot(normal).abs() < ON_END).then(|| axis.across(normal).normalize_or_zero());
        let about_axis = lying.map(|axis| Mat3::outer(axis, axis));
        match *collider.shape().kind() {
            ShapeKind::Sphere { radius, .. } => Some((any_way, radius)),
            ShapeKind::Capsule { radius, .. } => Some((about_axis.unwrap_or(any_way), radius)),
            ShapeKind::Cylinder { radius, .. } => Some((about_axis?, radius)),
            _ => None,
        }
    };
    let (axes, radius) = rolling(colliders[0]).or_else(|| rolling(colliders[1]))?;
    let [own, other] = colliders.map(|collider| collider.def().material.rolling_resistance);
    Some((axes, min(max(own, other), GRIP * friction) * radius))
}
