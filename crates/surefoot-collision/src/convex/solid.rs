//! The distance from a box, a cylinder or a hull to a convex part.
//!
//! A polytope is nearest at the face that the solid is furthest in front of, or else at an edge, and an edge is a
//! segment, for which there are closed forms. So the normal of a face is exact, and no seam is felt.

use surefoot_math::{Vec3, clamp, max, min};

use super::distance::{Core, ENTERING, to_cuboid};
use super::{Convex, Frame, Primitive, Proximity};
use crate::manifold::Gap;

/// A direction that leans by less than this is square to a face, which then reaches as far at its middle as anywhere.
const SQUARE: f64 = 1e-9;
/// Distances that differ by less than this, in metres, are equal.
const SAME: f64 = 1e-10;

impl Convex {
    /// How this part lies to a solid that stands unturned at `at`.
    pub fn proximity_to(&self, solid: Primitive<'_>, at: Vec3) -> Proximity {
        let (solid, part) =
            (solid.placed(&Frame::IDENTITY), self.placed(&Frame { origin: -at, ..Frame::IDENTITY }));
        let apart = match (&solid, &part) {
            (_, Self::Capsule { .. }) => None,
            (Self::Cylinder { .. }, Self::Cylinder { .. }) => between_cylinders(&part, &solid),
            (_, Self::Cylinder { .. }) => to_polytope(&solid, &part).map(Proximity::reversed),
            _ => to_polytope(&part, &solid),
        };
        let near = apart.unwrap_or_else(|| by_gap(&part, &solid));
        Proximity { point: near.point + at, ..near }
    }

    /// Its point that reaches furthest along a unit vector: the middle of a face, or the foot of an upright side.
    fn support(&self, direction: Vec3) -> Vec3 {
        let side = |lean: f64| if lean.abs() < SQUARE { 0.0 } else { lean.signum() };
        let in_frame = |frame: &Frame, support: &dyn Fn(Vec3) -> Vec3| {
            let sunk = if direction.y.abs() < SQUARE { direction.with_y(-2.0 * SQUARE) } else { direction };
            frame.to_parent(support(frame.axes.transpose_mul(sunk)))
        };
        match self {
            Self::Cuboid { frame, half_extents } => in_frame(frame, &|local| local.map(side) * *half_extents),
            Self::Cylinder { frame, radius, half_height } => in_frame(frame, &|local| {
                let (outward, length) = (local.with_y(0.0), local.with_y(0.0).length());
                let spoke = if length < SQUARE { Vec3::ZERO } else { outward * (radius / length) };
                spoke.with_y(side(local.y) * half_height)
            }),
            Self::Hull { frame, hull } => in_frame(frame, &|local| hull.support(local)),
            Self::Triangle { .. } | Self::Capsule { .. } => unreachable!("it is asked of solids alone"),
        }
    }

    /// The centre and the radius of a ball around it.
    fn ball(&self) -> (Vec3, f64) {
        let bounds = self.bounds();
        (bounds.center(), bounds.half_extents().length())
    }

    /// Whether a surface with this normal is one of its faces or curves, and not an edge or a corner.
    pub fn has_face(&self, normal: Vec3) -> bool {
        /// A normal that was stored in `f32` is still its face's.
        const ALONG: f64 = 1.0 - 1e-12;
        let is_along = |axis: Vec3| {
            let cosine = axis.dot(normal);
            cosine * cosine > ALONG * normal.length_squared()
        };
        match self {
            Self::Triangle { normal, .. } => is_along(*normal),
            Self::Capsule { .. } => true,
            Self::Cuboid { frame: Frame { axes, .. }, .. } => {
                [axes.y, axes.x, axes.z].into_iter().any(is_along)
            }
            Self::Cylinder { frame, .. } => is_along(frame.axes.y) || frame.axes.y.dot(normal).abs() < 1e-6,
            Self::Hull { frame, hull } => {
                hull.surface().planes.iter().any(|plane| is_along(frame.axes * plane.0))
            }
        }
    }
}

impl Proximity {
    /// As the other of the two sees it.
    fn reversed(self) -> Self {
        Self { normal: -self.normal, point: self.point + self.normal * self.distance, ..self }
    }
}

