//! One row of a constraint or a joint, in `f64`.

use surefoot_core::limits;
use surefoot_math::{Vec3, clamp, max};

use super::{Motion, StepContext};

/// A row left with less than this share of its response repeats earlier ones, and would only amplify rounding.
const REDUNDANT: f64 = 1e-12;

/// What a row wants.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Goal {
    /// Nothing: this row of the joint is not in use.
    #[default]
    Idle,
    /// A velocity, with a force between two bounds.
    Velocity { target: f64, forces: [f64; 2] },
    /// To bring an error in position to zero.
    Lock { error: f64 },
    /// To keep a gap from closing.
    Stop { gap: f64 },
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub goal: Goal,
    /// The row's velocity is the first body's along `linear` and `levers[0]`, less the second's.
    linear: Vec3,
    levers: [Vec3; 2],
    /// What a unit impulse adds to each body's spin.
    spins: [Vec3; 2],
    mass: f64,
    /// In this substep.
    pub impulse: f64,
    /// In the substeps so far.
    pub total: f64,
}

/// The direction in which a row acts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Jacobian(Vec3, [Vec3; 2]);

impl Jacobian {
    pub fn linear(axis: Vec3, arms: [Vec3; 2]) -> Self {
        Self(axis, arms.map(|arm| arm.cross(axis)))
    }

    pub fn angular(axis: Vec3) -> Self {
        Self(Vec3::ZERO, [axis; 2])
    }

    pub fn reversed(self) -> Self {
        Self(-self.0, self.1.map(|lever| -lever))
    }
}

impl Row {
    /// Points the row anew, keeping its impulse. It is made independent of the `locks` before it, which is as
    /// good as solving them together: a door's motor then feels the door's inertia about the hinge.
    pub fn aim(
        &mut self,
        Jacobian(linear, levers): Jacobian,
        goal: Goal,
        locks: &[Self],
        bodies: [&Motion; 2],
    ) {
        let spins = [0, 1].map(|side| bodies[side].inverse_inertia * levers[side]);
        *self = Self { goal, linear, levers, spins, ..*self };
        let inverse_mass = bodies[0].inverse_mass + bodies[1].inverse_mass;
        let alone = self.coupling(self, inverse_mass);
        for lock in locks {
            let Goal::Lock { error: lock_error } = lock.goal else { continue };
            let share = self.coupling(lock, inverse_mass) * lock.mass;
            self.linear -= lock.linear * share;
            for side in 0..2 {
                self.levers[side] -= lock.levers[side] * share;
                self.spins[side] -= lock.spins[side] * share;
            }
            if let Goal::Lock { error } = &mut self.goal {
                *error -= lock_error * share;
            }
        }
        let response = self.coupling(self, inverse_mass);
        self.mass = 1.0 / response;
        if !(response > REDUNDANT * alone.abs() && self.mass.is_finite()) {
            self.idle();
        }
    }

    pub fn idle(&mut self) {
        (self.goal, self.impulse) = (Goal::Idle, 0.0);
    }

    /// How much a unit impulse on `other` changes this row's velocity.
    fn coupling(&self, other: &Self, inverse_mass: Vec3) -> f64 {
        let angular = self.levers[0].dot(other.spins[0]) + self.levers[1].dot(other.spins[1]);
        self.linear.dot(inverse_mass * other.linear) + angular
    }

    pub fn warm_start(&mut self, bodies: &mut [&mut Motion; 2], context: &StepContext) {
        if let Some([least, most]) = self.bounds(context) {
            self.impulse = clamp(self.impulse, least, most);
            self.apply(bodies, self.impulse);
        }
    }

    /// With `steer`, it also corrects errors in position, like a stiff damped spring.
    pub fn solve(&mut self, bodies: &mut [&mut Motion; 2], context: &StepContext, steer: bool) {
        let Some([least, most]) = self.bounds(context) else { return };
        let [first, second] = &bodies;
        let speed = self.linear.dot(first.linear - second.linear) + self.levers[0].dot(first.angular)
            - self.levers[1].dot(second.angular);
        let change = match self.goal {
            Goal::Lock { error } | Goal::Stop { gap: error @ ..=0.0 } if steer => {
                let soft = context.joint;
                -self.mass * soft.mass_scale * (speed + soft.rate * error) - soft.impulse_scale * self.impulse
            }
            Goal::Velocity { target, .. } => self.mass * (target - speed),
            Goal::Stop { gap } => -self.mass * (speed + max(gap, 0.0) * context.inverse_h),
            Goal::Lock { .. } | Goal::Idle => -self.mass * speed,
        };
        let impulse = clamp(self.impulse + change, least, most);
        self.apply(bodies, impulse - self.impulse);
        self.impulse = impulse;
    }

    /// On the impulse in one substep.
    fn bounds(&self, context: &StepContext) -> Option<[f64; 2]> {
        let forces = match self.goal {
            Goal::Idle => return None,
            Goal::Velocity { forces, .. } => forces,
            Goal::Lock { .. } => [-limits::MAX_FORCE, limits::MAX_FORCE],
            Goal::Stop { .. } => [0.0, limits::MAX_FORCE],
        };
        Some(forces.map(|force| force * context.h))
    }

    fn apply(&self, bodies: &mut [&mut Motion; 2], impulse: f64) {
        for ((body, spin), impulse) in bodies.iter_mut().zip(self.spins).zip([impulse, -impulse]) {
            if body.is_dynamic {
                body.linear += body.inverse_mass * self.linear * impulse;
                body.angular += spin * impulse;
            }
        }
    }
}
