//! Adds, replaces and removes colliders.

use bevy_ecs::entity::Entity;
use surefoot::{BodyId, ColliderDef, ColliderId, Mat3, Result, State};

use super::keys::digest;
use super::stretch::stretched;
use crate::Physics;
use crate::ledger::Entry;

/// A collider as its components describe it.
#[derive(Clone, Debug, PartialEq, State)]
pub(crate) struct ColliderSpec {
    /// With the shape not yet stretched.
    pub def: ColliderDef,
    pub stretch: Mat3,
}

impl ColliderSpec {
    pub(super) fn digest(&self) -> u64 {
        digest(&(digest(&self.def), [self.stretch.x, self.stretch.y, self.stretch.z]))
    }
}

impl Physics {
    fn collider_entry(&self, key: u64) -> Option<&Entry<ColliderId, ColliderSpec>> {
        self.ledger.colliders.get(self.world.find_collider(key)?)
    }

    /// Removes a key's collider, unless it is on the body that it is wanted on.
    pub(super) fn prune_collider(&mut self, key: u64, wanted_on: Option<BodyId>) -> Result<()> {
        let Some(&Entry { id, entity, .. }) = self.collider_entry(key) else { return Ok(()) };
        if wanted_on != Some(self.world.collider(id)?.body()) {
            self.world.remove_collider(id)?;
            self.ledger.colliders.remove(id);
            self.departed.colliders.insert(id, entity);
        }
        Ok(())
    }

    pub(super) fn update_collider(
        &mut self,
        entity: Entity,
        key: u64,
        body: BodyId,
        wanted: &ColliderSpec,
    ) -> Result<()> {
        let with_shape = |shape| {
            let mut def = wanted.def.clone().with_key(key);
            def.shape = shape;
            def
        };
        let id = match self.collider_entry(key) {
            None => {
                self.world.add_collider(body, with_shape(stretched(&wanted.def.shape, wanted.stretch)?))?
            }
            Some(entry) if entry.record == *wanted && entry.entity == entity => return Ok(()),
            Some(entry) if entry.record == *wanted => entry.id,
            Some(&Entry { id, record: ref seen, .. }) => {
                // Keeping the world's shape saves building it again, and keeps the edits to its voxels.
                let shape = if (&seen.def.shape, seen.stretch) == (&wanted.def.shape, wanted.stretch) {
                    self.world.collider(id)?.shape().clone()
                } else {
                    stretched(&wanted.def.shape, wanted.stretch)?
                };
                self.world.replace_collider(id, with_shape(shape))?;
                id
            }
        };
        self.ledger.colliders.set(Entry { id, key, entity, record: wanted.clone() });
        Ok(())
    }
}
