//! The gap between a cylinder and a box, a hull, a triangle or another cylinder.
//!
//! Caps, sides and faces give exact axes. A rim gives none, so GJK searches for one, on cylinders that are shrunk
//! until they no longer overlap. Whichever axis then parts the real shapes best is the answer.

use parry3d_f64::query::gjk::{CsoPoint, VoronoiSimplex};
use surefoot_math::{Vec3, clamp, min};

use super::Gap;
use super::face::furthest;
use crate::convex::{Convex, Frame};
use crate::parry;

/// The shares of its radius or half height by which a cylinder is shrunk: for a contact, and for a deep overlap.
const SHRINKAGES: [f64; 2] = [0.06, 0.7];
/// The search ends when the gap is known to this share of a cylinder's radius or half height.
const PRECISION: f64 = 1e-4;
const MAX_ITERATIONS: usize = 24;

pub(super) fn gap(first: &Convex, second: &Convex, margin: f64, hint: Option<Vec3>) -> Gap {
    let hinted = hint.map(|normal| Gap::along(first, second, normal));
    if let Some(apart) = hinted.filter(|gap| gap.separation > margin) {
        return apart;
    }
    let tolerance = PRECISION * min(thickness(first), thickness(second));
    let exact = best_exact_axis(first, second, margin, tolerance);
    if exact.separation > margin {
        return exact;
    }
    let start = hinted.filter(|hinted| hinted.separation > exact.separation + tolerance).unwrap_or(exact);
    let searched = SHRINKAGES.into_iter().find_map(|share| {
        nearest_points([first, second].map(|part| Core::new(part, share)), start.normal, margin, tolerance)
    });
    let (best, near) = match searched.map(|(normal, near)| (Gap::along(first, second, normal), near)) {
        Some((found, near)) if found.separation > start.separation + tolerance => (found, near),
        Some((_, near)) => (start, near),
        None => (start, [second, first].map(|part| part.bounds().center())),
    };
    let on_first = on_side(first, -best.normal, near[0]).map(|point| point - best.normal * best.separation);
    let on_cap = || near[1] + best.normal * (second.extent(best.normal) - near[1].dot(best.normal));
    Gap {
        witness: on_first.or_else(|| on_side(second, best.normal, near[1])).or_else(|| Some(on_cap())),
        ..best
    }
}

fn thickness(part: &Convex) -> f64 {
    if let Convex::Cylinder { radius, half_height, .. } = *part { min(radius, half_height) } else { f64::MAX }
}

/// The point of a cylinder's side or rim that reaches furthest along `direction`, and is nearest to `near`.
fn on_side(part: &Convex, direction: Vec3, near: Vec3) -> Option<Vec3> {
    /// A side that leans less than this touches along its length.
    const UPRIGHT: f64 = 0.02;
    let &Convex::Cylinder { frame: Frame { origin, axes }, radius, half_height } = part else { return None };
    let (outward, lean) = (direction.across(axes.y), direction.dot(axes.y));
    let height = match lean.abs() < UPRIGHT {
        true => clamp((near - origin).dot(axes.y), -half_height, half_height),
        false => half_height.copysign(lean),
    };
    let length = outward.length();
    (length > UPRIGHT).then(|| origin + outward * (radius / length) + axes.y * height)
}

/// The second part's faces come first, and so win ties.
fn best_exact_axis(first: &Convex, second: &Convex, margin: f64, tolerance: f64) -> Gap {
    let mut best = Gap { normal: Vec3::Y, separation: f64::MIN, witness: None };
    let mut try_axis = |normal: Vec3| {
        if best.separation <= margin {
            let gap = Gap::along(first, second, normal);
            best = if gap.separation > best.separation + tolerance { gap } else { best };
        }
    };
    for (part, other, sign) in [(second, first, 1.0), (first, second, -1.0)] {
        let toward = middle(other) - middle(part);
        let mut try_line = |axis: Vec3| try_axis(axis * (sign * 1.0_f64.copysign(axis.dot(toward))));
        match part {
            Convex::Triangle { normal, .. } => try_line(*normal),
            Convex::Cuboid { frame: Frame { axes, .. }, .. } => {
                [axes.y, axes.x, axes.z].into_iter().for_each(try_line)
            }
            Convex::Cylinder { frame, .. } => {
                try_line(frame.axes.y);
                let crossing = match other {
                    Convex::Cylinder { frame: theirs, .. } if sign > 0.0 => frame.axes.y.cross(theirs.axes.y),
                    _ => Vec3::ZERO,
                };
                let sides = [crossing, toward.across(frame.axes.y)];
                sides.into_iter().filter_map(Vec3::try_normalize).for_each(try_line);
            }
            Convex::Hull { frame, hull } => {
                let other = frame.to_local(middle(other));
                let facing =
                    hull.surface().faces.planes.iter().filter(|(normal, offset)| normal.dot(other) > *offset);
                facing.for_each(|&(normal, _)| try_axis(frame.axes * normal * sign));
            }
            Convex::Capsule { .. } => {}
        }
    }
    best
}

