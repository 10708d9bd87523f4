//! How much of a convex shape is inside a box, and where that part's middle is.
//!
//! The shape is a fan of tetrahedra, which the box's planes cut exactly. So two flush boxes add up to one.

use std::f64::consts::{PI, TAU};

use smallvec::SmallVec;
use surefoot_collision::internal::Convex;
use surefoot_math::{Mat3, Vec3, sin_cos};

/// A round shape stands in as a solid with this many sides, and a ball with half as many rings.
const SIDES: usize = 16;

/// With its corners this much further out, a polygon of those sides holds as much as its circle.
const SWELL: f64 = 1.0 + TAU * TAU / (12 * SIDES * SIDES) as f64;

/// An outward normal, and its distance from the origin.
pub(super) type Plane = (Vec3, f64);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Displacement {
    pub volume: f64,
    /// The integral of position over it.
    pub moment: Vec3,
    /// Where the surface cuts the shape: the area, and the integrals over it of position and of its outer square.
    pub waterline: (f64, Vec3, Mat3),
}

impl Displacement {
    pub fn add(&mut self, other: &Self, factor: f64) {
        let ((area, first, second), theirs) = (self.waterline, other.waterline);
        self.volume += other.volume * factor;
        self.moment += other.moment * factor;
        self.waterline = (area + theirs.0 * factor, first + theirs.1 * factor, second + theirs.2 * factor);
    }

    /// The part of a shape that is behind all of a box's planes, of which the last is the surface. `whole` is the shape's
    /// volume, and `center` its centre of mass.
    pub fn of(shape: &Convex, (whole, center): (f64, Vec3), planes: &[Plane; 6]) -> Self {
        let mut part = Self::default();
        if planes.iter().any(|&(normal, offset)| -shape.extent(-normal) >= offset) {
            return part;
        }
        let cuts = |&(normal, offset): &Plane| shape.extent(normal) > offset;
        let cutting = SmallVec::<[Plane; 6]>::from_iter(planes.iter().copied().filter(cuts));
        if cutting.is_empty() {
            return Self { volume: whole, moment: center * whole, ..part };
        }
        let (mut fan, has_waterline) = (0.0, cuts(&planes[5]));
        for_each_triangle(shape, planes[5].0, |[a, b, c]| {
            fan += volume([center, a, b, c]);
            part.cut([center, a, b, c], &cutting, has_waterline);
        });
        // A stand-in differs a little from its shape.
        let mut scaled = Self::default();
        scaled.add(&part, if fan > 0.0 { whole / fan } else { 0.0 });
        scaled
    }

    fn cut(&mut self, mut corners: [Vec3; 4], planes: &[Plane], has_waterline: bool) {
        let [(normal, offset), rest @ ..] = planes else {
            let volume = volume(corners);
            self.volume += volume;
            return self.moment += (corners[0] + corners[1] + corners[2] + corners[3]) * (0.25 * volume);
        };
        let (height, mut inside) = (|corner: Vec3| corner.dot(*normal) - offset, 0);
        for index in 0..4 {
            if height(corners[index]) < 0.0 {
                corners.swap(inside, index);
                inside += 1;
            }
        }
        let ([a, b, c, d], crossing) =
            (corners, |from: Vec3, to: Vec3| from.lerp(to, height(from) / (height(from) - height(to))));
        let prism = |[a, b, c]: [Vec3; 3], [d, e, f]: [Vec3; 3]| [[a, b, c, d], [b, c, d, e], [c, d, e, f]];
        let (pieces, rim): (&[[Vec3; 4]], &[Vec3]) = match inside {
            0 => return,
            1 => {
                let rim = [crossing(a, b), crossing(a, c), crossing(a, d)];
                (&[[a, rim[0], rim[1], rim[2]]], &{ rim })
            }
            2 => {
                let rim = [crossing(a, c), crossing(a, d), crossing(b, d), crossing(b, c)];
                (&prism([a, rim[0], rim[1]], [b, rim[3], rim[2]]), &{ rim })
            }
            3 => {
                let rim = [crossing(a, d), crossing(b, d), crossing(c, d)];
                (&prism([a, b, c], rim), &{ rim })
            }
            _ => return self.cut(corners, rest, has_waterline),
        };
        pieces.iter().for_each(|&piece| self.cut(piece, rest, has_waterline));
        if has_waterline && rest.is_empty() {
            rim[1..].windows(2).for_each(|side| self.add_waterline([rim[0], side[0], side[1]]));
        }
    }

