//! Brings the world in line with the components.
//!
//! What it does depends only on the components' values and on the [ledger](crate::ledger), and it does that in the order
//! of the keys. So neither Bevy's order of iteration nor a rollback changes the result.

mod bodies;
mod characters;
mod colliders;
mod columns;
mod describe;
mod joints;
mod keys;
mod meshes;
mod names;
mod stretch;
mod waiting;
mod watch;

use std::collections::BTreeMap;
use std::mem;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
pub(crate) use bodies::{BodySpec, Kind};
pub(crate) use colliders::ColliderSpec;
use describe::{BodyWish, Scene, Wish};
pub(crate) use joints::JointSpec;
pub(crate) use keys::Bindings;
pub(crate) use meshes::{MeshShapes, forget_changed_meshes};
use surefoot::{BodyType, Error, Result, Vec3};
use waiting::{PATIENCE, Waiting};
use watch::Watch;

use crate::components::body::InventedKey;
use crate::interpolation::Easing;
use crate::refusals::Refusals;
use crate::{Gravity, Physics, PhysicsKey, Teleport};

#[derive(SystemParam)]
pub(crate) struct Pass<'w, 's> {
    physics: ResMut<'w, Physics>,
    watch: Watch<'w, 's>,
    refusals: Refusals<'w, 's>,
    easings: Query<'w, 's, &'static mut Easing>,
    commands: Commands<'w, 's>,
    waiting: Local<'s, Waiting>,
}

pub(crate) fn sync(mut pass: Pass, mut scene: Scene, gravity: Res<Gravity>) {
    pass.refusals.begin_tick();
    scene.names.begin_tick();
    pass.physics.take_back_walkers();
    if pass.physics.world.gravity() != Vec3::from(gravity.0)
        && let Err(error) = pass.physics.world.set_gravity(gravity.0)
    {
        pass.refusals.report("Gravity", error);
    }

    let restored = mem::take(&mut pass.physics.bindings.restored);
    if restored {
        let Pass { physics, watch, .. } = &mut pass;
        physics.bindings.entities().for_each(|entity| watch.look_again(entity));
    }
    let suspects = pass.watch.suspects(mem::take(&mut scene.shapes.outdated) | restored);
    let wishes: Vec<Wish> = suspects.into_iter().map(|entity| scene.wish(entity)).collect();
    let held_back = pass.held_back(&wishes, &scene);
    let by_key = pass.bind(&wishes, &held_back);

    pass.prune(&by_key);
    for (&key, wish) in by_key.iter().filter(|(_, wish)| !held_back.contains(&wish.entity)) {
        pass.prepare_body(key, wish);
    }
    for (&key, wish) in &by_key {
        pass.update_collider(key, wish);
    }
    for (&key, wish) in &by_key {
        wish.body.as_ref().inspect(|body| pass.update_body(wish.entity, key, body));
    }
    for (&key, wish) in &by_key {
        let result = pass.physics.update_ignored(key, wish.ignored.as_ref());
        pass.check(wish.entity, result);
        if let Some(joint) = &wish.joint {
            let result = pass.physics.update_joint(wish.entity, key, joint);
            pass.check(wish.entity, result);
        }
    }
    wishes.iter().for_each(|wish| pass.fit_easing(wish));
}

impl Pass<'_, '_> {
    fn check(&mut self, entity: Entity, result: Result<()>) {
        if self.refusals.check(entity, result).is_none() {
            self.watch.look_again(entity);
        }
    }

    /// The bodies that stay out of the world for now, for want of their colliders or of a floor.
    fn held_back(&mut self, wishes: &[Wish], scene: &Scene) -> EntityHashSet {
        let mut held_back = self.waiting.held_back(wishes, |body| scene.is_dynamic(body));
        held_back.retain(|&entity| self.physics.body_id(entity).is_none());
        for wish in wishes {
            match (self.waiting.ticks(wish), wish.collider.as_ref().map(|collider| &collider.spec)) {
                (Some(PATIENCE..), _) => {
                    let error =
                        Error::invalid("MeshCollider", format_args!("has had no mesh for {PATIENCE} ticks"));
                    self.check(wish.entity, Err(error));
                }
                (Some(_), _) => self.watch.look_again(wish.entity),
                (_, Some(Err(error))) => self.check(wish.entity, Err(error.clone())),
                _ => {}
            }
        }
        held_back.iter().for_each(|&entity| self.watch.look_again(entity));
        held_back
    }

