//! What can act on a joint's free motion: limits, a motor and a spring.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Error, Result, State, limits};
use surefoot_math::Quat;

use crate::constraint::{check_target_velocity, force_limit};

/// Drives a joint's free motion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub struct JointMotor {
    /// In radians or metres a second. At 0 the motor is friction.
    pub target_velocity: f64,
    /// The greatest torque or force, either way. It may be infinite.
    pub max_force: f64,
}

impl JointMotor {
    /// A motor that uses up to `max_force` to reach a velocity.
    pub fn new(target_velocity: f64, max_force: f64) -> Self {
        Self { target_velocity, max_force }
    }

    pub(super) fn checked(self) -> Result<Self> {
        check_target_velocity(self.target_velocity)?;
        Ok(Self { max_force: strength("max_force", self.max_force)?, ..self })
    }
}

/// Where a spring pulls to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub enum SpringTarget {
    /// Where the joint was when it was made.
    #[default]
    #[state(tag = 0)]
    Rest,
    /// An angle, a translation or a distance.
    #[state(tag = 1)]
    At(f64),
    /// For a ball joint: a rotation of its body from where that was when the joint was made, in the body's own frame.
    #[state(tag = 2)]
    Pose(Quat),
}

/// Pulls a joint toward a target. On a ball joint it is a pose motor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub struct JointSpring {
    /// In hertz, above 0. It is that of the mass or the inertia which the joint moves between its own two bodies, so it is
    /// the same for any mass. A load that hangs on those bodies slows it.
    pub frequency: f64,
    /// At 0 it swings on. At 1, the default, it just does not overshoot.
    pub damping_ratio: f64,
    /// Where it pulls to.
    pub target: SpringTarget,
    /// The greatest force or torque, unlimited by default.
    pub max_force: f64,
}

impl JointSpring {
    /// A spring that returns the joint to where it was made, without overshooting.
    pub fn new(frequency: f64) -> Self {
        Self { frequency, damping_ratio: 1.0, target: SpringTarget::Rest, max_force: limits::MAX_FORCE }
    }

    /// Has it pull to an angle, a translation or a distance.
    #[must_use]
    pub fn with_target(self, target: f64) -> Self {
        Self { target: SpringTarget::At(target), ..self }
    }

    /// Has it turn a ball joint's body to a [pose](SpringTarget::Pose).
    #[must_use]
    pub fn with_pose(self, pose: impl Into<Quat>) -> Self {
        Self { target: SpringTarget::Pose(pose.into()), ..self }
    }

    surefoot_core::setters! {
        with_damping_ratio => damping_ratio: f64,
        with_max_force => max_force: f64,
    }

    pub(super) fn checked(self) -> Result<Self> {
        check::positive("spring.frequency", self.frequency, limits::MAX_SPRING)?;
        check::non_negative("spring.damping_ratio", self.damping_ratio, limits::MAX_SPRING)?;
        match self.target {
            SpringTarget::Rest => {}
            SpringTarget::At(at) => {
                _ = check::within("spring.target", at, -limits::MAX_POSITION, limits::MAX_POSITION)?
            }
            // It is stored as given, since a rotation that is normalised twice can change.
            SpringTarget::Pose(pose) => _ = check::rotation("spring.target", pose)?,
        }
        Ok(Self { max_force: strength("spring.max_force", self.max_force)?, ..self })
    }

    /// Refuses a target of the wrong sort.
    pub(super) fn check_target(&self, is_pose: bool) -> Result<()> {
        match (self.target, is_pose) {
            (SpringTarget::At(_), true) => {
                Err(Error::invalid("spring.target", "is a number, but a ball joint needs a rotation"))
            }
            (SpringTarget::Pose(_), false) => {
                Err(Error::invalid("spring.target", "is a rotation, which only a ball joint takes"))
            }
            _ => Ok(()),
        }
    }
}

/// One of the six ways in which a general joint's body can move.
///
/// Translations are along the other frame's axes. The turn is about the other frame's x, then about y, and last about
/// the body's own z. So x can steer a wheel that spins about z. Keep the angle about y well within ±π/2, at which the
/// other two fall together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, State)]
#[non_exhaustive]
#[allow(missing_docs, reason = "their names say all")]
pub enum JointAxis {
    #[state(tag = 0)]
    TranslationX,
    #[state(tag = 1)]
    TranslationY,
    #[state(tag = 2)]
    TranslationZ,
    #[state(tag = 3)]
    RotationX,
    #[state(tag = 4)]
    RotationY,
    #[state(tag = 5)]
    RotationZ,
}

impl JointAxis {
    /// All six.
    pub const ALL: [Self; 6] = [
        Self::TranslationX,
        Self::TranslationY,
        Self::TranslationZ,
        Self::RotationX,
        Self::RotationY,
        Self::RotationZ,
    ];
}

/// What acts on one axis of a general joint. By default nothing does. It has no effect while the axis is locked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub struct AxisDrive {
    /// The least and the greatest translation, or angle from −π to π.
    pub limits: Option<[f64; 2]>,
    /// What drives it.
    pub motor: Option<JointMotor>,
    /// What pulls it. Its rest is 0.
    pub spring: Option<JointSpring>,
}

impl AxisDrive {
    /// Sets the least and the greatest angle or translation.
    #[must_use]
    pub fn with_limits(self, least: f64, greatest: f64) -> Self {
        Self { limits: Some([least, greatest]), ..self }
    }

    /// Gives it a motor that uses up to `max_force` to reach a velocity.
    #[must_use]
    pub fn with_motor(self, target_velocity: f64, max_force: f64) -> Self {
        Self { motor: Some(JointMotor::new(target_velocity, max_force)), ..self }
    }

    surefoot_core::setters! {
        with_spring => spring: some JointSpring,
    }

    pub(crate) fn checked(self, axis: JointAxis) -> Result<Self> {
        let most = if axis as usize >= 3 { PI } else { limits::MAX_POSITION };
        check_limits("limits", self.limits, [-most, most])?;
        self.spring.iter().try_for_each(|spring| spring.check_target(false))?;
        let motor = self.motor.map(JointMotor::checked).transpose()?;
        Ok(Self { motor, spring: self.spring.map(JointSpring::checked).transpose()?, ..self })
    }
}

/// A force of any size from 0, which is kept as a finite one.
pub(super) fn strength(field: &'static str, force: f64) -> Result<f64> {
    check::non_negative(field, force_limit(field, force)?, f64::MAX)
}

pub(super) fn check_limits(
    field: &'static str,
    limits: Option<[f64; 2]>,
    [low, high]: [f64; 2],
) -> Result<()> {
    let Some([least, greatest]) = limits else { return Ok(()) };
    check::within(field, least, low, high)?;
    check::within(field, greatest, low, high)?;
    if least > greatest {
        return Err(Error::invalid(field, format_args!("are {least:?} and {greatest:?}, but must ascend")));
    }
    Ok(())
}
