//! The last few seconds of a run, from which a recording can be cut.

use std::collections::VecDeque;
use std::fmt;

use surefoot_core::{Blocks, State, Writer};

use crate::format::{Encoder, FileKind, block};
use crate::{Checkpoint, FileError, Simulation};

/// A reel keeps a keyframe in each of so many parts of its length.
const PARTS: u64 = 4;

/// A state at which a step or a restore arrived.
struct Frame<S: Simulation> {
    reached: Checkpoint,
    /// What led there, unless a restore did.
    commands: Option<Commands>,
    keyframe: Option<S::State>,
}

/// As bytes, which are far smaller than the values.
struct Commands {
    count: usize,
    bytes: Box<[u8]>,
    geometry: Blocks,
}

/// A ring of keyframes and commands. A simulation tells it what it would tell a [`Journal`](crate::Journal).
pub struct Reel<S: Simulation> {
    length: u64,
    /// The first has a keyframe.
    frames: VecDeque<Frame<S>>,
    open: Writer,
    open_count: usize,
}

impl<S: Simulation> Reel<S> {
    /// A reel that starts at `state`, and keeps at least the last `length` ticks.
    pub fn new(state: &S::State, length: u64) -> Self {
        let mut reel = Self { length, frames: VecDeque::new(), open: Writer::new(), open_count: 0 };
        reel.restored(state);
        reel
    }

    /// Appends a command that was accepted.
    pub fn record(&mut self, command: &S::Command) {
        command.write(&mut self.open);
        self.open_count += 1;
    }

    /// Notes that the step just recorded led to `state`.
    pub fn end_tick(&mut self, state: &S::State) {
        let (reached, commands) = (Checkpoint::of::<S>(state), Some(self.take_commands()));
        let keyframe = reached.tick.is_multiple_of((self.length / PARTS).max(1)).then(|| state.clone());
        self.frames.push_back(Frame { reached, commands, keyframe });
        self.frames.drain(..self.start_of_last(self.length));
    }

    /// Notes that the simulation was restored to `state`. What lay after that tick is forgotten.
    pub fn restored(&mut self, state: &S::State) {
        let reached = Checkpoint::of::<S>(state);
        let is_abandoned = |frame: &Frame<S>| {
            frame.reached.tick > reached.tick
                || (frame.reached.tick == reached.tick && frame.commands.is_none())
        };
        self.take_commands();
        while self.frames.back().is_some_and(|last| last.reached != reached && is_abandoned(last)) {
            self.frames.pop_back();
        }
        if self.frames.back().is_none_or(|last| last.reached != reached) {
            self.frames.push_back(Frame { reached, commands: None, keyframe: Some(state.clone()) });
        }
    }

    /// The bytes of a recording of the last `ticks` steps, or of as many as are kept. It starts at a keyframe, which is
    /// up to a quarter of the reel's length earlier.
    pub fn cut(&self, ticks: u64) -> Result<Vec<u8>, FileError> {
        let mut encoder = Encoder::new::<S>(FileKind::Recording);
        for (place, frame) in self.frames.range(self.start_of_last(ticks)..).enumerate() {
            match (&frame.commands, &frame.keyframe) {
                (Some(commands), _) if place > 0 => {
                    encoder.geometry(&commands.geometry);
                    encoder.block(block::TICK, |out| {
                        frame.reached.write(out);
                        out.length(commands.count);
                        out.bytes(&commands.bytes);
                    })
                }
                (_, keyframe) => encoder.block(block::RESTORE, |out| {
                    frame.reached.write(out);
                    keyframe.iter().for_each(|state| state.write(out));
                }),
            };
        }
        encoder.block(block::END, |out| (self.frames[self.frames.len() - 1].reached, 0_u32).write(out));
        encoder.take()
    }

    /// The last keyframe that at least so many steps follow, or else the first.
    fn start_of_last(&self, ticks: u64) -> usize {
        let mut steps = 0;
        let is_start = |frame: &Frame<S>| {
            let is_start = steps >= ticks && frame.keyframe.is_some();
            steps += u64::from(frame.commands.is_some());
            is_start
        };
        self.frames.iter().rposition(is_start).unwrap_or(0)
    }

    fn take_commands(&mut self) -> Commands {
        // A new writer knows of no geometry, so each tick holds all that it needs.
        let (mut open, count) = (std::mem::take(&mut self.open), std::mem::take(&mut self.open_count));
        Commands { count, bytes: open.take_bytes().into(), geometry: open.take_blocks() }
    }
}

impl<S: Simulation> fmt::Debug for Reel<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reel").field("length", &self.length).finish_non_exhaustive()
    }
}
