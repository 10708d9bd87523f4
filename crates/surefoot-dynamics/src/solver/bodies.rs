//! The bodies of one solver, and how they move by themselves.

use nalgebra::{Matrix3, Vector3};
use surefoot_core::internal::Each;
use surefoot_core::limits;
use surefoot_math::{Mat3, Quat, Vec3, min};

use super::StepContext;
use super::algebra::{inverse, to_matrix};
use crate::Body;
use crate::body::{capped, unlocked};
use crate::water::Immersion;

/// The slot of all that does not move.
pub(crate) const WORLD: u32 = 0;
/// The slot that takes what a batch writes to bodies that it must not change.
pub(super) const SINK: u32 = 1;

/// A body that turns by less than this in a step, in radians, feels no gyroscopic torque worth working out.
const LEAST_TUMBLE: f64 = 1e-3;

/// A linear and an angular part: a velocity, a small move, or a force with its torque.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub(crate) struct Spatial {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Spatial {
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }

    /// This, and `factor` times `other`.
    #[inline]
    pub fn plus(self, other: Self, factor: f64) -> Self {
        Self { linear: self.linear + other.linear * factor, angular: self.angular + other.angular * factor }
    }

    #[inline]
    pub fn scaled(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// What an impulse does to a body, along the world's axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Response {
    pub inverse_mass: Vec3,
    pub inverse_inertia: Mat3,
    pub is_dynamic: bool,
    /// Whether the inertia differs from what it was as the step began.
    pub has_changed: bool,
    /// Whether it is the same about every axis.
    pub is_isotropic: bool,
}

impl Response {
    /// To an impulse at `arm` from the centre.
    #[inline(always)]
    pub fn to(&self, impulse: Spatial, arm: Vec3) -> Spatial {
        let angular = self.inverse_inertia * (arm.cross(impulse.linear) + impulse.angular);
        Spatial { linear: self.inverse_mass * impulse.linear, angular }
    }
}

/// The rest of what a step needs of a body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    /// What forces add to its velocity in a substep.
    pub gain: Spatial,
    /// The shares of its speed and its spin that damping leaves in a substep.
    pub kept: [f64; 2],
    /// As the step began.
    pub inverse_inertia: Mat3,
    /// The inverse of that, if the body may tumble.
    pub inertia: Option<Mat3>,
}

/// One array of bodies, in columns. A body's slot is its index in each.
#[derive(Debug, Default)]
pub(crate) struct Bodies {
    pub velocities: Vec<Spatial>,
    /// How far the centre has moved in this step, and the sum of the turns.
    pub drifts: Vec<Spatial>,
    pub(super) responses: Vec<Response>,
    pub(super) motions: Vec<Motion>,
    /// How far it has turned, if a joint or its tumbling needs that in each substep.
    pub(super) turns: Vec<Option<Quat>>,
}

impl Bodies {
    pub fn clear(&mut self) {
        self.velocities.clear();
        self.drifts.clear();
        self.responses.clear();
        self.motions.clear();
        self.turns.clear();
        for _ in [WORLD, SINK] {
            self.push(Spatial::default(), Response::default(), Motion::default());
        }
    }

    pub fn len(&self) -> usize {
        self.motions.len()
    }

    #[inline]
    pub(super) fn push(&mut self, velocity: Spatial, response: Response, motion: Motion) -> u32 {
        self.velocities.push(velocity);
        self.drifts.push(Spatial::default());
        self.responses.push(response);
        self.turns.push(motion.inertia.map(|_| Quat::IDENTITY));
        self.motions.push(motion);
        self.motions.len() as u32 - 1
    }

