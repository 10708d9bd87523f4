//! The distance from a capsule's upright core segment to a convex part.
//!
//! Where a whole line is equally near, as along a wall, the answer is that line's lowest point.

use surefoot_math::{Vec3, clamp, max, min};

use super::segment::{nearest_share, nearest_to_core, to_core};
use super::{Convex, Frame};
use crate::Hull;

/// Closer than this, the vector between two points is rounding and gives no direction.
const COINCIDENT: f64 = 1e-10;
/// A wall that leans by less than this is upright, so rounding cannot lift its nearest point off the bottom.
const UPRIGHT: f64 = 1e-9;
/// Relative rounding in a point's height over a plane. With less, a point of a huge face would seem to be off it.
const PLANE_ROUNDING: f64 = 1e-14;

/// How a part lies to a core segment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Proximity {
    /// From the part's surface to the core. If the core enters the part, minus the way out along `normal`.
    pub distance: f64,
    /// A unit vector from the part toward the core.
    pub normal: Vec3,
    /// On the part's surface.
    pub point: Vec3,
}

impl Proximity {
    /// For a point of the part and the vector from there to the core, unless they coincide.
    #[inline]
    pub(super) fn apart(point: Vec3, offset: Vec3) -> Option<Self> {
        let distance = offset.length();
        (distance > COINCIDENT).then(|| Self { distance, normal: offset * (1.0 / distance), point })
    }

    /// For a face, and the end of the core that is `distance` in front of it.
    #[inline]
    fn facing(normal: Vec3, distance: f64, end: Vec3) -> Self {
        Self { distance, normal, point: end - normal * distance }
    }

    #[inline]
    pub(super) fn to_parent(self, frame: &Frame) -> Self {
        Self { distance: self.distance, normal: frame.axes * self.normal, point: frame.to_parent(self.point) }
    }
}

/// A core segment in a part's own frame.
#[derive(Clone, Copy)]
pub(super) struct Core {
    pub bottom: Vec3,
    pub up: Vec3,
    pub length: f64,
}

impl Core {
    #[inline]
    fn new(frame: &Frame, center: Vec3, half_height: f64) -> Self {
        let up = Vec3::new(frame.axes.x.y, frame.axes.y.y, frame.axes.z.y);
        Self { bottom: frame.to_local(center) - up * half_height, up, length: 2.0 * half_height }
    }

    #[inline]
    pub fn at(&self, height: f64) -> Vec3 {
        self.bottom + self.up * height
    }

    /// How the core lies to the plane that is `offset` from the origin along `normal`.
    #[inline]
    fn to_plane(self, normal: Vec3, offset: f64) -> Proximity {
        let end = if normal.dot(self.up) < -UPRIGHT { self.at(self.length) } else { self.bottom };
        Proximity::facing(normal, normal.dot(end) - offset, end)
    }

    /// The plane that the core is furthest in front of, or least far behind.
    fn to_best_plane(self, planes: impl IntoIterator<Item = (Vec3, f64)>) -> Proximity {
        let none = Proximity { distance: f64::MIN, normal: self.up, point: self.bottom };
        let all = planes.into_iter().map(|(normal, offset)| self.to_plane(normal, offset));
        all.fold(none, |best, next| if next.distance > best.distance { next } else { best })
    }
}

impl Convex {
    /// How this part lies to the core that runs `half_height` up and down from `center`.
    #[inline]
    pub fn proximity(&self, center: Vec3, half_height: f64) -> Proximity {
        let core = |frame: &Frame| Core::new(frame, center, half_height);
        let from_center = |near: Proximity| Proximity { point: near.point + center, ..near };
        match self {
            &Self::Triangle { corners: [a, b, c], normal } => {
                from_center(to_triangle([a - center, b - center, c - center], normal, half_height))
            }
            &Self::Capsule { ends: [a, b], radius } => {
                from_center(to_capsule(a - center, b - center, radius, half_height))
            }
            Self::Cuboid { frame, half_extents } => to_cuboid(core(frame), *half_extents).to_parent(frame),
            Self::Cylinder { frame, radius, half_height } => {
                to_cylinder(core(frame), *radius, *half_height).to_parent(frame)
            }
            Self::Hull { frame, hull } => to_hull(core(frame), hull, frame, center),
        }
    }

