//! Rays against convex parts.

use surefoot_math::{Vec3, max, min};

use super::{Convex, Frame};

/// A ray may pass outside a triangle by this share of the triangle, so that none slips between two.
const SEAM: f64 = 1e-10;
/// Relative rounding in a ray that was turned into a part's frame, with room to spare.
const ROUNDING: f64 = 1e-14;
/// A ray that enters through an edge arrives later by this share. On a seam the flush neighbour then wins, whose
/// face is in the open, and a buried face's normal is never reported.
const EDGE_DELAY: f64 = 1e-12;
/// How near a ray must come to a curved surface, in metres.
const ARRIVED: f64 = 1e-7;

impl Convex {
    /// The share of `translation` at which a ray from `origin` meets this part, and the normal there.
    /// From inside a solid, that is zero and a normal against the ray.
    pub fn cast_ray(&self, origin: Vec3, translation: Vec3) -> Option<(f64, Vec3)> {
        let in_frame = |frame: &Frame, planes: &mut dyn Iterator<Item = (Vec3, f64)>| {
            let (fraction, normal) =
                clip(planes, frame.to_local(origin), frame.axes.transpose_mul(translation))?;
            Some((fraction, normal.map(|normal| frame.axes * normal)))
        };
        let (fraction, normal) = match self {
            Self::Triangle { corners, normal } => {
                return through_triangle(*corners, *normal, origin, translation);
            }
            Self::Cuboid { frame, half_extents } => {
                let sides = |axis: usize| {
                    [Vec3::AXES[axis], -Vec3::AXES[axis]].map(|side| (side, half_extents[axis]))
                };
                in_frame(frame, &mut (0..3).flat_map(sides))?
            }
            Self::Hull { frame, hull } => in_frame(frame, &mut hull.surface().planes.iter().copied())?,
            Self::Capsule { .. } | Self::Cylinder { .. } => self.approach(origin, translation)?,
        };
        Some((fraction, normal.unwrap_or_else(|| -translation.try_normalize().unwrap_or(-Vec3::Y))))
    }

    /// Newton's method on the distance, which is convex along the ray and so is never overshot.
    fn approach(&self, origin: Vec3, translation: Vec3) -> Option<(f64, Option<Vec3>)> {
        let (mut fraction, mut normal) = (0.0, None);
        for _ in 0..64 {
            let near = self.proximity(origin + translation * fraction, 0.0);
            if near.distance < ARRIVED {
                return Some((fraction, normal.map(|_| near.normal)));
            }
            let closing = -near.normal.dot(translation);
            if near.distance > closing * (1.0 - fraction) {
                return None;
            }
            (fraction, normal) = (fraction + near.distance / closing, Some(near.normal));
        }
        Some((fraction, normal))
    }
}

/// Where a segment enters the space behind all the planes, and through which, unless it starts there.
pub(super) fn clip(
    planes: impl Iterator<Item = (Vec3, f64)>,
    origin: Vec3,
    translation: Vec3,
) -> Option<(f64, Option<Vec3>)> {
    let (mut enter, mut runner_up, mut leave, mut through) = (0.0, 0.0, 1.0, None);
    let (distance, length) = (origin.abs().max_element(), translation.abs().max_element());
    for (normal, offset) in planes {
        let (height, closing) = (normal.dot(origin) - offset, -normal.dot(translation));
        // A ray that runs in a face's plane is on its inner side, or it could slip between two flush solids.
        if closing.abs() <= ROUNDING * length && height.abs() <= SEAM * offset.abs() + ROUNDING * distance {
            continue;
        }
        if closing > 0.0 {
            let crossing = height / closing;
            runner_up = max(runner_up, min(crossing, enter));
            if crossing >= enter {
                (enter, through) = (crossing, Some(normal));
            }
        } else if height > 0.0 {
            return None;
        } else if closing < 0.0 {
            leave = min(leave, height / closing);
        }
    }
    let delay = if runner_up >= enter * (1.0 - EDGE_DELAY) { EDGE_DELAY } else { 0.0 };
    (enter <= leave * (1.0 + SEAM) && enter <= 1.0).then(|| (min(enter * (1.0 + delay), 1.0), through))
}

fn through_triangle(
    [a, b, c]: [Vec3; 3],
    normal: Vec3,
    origin: Vec3,
    translation: Vec3,
) -> Option<(f64, Vec3)> {
    let speed = normal.dot(translation);
    let fraction = normal.dot(a - origin) / speed;
    if !(0.0..=1.0).contains(&fraction) {
        return None;
    }
    let point = origin + translation * fraction;
    let slack = -SEAM * (b - a).cross(c - a).dot(normal);
    let blur = ROUNDING * point.abs().max_element();
    let within = |from: Vec3, to: Vec3| {
        (to - from).cross(point - from).dot(normal) >= slack - blur * (to - from).abs().max_element()
    };
    (within(a, b) && within(b, c) && within(c, a))
        .then_some((fraction.abs(), if speed < 0.0 { normal } else { -normal }))
}
