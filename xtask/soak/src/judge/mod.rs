//! Plays a scene, and holds each tick of each character and each body to the rules.

mod fault;
mod figure;
mod flat;
mod geometry;
mod kinematic;
mod massive;
mod restore;
mod sighting;
mod solid;
mod tally;
mod tick;
mod train;

use anyhow::Result;
use surefoot::scene::{Runner, Scene};

pub use self::fault::{Fault, Rule};
use self::geometry::Geometry;
use self::restore::Restore;
use self::sighting::Moment;
pub use self::tally::Tally;
use self::tick::{Memory, Tick};
use self::train::Train;

/// What has fallen this far below everything, in metres, is no longer judged or counted.
const ABYSS: f64 = 3.0;

/// Whether parts of the scene are also played from a restore, and on a train.
#[derive(Clone, Copy, PartialEq)]
pub enum Twins {
    With,
    Without,
}

/// Returns the first fault. The scene's objects must all be there from the start, and its characters' `up` against gravity.
pub fn play(scene: &Scene, twins: Twins, tally: &mut Tally) -> Result<Option<Fault>> {
    let mut runner = Runner::new(scene)?;
    let geometry = Geometry::of(runner.world());
    let mut twins =
        if twins == Twins::With { Some((Restore::new(&runner), Train::new(scene)?)) } else { None };
    let mut before = Moment::of(&runner, &geometry, None);
    let mut memories = vec![Memory::default(); before.sightings.len()];
    let mut is_anyone_left = true;
    while !runner.is_finished() && is_anyone_left {
        runner.tick()?;
        let (after, world, dt) = (Moment::of(&runner, &geometry, Some(&before)), runner.world(), scene.dt());
        is_anyone_left = false;
        for ((old, new), memory) in before.sightings.iter().zip(&after.sightings).zip(&mut memories) {
            if old.position.dot(geometry.up) < geometry.bottom - ABYSS {
                continue;
            }
            is_anyone_left |= new.kind.is_some() || before.sightings[0].kind.is_none();
            tally.count(new);
            let tick = Tick::new((world, &geometry, dt), [&before, &after], [old, new]).with_memory(*memory);
            if let Some(rule) = tick.broken_rule() {
                let detail = format!("going from {:.4} to {:.4}", old.position, new.position);
                return Ok(Some(Fault::new(rule, &runner, Some(new.body), detail)));
            }
            *memory = tick.remembered;
        }
        if let Some((restore, train)) = &mut twins
            && let Some(fault) = restore.check(&runner, tally)?.or(train.check(&runner, &geometry, tally)?)
        {
            return Ok(Some(fault));
        }
        before = after;
    }
    Ok(None)
}
