//! How the audit plays a scene. A script moves its characters one at a time, which never reaches the threads
//! behind a batch, so a few ticks with a batch follow its end.

use surefoot::scene::{Runner, Scene, SceneError};
use surefoot::{Error, Move, Vec3, World};

const BATCH_TICKS: u64 = 8;
/// Long enough for neighbours to meet, so that one move spoils the plan of another.
const STRIDE: f64 = 0.25;

/// How many ticks the audit plays.
pub fn length(scene: &Scene) -> u64 {
    scene.ticks().saturating_add(BATCH_TICKS)
}

/// Plays one tick.
pub fn tick(runner: &mut Runner) -> Result<(), SceneError> {
    batch(runner);
    runner.tick()
}

/// Plays the batch that comes before a tick, if one does, and returns its refusals.
pub(crate) fn batch(runner: &mut Runner) -> Vec<Error> {
    if runner.is_finished() { huddle(runner.world_mut()) } else { Vec::new() }
}

/// Moves every kinematic character towards the first, in one batch.
fn huddle(world: &mut World) -> Vec<Error> {
    let Some(center) = world.characters().next().map(|(_, first)| first.position()) else {
        return Vec::new();
    };
    let stride = |from: Vec3| Move::from((center - from).normalize_or_zero() * STRIDE);
    let moves: Vec<_> =
        world.characters().map(|(id, character)| (id, stride(character.position()))).collect();
    let mut reports = Vec::new();
    world.move_characters(&moves, &mut reports);
    reports.into_iter().filter_map(Result::err).collect()
}
