//! Replication. The bytes are those of the Rust crate and the npm package

use std::mem::swap;
use std::sync::Arc;

use engine::replication::{self, decode, encode};

use super::prelude::*;
use super::snapshots::{self, Moment, Snapshot};
use crate::owner::{Lock, Owner};

/// What the server has to tell, once for all clients.
pub struct Broadcast(Lock<replication::Broadcast>);

/// The server's end for one client.
pub struct Stream {
    stream: Lock<replication::Stream>,
    budget: usize,
}

/// The client's end.
pub struct Replica {
    replica: Arc<Lock<replication::Replica>>,
    confirmed: World,
    predicted: World,
    /// The predicted world is moved here while a callback plays a tick, since the replica is in use then.
    playing: World,
}

/// What two machines have both loaded by the same calls, so that a whole world can go to a late joiner without it.
pub struct SharedLevel(replication::Level);

/// Whether a client may see the object that has this key and these bounds.
pub type Sees = Option<extern "C" fn(key: u64, bounds: Aabb, context: Context) -> bool>;

/// Plays one tick as the server will: it sets the inputs for `sf_tick(world)`, and steps. The world lasts only for the call.
pub type Play = Option<extern "C" fn(world: *mut World, context: Context) -> Status>;

#[derive(Default)]
struct Outlook {
    eye: engine::Vec3,
    range: Option<f64>,
}

mirror! {
    #[of(replication::Precision = replication::Precision::default())]
    pub struct Precision {
        #[init(sf_init_precision)] head: Head,
        position: f64,
        angle: f64,
    }

    /// What one client may see.
    #[of(Outlook = Outlook::default())]
    pub struct Sight {
        #[init(sf_init_sight)] head: Head,
        /// What is near to it goes first when a message is full.
        eye: Vec3,
        /// By default it sees everything.
        range: Maybe<f64>,
        /// A last test, or null.
        #[own] predicate: Sees,
        #[own] context: Context,
    }

    #[of(replication::Drawn)]
    #[derive(Default)]
    pub struct Drawn { pose: Pose, velocity: Vec3, moment: Moment, }
}

