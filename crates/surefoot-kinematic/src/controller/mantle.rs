//! Getting onto a ledge, or off a ladder at its top: up, and then across.

use serde::{Deserialize, Serialize};
use surefoot_core::State;
use surefoot_math::{Vec3, min};

use super::{Action, Controller};
use crate::Move;
use crate::motion::HEAD_ON;
use crate::survey::{Carrier, Ledge, Survey};

/// A move that makes less than this share of its way has found it closed.
const OPEN: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
pub(super) struct Mantle {
    /// What is left of it after the move that is planned.
    way: Ledge,
    /// That move.
    stride: Vec3,
    /// The velocity that it walks on with.
    exit: Vec3,
    pub is_from_ladder: bool,
}

impl Mantle {
    pub fn left(&self, up: Vec3) -> Vec3 {
        up * self.way.rise + self.way.across
    }
}

impl Controller {
    pub(super) fn reach_for_ledge(&mut self) {
        let is_ahead = |ledge: &Ledge| self.heading.dot(ledge.across.normalize_or_zero()) > HEAD_ON;
        let can_reach = match self.action {
            Action::Climb => true,
            Action::Swim => self.around.water.is_some_and(|water| water.is_at_surface),
            _ => !self.walker.is_grounded(),
        };
        let is_from_ladder = self.action == Action::Climb;
        if let Some(way) = self.around.ledge.filter(is_ahead)
            && can_reach
            && (is_from_ladder || self.abilities.mantle_height > 0.0)
        {
            self.action =
                Action::Mantle(Mantle { way, stride: Vec3::ZERO, exit: Vec3::ZERO, is_from_ladder });
        }
    }

    pub(super) fn plan_mantle(
        &mut self,
        mut mantle: Mantle,
        wanted: Vec3,
        dt: f64,
    ) -> (Move, Option<Carrier>) {
        let speed =
            if mantle.is_from_ladder { self.abilities.climb_speed } else { self.abilities.mantle_speed };
        let (way, up) = (&mut mantle.way, self.up());
        // Never both in one move, which would cut the corner.
        if way.rise > 0.0 {
            let rise = min(way.rise, speed * dt);
            (mantle.stride, way.rise) = (up * rise, way.rise - rise);
        } else {
            mantle.stride = way.across.clamp_length(speed * dt);
            way.across -= mantle.stride;
        }
        mantle.exit = wanted.across(up).clamp_length(speed);
        self.action = Action::Mantle(mantle);
        (self.walker.glide(mantle.stride / dt, dt).with_stairs(false), Some(mantle.way.carrier))
    }

    /// What is left of it, unless it is over or the way has closed.
    pub(super) fn absorb_mantle(&mut self, mantle: Mantle, survey: &Survey) -> Option<Mantle> {
        let is_open = survey.made.dot(mantle.stride) >= OPEN * mantle.stride.length_squared();
        match survey.carrier.filter(|_| is_open) {
            Some(carrier) if mantle.way.across != Vec3::ZERO => {
                Some(Mantle { way: Ledge { carrier, ..mantle.way }, ..mantle })
            }
            carrier => {
                self.walker.velocity = carrier.map_or(Vec3::ZERO, |_| mantle.exit);
                self.around.ledge = None;
                None
            }
        }
    }
}
