//! The bytes of a snapshot: the world's own file, and then the ledger with any geometry that only it holds.

use std::sync::Arc;

use surefoot::{FileError, Malformed, Reader, Snapshot, State, View, Writer};

use crate::PhysicsSnapshot;
use crate::ledger::Ledger;
use crate::sync::Kind;

const MAGIC: [u8; 8] = *b"SFBEVY\r\n";
/// Of this layout and of the ledger's types.
const VERSION: u32 = 1;

impl PhysicsSnapshot {
    /// Its bytes, for a saved game or a peer that joins late. They hold no `Entity`, and no [`last_move`](crate::Physics::last_move).
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let mut ledger = Writer::new();
        ledger.assume_known(self.world.geometry().hashes());
        self.ledger.write(&mut ledger);
        let geometry = ledger.take_blocks();
        let parts = [self.world.to_bytes()?, ledger.take_bytes()].into_iter();
        let parts = Vec::from_iter(parts.chain(geometry.iter().map(|(_, bytes)| bytes.to_vec())));

        let mut out = Writer::new();
        out.bytes(&MAGIC);
        [VERSION, surefoot::FORMAT_VERSION].write(&mut out);
        surefoot::hash(&parts).write(&mut out);
        parts.write(&mut out);
        Ok(out.take_bytes())
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let mut input = Reader::new(bytes);
        Malformed::unless(input.array() == Ok(MAGIC), "it is no snapshot of the Bevy plugin")?;
        let [version, format] = <[u32; 2]>::read(&mut input)?;
        Malformed::unless(version <= VERSION, "a later version of the plugin wrote it")?;
        let (checksum, parts): (surefoot::StateHash, Vec<Vec<u8>>) = input.whole()?;
        let (true, [world, ledger, own_geometry @ ..]) = (checksum == surefoot::hash(&parts), &parts[..])
        else {
            return Err(Malformed::new("it does not match its checksum").into());
        };
        let world = Snapshot::from_bytes(world)?;
        let mut geometry = world.geometry();
        own_geometry.iter().for_each(|block| _ = geometry.insert(block.clone()));
        let mut input =
            Reader::new(ledger).with_version(format).with_own_version(version).with_blocks(&geometry);
        let ledger = Ledger::read(&mut input, &world)?;
        let are_sound =
            ledger.bodies.iter().all(|entry| is_of_kind(&world, entry.id, entry.record.spec.kind));
        Malformed::unless(are_sound && input.is_empty(), "its ledger is not that of its world")?;
        Ok(Self { world, ledger: Arc::new(ledger) })
    }
}

fn is_of_kind(world: &View, body: surefoot::BodyId, kind: Kind) -> bool {
    match kind {
        Kind::Character(_) => world.character_of(body).is_some(),
        Kind::Floating(_) => world.floating_of(body).is_some(),
        Kind::Motor(_) => world.body(body).is_ok_and(|it| !it.colliders().is_empty()),
        Kind::Rigid(_) => true,
    }
}