    /// Returns its slot.
    #[inline]
    pub fn add(&mut self, body: &Body, gravity: Vec3, context: &StepContext) -> u32 {
        let velocity = Spatial { linear: body.velocity, angular: body.angular_velocity };
        if !body.is_dynamic() {
            return self.push(velocity, Response::default(), Motion { kept: [1.0; 2], ..Motion::default() });
        }
        let fall = unlocked(body.locks.translation, gravity * body.gravity_scale);
        let is_isotropic = body.mass_data.is_isotropic();
        let turns_freely = body.locks.rotation == [false; 3];
        let inverse_inertia = if is_isotropic && turns_freely {
            body.mass_data.inverse_inertia
        } else {
            body.inverse_inertia()
        };
        let inverse_mass = body.inverse_mass();
        let tumbles =
            turns_freely && !is_isotropic && body.angular_velocity.length() * context.dt > LEAST_TUMBLE;
        let inertia = tumbles.then(|| inverse(inverse_inertia)).flatten();
        let motion = Motion {
            gain: Spatial {
                linear: fall + inverse_mass * body.force,
                angular: inverse_inertia * body.torque,
            }
            .scaled(context.h),
            kept: [body.linear_damping, body.angular_damping].each(|rate| 1.0 / (1.0 + context.h * rate)),
            inverse_inertia,
            inertia,
        };
        // Locks are about the world's axes, so what they leave of the inertia must not turn with the body.
        let is_isotropic = is_isotropic || !turns_freely;
        let response =
            Response { inverse_mass, inverse_inertia, is_dynamic: true, has_changed: false, is_isotropic };
        self.push(velocity, response, motion)
    }

    pub fn immerse(&mut self, slot: u32, Immersion { lift, drag, flow }: Immersion, h: f64) {
        let (response, motion) = (&self.responses[slot as usize], &mut self.motions[slot as usize]);
        let pull = flow * response.inverse_mass.map(|inverse| if inverse > 0.0 { drag } else { 0.0 });
        motion.gain = motion.gain.plus(response.to(lift, Vec3::ZERO), h);
        motion.gain.linear += pull * h;
        motion.kept = motion.kept.map(|kept| 1.0 / (1.0 / kept + h * drag));
    }

    /// How far a body has turned in the step.
    #[inline]
    pub fn turn(&self, slot: u32) -> Quat {
        self.turns[slot as usize].unwrap_or_else(|| rotation_by(self.drifts[slot as usize].angular))
    }

    pub(super) fn integrate_velocities(&mut self, h: f64) {
        for ((velocity, motion), turn) in
            self.velocities.iter_mut().zip(&self.motions).zip(&self.turns).skip(SINK as usize + 1)
        {
            if let (Some(inertia), Some(turn)) = (&motion.inertia, *turn) {
                velocity.angular = turn * tumbled(turn.inverse() * velocity.angular, inertia, h);
            }
            velocity.linear = (velocity.linear + motion.gain.linear) * motion.kept[0];
            velocity.angular = (velocity.angular + motion.gain.angular) * motion.kept[1];
        }
    }

    pub(super) fn integrate_positions(&mut self, h: f64) {
        let all = self.velocities.iter_mut().zip(&mut self.drifts).zip(&mut self.turns);
        for ((velocity, drift), turn) in all.skip(SINK as usize + 1) {
            velocity.linear = capped(velocity.linear, limits::MAX_SPEED);
            velocity.angular = capped(velocity.angular, limits::MAX_ANGULAR_SPEED);
            *drift = drift.plus(*velocity, h);
            if let Some(turn) = turn {
                *turn = rotation_by(velocity.angular * h) * *turn;
            }
        }
    }

    /// The velocity of the first body at its arm, less that of the second at its own.
    #[inline(always)]
    pub(super) fn relative(column: &[Spatial], slots: [u32; 2], arms: &[Vec3; 2]) -> Spatial {
        let [a, b] = slots.each(|slot| column[slot as usize]);
        let linear = (a.linear + a.angular.cross(arms[0])) - (b.linear + b.angular.cross(arms[1]));
        Spatial { linear, angular: a.angular - b.angular }
    }

