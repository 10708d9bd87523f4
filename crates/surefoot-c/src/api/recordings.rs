//! Recordings

use std::sync::Arc;

use engine::MemorySink;

use super::prelude::*;
use crate::owner::{Lock, Owner, Playback};

/// The commands and hashes of a run.
pub struct Recording(Arc<engine::Recording>);

/// Runs a recording again, and checks each hash on the way.
pub struct Replay {
    playback: Arc<Lock<Playback>>,
    world: World,
}

mirror! {
    #[of(engine::JournalOptions = engine::JournalOptions::default())]
    pub struct JournalOptions {
        #[init(sf_init_journal_options)] head: Head,
        auto_confirm: bool,
        keyframe_interval: u64,
    }
}

/// Starts to record every accepted change in memory, in place of any recording under way.
#[unsafe(no_mangle)]
pub extern "C" fn sf_record(world: Mut<World>, options: Optional<JournalOptions>) -> Status {
    world.shared().call(|shown| {
        let (sink, mut kept) = (MemorySink::default(), shown.sink.get_mut()?);
        shown.world_mut(|world| Ok(world.record(sink.clone(), options.take("options")?)?))?;
        *kept = Some(sink);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_record_to_file(
    world: Mut<World>,
    path: Text,
    options: Optional<JournalOptions>,
) -> Status {
    world.edit(|world| Ok(world.record_to_file(path.get("path")?, options.take("options")?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_confirm(world: Mut<World>, tick: u64) -> Status {
    world.edit(|world| Ok(world.confirm(tick)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_note(world: Mut<World>, key: Text, text: Text) -> Status {
    world.edit(|world| {
        world.note(key.get("key")?, text.get("text")?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_finish_recording(world: Mut<World>) -> Status {
    world.edit(|world| Ok(world.finish_recording()?))
}

/// What the last `sf_record` has written, which is all of it after `sf_finish_recording`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_recording_bytes(
    world: In<World>,
    bytes: Buffer<u8>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    let none = || Failure::new(Status::STATE, "there is no recording in memory: call sf_record first");
    world.call(|shown| {
        bytes.fill(capacity, count, || shown.sink.get()?.as_ref().map(MemorySink::bytes).ok_or_else(none))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_keep_last(world: Mut<World>, ticks: u64) -> Status {
    world.edit(|world| {
        world.keep_last(ticks);
        Ok(())
    })
}

/// A recording of the last `ticks` steps, of those that `sf_keep_last` keeps. It starts at the keyframe before them.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_clip_bytes(
    world: In<World>,
    ticks: u64,
    bytes: Buffer<u8>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    let none = || Failure::new(Status::STATE, "no ticks are kept: call sf_keep_last first");
    world.ask_events(|world| bytes.fill(capacity, count, || Ok(world.clip(ticks).ok_or_else(none)??)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_recording_load(path: Text, recording: New<Recording>) -> Status {
    call(|| {
        recording.create("recording", || Ok(Recording(engine::Recording::load(path.get("path")?)?.into())))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_recording_load_bytes(
    bytes: List<u8>,
    byte_count: Length,
    recording: New<Recording>,
) -> Status {
    let read = || Ok(Recording(engine::Recording::from_bytes(bytes.get("bytes", byte_count)?)?.into()));
    call(|| recording.create("recording", read))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_recording_destroy(recording: Option<Box<Recording>>) {
    destroy(recording);
}

/// The tick that each step led to, in order. Ticks can jump at a restore.
#[unsafe(no_mangle)]
pub extern "C" fn sf_recording_list_ticks(
    recording: In<Recording>,
    ticks: Buffer<u64>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    call(|| ticks.fill(capacity, count, || Ok(recording.get("recording")?.0.ticks().map(|it| it.tick))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_recording_verify(recording: In<Recording>) -> Status {
    call(|| Ok(recording.get("recording")?.0.verify()?))
}

/// One that stands at the first keyframe. Unless it is `verified` it checks no hash, and so also plays a recording
/// from another revision of the simulation.
#[unsafe(no_mangle)]
pub extern "C" fn sf_replay_create(recording: In<Recording>, verified: bool, replay: New<Replay>) -> Status {
    call(|| {
        replay.create("replay", || {
            let recording = Arc::clone(&recording.get("recording")?.0);
            let playback =
                Playback::try_new(
                    recording,
                    |it| if verified { it.replay() } else { it.replay_unverified() },
                )?;
            let playback = Arc::new(Lock::new(playback));
            Ok(Replay { world: World::of(Owner::Replay(playback.clone())), playback })
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_replay_destroy(replay: Option<Box<Replay>>) {
    destroy(replay);
}

/// The world as it stands, or null for null.
#[unsafe(no_mangle)]
pub extern "C" fn sf_replay_world(replay: In<Replay>) -> *const World {
    lend(replay.get("replay").map(|it| &it.world))
}

/// Plays up to the end of the next step. `played` is false once there is none.
#[unsafe(no_mangle)]
pub extern "C" fn sf_replay_step(replay: Mut<Replay>, played: Out<bool>) -> Status {
    call(|| {
        let mut playback = replay.get("replay")?.playback.get_mut()?;
        played.fill("played", || Ok(playback.with_dependent_mut(|_, replay| replay.step())?.is_some()))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_replay_seek(replay: Mut<Replay>, tick: u64) -> Status {
    call(|| {
        Ok(replay.get("replay")?.playback.get_mut()?.with_dependent_mut(|_, replay| replay.seek(tick))?)
    })
}
