//! Chooses the four points that stand for a patch.

use smallvec::SmallVec;
use surefoot_math::{Vec3, max};

use super::{Manifold, ManifoldPoint, SAME_DEPTH};

const LEAST_AREA: f64 = SAME_DEPTH * SAME_DEPTH;
/// A point that stands this proud of the others, in metres, would rock the body if it were left out.
const PROUD: f64 = 5e-4;

impl Manifold {
    /// Takes the deepest of some points, and the three that span the most area with it or lie on a ridge.
    pub fn keep_widest(&mut self, points: &[ManifoldPoint]) {
        self.count = 0;
        let Some(deepest) = best(points, f64::MIN, SAME_DEPTH, |point| -point.separation) else { return };
        self.push(deepest);
        let offset = |point: &ManifoldPoint| point.position - deepest.position;
        let Some(furthest) = best(points, LEAST_AREA, 0.0, |point| offset(point).length_squared()) else {
            return;
        };
        self.push(furthest);
        let sideways = self.normal.cross(offset(&furthest));
        for side in [sideways, -sideways] {
            if let Some(widest) = best(points, LEAST_AREA, 0.0, |point| offset(point).dot(side)) {
                self.push(widest);
            }
        }
        if self.count < points.len() && self.shallowest().separation > deepest.separation + PROUD {
            self.keep_ridges(points);
        }
    }

    /// The widest points guard those between them only where the gap is flat.
    #[cold]
    fn keep_ridges(&mut self, points: &[ManifoldPoint]) {
        for _ in 0..2 {
            let (guard, highest) = (Guard::of(self), self.shallowest().separation);
            let has_place = |point: &ManifoldPoint| self.count < 4 || point.separation < highest - PROUD;
            let exposure = |point: &ManifoldPoint| if has_place(point) { guard.exposure(point) } else { 0.0 };
            let Some(proud) = best(points, PROUD, 0.0, exposure) else { return };
            match self.points().iter().position(|point| point.separation == highest) {
                Some(index) if self.count == 4 => self.points[index] = proud,
                _ => self.push(proud),
            }
        }
    }

    fn shallowest(&self) -> ManifoldPoint {
        best(self.points(), f64::MIN, 0.0, |point| point.separation).unwrap_or_default()
    }

    fn push(&mut self, point: ManifoldPoint) {
        self.points[self.count] = point;
        self.count += 1;
    }
}

/// The least separation that a manifold's points vouch for at other places: their lower hull, with separation for height.
struct Guard {
    /// For each face a point of it, and its slope.
    faces: SmallVec<[(ManifoldPoint, Vec3); 4]>,
}

impl Guard {
    fn of(manifold: &Manifold) -> Self {
        let (points, normal) = (manifold.points(), manifold.normal);
        let rise = |from: ManifoldPoint, to: ManifoldPoint| {
            ((to.position - from.position).across(normal), to.separation - from.separation)
        };
        let mut faces = SmallVec::new();
        for corners in [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]].iter().filter(|it| it[2] < points.len()) {
            let [a, b, c] = corners.map(|corner| points[corner]);
            let ((u, to_b), (v, to_c)) = (rise(a, b), rise(a, c));
            let area = u.cross(v).dot(normal);
            let face = (a, (v * to_b - u * to_c).cross(normal) / area);
            if area.abs() > LEAST_AREA && points.iter().all(|point| below(face, point) < SAME_DEPTH) {
                faces.push(face);
            }
        }
        if faces.is_empty() {
            // They are in a line, and the deepest comes first.
            for &other in &points[1..] {
                let (run, height) = rise(points[0], other);
                faces.push((points[0], run * (height / max(run.length_squared(), LEAST_AREA))));
            }
        }
        Self { faces }
    }

    /// How much deeper a point is than they vouch for. Past the deepest end of a line, nothing stops it going down.
    fn exposure(&self, point: &ManifoldPoint) -> f64 {
        let depth = |&face: &(ManifoldPoint, Vec3)| below(face, point);
        match self.faces[..] {
            [line] if (point.position - line.0.position).dot(line.1) < 0.0 => depth(&line).abs(),
            _ => self.faces.iter().map(depth).fold(0.0, max),
        }
    }
}

fn below((corner, slope): (ManifoldPoint, Vec3), point: &ManifoldPoint) -> f64 {
    corner.separation + slope.dot(point.position - corner.position) - point.separation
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Each point is its x, its z and its separation in millimetres.
    fn kept(all: &[[f64; 3]]) -> Vec<usize> {
        let point =
            |&[x, z, gap]: &[f64; 3]| ManifoldPoint { position: Vec3::new(x, 0.0, z), separation: gap / 1e3 };
        let points = Vec::from_iter(all.iter().map(point));
        let mut manifold =
            Manifold { normal: Vec3::Y, on_face: true, rolls: false, points: Default::default(), count: 0 };
        manifold.keep_widest(&points);
        let is_kept =
            |index: &usize| manifold.points().iter().any(|it| it.position == points[*index].position);
        (0..all.len()).filter(is_kept).collect()
    }

    #[test]
    fn both_ends_of_a_ridge_are_kept() {
        let face =
            [[0.0, -0.5, -9.0], [0.1, 0.5, 0.0], [-0.6, 0.5, 3.0], [0.5, 0.5, 14.0], [-0.6, -0.5, 19.0]];
        assert_eq!(kept(&face), [0, 1, 2, 3]);
    }

    #[test]
    fn an_edge_across_a_bump_keeps_the_bump_and_both_ends() {
        assert_eq!(kept(&[[-1.0, 0.0, 0.0], [0.1, 0.0, 1.0], [1.0, 0.0, 15.0]]), [0, 1, 2]);
        assert_eq!(kept(&[[-1.0, 0.0, 8.0], [0.1, 0.0, 0.0], [1.0, 0.0, 7.0]]), [0, 1, 2]);
    }

    #[test]
    fn a_flat_gap_keeps_its_corners_however_it_tilts() {
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.5, 0.0], [0.2, 0.2]];
        assert_eq!(kept(&corners.map(|[x, z]| [x, z, 10.0 * x + 4.0 * z])), [0, 1, 2, 3]);
    }
}
