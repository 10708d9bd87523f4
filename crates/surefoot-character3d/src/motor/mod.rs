//! The motor: forces that steer a dynamic body like a character.

mod acceleration;
mod config;
#[cfg(feature = "dynamics")]
pub(crate) mod probe;

use std::hash::{Hash, Hasher};

pub use acceleration::{MotorGround, motor_acceleration};
pub use config::MotorConfig;
use serde::{Deserialize, Serialize};
use surefoot_core::internal::{check, climb_rate, take_off_speed};
use surefoot_core::{Result, State, limits};
use surefoot_math::{Vec3, max};

/// What a [`Motor`] needs to know of its body in one tick, from any engine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotorBody {
    /// In kilograms.
    pub mass: f64,
    /// In metres a second.
    pub velocity: Vec3,
    /// What it stands on, by default nothing. Ground that it is leaving must not count.
    pub ground: Option<MotorGround>,
    /// The gravity that acts on it, (0, −9.81, 0) by default.
    pub gravity: Vec3,
}

impl MotorBody {
    /// A body in the air.
    pub fn new(mass: f64, velocity: impl Into<Vec3>) -> Self {
        Self { mass, velocity: velocity.into(), ground: None, gravity: Vec3::new(0.0, -9.81, 0.0) }
    }

    surefoot_core::setters! {
        with_ground => ground: Option<MotorGround>,
        with_gravity => gravity: into Vec3,
    }
}

/// What to apply to a motor's body, at its centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MotorPush {
    /// To apply at once, in newton seconds. It is zero but for a jump.
    pub impulse: Vec3,
    /// To apply throughout the next step only, in newtons.
    pub force: Vec3,
    /// Whether this tick jumps.
    pub jumped: bool,
}

/// Works out a motor's whole tick, steering and jumping. It remembers only the button, so that holding it jumps once.
///
/// It is a small value that the host keeps, and saves, with its own state. Its body should have its rotation
/// locked, and no friction or restitution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
pub struct Motor {
    /// How it feels. It may be changed at any time.
    pub config: MotorConfig,
    jump_held: bool,
}

impl Motor {
    /// A motor whose button is up.
    pub fn new(config: MotorConfig) -> Self {
        Self { config, jump_held: false }
    }

    /// The push for one tick of `dt` seconds. `direction` is as for [`motor_acceleration`].
    ///
    /// A fresh press with ground brings the vertical speed up to `jump_speed` above the ground's, which rises under a run
    /// uphill, and that tick steers as in the air.
    pub fn tick(
        &mut self,
        body: MotorBody,
        direction: impl Into<Vec3>,
        jump_held: bool,
        dt: f64,
    ) -> Result<MotorPush> {
        let mass = check::mass("mass", body.mass)?;
        let velocity = check::vector("velocity", body.velocity, limits::MAX_TRANSLATION)?;
        let gravity = check::vector("gravity", body.gravity, limits::MAX_TRANSLATION)?;
        let direction = check::vector("direction", direction.into(), f64::MAX)?;
        check::positive("dt", dt, limits::MAX_DT)?;

        let pressed = jump_held && !self.jump_held;
        self.jump_held = jump_held;
        let (lift, ground) = match body.ground {
            Some(ground) if pressed => {
                let climb = climb_rate(velocity - ground.velocity, ground.normal, Vec3::Y);
                let wanted = ground.velocity.y + take_off_speed(self.config.jump_speed(), climb);
                (Some(max(wanted - velocity.y, 0.0)), None)
            }
            ground => (None, ground),
        };
        Ok(MotorPush {
            impulse: Vec3::Y * (mass * lift.unwrap_or(0.0)),
            force: motor_acceleration(&self.config, velocity, direction, ground, gravity, dt) * mass,
            jumped: lift.is_some(),
        })
    }
}

/// By its bits, as the world's hash is.
impl Hash for Motor {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        surefoot_core::hash(self).hash(hasher);
    }
}
