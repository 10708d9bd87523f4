//! The world and the host's state, saved together.

use surefoot_core::{Difference, Error, Malformed, Reader, Result, State, StateHash, Writer, diff, hash};
use surefoot_journal::FileError;
use surefoot_world::Snapshot;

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

    /// As bytes, the same on every machine. Only this release is sure to read them; for a save that lasts, use
    /// the world's own bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let (world, mut out) = (self.world.to_bytes()?, Writer::new());
        out.length(world.len());
        out.bytes(&world);
        self.host.write(&mut out);
        self.hash().write(&mut out);
        Ok(out.take_bytes())
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let mut input = Reader::new(bytes);
        let length = input.length()?;
        let world = Snapshot::from_bytes(input.bytes(length)?)?;
        let (host, checksum): (Host, StateHash) = input.whole()?;
        let saved = Self { world, host };
        Malformed::unless(saved.hash() == checksum, "the host's state does not match its checksum")?;
        Ok(saved)
    }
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
