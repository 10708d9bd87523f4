//! One description of a value that gives its hash, its bytes in a file and its differences from another.

mod blocks;
mod diff;
mod impls;
mod reader;
#[allow(missing_docs, reason = "reached only through `internal`")]
pub(crate) mod sparse;
mod writer;

use std::fmt;

pub use blocks::{Blocks, ContentHash};
pub use diff::{Diff, Difference, diff};
pub use reader::{Malformed, Reader};
use serde::{Deserialize, Serialize};
pub use writer::Writer;

/// The version of the layout in which state is written. Every earlier one can be read.
pub const FORMAT_VERSION: u32 = 1;

/// Plain data that can affect the future of a simulation. Derive it.
///
/// Fields are written in order, little-endian and without padding, so the bytes are the same on every
/// target. An enum's tag is its variant's place: add new variants at the end.
///
/// - `#[state(skip)]` marks a cache. It is left out, and read as its default.
/// - `#[state(since = 2)]` marks a field that a later [`Reader::version`] added. Older bytes give its default.
/// - `#[state(crate = "PATH")]`, on the type, says where this trait is if the crate has been renamed.
///
/// ```
/// use surefoot_core::{State, diff, hash};
///
/// #[derive(State)]
/// struct Score { home: u32, away: u32 }
///
/// let (a, b) = (Score { home: 1, away: 2 }, Score { home: 1, away: 3 });
/// assert_ne!(hash(&a), hash(&b));
/// assert_eq!(diff(&a, &b)[0].to_string(), "away is 2 and 3");
/// ```
pub trait State: Sized {
    /// Appends the value's bytes.
    fn write(&self, out: &mut Writer);

    /// Reads what [`write`](Self::write) wrote. The bytes may be hostile.
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed>;

    /// Reports each field whose bits differ.
    fn diff(&self, other: &Self, diff: &mut Diff);
}

/// The xxh3 of a state. It prints as 16 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, crate::State)]
pub struct StateHash(pub u64);

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The hash of a state: the same on every machine for the same bits.
pub fn hash(state: &impl State) -> StateHash {
    StateHash(Writer::with_hasher(|out| out.digest(|out| state.write(out))))
}
