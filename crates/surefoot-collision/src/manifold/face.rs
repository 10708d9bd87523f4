//! The side of a convex part that looks along a direction, and the overlap of two such sides.

use std::f64::consts::FRAC_1_SQRT_2;

use smallvec::SmallVec;
use surefoot_core::internal::Each;
use surefoot_math::Vec3;

use super::ManifoldPoint;
use crate::Hull;
use crate::convex::{Convex, Frame};

/// A hull's face with more corners than this is thinned out.
const MAX_CORNERS: usize = 12;
/// A cylinder's cap that tilts less than this keeps its corners in place, so that it can come to rest.
const LEVEL_CAP: f64 = 0.01;
/// Two lines whose cosine is above this lie along each other, and touch at two points.
const ALONGSIDE: f64 = 0.995;
/// A face whose cosine to the normal is below this is seen too much from the side to measure a gap from.
const LEAST_FACING: f64 = 0.3;
/// A point this far outside a face, in metres, is inside: flush sides must not lose their corners to rounding.
const BORDER: f64 = 1e-6;

/// Has room for two faces' worth of corners, which is the most that clipping leaves.
pub(super) type Polygon<T> = SmallVec<[T; 2 * MAX_CORNERS]>;

/// A polygon, a line or a single point.
#[derive(Default)]
pub(super) struct Face {
    corners: Polygon<Vec3>,
    /// Outward.
    pub normal: Vec3,
}

impl Face {
    pub fn is_flat(&self) -> bool {
        self.corners.len() > 2
    }

    pub fn is_line(&self) -> bool {
        self.corners.len() == 2
    }

    /// Makes this empty face the side of `part` that reaches furthest along a unit vector.
    #[inline]
    pub fn set(&mut self, part: &Convex, toward: Vec3) {
        match *part {
            Convex::Triangle { corners, normal } => {
                self.corners.extend_from_slice(&corners);
                self.normal = if normal.dot(toward) < 0.0 { -normal } else { normal };
            }
            Convex::Capsule { ends, radius } => self.set_line(ends.each(|end| end + toward * radius), toward),
            Convex::Cuboid { ref frame, half_extents } => self.set_cuboid(frame, half_extents, toward),
            Convex::Cylinder { ref frame, radius, half_height } => {
                self.set_cylinder(frame, radius, half_height, toward);
            }
            Convex::Hull { ref frame, ref hull } => self.set_hull(frame, hull, toward),
        }
    }

    fn set_line(&mut self, ends: [Vec3; 2], toward: Vec3) {
        self.corners.extend_from_slice(&ends[..if ends[0] == ends[1] { 1 } else { 2 }]);
        self.normal = toward.across((ends[1] - ends[0]).normalize_or_zero()).normalize_or_zero();
    }

    fn set_cuboid(&mut self, frame: &Frame, half: Vec3, toward: Vec3) {
        let (local, axes) = (frame.axes.transpose_mul(toward), [frame.axes.x, frame.axes.y, frame.axes.z]);
        let size = local.abs();
        let axis = if size.y >= size.x && size.y >= size.z { 1 } else { 2 * usize::from(size.z > size.x) };
        self.normal = axes[axis] * 1.0_f64.copysign(local[axis]);
        let middle = frame.origin + self.normal * half[axis];
        let [u, v] = [(axis + 1) % 3, (axis + 2) % 3].each(|other| axes[other] * half[other]);
        self.corners.extend_from_slice(&[middle + u + v, middle - u + v, middle - u - v, middle + u - v]);
    }

    fn set_cylinder(&mut self, frame: &Frame, radius: f64, half_height: f64, toward: Vec3) {
        let (axis, along) = (frame.axes.y, frame.axes.y.dot(toward));
        let outward = toward.across(axis);
        let u =
            if outward.length() > LEVEL_CAP { outward.normalize_or_zero() } else { frame.axes.x } * radius;
        if along.abs() < FRAC_1_SQRT_2 {
            let (middle, half) = (frame.origin + u, axis * half_height);
            return self.set_line([middle - half, middle + half], toward);
        }
        self.normal = axis * 1.0_f64.copysign(along);
        let (middle, v) = (frame.origin + self.normal * half_height, axis.cross(u));
        let half_ring = [u, (u + v) * FRAC_1_SQRT_2, v, (v - u) * FRAC_1_SQRT_2];
        self.corners.extend(half_ring.iter().map(|&spoke| middle + spoke));
        self.corners.extend(half_ring.iter().map(|&spoke| middle - spoke));
    }

