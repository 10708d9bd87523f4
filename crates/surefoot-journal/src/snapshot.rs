//! One state as bytes or as a file, for saved games and for players who join late.
//!
//! A writer may `omit` the geometry that its reader has. The reader tells the writer
//! [`Blocks::hashes`], and passes the [`Blocks`] themselves as `geometry`. For a file that stands alone, omit
//! `[]` and read it with `&Blocks::default()`.

use std::path::Path;

use surefoot_core::{Blocks, ContentHash, Malformed, Reader, State};

use crate::format::{self, Encoder, FileKind, block, disk};
use crate::{FileError, Simulation};

/// The bytes of a snapshot, the same on every target. Only a size past the limit is an error.
pub fn to_bytes<S: Simulation>(
    state: &S::State,
    omit: impl IntoIterator<Item = ContentHash>,
) -> Result<Vec<u8>, FileError> {
    let mut encoder = Encoder::new::<S>(FileKind::Snapshot);
    encoder.omit(omit);
    let needs = Vec::from_iter(encoder.block(block::STATE, |out| state.write(out)));
    encoder.block(block::NEEDS, |out| needs.write(out));
    encoder.take()
}

/// Reads a snapshot of any revision. The bytes may be hostile.
pub fn from_bytes<S: Simulation>(bytes: &[u8], geometry: &Blocks) -> Result<S::State, FileError> {
    decode::<S, _>(bytes, geometry, |state| state.whole())
}

/// Checks a snapshot's blocks, and hands `read` its state.
#[doc(hidden)]
pub fn decode<S: Simulation, T>(
    bytes: &[u8],
    geometry: &Blocks,
    read: impl FnOnce(Reader<'_>) -> Result<T, Malformed>,
) -> Result<T, FileError> {
    let (header, mut frames) = format::open::<S>(bytes, FileKind::Snapshot)?;
    let mut geometry = geometry.clone();
    let mut state = None;
    let (state, needs) = loop {
        let frame = frames.next_whole()?.ok_or_else(|| FileError::damaged("it ends early"))?;
        let payload = &bytes[frame.payload.clone()];
        match (frame.kind, state) {
            (block::GEOMETRY, None) => _ = geometry.insert(payload.to_vec()),
            (block::STATE, None) => state = Some(payload),
            (block::NEEDS, Some(state)) => break (state, payload),
            _ => return Err(format::misplaced(&frame)),
        }
    };
    Malformed::unless(frames.is_at_end(), "bytes follow its end")?;

    let mut missing: Vec<ContentHash> = header.reader(needs).whole()?;
    missing.retain(|&hash| geometry.get(hash).is_none());
    if !missing.is_empty() {
        return Err(FileError::MissingGeometry { hashes: missing });
    }
    Ok(read(header.reader(state).with_blocks(&geometry))?)
}

/// The [`Simulation::REVISION`] that wrote a snapshot. Peers stay in step only if they have the same one.
pub fn revision<S: Simulation>(bytes: &[u8]) -> Result<u32, FileError> {
    format::open::<S>(bytes, FileKind::Snapshot).map(|(header, _)| header.revision)
}

/// Writes a snapshot file. A file that is there already is replaced atomically.
pub fn save<S: Simulation>(
    path: impl AsRef<Path>,
    state: &S::State,
    omit: impl IntoIterator<Item = ContentHash>,
) -> Result<(), FileError> {
    Ok(disk::replace(path.as_ref(), &to_bytes::<S>(state, omit)?)?)
}

/// Reads a snapshot file.
pub fn load<S: Simulation>(path: impl AsRef<Path>, geometry: &Blocks) -> Result<S::State, FileError> {
    from_bytes::<S>(&disk::read::<S>(path.as_ref(), FileKind::Snapshot)?, geometry)
}
