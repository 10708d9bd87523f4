use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use surefoot_core::{Blocks, ContentHash};
use surefoot_journal::{FileError, snapshot};

use crate::{View, World};

/// A world's whole state at one moment. It is cheap to take and to clone, restores into any [`World`], and
/// answers the same queries.
///
/// Objects created or destroyed since come and go with it. So an id is valid only in its own timeline: after a
/// restore, an id that was handed out later may be stale, or may come to name another object. A key does not.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<View>);

impl Snapshot {
    /// Reads what [`View::to_bytes`] wrote. The bytes may be hostile.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        Self::from_bytes_with(bytes, &Blocks::default())
    }

    /// Reads what [`View::to_bytes_without`] wrote. The error names any geometry that `known` lacks.
    pub fn from_bytes_with(bytes: &[u8], known: &Blocks) -> Result<Self, FileError> {
        snapshot::from_bytes::<World>(bytes, known).map(Self::from)
    }

    /// Reads a file that [`View::save`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        snapshot::load::<World>(path, &Blocks::default()).map(Self::from)
    }
}

impl From<View> for Snapshot {
    fn from(view: View) -> Self {
        Self(Arc::new(view))
    }
}

impl Deref for Snapshot {
    type Target = View;

    fn deref(&self) -> &View {
        &self.0
    }
}

impl From<&Snapshot> for World {
    fn from(snapshot: &Snapshot) -> Self {
        View::clone(snapshot).into()
    }
}

impl View {
    /// Saves the state. It costs in proportion to what is awake, and a large static level adds nothing.
    pub fn snapshot(&self) -> Snapshot {
        self.clone().into()
    }

    /// The state as bytes, the same on every machine.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        self.to_bytes_without([])
    }

    /// The state as bytes, without the geometry that the reader has already.
    pub fn to_bytes_without(
        &self,
        known: impl IntoIterator<Item = ContentHash>,
    ) -> Result<Vec<u8>, FileError> {
        snapshot::to_bytes::<World>(self, known)
    }

    /// The hulls, meshes, height fields and voxel chunks in use, under their content hashes.
    pub fn geometry(&self) -> Blocks {
        Blocks::of(&self.colliders)
    }

    fn set_clock(&mut self, tick: u64, last_dt: f64) {
        self.shift_trails(tick);
        self.dynamics.set_clock(tick, last_dt);
        self.compact_sensor_suspects();
    }

    /// Writes the state to a file. One that is there already is replaced atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        snapshot::save::<World>(path, self, [])
    }
}

impl World {
    /// Goes back, or forward, to a [`Snapshot`] or to a tick in a [`History`](crate::History). The same commands
    /// then give the same bits and the same ids. The last step's events are dropped.
    pub fn restore(&mut self, state: &View) {
        self.view.clone_from(state);
        self.note_jump();
    }

    /// Has the world go on from another tick, as a client takes its server's. Nothing moves. Like a restore, it drops the
    /// last step's events, and a recording holds it as a keyframe.
    pub fn set_tick(&mut self, tick: u64) {
        self.view.set_clock(tick, self.dynamics.last_dt());
        self.note_jump();
    }

    /// As [`set_tick`](Self::set_tick), with the length of the step that led there.
    #[doc(hidden)]
    pub fn set_clock(&mut self, tick: u64, last_dt: f64) -> surefoot_core::Result<()> {
        surefoot_dynamics::Dynamics::check_step(last_dt, 1)?;
        self.view.set_clock(tick, last_dt);
        self.note_jump();
        Ok(())
    }

    /// The state has become one that no command led to.
    fn note_jump(&mut self) {
        self.workspace.clear_events();
        if let Some(journal) = &mut self.journal {
            journal.restored(&self.view);
        }
        if let Some(reel) = &mut self.reel {
            reel.restored(&self.view);
        }
    }
}
