//! The part of a timeline that a restore can still cut back.

use std::collections::VecDeque;

use surefoot_core::{StateHash, hash};

use crate::{Checkpoint, Simulation};

/// So many of the latest ticks keep their states, and one in so many before them. That bounds both the memory
/// of a host that confirms late and the replay that finds a state saved in the middle of a tick.
const KEPT_STATES: usize = 64;

/// What began a span.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Step,
    StepWithKeyframe,
    Restore,
}

/// A state at which a step or a restore arrived, and the commands that followed it.
pub(super) struct Span<S: Simulation> {
    pub cause: Cause,
    pub start: Checkpoint,
    /// Always there unless the cause is a plain step.
    pub state: Option<S::State>,
    pub commands: Vec<S::Command>,
    /// The hash after each of the first few commands, as far as a search has worked them out.
    hashes: Vec<StateHash>,
}

pub(super) struct Tail<S: Simulation> {
    /// Never empty, and the first has its state.
    spans: VecDeque<Span<S>>,
    /// The last span whose start is confirmed. Those before it stay only to replay from.
    confirmed: usize,
    spare: Option<S::State>,
}

impl<S: Simulation> Tail<S> {
    /// A tail whose start is confirmed.
    pub fn new(state: &S::State) -> Self {
        let mut tail = Self { spans: VecDeque::new(), confirmed: 0, spare: None };
        tail.begin_span(Cause::Restore, Checkpoint::of::<S>(state), state);
        tail
    }

    pub fn last(&self) -> &Span<S> {
        &self.spans[self.spans.len() - 1]
    }

    pub fn confirmed_tick(&self) -> u64 {
        self.spans[self.confirmed].start.tick
    }

    pub fn push(&mut self, command: S::Command) {
        let last = self.spans.len() - 1;
        self.spans[last].commands.push(command);
    }

    pub fn begin_span(&mut self, cause: Cause, start: Checkpoint, state: &S::State) {
        let mut kept = self.spare.take();
        match &mut kept {
            Some(spare) => spare.clone_from(state),
            None => kept = Some(state.clone()),
        }
        self.spans.push_back(Span { cause, start, state: kept, commands: Vec::new(), hashes: Vec::new() });

        if let Some(old) = self.spans.iter_mut().skip(1).nth_back(KEPT_STATES)
            && old.cause == Cause::Step
            && !old.start.tick.is_multiple_of(KEPT_STATES as u64)
        {
            self.spare = old.state.take();
        }
    }

    /// Confirms up to the last span that starts at or before `tick`. `write` gets each such span, after the
    /// commands that led to it.
    pub fn confirm(&mut self, tick: u64, mut write: impl FnMut(&[S::Command], &Span<S>)) {
        let last = self.spans.iter().rposition(|span| span.start.tick <= tick).unwrap_or(0);
        while self.confirmed < last {
            write(&self.spans[self.confirmed].commands, &self.spans[self.confirmed + 1]);
            self.confirmed += 1;
        }
        let (needed, _) = self.state_at_or_before(self.confirmed).unzip();
        for span in self.spans.drain(..needed.unwrap_or(0)) {
            self.spare = span.state.or(self.spare.take());
            self.confirmed -= 1;
        }
    }

    /// Drops all that came after `target`, if the unconfirmed timeline passed through it.
    pub fn cut_back_to(&mut self, target: Checkpoint) -> bool {
        let mut unconfirmed = (self.confirmed..self.spans.len()).rev();
        let found = unconfirmed.find_map(|index| Some((index, self.commands_to(target, index)?)));
        let Some((index, commands)) = found else { return false };
        self.spans.truncate(index + 1);
        self.spans[index].commands.truncate(commands);
        self.spans[index].hashes.truncate(commands);
        true
    }

    /// The fewest commands of a span that lead to `target`.
    fn commands_to(&mut self, target: Checkpoint, index: usize) -> Option<usize> {
        let span = &self.spans[index];
        if span.start == target {
            return Some(0);
        }
        if span.start.tick != target.tick || span.commands.is_empty() {
            return None;
        }
        let known = span.hashes.iter().position(|&hash| hash == target.hash);
        known.map(|command| command + 1).or_else(|| self.replay_to(target, index))
    }

    /// Hashing after every command would slow every game, so those hashes are worked out only when needed.
    fn replay_to(&mut self, target: Checkpoint, index: usize) -> Option<usize> {
        let (from, state) = self.state_at_or_before(index)?;
        let mut simulation = S::from_state(state.clone());
        for command in self.spans.range(from..index).flat_map(|span| &span.commands) {
            simulation.apply(command).ok()?;
        }
        let Span { commands, hashes, .. } = &mut self.spans[index];
        for (applied, command) in commands.iter().enumerate() {
            simulation.apply(command).ok()?;
            if applied == hashes.len() {
                hashes.push(hash(simulation.state()));
                if hashes[applied] == target.hash {
                    return Some(applied + 1);
                }
            }
        }
        None
    }

    fn state_at_or_before(&self, index: usize) -> Option<(usize, &S::State)> {
        (0..=index).rev().find_map(|index| Some((index, self.spans[index].state.as_ref()?)))
    }
}