    fn add_waterline(&mut self, [a, b, c]: [Vec3; 3]) {
        let (area, sum) = (0.5 * (b - a).cross(c - a).length(), a + b + c);
        let squares = Mat3::outer(a, a) + Mat3::outer(b, b) + Mat3::outer(c, c) + Mat3::outer(sum, sum);
        self.add(&Self { waterline: (1.0, sum / 3.0, squares * (1.0 / 12.0)), ..Self::default() }, area);
    }
}

fn volume([a, b, c, d]: [Vec3; 4]) -> f64 {
    (b - a).dot((c - a).cross(d - a)).abs() / 6.0
}

fn for_each_triangle(shape: &Convex, up: Vec3, mut visit: impl FnMut([Vec3; 3])) {
    match shape {
        Convex::Hull { frame, hull } => {
            let corner = |index: u32| frame.to_parent(hull.vertices()[index as usize]);
            hull.triangles().iter().for_each(|corners| visit(corners.map(corner)));
        }
        Convex::Cuboid { frame, half_extents } => {
            let sides = [0, 1, 2].map(|axis| frame.axes * Vec3::AXES[axis] * half_extents[axis]);
            for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                let (middle, u, v) =
                    (frame.origin + sides[axis] * sign, sides[(axis + 1) % 3], sides[(axis + 2) % 3]);
                visit([middle + u + v, middle - u + v, middle - u - v]);
                visit([middle + u + v, middle + u - v, middle - u - v]);
            }
        }
        &Convex::Cylinder { frame, radius, half_height } => {
            let [low, high] = [-half_height, half_height].map(|height| frame.origin + frame.axes.y * height);
            lathe([(low, 0.0), (low, radius), (high, radius), (high, 0.0)], frame.axes.y, up, visit);
        }
        &Convex::Capsule { ends: [low, high], radius } => {
            let axis = (high - low).try_normalize().unwrap_or(up);
            let ring = |end: Vec3, step: usize| {
                let (sin, cos) = sin_cos(PI * step as f64 / (SIDES / 2) as f64);
                let radius = radius * SWELL;
                (end - axis * (radius * cos), radius * sin)
            };
            let lower = (0..=SIDES / 4).map(|step| ring(low, step));
            lathe(lower.chain((SIDES / 4..=SIDES / 2).map(|step| ring(high, step))), axis, up, visit);
        }
        Convex::Triangle { .. } => {}
    }
}

/// Joins rings, each a centre and a radius. Their corners go by `up` and not by the body, so that no facet makes it turn.
fn lathe(
    rings: impl IntoIterator<Item = (Vec3, f64)>,
    axis: Vec3,
    up: Vec3,
    mut visit: impl FnMut([Vec3; 3]),
) {
    let level = Some(axis.cross(up)).filter(|level| level.length() > 1e-6);
    let level = level.map_or(axis.tangents()[0], Vec3::normalize_or_zero);
    let spokes: [Vec3; SIDES] = std::array::from_fn(|side| {
        let (sin, cos) = sin_cos(TAU * side as f64 / SIDES as f64);
        (level * cos + axis.cross(level) * sin) * SWELL
    });
    rings.into_iter().reduce(|below, above| {
        for (side, &spoke) in spokes.iter().enumerate() {
            let [[a, b], [c, d]] = [below, above]
                .map(|(center, radius)| [spoke, spokes[(side + 1) % SIDES]].map(|it| center + it * radius));
            visit([a, b, c]);
            visit([b, c, d]);
        }
        above
    });
}
