//! Ladders.

use surefoot_math::Vec3;

use super::{Action, Controller};
use crate::Move;
use crate::motion::HEAD_ON;
use crate::survey::{Carrier, Ladder, Survey, Wall};

impl Controller {
    pub(super) fn reach_for_ladder(&mut self) {
        let is_entered = |ladder: Ladder| ladder.is_touched && self.approach(&ladder) > HEAD_ON;
        if !self.shuns_ladder && self.around.ladder.is_some_and(is_entered) {
            self.action = Action::Climb;
        }
    }

    pub(super) fn plan_climb(&mut self, ladder: &Ladder, wanted: Vec3, dt: f64) -> (Move, Option<Carrier>) {
        let (up, speed) = (self.up(), self.abilities.climb_speed);
        let upward = up.across(ladder.normal).normalize_or_zero();
        let velocity = match self.approach(ladder) {
            HEAD_ON.. if ladder.goes_on => upward * speed,
            HEAD_ON.. => Vec3::ZERO,
            approach if approach < -HEAD_ON => -upward * speed,
            _ => wanted.across(up).across(self.outward(ladder)).clamp_length(speed),
        };
        let mut request = self.walker.glide(velocity, dt).with_stairs(false).with_push(false);
        request.displacement -= ladder.normal * ladder.gap;
        (request, Some(ladder.carrier))
    }

    /// It lets go on the ground unless it is going up, and where it has gone sideways past the ladder's edge.
    pub(super) fn keeps_climbing(&self, survey: &Survey, planned: Vec3) -> bool {
        self.around.ladder.filter(|_| survey.carrier.is_some()).is_some_and(|ladder| {
            let is_sidling = planned != Vec3::ZERO && self.approach(&ladder).abs() <= HEAD_ON;
            (!self.walker.is_grounded() || self.approach(&ladder) > HEAD_ON)
                && (ladder.is_faced || !is_sidling)
        })
    }

    /// It drops, or with a wall jump it leaps.
    pub(super) fn jump_off_ladder(&mut self) {
        self.walker.velocity = Vec3::ZERO;
        if let Some((ladder, speeds)) = self.around.ladder.zip(self.abilities.wall_jump) {
            self.kick_off(
                &Wall { outward: self.outward(&ladder), velocity: ladder.carrier.velocity },
                speeds,
            );
        }
        self.walker.timer.spend_press();
        self.let_go();
    }

    /// The cosine between its heading and the way into the ladder.
    pub(super) fn approach(&self, ladder: &Ladder) -> f64 {
        -self.heading.dot(self.outward(ladder))
    }

    fn outward(&self, ladder: &Ladder) -> Vec3 {
        ladder.normal.across(self.up()).normalize_or_zero()
    }
}
