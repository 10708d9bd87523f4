//! A trial from a seed.

mod characters;
mod machines;
mod props;
mod scenery;

use std::f64::consts::{PI, TAU};

use surefoot::math::sin_cos;
use surefoot::{Pose, Quat, Vec3};

use crate::site::Site;
use crate::trial::{Action, Body, Event, Trial};

const TICKS: u64 = 2400;
const RATES: [u32; 8] = [20, 30, 50, 60, 60, 90, 120, 240];
/// Half the width of a generated world, which is a closed room.
const ROOM: f64 = 10.0;
/// How far out half of the trials are, in metres.
const FAR: f64 = 1e9;
/// The layer of what walkers can climb.
const LADDERS: u64 = 4;

pub fn trial(seed: u64, site: Option<&Site>) -> Trial<'_> {
    let mut dice = Dice(fastrand::Rng::with_seed(seed));
    let (rate, frame) = (dice.pick(RATES), dice.frame());
    let (bodies, joints, characters, events) = Default::default();
    let mut author =
        Author { dice, trial: Trial { ticks: TICKS, rate, frame, site, bodies, joints, characters, events } };
    if site.is_none() {
        author.build_room();
    }
    author.add_characters();
    for _ in 0..author.dice.pick([0, 1, 3, 6]) {
        author.add_machine();
    }
    for _ in 0..author.dice.pick([0, 2, 5, 10]) {
        author.add_prop();
    }
    author.trial
}

struct Author<'a> {
    dice: Dice,
    trial: Trial<'a>,
}

impl Author<'_> {
    /// Returns its name.
    fn add_body(&mut self, noun: &str, position: Vec3, rotation: Quat, keys: &str) -> String {
        let (name, pose) = (format!("{noun} {}", self.trial.bodies.len()), Pose::new(position, rotation));
        let (velocity, spin) = (Vec3::ZERO, Vec3::ZERO);
        self.trial.bodies.push(Body { name: name.clone(), pose, velocity, spin, keys: keys.to_owned() });
        name
    }

    fn last_body(&mut self) -> &mut Body {
        self.trial.bodies.last_mut().expect("one was just added")
    }

    fn add_event(&mut self, tick: u64, target: &str, keys: String) {
        self.add_action(tick, target, Action::Plain(keys));
    }

    fn add_action(&mut self, tick: u64, target: &str, action: Action) {
        self.trial.events.push(Event { tick, every: None, target: target.to_owned(), action });
    }

    /// A place between two heights: over the room's floor, or in a level over that of a character near by.
    fn place(&mut self, lowest: f64, highest: f64) -> Vec3 {
        if self.trial.site.is_none() {
            return self.dice.place(lowest, highest);
        }
        let near = &self.trial.characters[self.dice.0.u32(..self.trial.characters.len() as u32) as usize];
        let floor = near.position - Vec3::Y * characters::drop_height(near.stance);
        floor + self.dice.within([-2.0, lowest, -2.0], [2.0, highest, 2.0])
    }

    /// A number of ticks that lasts between two times, in seconds.
    fn ticks_between(&mut self, least: f64, most: f64) -> u64 {
        (self.dice.between(least, most) * f64::from(self.trial.rate)).ceil() as u64
    }
}

fn text(vector: Vec3) -> String {
    format!("{:?}", vector.to_array())
}

struct Dice(fastrand::Rng);

impl Dice {
    /// In thousandths, so that scenes can be read and that flush fits happen.
    fn between(&mut self, low: f64, high: f64) -> f64 {
        ((low + (high - low) * self.0.f64()) * 1000.0).round() / 1000.0
    }

    fn within(&mut self, low: [f64; 3], high: [f64; 3]) -> Vec3 {
        [0, 1, 2].map(|axis| self.between(low[axis], high[axis])).into()
    }

    fn chance(&mut self, share: f64) -> bool {
        self.0.f64() < share
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.0.u32(..N as u32) as usize]
    }

    /// The usual value, or as often any in a range.
    fn usually(&mut self, usual: f64, low: f64, high: f64) -> f64 {
        if self.chance(0.5) { usual } else { self.between(low, high) }
    }

    fn place(&mut self, lowest: f64, highest: f64) -> Vec3 {
        self.within([1.0 - ROOM, lowest, 1.0 - ROOM], [ROOM - 1.0, highest, ROOM - 1.0])
    }

    /// A level unit vector, often along an axis.
    fn heading(&mut self) -> Vec3 {
        let (sine, cosine) = sin_cos(self.between(0.0, TAU));
        if self.chance(0.15) {
            self.pick([Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z])
        } else {
            Vec3::new(cosine, 0.0, sine)
        }
    }

    fn frame(&mut self) -> Pose {
        let (far, tilt) = (self.within([-1.0; 3], [1.0; 3]).normalize_or_zero() * FAR, self.lean(PI));
        let on_its_side = Quat::from_rotation_x(0.5 * PI);
        let rotation = self.pick([Quat::IDENTITY, Quat::IDENTITY, Quat::IDENTITY, on_its_side, tilt, tilt]);
        Pose::new(self.pick([Vec3::ZERO, far]), rotation)
    }

    fn yaw(&mut self) -> Quat {
        Quat::from_rotation_y(self.usually(0.0, 0.0, TAU))
    }

    fn lean(&mut self, most: f64) -> Quat {
        self.yaw() * Quat::from_rotation_x(self.usually(0.0, 0.0, most)) * self.yaw()
    }
}
