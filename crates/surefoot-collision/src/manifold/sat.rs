//! The separating-axis test, for a box against a box or a triangle. The first box is at the origin, unturned.

use surefoot_math::{Mat3, Vec3, max, min};

/// An axis must be better by this, in metres, to win over an earlier one. Faces come first, and so win ties.
const LEAD: f64 = 2e-4;
/// Edges whose squared sine is below this are parallel, and give no axis that a face does not.
const PARALLEL: f64 = 1e-8;

/// The best axis so far, pointing toward the first box.
struct Search {
    normal: Vec3,
    separation: f64,
    margin: f64,
}

impl Search {
    fn new(margin: f64) -> Self {
        Self { normal: Vec3::Y, separation: f64::MIN, margin }
    }

    /// Tries a unit axis, on which the second part's middle is at `middle` and the two half widths add up to
    /// `reach`. `None` if it shows them to be further apart than the margin.
    #[inline]
    fn face(&mut self, axis: Vec3, middle: f64, reach: f64) -> Option<()> {
        let separation = middle.abs() - reach;
        if separation > self.separation + LEAD {
            (self.normal, self.separation) = (if middle > 0.0 { -axis } else { axis }, separation);
        }
        (separation <= self.margin).then_some(())
    }

    /// The same for an axis of any length, made from edges whose squared lengths multiply to `scale`.
    #[inline]
    fn edges(&mut self, axis: Vec3, scale: f64, middle: f64, reach: f64) -> Option<()> {
        let (squared, gap, needed) = (axis.length_squared(), middle.abs() - reach, self.separation + LEAD);
        // Compares signed squares, since most axes lose and need no root.
        if gap * gap.abs() <= needed * needed.abs() * squared || squared <= PARALLEL * scale {
            return Some(());
        }
        let shrink = 1.0 / squared.sqrt();
        self.face(axis * shrink, middle * shrink, reach * shrink)
    }
}

/// The normal toward the first box and the separation along it, unless that is more than `margin`.
pub(super) fn cuboids(half: Vec3, center: Vec3, axes: Mat3, other: Vec3, margin: f64) -> Option<(Vec3, f64)> {
    let (mut search, theirs) = (Search::new(margin), [axes.x, axes.y, axes.z]);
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
    Some((search.normal, search.separation))
}

/// As [`cuboids`], for a triangle with a unit normal.
pub(super) fn triangle(half: Vec3, [a, b, c]: [Vec3; 3], normal: Vec3, margin: f64) -> Option<(Vec3, f64)> {
    let mut search = Search::new(margin);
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
    Some((search.normal, search.separation))
}

/// The cross products of x, y and z with an edge.
#[inline]
fn crosses(Vec3 { x, y, z }: Vec3) -> [Vec3; 3] {
    [Vec3::new(0.0, -z, y), Vec3::new(z, 0.0, -x), Vec3::new(-y, x, 0.0)]
}
