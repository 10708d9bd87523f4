use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{Malformed, Writer};

/// Names a block of geometry by its content. It prints as 32 hexadecimal digits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ContentHash([u8; 16]);

impl ContentHash {
    /// The hash as bytes.
    pub const fn to_bytes(self) -> [u8; 16] {
        self.0
    }

    /// The hash whose [`to_bytes`](Self::to_bytes) is `bytes`.
    pub const fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(bytes)
    }

    #[doc(hidden)]
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes).to_le_bytes())
    }

    /// The hash of what `content` writes.
    #[doc(hidden)]
    pub fn of_written(content: impl FnOnce(&mut Writer)) -> Self {
        let mut out = Writer::new();
        content(&mut out);
        Self::of(&out.take_bytes())
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_le_bytes(self.0))
    }
}

impl fmt::Debug for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(super) struct Block {
    bytes: Vec<u8>,
    built: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Block {
    pub(super) fn keep(&self, built: impl Any + Send + Sync) {
        self.built.get_or_init(|| Box::new(built));
    }

    pub(super) fn built<T: Any + Clone + Send + Sync>(
        &self,
        build: impl FnOnce(&[u8]) -> Result<T, Malformed>,
    ) -> Result<T, Malformed> {
        let built = match self.built.get() {
            Some(built) => built,
            None => {
                let value = build(&self.bytes)?;
                self.built.get_or_init(|| Box::new(value))
            }
        };
        built
            .downcast_ref()
            .cloned()
            .ok_or_else(|| Malformed::new("a block is used as two kinds of geometry"))
    }
}

/// Geometry under its content hashes: a block for each hull, mesh, height field and voxel chunk.
///
/// A file may leave out the blocks that its reader has. Clones share their blocks.
#[derive(Clone, Default)]
pub struct Blocks(BTreeMap<ContentHash, Arc<Block>>);

impl Blocks {
    /// The geometry that a shape, a snapshot or any other state uses. What is read with it shares that geometry's memory.
    pub fn of(state: &impl super::State) -> Self {
        let mut out = Writer::new();
        state.write(&mut out);
        out.take_blocks()
    }

    /// Adds a block's bytes, and returns their hash.
    pub fn insert(&mut self, bytes: Vec<u8>) -> ContentHash {
        let hash = ContentHash::of(&bytes);
        self.0.entry(hash).or_insert_with(|| Arc::new(Block { bytes, built: OnceLock::new() }));
        hash
    }

    /// Adds all the blocks of another set.
    pub fn merge(&mut self, other: &Self) {
        self.0.extend(other.0.iter().map(|(hash, block)| (*hash, block.clone())));
    }

    /// The bytes of a block.
    pub fn get(&self, hash: ContentHash) -> Option<&[u8]> {
        self.get_block(hash).map(|block| &block.bytes[..])
    }

    /// Every block, in the order of the hashes.
    pub fn iter(&self) -> impl Iterator<Item = (ContentHash, &[u8])> {
        self.0.iter().map(|(hash, block)| (*hash, &block.bytes[..]))
    }

    /// The hashes of the blocks, in order.
    pub fn hashes(&self) -> impl Iterator<Item = ContentHash> {
        self.0.keys().copied()
    }

    pub(super) fn get_block(&self, hash: ContentHash) -> Option<&Block> {
        self.0.get(&hash).map(Arc::as_ref)
    }
}

impl fmt::Debug for Blocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
