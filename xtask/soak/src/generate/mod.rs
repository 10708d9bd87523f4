//! A trial from a seed.

mod characters;
mod movers;
mod scenery;

use std::f64::consts::TAU;

use surefoot::math::sin_cos;
use surefoot::{Quat, Vec3};

use crate::site::Site;
use crate::trial::{Body, Event, Trial};

const TICKS: u64 = 2400;
const RATES: [u32; 8] = [20, 30, 50, 60, 60, 90, 120, 240];
/// Half the width of a generated world, which is a closed room.
const ROOM: f64 = 10.0;

pub fn trial(seed: u64, site: Option<&Site>) -> Trial<'_> {
    let mut dice = Dice(fastrand::Rng::with_seed(seed));
    let rate = dice.pick(RATES);
    let trial =
        Trial { ticks: TICKS, rate, site, bodies: Vec::new(), characters: Vec::new(), events: Vec::new() };
    let mut author = Author { dice, trial };
    if site.is_none() {
        author.build_room();
        // A character is held to the most when nothing moves near it.
        if author.dice.chance(0.5) {
            author.add_movers();
        }
    }
    author.add_characters();
    author.trial
}

struct Author<'a> {
    dice: Dice,
    trial: Trial<'a>,
}

impl Author<'_> {
    /// Returns its name.
    fn add_body(&mut self, noun: &str, position: Vec3, rotation: Quat, keys: &str) -> String {
        let name = format!("{noun} {}", self.trial.bodies.len());
        let keys = format!("position = {}, rotation = {:?}, {keys}", text(position), rotation.to_array());
        self.trial.bodies.push(Body { name: name.clone(), keys });
        name
    }

    fn add_event(&mut self, tick: u64, target: &str, keys: String) {
        self.trial.events.push(Event { tick, target: target.to_owned(), keys });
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

    fn yaw(&mut self) -> Quat {
        Quat::from_rotation_y(self.usually(0.0, 0.0, TAU))
    }

    fn lean(&mut self, most: f64) -> Quat {
        self.yaw() * Quat::from_rotation_x(self.usually(0.0, 0.0, most)) * self.yaw()
    }
}
