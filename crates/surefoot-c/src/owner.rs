//! What stands behind a handle. Each is behind a lock that never waits, so misuse from a callback or from another
//! thread is an error and no race.

use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use engine::replication::Replica;
use engine::scene::Runner;
use engine::{MemorySink, Recording, Replay, Snapshot, View};

use crate::api::{Status, World};
use crate::boundary::{In, Mut, shielded};
use crate::failure::{Failure, Message, Result, report};

#[derive(Default)]
pub struct Lock<T>(RwLock<T>);

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    pub fn get(&self) -> Result<RwLockReadGuard<'_, T>> {
        self.0.try_read().map_err(unavailable)
    }

    pub fn get_mut(&self) -> Result<RwLockWriteGuard<'_, T>> {
        self.0.try_write().map_err(unavailable)
    }
}

fn unavailable<T>(error: TryLockError<T>) -> Failure {
    match error {
        TryLockError::WouldBlock => Failure::new(Status::BUSY, "another call is using it"),
        TryLockError::Poisoned(_) => Failure::new(Status::PANIC, "a fault left it half changed; destroy it"),
    }
}

self_cell::self_cell! {
    pub struct Playback {
        owner: Arc<Recording>,
        #[covariant]
        dependent: Replay,
    }
}

/// What owns the state that an `sf_world` shows.
pub enum Owner {
    World(Box<Lock<engine::World>>),
    Snapshot(Box<Snapshot>),
    Runner(Arc<Lock<Runner>>),
    Replay(Arc<Lock<Playback>>),
    Confirmed(Arc<Lock<Replica>>),
    Predicted(Arc<Lock<Replica>>),
}

/// All of an `sf_world`.
pub struct Shown {
    owner: Owner,
    /// Where a recording in memory goes.
    pub sink: Lock<Option<MemorySink>>,
    last_error: Mutex<Option<Box<Message>>>,
}

impl Shown {
    pub fn of(owner: Owner) -> Self {
        Self { owner, sink: Lock::default(), last_error: Mutex::default() }
    }

    pub fn view<T>(&self, read: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        match &self.owner {
            Owner::Snapshot(snapshot) => read(snapshot),
            Owner::Confirmed(replica) => read(replica.get()?.confirmed()),
            _ => self.world(|world| read(world)),
        }
    }

    pub fn world<T>(&self, read: impl FnOnce(&engine::World) -> Result<T>) -> Result<T> {
        match &self.owner {
            Owner::World(world) => read(&*world.get()?),
            Owner::Runner(runner) => read(runner.get()?.world()),
            Owner::Replay(playback) => read(playback.get()?.borrow_dependent().simulation()),
            Owner::Predicted(replica) => read(replica.get()?.predicted()),
            _ => Err(Failure::new(Status::STATE, "this world takes no steps, so it has no events")),
        }
    }

    pub fn world_mut<T>(&self, change: impl FnOnce(&mut engine::World) -> Result<T>) -> Result<T> {
        match &self.owner {
            Owner::World(world) => change(&mut *world.get_mut()?),
            Owner::Runner(runner) => change(runner.get_mut()?.world_mut()),
            Owner::Confirmed(replica) => change(replica.get_mut()?.confirmed_mut()),
            _ => Err(Failure::new(Status::STATE, "this world can only be read")),
        }
    }

    pub fn last_error(&self) -> Message {
        self.last_error
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .as_deref()
            .copied()
            .unwrap_or(Message::EMPTY)
    }
}

impl In<World> {
    /// The whole of a call on a world, which keeps its error.
    pub fn call(self, work: impl FnOnce(&Shown) -> Result<()>) -> Status {
        report(self.get("world").and_then(|World(shown)| {
            shielded(|| work(shown)).inspect_err(|failure| {
                *shown.last_error.lock().unwrap_or_else(PoisonError::into_inner) =
                    Some(failure.message().into());
            })
        }))
    }

    pub fn ask(self, read: impl FnOnce(&View) -> Result<()>) -> Status {
        self.call(|shown| shown.view(read))
    }

    /// For the events of the last step, which a snapshot lacks.
    pub fn ask_events(self, read: impl FnOnce(&engine::World) -> Result<()>) -> Status {
        self.call(|shown| shown.world(read))
    }

    /// For a call on another handle.
    pub fn view<T>(&self, name: &str, read: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        self.get(name)?.0.view(read)
    }
}

impl Mut<World> {
    pub fn edit(self, change: impl FnOnce(&mut engine::World) -> Result<()>) -> Status {
        self.shared().call(|shown| shown.world_mut(change))
    }
}