    /// What an impulse on the first body, and its opposite on the second, adds to that relative velocity.
    #[inline]
    pub(super) fn response(&self, slots: [u32; 2], arms: &[Vec3; 2], impulse: Spatial) -> Spatial {
        let [a, b] = [0, 1].each(|side| self.responses[slots[side] as usize].to(impulse, arms[side]));
        let linear = a.linear + a.angular.cross(arms[0]) + b.linear + b.angular.cross(arms[1]);
        Spatial { linear, angular: a.angular + b.angular }
    }

    /// Gives the first body an impulse at its arm, and the second the opposite.
    #[inline(always)]
    pub(super) fn apply(&mut self, slots: [u32; 2], arms: &[Vec3; 2], impulse: Spatial) {
        self.kick(slots[0] as usize, arms[0], impulse);
        self.kick(slots[1] as usize, arms[1], impulse.scaled(-1.0));
    }

    /// The same without a torque.
    #[inline(always)]
    pub(super) fn push_apart(&mut self, slots: [u32; 2], arms: &[Vec3; 2], impulse: Vec3) {
        let mut push = |slot: usize, arm: Vec3, impulse: Vec3| {
            let (response, velocity) = (&self.responses[slot], &mut self.velocities[slot]);
            if response.is_dynamic {
                velocity.linear += response.inverse_mass * impulse;
                velocity.angular += response.inverse_inertia * arm.cross(impulse);
            }
        };
        push(slots[0] as usize, arms[0], impulse);
        push(slots[1] as usize, arms[1], -impulse);
    }

    #[inline(always)]
    fn kick(&mut self, slot: usize, arm: Vec3, impulse: Spatial) {
        let response = &self.responses[slot];
        if response.is_dynamic {
            self.velocities[slot] = self.velocities[slot].plus(response.to(impulse, arm), 1.0);
        }
    }
}

/// As `Quat::from_scaled_axis`, by a series where that is exact to rounding.
#[inline]
pub(crate) fn rotation_by(turn: Vec3) -> Quat {
    let squared = 0.25 * turn.length_squared();
    if squared > 0.01 {
        return Quat::from_scaled_axis(turn);
    }
    let series = |terms: [f64; 5]| terms.into_iter().fold(0.0, |sum, term| sum * squared + term);
    let Vec3 { x, y, z } = turn * series([0.5 / 362_880.0, -0.5 / 5040.0, 0.5 / 120.0, -0.5 / 6.0, 0.5]);
    Quat::from_xyzw(x, y, z, series([1.0 / 40320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0]))
}

/// A free body's spin after a substep, in its own frame. The midpoint rule for Euler's equations,
///
/// ```text
/// I (mid − spin) + h/2 × mid ⨯ I mid = 0,    result = 2 mid − spin
/// ```
///
/// keeps both its energy and the size of its angular momentum. Newton's method solves it.
fn tumbled(spin: Vec3, inertia: &Mat3, h: f64) -> Vec3 {
    /// Below this turn in a substep, in radians, one iteration leaves an error of a millionth of it.
    const SMALL_TURN: f64 = 0.05;
    let (start, tensor): (Vector3<f64>, Matrix3<f64>) = (spin.to_array().into(), to_matrix(*inertia));
    let mut mid = start;
    for _ in 0..if spin.length_squared() * h * h < SMALL_TURN * SMALL_TURN { 1 } else { 3 } {
        let momentum = tensor * mid;
        let residual = tensor * (mid - start) + mid.cross(&momentum) * (0.5 * h);
        let jacobian = tensor + (mid.cross_matrix() * tensor - momentum.cross_matrix()) * (0.5 * h);
        let Some(step) = jacobian.try_inverse() else { return spin };
        mid -= step * residual;
    }
    let end = Vec3::from(<[f64; 3]>::from(2.0 * mid - start));
    // At several radians a substep Newton's method may not settle, and must still add no energy.
    let share = spin.dot(*inertia * spin) / end.dot(*inertia * end);
    if share.is_finite() { end * min(share, 1.0).sqrt() } else { spin }
}
