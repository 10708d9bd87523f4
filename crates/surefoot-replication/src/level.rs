use std::fmt;

use serde::{Deserialize, Serialize};
use surefoot_core::{Blocks, ContentHash};
use surefoot_world::{Snapshot, View};

use crate::error::{MessageError, Result};
use crate::patch::{Base, Patch};
use crate::{MAX_MESSAGE_SIZE, decode, encode};

/// Long enough to tell one body's record from the next.
const BLOCK: usize = 32;

/// What two machines have both loaded, so that a whole world can go from one to the other without it.
///
/// Both must have made it by the same commands, as its hash shows.
#[derive(Clone)]
pub struct Level {
    hash: ContentHash,
    base: Base,
    geometry: Blocks,
}

#[derive(Serialize, Deserialize)]
struct Join {
    level: ContentHash,
    /// From the level's snapshot to the world's.
    snapshot: Patch,
}

impl Level {
    /// The level that a world holds just after loading it.
    pub fn new(level: &View) -> Result<Self> {
        let geometry = level.geometry();
        let bytes = level.to_bytes_without(geometry.hashes())?;
        Ok(Self { hash: ContentHash::of(&bytes), base: Base::new(bytes, BLOCK), geometry })
    }

    /// The same on every machine that has the same level.
    pub fn hash(&self) -> ContentHash {
        self.hash
    }

    /// A message with all of a world that grew from this level, less the bodies and the geometry that are as they were.
    pub fn pack(&self, world: &View) -> Result<Vec<u8>> {
        let bytes = world.to_bytes_without(self.geometry.hashes())?;
        MessageError::check_size(bytes.len(), self.limit())?;
        encode(&Join { level: self.hash, snapshot: self.base.patch_to(&bytes) })
    }

    /// The world that was [packed](Self::pack), to the bit. It shares this level's geometry. The bytes may be hostile.
    pub fn unpack(&self, message: &[u8]) -> Result<Snapshot> {
        let Join { level, snapshot } = decode(message)?;
        if level != self.hash {
            return Err(MessageError::OtherLevel { needed: level, held: self.hash });
        }
        Ok(Snapshot::from_bytes_with(&snapshot.apply(&self.base.bytes, self.limit())?, &self.geometry)?)
    }

    fn limit(&self) -> usize {
        self.base.bytes.len() + 4 * MAX_MESSAGE_SIZE
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Level").field(&self.hash).finish()
    }
}
