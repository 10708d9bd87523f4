//! A server with authority and its clients. The bytes are those of the Rust crate, so either end can be native.

use js_sys::Uint8Array;
use surefoot::replication::{self, Precision, Sight, decode, encode};
use surefoot::{Aabb, Error, ObjectState, Parcel, Vec3};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::handle::{Shared, classes, instance};
use crate::input::{Callback, arg, bytes, count, fill, options, read_with};
use crate::output::{ToJs, out};
use crate::snapshot::Snapshot;
use crate::ts;
use crate::world::{Owner, View, World};

#[wasm_bindgen]
#[derive(Clone)]
pub struct Broadcast(Shared<replication::Broadcast>);

classes!(Broadcast);

#[wasm_bindgen]
impl Broadcast {
    /// A broadcast to clients that have the static bodies of `level`. Those are sent only once they change.
    #[wasm_bindgen(constructor)]
    pub fn new(level: ts::AnyView, precision: Option<ts::Precision>) -> Result<Self> {
        let precision = options(
            precision.as_deref(),
            Precision::default(),
            |table, it| fill!(table, it: position, angle),
        )?;
        let level: View = instance("level", &level)?;
        Ok(Self(Shared::new(replication::Broadcast::with_precision(&*level.get()?, precision)?)))
    }

    pub fn update(&self, world: ts::AnyView) -> Result<()> {
        let world: View = instance("world", &world)?;
        Ok(self.0.get_mut()?.update(&*world.get()?)?)
    }
}

#[wasm_bindgen]
pub struct Stream(Shared<replication::Stream>);

#[wasm_bindgen]
impl Stream {
    /// A stream with a budget of 1,200 bytes, which fits one datagram.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(Shared::new(replication::Stream::new()))
    }

    /// Sets the most bytes in a message, from 640 to 65,535.
    #[wasm_bindgen(js_name = setBudget)]
    pub fn set_budget(&self, budget: ts::Number) -> Result<()> {
        let budget: u32 = arg!(budget);
        Ok(self.0.get_mut()?.set_budget(budget as usize)?)
    }

    #[wasm_bindgen(js_name = setOwn)]
    pub fn set_own(&self, keys: ts::BitsList) -> Result<()> {
        let keys: Vec<u64> = arg!(keys);
        self.0.get_mut().map(|mut stream| stream.set_own(keys))
    }

    pub fn acknowledge(&self, ack: ts::BytesLike) -> Result<()> {
        let ack = decode(&bytes("ack", &ack)?)?;
        self.0.get_mut().map(|mut stream| stream.acknowledge(ack))
    }

    pub fn message(&self, broadcast: ts::AnyBroadcast, sight: ts::Sight) -> Result<Uint8Array> {
        let (eye, range) = read_with("sight", &sight, |value| {
            value.table(|table| {
                table.value("predicate");
                Ok((table.require::<Vec3>("eye")?, table.get("range")?))
            })
        })?;
        let predicate = Callback::of(Some(&sight), "predicate")?;
        let sees = |key: u64, bounds: &Aabb| {
            predicate
                .as_ref()
                .is_none_or(|it| it.call(&key.to_js(), &bounds.to_js()).is_some_and(|it| it.is_truthy()))
        };
        let sight = range.into_iter().fold(Sight::around(eye), Sight::within).with_predicate(&sees);
        let broadcast: Broadcast = instance("broadcast", &broadcast)?;
        let message = self.0.get_mut()?.message(&*broadcast.0.get()?, sight);
        predicate.map_or(Ok(()), Callback::finish)?;
        Ok(message?[..].into())
    }
}

#[wasm_bindgen]
pub struct Replica {
    replica: Shared<replication::Replica>,
    confirmed: JsValue,
    predicted: JsValue,
    /// The predicted world is moved here while a callback plays a tick, since the replica is in use then.
    playing: (Shared<surefoot::World>, JsValue),
}

#[wasm_bindgen]
impl Replica {
    /// A replica that starts with a level, or with a part of one. Of what has keys, it keeps only the static bodies.
    #[wasm_bindgen(constructor)]
    pub fn new(level: ts::AnyView) -> Result<Self> {
        let replica = Shared::new(replication::Replica::new(&*instance::<View>("level", &level)?.get()?)?);
        let playing = Shared::new(surefoot::World::new());
        Ok(Self {
            confirmed: World::of(Owner::Confirmed(replica.clone())).into(),
            predicted: World::of(Owner::Predicted(replica.clone())).into(),
            playing: (playing.clone(), World::of(Owner::World(playing)).into()),
            replica,
        })
    }

