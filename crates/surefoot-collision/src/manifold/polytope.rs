//! The separating-axis test for a hull against a hull, a box or a triangle.
//!
//! Along a feature's axis the other part is no further off than any one of its points. So one point near the contact
//! rules out nearly every face and edge with a dot product, and only the few that are left are really tried.

use smallvec::SmallVec;
use surefoot_core::internal::{Each, each_of};
use surefoot_math::{Vec3, clamp, max};

use super::Gap;
use super::face::{furthest, index_of_greatest};
use super::sat::{LEAD, Search};
use crate::Hull;
use crate::convex::{Convex, Frame};
use crate::shape::Edge;

const fn edge(ends: [u16; 2], faces: [u16; 2], sharpness: f64) -> Edge {
    Edge { ends, faces, sharpness }
}

/// Corner `i` is on the positive side of the axes whose bits it has. Faces go −x, +x, −y, +y, −z, +z.
const CUBOID_EDGES: [Edge; 12] = {
    const SQUARE: f64 = std::f64::consts::SQRT_2;
    [
        edge([0, 1], [2, 4], SQUARE),
        edge([2, 3], [4, 3], SQUARE),
        edge([4, 5], [5, 2], SQUARE),
        edge([6, 7], [3, 5], SQUARE),
        edge([0, 2], [4, 0], SQUARE),
        edge([1, 3], [1, 4], SQUARE),
        edge([4, 6], [0, 5], SQUARE),
        edge([5, 7], [5, 1], SQUARE),
        edge([0, 4], [0, 2], SQUARE),
        edge([1, 5], [2, 1], SQUARE),
        edge([2, 6], [3, 0], SQUARE),
        edge([3, 7], [1, 3], SQUARE),
    ]
};

const TRIANGLE_EDGES: [Edge; 3] = [
    edge([0, 1], [0, 1], f64::INFINITY),
    edge([1, 2], [0, 1], f64::INFINITY),
    edge([2, 0], [0, 1], f64::INFINITY),
];

/// The height of one point over each face of a polytope.
type Heights = SmallVec<[f64; 64]>;

struct Polytope<'a> {
    convex: &'a Convex,
    frame: &'a Frame,
    vertices: &'a [Vec3],
    planes: &'a [(Vec3, f64)],
    edges: &'a [Edge],
}

/// An edge in the frame that both parts are placed in.
struct PlacedEdge {
    start: Vec3,
    span: Vec3,
    normals: [Vec3; 2],
}

impl Polytope<'_> {
    #[inline]
    fn with<R>(convex: &Convex, work: impl FnOnce(&Polytope<'_>) -> R) -> R {
        let vertices: [Vec3; 8];
        let planes: [(Vec3, f64); 6];
        let sides: [(Vec3, f64); 2];
        work(&match convex {
            Convex::Hull { frame, hull } => Polytope {
                convex,
                frame,
                vertices: hull.vertices(),
                planes: &hull.surface().faces.planes,
                edges: &hull.surface().faces.edges,
            },
            Convex::Cuboid { frame, half_extents: half } => {
                let sign = |bits: usize| if bits & 1 == 1 { 1.0 } else { -1.0 };
                vertices = each_of(|i| Vec3::new(sign(i), sign(i >> 1), sign(i >> 2)) * *half);
                planes = each_of(|i| (Vec3::AXES[i / 2] * sign(i), half[i / 2]));
                Polytope { convex, frame, vertices: &vertices, planes: &planes, edges: &CUBOID_EDGES }
            }
            Convex::Triangle { corners, normal } => {
                sides = [*normal, -*normal].each(|side| (side, side.dot(corners[0])));
                Polytope {
                    convex,
                    frame: &Frame::IDENTITY,
                    vertices: corners,
                    planes: &sides,
                    edges: &TRIANGLE_EDGES,
                }
            }
            Convex::Capsule { .. } | Convex::Cylinder { .. } => {
                unreachable!("round parts have tests of their own")
            }
        })
    }

    #[inline]
    fn support(&self, direction: Vec3) -> Vec3 {
        let local = self.frame.axes.transpose_mul(direction);
        self.frame.to_parent(match self.convex {
            Convex::Hull { hull, .. } => hull.support(local),
            _ => furthest(self.vertices, local),
        })
    }

    /// Tries each face that `point` of the other part does not rule out. `sign` turns its normal toward the first part.
    #[inline]
    fn try_faces(
        &self,
        search: &mut Search,
        other: &Self,
        point: Vec3,
        sign: f64,
        heights: &mut Heights,
    ) -> Option<()> {
        let point = self.frame.to_local(point);
        heights.resize(self.planes.len(), 0.0);
        heights
            .iter_mut()
            .zip(self.planes)
            .for_each(|(height, (normal, offset))| *height = normal.dot(point) - offset);
        // The face that the point is highest over is the likeliest, and then rules out most of the others.
        let highest = index_of_greatest(heights.iter().copied());
        for index in std::iter::once(highest).chain((0..heights.len()).filter(|&index| index != highest)) {
            let ((normal, offset), height) = (self.planes[index], heights[index]);
            if height > search.needed() {
                let normal = self.frame.axes * normal;
                search.axis(
                    normal * sign,
                    -other.convex.extent(-normal) - offset - normal.dot(self.frame.origin),
                )?;
            }
        }
        Some(())
    }

    #[inline]
    fn likely_edges(&self, heights: &[f64], needed: f64) -> impl Iterator<Item = PlacedEdge> {
        let may_win = move |edge: &&Edge| {
            let height = max(heights[usize::from(edge.faces[0])], heights[usize::from(edge.faces[1])]);
            edge.sharpness == f64::INFINITY || max(height, height * edge.sharpness) > needed
        };
        self.edges.iter().filter(may_win).map(
            #[inline(always)]
            |edge| {
                let [start, end] = edge.ends.each(|end| self.vertices[usize::from(end)]);
                let normals = edge.faces.each(|face| self.frame.axes * self.planes[usize::from(face)].0);
                PlacedEdge {
                    start: self.frame.to_parent(start),
                    span: self.frame.axes * (end - start),
                    normals,
                }
            },
        )
    }
}

