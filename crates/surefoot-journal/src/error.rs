use std::io;
use std::sync::Arc;

use surefoot_core::{ContentHash, Malformed, StateHash};

/// Why a snapshot or a recording could not be read or written.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The bytes are some other kind of file, or belong to another simulation.
    #[error("this is not a {expected}, but {found}")]
    #[non_exhaustive]
    WrongKind {
        /// What was asked for, such as `Surefoot recording`.
        expected: String,
        /// What the bytes seem to be.
        found: String,
    },
    /// A checksum is wrong, or the bytes describe nothing sound.
    #[error("the file is damaged: {problem}")]
    #[non_exhaustive]
    Damaged {
        /// What is wrong.
        problem: Malformed,
    },
    /// A later release wrote the file.
    #[error("the file has format version {version}, but this release reads only up to {supported}")]
    #[non_exhaustive]
    NewerVersion {
        /// The file's format version.
        version: u32,
        /// The newest version that can be read.
        supported: u32,
    },
    /// The file is past [`MAX_FILE_SIZE`](crate::MAX_FILE_SIZE), or would be if it were written.
    #[error("the file has {size} bytes, but the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// The size in bytes. A stream that does not tell its size has at least this many.
        size: u64,
        /// The most bytes allowed.
        limit: u64,
    },
    /// The writer left out geometry that the reader does not have.
    #[error("geometry is missing: {}", list(hashes))]
    #[non_exhaustive]
    MissingGeometry {
        /// Every block that is missing, in order.
        hashes: Vec<ContentHash>,
    },
    /// The file system or the sink failed.
    #[error("{error}")]
    #[non_exhaustive]
    Io {
        /// What it said.
        error: Arc<io::Error>,
    },
    /// A later version of the game wrote the file.
    #[error(
        "the file has version {version} of the game's own data, but this game reads only up to {supported}"
    )]
    #[non_exhaustive]
    NewerOwnVersion {
        /// The [`OWN_VERSION`](crate::Simulation::OWN_VERSION) that wrote the file.
        version: u32,
        /// The newest version that can be read.
        supported: u32,
    },
}

impl FileError {
    pub(crate) fn damaged(problem: impl Into<String>) -> Self {
        Malformed::new(problem).into()
    }
}

impl From<Malformed> for FileError {
    fn from(problem: Malformed) -> Self {
        Self::Damaged { problem }
    }
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        Self::Io { error: Arc::new(error) }
    }
}

fn list(hashes: &[ContentHash]) -> String {
    /// A voxel world has thousands of blocks, and a message is one line.
    const SHOWN: usize = 4;
    let shown = hashes.iter().take(SHOWN).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if hashes.len() > SHOWN { format!("{shown} and {} more", hashes.len() - SHOWN) } else { shown }
}

/// Why a replay cannot go on.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The replay reached another state than the recorded run did.
    #[error("tick {tick} differs: its hash was recorded as {recorded} and replays as {replayed}")]
    #[non_exhaustive]
    Mismatch {
        /// The first tick that differs.
        tick: u64,
        /// The hash in the recording.
        recorded: StateHash,
        /// The hash of the replayed state.
        replayed: StateHash,
    },
    /// The simulation refused a command that the recorded run accepted.
    #[error("a command after tick {tick} is refused: {reason}")]
    #[non_exhaustive]
    Refused {
        /// The tick of the state that refused it.
        tick: u64,
        /// What the simulation said.
        reason: String,
    },
    /// A release that simulates differently made the recording. It can still be
    /// [watched](crate::Recording::replay_unverified).
    #[error(
        "the hashes cannot be verified: revision {recorded} of the simulation made this recording, \
         and this is revision {current}"
    )]
    #[non_exhaustive]
    OtherRevision {
        /// The revision that made the recording.
        recorded: u32,
        /// [`Simulation::REVISION`](crate::Simulation::REVISION).
        current: u32,
    },
    /// A seek asked for a tick that was not recorded.
    #[error("the recording has no tick {tick}")]
    #[non_exhaustive]
    NoSuchTick {
        /// The tick asked for.
        tick: u64,
    },
    /// A command or a keyframe could not be read.
    #[error(transparent)]
    #[non_exhaustive]
    File {
        /// Why not.
        #[from]
        error: FileError,
    },
}
