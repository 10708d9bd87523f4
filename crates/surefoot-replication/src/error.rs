use surefoot_core::{ContentHash, Error};
use surefoot_journal::FileError;

/// Why a message could not be made or was refused. A refused message changes nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MessageError {
    /// The bytes describe no message.
    #[error("the message is malformed: {0}")]
    Malformed(String),
    /// A later release made it, or it is no message at all.
    #[error("the message has version {version}, but this release reads only 1 to {}", crate::MESSAGE_VERSION)]
    #[non_exhaustive]
    Version {
        /// The message's version.
        version: u8,
    },
    /// It is past a limit on size, or would be.
    #[error("the message has {size} bytes, but the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// Its size in bytes.
        size: usize,
        /// The most bytes allowed.
        limit: usize,
    },
    /// It leaves out a level that the reader does not have.
    #[error("the message needs level {needed}, but this is level {held}")]
    #[non_exhaustive]
    OtherLevel {
        /// The writer's level.
        needed: ContentHash,
        /// The reader's.
        held: ContentHash,
    },
    /// The world in it cannot be written or read.
    #[error("the world in the message is unsound: {0}")]
    Snapshot(#[from] FileError),
    /// It asks for something that no world accepts.
    #[error("the message was refused: {0}")]
    Refused(#[from] Error),
}

pub(crate) type Result<T = (), E = MessageError> = std::result::Result<T, E>;

impl MessageError {
    pub(crate) fn malformed(problem: impl ToString) -> Self {
        Self::Malformed(problem.to_string())
    }

    pub(crate) fn unless(holds: bool, problem: &str) -> Result {
        if holds { Ok(()) } else { Err(Self::malformed(problem)) }
    }

    pub(crate) fn check_size(size: usize, limit: usize) -> Result {
        if size <= limit { Ok(()) } else { Err(Self::TooLarge { size, limit }) }
    }
}
