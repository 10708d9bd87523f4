//! Making recordings, and playing them.

use std::rc::Rc;

use js_sys::{Map, Uint8Array};
use surefoot::{Command, JournalOptions, MemorySink, Replay as Borrowing, SIMULATION_REVISION};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::handle::Shared;
use crate::input::{Count, bytes, count, fill, options, text};
use crate::output::out;
use crate::ts;
use crate::world::{Owner, World};

#[wasm_bindgen]
impl World {
    /// Starts to record every accepted change in memory, in place of any recording under way. A restore cuts off the
    /// ticks that have not been confirmed, so a game that rolls back leaves one clean run.
    pub fn record(&self, options: Option<ts::JournalOptions>) -> Result<()> {
        let options = self::options(options.as_deref(), JournalOptions::default(), |table, options| {
            if let Some(Count(interval)) = table.get("keyframe_interval")? {
                options.keyframe_interval = interval;
            }
            fill!(table, options: auto_confirm)
        })?;
        let sink = MemorySink::default();
        self.edit()?.record(sink.clone(), options)?;
        self.sink.get_mut().map(|mut kept| *kept = Some(sink))
    }

    /// Packs the recording up to `tick`, past which the host will not roll back.
    pub fn confirm(&self, tick: ts::Number) -> Result<()> {
        Ok(self.edit()?.confirm(count("tick", &tick)?)?)
    }

    pub fn note(&self, key: ts::Text, text: ts::Text) -> Result<()> {
        let (key, text) = (self::text("key", &key)?, self::text("text", &text)?);
        self.edit().map(|mut world| world.note(key, text))
    }

    /// Ends the recording, and returns its bytes.
    #[wasm_bindgen(js_name = finishRecording)]
    pub fn finish_recording(&self) -> Result<Uint8Array> {
        self.edit()?.finish_recording()?;
        let sink =
            self.sink.get_mut()?.take().ok_or_else(|| Thrown::new("state", "no recording is under way"))?;
        Ok(sink.bytes()[..].into())
    }

    #[wasm_bindgen(js_name = keepLast)]
    pub fn keep_last(&self, ticks: ts::Number) -> Result<()> {
        let ticks = count("ticks", &ticks)?;
        self.edit().map(|mut world| world.keep_last(ticks))
    }

    /// The bytes of a recording of the last `ticks` steps, of those that `keepLast` keeps. It starts at the keyframe
    /// before them.
    pub fn clip(&self, ticks: ts::Number) -> Result<Uint8Array> {
        let clip = self.get()?.clip(count("ticks", &ticks)?);
        Ok(clip.ok_or_else(|| Thrown::new("state", "no ticks are kept: call `keepLast` first"))??[..].into())
    }
}

/// The commands and hashes of a run.
#[wasm_bindgen]
pub struct Recording(Rc<surefoot::Recording>);

#[wasm_bindgen]
impl Recording {
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: ts::BytesLike) -> Result<Self> {
        Ok(Self(Rc::new(surefoot::Recording::from_bytes(self::bytes("bytes", &bytes)?)?)))
    }

    #[wasm_bindgen(getter, js_name = tickCount)]
    pub fn tick_count(&self) -> f64 {
        self.0.tick_count() as f64
    }

    /// The tick that each step led to, in order. Ticks can jump at a restore.
    pub fn ticks(&self) -> Vec<f64> {
        self.0.ticks().map(|checkpoint| checkpoint.tick as f64).collect()
    }

    /// The seconds of its first step.
    #[wasm_bindgen(getter)]
    pub fn dt(&self) -> Result<ts::MaybeNumber> {
        let length = |command| if let Command::Step { dt, .. } = command { Some(dt) } else { None };
        out(self.0.commands().next().transpose()?.into_iter().flatten().find_map(length))
    }

    #[wasm_bindgen(getter, js_name = isCut)]
    pub fn is_cut(&self) -> bool {
        self.0.is_cut()
    }

    pub fn notes(&self) -> ts::Notes {
        let notes = self.0.notes().iter();
        notes.fold(Map::new(), |map, (key, text)| map.set(&key.into(), &text.into())).unchecked_into()
    }

    pub fn verify(&self) -> Result<()> {
        Ok(self.0.verify()?)
    }

    /// A replay that stands at the first keyframe. That of another revision of the simulation checks no hash.
    pub fn replay(&self) -> Result<Replay> {
        let playback = Shared::new(Playback::try_new(Rc::clone(&self.0), |it| {
            if it.revision() == SIMULATION_REVISION { it.replay() } else { it.replay_unverified() }
        })?);
        Ok(Replay { world: World::of(Owner::Replay(playback.clone())).into(), playback })
    }
}

self_cell::self_cell! {
    pub struct Playback {
        owner: Rc<surefoot::Recording>,
        #[covariant]
        dependent: Borrowing,
    }
}

/// Runs a recording again, and checks each hash on the way.
#[wasm_bindgen]
pub struct Replay {
    playback: Shared<Playback>,
    world: JsValue,
}

#[wasm_bindgen]
impl Replay {
    /// The world as it stands, to read.
    #[wasm_bindgen(getter)]
    pub fn world(&self) -> ts::AnyWorld {
        self.world.clone().unchecked_into()
    }

    #[wasm_bindgen(getter, js_name = isVerified)]
    pub fn is_verified(&self) -> Result<bool> {
        Ok(self.playback.get()?.borrow_dependent().is_verified())
    }

    /// Plays up to the end of the next step, and returns false once there is none.
    pub fn step(&self) -> Result<bool> {
        Ok(self.playback.get_mut()?.with_dependent_mut(|_, replay| replay.step())?.is_some())
    }

    pub fn seek(&self, tick: ts::Number) -> Result<()> {
        let tick = count("tick", &tick)?;
        Ok(self.playback.get_mut()?.with_dependent_mut(|_, replay| replay.seek(tick))?)
    }
}
