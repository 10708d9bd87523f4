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
pub const FORMAT_VERSION: u32 = 2;

/// Plain data that can affect the future of a simulation. Derive it.
///
/// Fields are written in order, little-endian and without padding, so the bytes are the same on every target.
///
/// | `#[state(…)]` | on | meaning |
/// |---|---|---|
/// | `skip` | a field | A cache. It is left out, and read as its default |
/// | `since = 2` | a field | That version added it. Older bytes give its default |
/// | `default = EXPRESSION` | such a field | In place of its type's default. It sees the dropped fields before it, and the others before it by reference |
/// | `dropped(NAME: TYPE, until = 2)` | a field | Until that version, such a field came just before it. It takes a `since` too. On a struct or a variant, it came last |
/// | `since = 2, was = TYPE` | a type | That version redesigned it. Older bytes are read as `TYPE`, and converted by `From` or `TryFrom` |
/// | `tag = 7` | every variant | The byte that stands for it. Without tags that is its place, so variants can then only be added at the end |
/// | `own_version` | a type | Its versions are [your own](Reader::own_version), and not [Surefoot's](Reader::version) |
/// | `crate = "PATH"` | a type | Where this trait is, if the crate has been renamed |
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
    StateHash(Writer::digest(|out| state.write(out)))
}
