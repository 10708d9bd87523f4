//! What every layer of Surefoot shares: errors, limits, ids, and the [`State`] trait that makes a value
//! hashable, comparable and storable.

extern crate self as surefoot_core;

#[allow(missing_docs, reason = "reached only through `internal`")]
mod check;
mod error;
mod id;
mod jump;
pub mod limits;
mod locomotion;
mod setters;
mod state;
#[allow(missing_docs, reason = "reached only through `internal`")]
mod storage;
mod unrolled;

pub use error::{Error, ErrorKind, Result};
pub use id::{BodyId, CharacterId, ColliderId, ConstraintId, FloatingId, JointId};
pub use jump::{JumpAction, JumpInput, JumpTimer, JumpTiming};
pub use state::{Blocks, ContentHash, Diff, Difference, Malformed, Reader, State, StateHash, Writer};
pub use state::{FORMAT_VERSION, diff, hash};
pub use surefoot_derive::State;

/// For Surefoot's own crates. Nothing here is stable.
#[doc(hidden)]
pub mod internal {
    pub use surefoot_derive::CloneFields;

    pub mod check {
        pub use crate::check::*;
    }
    pub use crate::id::{ArenaId, NO_BODY, NO_COLLIDER, Renaming};
    pub use crate::locomotion::{climb_rate, is_litter, litter_share, take_off_speed};
    pub use crate::state::sparse::Sparse;
    pub use crate::storage::{Arena, Keys, MapKey, PagedMap, Pages, Scrub, SharedList};
    pub use crate::unrolled::{Each, each_of};
}
