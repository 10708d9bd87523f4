//! Nearest points on segments.

use surefoot_math::{Vec3, clamp};

/// Two directions whose squared sine is below this are parallel.
const PARALLEL: f64 = 1e-18;

/// The share of `span` that comes nearest to `offset`, both from the segment's start.
#[inline]
pub(super) fn nearest_share(offset: Vec3, span: Vec3) -> f64 {
    // A span of zero gives a NaN, which `clamp` turns into the start.
    clamp(offset.dot(span) / span.length_squared(), 0.0, 1.0)
}

/// The point of an edge that is nearest to the upright core from `-half_height` to `half_height` at the
/// origin. Of several, it is the lowest.
#[inline]
pub(super) fn nearest_to_core(start: Vec3, end: Vec3, half_height: f64) -> Vec3 {
    let span = end - start;
    let level_squared = span.x * span.x + span.z * span.z;
    let beside = if level_squared > PARALLEL * span.y * span.y {
        start + span * clamp(-(start.x * span.x + start.z * span.z) / level_squared, 0.0, 1.0)
    } else if span.y < 0.0 {
        end
    } else {
        start
    };
    if beside.y.abs() <= half_height {
        return beside;
    }
    let tip = Vec3::new(0.0, half_height.copysign(beside.y), 0.0);
    start + span * nearest_share(tip - start, span)
}

/// The vector to the upright core at the origin from a point.
#[inline]
pub(super) fn to_core(point: Vec3, half_height: f64) -> Vec3 {
    Vec3::new(-point.x, clamp(point.y, -half_height, half_height) - point.y, -point.z)
}
