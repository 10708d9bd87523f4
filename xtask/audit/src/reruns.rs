//! The checks that need no other build.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use surefoot::scene::{Runner, Saved};
use surefoot::{JournalOptions, MemorySink, Recording, World};
use surefoot_probe::play;

use crate::reference::Reference;
use crate::wrong_input;

/// A rollback runs from one to this many ticks ahead.
const MOST_TICKS_AHEAD: usize = 4;
/// How many cold runs go on to the end of the scene, for what takes time to show.
const LONG_COLD_RUNS: usize = 6;

/// It takes no snapshot, so unlike the straight run it changes its pages in place.
pub fn twice(reference: &Reference) -> Result<()> {
    let mut runner = start(reference)?;
    ticks(reference).try_for_each(|_| advance(reference, &mut runner))
}

pub fn rollback(reference: &Reference) -> Result<()> {
    let mut runner = start(reference)?;
    for tick in ticks(reference) {
        let saved = runner.save();
        wrong_input::apply(&mut runner, tick);
        // The wrong input may have spoiled the script's next event.
        let _ = (0..=tick % MOST_TICKS_AHEAD).try_for_each(|_| play::tick(&mut runner));
        runner.restore(&saved)?;
        reference.expect_state(tick, runner.world()).context("just after the restore")?;
        advance(reference, &mut runner)?;
    }
    Ok(())
}

pub fn cold(reference: &Reference) -> Result<()> {
    let (mut straight, mut resumed) = (start(reference)?, start(reference)?);
    let Range { end, .. } = ticks(reference);
    for tick in 0..end {
        let stop = if tick % end.div_ceil(LONG_COLD_RUNS) == 0 { end } else { tick + 1 };
        resume(reference, &mut resumed, &straight.save().to_bytes()?, tick..stop)
            .with_context(|| format!("resumed before tick {tick}"))?;
        play::tick(&mut straight)?;
    }
    Ok(())
}

fn resume(reference: &Reference, runner: &mut Runner, bytes: &[u8], mut ticks: Range<usize>) -> Result<()> {
    *runner.world_mut() = World::default();
    runner.restore(&Saved::from_bytes(bytes)?)?;
    reference.expect_state(ticks.start, runner.world())?;
    ticks.try_for_each(|_| advance(reference, runner))
}

pub fn replay(reference: &Reference) -> Result<()> {
    let recording = record(reference)?;
    let mut replay = recording.replay()?;
    for tick in ticks(reference) {
        let step = replay.step();
        // Ahead of the replay's own error, which has only the hashes.
        reference.expect(tick + 1, replay.simulation())?;
        step?;
    }
    ensure!(replay.step()?.is_none(), "the recording is longer than the run");
    Ok(())
}

fn record(reference: &Reference) -> Result<Recording> {
    let (sink, mut world) = (MemorySink::default(), World::default());
    world.record(sink.clone(), JournalOptions::default())?;
    let mut runner = Runner::with_world(&reference.scene, world)?;
    ticks(reference).try_for_each(|_| advance(reference, &mut runner)).context("while recording")?;
    runner.world_mut().finish_recording()?;
    Ok(Recording::from_bytes(sink.bytes())?)
}

fn ticks(reference: &Reference) -> Range<usize> {
    0..reference.moments.len() - 1
}

fn start(reference: &Reference) -> Result<Runner> {
    let runner = Runner::new(&reference.scene)?;
    reference.expect(0, runner.world()).map(|()| runner)
}

/// Plays a tick, and checks it.
fn advance(reference: &Reference, runner: &mut Runner) -> Result<()> {
    play::tick(runner)?;
    reference.expect(runner.ticks_played().try_into()?, runner.world())
}
