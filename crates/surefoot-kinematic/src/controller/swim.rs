//! Swimming.

use surefoot_math::{Vec3, max};

use super::{Action, Controller};
use crate::Move;
use crate::survey::{Carrier, Water};

/// The rate, per second, at which the water brings it to the velocity that it wants. A dive goes in by its speed over this.
const RESPONSE: f64 = 8.0;
/// A centre that is no deeper than this, in metres, is at the surface.
const AWASH: f64 = 1e-3;

impl Controller {
    pub(super) fn plan_swim(&mut self, water: &Water, wanted: Vec3, dt: f64) -> (Move, Option<Carrier>) {
        let (up, speed) = (self.up(), self.abilities.swim_speed.unwrap_or_default());
        let stroke = if wanted == Vec3::ZERO { up * speed } else { wanted.clamp_length(speed) };
        let velocity = (self.world_velocity() - water.velocity)
            .lerp(stroke + water.flow, RESPONSE * dt / (1.0 + RESPONSE * dt));
        let velocity = velocity - up * max(velocity.dot(up) - water.depth / dt, 0.0);
        // A step takes along whoever touches the bottom.
        let frame = if self.walker.is_grounded() { self.walker.ground_velocity } else { water.velocity };
        let request = self.walker.glide(velocity + (water.velocity - frame), dt);
        (request, Some(Carrier { velocity: frame, ..Carrier::default() }))
    }

    /// A jump goes on through the surface. A swimmer stays one at the surface, until it has ground there.
    pub(super) fn swims(&self) -> bool {
        let is_leaping = self.walker.timer.is_jumping() && self.walker.velocity.dot(self.up()) > 0.0;
        let floats = self.action == Action::Swim && !self.walker.is_grounded();
        !is_leaping && self.around.water.is_some_and(|water| floats || water.depth > AWASH)
    }
}
