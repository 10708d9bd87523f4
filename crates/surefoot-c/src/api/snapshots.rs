//! Snapshots and history

use super::prelude::*;
use crate::owner::{Lock, Owner};

/// A world's whole state at one moment. It is cheap to take, and restores into any world. It is a world that can only
/// be read, so every query takes it.
pub type Snapshot = World;

/// The states of the last ticks.
pub struct History(Lock<engine::History>);

mirror! {
    #[of(engine::Moment = engine::Moment::new(0, 0, 0.0))]
    pub struct Moment { from: u64, to: u64, share: f64, }
}

pub fn create(snapshot: New<Snapshot>, take: impl FnOnce() -> Result<engine::Snapshot>) -> Result<()> {
    snapshot.create("snapshot", || Ok(World::of(Owner::Snapshot(take()?.into()))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_create(world: In<World>, snapshot: New<Snapshot>) -> Status {
    world.ask(|view| create(snapshot, || Ok(view.snapshot())))
}

/// Reads what `sf_save_bytes` wrote, in this or an earlier release, in any language.
#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_load_bytes(
    bytes: List<u8>,
    byte_count: Length,
    snapshot: New<Snapshot>,
) -> Status {
    call(|| create(snapshot, || Ok(engine::Snapshot::from_bytes(bytes.get("bytes", byte_count)?)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_load(path: Text, snapshot: New<Snapshot>) -> Status {
    call(|| create(snapshot, || Ok(engine::Snapshot::load(path.get("path")?)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_snapshot_destroy(snapshot: Option<Box<Snapshot>>) {
    destroy(snapshot);
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_restore(world: Mut<World>, snapshot: In<Snapshot>) -> Status {
    world.edit(|world| {
        snapshot.view("snapshot", |state| {
            world.restore(state);
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_save(world: In<World>, path: Text) -> Status {
    world.ask(|view| Ok(view.save(path.get("path")?)?))
}

/// The content of the file that `sf_save` writes.
#[unsafe(no_mangle)]
pub extern "C" fn sf_save_bytes(
    world: In<World>,
    bytes: Buffer<u8>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| bytes.fill(capacity, count, || Ok(view.to_bytes()?)))
}

/// A line for each field in which two states differ, as UTF-8. The count includes the zero at its end.
#[unsafe(no_mangle)]
pub extern "C" fn sf_diff(
    world: In<World>,
    other: In<World>,
    text: Buffer<c_char>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| {
        let differences = other.view("other", |other| Ok(view.diff(other)))?;
        text.fill_text(capacity, count, &String::from_iter(differences.iter().map(|it| format!("{it}\n"))))
    })
}

/// One that holds the last `ticks` that were saved.
#[unsafe(no_mangle)]
pub extern "C" fn sf_history_create(ticks: u32, history: New<History>) -> Status {
    call(|| history.create("history", || Ok(History(Lock::new(engine::History::new(ticks as usize))))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_history_destroy(history: Option<Box<History>>) {
    destroy(history);
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_history_save(history: Mut<History>, world: In<World>) -> Status {
    world.ask(|view| history.get("history")?.0.get_mut().map(|mut history| history.save(view)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_history_clear(history: Mut<History>) -> Status {
    call(|| history.get("history")?.0.get_mut().map(|mut history| history.clear()))
}

/// The ticks that it holds, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn sf_history_list_ticks(
    history: In<History>,
    ticks: Buffer<u64>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    call(|| {
        let history = history.get("history")?.0.get()?;
        ticks.fill(capacity, count, || Ok(history.iter().map(engine::View::tick)))
    })
}

/// Takes a world back to a tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_history_restore(history: In<History>, world: Mut<World>, tick: u64) -> Status {
    world.edit(|world| {
        world.restore(history.get("history")?.0.get()?.get(tick)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_history_create_snapshot(
    history: In<History>,
    tick: u64,
    snapshot: New<Snapshot>,
) -> Status {
    call(|| create(snapshot, || Ok(history.get("history")?.0.get()?.get(tick)?.snapshot())))
}

/// The world as a client drew it between two ticks, to judge its shot in.
#[unsafe(no_mangle)]
pub extern "C" fn sf_history_create_snapshot_between(
    history: In<History>,
    moment: Moment,
    snapshot: New<Snapshot>,
) -> Status {
    call(|| create(snapshot, || Ok(history.get("history")?.0.get()?.between(moment.rust()?)?.snapshot())))
}
