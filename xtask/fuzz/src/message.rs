use std::sync::LazyLock;

use surefoot::Command;
use surefoot::prelude::*;
use surefoot::replication::{Broadcast, Level, Replica, Sight, Stream, decode};

use crate::accepted;

/// The stream's messages in order, then a parcel, an acknowledgement and a join.
static SAMPLES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/surefoot/tests/samples/messages-1");
    let names = (0..8).map(|index| format!("stream-{index}")).chain(["parcel".into(), "ack".into()]);
    let read = |name| std::fs::read(format!("{folder}/{name}.bin")).expect("the samples are there");
    let join = Level::new(&World::default()).and_then(|level| level.pack(&floor()));
    names.map(read).chain(join).collect()
});

/// Sound messages of each kind, to start from.
pub fn message_samples() -> &'static [Vec<u8>] {
    &SAMPLES
}

/// Whatever it is taken for, a message is refused in one line and changes nothing, or leaves a sound world.
pub fn message(bytes: &[u8]) {
    let mut replica = Replica::new(&floor()).expect("a floor is sound");
    // The second byte of a stream's message is its number.
    for earlier in
        SAMPLES.iter().take(bytes.get(1).map_or(0, |&number| number.saturating_sub(1).min(8).into()))
    {
        replica.receive(earlier).expect("the samples are sound");
    }
    let before = (replica.confirmed().hash(), replica.ack());
    match accepted(replica.receive(bytes)) {
        Some(true) => assert_sound(replica.confirmed()),
        _ => assert_eq!((replica.confirmed().hash(), replica.ack()), before),
    }
    (0..16)
        .filter_map(|key| replica.drawn(key, 4.5))
        .for_each(|drawn| assert!(drawn.pose.position.is_finite()));

    if let Some(command) = accepted(decode::<Command>(bytes)) {
        let mut world = floor();
        match accepted(world.apply(&command)) {
            Some(()) => assert_sound(&world),
            None => assert_eq!(world.hash(), floor().hash()),
        }
    }
    if let Some(ack) = accepted(decode(bytes)) {
        let (mut stream, broadcast) = (Stream::new(), Broadcast::new(&floor()).expect("a floor is sound"));
        for _ in 0..3 {
            stream
                .message(&broadcast, Sight::around(Vec3::ZERO))
                .expect("no acknowledgement breaks a stream");
            stream.acknowledge(ack);
        }
    }
    accepted(Level::new(&World::default()).and_then(|level| level.unpack(bytes)))
        .iter()
        .for_each(|world| assert_sound(world));
}

fn floor() -> World {
    let (mut world, slab) =
        (World::default(), Shape::cuboid([200.0, 0.5, 200.0]).expect("its size is sound"));
    world.create_body(BodyDef::fixed().at([0.0, -0.5, 0.0]).with_shape(slab)).expect("it is sound");
    world
}

/// It can be saved and loaded, before and after it is played on.
fn assert_sound(view: &View) {
    let mut world = World::from(view.clone());
    for _ in 0..2 {
        let loaded = Snapshot::from_bytes(&world.to_bytes().expect("a small world can be saved"));
        assert_eq!(loaded.expect("the world is sound").hash(), world.hash());
        accepted(world.step(1.0 / 60.0, 4));
    }
}
