//! One walker, and the short legs of which every route is made. A leg plays as it would in a scene file, to the bit.

use anyhow::Result;
use surefoot::{Character, Controller, ControllerInput, MovementMode, NoBodies, Vec3, Walker};

use super::build::Build;
use super::terrain::Terrain;

/// The character moves alike at any tick rate, and a low one covers more ground.
pub const DT: f64 = 1.0 / 30.0;
/// A fall of ten seconds is out of the level, even if some stray triangle lies lower still.
const MOST_TICKS_IN_THE_AIR: u32 = 300;
/// A ladder of a minute is the longest.
const MOST_TICKS_CLIMBING: u32 = 1800;
/// A walker that falls at 1 m/s or more, and yet moves less than this in a tick, is wedged.
const WEDGED: f64 = 1e-4;

/// Walk for some ticks, perhaps jump, then let go and wait for the ground. A landing ends a jump at once.
/// A ladder or a ledge that it meets is followed to the end.
#[derive(Clone, Copy)]
pub struct Leg {
    pub velocity: Vec3,
    pub ticks: u32,
    pub jump_at: Option<u32>,
    /// It jumps again in the air so many times, each after so many ticks.
    again: (u32, u32),
}

/// What a player's hands do in one tick.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Input {
    pub walk: Vec3,
    pub jump: bool,
}

impl Leg {
    pub const STAND: Self = Self { velocity: Vec3::ZERO, ticks: 1, jump_at: None, again: (0, 0) };

    /// Covers `offset` exactly if nothing is in the way, at `speed` or a little less.
    pub fn walk(offset: Vec3, speed: f64) -> Self {
        let ticks = (offset.length() / (speed * DT)).ceil() as u32;
        Self { velocity: offset / (f64::from(ticks.max(1)) * DT), ticks, jump_at: None, again: (0, 0) }
    }

    /// A jump after `run_up` ticks, steered for as long as it takes to come down to its own height.
    pub fn jump(velocity: Vec3, run_up: u32, build: &Build) -> Self {
        let (rise, jumps) = (build.rise_time() / DT, build.jumps());
        let flight = (2.0 * rise * f64::from(jumps)).ceil() as u32;
        Self {
            velocity,
            ticks: run_up + flight + 1,
            jump_at: Some(run_up),
            again: (jumps - 1, (rise as u32).max(2)),
        }
    }

    fn input(&self, tick: u32) -> Input {
        let walk = if tick < self.ticks { self.velocity } else { Vec3::ZERO };
        let (times, ticks) = self.again;
        Input {
            walk,
            jump: self.jump_at.is_some_and(|first| (0..=times).any(|it| tick == first + it * ticks)),
        }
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
    controller: Controller,
    speed: f64,
}

impl Agent {
    pub fn new(build: &Build, position: Vec3) -> Result<Self> {
        Ok(Self {
            character: Character::new(build.character(position))?.with_shape(build.shape),
            controller: Controller::new(Walker::new(build.walker())?, build.reach())?,
            speed: build.speed,
        })
    }

    pub fn position(&self) -> Vec3 {
        self.character.position()
    }

    /// Plays a leg, and adds its ticks to `trail`.
    pub fn go(&mut self, leg: Leg, terrain: &Terrain, trail: &mut Vec<Step>) -> Result<Ending> {
        let (half_height, radius) = self.character.stance();
        let abyss = terrain.bounds.min.y - 2.0 * (half_height + radius);
        let (mut is_free, mut tick, mut climbed) = (false, 0, 0);
        while tick < leg.ticks + MOST_TICKS_IN_THE_AIR && climbed < MOST_TICKS_CLIMBING {
            let is_climbing = matches!(self.controller.mode(), MovementMode::Climb | MovementMode::Mantle);
            let onward = Input { walk: leg.velocity.normalize_or_zero() * self.speed, jump: false };
            let input = if is_climbing && tick > 0 { onward } else { leg.input(tick) };
            let request = self.controller.plan(ControllerInput::new(input.walk).with_jump(input.jump), DT)?;
            let report = self.character.move_by(&terrain.colliders, &NoBodies, request)?;
            self.controller.absorb(&report);
            trail.push(Step { input, position: self.position(), is_grounded: report.is_grounded() });
            if self.position().y < abyss {
                return Ok(Ending::OutOfTheLevel);
            }
            let is_pressed = is_climbing || self.controller.walker().velocity().y < -1.0;
            let is_wedged = is_pressed && report.displacement.length() < WEDGED;
            let is_down = report.is_grounded() && self.controller.mode() != MovementMode::Climb;
            if (leg.may_end(tick) || climbed > 0) && (is_down || is_wedged) {
                return Ok(Ending::AtRest);
            }
            is_free = report.contacts().is_empty() && !is_climbing;
            (tick, climbed) = (tick + u32::from(!is_climbing || tick == 0), climbed + u32::from(is_climbing));
        }
        Ok(if is_free { Ending::OutOfTheLevel } else { Ending::AtRest })
    }
}
