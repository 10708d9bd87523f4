use std::any::Any;
use std::collections::BTreeSet;
use std::fmt;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::{Blocks, ContentHash};

/// Bytes gather on the stack and leave in bulk, so that hashing needs no allocation and no memory kept for it.
const WINDOW: usize = 2048;

/// Collects the bytes of a [`State`](super::State), to hash them or to save them.
pub struct Writer {
    window: [u8; WINDOW],
    filled: usize,
    sink: Sink,
    /// Blocks that the reader has, or that were written before.
    known: BTreeSet<ContentHash>,
    used: BTreeSet<ContentHash>,
    blocks: Blocks,
}

/// What has left the window.
#[allow(clippy::large_enum_variant, reason = "a box would cost a hash an allocation")]
enum Sink {
    Bytes(Vec<u8>),
    /// Most values never fill the window, and are quicker to hash in one go.
    Hash(Option<Xxh3Default>),
}

impl Sink {
    fn take_in(&mut self, bytes: &[u8]) {
        match self {
            Self::Bytes(all) => all.extend_from_slice(bytes),
            Self::Hash(hasher) => hasher.get_or_insert_with(Xxh3Default::new).update(bytes),
        }
    }
}

impl Writer {
    /// A writer whose bytes a [`Reader`](super::Reader) can read.
    pub fn new() -> Self {
        Self::with_sink(Sink::Bytes(Vec::new()))
    }

    #[inline]
    fn with_sink(sink: Sink) -> Self {
        let (known, used, blocks) = Default::default();
        Self { window: [0; WINDOW], filled: 0, sink, known, used, blocks }
    }

    /// Appends bytes as they are.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        match self.window.get_mut(self.filled..).and_then(|room| room.get_mut(..bytes.len())) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.filled += bytes.len();
            }
            None => self.flush(bytes),
        }
    }

    /// Passes on the window's bytes, and then `more`.
    #[cold]
    fn flush(&mut self, more: &[u8]) {
        self.sink.take_in(&self.window[..std::mem::take(&mut self.filled)]);
        self.sink.take_in(more);
    }

    /// Appends the length of a list.
    #[inline]
    pub fn length(&mut self, length: usize) {
        self.bytes(&(length as u32).to_le_bytes());
    }

    /// Takes the bytes written so far.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        self.flush(&[]);
        if let Sink::Bytes(bytes) = &mut self.sink { std::mem::take(bytes) } else { Vec::new() }
    }

    /// Writes immutable data by its hash. The content, which must have that hash, is set aside once.
    #[doc(hidden)]
    pub fn block(&mut self, hash: ContentHash, content: impl FnOnce(&mut Self)) {
        self.built_block(hash, content, || None::<()>);
    }

    /// Writes a block, and keeps with its content what a reader would build from it.
    #[doc(hidden)]
    pub fn built_block<T: Any + Send + Sync>(
        &mut self,
        hash: ContentHash,
        content: impl FnOnce(&mut Self),
        built: impl FnOnce() -> Option<T>,
    ) {
        self.bytes(&hash.to_bytes());
        if self.is_hashing() {
            return;
        }
        self.used.insert(hash);
        if self.known.insert(hash) {
            let mut block = Self::new();
            content(&mut block);
            let stored = self.blocks.insert(block.take_bytes());
            debug_assert_eq!(stored, hash);
            if let Some((block, built)) = self.blocks.get_block(stored).zip(built()) {
                block.keep(built);
            }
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
        matches!(self.sink, Sink::Hash(_))
    }

    /// The hash of what `content` writes.
    pub(crate) fn digest(content: impl FnOnce(&mut Self)) -> u64 {
        let mut out = Self::with_sink(Sink::Hash(None));
        content(&mut out);
        let last = &out.window[..out.filled];
        let Sink::Hash(Some(hasher)) = &mut out.sink else { return xxh3_64(last) };
        hasher.update(last);
        hasher.digest()
    }
}

impl Default for Writer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("is_hashing", &self.is_hashing()).finish_non_exhaustive()
    }
}
