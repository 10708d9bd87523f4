//! A recording that can be watched at any tick.

use anyhow::Result;
use surefoot::{Command, Recording, Replay, SIMULATION_REVISION, Snapshot};

/// Going back costs a replay from the last keyframe, so the ticks just before the one wanted are kept as well.
const LOOK_BEHIND: usize = 60;

pub(crate) struct Playback<'a> {
    replay: Replay<'a>,
    /// In order, and each once. A recording with restores can skip some.
    ticks: Vec<u64>,
    at: usize,
    now: Snapshot,
    /// The states that lead up to `now`.
    trail: Vec<Snapshot>,
    pub dt: f64,
}

impl<'a> Playback<'a> {
    pub fn new(recording: &'a Recording) -> Result<Self> {
        let mut ticks: Vec<u64> = recording.ticks().map(|checkpoint| checkpoint.tick).collect();
        ticks.sort_unstable();
        ticks.dedup();
        let is_verifiable = recording.revision() == SIMULATION_REVISION;
        let replay = if is_verifiable { recording.replay() } else { recording.replay_unverified() };
        // The first keyframe is often an empty world, which the first tick's commands fill.
        let (mut replay, mut dt) = (replay?, 1.0 / 60.0);
        let first = replay.step_with(|command, _| {
            if let Command::Step { dt: length, .. } = command {
                dt = *length;
            }
        })?;
        let now = replay.simulation().snapshot();
        if first.is_none() {
            ticks.push(now.tick());
        }
        let at = ticks.partition_point(|&tick| tick < now.tick());
        Ok(Self { replay, ticks, at, now, trail: vec![], dt })
    }

    pub fn is_verified(&self) -> bool {
        self.replay.is_verified()
    }

    pub fn state(&self) -> &Snapshot {
        &self.now
    }

    /// The place on the timeline, and the last place.
    pub fn place(&self) -> (usize, usize) {
        (self.at, self.ticks.len() - 1)
    }

    /// Goes to a place on the timeline, or to its end. After an error it is where it was.
    pub fn go_to(&mut self, place: usize) -> Result<()> {
        let place = place.min(self.ticks.len() - 1);
        if place > self.at {
            self.now = self.fetch(place)?;
            self.trail.clear();
        } else if place < self.at {
            match self.trail.len().checked_sub(self.at - place) {
                Some(index) => self.trail.truncate(index + 1),
                None => {
                    let wanted = place.saturating_sub(LOOK_BEHIND)..=place;
                    self.trail = wanted.map(|place| self.fetch(place)).collect::<Result<_>>()?;
                }
            }
            self.now = self.trail.pop().expect("the trail ends at the place");
        }
        self.at = place;
        Ok(())
    }

    fn fetch(&mut self, place: usize) -> Result<Snapshot> {
        self.replay.seek(self.ticks[place])?;
        Ok(self.replay.simulation().snapshot())
    }
}
