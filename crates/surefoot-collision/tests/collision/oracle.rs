//! Answers that owe nothing to the code under test.

use parry3d_f64::math::{Pose as ParryPose, Rotation, Vector};
use parry3d_f64::query::{ShapeCastOptions, cast_shapes, distance};
use parry3d_f64::shape::SharedShape;
use surefoot_collision::{Shape, ShapeKind};
use surefoot_math::{Pose, Vec3, max};

/// Parry iterates to a tolerance of its own.
pub const PARRY_ERROR: f64 = 1e-4;

fn vector(value: Vec3) -> Vector {
    Vector::from_array(value.to_array())
}

/// A convex shape, or a mesh of one triangle, in a place.
#[derive(Clone, Copy)]
pub struct Solid<'a>(pub &'a Shape, pub Pose);

impl Solid<'_> {
    fn in_parry(self) -> (ParryPose, SharedShape) {
        let shape = match self.0.kind() {
            &ShapeKind::Sphere { radius, .. } => SharedShape::ball(radius),
            &ShapeKind::Capsule { radius, half_height, .. } => SharedShape::capsule_y(half_height, radius),
            &ShapeKind::Cylinder { radius, half_height, .. } => SharedShape::cylinder(half_height, radius),
            // Parry's own distance between two boxes is too large when their edges are parallel.
            ShapeKind::Cuboid { half_extents: half, .. } => {
                SharedShape::round_cuboid(half.x, half.y, half.z, 0.0)
            }
            ShapeKind::Hull(hull) => {
                let corners = hull.vertices().iter().copied().map(vector).collect();
                SharedShape::convex_mesh(corners, hull.triangles()).unwrap()
            }
            ShapeKind::Mesh(mesh) => {
                let [a, b, c] = [0, 1, 2].map(|corner| vector(mesh.vertices()[corner]));
                SharedShape::triangle(a, b, c)
            }
            other => panic!("{other:?} is not convex"),
        };
        (
            ParryPose::from_parts(vector(self.1.position), Rotation::from_array(self.1.rotation.to_array())),
            shape,
        )
    }

    /// Zero if they overlap.
    pub fn distance(self, other: Solid<'_>) -> f64 {
        let ((here, this), (there, other)) = (self.in_parry(), other.in_parry());
        distance(&here, &*this, &there, &*other).unwrap().distance
    }

    /// The share of `translation` after which this meets `other`.
    pub fn cast(self, translation: Vec3, other: Solid<'_>) -> Option<f64> {
        let ((here, this), (there, other)) = (self.in_parry(), other.in_parry());
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit = cast_shapes(&here, vector(translation), &*this, &there, Vector::ZERO, &*other, options);
        hit.unwrap().map(|hit| hit.time_of_impact)
    }

    /// The greatest dot product of a unit vector with any of its points.
    pub fn extent(self, direction: Vec3) -> f64 {
        let way = self.1.rotation.inverse() * direction;
        let of_points = |points: &[Vec3]| points.iter().map(|point| point.dot(way)).fold(f64::MIN, max);
        self.1.position.dot(direction)
            + match self.0.kind() {
                ShapeKind::Sphere { radius, .. } => *radius,
                ShapeKind::Capsule { radius, half_height, .. } => radius + half_height * way.y.abs(),
                ShapeKind::Cylinder { radius, half_height, .. } => {
                    radius * way.with_y(0.0).length() + half_height * way.y.abs()
                }
                ShapeKind::Cuboid { half_extents, .. } => half_extents.dot(way.abs()),
                ShapeKind::Hull(hull) => of_points(hull.vertices()),
                ShapeKind::Mesh(mesh) => of_points(mesh.vertices()),
                other => panic!("{other:?} is not convex"),
            }
    }

    /// Zero for a point inside.
    pub fn distance_to_point(self, point: Vec3) -> f64 {
        let point = self.1.to_local(point);
        let outside = match self.0.kind() {
            ShapeKind::Sphere { radius, .. } => point.length() - radius,
            &ShapeKind::Capsule { radius, half_height, .. } => {
                to_segment(point, Vec3::Y * -half_height, Vec3::Y * half_height) - radius
            }
            ShapeKind::Cylinder { radius, half_height, .. } => {
                let beyond = Vec3::new(point.with_y(0.0).length() - radius, point.y.abs() - half_height, 0.0);
                beyond.max(Vec3::ZERO).length()
            }
            ShapeKind::Cuboid { half_extents, .. } => (point.abs() - *half_extents).max(Vec3::ZERO).length(),
            ShapeKind::Hull(hull) => {
                let faces = hull.triangles().iter().map(|face| face.map(|i| hull.vertices()[i as usize]));
                let is_inside = faces.clone().all(|[a, b, c]| (b - a).cross(c - a).dot(point - a) <= 0.0);
                if is_inside { 0.0 } else { least(faces.map(|face| to_triangle(point, face))) }
            }
            ShapeKind::Mesh(mesh) => to_triangle(point, [0, 1, 2].map(|corner| mesh.vertices()[corner])),
            other => panic!("{other:?} is not convex"),
        };
        max(outside, 0.0)
    }

    /// The least distance to a point of a segment, by a ternary search.
    pub fn distance_to_segment(self, start: Vec3, end: Vec3) -> f64 {
        let at = |share: f64| self.distance_to_point(start.lerp(end, share));
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..90 {
            let third = (high - low) / 3.0;
            if at(low + third) < at(high - third) { high -= third } else { low += third }
        }
        at(low)
    }
}

fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::MAX, surefoot_math::min)
}

fn to_segment(point: Vec3, start: Vec3, end: Vec3) -> f64 {
    let share = (point - start).dot(end - start) / (end - start).length_squared();
    point.distance(start.lerp(end, surefoot_math::clamp(share, 0.0, 1.0)))
}

fn to_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> f64 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return normal.dot(point - a).abs();
    }
    least(edges.map(|(from, to)| to_segment(point, from, to)))
}
