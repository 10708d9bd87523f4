//! Snapshots, and a history of them.

use surefoot::Moment;
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::handle::{Shared, instance};
use crate::input::{Count, bytes, count, read_with};
use crate::output::out;
use crate::ts;
use crate::world::{Owner, View};

/// A world's whole state at one moment. It is cheap to take, restores into any world, and answers the same queries.
#[wasm_bindgen(extends = View)]
pub struct Snapshot {}

impl From<surefoot::Snapshot> for Snapshot {
    fn from(snapshot: surefoot::Snapshot) -> Self {
        Self { parent: View::of(Owner::Snapshot(Shared::new(snapshot))).into() }
    }
}

#[wasm_bindgen]
impl Snapshot {
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: ts::BytesLike) -> Result<Self> {
        Ok(surefoot::Snapshot::from_bytes(&self::bytes("bytes", &bytes)?)?.into())
    }
}

#[wasm_bindgen]
pub struct History(Shared<surefoot::History>);

#[wasm_bindgen]
impl History {
    /// A history of the last `capacity` ticks saved.
    #[wasm_bindgen(constructor)]
    pub fn new(capacity: ts::Number) -> Result<Self> {
        let capacity: u32 = crate::input::arg!(capacity);
        Ok(Self(Shared::new(surefoot::History::new(capacity as usize))))
    }

    pub fn save(&self, state: ts::AnyView) -> Result<()> {
        let state: View = instance("state", &state)?;
        self.0.get_mut()?.save(&*state.get()?);
        Ok(())
    }

    pub fn get(&self, tick: ts::Number) -> Result<Snapshot> {
        let tick = count("tick", &tick)?;
        Ok(self.0.get()?.get(tick)?.snapshot().into())
    }

    /// Takes a world back to a tick. Unlike `world.restore(history.get(tick))`, it leaves no snapshot to be collected.
    pub fn restore(&self, world: ts::AnyWorld, tick: ts::Number) -> Result<()> {
        let (world, tick): (View, _) = (instance("world", &world)?, count("tick", &tick)?);
        world.owner().world_mut()?.restore(self.0.get()?.get(tick)?);
        Ok(())
    }

    pub fn between(&self, moment: ts::Moment) -> Result<Snapshot> {
        let moment = read_with("moment", &moment, |value| {
            value.table(|table| {
                let (Count(from), Count(to)) = (table.require("from")?, table.require("to")?);
                Ok(Moment::new(from, to, table.require("share")?))
            })
        })?;
        Ok(self.0.get()?.between(moment)?.snapshot().into())
    }

    #[wasm_bindgen(getter)]
    pub fn oldest(&self) -> Result<ts::MaybeNumber> {
        out(self.0.get()?.oldest().map(|tick| tick as f64))
    }

    #[wasm_bindgen(getter)]
    pub fn newest(&self) -> Result<ts::MaybeNumber> {
        out(self.0.get()?.newest().map(|tick| tick as f64))
    }

    pub fn clear(&self) -> Result<()> {
        self.0.get_mut().map(|mut history| history.clear())
    }
}