/// One for clients that have the static bodies of `level`. Those are sent only once they change.
#[unsafe(no_mangle)]
pub extern "C" fn sf_broadcast_create(
    level: In<World>,
    precision: Optional<Precision>,
    broadcast: New<Broadcast>,
) -> Status {
    level.ask(|level| {
        broadcast.create("broadcast", || {
            let precision = precision.take("precision")?;
            Ok(Broadcast(Lock::new(replication::Broadcast::with_precision(level, precision)?)))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_broadcast_destroy(broadcast: Option<Box<Broadcast>>) {
    destroy(broadcast);
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_broadcast_update(broadcast: Mut<Broadcast>, world: In<World>) -> Status {
    world.ask(|view| Ok(broadcast.get("broadcast")?.0.get_mut()?.update(view)?))
}

/// `budget` is the most bytes in a message, from 640 to 65,535. 1,200 fit one datagram.
#[unsafe(no_mangle)]
pub extern "C" fn sf_stream_create(budget: usize, stream: New<Stream>) -> Status {
    call(|| {
        stream.create("stream", || {
            let mut stream = replication::Stream::new();
            stream.set_budget(budget)?;
            Ok(Stream { stream: Lock::new(stream), budget })
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_stream_destroy(stream: Option<Box<Stream>>) {
    destroy(stream);
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_stream_set_own(stream: Mut<Stream>, keys: List<u64>, key_count: Length) -> Status {
    call(|| {
        stream.get("stream")?.stream.get_mut()?.set_own(keys.get("keys", key_count)?.iter().copied());
        Ok(())
    })
}

/// Takes in what `sf_replica_get_ack` wrote.
#[unsafe(no_mangle)]
pub extern "C" fn sf_stream_acknowledge(stream: Mut<Stream>, ack: List<u8>, byte_count: Length) -> Status {
    call(|| {
        stream.get("stream")?.stream.get_mut()?.acknowledge(decode(ack.get("ack", byte_count)?)?);
        Ok(())
    })
}

/// The next message for this client, to send unreliably. The buffer must hold the stream's budget.
#[unsafe(no_mangle)]
pub extern "C" fn sf_stream_write_message(
    stream: Mut<Stream>,
    broadcast: In<Broadcast>,
    sight: In<Sight>,
    bytes: Buffer<u8>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    call(|| {
        let (Stream { stream, budget }, given) = (stream.get("stream")?, sight.read("sight")?);
        let Outlook { eye, range } = given.rust()?;
        let sees =
            |key, bounds: &_| given.predicate.is_none_or(|sees| sees(key, Aabb::of(bounds), given.context));
        let sight = range.into_iter().fold(replication::Sight::around(eye), replication::Sight::within);
        bytes.fill_within(capacity, count, *budget, || {
            Ok(stream
                .get_mut()?
                .message(&*broadcast.get("broadcast")?.0.get()?, sight.with_predicate(&sees))?)
        })
    })
}

/// One that starts with a level, or with a part of one. Of what has keys, it keeps only the static bodies.
#[unsafe(no_mangle)]
pub extern "C" fn sf_replica_create(level: In<World>, replica: New<Replica>) -> Status {
    level.ask(|level| {
        replica.create("replica", || {
            let replica = Arc::new(Lock::new(replication::Replica::new(level)?));
            let [confirmed, predicted] =
                [Owner::Confirmed, Owner::Predicted].map(|it| World::of(it(replica.clone())));
            Ok(Replica { replica, confirmed, predicted, playing: World::empty() })
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_replica_destroy(replica: Option<Box<Replica>>) {
    destroy(replica);
}

/// Takes in a message. `is_new` is false if a later one had overtaken it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_replica_receive(
    replica: Mut<Replica>,
    message: List<u8>,
    byte_count: Length,
    is_new: Out<bool>,
) -> Status {
    call(|| {
        let mut replica = replica.get("replica")?.replica.get_mut()?;
        is_new.fill("is_new", || Ok(replica.receive(message.get("message", byte_count)?)?))
    })
}

/// What to send back to the server's `sf_stream_acknowledge`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_replica_get_ack(
    replica: In<Replica>,
    bytes: Buffer<u8>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    call(|| bytes.fill(capacity, count, || Ok(encode(&replica.get("replica")?.replica.get()?.ack())?)))
}

/// The world as the server last told it, or null for null. Load and unload parts of the level in it, but do not step it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_replica_confirmed(replica: Mut<Replica>) -> *mut World {
    lend(replica.get("replica").map(|it| &it.confirmed)).cast_mut()
}

/// The world as `sf_replica_predict` left it, or null for null.
#[unsafe(no_mangle)]
pub extern "C" fn sf_replica_predicted(replica: In<Replica>) -> *const World {
    lend(replica.get("replica").map(|it| &it.predicted))
}

/// Brings the predicted world up to `tick`. If a message has come, it starts again from the confirmed one.
#[unsafe(no_mangle)]
pub extern "C" fn sf_replica_predict(
    replica: Mut<Replica>,
    tick: u64,
    play: Play,
    context: Context,
) -> Status {
    call(|| {
        let (Replica { replica, playing, .. }, play) =
            (replica.get("replica")?, play.ok_or_else(|| Failure::null("play"))?);
        let exchange = |world: &mut _| {
            playing.0.world_mut(|lent| {
                swap(lent, world);
                Ok(())
            })
        };
        Ok(replica.get_mut()?.predict(tick, |world| {
            let status = exchange(world).map(|()| play(lend(Ok(playing)).cast_mut(), context));
            match (status, exchange(world)) {
                (Ok(Status::OK), Ok(())) => Ok(()),
                _ => Err(engine::Error::invalid("play", "did not return SF_OK")),
            }
        })?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_replica_get_jump(replica: In<Replica>, key: u64, jump: Out<Vec3>) -> Status {
    call(|| jump.fill("jump", || Ok(Vec3::of(&replica.get("replica")?.replica.get()?.jump(key)))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_replica_get_drawn(
    replica: In<Replica>,
    key: u64,
    time: f64,
    drawn: Out<Maybe<Drawn>>,
) -> Status {
    call(|| {
        if time.is_nan() {
            return Err(Failure::invalid("time is NaN"));
        }
        drawn.fill("drawn", || Ok(Maybe::of(&replica.get("replica")?.replica.get()?.drawn(key, time))))
    })
}

/// The level that a world holds just after loading it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shared_level_create(level: In<World>, shared: New<SharedLevel>) -> Status {
    level.ask(|level| shared.create("shared", || Ok(SharedLevel(replication::Level::new(level)?))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_shared_level_destroy(shared: Option<Box<SharedLevel>>) {
    destroy(shared);
}

/// A message with all of a world that grew from this level, less the bodies and the geometry that are as they were.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shared_level_pack(
    shared: In<SharedLevel>,
    world: In<World>,
    bytes: Buffer<u8>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| bytes.fill(capacity, count, || Ok(shared.get("shared")?.0.pack(view)?)))
}

/// The world that was packed, to the bit.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shared_level_create_snapshot(
    shared: In<SharedLevel>,
    packed: List<u8>,
    byte_count: Length,
    snapshot: New<Snapshot>,
) -> Status {
    call(|| {
        snapshots::create(snapshot, || {
            Ok(shared.get("shared")?.0.unpack(packed.get("packed", byte_count)?)?)
        })
    })
}

/// All that changes in a body or a character as it moves, as a message for `sf_set_object_state`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_object_state(
    world: In<World>,
    body: BodyId,
    bytes: Buffer<u8>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| bytes.fill(capacity, count, || Ok(encode(&view.object_state(body.get()?)?)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_object_state(
    world: Mut<World>,
    body: BodyId,
    state: List<u8>,
    byte_count: Length,
) -> Status {
    world.edit(|world| {
        let state: engine::ObjectState = decode(state.get("state", byte_count)?)?;
        Ok(world.set_object_state(body.get()?, state)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_hash_of(world: In<World>, keys: List<u64>, key_count: Length, hash: Out<u64>) -> Status {
    world.ask(|view| hash.fill("hash", || Ok(view.hash_of(keys.get("keys", key_count)?.iter().copied())?.0)))
}

/// Removes the bodies and characters that have these keys, and writes them as a message for `sf_put_in`. If that does
/// not fit, they stay.
#[unsafe(no_mangle)]
pub extern "C" fn sf_take_out(
    world: Mut<World>,
    keys: List<u64>,
    key_count: Length,
    bytes: Buffer<u8>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.edit(|world| {
        let keys = keys.get("keys", key_count)?.to_vec();
        bytes.fill(capacity, count, || Ok(encode(&world.parcel(keys.iter().copied())?)?))?;
        Ok(world.take_out(keys).map(drop)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_put_in(world: Mut<World>, parcel: List<u8>, byte_count: Length) -> Status {
    world.edit(|world| Ok(world.put_in(decode::<engine::Parcel>(parcel.get("parcel", byte_count)?)?)?))
}
