//! The volume and inertia of convex shapes.

use std::f64::consts::PI;

use surefoot_math::{Mat3, Pose, Vec3, min};

use crate::convex::Primitive;
use crate::{Hull, Shape};

/// How matter is spread through a solid.
#[derive(Clone, Copy, Debug, Default)]
pub struct MassProperties {
    pub mass: f64,
    pub center: Vec3,
    /// About `center`.
    pub inertia: Mat3,
}

impl MassProperties {
    /// Of a convex shape with a density of 1.
    pub fn of(shape: &Shape) -> Option<Self> {
        let centered = |mass: f64, moments: Vec3| Self {
            mass,
            center: Vec3::ZERO,
            inertia: Mat3::from_diagonal(moments),
        };
        let about_y = |mass, along: f64, across: f64| centered(mass, Vec3::new(across, along, across));
        let capsule = |radius: f64, half: f64| {
            let squared = radius * radius;
            let (tube, caps) = (2.0 * PI * squared * half, 4.0 / 3.0 * PI * squared * radius);
            let across = tube * (0.25 * squared + half * half / 3.0)
                + caps * (0.4 * squared + half * half + 0.75 * half * radius);
            about_y(tube + caps, (0.5 * tube + 0.4 * caps) * squared, across)
        };
        Some(match shape.primitive()? {
            Primitive::Sphere { radius } => capsule(radius, 0.0),
            Primitive::Capsule { radius, half_height } => capsule(radius, half_height),
            Primitive::Cuboid { half_extents: half, .. } => {
                let (mass, Vec3 { x, y, z }) = (8.0 * half.x * half.y * half.z, half * half);
                centered(mass, Vec3::new(y + z, x + z, x + y) * (mass / 3.0))
            }
            Primitive::Cylinder { radius, half_height: half } => {
                let (mass, squared) = (2.0 * PI * radius * radius * half, radius * radius);
                about_y(mass, 0.5 * mass * squared, mass * (0.25 * squared + half * half / 3.0))
            }
            Primitive::Hull(hull) => Self::of_hull(hull),
            Primitive::Triangle(_) => return None,
        })
    }

    /// Sums the tetrahedra between each triangle and a point nearby.
    fn of_hull(hull: &Hull) -> Self {
        let apex = hull.bounds.center();
        let (mut mass, mut moment, mut spread) = (0.0, Vec3::ZERO, Mat3::ZERO);
        for triangle in hull.triangles() {
            let [a, b, c] = triangle.map(|corner| hull.vertices()[corner as usize] - apex);
            let (volume, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
            let squares = Mat3::outer(a, a) + Mat3::outer(b, b) + Mat3::outer(c, c) + Mat3::outer(sum, sum);
            mass += volume;
            moment += sum * (volume / 4.0);
            spread = spread + squares * (volume / 20.0);
        }
        let center = if mass > 0.0 { moment / mass } else { Vec3::ZERO };
        Self { mass, center: apex + center, inertia: inertia(spread - Mat3::outer(center, center) * mass) }
    }

    /// The same solid, `factor` times as dense.
    pub fn scaled(self, factor: f64) -> Self {
        Self { mass: self.mass * factor, inertia: self.inertia * factor, ..self }
    }

    /// The same solid, standing at `pose`.
    pub fn placed(self, pose: Pose) -> Self {
        let axes = Mat3::from(pose.rotation);
        Self { center: pose * self.center, inertia: axes * self.inertia * axes.transpose(), ..self }
    }

    /// Both solids as one.
    pub fn joined(self, other: Self) -> Self {
        if self.mass <= 0.0 || other.mass <= 0.0 {
            return if self.mass > 0.0 { self } else { other };
        }
        let (mass, between) = (self.mass + other.mass, other.center - self.center);
        let apart = inertia(Mat3::outer(between, between) * (self.mass * other.mass / mass));
        let center = self.center + between * (other.mass / mass);
        Self { mass, center, inertia: self.inertia + other.inertia + apart }
    }
}

/// The inertia tensor of matter whose second moments are `spread`.
fn inertia(spread: Mat3) -> Mat3 {
    Mat3::IDENTITY * (spread.x.x + spread.y.y + spread.z.z) - spread
}

impl Primitive<'_> {
    /// Half of the part's least width, or for a hull no more than that.
    pub fn half_thickness(&self) -> f64 {
        match *self {
            Self::Triangle(_) => 0.0,
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Cuboid { half_extents, .. } => half_extents.min_element(),
            Self::Cylinder { radius, half_height } => min(radius, half_height),
            Self::Hull(hull) => hull.surface().faces.inner_radius,
        }
    }
}
