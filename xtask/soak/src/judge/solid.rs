//! The judge's own distances. They are the plainest that work, and share nothing with the engine's.

use surefoot::math::{clamp, max, min};
use surefoot::{Aabb, Pose, Vec3};

/// Distances along a segment are found to within this, in metres.
const RESOLUTION: f64 = 1e-7;

/// A convex piece of a level.
pub enum Solid {
    Triangle([Vec3; 3]),
    /// A sphere is one whose ends coincide.
    Capsule([Vec3; 2], f64),
    Cuboid(Pose, Vec3),
    Cylinder {
        pose: Pose,
        radius: f64,
        half_height: f64,
    },
    /// Its faces, which wind anticlockwise from outside.
    Hull(Vec<[Vec3; 3]>),
}

impl Solid {
    pub fn bounds(&self) -> Aabb {
        match *self {
            Self::Triangle(corners) => Aabb::of_points(corners),
            Self::Capsule(ends, radius) => Aabb::of_points(ends).grown(radius),
            Self::Cuboid(pose, half) => Aabb::around(Vec3::ZERO, half).transformed(pose),
            Self::Cylinder { pose, radius, half_height } => {
                Self::Cuboid(pose, Vec3::new(radius, half_height, radius)).bounds()
            }
            Self::Hull(ref faces) => Aabb::of_points(faces.iter().flatten().copied()),
        }
    }

    /// What is more than a small depth under its surface. For a hull that holds only at its corners.
    pub fn inset(self, depth: f64) -> Self {
        match self {
            Self::Triangle(_) => self,
            Self::Capsule(ends, radius) => Self::Capsule(ends, radius - depth),
            Self::Cuboid(pose, half) => Self::Cuboid(pose, half - Vec3::splat(depth)),
            Self::Cylinder { pose, radius, half_height } => {
                Self::Cylinder { pose, radius: radius - depth, half_height: half_height - depth }
            }
            Self::Hull(faces) => {
                let corners = faces.as_flattened();
                let center = corners.iter().fold(Vec3::ZERO, |sum, &it| sum + it) / corners.len() as f64;
                let inward = |corner: Vec3| corner + (center - corner).clamp_length(2.0 * depth);
                Self::Hull(faces.iter().map(|face| face.map(inward)).collect())
            }
        }
    }

    /// Zero inside.
    fn distance(&self, point: Vec3) -> f64 {
        match *self {
            Self::Triangle(corners) => to_triangle(point, corners),
            Self::Capsule(ends, radius) => max(to_segment(point, ends) - radius, 0.0),
            Self::Cuboid(pose, half) => (pose.to_local(point).abs() - half).max(Vec3::ZERO).length(),
            Self::Cylinder { pose, radius, half_height } => {
                let local = pose.to_local(point);
                let past = Vec3::new(local.with_y(0.0).length() - radius, local.y.abs() - half_height, 0.0);
                past.max(Vec3::ZERO).length()
            }
            Self::Hull(ref faces) => {
                let in_view = faces.iter().filter(|&&[a, b, c]| (b - a).cross(c - a).dot(point - a) > 0.0);
                in_view.map(|&face| to_triangle(point, face)).reduce(min).unwrap_or(0.0)
            }
        }
    }

    /// Whether any point of a segment is nearer than `limit`. The distance is convex along the segment, and
    /// changes by no more than the way gone.
    pub fn is_within(&self, [mut start, mut end]: [Vec3; 2], limit: f64) -> bool {
        let (mut at_start, mut at_end) = (self.distance(start), self.distance(end));
        while min(at_start, at_end) >= limit {
            let length = start.distance(end);
            if length < RESOLUTION || at_start + at_end - length >= 2.0 * limit {
                return false;
            }
            let (early, late) = (start.lerp(end, 0.45), start.lerp(end, 0.55));
            match (self.distance(early), self.distance(late)) {
                (at_early, at_late) if at_early < at_late => (end, at_end) = (late, at_late),
                (at_early, _) => (start, at_start) = (early, at_early),
            }
        }
        true
    }
}

fn to_segment(point: Vec3, [start, end]: [Vec3; 2]) -> f64 {
    let share = (point - start).dot(end - start) / max((end - start).length_squared(), f64::MIN_POSITIVE);
    point.distance(start.lerp(end, clamp(share, 0.0, 1.0)))
}

fn to_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> f64 {
    let (normal, edges) = ((b - a).cross(c - a), [[a, b], [b, c], [c, a]]);
    if edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs() / normal.length();
    }
    edges.map(|edge| to_segment(point, edge)).into_iter().fold(f64::MAX, min)
}
