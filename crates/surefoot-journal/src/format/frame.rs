//! The checksummed blocks that follow a file's magic number. Their layout is the same in every version.
//!
//! A block is its kind (1 byte), its payload's length (4), a checksum of those two (4), the payload, and the
//! payload's checksum (8). The first checksum tells a damaged length from a file that was cut.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::MAGIC_SIZE;
use crate::FileError;

const LABEL_SIZE: usize = 5;
const HEAD_SIZE: usize = LABEL_SIZE + 4;
const CHECKSUM_SIZE: usize = 8;

pub(crate) struct Frame {
    pub kind: u8,
    pub payload: Range<usize>,
}

/// Seeded with the block's offset in the file, so that blocks cannot be dropped or swapped unnoticed.
fn checksum(bytes: &[u8], offset: u64) -> [u8; CHECKSUM_SIZE] {
    xxh3_64_with_seed(bytes, offset).to_le_bytes()
}

/// Appends a block that will stand at `offset` in its file.
pub(crate) fn append(out: &mut Vec<u8>, offset: u64, kind: u8, payload: &[u8]) {
    let [a, b, c, d] = (payload.len() as u32).to_le_bytes();
    let label = [kind, a, b, c, d];
    out.extend_from_slice(&label);
    out.extend_from_slice(&checksum(&label, offset)[..HEAD_SIZE - LABEL_SIZE]);
    out.extend_from_slice(payload);
    out.extend_from_slice(&checksum(payload, offset));
}

/// The block at `offset` as its label has it, if the file is long enough for that.
fn locate(file: &[u8], offset: usize) -> Option<Frame> {
    let &[kind, a, b, c, d] = file.get(offset..)?.first_chunk::<LABEL_SIZE>()?;
    let start = offset + HEAD_SIZE;
    let end = start.checked_add(u32::from_le_bytes([a, b, c, d]) as usize)?;
    (end.checked_add(CHECKSUM_SIZE)? <= file.len()).then_some(Frame { kind, payload: start..end })
}

/// Walks the whole blocks of a file.
pub(crate) struct Frames<'a> {
    file: &'a [u8],
    offset: usize,
}

impl<'a> Frames<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { file, offset: MAGIC_SIZE }
    }

    pub fn is_at_end(&self) -> bool {
        self.offset == self.file.len()
    }

    /// The next block, or `None` where the file ends or was cut.
    pub fn next_whole(&mut self) -> Result<Option<Frame>, FileError> {
        let offset = self.offset;
        if offset + HEAD_SIZE > self.file.len()
            || !self.verify(offset..offset + LABEL_SIZE, HEAD_SIZE - LABEL_SIZE)?
        {
            return Ok(None);
        }
        match locate(self.file, offset) {
            Some(frame) if self.verify(frame.payload.clone(), CHECKSUM_SIZE)? => {
                self.offset = frame.payload.end + CHECKSUM_SIZE;
                Ok(Some(frame))
            }
            _ => Ok(None),
        }
    }

    /// Checks the `size` bytes of checksum after `covered`. They were never written, and the answer is `false`,
    /// if only zeros follow: a crash can leave a file longer than what reached the disk.
    fn verify(&self, covered: Range<usize>, size: usize) -> Result<bool, FileError> {
        let rest = &self.file[covered.end..];
        if rest[..size] == checksum(&self.file[covered], self.offset as u64)[..size] {
            Ok(true)
        } else if rest.iter().all(|&byte| byte == 0) {
            Ok(false)
        } else {
            Err(FileError::damaged(format!("the block at byte {} has a wrong checksum", self.offset)))
        }
    }
}

fn unverified(file: &[u8]) -> impl Iterator<Item = Frame> {
    std::iter::successors(locate(file, MAGIC_SIZE), |frame| locate(file, frame.payload.end + CHECKSUM_SIZE))
}

/// Where the payload of each block lies, the header's first. Checksums are not looked at.
pub fn payload_ranges(file: &[u8]) -> Vec<Range<usize>> {
    unverified(file).map(|frame| frame.payload).collect()
}

/// Makes every checksum right again after the bytes were changed, so that a fuzzer reaches the decoders.
pub fn reseal(file: &mut [u8]) {
    let mut sealed = Vec::new();
    for Frame { kind, payload } in unverified(file) {
        append(&mut sealed, (payload.start - HEAD_SIZE) as u64, kind, &file[payload]);
    }
    file.iter_mut().skip(MAGIC_SIZE).zip(sealed).for_each(|(byte, sealed)| *byte = sealed);
}
