use surefoot_core::internal::check;
use surefoot_core::{Result, limits};
use surefoot_math::{Vec3, max, min};

use super::MotorConfig;

/// Input this weak is a stick at rest, so the motor brakes.
const DEAD_ZONE: f64 = 1e-4;

/// What a motor needs to know of its ground, from any engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotorGround {
    pub(crate) normal: Vec3,
    pub(crate) velocity: Vec3,
}

impl MotorGround {
    /// A level floor at rest.
    pub const LEVEL: Self = Self { normal: Vec3::Y, velocity: Vec3::ZERO };

    /// Ground with a unit `normal`, which moves at `velocity` where the character touches it.
    pub fn new(normal: impl Into<Vec3>, velocity: impl Into<Vec3>) -> Result<Self> {
        Ok(Self {
            normal: check::direction("normal", check::unit("normal", normal.into())?)?,
            velocity: check::vector("velocity", velocity.into(), limits::MAX_SPEED)?,
        })
    }

    /// The unit normal, pointing out of the ground.
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// The velocity of the point stood on.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }
}

/// The acceleration that steers a body toward `direction`. Apply its mass times this as a force.
///
/// Only the horizontal part of `direction` counts, and a length below 1 asks for that share of the speed. The
/// result lies along the ground, or is level in the air, and is limited: falls and launches are left alone, and
/// no input wipes out an impact in one tick. It is zero if `dt` is not positive or an input is not finite.
pub fn motor_acceleration(
    config: &MotorConfig,
    velocity: impl Into<Vec3>,
    direction: impl Into<Vec3>,
    ground: Option<MotorGround>,
    gravity: impl Into<Vec3>,
    dt: f64,
) -> Vec3 {
    let (velocity, direction, gravity) = (velocity.into(), direction.into(), gravity.into());
    if !(dt > 0.0 && dt.is_finite() && velocity.is_finite() && direction.is_finite() && gravity.is_finite()) {
        return Vec3::ZERO;
    }
    let MotorGround { normal, velocity: ground_velocity } = ground.unwrap_or(MotorGround::LEVEL);
    let heading = direction.with_y(0.0);
    let strength = min(heading.length(), 1.0);

    let wanted = heading.across(normal).normalize_or_zero() * (config.speed() * strength);
    let steering = (wanted - (velocity - ground_velocity).across(normal)) / max(config.response_time(), dt);
    let acceleration = if ground.is_some() { steering - gravity.across(normal) } else { steering };
    let limit = match (ground.is_some(), strength > DEAD_ZONE) {
        (true, true) => config.ground_acceleration(),
        (true, false) => config.ground_braking(),
        (false, true) => config.air_acceleration(),
        (false, false) => config.air_braking(),
    };
    // Finite inputs can still overflow.
    if acceleration.is_finite() { acceleration.clamp_length(limit) } else { Vec3::ZERO }
}
