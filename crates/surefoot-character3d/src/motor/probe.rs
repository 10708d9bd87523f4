//! The motor's body and its ground, on Surefoot's own solver.

use surefoot_collision::internal::Probe;
use surefoot_collision::{ColliderDef, Colliders, Filter, Shape};
use surefoot_core::internal::check;
use surefoot_core::{BodyId, Result, limits};
use surefoot_dynamics::{BodyDef, Dynamics, Locks};

use crate::footing::Surroundings;
use crate::{MotorConfig, Support};

/// A body for a motor: an upright capsule, or a sphere if `half_height` is 0, that never turns and has no friction.
pub fn motor_body_def(half_height: f64, radius: f64, mass: f64) -> Result<BodyDef> {
    let shape =
        if half_height == 0.0 { Shape::sphere(radius)? } else { Shape::capsule(half_height, radius)? };
    let body = BodyDef::dynamic().with_mass(check::mass("mass", mass)?).with_locks(Locks::ROTATION);
    Ok(body.with_collider(ColliderDef::new(shape).with_friction(0.0)))
}

/// What supports a sphere at a body's origin. See [`capsule_ground_contact`].
pub fn sphere_ground_contact(
    dynamics: &Dynamics,
    colliders: &Colliders,
    body: BodyId,
    radius: f64,
    config: &MotorConfig,
) -> Result<Option<Support>> {
    capsule_ground_contact(dynamics, colliders, body, 0.0, radius, config)
}

/// What supports a capsule at a body's origin: the most upward surface within `probe_distance`, or else
/// steep faces that hold it up between them.
///
/// It leaves out the body itself, sensors, what the body's first solid collider does not collide with, normals
/// whose y is under `max_slope_cos`, and what the body is leaving faster than 0.5 m/s. It moves nothing and
/// remembers nothing.
pub fn capsule_ground_contact(
    dynamics: &Dynamics,
    colliders: &Colliders,
    body: BodyId,
    half_height: f64,
    radius: f64,
    config: &MotorConfig,
) -> Result<Option<Support>> {
    check::non_negative("half_height", half_height, limits::MAX_CHARACTER_SIZE)?;
    check::positive("radius", radius, limits::MAX_CHARACTER_SIZE)?;
    let (filter, body) =
        (Filter::default().without_body(body).without_bodies(dynamics.passed_by(body)), dynamics.body(body)?);
    let mut own = body.colliders().iter().filter_map(|&id| colliders.try_get(id)).map(|own| own.def());
    let filter =
        own.find(|own| !own.sensor).map_or(filter, |own| filter.with_mask(own.mask).with_layers(own.layers));

    let capsule = Probe::exact(half_height, radius);
    let near = Surroundings::new((dynamics, colliders), body, filter, capsule, config.probe_distance());
    let least_cos = config.max_slope_cos();
    Ok(near.floor(least_cos).or_else(|| near.trough(least_cos).map(|(support, _)| support)))
}
