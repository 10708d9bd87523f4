//! Worlds

use super::prelude::*;
use crate::failure::Message;
use crate::owner::{Lock, Owner, Shown};

/// A simulation, or one state of it that can only be read.
pub struct World(pub(crate) Shown);

impl World {
    pub fn of(owner: Owner) -> Self {
        Self(Shown::of(owner))
    }

    pub fn empty() -> Self {
        Self::of(Owner::World(Lock::default().into()))
    }
}

/// That of the library, such as "0.2.0". It is static text.
#[unsafe(no_mangle)]
pub extern "C" fn sf_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Peers and recordings give the same bits only under the same revision of the simulation.
#[unsafe(no_mangle)]
pub extern "C" fn sf_simulation_revision() -> u32 {
    engine::SIMULATION_REVISION
}

/// Why the last failed call on this world failed, as one line of UTF-8, or "" if none has. With null, it is the last
/// failed call of any kind on this thread. The text is yours to read until this thread calls this again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_last_error(world: Optional<World>) -> *const c_char {
    let world = world.given().and_then(|world| world.get("world").ok());
    world.map_or_else(Message::last_on_this_thread, |world| world.0.last_error()).lend().cast()
}

/// An empty world with Earth's gravity along −y.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_create() -> Option<Box<World>> {
    shielded(|| Ok(World::empty().into())).ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_world_destroy(world: Option<Box<World>>) {
    destroy(world);
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_step(world: Mut<World>, dt: f64, substeps: u32) -> Status {
    world.edit(|world| Ok(world.step(dt, substeps)?))
}

/// The hash of the whole state, or 0 if the call fails. A trace prints it with `%016llx`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_hash(world: In<World>) -> u64 {
    world.number(|view| view.hash().0)
}

/// The number of steps taken, or 0 if the call fails.
#[unsafe(no_mangle)]
pub extern "C" fn sf_tick(world: In<World>) -> u64 {
    world.number(engine::View::tick)
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_tick(world: Mut<World>, tick: u64) -> Status {
    world.edit(|world| {
        world.set_tick(tick);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_gravity(world: In<World>, gravity: Out<Vec3>) -> Status {
    world.ask(|view| gravity.fill("gravity", || Ok(Vec3::of(&view.gravity()))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_gravity(world: Mut<World>, gravity: Vec3) -> Status {
    world.edit(|world| Ok(world.set_gravity(gravity.get())?))
}

impl In<World> {
    fn number(self, read: impl FnOnce(&engine::View) -> u64) -> u64 {
        let mut number = 0;
        self.ask(|view| {
            number = read(view);
            Ok(())
        });
        number
    }
}
