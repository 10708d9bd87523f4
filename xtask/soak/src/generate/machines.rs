//! Platforms and crates.

use surefoot::Vec3;

use super::{Author, text};

impl Author<'_> {
    pub(super) fn add_movers(&mut self) {
        for _ in 0..self.dice.0.u32(1..4) {
            self.add_platform();
        }
        for _ in 0..self.dice.0.u32(..6) {
            let keys = format!("type = 'dynamic', mass = {:?}, ", self.dice.between(5.0, 200.0));
            let (position, rotation, shape) =
                (self.dice.place(3.0, 6.0), self.dice.lean(3.0), self.convex_shape(0.6));
            self.add_body("crate", position, rotation, &(keys + &shape));
        }
    }

    /// A ferry, a lift or a carousel. It heeds nothing in its way, so it also shoves and crushes.
    fn add_platform(&mut self) {
        let half = self.dice.within([0.8, 0.05, 0.8], [2.5, 0.3, 2.5]);
        let spin = Vec3::Y * self.dice.usually(0.0, -1.5, 1.5);
        let keys =
            format!("type = 'kinematic', angular_velocity = {}, shape.box = {}", text(spin), text(half));
        let (position, rotation) = (self.dice.place(0.0, 0.2), self.dice.lean(0.3));
        let name = self.add_body("platform", position, rotation, &keys);

        let heading = self.dice.heading();
        let velocity = self.dice.pick([Vec3::Y, heading, Vec3::ZERO]) * self.dice.between(0.3, 3.0);
        let leg = self.ticks_between(0.5, 2.0);
        for (tick, velocity) in [(0, velocity), (leg, -velocity)] {
            self.add_event(tick, &name, format!("every = {}, velocity = {}", 2 * leg, text(velocity)));
        }
    }
}
