//! Times between two ticks.

use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Error, ErrorKind, Result};

use crate::{History, Simulation};

/// A time on the way from one tick to another, as a client draws it. The two need not follow each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Moment {
    /// The earlier tick.
    pub from: u64,
    /// The later tick.
    pub to: u64,
    /// How much of the way has been gone, from 0 to 1.
    pub share: f64,
}

impl Moment {
    /// The time at `share` of the way from one tick to another.
    pub fn new(from: u64, to: u64, share: f64) -> Self {
        Self { from, to, share }
    }
}

/// A simulation that can show what lies between two of its states.
pub trait Interpolate: Simulation {
    /// The state `from`, with all that moves at `share` of the way to where it is in `to`.
    fn interpolate(from: &Self::State, to: &Self::State, share: f64) -> Self::State;
}

impl<S: Interpolate> History<S> {
    /// The state at a moment, to ask questions of. It is an error if either of its ticks is not held.
    pub fn between(&self, Moment { from, to, share }: Moment) -> Result<S::State> {
        let share = check::share("share", share)?;
        let get = |tick| {
            self.get(tick).map_err(|why| {
                Error::new(ErrorKind::State, "moment", format_args!("is out of reach, as {why}"))
            })
        };
        Ok(S::interpolate(get(from)?, get(to)?, share))
    }
}
