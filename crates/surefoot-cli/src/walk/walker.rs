//! One walker, and the short legs of which every route is made. A leg plays as it would in a scene file, to the bit.

use anyhow::Result;
use surefoot::{Character, NoBodies, Vec3, Walker};

use super::build::Build;
use super::terrain::Terrain;

/// The character moves alike at any tick rate, and a low one covers more ground.
pub const DT: f64 = 1.0 / 30.0;
/// A fall of ten seconds is out of the level, even if some stray triangle lies lower still.
const MOST_TICKS_IN_THE_AIR: u32 = 300;
/// A walker that falls at 1 m/s or more, and yet moves less than this in a tick, is wedged.
const WEDGED: f64 = 1e-4;

/// Walk for some ticks, perhaps jump, then let go and wait for the ground. A landing ends a jump at once.
#[derive(Clone, Copy)]
pub struct Leg {
    pub velocity: Vec3,
    pub ticks: u32,
    pub jump_at: Option<u32>,
}

/// What a player's hands do in one tick.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Input {
    pub walk: Vec3,
    pub jump: bool,
}

impl Leg {
    pub const STAND: Self = Self { velocity: Vec3::ZERO, ticks: 1, jump_at: None };

    /// Covers `offset` exactly if nothing is in the way, at `speed` or a little less.
    pub fn walk(offset: Vec3, speed: f64) -> Self {
        let ticks = (offset.length() / (speed * DT)).ceil() as u32;
        Self { velocity: offset / (f64::from(ticks.max(1)) * DT), ticks, jump_at: None }
    }

    /// A jump after `run_up` ticks, steered for as long as it takes to come down to its own height.
    pub fn jump(velocity: Vec3, run_up: u32, build: &Build) -> Self {
        let settings = build.walker();
        let flight = (2.0 * settings.jump_speed / settings.gravity / DT).ceil() as u32;
        Self { velocity, ticks: run_up + flight + 1, jump_at: Some(run_up) }
    }

    fn input(&self, tick: u32) -> Input {
        let walk = if tick < self.ticks { self.velocity } else { Vec3::ZERO };
        Input { walk, jump: self.jump_at == Some(tick) }
    }

    fn may_end(&self, tick: u32) -> bool {
        self.jump_at.map_or(tick + 1 >= self.ticks, |jump| tick > jump)
    }
}

/// One tick of a leg.
pub struct Step {
    pub input: Input,
    /// The capsule's centre after it.
    pub position: Vec3,
    pub is_grounded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// On the ground, or wedged above it.
    AtRest,
    OutOfTheLevel,
}

#[derive(Clone)]
pub struct Agent {
    pub character: Character,
    walker: Walker,
}

impl Agent {
    pub fn new(build: &Build, position: Vec3) -> Result<Self> {
        Ok(Self {
            character: Character::new(build.character(position))?,
            walker: Walker::new(build.walker())?,
        })
    }

    pub fn position(&self) -> Vec3 {
        self.character.position()
    }

    /// Plays a leg, and adds its ticks to `trail`.
    pub fn go(&mut self, leg: Leg, terrain: &Terrain, trail: &mut Vec<Step>) -> Result<Ending> {
        let (half_height, radius) = self.character.stance();
        let abyss = terrain.bounds.min.y - 2.0 * (half_height + radius);
        let mut is_free = false;
        for tick in 0..leg.ticks + MOST_TICKS_IN_THE_AIR {
            let input = leg.input(tick);
            let request = self.walker.plan(input.walk, input.jump, DT)?;
            let report = self.character.move_by(&terrain.colliders, &NoBodies, request)?;
            self.walker.absorb(&report);
            trail.push(Step { input, position: self.position(), is_grounded: report.is_grounded() });
            if self.position().y < abyss {
                return Ok(Ending::OutOfTheLevel);
            }
            let is_wedged = self.walker.velocity().y < -1.0 && report.displacement.length() < WEDGED;
            if leg.may_end(tick) && (report.is_grounded() || is_wedged) {
                return Ok(Ending::AtRest);
            }
            is_free = report.contacts().is_empty();
        }
        Ok(if is_free { Ending::OutOfTheLevel } else { Ending::AtRest })
    }
}
