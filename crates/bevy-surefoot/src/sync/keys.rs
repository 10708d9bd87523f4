//! Settles which entity holds which key, in a way that does not depend on the order in which they are met.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use bevy_ecs::entity::{Entity, EntityHashMap, EntityHashSet};
use surefoot::{Error, State, View};

use super::describe::Wish;
use crate::{BodyRef, Joint};

/// Which entity holds which key. It is no part of a snapshot, since entities differ between timelines.
#[derive(Debug, Default)]
pub(crate) struct Bindings {
    keys: EntityHashMap<u64>,
    holders: BTreeMap<u64, Entity>,
    /// Keys that lost their holders, and may still have objects.
    pub(super) abandoned: BTreeSet<u64>,
    /// Whether there was a restore since the last tick.
    pub(super) restored: bool,
}

impl Bindings {
    pub fn after_restore() -> Self {
        Self { restored: true, ..Self::default() }
    }

    pub fn key(&self, entity: Entity) -> Option<u64> {
        self.keys.get(&entity).copied()
    }

    pub fn holder(&self, key: u64) -> Option<Entity> {
        self.holders.get(&key).copied()
    }

    pub fn bind(&mut self, entity: Entity, key: u64) {
        self.keys.insert(entity, key);
        self.holders.insert(key, entity);
    }

    pub fn abandon(&mut self, key: u64) {
        if let Some(entity) = self.holders.remove(&key) {
            self.keys.remove(&entity);
        }
        self.abandoned.insert(key);
    }

    pub(super) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.holders.values().copied()
    }

    pub(super) fn key_of(&self, body: BodyRef) -> Option<u64> {
        match body {
            BodyRef::Entity(entity) => self.key(entity),
            BodyRef::Key(key) => Some(key.0),
        }
    }

    /// Binds the entities that have keys, and returns those that cannot have theirs.
    ///
    /// A holder keeps its key. Of several newcomers none gets it, since nothing that all peers share could choose.
    pub(super) fn settle(&mut self, wishes: &[Wish]) -> Vec<(Entity, Error)> {
        let mut claims = BTreeMap::<u64, Vec<Entity>>::new();
        for wish in wishes {
            let (held, wanted) = (self.key(wish.entity), wish.key.filter(|_| !wish.is_empty()));
            if held != wanted {
                held.inspect(|&key| self.abandon(key));
                wanted.inspect(|&key| claims.entry(key).or_default().push(wish.entity));
            }
        }
        let mut refused = Vec::new();
        for (key, mut claimants) in claims {
            claimants.sort_unstable();
            for &entity in &claimants {
                match self.holder(key).or_else(|| claimants.iter().copied().find(|&other| other != entity)) {
                    None => self.bind(entity, key),
                    Some(rival) => {
                        let problem = format_args!("is {key}, which entity {rival} has too");
                        refused.push((entity, Error::invalid("key", problem)));
                    }
                }
            }
        }
        refused
    }

    /// Gives keys to the entities that have none and are ready to enter the world, and returns them.
    ///
    /// Each is a hash of the tick and of what the entity describes. A counter would depend on the order of spawning, and
    /// after a rollback would hand out again the keys of scenery that was not rolled back.
    pub(super) fn invent(
        &mut self,
        wishes: &[Wish],
        held_back: &EntityHashSet,
        world: &View,
    ) -> Vec<(Entity, u64)> {
        let mut keyless: Vec<_> =
            wishes.iter().filter(|wish| wish.key.is_none() && !wish.is_empty()).collect();
        if keyless.is_empty() {
            return Vec::new();
        }
        let mut shapes = EntityHashMap::<u64>::new();
        for collider in wishes.iter().filter_map(|wish| wish.collider.as_ref()) {
            if let Ok(Some(spec)) = &collider.spec {
                let sum = shapes.entry(collider.body).or_default();
                *sum = sum.wrapping_add(spec.digest());
            }
        }

        // Bodies come first, since the keys of colliders and joints are made from theirs.
        keyless
            .sort_unstable_by_key(|wish| (wish.body.is_none(), wish.collider.is_none(), wish.entity.index()));
        let (mut invented, mut tried) = (Vec::new(), BTreeMap::<u64, u64>::new());
        for wish in keyless.into_iter().filter(|wish| !held_back.contains(&wish.entity)) {
            let Some(seed) = self.seed(wish, &shapes) else { continue };
            let twins = tried.entry(seed).or_default();
            let key = loop {
                let key = digest(&[seed, world.tick(), mem::replace(twins, *twins + 1)]);
                if self.holder(key).is_none() {
                    break key;
                }
            };
            self.bind(wish.entity, key);
            invented.push((wish.entity, key));
        }
        invented
    }

    fn seed(&self, wish: &Wish, shapes: &EntityHashMap<u64>) -> Option<u64> {
        if let Some(body) = &wish.body {
            return Some(digest(&(body.spec, shapes.get(&wish.entity).copied())));
        }
        if let Some(collider) = &wish.collider {
            return Some(digest(&[
                self.key(collider.body)?,
                collider.spec.as_ref().ok()?.as_ref()?.digest(),
            ]));
        }
        wish.joint.as_ref().and_then(|joint: &Joint| self.joint_spec(joint)).map(|spec| digest(&spec))
    }
}

pub(super) fn digest(state: &impl State) -> u64 {
    surefoot::hash(state).0
}