    pub fn receive(&self, message: ts::BytesLike) -> Result<bool> {
        let message = bytes("message", &message)?;
        Ok(self.replica.get_mut()?.receive(&message)?)
    }

    pub fn ack(&self) -> Result<Uint8Array> {
        Ok(encode(&self.replica.get()?.ack())?[..].into())
    }

    /// The world as the server last told it, at the server's tick. Load and unload parts of the level in it, but do not step it.
    #[wasm_bindgen(getter)]
    pub fn confirmed(&self) -> ts::AnyWorld {
        self.confirmed.clone().unchecked_into()
    }

    #[wasm_bindgen(getter)]
    pub fn predicted(&self) -> ts::AnyWorld {
        self.predicted.clone().unchecked_into()
    }

    /// Brings the predicted world up to `tick`. If a message has come, it starts again from the confirmed one.
    ///
    /// `play` plays one tick as the server will: it sets the inputs for `world.tick`, and steps.
    pub fn predict(&self, tick: ts::Number, play: ts::Play) -> Result<()> {
        let (tick, play, (lent, instance)) =
            (count("tick", &tick)?, Callback::new("play", &play)?, &self.playing);
        let swap =
            |world: &mut surefoot::World| lent.get_mut().map(|mut it| std::mem::swap(&mut *it, world)).ok();
        let result = self.replica.get_mut()?.predict(tick, |world| {
            let played = swap(world).and_then(|()| {
                let returned = play.call(instance, &JsValue::UNDEFINED);
                swap(world).and(returned)
            });
            played.map(drop).ok_or_else(|| Error::invalid("play", "did not finish"))
        });
        play.finish()?;
        Ok(result?)
    }

    pub fn jump(&self, key: ts::Bits) -> Result<ts::Vector> {
        out(self.replica.get()?.jump(arg!(key)))
    }

    pub fn drawn(&self, key: ts::Bits, time: ts::Number) -> Result<ts::MaybeDrawn> {
        out(self.replica.get()?.drawn(arg!(key), arg!(time)))
    }
}

/// What two machines have both loaded by the same calls, so that a whole world can go to a late joiner without it.
#[wasm_bindgen]
pub struct SharedLevel(replication::Level);

#[wasm_bindgen]
impl SharedLevel {
    /// The level that a world holds just after loading it.
    #[wasm_bindgen(constructor)]
    pub fn new(level: ts::AnyView) -> Result<Self> {
        Ok(Self(replication::Level::new(&*instance::<View>("level", &level)?.get()?)?))
    }

    /// A message with all of a world that grew from this level, less the bodies and the geometry that are as they were.
    pub fn pack(&self, world: ts::AnyView) -> Result<Uint8Array> {
        Ok(self.0.pack(&*instance::<View>("world", &world)?.get()?)?[..].into())
    }

    /// The world that was packed, to the bit.
    pub fn unpack(&self, message: ts::BytesLike) -> Result<Snapshot> {
        Ok(self.0.unpack(&bytes("message", &message)?)?.into())
    }
}

#[wasm_bindgen]
impl View {
    /// All that changes in a body or a character as it moves, as a message for `setObjectState`.
    #[wasm_bindgen(js_name = objectState)]
    pub fn object_state(&self, object: ts::BodyId) -> Result<Uint8Array> {
        Ok(encode(&self.get()?.object_state(arg!(body object))?)?[..].into())
    }

    #[wasm_bindgen(js_name = hashOf)]
    pub fn hash_of(&self, keys: ts::BitsList) -> Result<String> {
        let keys: Vec<u64> = arg!(keys);
        Ok(self.get()?.hash_of(keys)?.to_string())
    }
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(js_name = setObjectState)]
    pub fn set_object_state(&self, object: ts::BodyId, state: ts::BytesLike) -> Result<()> {
        let state: ObjectState = decode(&bytes("state", &state)?)?;
        Ok(self.edit()?.set_object_state(arg!(body object), state)?)
    }

    /// Removes the bodies and characters that have these keys, and returns them as a message for `putIn`.
    #[wasm_bindgen(js_name = takeOut)]
    pub fn take_out(&self, keys: ts::BitsList) -> Result<Uint8Array> {
        let (keys, mut world): (Vec<u64>, _) = (arg!(keys), self.edit()?);
        let message = encode(&world.parcel(keys.iter().copied())?)?;
        world.take_out(keys)?;
        Ok(message[..].into())
    }

    #[wasm_bindgen(js_name = putIn)]
    pub fn put_in(&self, parcel: ts::BytesLike) -> Result<()> {
        let parcel: Parcel = decode(&bytes("parcel", &parcel)?)?;
        Ok(self.edit()?.put_in(parcel)?)
    }
}