    /// Of the faces at the furthest corner, takes the one that looks most nearly the right way.
    fn set_hull(&mut self, frame: &Frame, hull: &Hull, toward: Vec3) {
        let (local, faces) = (frame.axes.transpose_mul(toward), &hull.surface().faces);
        let tip = hull.surface().lanes.furthest(local);
        let facing = |face: &u16| faces.planes[usize::from(*face)].0.dot(local);
        let face = match &faces.around[tip][..] {
            // It stands a hair proud of the middle of a face.
            [] => index_of_greatest(faces.planes.iter().map(|plane| plane.0.dot(local))),
            around => usize::from(around[index_of_greatest(around.iter().map(facing))]),
        };
        // The ring starts at the tip, so that thinning it out keeps the deepest corner.
        let ring = &faces.corners[face];
        let (after, from_tip) =
            ring.split_at(ring.iter().position(|&it| usize::from(it) == tip).unwrap_or(0));
        for &corner in from_tip.iter().chain(after).step_by(ring.len().div_ceil(MAX_CORNERS)) {
            self.corners.push(frame.to_parent(hull.vertices()[usize::from(corner)]));
        }
        self.normal = frame.axes * faces.planes[face].0;
    }

    /// How well gaps along `normal` can be measured from this face to `other`, or 0 if they cannot.
    fn fitness(&self, other: &Self, normal: Vec3) -> f64 {
        let facing = self.normal.dot(normal).abs();
        let direction = |line: &[Vec3]| (line[1] - line[0]).normalize_or_zero();
        let fits = match (self.corners.len(), other.corners.len()) {
            (2, 2) => direction(&self.corners).dot(direction(&other.corners)).abs() > ALONGSIDE,
            (own, others) => own > 2 && others > 1,
        };
        if fits && facing > LEAST_FACING { facing } else { 0.0 }
    }
}

#[inline]
pub(super) fn index_of_greatest(values: impl Iterator<Item = f64>) -> usize {
    values.enumerate().fold((0, f64::MIN), |best, next| if next.1 > best.1 { next } else { best }).0
}

#[inline]
pub(super) fn furthest(points: &[Vec3], direction: Vec3) -> Vec3 {
    points[index_of_greatest(points.iter().map(|point| point.dot(direction)))]
}

/// Visits the corners of the region in which two faces overlap, as seen along `normal`.
#[inline]
pub(super) fn clip([first, second]: &mut [Face; 2], normal: Vec3, mut visit: impl FnMut(ManifoldPoint)) {
    let fitness = [first.fitness(second, normal), second.fitness(first, normal)];
    if fitness == [0.0; 2] {
        return;
    }
    let second_is_base = fitness[1] >= fitness[0];
    let (base, other) = if second_is_base { (&*second, first) } else { (&*first, second) };
    let mut spare = Polygon::new();
    let (mut kept, mut spare) = (&mut other.corners, &mut spare);
    let mut cut = |origin: Vec3, inward: Vec3| {
        if keep_inside(kept, spare, origin, inward) {
            std::mem::swap(&mut kept, &mut spare);
        }
    };
    if let [start, end] = base.corners[..] {
        cut(start, end - start);
        cut(end, start - end);
    } else {
        let corners = &base.corners[..];
        let spokes = corners[1..].windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]));
        let winding: f64 = spokes.map(|area| area.dot(normal)).sum();
        let (up, mut start) = (normal * 1.0_f64.copysign(winding), corners[corners.len() - 1]);
        for &end in corners {
            cut(start, up.cross(end - start));
            start = end;
        }
    }
    let per_height = base.normal / base.normal.dot(normal);
    for &corner in kept.iter() {
        let height = (corner - base.corners[0]).dot(per_height);
        visit(match second_is_base {
            true => ManifoldPoint { position: corner - normal * height, separation: height },
            false => ManifoldPoint { position: corner, separation: -height },
        });
    }
}

/// Cuts a polygon or a line by a plane into `inside`, unless all of it is inside already.
#[inline]
fn keep_inside(corners: &[Vec3], inside: &mut Polygon<Vec3>, origin: Vec3, inward: Vec3) -> bool {
    let slack = BORDER * inward.abs().max_element();
    let depth = |corner: Vec3| (corner - origin).dot(inward) + slack;
    if corners.iter().all(|&corner| depth(corner) >= 0.0) {
        return false;
    }
    inside.clear();
    // A line has one edge and not two.
    let start = corners[if corners.len() > 2 { corners.len() - 1 } else { 0 }];
    let mut last = (start, depth(start));
    for &corner in corners {
        let next = (corner, depth(corner));
        if (last.1 >= 0.0) != (next.1 >= 0.0) {
            inside.push(last.0.lerp(corner, last.1 / (last.1 - next.1)));
        }
        if next.1 >= 0.0 {
            inside.push(corner);
        }
        last = next;
    }
    true
}
