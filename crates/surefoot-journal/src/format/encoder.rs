use std::collections::BTreeSet;

use surefoot_core::{Blocks, ContentHash, FORMAT_VERSION, State, Writer};

use super::{FileKind, Origin, block, check_size, frame};
use crate::{FileError, Simulation};

/// Turns values into the blocks of one file. Geometry is written once, ahead of the first block that uses it.
pub(crate) struct Encoder {
    writer: Writer,
    pending: Vec<u8>,
    taken: u64,
}

impl Encoder {
    pub fn new<S: Simulation>(kind: FileKind) -> Self {
        let mut encoder = Self { writer: Writer::new(), pending: kind.magic().to_vec(), taken: 0 };
        encoder.block(block::HEADER, |out| (FORMAT_VERSION, Origin::of::<S>()).write(out));
        encoder
    }

    pub fn omit(&mut self, geometry: impl IntoIterator<Item = ContentHash>) {
        self.writer.assume_known(geometry);
    }

    /// Appends a block, and returns the geometry that it refers to.
    pub fn block(&mut self, kind: u8, payload: impl FnOnce(&mut Writer)) -> BTreeSet<ContentHash> {
        payload(&mut self.writer);
        let geometry = self.writer.take_blocks();
        self.geometry(&geometry);
        let payload = self.writer.take_bytes();
        self.append(kind, &payload);
        self.writer.take_used()
    }

    pub fn geometry(&mut self, blocks: &Blocks) {
        blocks.iter().for_each(|(_, bytes)| self.append(block::GEOMETRY, bytes));
    }

    /// The bytes appended since the last call, unless they take the file past the limit.
    pub fn take(&mut self) -> Result<Vec<u8>, FileError> {
        self.taken = self.size();
        let bytes = std::mem::take(&mut self.pending);
        check_size(self.taken).map(|()| bytes)
    }

    fn append(&mut self, kind: u8, payload: &[u8]) {
        let offset = self.size();
        frame::append(&mut self.pending, offset, kind, payload);
    }

    pub fn size(&self) -> u64 {
        self.taken + self.pending.len() as u64
    }
}