/// Exact for a capsule, and otherwise the way out of an overlap.
fn by_gap(part: &Convex, solid: &Convex) -> Proximity {
    let Gap { normal, separation, witness } = Gap::between(solid, part, solid.ball().1, None);
    let near = witness.unwrap_or_else(|| solid.support(-normal));
    Proximity {
        distance: separation,
        normal,
        point: near + normal * (part.extent(normal) - near.dot(normal)),
    }
}

/// `None` if they overlap.
fn to_polytope(polytope: &Convex, solid: &Convex) -> Option<Proximity> {
    match polytope {
        &Convex::Triangle { corners: [a, b, c], normal } => {
            let holds = |point: Vec3| {
                [[a, b], [b, c], [c, a]]
                    .iter()
                    .all(|[from, to]| (*to - *from).cross(point - *from).dot(normal) >= 0.0)
            };
            let sides = [normal, -normal].map(|side| (side, side.dot(a)));
            to_features(polytope, solid, sides, holds, [[a, b], [b, c], [c, a]])
        }
        &Convex::Cuboid { frame, half_extents: half } => {
            let (origin, axes) = (frame.origin, [frame.axes.x, frame.axes.y, frame.axes.z]);
            let faces = [1, 0, 2].into_iter().flat_map(|axis| {
                [axes[axis], -axes[axis]].map(|normal| (normal, normal.dot(origin) + half[axis]))
            });
            let holds = |point: Vec3| (frame.to_local(point).abs() - half).max_element() <= SAME;
            let edges = (0..12).map(|edge: usize| {
                let [along, u, v] =
                    [0, 1, 2].map(|turn| (edge / 4 + turn) % 3).map(|axis| axes[axis] * half[axis]);
                let middle = origin + if edge & 1 == 0 { u } else { -u } + if edge & 2 == 0 { v } else { -v };
                [middle - along, middle + along]
            });
            to_features(polytope, solid, faces, holds, edges)
        }
        Convex::Hull { frame, hull } => {
            let surface = hull.surface();
            let faces = surface.planes.iter().map(|&(normal, offset)| {
                (frame.axes * normal, offset + (frame.axes * normal).dot(frame.origin))
            });
            let holds =
                |point: Vec3| faces.clone().all(|(normal, offset)| normal.dot(point) - offset <= SAME);
            let edges = surface.edges.iter().map(|ends| ends.map(|end| frame.to_parent(end)));
            to_features(polytope, solid, faces.clone(), holds, edges)
        }
        Convex::Capsule { .. } | Convex::Cylinder { .. } => unreachable!("it is asked of polytopes alone"),
    }
}

/// `holds` tells whether a point in the plane of a face is on the polytope.
fn to_features(
    polytope: &Convex,
    solid: &Convex,
    faces: impl IntoIterator<Item = (Vec3, f64)>,
    holds: impl Fn(Vec3) -> bool,
    edges: impl IntoIterator<Item = [Vec3; 2]>,
) -> Option<Proximity> {
    let heights = faces.into_iter().map(|(normal, offset)| (normal, -solid.extent(-normal) - offset));
    let (normal, distance) = heights.reduce(|best, next| if next.1 > best.1 { next } else { best })?;
    let face = Proximity { distance, normal, point: solid.support(-normal) - normal * distance };
    if distance > -ENTERING && holds(face.point) {
        return Some(face);
    }

    let (center, radius) = solid.ball();
    let mut edge = Proximity { distance: f64::MAX, ..face };
    for [start, end] in edges {
        let (length, along) = (start.distance(end), (end - start).normalize_or_zero());
        // No other stretch of the edge can be nearest.
        let middle = (center - start).dot(along);
        let ends = [middle - radius, middle + radius].map(|at| start + along * clamp(at, 0.0, length));
        if center.distance(start + along * clamp(middle, 0.0, length)) - radius < edge.distance {
            let near = from_segment(ends, solid)?;
            // Of two that are as near, the lower wins.
            let lead = if near.point.y < edge.point.y { SAME } else { -SAME };
            edge = if near.distance < edge.distance + lead { near } else { edge };
        }
    }
    if edge.distance <= face.distance + SAME {
        return Some(Proximity { point: edge.point, ..face });
    }
    // A solid that goes through the middle of a face meets no edge.
    (Gap::along(solid, polytope, edge.normal).separation > 0.5 * edge.distance).then_some(edge)
}

