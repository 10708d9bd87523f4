//! The direction that parts two convex parts best.

use std::fmt;

use parry3d_f64::math::{Pose as ParryPose, Vector};
use parry3d_f64::query::epa::EPA;
use parry3d_f64::query::gjk::{self, CsoPoint, GJKResult, VoronoiSimplex};
use parry3d_f64::shape::SupportMap;
use surefoot_math::{Mat3, Vec3};

use super::face::furthest;
use super::sat;
use crate::convex::{Convex, Frame};
use crate::parry;

#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// A unit vector from the second part toward the first.
    pub normal: Vec3,
    /// Along the normal. It is negative if they overlap.
    pub separation: f64,
    /// The nearest point of the second part, if the method finds one.
    pub witness: Option<Vec3>,
}

/// Memory for the search, which affects no result.
#[derive(Default)]
pub struct GapFinder(EPA);

impl fmt::Debug for GapFinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("GapFinder")
    }
}

impl GapFinder {
    /// The gap between two parts in one frame, unless it is wider than `margin`. It is quickest in the first
    /// part's own frame.
    #[inline]
    pub fn gap(&mut self, first: &Convex, second: &Convex, margin: f64) -> Option<Gap> {
        let from_axis = |(normal, separation)| Gap { normal, separation, witness: None };
        let gap = match (first, second) {
            (&Convex::Capsule { ends: [a, b], radius }, _) if a.with_y(0.0) == b.with_y(0.0) => {
                let near = second.proximity((a + b) * 0.5, 0.5 * (b.y - a.y).abs());
                Gap { normal: near.normal, separation: near.distance - radius, witness: Some(near.point) }
            }
            (_, &Convex::Capsule { ends: [a, b], radius }) if a == b => {
                let near = first.proximity(a, 0.0);
                let witness = Some(a - near.normal * radius);
                Gap { normal: -near.normal, separation: near.distance - radius, witness }
            }
            (&Convex::Cuboid { frame: Frame { origin, axes: Mat3::IDENTITY }, half_extents: half }, _) => {
                match *second {
                    Convex::Cuboid { frame, half_extents } => from_axis(sat::cuboids(
                        half,
                        frame.origin - origin,
                        frame.axes,
                        half_extents,
                        margin,
                    )?),
                    Convex::Triangle { corners, normal } => {
                        from_axis(sat::triangle(half, corners.map(|corner| corner - origin), normal, margin)?)
                    }
                    _ => self.general(first, second, margin)?,
                }
            }
            _ => self.general(first, second, margin)?,
        };
        (gap.separation <= margin).then_some(gap)
    }

    fn general(&mut self, first: &Convex, second: &Convex, margin: f64) -> Option<Gap> {
        let (own, other, same) = (Core(first), Core(second), ParryPose::IDENTITY);
        let toward = (second.bounds().center() - first.bounds().center()).try_normalize().unwrap_or(Vec3::Y);
        let mut simplex = VoronoiSimplex::new();
        simplex.reset(CsoPoint::from_shapes(&same, &own, &other, parry::vector(toward)));
        let reach = margin + own.radius() + other.radius();
        let found = match gjk::closest_points(&same, &own, &other, reach.abs(), true, &mut simplex) {
            GJKResult::ClosestPoints(on_first, on_second, normal) => Some((on_first, on_second, normal)),
            GJKResult::Intersection => self.0.closest_points(&same, &own, &other, &simplex),
            _ => return None,
        };
        // Each normal is judged by the gap that it really has, because the search can fail or end early on
        // parts that just touch or differ much in size. A face's own normal is then usually the answer.
        let along = |normal: Vec3| (normal, -first.extent(-normal) - second.extent(normal));
        let searched = found.and_then(|(.., normal)| (-parry::from_vector(normal)).try_normalize());
        let guess = searched.unwrap_or(-toward);
        let rivals =
            [face_normal(second, guess, first), face_normal(first, -guess, second).map(|normal| -normal)];
        let wider = |best: (Vec3, f64), next: (Vec3, f64)| if next.1 > best.1 { next } else { best };
        let (normal, separation) = rivals.into_iter().flatten().map(along).fold(along(guess), wider);

        let witness = found.map(|(_, on_second, _)| parry::from_vector(on_second) + normal * other.radius());
        Some(Gap {
            normal,
            separation,
            witness: witness.filter(|point| normal == guess && point.is_finite()),
        })
    }
}

/// The normal of the face of `part` that `other` is most clearly in front of, or for a hull the one nearest
/// to `guess`.
fn face_normal(part: &Convex, guess: Vec3, other: &Convex) -> Option<Vec3> {
    let clearance = |normal: Vec3| -other.extent(-normal) - part.extent(normal);
    let best_of = |axes: &[Vec3]| {
        let sides = axes.iter().flat_map(|&axis| [axis, -axis]).map(|normal| (normal, clearance(normal)));
        sides.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|best| best.0)
    };
    match part {
        Convex::Triangle { normal, .. } => best_of(&[*normal]),
        Convex::Capsule { .. } => None,
        Convex::Cuboid { frame: Frame { axes, .. }, .. } => best_of(&[axes.y, axes.x, axes.z]),
        Convex::Cylinder { frame, .. } => best_of(&[frame.axes.y]),
        Convex::Hull { frame, hull } => {
            let local = frame.axes.transpose_mul(guess);
            let normals = hull.planes.iter().map(|plane| plane.0);
            let nearest =
                normals.reduce(|best, next| if next.dot(local) > best.dot(local) { next } else { best });
            nearest.map(|normal| frame.axes * normal)
        }
    }
}

/// A part less its rounding.
struct Core<'a>(&'a Convex);

impl Core<'_> {
    fn radius(&self) -> f64 {
        if let Convex::Capsule { radius, .. } = *self.0 { radius } else { 0.0 }
    }
}

impl SupportMap for Core<'_> {
    fn local_support_point(&self, direction: Vector) -> Vector {
        let direction = parry::from_vector(direction);
        let in_frame = |frame: &Frame, support: &dyn Fn(Vec3) -> Vec3| {
            frame.to_parent(support(frame.axes.transpose_mul(direction)))
        };
        parry::vector(match self.0 {
            Convex::Triangle { corners, .. } => furthest(corners, direction),
            Convex::Capsule { ends, .. } => furthest(ends, direction),
            Convex::Cuboid { frame, half_extents } => in_frame(frame, &|local| {
                local.map(|part| if part < 0.0 { -1.0 } else { 1.0 }) * *half_extents
            }),
            &Convex::Cylinder { ref frame, radius, half_height } => in_frame(frame, &|local| {
                let height = if local.y < 0.0 { -half_height } else { half_height };
                (local.with_y(0.0).normalize_or_zero() * radius).with_y(height)
            }),
            Convex::Hull { frame, hull } => in_frame(frame, &|local| furthest(hull.vertices(), local)),
        })
    }
}
