//! What the components said when each object was last brought in line with them.
//!
//! A component has changed when it differs from the ledger. Bevy's change ticks cannot tell, since a rollback neither
//! restores them nor leaves them alone. The ledger is saved with the world, so a tick that is run again sees the same
//! changes. Its entities only label objects: they are not hashed, and decide nothing.

use std::array;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy_ecs::entity::Entity;
use surefoot::{
    BodyId, ColliderId, JointId, Malformed, MoveReport, Pose, Reader, State, View, Walker, Writer,
};

use crate::frame::Place;
use crate::sync::{BodySpec, ColliderSpec, JointSpec};

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    pub bodies: Table<BodyId, BodyRecord>,
    pub colliders: Table<ColliderId, ColliderSpec>,
    pub joints: Table<JointId, JointSpec>,
    /// By key, so that their components do not make them again.
    pub broken_joints: BTreeMap<u64, JointSpec>,
    /// By key, the bodies that have a list of others to ignore.
    pub ignoring: BTreeSet<u64>,
    /// By key, the copies that `walker_mut` has handed out, until they go back into the world.
    pub lent_walkers: BTreeMap<u64, Walker>,
    /// By key.
    pub last_moves: BTreeMap<u64, MoveReport>,
}

impl Ledger {
    pub fn write(&self, out: &mut Writer) {
        self.bodies.write(out, |it| (*it, (it.spec.place.to_array(), it.spec.nested)));
        self.colliders.write(out, Clone::clone);
        self.joints.write(out, |it| *it);
        self.broken_joints.write(out);
        self.ignoring.write(out);
        self.lent_walkers.write(out);
    }

    /// Its entries have no entities until a restore binds them.
    pub fn read(input: &mut Reader<'_>, world: &View) -> Result<Self, Malformed> {
        let body = |(mut record, (place, nested)): (BodyRecord, _)| {
            (record.spec.place, record.spec.nested) = (Place::from_array(place), nested);
            record
        };
        Ok(Self {
            bodies: Table::read(input, |key| world.find_body(key), body)?,
            colliders: Table::read(input, |key| world.find_collider(key), |it| it)?,
            joints: Table::read(input, |key| world.find_joint(key), |it| it)?,
            broken_joints: State::read(input)?,
            ignoring: State::read(input)?,
            lent_walkers: State::read(input)?,
            last_moves: BTreeMap::new(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
pub(crate) struct BodyRecord {
    pub spec: BodySpec,
    /// The engine's pose that the `Transform` stands for. `spec.pose` is the same, rounded to `f32` on the way.
    pub shown: Pose,
}

pub(crate) trait Id: Copy + PartialEq {
    fn slot(self) -> usize;
}

macro_rules! ids {
    ($($Id:ty),*) => {$(
        impl Id for $Id {
            fn slot(self) -> usize {
                self.index() as usize
            }
        }
    )*};
}
ids!(BodyId, ColliderId, JointId);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry<I, T> {
    pub id: I,
    pub key: u64,
    pub entity: Entity,
    pub record: T,
}

const PAGE: usize = 16;
type Page<I, T> = [Option<Entry<I, T>>; PAGE];

/// Entries by id, in pages that snapshots share until one is written to.
#[derive(Clone, Debug)]
pub(crate) struct Table<I, T>(Vec<Arc<Page<I, T>>>);

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<I: Id, T: Clone + PartialEq> Table<I, T> {
    pub fn get(&self, id: I) -> Option<&Entry<I, T>> {
        self.0.get(id.slot() / PAGE)?[id.slot() % PAGE].as_ref().filter(|entry| entry.id == id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry<I, T>> {
        self.0.iter().flat_map(|page| page.iter().flatten())
    }

    pub fn set(&mut self, entry: Entry<I, T>) {
        let id = entry.id;
        if self.get(id) != Some(&entry) {
            *self.slot_mut(id) = Some(entry);
        }
    }

    pub fn remove(&mut self, id: I) -> Option<Entry<I, T>> {
        self.get(id)?;
        self.slot_mut(id).take()
    }

    /// Gives each entry the entity that `choose` picks for its key and its present entity.
    pub fn relabel(&mut self, mut choose: impl FnMut(u64, Entity) -> Entity) {
        let choices = self.iter().map(|entry| (entry, choose(entry.key, entry.entity)));
        let changed = choices.filter(|(entry, entity)| entry.entity != *entity);
        let changed: Vec<_> = changed.map(|(entry, entity)| Entry { entity, ..entry.clone() }).collect();
        changed.into_iter().for_each(|entry| self.set(entry));
    }

    fn write<S: State>(&self, out: &mut Writer, stored: impl Fn(&T) -> S) {
        Vec::from_iter(self.iter().map(|entry| (entry.key, stored(&entry.record)))).write(out);
    }

    fn read<S: State>(
        input: &mut Reader<'_>,
        find: impl Fn(u64) -> Option<I>,
        record: impl Fn(S) -> T,
    ) -> Result<Self, Malformed> {
        let mut table = Self::default();
        for (key, stored) in Vec::read(input)? {
            let id = find(key).ok_or_else(|| Malformed::new("its ledger has a key that its world lacks"))?;
            table.set(Entry { id, key, entity: Entity::PLACEHOLDER, record: record(stored) });
        }
        Ok(table)
    }

    fn slot_mut(&mut self, id: I) -> &mut Option<Entry<I, T>> {
        let page = id.slot() / PAGE;
        if self.0.len() <= page {
            self.0.resize_with(page + 1, || Arc::new(array::from_fn(|_| None)));
        }
        &mut Arc::make_mut(&mut self.0[page])[id.slot() % PAGE]
    }
}
