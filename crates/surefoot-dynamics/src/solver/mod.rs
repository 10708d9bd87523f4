//! The soft-constraint solver with substeps, for a set of whole islands.
//!
//! Velocities, and the rows of constraints and joints, are `f64`. Contacts are solved on a copy of the
//! velocities in `f32`, and what they change is added back.

mod batch;
mod contacts;
mod context;
mod joints;
mod lanes;
mod row;
#[cfg(test)]
mod tests;

use batch::{Response, Twist};
use contacts::Contacts;
pub(crate) use contacts::Support;
use context::Softness;
pub(crate) use context::StepContext;
use joints::JointConstraints;
pub(crate) use joints::{JointConstraint, Rule, Source};
use lanes::Lanes;
use surefoot_core::limits;
use surefoot_math::{Mat3, Quat, Vec3};
use wide::f32x4;

use crate::Body;
use crate::body::{capped, unlocked};
use crate::contact::Forces;

/// The slot of all that does not move.
pub(crate) const WORLD: u32 = 0;
/// The slot that takes what a batch writes to bodies that it must not change.
const SINK: u32 = 1;

/// A contact with points, along the world's axes. Vectors are padded for loading.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touch {
    pub normal: [f32; 4],
    /// From the second body's centre to the first's.
    pub offset: [f32; 4],
    /// The velocity of the first body past the second at which their surfaces do not slip.
    pub belt: [f32; 4],
    /// Each point's arm from the first body's centre, and its separation.
    pub points: [[f32; 4]; 4],
    pub point_count: usize,
    pub forces: Forces,
    pub friction: f32,
    pub restitution: f32,
}

/// What a contact did in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Outcome {
    pub forces: Forces,
    pub impulse: f32,
}

#[inline]
pub(crate) fn padded(vector: Vec3) -> [f32; 4] {
    [vector.x as f32, vector.y as f32, vector.z as f32, 0.0]
}

/// A body during a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub linear: Vec3,
    pub angular: Vec3,
    /// How far its centre has moved.
    pub shift: Vec3,
    /// The sum of its turns.
    swept: Vec3,
    /// How far it has turned. It is kept up only if it is tied.
    turn: Quat,
    /// What forces add to its velocities in a substep, and the share of them that damping leaves.
    gains: [Vec3; 2],
    kept: [f64; 2],
    inverse_mass: Vec3,
    inverse_inertia: Mat3,
    is_dynamic: bool,
    is_tied: bool,
}

impl Motion {
    #[inline]
    pub fn new(body: &Body, gravity: Vec3, context: &StepContext) -> Self {
        let (linear, angular) = (body.velocity, body.angular_velocity);
        let coasting = Self { linear, angular, kept: [1.0; 2], ..Self::default() };
        if !body.is_dynamic() {
            return coasting;
        }
        let (inverse_mass, inverse_inertia) = (body.inverse_mass(), body.inverse_inertia());
        let fall = unlocked(body.locks.translation, gravity * body.gravity_scale);
        Self {
            gains: [
                (fall + inverse_mass * body.force) * context.h,
                inverse_inertia * body.torque * context.h,
            ],
            kept: [body.linear_damping, body.angular_damping].map(|rate| 1.0 / (1.0 + context.h * rate)),
            inverse_mass,
            inverse_inertia,
            is_dynamic: true,
            ..coasting
        }
    }

    /// How far it has turned in the step.
    pub fn turn(&self) -> Quat {
        if self.is_tied { self.turn } else { Quat::from_scaled_axis(self.swept) }
    }

    #[inline]
    fn narrowed(&self) -> Twist {
        Twist { linear: padded(self.linear), angular: padded(self.angular) }
    }

    /// Adds what contacts did to the copy of its velocities.
    #[inline]
    fn take_in(&mut self, copy: &Twist) {
        let change =
            |now: [f32; 4], before: [f32; 4]| Vec3::from([0, 1, 2].map(|axis| now[axis] - before[axis]));
        let before = self.narrowed();
        self.linear += change(copy.linear, before.linear);
        self.angular += change(copy.angular, before.angular);
    }

    #[inline]
    fn accelerate(&mut self) {
        self.linear = (self.linear + self.gains[0]) * self.kept[0];
        self.angular = (self.angular + self.gains[1]) * self.kept[1];
    }