    /// The wishes of the entities that hold a key, by that key.
    fn bind<'a>(&mut self, wishes: &'a [Wish], held_back: &EntityHashSet) -> BTreeMap<u64, &'a Wish> {
        for (entity, error) in self.physics.bindings.settle(wishes) {
            self.check(entity, Err(error));
        }
        let Physics { world, bindings, .. } = &mut *self.physics;
        for (entity, key) in bindings.invent(wishes, held_back, world) {
            self.commands.entity(entity).try_insert((PhysicsKey(key), InventedKey(PhysicsKey(key))));
        }
        wishes.iter().filter_map(|wish| Some((bindings.key(wish.entity)?, wish))).collect()
    }

    /// Destroys what is no longer wanted.
    fn prune(&mut self, by_key: &BTreeMap<u64, &Wish>) {
        let mut keys = mem::take(&mut self.physics.bindings.abandoned);
        keys.extend(by_key.keys());
        for &key in &keys {
            let kind = by_key.get(&key).and_then(|wish| wish.body.as_ref()).map(|body| body.spec.kind);
            let result = self.physics.prune_body(key, kind);
            result.unwrap_or_else(|error| self.refusals.report(format_args!("key {key}"), error));
        }
        for &key in &keys {
            let (physics, wish) = (&mut *self.physics, by_key.get(&key));
            let body = wish.and_then(|wish| physics.body_id(wish.collider.as_ref()?.body));
            let mut result = physics.prune_collider(key, body);
            if wish.is_none_or(|wish| wish.joint.is_none()) {
                result = result.and(physics.destroy_joint(key));
            }
            result.unwrap_or_else(|error| self.refusals.report(format_args!("key {key}"), error));
        }
    }

    fn prepare_body(&mut self, key: u64, wish: &Wish) {
        let Some(body) = &wish.body else { return };
        let result = match self.physics.body_entry(key) {
            Some(_) => self.physics.relax_body(key, body.spec.kind),
            None => self.physics.create_body(wish.entity, key, &body.spec),
        };
        self.check(wish.entity, result);
    }

    fn update_collider(&mut self, key: u64, wish: &Wish) {
        let Some(collider) = &wish.collider else { return };
        if let (Ok(Some(spec)), Some(body)) = (&collider.spec, self.physics.body_id(collider.body)) {
            let result = self.physics.update_collider(wish.entity, key, body, spec);
            self.check(wish.entity, result);
        }
    }

    fn update_body(&mut self, entity: Entity, key: u64, wish: &BodyWish) {
        let Physics { world, stirred, .. } = &mut *self.physics;
        stirred.bodies.extend(world.find_body(key));
        let outcome = self.physics.update_body(entity, key, wish);
        if outcome.waiting {
            self.watch.look_again(entity);
        }
        outcome.errors.into_iter().for_each(|error| self.check(entity, Err(error)));
        if wish.teleport {
            self.commands.entity(entity).try_remove::<Teleport>();
        }
        if let Ok(mut easing) = self.easings.get_mut(entity) {
            let ([moved, turned], place) = (outcome.teleported, wish.spec.place);
            if moved {
                easing.start.translation = place.translation;
            }
            if turned {
                easing.start.rotation = place.rotation;
            }
        }
    }

    /// Has an entity eased for as long as it is a body that can move.
    fn fit_easing(&mut self, wish: &Wish) {
        let mover = wish.body.as_ref().filter(|body| body.spec.kind != Kind::Rigid(BodyType::Static));
        match (mover, self.easings.contains(wish.entity)) {
            (Some(body), false) => {
                _ = self.commands.entity(wish.entity).try_insert(Easing::at(body.spec.place))
            }
            (None, true) => _ = self.commands.entity(wish.entity).try_remove::<Easing>(),
            _ => {}
        }
    }
}
