//! On foot and in the air: braking, grip, wall slides, wall jumps and air jumps.

use surefoot_math::Vec3;

use super::{Action, Controller, MovementMode};
use crate::Move;
use crate::survey::Wall;

/// A heading goes into a wall, and not along it, past this cosine.
const PRESSING: f64 = 0.1;

impl Controller {
    pub(super) fn plan_walk(&mut self, wanted: Vec3, dt: f64) -> Move {
        let (abilities, is_grounded) = (&self.abilities, self.walker.is_grounded());
        let braking = if is_grounded { abilities.ground_braking } else { abilities.air_braking };
        let mut rate = braking.filter(|_| self.heading == Vec3::ZERO).unwrap_or(self.walker.acceleration());
        if let Some((friction, needed)) =
            self.around.friction.zip(abilities.grip_friction).filter(|(has, needs)| has < needs)
        {
            rate *= friction / needed;
        }
        let slide = self.pressed_wall().zip(abilities.wall_slide_speed);
        let least_rise = slide.map_or(f64::MIN, |(wall, speed)| self.relative(&wall).dot(self.up()) - speed);
        self.walker.stride(wanted, rate, least_rise, dt)
    }

    pub(super) fn absorb_walk(&mut self) {
        if self.walker.is_grounded() || self.action != Action::Walk {
            (self.air_jumps_spent, self.last_wall) = (0, None);
        }
        self.shuns_ladder &= !self.walker.is_grounded() && self.around.ladder.is_some();
    }

    pub(super) fn mode_on_foot(&self) -> MovementMode {
        let falls_along = |wall: Wall| (self.walker.velocity - self.relative(&wall)).dot(self.up()) <= 0.0;
        match self.walker.is_grounded() {
            true => MovementMode::Ground,
            false if self.abilities.uses_walls() && self.pressed_wall().is_some_and(falls_along) => {
                MovementMode::Wall
            }
            false if self.walker.is_sliding() => MovementMode::Slide,
            false => MovementMode::Air,
        }
    }

    pub(super) fn age_wall(&mut self, dt: f64) {
        let grace = self.walker.settings().jump_timing.coyote_time * (1.0 + 1e-9);
        let older = self.last_wall.map(|(wall, age)| (wall, age + dt)).filter(|&(_, age)| age <= grace);
        self.last_wall = self.around.wall.map(|wall| (wall, 0.0)).or(older);
    }

    /// Spends a fresh press that found no ground, if it can.
    pub(super) fn jump_in_the_air(&mut self) -> bool {
        if let Some(((wall, _), speeds)) = self.last_wall.zip(self.abilities.wall_jump) {
            self.kick_off(&wall, speeds);
        } else if self.air_jumps_spent < self.abilities.air_jumps {
            self.air_jumps_spent += 1;
            self.walker.take_off(self.walker.settings().jump_speed);
        } else {
            return false;
        }
        self.walker.timer.spend_press();
        true
    }

    pub(super) fn kick_off(&mut self, wall: &Wall, [out, rise]: [f64; 2]) {
        let (up, frame) = (self.up(), self.relative(wall));
        let along = (self.walker.velocity - frame).across(up).across(wall.outward);
        self.walker.velocity = frame + along + wall.outward * out + up * rise;
        (self.last_wall, self.around.wall) = (None, None);
    }

    fn pressed_wall(&self) -> Option<Wall> {
        self.around
            .wall
            .filter(|wall| !self.walker.is_grounded() && self.heading.dot(wall.outward) < -PRESSING)
    }

    /// A wall's velocity in the walker's own frame.
    fn relative(&self, wall: &Wall) -> Vec3 {
        wall.velocity - self.walker.ground_velocity
    }
}