/// `None` if the segment meets the solid.
fn from_segment([start, end]: [Vec3; 2], solid: &Convex) -> Option<Proximity> {
    let ends = if start.y <= end.y { [start, end] } else { [end, start] };
    let in_frame = |frame: &Frame| {
        let up = frame.axes.transpose_mul((ends[1] - ends[0]).try_normalize().unwrap_or(Vec3::Y));
        Core { bottom: frame.to_local(ends[0]), up, length: start.distance(end) }
    };
    let near = match solid {
        Convex::Cuboid { frame, half_extents } => to_cuboid(in_frame(frame), *half_extents).to_parent(frame),
        &Convex::Cylinder { ref frame, radius, half_height } => {
            let core = in_frame(frame);
            let offset = |height: f64| {
                let point = core.at(height);
                point
                    - point.with_y(0.0).clamp_length(radius).with_y(clamp(point.y, -half_height, half_height))
            };
            let height = zero_of(|height| offset(height).dot(core.up), 0.0, core.length);
            Proximity::apart(core.at(height) - offset(height), offset(height))?.to_parent(frame)
        }
        _ => by_gap(&Convex::Capsule { ends, radius: 0.0 }, solid).reversed(),
    };
    (near.distance > ENTERING).then(|| near.reversed())
}

/// Where a rising function passes zero between two bounds, or else the bound at which it is nearest to that.
/// It is the method of false position, which halves the value at an end that stays.
fn zero_of(function: impl Fn(f64) -> f64, low: f64, high: f64) -> f64 {
    const CLOSE: f64 = 1e-13;
    let mut ends = [(low, function(low)), (high, function(high))];
    if ends[0].1 > -CLOSE || ends[1].1 < CLOSE {
        return if ends[0].1 > -CLOSE { low } else { high };
    }
    let (mut place, mut last_moved) = (low, None);
    for _ in 0..64 {
        place = ends[0].0 + (ends[1].0 - ends[0].0) * (ends[0].1 / (ends[0].1 - ends[1].1));
        let value = function(place);
        if value.abs() < CLOSE {
            break;
        }
        let side = usize::from(value > 0.0);
        ends[side] = (place, value);
        if last_moved.replace(side) == Some(side) {
            ends[1 - side].1 *= 0.5;
        }
    }
    place
}

/// The solid is upright at the origin. `None` if they overlap.
fn between_cylinders(part: &Convex, solid: &Convex) -> Option<Proximity> {
    let (&Convex::Cylinder { frame: Frame { origin, axes }, radius, half_height }, own) =
        (part, solid.bounds().max)
    else {
        unreachable!("it is asked of cylinders alone")
    };
    if axes.y.with_y(0.0).length() < SQUARE {
        let (level, toward) = (origin.with_y(0.0).length(), -origin.with_y(0.0).normalize_or_zero());
        let gaps = [level - radius - own.x, origin.y.abs() - half_height - own.y];
        let offset = (toward * max(gaps[0], 0.0)).with_y(-max(gaps[1], 0.0).copysign(origin.y));
        let height = clamp(-own.y, origin.y - half_height, origin.y + half_height);
        return Proximity::apart((origin + toward * min(radius, level)).with_y(height), offset);
    }

    // The part is nearest on a cap, which the search for a gap finds exactly, or on a line along its side.
    let rough = Some(by_gap(part, solid)).filter(|rough| rough.distance > 0.0)?;
    let toward =
        Some(rough.normal.across(axes.y)).filter(|it| it.length() > SQUARE).unwrap_or(-origin.across(axes.y));
    let Some(toward) = toward.try_normalize() else { return Some(rough) };
    let spoke = |turn: f64| (toward + axes.y.cross(toward) * turn).normalize_or_zero();
    let line = |turn: f64| {
        from_segment(
            [-half_height, half_height].map(|end| origin + spoke(turn) * radius + axes.y * end),
            solid,
        )
    };
    let turn =
        zero_of(|turn| line(turn).map_or(0.0, |near| near.normal.dot(spoke(turn).cross(axes.y))), -1.0, 1.0);
    let fine = line(turn)
        .map(|near| Proximity { distance: Gap::along(solid, part, near.normal).separation, ..near });
    Some(fine.filter(|fine| fine.distance > rough.distance + SAME).unwrap_or(rough))
}
