//! Plays a scene, and holds each tick of each character to the rules.

mod flat;
mod geometry;
mod rules;
mod sighting;
mod solid;

use std::fmt::{self, Display};

use anyhow::Result;
use surefoot::Vec3;
use surefoot::scene::{CharacterKind, Runner, Scene};

use self::geometry::Geometry;
pub use self::rules::Rule;
use self::rules::Tick;
use self::sighting::{Memory, Sighting};

/// A character that has fallen this far below everything, in metres, is no longer judged or counted.
const ABYSS: f64 = 3.0;

#[derive(Debug)]
pub struct Fault {
    pub rule: Rule,
    pub tick: u64,
    name: String,
    from: Vec3,
    to: Vec3,
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, tick, name, from, to } = self;
        write!(f, "tick {tick}: {name} {rule}, going from {from:.4} to {to:.4}")
    }
}

/// The moves judged, by the kind of character.
#[derive(Default)]
pub struct Tally {
    kinematic: u64,
    motor: u64,
    floating: u64,
}

impl Tally {
    pub fn total(&self) -> u64 {
        self.kinematic + self.motor + self.floating
    }

    fn count(&mut self, kind: CharacterKind) {
        *match kind {
            CharacterKind::Motor => &mut self.motor,
            CharacterKind::Floating => &mut self.floating,
            _ => &mut self.kinematic,
        } += 1;
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kinematic, motor, floating } = self;
        write!(f, "{} moves ({kinematic} kinematic, {motor} motor, {floating} floating)", self.total())
    }
}

/// Returns the first fault. The scene's characters must all be there from the start, with +y up.
pub fn play(scene: &Scene, tally: &mut Tally) -> Result<Option<Fault>> {
    let mut runner = Runner::new(scene)?;
    let geometry = Geometry::of(runner.world());
    let mut records: Vec<_> =
        Sighting::of_all(&runner, &geometry).map(|seen| (seen, Memory::default())).collect();
    while !runner.is_finished() && records.iter().any(|(seen, _)| seen.position.y > geometry.bottom - ABYSS) {
        runner.tick()?;
        for (number, (after, (before, memory))) in
            Sighting::of_all(&runner, &geometry).zip(&mut records).enumerate()
        {
            if before.position.y > geometry.bottom - ABYSS {
                tally.count(after.kind);
                let (world, dt) = (runner.world(), scene.dt());
                let tick = Tick { world, geometry: &geometry, dt, before, after: &after, memory: *memory };
                if let Some(rule) = tick.broken_rule() {
                    let name = runner.characters().nth(number).map_or("", |actor| actor.name).to_owned();
                    let (from, to) = (before.position, after.position);
                    return Ok(Some(Fault { rule, tick: runner.ticks_played() - 1, name, from, to }));
                }
                *memory = tick.remembered();
            }
            *before = after;
        }
    }
    Ok(None)
}
