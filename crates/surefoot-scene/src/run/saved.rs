//! The world and the host's state, saved together.

use surefoot_core::{
    Blocks, Difference, Error, Malformed, Reader, Result, State, StateHash, Writer, diff, hash,
};
use surefoot_journal::{FileError, snapshot};
use surefoot_world::{Snapshot, View, World};
use xxhash_rust::xxh3::xxh3_64;

use super::{Host, Runner};

/// A [`Runner`] at one moment. It is cheap to take and to clone, and restores into any runner of the same scene.
#[derive(Clone, Debug)]
pub struct Saved {
    world: Snapshot,
    host: Host,
}

impl Saved {
    /// The world's part.
    pub fn world(&self) -> &Snapshot {
        &self.world
    }

    /// How many ticks had been played.
    pub fn ticks_played(&self) -> u64 {
        self.host.next_tick
    }

    /// The hash of the world and the host's state together.
    pub fn hash(&self) -> StateHash {
        hash(&(self.world.hash(), hash(&self.host)))
    }

    /// What differs from another moment, in words: first in the world, then in the host's state.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        [self.world.diff(&other.world), diff(&self.host, &other.host)].concat()
    }

    /// As bytes, the same on every machine. Every later release reads them.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let (world, mut out) = (self.world.to_bytes()?, Writer::new());
        out.length(world.len());
        out.bytes(&world);
        self.host.write(&mut out);
        let mut bytes = out.take_bytes();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let (covered, checksum) = bytes.split_last_chunk().ok_or_else(|| Malformed::new("it ends early"))?;
        let mut input = Reader::new(covered);
        let length = input.length()?;
        let read = |world: Reader<'_>| {
            let host = Reader::new(&covered[size_of::<u32>() + length..]).with_version(world.version());
            let (world, host, computed) = match world.version() {
                1 => read_format_1(world, host)?,
                _ => (world.whole()?, host.whole()?, xxh3_64(covered)),
            };
            let is_sound = computed == u64::from_le_bytes(*checksum);
            Malformed::unless(is_sound, "the host's state does not match its checksum")?;
            Ok(Self { world: Snapshot::from(world), host })
        };
        snapshot::decode::<World, _>(input.bytes(length)?, &Blocks::default(), read)
    }
}

/// Format 1 has [`Saved::hash`] for a checksum, as the state hashed in that format.
fn read_format_1(world: Reader<'_>, host: Reader<'_>) -> Result<(View, Host, u64), Malformed> {
    let ((view, world_hash), (mut host, host_hash)): ((View, _), (Host, _)) =
        (world.whole_with_stored_hash()?, host.whole_with_stored_hash()?);
    let mut world = World::from(view);
    host.hand_over_gaits(&mut world)?;
    Ok((View::clone(&world), host, hash(&(world_hash, host_hash)).0))
}

impl Runner {
    /// Saves the world and the host's state. A large static level adds nothing to the cost.
    pub fn save(&self) -> Saved {
        Saved { world: self.world.snapshot(), host: self.host.clone() }
    }

    /// Goes back, or forward, to a saved moment. The same ticks then give the same bits.
    ///
    /// # Errors
    ///
    /// If it was saved from a scene with other objects. Nothing changes then.
    pub fn restore(&mut self, saved: &Saved) -> Result<()> {
        if !saved.host.fits(&self.scene.script) {
            return Err(Error::invalid(
                "saved",
                format_args!("is of another scene than {}", self.scene.name()),
            ));
        }
        self.world.restore(&saved.world);
        self.host.clone_from(&saved.host);
        self.refused.clear();
        Ok(())
    }
}
