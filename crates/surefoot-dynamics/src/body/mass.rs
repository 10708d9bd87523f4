use surefoot_collision::ColliderDef;
use surefoot_collision::internal::MassProperties;
use surefoot_core::{State, limits};
use surefoot_math::{Mat3, Vec3, clamp, max};

use super::BodyType;

/// No moment of inertia is a smaller share of their sum than this, so that a needle's tensor can be inverted.
const LEAST_MOMENT_SHARE: f64 = 1e-7;
/// A body whose colliders give it no inertia turns like a ball of half a metre's radius.
const FALLBACK_MOMENT: f64 = 0.1;

/// What a body's colliders add up to, in its own frame. Only a dynamic body has a mass.
#[derive(Clone, Copy, Debug, Default, State)]
pub(crate) struct MassData {
    pub mass: f64,
    pub center: Vec3,
    pub inverse_inertia: Mat3,
    /// No point of a solid collider is further from `center`.
    pub radius: f64,
}

impl MassData {
    /// Above any element of an inverse inertia that can arise.
    pub const MAX_INVERSE_INERTIA: f64 = 1e30;
    /// Above any radius, and any offset of the centre, that can arise.
    pub const MAX_RADIUS: f64 = 1e9 * limits::MAX_SHAPE_SIZE;

    pub fn of<'a>(
        body_type: BodyType,
        given_mass: Option<f64>,
        given_center: Option<Vec3>,
        colliders: impl Iterator<Item = &'a ColliderDef> + Clone,
    ) -> Self {
        let solids = colliders.filter(|collider| !collider.sensor);
        let matter = match body_type {
            BodyType::Static => return Self::default(),
            BodyType::Kinematic => Self::default(),
            BodyType::Dynamic => {
                let matter = Self::of_matter(given_mass, solids.clone());
                Self { center: given_center.unwrap_or(matter.center), ..matter }
            }
        };
        let reach = |collider: &ColliderDef| {
            let (bounds, pose) = (collider.shape.bounds(), collider.local_pose);
            (pose * bounds.center()).distance(matter.center) + collider.shape.radius()
        };
        Self { radius: clamp(solids.map(reach).fold(0.0, max), 0.0, Self::MAX_RADIUS), ..matter }
    }

    fn of_matter<'a>(given_mass: Option<f64>, solids: impl Iterator<Item = &'a ColliderDef> + Clone) -> Self {
        let sum = |density: fn(&ColliderDef) -> f64| {
            let placed = |collider: &ColliderDef| {
                Some(
                    MassProperties::of(&collider.shape)?
                        .scaled(density(collider))
                        .placed(collider.local_pose),
                )
            };
            let whole =
                solids.clone().filter_map(placed).fold(MassProperties::default(), MassProperties::joined);
            (whole.mass > 0.0).then_some(whole)
        };
        let dense = sum(|collider| collider.material.density);
        let mass = given_mass.or(dense.map(|whole| whole.mass)).unwrap_or(1.0);
        let mass = clamp(mass, limits::MIN_MASS, limits::MAX_MASS);
        let whole = dense.or_else(|| sum(|_| 1.0)).unwrap_or_default();
        let inverse = invert(whole.inertia * (mass / whole.mass));
        let inverse_inertia = inverse.unwrap_or(Mat3::IDENTITY * (1.0 / (FALLBACK_MOMENT * mass)));
        Self { mass, center: whole.center, inverse_inertia, radius: 0.0 }
    }

    /// Whether its inertia is the same about every axis, as a ball's or a cube's is.
    #[inline]
    pub fn is_isotropic(&self) -> bool {
        let Mat3 { x, y, z } = (self.inverse_inertia - Mat3::IDENTITY * self.inverse_inertia.x.x).abs();
        x.max(y).max(z).max_element() <= 1e-9 * self.inverse_inertia.x.x
    }

    pub fn is_bounded(inverse_inertia: &Mat3) -> bool {
        let Mat3 { x, y, z } = inverse_inertia.abs();
        [x, y, z].iter().all(|column| column.is_finite() && column.max_element() <= Self::MAX_INVERSE_INERTIA)
    }
}

fn invert(inertia: Mat3) -> Option<Mat3> {
    let trace = inertia.x.x + inertia.y.y + inertia.z.z;
    let scaled = inertia * (1.0 / trace);
    let determinant = scaled.x.dot(scaled.y.cross(scaled.z));
    let padding = if determinant < LEAST_MOMENT_SHARE { LEAST_MOMENT_SHARE } else { 0.0 };
    Some((scaled + Mat3::IDENTITY * padding).try_inverse()? * (1.0 / trace)).filter(MassData::is_bounded)
}
