//! The points at which two convex parts touch.
//!
//! Every pair goes the same way: find the direction that parts them best, take the face of each that looks
//! along it, and clip one face to the other.

mod cylinder;
mod face;
mod gap;
mod points;
mod polytope;
mod sat;

use face::{Face, Polygon};
pub use gap::Gap;
use surefoot_math::{Vec3, min};

use crate::convex::Convex;

/// A normal whose cosine to a face's is above this is that face's, and differs only by an iteration's error.
const ON_FACE: f64 = 1.0 - 1e-7;
/// Within this, about 4°, the side of a capsule or a cylinder lies on the face,
const NEAR_FACE: f64 = 0.9975;
/// unless the rim is nearer than that by more than this, in metres.
const SAME_REST: f64 = 1e-3;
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
        let likeness = if faces[1].is_flat() { faces[1].normal.dot(gap.normal) } else { 0.0 };
        let on_face = likeness > ON_FACE;
        let normal = if on_face { faces[1].normal } else { gap.normal };
        faces[0].set(first, -normal);
        if faces[0].is_line()
            && !on_face
            && likeness > NEAR_FACE
            && let Some(lying) = Self::lying_on_face(gap, first, second, margin)
        {
            return Some(lying);
        }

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

    /// A log that tilts by a hair is nearest to the rim of each tile under its raised end. Taken for an edge, that rim
    /// would be dropped as a seam, and the log would rock from end to end.
    #[cold]
    fn lying_on_face(gap: &Gap, first: &Convex, second: &Convex, margin: f64) -> Option<Self> {
        let (mut faces, mut points) = ([Face::default(), Face::default()], Polygon::new());
        faces[1].set(second, gap.normal);
        let normal = faces[1].normal;
        faces[0].set(first, -normal);
        face::clip(&mut faces, normal, |point| points.extend((point.separation <= margin).then_some(point)));
        let mut manifold = Self { normal, on_face: true, rolls: true, points: Default::default(), count: 0 };
        manifold.keep_widest(&points);
        points.iter().any(|point| point.separation < gap.separation + SAME_REST).then_some(manifold)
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
}
