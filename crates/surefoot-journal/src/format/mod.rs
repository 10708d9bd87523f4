//! What snapshots and recordings share: the magic number, the header, the kinds of block and the size limit.

pub(crate) mod disk;
mod encoder;
pub(crate) mod frame;

pub(crate) use encoder::Encoder;
use frame::{Frame, Frames};
use surefoot_core::{FORMAT_VERSION, Malformed, Reader, State};

use crate::{FileError, Simulation};

/// The most bytes in a snapshot or a recording: 2 GiB, less one.
pub const MAX_FILE_SIZE: u64 = (1 << 31) - 1;

const MAGIC_SIZE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileKind {
    Snapshot,
    Recording,
}

impl FileKind {
    /// The high first byte and the line ending show up a transfer that took the file for text.
    fn magic(self) -> &'static [u8; MAGIC_SIZE] {
        match self {
            Self::Snapshot => b"\x89SFSNP\r\n",
            Self::Recording => b"\x89SFREC\r\n",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Snapshot => "snapshot",
            Self::Recording => "recording",
        }
    }
}

/// The kinds of block. docs/file-formats.md lists their payloads.
pub(crate) mod block {
    pub const HEADER: u8 = 1;
    pub const GEOMETRY: u8 = 2;
    pub const NEEDS: u8 = 3;
    pub const STATE: u8 = 4;
    pub const NOTE: u8 = 5;
    pub const RESTORE: u8 = 6;
    pub const KEYFRAME: u8 = 7;
    pub const TICK: u8 = 8;
    pub const COMMANDS: u8 = 9;
    pub const END: u8 = 10;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub version: u32,
    pub revision: u32,
    pub own_version: u32,
}

/// What follows the format version in a header.
#[derive(State)]
struct Origin {
    revision: u32,
    name: String,
    #[state(since = 2, default = 1)]
    own_version: u32,
}

impl Origin {
    fn of<S: Simulation>() -> Self {
        Self { revision: S::REVISION, name: S::NAME.into(), own_version: S::OWN_VERSION }
    }
}

impl Header {
    pub fn reader(self, payload: &[u8]) -> Reader<'_> {
        Reader::new(payload).with_version(self.version).with_own_version(self.own_version)
    }
}

pub(crate) fn check_size(size: u64) -> Result<(), FileError> {
    if size > MAX_FILE_SIZE { Err(FileError::TooLarge { size, limit: MAX_FILE_SIZE }) } else { Ok(()) }
}

/// Checks that `file` is one of `S`'s that this release can read, and gives the blocks after its header.
pub(crate) fn open<S: Simulation>(file: &[u8], kind: FileKind) -> Result<(Header, Frames<'_>), FileError> {
    check_size(file.len() as u64)?;
    check_magic::<S>(file, kind)?;
    let mut frames = Frames::new(file);
    let Some(Frame { kind: block::HEADER, payload }) = frames.next_whole()? else {
        return Err(FileError::damaged("it has no whole header"));
    };
    let mut input = Reader::new(&file[payload]);
    let version = u32::read(&mut input)?;
    if version > FORMAT_VERSION {
        return Err(FileError::NewerVersion { version, supported: FORMAT_VERSION });
    }
    Malformed::unless(version > 0, "its format version is 0")?;
    let Origin { revision, name, own_version } = input.with_version(version).whole()?;
    if name != S::NAME {
        return Err(wrong_kind::<S>(kind, format!("a {} of {name:?}", kind.name())));
    }
    if own_version > S::OWN_VERSION {
        return Err(FileError::NewerOwnVersion { version: own_version, supported: S::OWN_VERSION });
    }
    Ok((Header { version, revision, own_version }, frames))
}

pub(crate) fn check_magic<S: Simulation>(file: &[u8], kind: FileKind) -> Result<(), FileError> {
    let starts_as = |kind: &FileKind| kind.magic().starts_with(&file[..file.len().min(MAGIC_SIZE)]);
    if file.is_empty() {
        Err(wrong_kind::<S>(kind, "an empty file".into()))
    } else if starts_as(&kind) {
        Ok(())
    } else {
        let found = [FileKind::Snapshot, FileKind::Recording].into_iter().find(starts_as);
        Err(wrong_kind::<S>(
            kind,
            found.map_or("another kind of file".into(), |kind| format!("a {}", kind.name())),
        ))
    }
}

fn wrong_kind<S: Simulation>(expected: FileKind, found: String) -> FileError {
    FileError::WrongKind { expected: format!("{} {}", S::NAME, expected.name()), found }
}

pub(crate) fn misplaced(frame: &Frame) -> FileError {
    FileError::damaged(format!("a block of kind {} has no place at byte {}", frame.kind, frame.payload.start))
}
