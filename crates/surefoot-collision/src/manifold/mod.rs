//! The points at which two convex parts touch.
//!
//! Every pair goes the same way: find the direction that parts them best, take the face of each that looks
//! along it, and clip one face to the other.

mod cylinder;
mod face;
mod gap;
mod polytope;
mod sat;

use face::{Face, Polygon};
pub use gap::Gap;
use surefoot_math::{Vec3, min};

use crate::convex::Convex;

/// A normal whose cosine to a face's is above this is that face's, and differs only by an iteration's error.
const ON_FACE: f64 = 1.0 - 1e-7;
/// Depths that differ by less than this, in metres, are equal, so that rounding does not choose the points.
const SAME_DEPTH: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
pub struct ManifoldPoint {
    /// On the second part.
    pub position: Vec3,
    /// From there to the first part along the normal. It is negative where they overlap.
    pub separation: f64,
}

/// One to four points that share a normal.
#[derive(Clone, Copy, Debug)]
pub struct Manifold {
    /// A unit vector from the second part toward the first.
    pub normal: Vec3,
    /// Whether the normal is that of a face of the second part.
    pub on_face: bool,
    /// Whether the first part touches with a curved side, on which it can roll.
    pub rolls: bool,
    points: [ManifoldPoint; 4],
    count: usize,
}

impl Manifold {
    /// The points at which two parts with this gap are within `margin` of each other.
    pub fn across(gap: &Gap, first: &Convex, second: &Convex, margin: f64) -> Option<Self> {
        let mut faces = [Face::default(), Face::default()];
        faces[1].set(second, gap.normal);
        let on_face = faces[1].is_flat() && faces[1].normal.dot(gap.normal) > ON_FACE;
        let normal = if on_face { faces[1].normal } else { gap.normal };
        faces[0].set(first, -normal);

        let (mut points, rolls) = (Polygon::new(), !faces[0].is_flat());
        face::clip(&mut faces, normal, |point| {
            if point.separation <= margin {
                points.push(point);
            }
        });
        // A curved surface is nearest at a point that no corner of its face stands for.
        let nearest = points.iter().fold(f64::MAX, |least, point| min(least, point.separation));
        if let Some(position) = gap.witness.filter(|_| nearest > gap.separation + SAME_DEPTH) {
            points.push(ManifoldPoint { position, separation: gap.separation });
        }
        let mut manifold = Self { normal, on_face, rolls, points: Default::default(), count: 0 };
        manifold.keep_widest(&points);
        (manifold.count > 0).then_some(manifold)
    }

    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.count]
    }

    pub fn deepest(&self) -> ManifoldPoint {
        let deeper = |best: ManifoldPoint, next: &ManifoldPoint| {
            if next.separation < best.separation { *next } else { best }
        };
        self.points().iter().fold(self.points[0], deeper)
    }

    /// Takes the deepest of some points, and the three that span the most area with it.
    pub fn keep_widest(&mut self, points: &[ManifoldPoint]) {
        self.count = 0;
        let Some(deepest) = best(points, f64::MIN, SAME_DEPTH, |point| -point.separation) else { return };
        self.push(deepest);
        let least_area = SAME_DEPTH * SAME_DEPTH;
        let offset = |point: &ManifoldPoint| point.position - deepest.position;
        let Some(furthest) = best(points, least_area, 0.0, |point| offset(point).length_squared()) else {
            return;
        };
        self.push(furthest);
        let sideways = self.normal.cross(offset(&furthest));
        for side in [sideways, -sideways] {
            if let Some(widest) = best(points, least_area, 0.0, |point| offset(point).dot(side)) {
                self.push(widest);
            }
        }
    }

    fn push(&mut self, point: ManifoldPoint) {
        self.points[self.count] = point;
        self.count += 1;
    }
}

/// The point with the highest score above `floor`. A later one must win by more than `lead`.
#[inline]
fn best(
    points: &[ManifoldPoint],
    mut floor: f64,
    lead: f64,
    score: impl Fn(&ManifoldPoint) -> f64,
) -> Option<ManifoldPoint> {
    let mut best = None;
    for point in points {
        let score = score(point);
        if score > floor {
            (best, floor) = (Some(point), score + lead);
        }
    }
    best.copied()
}