    /// Whether one face's plane keeps the core further off than `distance` all the way from `from` to `to`.
    /// It is a quick and cautious test: `false` says nothing.
    #[inline(always)]
    pub fn has_face_between(
        &self,
        from: Vec3,
        to: Vec3,
        core: &impl crate::mover::shape::Core,
        distance: f64,
    ) -> bool {
        let stays_off = |normal: Vec3, origin: Vec3, thickness: f64| {
            let (start, end) = (normal.dot(from - origin), normal.dot(to - origin));
            max(min(start, end), -max(start, end)) > thickness + core.extent(normal) + distance
        };
        match self {
            Self::Triangle { corners, normal } => stays_off(*normal, corners[0], 0.0),
            Self::Cuboid { frame: Frame { origin, axes }, half_extents } => {
                stays_off(axes.y, *origin, half_extents.y)
                    || stays_off(axes.x, *origin, half_extents.x)
                    || stays_off(axes.z, *origin, half_extents.z)
            }
            _ => false,
        }
    }
}

/// The core is at the origin.
#[inline]
fn to_triangle([a, b, c]: [Vec3; 3], normal: Vec3, half_height: f64) -> Proximity {
    // The side on which the centre lies is also the shorter way out for a core that passes through.
    let height = -normal.dot(a);
    let outward = if height > 0.0 || (height == 0.0 && normal.y >= 0.0) { normal } else { -normal };
    let face = Core { bottom: Vec3::new(0.0, -half_height, 0.0), up: Vec3::Y, length: 2.0 * half_height }
        .to_plane(outward, -height.abs());

    let on_plane = if face.distance < 0.0 { Vec3::new(0.0, -height / normal.y, 0.0) } else { face.point };
    let within = |from: Vec3, to: Vec3| (to - from).cross(on_plane - from).dot(normal) >= 0.0;
    let edges = [[a, b], [b, c], [c, a]];
    let inside = [within(a, b), within(b, c), within(c, a)];
    if inside == [true; 3] {
        return face;
    }
    let under_foot = face.distance > 0.0 && outward.y >= 0.0;
    let quick = if under_foot { nearest_edge_to_foot(&edges, inside, half_height) } else { None };
    quick.or_else(|| nearest_edge(edges, half_height)).unwrap_or(face)
}

/// A point's nearest edge is one that it lies outside of. If that is nearest below the core's foot, no higher point
/// of the core comes nearer. This settles nearly every triangle of a floor.
#[inline]
fn nearest_edge_to_foot(edges: &[[Vec3; 2]; 3], inside: [bool; 3], half_height: f64) -> Option<Proximity> {
    let foot = Vec3::new(0.0, -half_height, 0.0);
    let from_edge = |index: usize| {
        let [start, end] = edges[index];
        (foot - start) - (end - start) * nearest_share(foot - start, end - start)
    };
    let (first, last) = (
        usize::from(inside[0]) + usize::from(inside[0] & inside[1]),
        2 - usize::from(inside[2]) - usize::from(inside[2] & inside[1]),
    );
    let mut offset = from_edge(first);
    if last != first {
        let other = from_edge(last);
        if other.length_squared() < offset.length_squared() {
            offset = other;
        }
    }
    if offset.y > 0.0 { Proximity::apart(foot - offset, offset) } else { None }
}

/// The core is at the origin. `None` if it meets an edge.
#[inline]
fn nearest_edge(edges: impl IntoIterator<Item = [Vec3; 2]>, half_height: f64) -> Option<Proximity> {
    let (mut nearest, mut least) = (Vec3::ZERO, f64::MAX);
    for [start, end] in edges {
        let point = nearest_to_core(start, end, half_height);
        // A slight preference for what is lower settles ties.
        let measure =
            to_core(point, half_height).length_squared() * (1.0 + 1e-12 * point.y / (1.0 + point.y.abs()));
        if measure < least {
            (nearest, least) = (point, measure);
        }
    }
    Proximity::apart(nearest, to_core(nearest, half_height))
}

/// The core is at the origin.
#[inline]
fn to_capsule(start: Vec3, end: Vec3, radius: f64, half_height: f64) -> Proximity {
    let point = nearest_to_core(start, end, half_height);
    let axes = Proximity::apart(point, to_core(point, half_height)).unwrap_or_else(|| {
        // Cores that cross part sideways, so two characters made in one spot stay on the floor.
        let normal = Vec3::Y.cross(end - start).try_normalize().unwrap_or(Vec3::X);
        Proximity { distance: 0.0, normal, point }
    });
    Proximity::facing(axes.normal, axes.distance - radius, point + axes.normal * axes.distance)
}

