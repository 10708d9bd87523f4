//! Makes a world agree with what a client has heard.

use std::collections::{BTreeMap, BTreeSet};

use surefoot_character3d::{FloatingChange, FloatingDef};
use surefoot_collision::{ShapeKind, VoxelChunk, VoxelEdit};
use surefoot_core::{BodyId, Result};
use surefoot_dynamics::{BodyChange, BodyDef, BodyState, JointAxis, JointChange, JointDef};
use surefoot_world::{ObjectState, World};

use super::record::{News, Records};
use crate::Precision;
use crate::definition::Definition;
use crate::message::Name;
use crate::motion::Motion;

/// The records as they will be once the news is in them.
pub(super) struct Heard<'a> {
    pub records: &'a Records,
    pub news: &'a BTreeMap<Name, News>,
    /// The objects that the records hold exact states of.
    pub own: &'a BTreeSet<u64>,
    pub precision: Precision,
}

impl Heard<'_> {
    /// An error leaves the world half changed.
    pub fn build(&self, world: &mut World) -> Result<()> {
        let made = self.make_objects(world)?;
        for (&name, news) in self.news {
            if let (Name::Object(key), Some(motion)) = (name, news.motion) {
                place(world, key, motion.state(self.precision))?;
            }
        }
        // What hangs on an object goes with it, and may have come before it.
        let dependants = self.records.range(Name::FIRST_DEPENDANT..).filter(|_| !made.is_empty());
        let dependants = dependants.map(|(&name, _)| name).filter(|&name| self.hangs_on(name, &made));
        let changed =
            self.news.range(Name::FIRST_DEPENDANT..).filter(|(_, it)| it.is_gone || it.definition.is_some());
        let names = BTreeSet::from_iter(dependants.chain(changed.map(|(&name, _)| name)));
        names.into_iter().try_for_each(|name| self.attach(world, name))?;

        let exact = self.news.iter().filter(|(_, news)| news.exact.is_some()).map(|(&name, _)| name);
        let own = BTreeSet::from_iter(self.own.iter().map(|&key| Name::Object(key)).chain(exact));
        // Characters come last, as they look for their ground.
        for is_body in [true, false] {
            for &name in &own {
                if let (Name::Object(key), Some(state)) =
                    (name, self.exact(name).filter(|it| it.body().is_some() == is_body))
                    && let Some(id) = world.find_body(key)
                    && world.character_of(id).is_none() == is_body
                {
                    world.set_object_state(id, state.clone())?;
                }
            }
        }
        self.lull(world)
    }

    fn definition(&self, name: Name) -> Option<&Definition> {
        match self.news.get(&name) {
            Some(news) if news.is_gone || news.definition.is_some() => news.definition.as_ref(),
            _ => self.records.get(&name)?.definition.as_ref(),
        }
    }

    fn motion(&self, name: Name) -> Option<Motion> {
        let earlier = || Some(self.records.get(&name)?.samples.back()?.motion);
        self.news.get(&name).and_then(|news| news.motion).or_else(earlier)
    }

    fn exact(&self, name: Name) -> Option<&ObjectState> {
        match self.news.get(&name) {
            Some(news) if news.is_gone || news.motion.is_some() || news.exact.is_some() => {
                news.exact.as_ref().map(|it| &it.0)
            }
            _ => self.records.get(&name)?.exact.as_ref(),
        }
    }

    fn hangs_on(&self, name: Name, objects: &BTreeSet<u64>) -> bool {
        let ends = match (name, self.definition(name)) {
            (Name::Chunk { object, .. }, _) => [Some(object), None],
            (Name::Ignoring(a, b), _) => [Some(a), Some(b)],
            (_, Some(&Definition::Joint { body, other, .. })) => [Some(body), other],
            _ => [None; 2],
        };
        ends.iter().flatten().any(|key| objects.contains(key))
    }

    /// Removes what is gone, and makes what has a new definition, in place of the old. Returns the keys of what it made.
    fn make_objects(&self, world: &mut World) -> Result<BTreeSet<u64>> {
        let mut wanted = Vec::new();
        for (&name, news) in self.news {
            let Name::Object(key) = name else { break };
            let (old, mut definition) =
                (world.find_body(key), self.definition(name).filter(|_| news.definition.is_some()).cloned());
            if let (Some(old), Some(Definition::Body(def))) = (old, &mut definition) {
                keep_voxels(world, old, def)?;
            }
            if let Some(old) = old.filter(|_| news.is_gone || definition.is_some()) {
                world.destroy_object(old)?;
            }
            wanted.extend(definition.map(|definition| (key, definition)));
        }
        let make = |(key, definition)| {
            let state = self.motion(Name::Object(key)).unwrap_or_default().state(self.precision);
            make(world, key, definition, state).map(|()| key)
        };
        wanted.into_iter().map(make).collect()
    }

    /// Makes or removes a chunk, a joint or an ignoring, if the objects that it needs are there.
    fn attach(&self, world: &mut World, name: Name) -> Result<()> {
        match (name, self.definition(name)) {
            (Name::Chunk { object, collider, place }, definition) => {
                let body = world.find_body(object).map(|id| world.body(id)).transpose()?;
                let collider = body.and_then(|body| body.colliders().get(collider as usize).copied());
                let chunk = if let Some(Definition::Chunk(chunk)) = definition {
                    chunk.clone()
                } else {
                    VoxelChunk::default()
                };
                match collider
                    .filter(|&id| matches!(world.colliders()[id].shape().kind(), ShapeKind::Voxels(_)))
                {
                    Some(collider) => world.edit_voxels(collider, VoxelEdit::Chunk(place, chunk)),
                    None => Ok(()),
                }
            }
            (Name::Joint(key), definition) => {
                world.find_joint(key).map_or(Ok(()), |old| world.destroy_joint(old))?;
                let Some(Definition::Joint { body, other, def, drives }) = definition else { return Ok(()) };
                let other = other.map_or(Some(None), |key| world.find_body(key).map(Some));
                let Some(ends) = world.find_body(*body).zip(other) else { return Ok(()) };
                let mut def: JointDef = def.with_key(key);
                (def.body, def.other) = ends;
                let joint = world.create_joint(def)?;
                let mut axes = JointAxis::ALL.into_iter().zip(drives);
                axes.try_for_each(|(axis, &drive)| world.change_joint(joint, JointChange::Axis(axis, drive)))
            }
            (Name::Ignoring(a, b), definition) => {
                let Some((body, other)) = world.find_body(a).zip(world.find_body(b)) else { return Ok(()) };
                let rest = world.ignored(body)?.iter().copied().filter(|&id| id != other);
                world.set_ignored(body, Vec::from_iter(rest.chain(definition.map(|_| other))))
            }
            (Name::Object(_), _) => Ok(()),
        }
    }

    /// Puts back to sleep what has been woken by a neighbour's change.
    fn lull(&self, world: &mut World) -> Result<()> {
        let sleeps = |id: &BodyId| {
            let key = world.body(*id).ok().and_then(|body| body.key());
            key.and_then(|key| self.motion(Name::Object(key))).is_some_and(|motion| motion.asleep)
        };
        let woken = Vec::from_iter(world.dynamics().awake_bodies().iter().copied().filter(sleeps));
        woken.into_iter().try_for_each(|id| world.change_body(id, BodyChange::Sleep))
    }
}

