//! Keeps contacts from flinging a body that is squeezed.
//!
//! Between surfaces that nearly face each other, a few passes cannot settle the large impulses that cancel. What is
//! left over would throw the body out sideways at tens of metres a second. But a contact only turns a body's speed,
//! trades it for spin, or adds the other side's, so any more than that is taken back.

use surefoot_math::{Vec3, max};

use super::awake_set::AwakeSet;
use super::narrow::Narrow;
use super::solve::Solvers;
use crate::solver::Rule;
use crate::{ConstraintKind, Dynamics};

/// A smaller gain in a step, in metres a second, is left alone. It covers what friction does to the reckoning.
const HARMLESS_GAIN: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
struct Account {
    /// The sum of the contacts' impulses along their normals.
    impulse: Vec3,
    /// Whether a constraint holds its spin. It then has none to trade, but may ring between that and a contact.
    is_steadied: bool,
    /// The speed that it can have of its own, if it has more.
    own_speed: Option<f64>,
    /// The greatest speed among what it touches. It is found only beside `own_speed`.
    company: f64,
}

/// Where each body in the roster has got its speed from in this step.
#[derive(Debug, Default)]
pub(super) struct Accounts(Vec<Account>);

impl Accounts {
    pub fn draw_up(&mut self, dynamics: &Dynamics, roster: &AwakeSet, narrow: &Narrow, solvers: &Solvers) {
        self.0.clear();
        self.0.resize(roster.stances.len(), Account::default());
        self.add_up(narrow, solvers);
        if self.find_gains(dynamics, roster, solvers) {
            self.find_company(dynamics, roster, narrow, solvers);
        }
    }

    /// As much of a velocity as the body at a place can account for.
    #[inline]
    pub fn curb(&self, place: usize, velocity: Vec3) -> Vec3 {
        let Account { own_speed, company, .. } = self.0[place];
        own_speed.map_or(velocity, |own| velocity.clamp_length(own + 2.0 * company))
    }

    fn add_up(&mut self, narrow: &Narrow, solvers: &Solvers) {
        for ((meeting, touch), &size) in narrow.meetings.iter().zip(&narrow.touches).zip(&solvers.impulses) {
            let [x, y, z, _] = touch.normal;
            let impulse = Vec3::from([x, y, z]) * f64::from(size);
            self.0[meeting.places[0] as usize].impulse += impulse;
            if let Some(second) = self.0.get_mut(meeting.places[1] as usize) {
                second.impulse -= impulse;
            }
        }
        for tie in &solvers.ties {
            if let Rule::Velocity { kind: ConstraintKind::Angular, .. } = tie.rule
                && let Some(account) = self.0.get_mut(tie.slots[0] as usize)
            {
                account.is_steadied = true;
            }
        }
    }

    /// Returns whether contacts have sped any body up.
    fn find_gains(&mut self, dynamics: &Dynamics, roster: &AwakeSet, solvers: &Solvers) -> bool {
        let mut any = false;
        for (place, account) in
            self.0.iter_mut().enumerate().filter(|&(place, _)| roster.stances[place].is_dynamic)
        {
            let motion = solvers.motion(place);
            if motion.linear.length_squared() > HARMLESS_GAIN * HARMLESS_GAIN {
                let body = &dynamics.bodies[roster.ids[place]];
                let untouched = motion.linear - body.inverse_mass() * account.impulse;
                let spin =
                    max(body.angular_velocity.length_squared(), motion.angular.length_squared()).sqrt();
                let traded = if account.is_steadied { 0.0 } else { spin * body.mass_data.radius };
                let own = untouched.length() + traded + HARMLESS_GAIN;
                account.own_speed = (motion.linear.length_squared() > own * own).then_some(own);
                any |= account.own_speed.is_some();
            }
        }
        any
    }

    fn find_company(&mut self, dynamics: &Dynamics, roster: &AwakeSet, narrow: &Narrow, solvers: &Solvers) {
        for (meeting, touch) in narrow.meetings.iter().zip(&narrow.touches) {
            let [first, second] = meeting.places.map(|place| place as usize);
            for (own, other) in [(first, second), (second, first)] {
                if second < self.0.len() && self.0[own].own_speed.is_some() {
                    let [x, y, z, _] = touch.offset;
                    let arm = Vec3::from([x, y, z]).length() + roster.stances[own].radius;
                    let speed = |linear: Vec3, angular: Vec3| linear.length() + angular.length() * arm;
                    let body = &dynamics.bodies[roster.ids[other]];
                    let ended = body.is_dynamic().then(|| solvers.motion(other));
                    let after = ended.map_or(0.0, |motion| speed(motion.linear, motion.angular));
                    self.0[own].company =
                        max(self.0[own].company, max(speed(body.velocity, body.angular_velocity), after));
                }
            }
        }
    }
}
