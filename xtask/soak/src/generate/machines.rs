//! Kinematic bodies. They heed nothing in their way, so they also shove and crush.

use surefoot::{Pose, Quat, Vec3};

use super::{Author, text};
use crate::trial::{Action, Event};

fn part(center: Vec3, half: Vec3) -> String {
    format!("{{ position = {}, shape.box = {} }}", text(center), text(half))
}

impl Author<'_> {
    pub(super) fn add_machine(&mut self) {
        let machines: [fn(&mut Self); 5] =
            [Self::add_platform, Self::add_platform, Self::add_press, Self::add_gate, Self::add_train];
        self.dice.pick(machines)(self);
    }

    /// A ferry, a lift or a carousel.
    fn add_platform(&mut self) {
        let half = self.dice.within([0.8, 0.02, 0.8], [2.5, 0.3, 2.5]);
        let pose = Pose::new(self.place(0.0, 0.2), self.dice.lean(0.3));
        let name = self.add_kinematic("platform", pose, &[part(Vec3::ZERO, half)]);
        self.last_body().spin = Vec3::Y * self.dice.usually(0.0, -1.5, 1.5);
        let heading = self.dice.heading();
        let way = self.dice.pick([Vec3::Y, heading, Vec3::ZERO]) * self.dice.between(0.5, 5.0);
        self.shuttle(&name, "velocity", way);
    }

    /// It comes down to the floor or near it, or sweeps across.
    fn add_press(&mut self) {
        let (thickness, stroke) = (self.dice.pick([0.02, 0.2, 0.6]), self.dice.between(2.0, 4.0));
        let (yaw, gap) = (self.dice.yaw(), self.dice.usually(0.0, 0.0, 1.0));
        let (half, height, way) = if self.dice.chance(0.5) {
            (Vec3::new(1.5, thickness, 1.5), gap + thickness + stroke, -Vec3::Y)
        } else {
            (Vec3::new(thickness, 1.5, 1.5), 1.5, yaw * Vec3::X)
        };
        let pose = Pose::new(self.place(height, height), yaw);
        let name = self.add_kinematic("press", pose, &[part(Vec3::ZERO, half)]);
        self.shuttle(&name, "velocity", way * stroke);
    }

    /// A door that a machine swings.
    fn add_gate(&mut self) {
        let half = Vec3::new(self.dice.between(0.5, 1.5), 1.2, self.dice.pick([0.01, 0.05]));
        let pose = Pose::new(self.place(half.y, half.y), self.dice.yaw());
        let name = self.add_kinematic("gate", pose, &[part(Vec3::X * half.x, half)]);
        let angle = self.dice.between(1.0, 3.0);
        self.shuttle(&name, "angular_velocity", Vec3::Y * angle);
    }

    /// A low wagon with a wall at each end, and often a roof.
    fn add_train(&mut self) {
        let (length, yaw): (f64, Quat) = (self.dice.between(1.5, 3.0), self.dice.yaw());
        let wall = |x: f64| part(Vec3::new(x, 1.3, 0.0), Vec3::new(0.05, 1.3, 1.5));
        let deck = |y: f64| part(Vec3::Y * y, Vec3::new(length, 0.05, 1.5));
        let parts = [deck(0.0), wall(length), wall(-length), deck(2.6)];
        let (pose, count) = (Pose::new(self.place(0.06, 0.06), yaw), self.dice.pick([3, 4]));
        let name = self.add_kinematic("train", pose, &parts[..count]);
        let way = yaw * Vec3::X * self.dice.between(3.0, 10.0);
        self.shuttle(&name, "velocity", way);
    }

    fn add_kinematic(&mut self, noun: &str, Pose { position, rotation }: Pose, parts: &[String]) -> String {
        self.add_body(
            noun,
            position,
            rotation,
            &format!("type = 'kinematic', collider = [{}]", parts.join(", ")),
        )
    }

    /// Sends it a way and back for ever, often with a rest at each end.
    fn shuttle(&mut self, name: &str, key: &'static str, way: Vec3) {
        let (leg, rest) =
            (self.ticks_between(0.4, 3.0), self.dice.pick([0, 1]) * self.ticks_between(0.2, 2.0));
        let velocity = way * (f64::from(self.trial.rate) / leg as f64);
        for (start, velocity) in [(0, velocity), (leg + rest, -velocity)] {
            let stop = (rest > 0).then_some((start + leg, Vec3::ZERO));
            for (tick, velocity) in stop.into_iter().chain([(start, velocity)]) {
                let (every, action) = (Some(2 * (leg + rest)), Action::Vector(key, velocity));
                self.trial.events.push(Event { tick, every, target: name.to_owned(), action });
            }
        }
    }
}
