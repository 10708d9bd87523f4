use std::fmt;

use crate::format::block;
use crate::recording::Entry;
use crate::{Checkpoint, FileError, Recording, ReplayError, Simulation};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Verified,
    Unverified,
}

/// Runs a [`Recording`] again, and checks each hash on the way, unless it is
/// [unverified](Recording::replay_unverified).
pub struct Replay<'a, S: Simulation> {
    recording: &'a Recording<S>,
    simulation: S,
    mode: Mode,
    /// The index of the entry to play next.
    next: usize,
    status: Result<(), ReplayError>,
}

impl<'a, S: Simulation> Replay<'a, S> {
    pub(crate) fn from_keyframe(
        recording: &'a Recording<S>,
        index: usize,
        mode: Mode,
    ) -> Result<Self, ReplayError> {
        if mode == Mode::Verified && recording.revision() != S::REVISION {
            return Err(ReplayError::OtherRevision { recorded: recording.revision(), current: S::REVISION });
        }
        let entry = &recording.entries[index];
        let simulation = S::from_state(recording.decode(entry)?);
        let replay = Self { recording, simulation, mode, next: index + 1, status: Ok(()) };
        replay.check(entry).map(|()| replay)
    }

    /// A replay that has just played the entry at `index`, by way of the last keyframe that helps.
    pub(crate) fn at(recording: &'a Recording<S>, index: usize, mode: Mode) -> Result<Self, ReplayError> {
        let mut replay = Self::from_keyframe(recording, keyframe_for(&recording.entries, index), mode)?;
        replay.play_through(index).map(|()| replay)
    }

    /// The simulation as it stands. After a mismatch, it has the state that differs.
    pub fn simulation(&self) -> &S {
        &self.simulation
    }

    /// Whether it checks the hashes.
    pub fn is_verified(&self) -> bool {
        self.mode == Mode::Verified
    }

    /// Takes the simulation, to go on from here with other commands.
    pub fn into_simulation(self) -> S {
        self.simulation
    }

    /// Plays up to the end of the next step, and returns its recorded tick and hash. After the last step it plays any
    /// commands that are left, and returns `None`. An error is repeated until a seek succeeds.
    pub fn step(&mut self) -> Result<Option<Checkpoint>, ReplayError> {
        self.step_with(|_, _| {})
    }

    /// [`step`](Self::step), which also shows `observe` each command, and the simulation just after it.
    pub fn step_with(
        &mut self,
        mut observe: impl FnMut(&S::Command, &S),
    ) -> Result<Option<Checkpoint>, ReplayError> {
        self.status.clone()?;
        while let Some(entry) = self.recording.entries.get(self.next) {
            self.play_next(&mut observe)?;
            if entry.kind == block::TICK {
                return Ok(entry.result);
            }
        }
        Ok(None)
    }

    /// Goes forwards or backwards to a tick, starting from the nearest keyframe before it. If restores made the
    /// run reach that tick more than once, this is the first time. On an error, the replay stays where it was.
    pub fn seek(&mut self, tick: u64) -> Result<(), ReplayError> {
        let entries = &self.recording.entries;
        let index = entries.iter().position(|entry| entry.result.is_some_and(|result| result.tick == tick));
        let index = index.ok_or(ReplayError::NoSuchTick { tick })?;
        let is_on_the_way = (keyframe_for(entries, index)..=index).contains(&(self.next - 1));
        *self = if is_on_the_way && self.status.is_ok() {
            let simulation = S::from_state(self.simulation.state().clone());
            let mut copy = Self { simulation, status: Ok(()), ..*self };
            copy.play_through(index).map(|()| copy)?
        } else {
            Self::at(self.recording, index, self.mode)?
        };
        Ok(())
    }

    fn play_through(&mut self, index: usize) -> Result<(), ReplayError> {
        (self.next..=index).try_for_each(|_| self.play_next(&mut |_, _| {}))
    }

    fn play_next(&mut self, observe: &mut impl FnMut(&S::Command, &S)) -> Result<(), ReplayError> {
        self.status = self.play(&self.recording.entries[self.next], observe);
        self.next += 1;
        self.status.clone()
    }

    fn play(&mut self, entry: &Entry, observe: &mut impl FnMut(&S::Command, &S)) -> Result<(), ReplayError> {
        match entry.kind {
            // The replay has reached this state already, with the tick before it.
            block::KEYFRAME => return Ok(()),
            block::RESTORE => self.simulation = S::from_state(self.recording.decode(entry)?),
            _ => {
                for command in self.recording.decode::<Vec<S::Command>>(entry)? {
                    match self.simulation.apply(&command) {
                        Ok(()) => observe(&command, &self.simulation),
                        Err(_) if self.mode == Mode::Unverified => {}
                        Err(reason) => {
                            let tick = S::tick(self.simulation.state());
                            return Err(ReplayError::Refused { tick, reason: reason.to_string() });
                        }
                    }
                }
            }
        }
        let keyframe = self.recording.entries.get(self.next + 1).filter(|next| next.kind == block::KEYFRAME);
        if let (Some(keyframe), Mode::Unverified) = (keyframe, self.mode) {
            self.simulation = S::from_state(self.recording.decode(keyframe)?);
        }
        self.check(entry)
    }

    fn check(&self, entry: &Entry) -> Result<(), ReplayError> {
        let Some(Checkpoint { tick, hash: recorded }) = entry.result.filter(|_| self.is_verified()) else {
            return Ok(());
        };
        let reached = Checkpoint::of::<S>(self.simulation.state());
        if reached.hash != recorded {
            Err(ReplayError::Mismatch { tick, recorded, replayed: reached.hash })
        } else if reached.tick != tick {
            Err(FileError::damaged(format!("tick {} is recorded as tick {tick}", reached.tick)).into())
        } else {
            Ok(())
        }
    }
}

/// The last keyframe with a state no later than that of the entry at `index`. A tick's own keyframe follows it.
fn keyframe_for(entries: &[Entry], index: usize) -> usize {
    match entries.get(index + 1) {
        Some(next) if next.kind == block::KEYFRAME => index + 1,
        _ => entries[..=index].iter().rposition(Entry::has_state).unwrap_or(0),
    }
}

impl<S: Simulation> fmt::Debug for Replay<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tick = S::tick(self.simulation.state());
        f.debug_struct("Replay").field("tick", &tick).field("status", &self.status).finish_non_exhaustive()
    }
}
