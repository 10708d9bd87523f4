use std::cell::Cell;
use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_64;

use super::{Blocks, ContentHash};

/// Collects the bytes of a [`State`](super::State), to hash them or to save them.
#[derive(Debug, Default)]
pub struct Writer {
    bytes: Vec<u8>,
    hashing: bool,
    /// Blocks that the reader has, or that were written before.
    known: BTreeSet<ContentHash>,
    used: BTreeSet<ContentHash>,
    blocks: Blocks,
}

impl Writer {
    /// A writer whose bytes a [`Reader`](super::Reader) can read.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends bytes as they are.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Appends the length of a list.
    #[inline]
    pub fn length(&mut self, length: usize) {
        self.bytes(&(length as u32).to_le_bytes());
    }

    /// Takes the bytes written so far.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    /// Writes immutable data by its hash. The content, which must have that hash, is set aside once.
    #[doc(hidden)]
    pub fn block(&mut self, hash: ContentHash, content: impl FnOnce(&mut Self)) {
        self.bytes(&hash.to_bytes());
        if self.hashing {
            return;
        }
        self.used.insert(hash);
        if self.known.insert(hash) {
            let mut block = Self::new();
            content(&mut block);
            let stored = self.blocks.insert(block.bytes);
            debug_assert_eq!(stored, hash);
        }
    }

    /// Leaves out the content of blocks that the reader has already.
    #[doc(hidden)]
    pub fn assume_known(&mut self, hashes: impl IntoIterator<Item = ContentHash>) {
        self.known.extend(hashes);
    }

    /// Takes the blocks set aside since the last call.
    #[doc(hidden)]
    pub fn take_blocks(&mut self) -> Blocks {
        std::mem::take(&mut self.blocks)
    }

    /// Takes the hashes of all blocks referred to since the last call, known or not.
    #[doc(hidden)]
    pub fn take_used(&mut self) -> BTreeSet<ContentHash> {
        std::mem::take(&mut self.used)
    }

    /// Whether the bytes will only be hashed, so that a cached hash may stand for a large part.
    #[doc(hidden)]
    #[inline]
    pub fn is_hashing(&self) -> bool {
        self.hashing
    }

    /// The hash of what `part` writes, which is then taken back.
    pub(crate) fn digest(&mut self, part: impl FnOnce(&mut Self)) -> u64 {
        let start = self.bytes.len();
        part(self);
        let digest = xxh3_64(&self.bytes[start..]);
        self.bytes.truncate(start);
        digest
    }

    /// Lends a hashing writer whose buffer this thread keeps, so that hashing allocates nothing once warm.
    pub(super) fn with_hasher<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
        let mut writer = Self { bytes: BUFFER.take(), hashing: true, ..Self::default() };
        let result = work(&mut writer);
        BUFFER.set(writer.bytes);
        result
    }
}
