//! Recordings, snapshot files and rollback history for any deterministic state.
//!
//! Describe a game with [`Simulation`]. Then a [`History`] rewinds it, [`snapshot`] saves it, a [`Journal`]
//! records it, a [`Recording`] replays it, and [`first_difference`] finds where two runs parted. The example
//! `tug` does all of these on a small game.

mod compare;
mod error;
mod format;
mod history;
mod journal;
mod moment;
mod recording;
mod reel;
mod replay;
mod simulation;
pub mod snapshot;

pub use compare::{Divergence, first_difference};
pub use error::{FileError, ReplayError};
pub use format::MAX_FILE_SIZE;
pub use history::{History, TickNotHeld};
pub use journal::{Journal, JournalOptions, MemorySink};
pub use moment::{Interpolate, Moment};
pub use recording::{Keyframe, Recording};
pub use reel::Reel;
pub use replay::Replay;
pub use simulation::{Checkpoint, Simulation};

/// For Surefoot's own tests. Nothing here is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::format::frame::{payload_ranges, reseal};
}