    #[inline]
    fn advance(&mut self, h: f64) {
        self.linear = capped(self.linear, limits::MAX_SPEED);
        self.angular = capped(self.angular, limits::MAX_ANGULAR_SPEED);
        self.shift += self.linear * h;
        self.swept += self.angular * h;
        if self.is_tied {
            self.turn = Quat::from_scaled_axis(self.angular * h) * self.turn;
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Solver<L = f32x4> {
    bodies: Vec<Motion>,
    velocities: Vec<Twist>,
    drifts: Vec<Twist>,
    responses: Vec<Response>,
    contacts: Contacts<L>,
    ties: JointConstraints,
}

impl<L: Lanes> Solver<L> {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.bodies.resize(SINK as usize + 1, Motion::default());
        self.contacts.clear();
        self.ties.clear();
    }

    /// Returns its slot.
    #[inline]
    pub fn add_body(&mut self, motion: Motion) -> u32 {
        self.bodies.push(motion);
        self.bodies.len() as u32 - 1
    }

    #[inline]
    pub fn add_contact(&mut self, touch: usize, slots: [u32; 2], support: Support) {
        self.contacts.add(touch as u32, slots, support);
    }

    pub fn add_tie(&mut self, tie: JointConstraint, warm_forces: &[f64], context: &StepContext) {
        tie.slots.iter().for_each(|&slot| self.bodies[slot as usize].is_tied = true);
        self.ties.add(tie, warm_forces, context);
    }

    #[inline]
    pub fn body(&self, slot: u32) -> &Motion {
        &self.bodies[slot as usize]
    }

    #[inline]
    pub fn for_each_outcome(&self, context: &StepContext, visit: impl FnMut(usize, Outcome)) {
        self.contacts.for_each_outcome(context, visit);
    }

    /// Each row's source and place in it, its force in the last substep, and its mean force.
    pub fn row_forces(&self, context: &StepContext) -> impl Iterator<Item = (Source, usize, f64, f64)> {
        self.ties.forces(context)
    }

    pub fn run(&mut self, touches: &[Touch], context: &StepContext) {
        self.velocities.clear();
        self.velocities.extend(self.bodies.iter().map(Motion::narrowed));
        self.drifts.resize(self.bodies.len(), Twist::default());
        self.responses.clear();
        self.responses.extend(self.bodies.iter().map(|body| {
            let Mat3 { x, y, z } = body.inverse_inertia;
            [body.inverse_mass, x, y, z].map(padded)
        }));
        self.contacts.prepare(touches, &self.responses, &self.velocities, context);
        self.ties.aim(&self.bodies);

        for _ in 0..context.substeps {
            self.substep(context);
        }
        self.contacts.bounce(&mut self.velocities);
        self.change_bodies(|_| true, |_| ());
    }

    fn substep(&mut self, context: &StepContext) {
        self.change_bodies(|_| true, Motion::accelerate);
        self.contacts.warm_start(&mut self.velocities);
        self.with_rows(|ties, bodies| {
            ties.for_each_row(bodies, |row, pair| row.warm_start(pair, context));
            ties.for_each_row(bodies, |row, pair| row.solve(pair, context, true));
        });
        self.contacts.solve(&mut self.velocities, context);

        self.change_bodies(|_| true, |body| body.advance(context.h));
        for (drift, body) in self.drifts.iter_mut().zip(&self.bodies) {
            *drift = Twist { linear: padded(body.shift), angular: padded(body.swept) };
        }

        self.with_rows(|ties, bodies| {
            ties.aim(bodies);
            ties.for_each_row(bodies, |row, pair| {
                row.solve(pair, context, false);
                row.total += row.impulse;
            });
        });
        self.contacts.relax(&mut self.velocities, &self.drifts, context);
    }

    /// Brings the chosen bodies up to date from their copies, changes them and copies them again.
    #[inline]
    fn change_bodies(&mut self, chosen: impl Fn(&Motion) -> bool, change: impl Fn(&mut Motion)) {
        let all = self.bodies.iter_mut().zip(&mut self.velocities).skip(SINK as usize + 1);
        for (body, copy) in all.filter(|(body, _)| chosen(body)) {
            body.take_in(copy);
            change(body);
            *copy = body.narrowed();
        }
    }

    fn with_rows(&mut self, work: impl FnOnce(&mut JointConstraints, &mut [Motion])) {
        if self.ties.is_empty() {
            return;
        }
        self.change_bodies(|body| body.is_tied, |_| ());
        work(&mut self.ties, &mut self.bodies);
        for (body, copy) in self.bodies.iter().zip(&mut self.velocities).filter(|(body, _)| body.is_tied) {
            *copy = body.narrowed();
        }
    }
}
