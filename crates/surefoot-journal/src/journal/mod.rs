//! Writing a recording while a game runs.

mod output;
mod parts;
mod tail;

use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub use output::MemorySink;
use output::Output;
use parts::Parts;
use tail::{Cause, Tail};

use crate::format::block;
use crate::{Checkpoint, FileError, MAX_FILE_SIZE, Simulation};

/// How a [`Journal`] records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JournalOptions {
    /// The ticks from one keyframe to the next, or 0 for none. Default 600. Fewer make seeking faster and the
    /// file larger.
    pub keyframe_interval: u64,
    /// Confirms each tick as it ends, for a host that does not roll back: with it, every rollback costs a
    /// keyframe. Default `false`, with which ticks stay in memory until they are confirmed.
    pub auto_confirm: bool,
}

impl Default for JournalOptions {
    fn default() -> Self {
        Self { keyframe_interval: 600, auto_confirm: false }
    }
}

impl JournalOptions {
    /// Sets [`keyframe_interval`](#structfield.keyframe_interval).
    #[must_use]
    pub fn with_keyframe_interval(self, keyframe_interval: u64) -> Self {
        Self { keyframe_interval, ..self }
    }

    /// Sets [`auto_confirm`](#structfield.auto_confirm).
    #[must_use]
    pub fn with_auto_confirm(self, auto_confirm: bool) -> Self {
        Self { auto_confirm, ..self }
    }
}

/// Records a simulation, which tells it of each accepted command, each finished step and each restore.
///
/// None of those calls can fail. If the sink does, the journal stops recording and keeps the error for
/// [`confirm`](Self::confirm) and [`finish`](Self::finish). One that is dropped unfinished leaves a recording of
/// its confirmed ticks, which says that it was cut.
pub struct Journal<S: Simulation> {
    options: JournalOptions,
    tail: Tail<S>,
    output: Output,
}

impl<S: Simulation> Journal<S> {
    /// Starts to record from `state`, which is written at once.
    pub fn new(sink: impl Write + Send + 'static, state: &S::State, options: JournalOptions) -> Self {
        let (tail, mut output) = (Tail::new(state), Output::new::<S>(Box::new(sink)));
        output.span(&[], tail.last());
        output.flush();
        Self { options, tail, output }
    }

    /// Starts to record from `state` into a file, replacing any that is there.
    pub fn create(
        path: impl AsRef<Path>,
        state: &S::State,
        options: JournalOptions,
    ) -> Result<Self, FileError> {
        let journal = Self::new(BufWriter::new(File::create(path)?), state, options);
        journal.output.status.clone().map(|()| journal)
    }

    /// Starts to record from `state` into a row of sinks, which `open` makes from their numbers, from 0.
    ///
    /// Each is a whole recording with all the notes, and starts where the one before ends. One ends at the keyframe after
    /// which it might pass `limit` bytes, to judge by the stretch before. So it needs keyframes: an interval of 0 is
    /// taken as the default.
    pub fn in_parts<W: Write + Send + 'static>(
        open: impl FnMut(u32) -> io::Result<W> + Send + 'static,
        limit: u64,
        state: &S::State,
        mut options: JournalOptions,
    ) -> Result<Self, FileError> {
        if options.keyframe_interval == 0 {
            options.keyframe_interval = JournalOptions::default().keyframe_interval;
        }
        let mut parts = Parts::new(open, limit.min(MAX_FILE_SIZE));
        let mut journal = Self::new(parts.open_next()?, state, options);
        *journal.output.parts() = Some(parts);
        journal.output.status.clone().map(|()| journal)
    }

    /// Appends a command that was accepted. A step is one too, and [`end_tick`](Self::end_tick) follows it.
    pub fn record(&mut self, command: S::Command) {
        if self.output.status.is_ok() {
            self.tail.push(command);
        }
    }

    /// Notes that the step just recorded led to `state`, and takes its hash.
    pub fn end_tick(&mut self, state: &S::State) {
        if self.output.status.is_ok() {
            let reached = Checkpoint::of::<S>(state);
            let is_keyframe = reached.tick.checked_rem(self.options.keyframe_interval) == Some(0);
            self.begin_span(if is_keyframe { Cause::StepWithKeyframe } else { Cause::Step }, reached, state);
        }
    }

    /// Notes that the simulation was restored to `state`.
    ///
    /// If the run passed through that state at or after the last confirmed tick, all that followed is forgotten.
    /// Any other state becomes a keyframe. One that was saved between the commands of a tick is found by replaying
    /// them on a copy.
    pub fn restored(&mut self, state: &S::State) {
        if self.output.status.is_ok() {
            let reached = Checkpoint::of::<S>(state);
            if !self.tail.cut_back_to(reached) {
                self.begin_span(Cause::Restore, reached, state);
            }
        }
    }

    /// Writes a note at once. It is not hashed, no restore undoes it, and a later one with its key replaces it.
    pub fn note(&mut self, key: impl Into<String>, text: impl Into<String>) {
        self.output.note(key.into(), text.into());
        self.output.flush();
    }

    /// Writes and flushes all that led to `tick`, which the host will not roll back past. A tick that has not been
    /// reached confirms those that have.
    pub fn confirm(&mut self, tick: u64) -> Result<(), FileError> {
        self.write_through(tick);
        self.output.status.clone()
    }

    /// The last tick that was confirmed, or the one at which recording began.
    pub fn confirmed_tick(&self) -> u64 {
        self.tail.confirmed_tick()
    }

    /// Why recording has stopped, if it has.
    pub fn error(&self) -> Option<&FileError> {
        self.output.status.as_ref().err()
    }

    /// Confirms everything, and marks the end with the hash of `state`, the simulation's last.
    pub fn finish(mut self, state: &S::State) -> Result<(), FileError> {
        self.write_through(u64::MAX);
        self.output.commands(block::END, Checkpoint::of::<S>(state), &self.tail.last().commands);
        self.output.flush();
        self.output.status
    }

    fn begin_span(&mut self, cause: Cause, start: Checkpoint, state: &S::State) {
        self.tail.begin_span(cause, start, state);
        if self.options.auto_confirm {
            self.write_through(start.tick);
        }
    }

    fn write_through(&mut self, tick: u64) {
        self.tail.confirm(tick, |commands, span| self.output.span(commands, span));
        self.output.flush();
    }
}

impl<S: Simulation> fmt::Debug for Journal<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Journal")
            .field("options", &self.options)
            .field("confirmed_tick", &self.confirmed_tick())
            .field("error", &self.error())
            .finish_non_exhaustive()
    }
}
