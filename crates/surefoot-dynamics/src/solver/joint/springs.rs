//! Springs on one axis, and on a ball joint's whole turn.
//!
//! In a substep of length h, a spring on a mass m that is x from its target gives
//!
//! ```text
//! impulse = −h m (ω² x + (2 ζ ω + θ h ω²) × the speed that results)
//! ```
//!
//! With θ = 0 an undamped one keeps its swing. θ rises to 1 for one that is too stiff for that to be stable.

use std::f64::consts::TAU;

use surefoot_core::internal::Each;
use surefoot_math::{Mat3, Quat, Vec3, min};

use super::JointConstraint;
use super::constraint::mass_of;
use crate::joint::Spring;
use crate::solver::{Bodies, Spatial};

impl Spring {
    /// The new impulse is the first of these times what would stop the joint, less the second times m x.
    pub(super) fn factors(&self, h: f64) -> [f64; 2] {
        let phase = TAU * self.frequency * h;
        let squared = phase * phase;
        let damping = 2.0 * self.damping_ratio * phase + min(squared, 1.0) * squared;
        [damping / (1.0 + damping), squared / h / (1.0 + damping)]
    }
}

#[derive(Clone, Debug)]
pub(super) struct PoseMotor {
    spring: Spring,
    /// Of the first frame in the second.
    target: Quat,
    /// How far the first body is turned past that, in the world.
    error: Vec3,
    /// The inertia about the pin.
    inertia: Mat3,
    /// What the pin answers to a unit torque about each axis.
    answer: Mat3,
    pub impulse: Vec3,
}

impl PoseMotor {
    pub fn new((spring, target): (Spring, Quat), impulse: Vec3) -> Self {
        Self { spring, target, error: Vec3::ZERO, inertia: Mat3::ZERO, answer: Mat3::ZERO, impulse }
    }

    pub fn aim(&mut self, joint: &JointConstraint, [own, other]: [Quat; 2], bodies: &Bodies) {
        self.error = (own * (other * self.target).inverse()).to_scaled_axis();
        [self.answer, self.inertia] = about_pin(bodies, joint.slots, &joint.arms, &joint.pin_mass);
    }

    pub fn warm_start(&self, joint: &JointConstraint, bodies: &mut Bodies) {
        bodies.apply(joint.slots, &joint.arms, Spatial { linear: Vec3::ZERO, angular: self.impulse });
    }

    pub fn solve(&mut self, joint: &mut JointConstraint, bodies: &mut Bodies, h: f64) {
        let ([of_speed, of_error], velocity) =
            (self.spring.factors(h), Bodies::relative(&bodies.velocities, joint.slots, &joint.arms));
        let spin = velocity.angular + self.answer.transpose_mul(velocity.linear);
        let wanted = self.impulse * of_speed - self.inertia * (spin * of_speed + self.error * of_error);
        let change = wanted.clamp_length(self.spring.max_force * h) - self.impulse;
        self.impulse += change;
        joint.lock.linear += self.answer * change;
        bodies.apply(joint.slots, &joint.arms, Spatial { linear: self.answer * change, angular: change });
    }
}

/// What a pin of this mass answers to a unit torque about each axis, and the inertia about it.
pub(in crate::solver) fn about_pin(
    bodies: &Bodies,
    slots: [u32; 2],
    arms: &[Vec3; 2],
    pin_mass: &Mat3,
) -> [Mat3; 2] {
    let [x, y, z] = Vec3::AXES.each(|angular| {
        let linear =
            -(*pin_mass * bodies.response(slots, arms, Spatial { linear: Vec3::ZERO, angular }).linear);
        [linear, bodies.response(slots, arms, Spatial { linear, angular }).angular]
    });
    [Mat3::from_columns(x[0], y[0], z[0]), mass_of(Mat3::from_columns(x[1], y[1], z[1]))]
}
