//! Stepping out of other torsos. Two pairs of spheres interlock, and their contacts alone would part them only slowly.

use std::ops::ControlFlow;

use surefoot_collision::internal::Group;
use surefoot_collision::{Collider, Colliders, Mobility, ShapeKind};
use surefoot_core::BodyId;
use surefoot_math::{Vec3, max};

use crate::footing::SINKING_SHARE;

/// How fast it steps aside at most, in m/s. With what the solver adds, that is still gentle.
const PARTING_SPEED: f64 = 1.5;
/// Its speed for each metre of overlap, per second.
const PARTING_GAIN: f64 = 8.0;
/// Overlaps are summed in whole numbers of this length, in metres, so that their order does not matter.
const GRAIN: f64 = 1.0 / 1_048_576.0;

/// The level velocity that leads out of the loose spheres that are sunk into `own`, a sphere of the torso.
pub(super) fn parting_velocity(
    colliders: &Colliders,
    own: &Collider,
    passed: &[BodyId],
    radius: f64,
) -> Vec3 {
    let mut sum = Vec3::ZERO;
    let _ = colliders.search(Group::Moving, &own.bounds(), own.def().mask, |_, other| {
        if let ShapeKind::Sphere { radius: theirs, .. } = *other.shape().kind()
            && other.body() != own.body()
            && other.owner().mobility == Mobility::Dynamic
            && other.collides_with(own)
            && !passed.contains(&other.body())
        {
            let apart = own.pose().position - other.pose().position;
            let depth = max((1.0 - SINKING_SHARE) * radius + theirs - apart.length(), 0.0);
            sum += (apart.with_y(0.0).normalize_or_zero() * (depth / GRAIN)).map(f64::trunc);
        }
        ControlFlow::Continue(())
    });
    (sum * (GRAIN * PARTING_GAIN)).clamp_length(PARTING_SPEED)
}
