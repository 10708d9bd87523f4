use serde::{Deserialize, Serialize};
use surefoot::{FileError, StateHash, World};
use xxhash_rust::xxh3::Xxh3;

/// All that peers must agree on after a tick.
#[derive(Serialize, Deserialize)]
pub struct Observation {
    /// The world's hash.
    pub hash: StateHash,
    /// The last step's events, in order.
    pub events: Vec<String>,
    /// The snapshot's bytes.
    pub bytes: Vec<u8>,
}

impl Observation {
    /// Looks at a world.
    pub fn of(world: &World) -> Result<Self, FileError> {
        Ok(Self { hash: world.hash(), events: Self::events_of(world), bytes: world.to_bytes()? })
    }

    /// The last step's events as text, which shows every bit of their numbers.
    pub fn events_of(world: &World) -> Vec<String> {
        let contacts = world.contact_events().iter().map(|event| format!("{event:?}"));
        contacts.chain(world.sensor_events().iter().map(|event| format!("{event:?}"))).collect()
    }

    /// One number that stands for the whole.
    pub fn digest(&self) -> u64 {
        let mut hasher = Xxh3::new();
        hasher.update(&self.hash.0.to_le_bytes());
        self.events.iter().for_each(|event| hasher.update(event.as_bytes()));
        hasher.update(&self.bytes);
        hasher.digest()
    }
}
