use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::Path;

use surefoot_core::{Blocks, Malformed, State};

use crate::format::{self, FileKind, Header, block, disk};
use crate::replay::Mode;
use crate::{Checkpoint, FileError, Replay, ReplayError, Simulation};

/// The bytes of a [`Checkpoint`].
const CHECKPOINT_SIZE: usize = 16;

/// A block that is part of the timeline.
#[derive(Clone)]
pub(crate) struct Entry {
    pub kind: u8,
    /// The state that the block arrives at. Commands that a restore follows have none.
    pub result: Option<Checkpoint>,
    /// Its commands or its state, which are decoded when they are needed.
    body: Range<usize>,
}

impl Entry {
    pub fn has_state(&self) -> bool {
        matches!(self.kind, block::RESTORE | block::KEYFRAME)
    }
}

/// What a [`Journal`](crate::Journal) wrote, up to the last whole block.
pub struct Recording<S: Simulation> {
    bytes: Vec<u8>,
    header: Header,
    geometry: Blocks,
    notes: BTreeMap<String, String>,
    /// The first is a restore.
    pub(crate) entries: Vec<Entry>,
    simulation: PhantomData<fn() -> S>,
}

impl<S: Simulation> Recording<S> {
    /// Opens a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::from_bytes(disk::read::<S>(path.as_ref(), FileKind::Recording)?)
    }

    /// Opens bytes, which may be hostile. Every checksum is checked now, and commands and states as they are used.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, FileError> {
        let bytes = bytes.into();
        let (header, mut frames) = format::open::<S>(&bytes, FileKind::Recording)?;
        let (mut geometry, mut notes, mut entries) =
            (Blocks::default(), BTreeMap::new(), Vec::<Entry>::new());
        while let Some(frame) = frames.next_whole()? {
            let (kind, mut body) = (frame.kind, frame.payload.clone());
            let mut input = header.reader(&bytes[body.clone()]);
            match (kind, entries.last()) {
                (block::GEOMETRY, _) => _ = geometry.insert(bytes[body].to_vec()),
                (block::NOTE, _) => notes.extend([input.whole::<(String, String)>()?]),
                (block::COMMANDS, Some(_)) => entries.push(Entry { kind, result: None, body }),
                (block::RESTORE, _) | (block::TICK | block::KEYFRAME | block::END, Some(_)) => {
                    let result = Some(Checkpoint::read(&mut input)?);
                    let follows =
                        kind != block::KEYFRAME || entries.last().is_some_and(|last| last.result == result);
                    Malformed::unless(follows, "a keyframe does not belong to the tick before it")?;
                    Malformed::unless(kind != block::END || frames.is_at_end(), "bytes follow its end")?;
                    body.start += CHECKPOINT_SIZE;
                    entries.push(Entry { kind, result, body });
                }
                _ => return Err(format::misplaced(&frame)),
            }
        }
        Malformed::unless(!entries.is_empty(), "it was cut before its first keyframe")?;
        Ok(Self { bytes, header, geometry, notes, entries, simulation: PhantomData })
    }

    /// Whether the end mark is missing, as after a crash or a full disk, or while the game still runs.
    pub fn is_cut(&self) -> bool {
        self.entries.last().is_none_or(|entry| entry.kind != block::END)
    }

    /// The [`Simulation::REVISION`] that made the recording.
    pub fn revision(&self) -> u32 {
        self.header.revision
    }

    /// The version of the file's layout.
    pub fn format_version(&self) -> u32 {
        self.header.version
    }

    /// The host's notes, by key.
    pub fn notes(&self) -> &BTreeMap<String, String> {
        &self.notes
    }

    /// How many steps were recorded.
    pub fn tick_count(&self) -> u64 {
        self.ticks().count() as u64
    }

    /// The tick and the hash that each step led to, in order. Ticks can jump at a restore.
    pub fn ticks(&self) -> impl Iterator<Item = Checkpoint> {
        self.entries.iter().filter(|entry| entry.kind == block::TICK).filter_map(|entry| entry.result)
    }

    /// The whole states in the recording, in order: the first one, the periodic ones, and those of restores.
    pub fn keyframes(&self) -> impl Iterator<Item = Keyframe<'_, S>> {
        let with_state = self.entries.iter().filter(|entry| entry.has_state());
        with_state.filter_map(|entry| Some(Keyframe { recording: self, entry, checkpoint: entry.result? }))
    }

    /// A replay that stands at the first keyframe. A recording of another revision has none.
    pub fn replay(&self) -> Result<Replay<'_, S>, ReplayError> {
        Replay::from_keyframe(self, 0, Mode::Verified)
    }

    /// A replay to watch, whatever revision made the recording. It checks no hash and passes over commands that are
    /// refused, so it may drift from the recorded run, and each keyframe puts it back on track.
    pub fn replay_unverified(&self) -> Result<Replay<'_, S>, ReplayError> {
        Replay::from_keyframe(self, 0, Mode::Unverified)
    }

    /// Every command, in order, whatever revision recorded it. Each item holds those up to a step or a restore.
    pub fn commands(&self) -> impl Iterator<Item = Result<Vec<S::Command>, FileError>> {
        self.entries.iter().filter(|entry| !entry.has_state()).map(|entry| self.decode(entry))
    }

    /// Replays the whole recording, and checks every hash.
    pub fn verify(&self) -> Result<(), ReplayError> {
        let mut replay = self.replay()?;
        while replay.step()?.is_some() {}
        Ok(())
    }

    pub(crate) fn body(&self, entry: &Entry) -> &[u8] {
        &self.bytes[entry.body.clone()]
    }

    pub(crate) fn decode<T: State>(&self, entry: &Entry) -> Result<T, FileError> {
        Ok(self.header.reader(self.body(entry)).with_blocks(&self.geometry).whole()?)
    }
}

impl<S: Simulation> fmt::Debug for Recording<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording")
            .field("revision", &self.revision())
            .field("tick_count", &self.tick_count())
            .field("is_cut", &self.is_cut())
            .finish_non_exhaustive()
    }
}

/// A whole state in a [`Recording`].
pub struct Keyframe<'a, S: Simulation> {
    recording: &'a Recording<S>,
    entry: &'a Entry,
    checkpoint: Checkpoint,
}

impl<S: Simulation> Keyframe<'_, S> {
    /// Its tick and its hash, as recorded.
    pub fn checkpoint(&self) -> Checkpoint {
        self.checkpoint
    }

    /// Whether the run started from this state or was restored to it, and did not step to it.
    pub fn is_restore(&self) -> bool {
        self.entry.kind == block::RESTORE
    }

    /// Decodes the state, whatever revision recorded it. Its hash is not checked.
    pub fn state(&self) -> Result<S::State, FileError> {
        self.recording.decode(self.entry)
    }
}

impl<S: Simulation> fmt::Debug for Keyframe<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Keyframe").field(&self.checkpoint).finish()
    }
}
