//! The layout of a stream's messages. docs/file-formats.md describes it.

use serde::{Deserialize, Serialize};
use surefoot_math::Vec3;

use crate::Precision;
use crate::patch::Patch;

/// A message is this many messages old at most when it serves as a baseline.
pub(crate) const WINDOW: u64 = 64;
/// A definition is cut into pieces of so many bytes.
pub(crate) const PIECE_SIZE: usize = 128;
/// The most bytes of an exact state.
pub(crate) const MAX_STATE_SIZE: usize = 4096;

/// Something that comes and goes as one. Bodies sort first, as the rest depend on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Name {
    /// A body or a character.
    Object(u64),
    Chunk {
        object: u64,
        collider: u32,
        place: [i32; 3],
    },
    Joint(u64),
    /// The first object passes through the second.
    Ignoring(u64, u64),
}

impl Name {
    pub const FIRST_DEPENDANT: Self = Self::Chunk { object: 0, collider: 0, place: [i32::MIN; 3] };
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Message {
    /// From 1.
    pub sequence: u64,
    pub tick: u64,
    pub terms: Option<Terms>,
    pub gone: Vec<Name>,
    pub pieces: Vec<Piece>,
    /// In the order of the keys.
    pub moves: Vec<Moved>,
    /// One for each of the moves that does not [follow](Moved::FOLLOWS).
    pub leaps: Vec<Leap>,
    /// For each of the moves in turn, each vector that has changed.
    pub changes: Vec<[i64; 3]>,
    pub states: Vec<ExactState>,
}

/// What holds for the whole world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub precision: Precision,
    pub gravity: Vec3,
    pub dt: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub name: Name,
    /// How many messages ago this definition was begun.
    pub age: u64,
    pub index: u32,
    pub count: u32,
    pub bytes: Vec<u8>,
}

/// Flags, of which the lowest four tell which of an object's vectors have changed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Moved(pub u8);

impl Moved {
    pub const ASLEEP: u8 = 1 << 4;
    /// It was left out of the messages before this one because it had not changed.
    pub const WAS_STILL: u8 = 1 << 5;
    /// Its key is one more than that of the move before it, and its baseline is as old.
    pub const FOLLOWS: u8 = 1 << 6;
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Leap {
    /// From the key before it, or from 0.
    pub key_step: u64,
    /// How many messages ago its baseline was sent. With 0 there is none, and it starts from zeros.
    pub age: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ExactState {
    pub key: u64,
    /// As in [`Leap`]. Without a baseline it starts from the stock bytes.
    pub age: u8,
    pub patch: Patch,
}

/// Which messages a client has received. Send it to the server with each input; any later one makes up for a lost one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ack {
    pub(crate) newest: u64,
    /// Bit n is set if the message n before the newest was lost.
    pub(crate) lost: u64,
}

impl Ack {
    pub(crate) fn has(self, sequence: u64) -> bool {
        self.newest.checked_sub(sequence).is_some_and(|age| age < WINDOW && self.lost >> age & 1 == 0)
    }

    /// With a later message received, and none in between.
    pub(crate) fn with(self, sequence: u64) -> Self {
        let step = u32::try_from(sequence - self.newest).unwrap_or(u32::MAX);
        Self { newest: sequence, lost: !((!self.lost).unbounded_shl(step) | 1) }
    }
}
