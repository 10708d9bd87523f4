use std::fmt::Display;

use surefoot_core::{State, StateHash, hash};

/// Something that commands change, and that reaches the same bits whenever it is given the same ones.
pub trait Simulation: Sized {
    /// All that can affect the future. A clone should be cheap, and `clone_from` should reuse memory.
    type State: State + Clone;
    /// One change. A step in time is a command like any other.
    type Command: State + Clone;
    /// Why a command is refused.
    type Error: Display;

    /// Marks this simulation's files, so that another's are not taken for them.
    const NAME: &'static str;
    /// Raise it whenever the same commands come to give other hashes.
    const REVISION: u32;
    /// The version of your own types, apart from Surefoot's format. Raise it when their layout changes, and mark
    /// them `#[state(own_version)]`, as [`State`] tells. Files hold it, and those from before it was set have 1.
    const OWN_VERSION: u32 = 1;

    /// A simulation that goes on from `state`, and that records nothing.
    fn from_state(state: Self::State) -> Self;

    /// The present state.
    fn state(&self) -> &Self::State;

    /// Applies a command, or refuses it and changes nothing. Commands from a file may be hostile.
    fn apply(&mut self, command: &Self::Command) -> Result<(), Self::Error>;

    /// How many steps led to `state`.
    fn tick(state: &Self::State) -> u64;
}

/// The tick and the hash of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, State)]
#[non_exhaustive]
pub struct Checkpoint {
    /// How many steps led to the state.
    pub tick: u64,
    /// The state's hash.
    pub hash: StateHash,
}

impl Checkpoint {
    pub(crate) fn of<S: Simulation>(state: &S::State) -> Self {
        Self { tick: S::tick(state), hash: hash(state) }
    }
}
