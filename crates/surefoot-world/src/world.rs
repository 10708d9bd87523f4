use std::fmt;
use std::ops::Deref;

use surefoot_core::internal::check;
use surefoot_core::{ErrorKind, Result};
use surefoot_journal::{Journal, Reel};

use crate::step::WorldWorkspace;
use crate::{Command, View};

/// A simulation. Every change to it is validated, applied and, while recording, written down as a [`Command`].
/// A refused change leaves no trace.
///
/// It dereferences to a [`View`], which has all that only reads: objects, queries and the hash.
#[derive(Default)]
pub struct World {
    pub(crate) view: View,
    pub(crate) workspace: WorldWorkspace,
    pub(crate) journal: Option<Journal<Self>>,
    pub(crate) reel: Option<Box<Reel<Self>>>,
    misuse_count: u64,
}

impl World {
    /// An empty world with Earth's gravity along −y.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many commands were refused as invalid, past a limit or stale: mistakes in the host, which a
    /// correct game never makes. It is not part of the state, so it cannot split two peers.
    pub fn misuse_count(&self) -> u64 {
        self.misuse_count
    }

    /// The one way in: makes a change, unless this thread's arithmetic would give other bits than a peer's.
    #[inline]
    pub(crate) fn edit<T>(&mut self, change: impl FnOnce(&mut View) -> Result<T>) -> Result<T> {
        check::float_mode()?;
        change(&mut self.view)
    }

    /// Records a change that was accepted, and counts one that was not.
    #[inline]
    pub(crate) fn conclude<T>(&mut self, result: Result<T>, command: impl FnOnce() -> Command) -> Result<T> {
        self.take_note(&result, command);
        result
    }

    /// Counts a refusal of a call that is recorded as the commands that it goes on to make.
    pub(crate) fn unless_refused<T>(&mut self, result: Result<T>) -> Result<T> {
        result.or_else(|error| self.conclude(Err(error), || unreachable!("a refusal is not recorded")))
    }

    /// As `conclude`, for a result that is too large to pass around.
    #[inline]
    pub(crate) fn take_note<T>(&mut self, result: &Result<T>, command: impl FnOnce() -> Command) {
        match result {
            Ok(_) if self.journal.is_some() || self.reel.is_some() => self.write_down(command()),
            Ok(_) => {}
            Err(error) => self.misuse_count += u64::from(error.kind() != ErrorKind::State),
        }
    }
}

impl Deref for World {
    type Target = View;

    #[inline]
    fn deref(&self) -> &View {
        &self.view
    }
}

impl From<View> for World {
    fn from(view: View) -> Self {
        Self { view, ..Self::default() }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("view", &self.view)
            .field("recording", &self.is_recording())
            .finish_non_exhaustive()
    }
}
