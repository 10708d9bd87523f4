use std::collections::VecDeque;
use std::fmt;

use crate::Simulation;

/// The states of the last few ticks, to rewind to or to look into.
pub struct History<S: Simulation> {
    /// The states held, oldest first, and after them dropped ones that wait to be overwritten.
    slots: VecDeque<S::State>,
    held: usize,
    capacity: usize,
}

impl<S: Simulation> History<S> {
    /// A history of the last `capacity` ticks saved.
    pub fn new(capacity: usize) -> Self {
        Self { slots: VecDeque::new(), held: 0, capacity }
    }

    /// Keeps a state under its tick. Any at or after that tick belong to an abandoned timeline, and are
    /// dropped. Once the history has been full, this allocates only what the state's `clone_from` does.
    pub fn save(&mut self, state: &S::State) {
        if self.capacity == 0 {
            return;
        }
        self.held = self.count_before(S::tick(state));
        if self.held == self.capacity {
            self.slots.rotate_left(1);
            self.held -= 1;
        }
        match self.slots.get_mut(self.held) {
            Some(slot) => slot.clone_from(state),
            None => self.slots.push_back(state.clone()),
        }
        self.held += 1;
    }

    /// The state saved for a tick.
    pub fn get(&self, tick: u64) -> Result<&S::State, TickNotHeld> {
        let found = self.iter().nth(self.count_before(tick)).filter(|state| S::tick(state) == tick);
        found.ok_or_else(|| TickNotHeld { tick, held: self.oldest().zip(self.newest()) })
    }

    /// The earliest tick held.
    pub fn oldest(&self) -> Option<u64> {
        self.iter().next().map(S::tick)
    }

    /// The latest tick held.
    pub fn newest(&self) -> Option<u64> {
        self.iter().next_back().map(S::tick)
    }

    /// The states held, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &S::State> + ExactSizeIterator {
        self.slots.range(..self.held)
    }

    /// How many ticks are held.
    pub fn len(&self) -> usize {
        self.held
    }

    /// Whether no tick is held.
    pub fn is_empty(&self) -> bool {
        self.held == 0
    }

    /// The most ticks that are held at once.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Drops every tick, and frees its memory.
    pub fn clear(&mut self) {
        *self = Self::new(self.capacity);
    }

    fn count_before(&self, tick: u64) -> usize {
        self.iter().rposition(|state| S::tick(state) < tick).map_or(0, |last| last + 1)
    }
}

impl<S: Simulation> Clone for History<S> {
    fn clone(&self) -> Self {
        Self { slots: self.iter().cloned().collect(), ..*self }
    }
}

impl<S: Simulation> fmt::Debug for History<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(S::tick)).finish()
    }
}

/// A [`History`] was asked for a tick that it does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TickNotHeld {
    /// The tick asked for.
    pub tick: u64,
    /// The oldest and the newest tick held, if any is.
    pub held: Option<(u64, u64)>,
}

impl fmt::Display for TickNotHeld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tick = self.tick;
        let Some((oldest, newest)) = self.held else {
            return write!(f, "tick {tick} is not held: the history is empty");
        };
        let problem = if tick < oldest { "is too old" } else { "was not saved" };
        write!(f, "tick {tick} {problem}: the history reaches from tick {oldest} to {newest}")
    }
}

impl std::error::Error for TickNotHeld {}
