//! Cutting a face into triangles.

use earcut::Earcut;
use nalgebra::Vector3;

/// A corner this close to an edge, as a share of the edge's length, lies on it. It absorbs rounding.
const ON_EDGE: f64 = 1e-12;

/// Cuts faces up, and keeps its memory from one to the next.
#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<[f64; 2]>,
    ears: Vec<usize>,
    triangles: Vec<[usize; 3]>,
}

impl Triangulator {
    /// Gives n − 2 triangles for n ≥ 3 finite corners, as indices into them and wound as they are.
    pub(super) fn triangulate(&mut self, corners: &[[f64; 3]]) -> &[[usize; 3]] {
        let count = corners.len();
        self.triangles.clear();
        if count > 3 && self.flatten(corners) && !self.is_plain_quad() {
            self.clip_ears();
            self.split_at_skipped_corners();
            self.fill_up();
        } else {
            self.triangles.extend((2..count).map(|corner| [0, corner - 1, corner]));
        }
        &self.triangles
    }

    /// Projects the face along its normal's main axis, to run anticlockwise. False if it has no normal.
    fn flatten(&mut self, corners: &[[f64; 3]]) -> bool {
        let local = |corner: &[f64; 3]| Vector3::from(*corner) - Vector3::from(corners[0]);
        let normal: Vector3<f64> =
            corners.windows(2).map(|pair| local(&pair[0]).cross(&local(&pair[1]))).sum();
        let axis =
            (1..3).fold(0, |best, axis| if normal[axis].abs() > normal[best].abs() { axis } else { best });
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let (u, v) = if normal[axis] > 0.0 { (u, v) } else { (v, u) };
        self.outline.clear();
        self.outline.extend(corners.iter().map(local).map(|corner| [corner[u], corner[v]]));
        normal[axis] != 0.0
    }

    /// Renderers cut a quad from the first corner to the third. A warped one must collide as it is drawn.
    fn is_plain_quad(&self) -> bool {
        matches!(self.outline[..], [a, b, c, d] if turn(a, b, c) > 0.0 && turn(a, c, d) > 0.0)
    }

    fn clip_ears(&mut self) {
        self.ears.clear();
        self.earcut.earcut(self.outline.iter().copied(), &[], &mut self.ears);
        for &[a, b, c] in self.ears.as_chunks().0 {
            let backwards = turn(self.outline[a], self.outline[b], self.outline[c]) < 0.0;
            self.triangles.push(if backwards { [a, c, b] } else { [a, b, c] });
        }
    }

    /// Ear clipping skips corners in a straight run. Neighbours would then meet at a T, not share an edge.
    fn split_at_skipped_corners(&mut self) {
        let mut next = 0;
        while next < self.triangles.len() && self.triangles.len() < self.outline.len() - 2 {
            let [a, b, c] = self.triangles[next];
            let split = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[from, to, apex]| {
                let on_edge = |&corner: &usize| {
                    corner != apex && lies_between(self.outline[from], self.outline[corner], self.outline[to])
                };
                let corner = (0..self.outline.len()).find(on_edge)?;
                Some(([from, corner, apex], [corner, to, apex]))
            });
            match split {
                Some((first, second)) => {
                    self.triangles[next] = first;
                    self.triangles.push(second);
                }
                None => next += 1,
            }
        }
    }

    /// Repeated corners and spikes enclose nothing, and become triangles without area.
    fn fill_up(&mut self) {
        let count = self.outline.len();
        if self.triangles.len() < count - 2 {
            let mut used = vec![false; count];
            self.triangles.as_flattened().iter().for_each(|&corner| used[corner] = true);
            let unused = (0..count).filter(|&corner| !used[corner]);
            self.triangles.extend(unused.map(|corner| [corner; 3]));
        }
        self.triangles.resize(count - 2, [0; 3]);
    }
}

/// Twice the triangle's area, positive if it runs anticlockwise.
fn turn(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn lies_between(from: [f64; 2], point: [f64; 2], to: [f64; 2]) -> bool {
    let along = |p: [f64; 2]| (p[0] - from[0]) * (to[0] - from[0]) + (p[1] - from[1]) * (to[1] - from[1]);
    let (reached, whole) = (along(point), along(to));
    reached > 0.0 && reached < whole && turn(from, to, point).abs() <= ON_EDGE * whole
}