fn middle(part: &Convex) -> Vec3 {
    match part {
        Convex::Cuboid { frame, .. } | Convex::Cylinder { frame, .. } => frame.origin,
        Convex::Triangle { corners: [a, b, c], .. } => (*a + *b + *c) * (1.0 / 3.0),
        _ => part.bounds().center(),
    }
}

/// A part, less `skin` all round if it is a cylinder.
struct Core<'a> {
    part: &'a Convex,
    skin: f64,
}

impl<'a> Core<'a> {
    fn new(part: &'a Convex, share: f64) -> Self {
        Self {
            part,
            skin: if matches!(part, Convex::Cylinder { .. }) { share * thickness(part) } else { 0.0 },
        }
    }

    #[inline]
    fn support(&self, direction: Vec3) -> Vec3 {
        match self.part {
            Convex::Triangle { corners, .. } => furthest(corners, direction),
            Convex::Capsule { ends, .. } => furthest(ends, direction),
            Convex::Cuboid { frame, half_extents } => frame.to_parent(
                frame.axes.transpose_mul(direction).map(|part| 1.0_f64.copysign(part)) * *half_extents,
            ),
            Convex::Cylinder { frame: Frame { origin, axes }, radius, half_height } => {
                let along = direction.dot(axes.y);
                let outward = direction - axes.y * along;
                let length = outward.length();
                let spoke =
                    if length > 1e-9 { outward * ((radius - self.skin) / length) } else { Vec3::ZERO };
                *origin + spoke + axes.y * (half_height - self.skin).copysign(along)
            }
            Convex::Hull { frame, hull } => {
                frame.to_parent(hull.support(frame.axes.transpose_mul(direction)))
            }
        }
    }
}

/// The direction from the second core to the first, and the nearest point of each, unless they overlap.
fn nearest_points(
    cores: [Core<'_>; 2],
    start: Vec3,
    margin: f64,
    tolerance: f64,
) -> Option<(Vec3, [Vec3; 2])> {
    let support = |normal: Vec3| {
        CsoPoint::new(parry::vector(cores[0].support(-normal)), parry::vector(cores[1].support(normal)))
    };
    // A rim stands out further from its core than a side does.
    let far = margin + std::f64::consts::SQRT_2 * (cores[0].skin + cores[1].skin);
    let (mut simplex, first) = (VoronoiSimplex::new(), support(start));
    let mut best = (start, parry::from_vector(first.point).dot(start));
    simplex.reset(first);
    let mut near = [first.orig1, first.orig2].map(parry::from_vector);
    for _ in 0..MAX_ITERATIONS {
        let between = parry::from_vector(simplex.project_origin_and_reduce());
        let distance = between.length();
        if simplex.dimension() == 3 || distance <= tolerance {
            return None;
        }
        near = (0..=simplex.dimension()).fold([Vec3::ZERO; 2], |[a, b], index| {
            let (point, share) = (simplex.point(index), simplex.proj_coord(index));
            [a + parry::from_vector(point.orig1) * share, b + parry::from_vector(point.orig2) * share]
        });
        if distance - best.1 <= tolerance || best.1 > far {
            break;
        }
        let normal = between * (1.0 / distance);
        let next = support(normal);
        let separation = parry::from_vector(next.point).dot(normal);
        best = if separation > best.1 { (normal, separation) } else { best };
        if distance - best.1 <= tolerance || !simplex.add_point(next) {
            break;
        }
    }
    Some((best.0, near))
}
