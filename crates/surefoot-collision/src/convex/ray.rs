//! Rays against convex parts.

use surefoot_math::{Vec3, min};

use super::{Convex, Frame};

/// A ray may pass outside a triangle by this share of the triangle, so that none slips between two.
const SEAM: f64 = 1e-10;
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
            Self::Hull { frame, hull } => in_frame(frame, &mut hull.planes.iter().copied())?,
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
    let (mut enter, mut leave, mut through) = (0.0, 1.0, None);
    for (normal, offset) in planes {
        let (height, closing) = (normal.dot(origin) - offset, -normal.dot(translation));
        if closing > 0.0 {
            if height / closing >= enter {
                (enter, through) = (height / closing, Some(normal));
            }
        } else if height > 0.0 {
            return None;
        } else if closing < 0.0 {
            leave = min(leave, height / closing);
        }
    }
    (enter <= leave * (1.0 + SEAM) && enter <= 1.0).then_some((enter, through))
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
    let within = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(normal) >= slack;
    (within(a, b) && within(b, c) && within(c, a))
        .then_some((fraction.abs(), if speed < 0.0 { normal } else { -normal }))
}