/// The squared distance to a convex solid is convex along the core, so the nearest height is where its slope
/// passes zero. For a box that slope is straight between the heights at which the core crosses a face's plane.
#[inline]
pub(super) fn to_cuboid(core: Core, half_extents: Vec3) -> Proximity {
    let nearest = |point: Vec3| point.max(-half_extents).min(half_extents);
    let slope = |height: f64| (core.at(height) - nearest(core.at(height))).dot(core.up) + COINCIDENT * 0.1;

    let mut low = (0.0, slope(0.0));
    let mut height = 0.0;
    if low.1 < 0.0 {
        let mut high = (core.length, slope(core.length));
        height = high.0;
        if high.1 > 0.0 {
            let bends = [(-half_extents - core.bottom) / core.up, (half_extents - core.bottom) / core.up];
            for bend in bends.into_iter().flat_map(Vec3::to_array) {
                if bend > low.0 && bend < high.0 {
                    let here = (bend, slope(bend));
                    *(if here.1 < 0.0 { &mut low } else { &mut high }) = here;
                }
            }
            height = low.0 + (high.0 - low.0) * (low.1 / (low.1 - high.1));
        }
    }
    let point = nearest(core.at(height));
    Proximity::apart(point, core.at(height) - point).filter(|near| near.distance > ENTERING).unwrap_or_else(
        || {
            let sides = |axis: usize| {
                [Vec3::AXES[axis], -Vec3::AXES[axis]].map(|normal| (normal, half_extents[axis]))
            };
            way_out(core.to_best_plane([1, 0, 2].into_iter().flat_map(sides)))
        },
    )
}

/// A core that enters a solid at a glancing angle is found this far outside, because of the bias toward low points.
pub(super) const ENTERING: f64 = 1e-7;

/// For a core that is known to touch or enter a solid.
fn way_out(plane: Proximity) -> Proximity {
    Proximity { distance: min(plane.distance, ENTERING), ..plane }
}

/// As for a box, but the slope bends everywhere, so its zero is found by halving.
fn to_cylinder(core: Core, radius: f64, half_height: f64) -> Proximity {
    let nearest = |point: Vec3| {
        point.with_y(0.0).clamp_length(radius).with_y(clamp(point.y, -half_height, half_height))
    };
    let descends =
        |height: f64| (core.at(height) - nearest(core.at(height))).dot(core.up) < -COINCIDENT * 0.1;

    let (mut low, mut high) = (0.0, if descends(0.0) { core.length } else { 0.0 });
    if high > 0.0 && !descends(high) {
        for _ in 0..44 {
            let middle = 0.5 * (low + high);
            *(if descends(middle) { &mut low } else { &mut high }) = middle;
        }
    }
    let point = nearest(core.at(high));
    Proximity::apart(point, core.at(high) - point).filter(|near| near.distance > ENTERING).unwrap_or_else(
        || {
            let outward = core.at(0.5 * core.length).with_y(0.0).try_normalize().unwrap_or(Vec3::X);
            way_out(core.to_best_plane([(Vec3::Y, half_height), (-Vec3::Y, half_height), (outward, radius)]))
        },
    )
}

/// The nearest feature is the face that the core is furthest in front of, or else an edge.
fn to_hull(core: Core, hull: &Hull, frame: &Frame, center: Vec3) -> Proximity {
    let face = core.to_best_plane(hull.surface().planes.iter().copied());
    let reach = hull.bounds.min.abs().max(hull.bounds.max.abs()) + core.bottom.abs();
    let slack = PLANE_ROUNDING * (reach.max_element() + core.length);
    let on_hull = |point: Vec3| {
        hull.surface().planes.iter().all(|&(normal, offset)| normal.dot(point) - offset <= slack)
    };
    let enters = || {
        super::ray::clip(hull.surface().planes.iter().copied(), core.bottom, core.up * core.length).is_some()
    };
    if (face.distance > -slack && on_hull(face.point)) || (face.distance <= 0.0 && enters()) {
        return face.to_parent(frame);
    }
    let from_center = Frame { origin: frame.origin - center, ..*frame };
    let edges = hull.surface().edges.iter().map(|ends| ends.map(|end| from_center.to_parent(end)));
    // A core this near may be just inside, where the way from an edge leads further in.
    match nearest_edge(edges, 0.5 * core.length).filter(|near| near.distance > ENTERING) {
        Some(near) => Proximity { point: near.point + center, ..near },
        None => face.to_parent(frame),
    }
}