/// `hint` is the axis that was best last time. It often still parts them, and otherwise shows where to look.
pub(super) fn gap(first: &Convex, second: &Convex, margin: f64, hint: Option<Vec3>) -> Gap {
    let hinted = hint.map(|normal| Gap::along(first, second, normal));
    if let Some(apart) = hinted.filter(|gap| gap.separation > margin) {
        return apart;
    }
    if let (Convex::Hull { hull, .. }, &Convex::Triangle { corners, normal }) = (first, second)
        && let Some(gap) = plain_gap(hull, corners, normal, margin)
    {
        return gap;
    }
    let mut search =
        Search::new(margin).no_worse_than(hinted.map_or(f64::MIN, |gap| gap.separation - 2.0 * LEAD));
    let mut witness = None;
    Polytope::with(first, |first| {
        Polytope::with(second, |second| try_features(&mut search, [first, second], hint, &mut witness))
    });
    let found = Gap { witness, ..search.gap() };
    // Corners that are apart are nearest along no feature's axis.
    hinted.filter(|hinted| hinted.separation > found.separation + 2.0 * LEAD).unwrap_or(found)
}

/// Most of the triangles around a hull are clearly under it or beside it, and the one that it lies on has its tip.
#[inline]
fn plain_gap(hull: &Hull, corners: [Vec3; 3], face: Vec3, margin: f64) -> Option<Gap> {
    /// No other axis can be better by more than an overlap is deep, and this much, in metres, is no matter.
    const SHALLOW: f64 = 2.0 * LEAD;
    let gap = |normal: Vec3| {
        let [a, b, c] = corners.each(|corner| corner.dot(normal));
        Gap { normal, separation: -hull.extent(-normal) - max(max(a, b), c), witness: None }
    };
    let middle = hull.bounds.center();
    let under = gap(face * 1.0_f64.copysign(face.dot(middle - corners[0])));
    if under.separation > margin {
        return Some(under);
    }
    let beside =
        nearest_on_border(corners, face, middle).and_then(|near| (middle - near).try_normalize()).map(gap);
    beside.filter(|beside| beside.separation > margin).or_else(|| {
        let lies_on_it = under.separation > -SHALLOW
            && nearest_on_border(corners, face, hull.support(-under.normal)).is_none();
        lies_on_it.then_some(under)
    })
}

#[inline]
fn try_features(
    search: &mut Search,
    [first, second]: [&Polytope<'_>; 2],
    hint: Option<Vec3>,
    witness: &mut Option<Vec3>,
) -> Option<()> {
    let guess = hint.unwrap_or_else(|| match *second.convex {
        Convex::Triangle { corners, normal } => normal * -normal.dot(corners[0]),
        _ => first.frame.origin - second.frame.origin,
    });
    let mut heights = [Heights::new(), Heights::new()];
    let tip = first.support(-guess);
    second.try_faces(search, first, tip, 1.0, &mut heights[1])?;
    let near = match second.convex {
        Convex::Hull { .. } => second.support(hint.unwrap_or(search.gap().normal)),
        &Convex::Triangle { corners, normal } => nearest_on_border(corners, normal, tip)
            .unwrap_or_else(|| tip - normal * (tip - corners[0]).dot(normal)),
        flat => flat.proximity(tip, 0.0).point,
    };
    first.try_faces(search, second, near, -1.0, &mut heights[0])?;

    let mut own = SmallVec::<[PlacedEdge; 24]>::new();
    first.likely_edges(&heights[0], search.needed()).for_each(|edge| own.push(edge));
    let own = &own[..];
    if own.is_empty() {
        return Some(());
    }
    for other in second.likely_edges(&heights[1], search.needed()) {
        // From the edge into each of its faces.
        let wings = [other.normals[0].cross(other.span), other.span.cross(other.normals[1])];
        for edge in own {
            // Two edges give an axis only if it leaves each of them between the normals of its faces.
            let [a, b] = edge.normals.each(|normal| normal.dot(other.span));
            if a * b >= 0.0 {
                continue;
            }
            let outward = edge.normals[0] * b.abs() + edge.normals[1] * a.abs();
            if outward.dot(wings[0]) < 0.0 || outward.dot(wings[1]) < 0.0 {
                continue;
            }
            let Some(outward) = outward.try_normalize() else { continue };
            let separation = outward.dot(other.start - edge.start);
            if separation > search.needed() {
                let sideways = edge.span.cross(outward);
                let share = (edge.start - other.start).dot(sideways) / other.span.dot(sideways);
                *witness = Some(other.start + other.span * clamp(share, 0.0, 1.0));
                search.axis(-outward, separation)?;
            }
        }
    }
    Some(())
}

/// The nearest point of an edge that `point` is outside of, unless it is over the triangle.
#[inline(always)]
fn nearest_on_border([a, b, c]: [Vec3; 3], normal: Vec3, point: Vec3) -> Option<Vec3> {
    let on = |start: Vec3, span: Vec3| {
        let is_outside = span.cross(point - start).dot(normal) < 0.0;
        is_outside.then(|| start + span * clamp((point - start).dot(span) / span.length_squared(), 0.0, 1.0))
    };
    on(a, b - a).or_else(|| on(b, c - b)).or_else(|| on(c, a - c))
}
