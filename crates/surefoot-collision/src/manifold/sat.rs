//! The separating-axis test, for a box against a box or a triangle. The first box is at the origin, unturned.

use surefoot_math::{Vec3, max, min};

use super::Gap;
use crate::convex::Frame;

/// An axis must be better by this, in metres, to win over an earlier one. Faces come first, and so win ties.
pub(super) const LEAD: f64 = 2e-4;
/// Edges whose squared sine is below this are parallel, and give no axis that a face does not.
const PARALLEL: f64 = 1e-8;

/// The best axis so far, pointing toward the first part.
pub(super) struct Search {
    normal: Vec3,
    separation: f64,
    needed: f64,
    margin: f64,
}

impl Search {
    pub fn new(margin: f64) -> Self {
        Self { normal: Vec3::Y, separation: f64::MIN, needed: f64::MIN, margin }
    }

    /// For a search that is known to reach this separation.
    pub fn no_worse_than(self, needed: f64) -> Self {
        Self { needed, ..self }
    }

    /// The separation that an axis must pass to win.
    #[inline]
    pub fn needed(&self) -> f64 {
        self.needed
    }

    pub fn gap(&self) -> Gap {
        Gap { normal: self.normal, separation: self.separation, witness: None }
    }

    /// Tries a unit axis. `None` if it shows the parts to be further apart than the margin, which ends the search.
    #[inline]
    pub fn axis(&mut self, normal: Vec3, separation: f64) -> Option<()> {
        if separation > self.needed {
            (self.normal, self.separation, self.needed) = (normal, separation, separation + LEAD);
        }
        (self.separation <= self.margin).then_some(())
    }

    /// The same for an axis on which the second part's middle is at `middle`, and the half widths add up to `reach`.
    #[inline]
    fn face(&mut self, axis: Vec3, middle: f64, reach: f64) -> Option<()> {
        self.axis(if middle > 0.0 { -axis } else { axis }, middle.abs() - reach)
    }

    /// The same for an axis of any length, made from edges whose squared lengths multiply to `scale`.
    #[inline]
    fn edges(&mut self, axis: Vec3, scale: f64, middle: f64, reach: f64) -> Option<()> {
        let (squared, gap, needed) = (axis.length_squared(), middle.abs() - reach, self.needed);
        // Compares signed squares, since most axes lose and need no root.
        if gap * gap.abs() <= needed * needed.abs() * squared || squared <= PARALLEL * scale {
            return Some(());
        }
        let shrink = 1.0 / squared.sqrt();
        self.face(axis * shrink, middle * shrink, reach * shrink)
    }
}

pub(super) fn cuboids(half: Vec3, frame: &Frame, other: Vec3, margin: f64) -> Gap {
    let mut search = Search::new(margin);
    try_cuboid(&mut search, half, frame, other);
    search.gap()
}

pub(super) fn triangle(half: Vec3, corners: [Vec3; 3], normal: Vec3, margin: f64) -> Gap {
    let mut search = Search::new(margin);
    try_triangle(&mut search, half, corners, normal);
    search.gap()
}

#[inline]
fn try_cuboid(
    search: &mut Search,
    half: Vec3,
    &Frame { origin: center, axes }: &Frame,
    other: Vec3,
) -> Option<()> {
    let theirs = [axes.x, axes.y, axes.z];
    for (axis, extent) in theirs.into_iter().zip(other.to_array()) {
        search.face(axis, axis.dot(center), extent + axis.abs().dot(half))?;
    }
    let reach = axes.abs() * other + half;
    for index in 0..3 {
        search.face(Vec3::AXES[index], center[index], reach[index])?;
    }
    for (edge, [u, v]) in [(0, [1, 2]), (1, [2, 0]), (2, [0, 1])] {
        // Across one of its edges, a box is as wide as its other two axes make it.
        let width = theirs[v].abs() * other[u] + theirs[u].abs() * other[v];
        for (axis, width) in crosses(theirs[edge]).into_iter().zip(width.to_array()) {
            search.edges(axis, 1.0, axis.dot(center), axis.abs().dot(half) + width)?;
        }
    }
    Some(())
}

#[inline]
fn try_triangle(search: &mut Search, half: Vec3, [a, b, c]: [Vec3; 3], normal: Vec3) -> Option<()> {
    search.face(normal, normal.dot(a), normal.abs().dot(half))?;
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let (middle, reach) = ((low + high) * 0.5, (high - low) * 0.5 + half);
    for index in 0..3 {
        search.face(Vec3::AXES[index], middle[index], reach[index])?;
    }
    for (start, end, apex) in [(a, b, c), (b, c, a), (c, a, b)] {
        let scale = (end - start).length_squared();
        for axis in crosses(end - start) {
            let (near, far) = (axis.dot(start), axis.dot(apex));
            let width = 0.5 * (max(near, far) - min(near, far));
            search.edges(axis, scale, 0.5 * (near + far), axis.abs().dot(half) + width)?;
        }
    }
    Some(())
}

/// The cross products of x, y and z with an edge.
#[inline]
fn crosses(Vec3 { x, y, z }: Vec3) -> [Vec3; 3] {
    [Vec3::new(0.0, -z, y), Vec3::new(z, 0.0, -x), Vec3::new(-y, x, 0.0)]
}