/// A definition leaves voxels out, and those of the level are never sent.
fn keep_voxels(world: &World, old: BodyId, def: &mut BodyDef) -> Result<()> {
    for (new, &old) in def.colliders.iter_mut().zip(world.body(old)?.colliders()) {
        let (shape, ShapeKind::Voxels(empty)) = (world.collider(old)?.shape(), new.shape.kind()) else {
            continue;
        };
        if matches!(shape.kind(), ShapeKind::Voxels(grid) if grid.cell_size() == empty.cell_size()) {
            new.shape = shape.clone();
        }
    }
    Ok(())
}

fn make(world: &mut World, key: u64, definition: Definition, state: BodyState) -> Result<()> {
    match definition {
        Definition::Body(def) => _ = world.create_body(def.with_key(key).with_pose(state.pose))?,
        Definition::Character { def, shape, contact, enabled } => {
            let id = world.create_character(def.with_key(key).at(state.pose.position))?;
            world.set_character_shape(id, shape)?;
            world.set_contact_settings(id, contact)?;
            world.set_character_enabled(id, enabled)?;
        }
        Definition::Floating { settings, added, enabled } => {
            let id = world.create_floating(
                FloatingDef::default().with_settings(settings).with_key(key).at(state.pose.position),
            )?;
            let torso = world.floating(id)?.body();
            added.into_iter().try_for_each(|def| world.add_collider(torso, def).map(drop))?;
            world.change_floating(id, FloatingChange::Enabled(enabled))?;
        }
        Definition::Chunk(_) | Definition::Joint { .. } | Definition::Ignoring => {}
    }
    place(world, key, state)
}

/// Nothing happens to an object whose definition is still on its way.
fn place(world: &mut World, key: u64, state: BodyState) -> Result<()> {
    let Some(id) = world.find_body(key) else { return Ok(()) };
    let Some(character) = world.character_of(id) else { return world.set_object_state(id, state) };
    let mut placed = *world.character(character)?.state();
    (placed.position, placed.ground) = (state.pose.position, None);
    world.set_character_state(character, placed)
}
