//! The work that all of a server's streams share.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use surefoot_collision::{CHUNK_SIZE, Collider, ShapeKind, VoxelChunk, VoxelGrid};
use surefoot_core::{BodyId, StateHash, hash};
use surefoot_dynamics::{Body, BodyType};
use surefoot_math::{Aabb, Vec3};
use surefoot_world::{Snapshot, View};

use crate::Precision;
use crate::definition::Definition;
use crate::error::Result;
use crate::message::{Name, Terms};
use crate::motion::Motion;

/// Something as clients should have it.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    /// `None` for a part of the level that is no more.
    pub definition: Option<Packed>,
    pub motion: Option<Motion>,
    pub seen_by: SeenBy,
    /// The definition that clients began with, if it is part of the level.
    pub in_level: Option<StateHash>,
}

#[derive(Clone, Debug)]
pub(crate) struct Packed {
    pub hash: StateHash,
    pub bytes: Arc<[u8]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum SeenBy {
    Place(u64, Aabb),
    /// It is seen if these objects are.
    Ends(u64, Option<u64>),
}

/// A server's world, made ready for its [streams](crate::Stream). It holds all that has a key: bodies, characters,
/// their voxels, joints, and who ignores whom.
pub struct Broadcast {
    precision: Precision,
    pub(crate) view: View,
    /// What clients have from the start.
    level: Snapshot,
    /// All but what is still as it is in the level.
    pub(crate) subjects: BTreeMap<Name, Subject>,
    ignoring: BTreeSet<Name>,
}

impl Broadcast {
    /// A broadcast to clients that have the static bodies of `level`. Those are sent only once they change.
    pub fn new(level: &View) -> Result<Self> {
        Self::with_precision(level, Precision::default())
    }

    /// The same with other quanta.
    pub fn with_precision(level: &View, precision: Precision) -> Result<Self> {
        let (precision, subjects, ignoring) = (precision.checked()?, BTreeMap::new(), BTreeSet::new());
        let mut broadcast =
            Self { precision, view: View::default(), level: level.snapshot(), subjects, ignoring };
        broadcast.update(level).map(|()| broadcast)
    }

    /// Takes in the world after a step, at a cost that follows what has changed.
    ///
    /// It fails only for a definition past [`MAX_MESSAGE_SIZE`](crate::MAX_MESSAGE_SIZE). That one is left out.
    pub fn update(&mut self, view: &View) -> Result {
        let earlier = self.view.clone();
        self.view.clone_from(view);
        let touched = view.dynamics().bodies_that_may_differ(earlier.dynamics());
        let touched = touched.chain(view.colliders().bodies_that_may_differ(earlier.colliders()));
        let mut touched = Vec::from_iter(touched);
        touched.sort_unstable();
        touched.dedup();
        let key_in = |view: &View, id| view.dynamics().try_body(id)?.key();
        let mut keys =
            Vec::from_iter(touched.iter().flat_map(|&id| [key_in(view, id), key_in(&earlier, id)]).flatten());
        keys.sort_unstable();
        keys.dedup();

        let mut outcome = Ok(());
        for key in keys {
            outcome = outcome.and(self.update_object(key, view)).and(self.update_chunks(key, view, &earlier));
        }
        let joints =
            view.dynamics().joints_that_may_differ(earlier.dynamics()).filter_map(|joint| joint.def().key);
        for key in BTreeSet::from_iter(joints) {
            outcome = outcome.and(self.update_joint(key, view));
        }
        outcome.and(self.update_ignoring(view))
    }

    pub(crate) fn terms(&self) -> Terms {
        Terms { precision: self.precision, gravity: self.view.gravity(), dt: self.view.dynamics().last_dt() }
    }

    /// Whether clients have this object from the start.
    pub(crate) fn is_in_level(&self, key: u64) -> bool {
        scenery(&self.level, key).is_some()
    }

    fn update_object(&mut self, key: u64, view: &View) -> Result {
        let describe = |view: &View, (id, body): (BodyId, &Body)| {
            let mut state = body.state();
            if let Some(status) = view.character_of(id).and_then(|id| view.character_status(id).ok()) {
                (state.pose.position, state.velocity) = (status.position, status.velocity);
            }
            let bounds =
                body.colliders().iter().map(|&id| view.colliders()[id].bounds()).reduce(|a, b| a.union(&b));
            let bounds = bounds.unwrap_or_else(|| Aabb::around(body.position(), Vec3::ZERO));
            (
                Definition::of_object(view, id, body),
                Some(Motion::of(&state, self.precision)),
                SeenBy::Place(key, bounds),
            )
        };
        let now = object(view, key).map(|found| describe(view, found));
        let in_level = scenery(&self.level, key).map(|found| describe(&self.level, found));
        self.set(Name::Object(key), now, in_level)
    }

    fn update_chunks(&mut self, key: u64, view: &View, earlier: &View) -> Result {
        let (level, mut outcome) = (self.level.clone(), Ok(()));
        let count = |view| object(view, key).map_or(0, |(_, body)| body.colliders().len());
        for collider in 0..count(view).max(count(earlier)) {
            let (now, before) = (voxels(view, key, collider), voxels(earlier, key, collider));
            let is_in_place = now
                .zip(before)
                .is_some_and(|(a, b)| a.0.pose() == b.0.pose() && a.1.cell_size() == b.1.cell_size());
            if now
                .zip(before)
                .map_or(now.is_none() && before.is_none(), |(a, b)| is_in_place && std::ptr::eq(a.1, b.1))
            {
                continue;
            }
            let in_level = scenery(&level, key).and_then(|_| voxels(&level, key, collider));
            let [new, old, first] = [now, before, in_level]
                .map(|it| BTreeMap::from_iter(it.into_iter().flat_map(|it| it.1.chunks())));
            for &place in new.keys().chain(old.keys().filter(|place| !new.contains_key(*place))) {
                if is_in_place && new.get(&place) == old.get(&place) {
                    continue;
                }
                let describe = |voxels: Option<Voxels<'_>>, chunk: Option<&&VoxelChunk>| {
                    let seen_by = SeenBy::Place(key, chunk_bounds(voxels?, place));
                    Some((Definition::Chunk((*chunk?).clone()), None, seen_by))
                };
                let name = Name::Chunk { object: key, collider: collider as u32, place };
                outcome = outcome.and(self.set(
                    name,
                    describe(now, new.get(&place)),
                    describe(in_level, first.get(&place)),
                ));
            }
        }
        outcome
    }

    fn update_joint(&mut self, key: u64, view: &View) -> Result {
        let definition = view.find_joint(key).and_then(|id| Definition::of_joint(view, view.joint(id).ok()?));
        let now = definition.and_then(|definition| match definition {
            Definition::Joint { body, other, .. } => Some((definition, None, SeenBy::Ends(body, other))),
            _ => None,
        });
        self.set(Name::Joint(key), now, None)
    }

    fn update_ignoring(&mut self, view: &View) -> Result {
        let key = |id| view.body(id).ok()?.key();
        let pairs = view.dynamics().ignored_pairs().into_iter();
        let now = BTreeSet::from_iter(pairs.filter_map(|[a, b]| Some(Name::Ignoring(key(a)?, key(b)?))));
        let before = std::mem::replace(&mut self.ignoring, now.clone());
        now.symmetric_difference(&before).try_for_each(|&name| match name {
            Name::Ignoring(a, b) if now.contains(&name) => {
                self.set(name, Some((Definition::Ignoring, None, SeenBy::Ends(a, Some(b)))), None)
            }
            _ => self.set(name, None, None),
        })
    }

    fn set(&mut self, name: Name, now: Option<Description>, in_level: Option<Description>) -> Result {
        let (now, in_level) = (now.map(|it| (hash(&it.0), it)), in_level.map(|it| (hash(&it.0), it)));
        let level_hash = in_level.as_ref().map(|it| it.0);
        let Some((hash, (definition, motion, seen_by))) = now else {
            match in_level {
                Some((_, (_, _, seen_by))) => {
                    _ = self.subjects.insert(
                        name,
                        Subject { definition: None, motion: None, seen_by, in_level: level_hash },
                    )
                }
                None => _ = self.subjects.remove(&name),
            }
            return Ok(());
        };
        match self.subjects.get_mut(&name) {
            Some(subject) if subject.definition.as_ref().is_some_and(|it| it.hash == hash) => {
                (subject.motion, subject.seen_by) = (motion, seen_by)
            }
            None if in_level.is_some_and(|(first, (_, at, _))| (first, at) == (hash, motion)) => {}
            _ => {
                let definition = Some(Packed { hash, bytes: definition.pack()?.into() });
                self.subjects.insert(name, Subject { definition, motion, seen_by, in_level: level_hash });
            }
        }
        Ok(())
    }
}

type Description = (Definition, Option<Motion>, SeenBy);
type Voxels<'a> = (&'a Collider, &'a VoxelGrid);

fn object(view: &View, key: u64) -> Option<(BodyId, &Body)> {
    let id = view.find_body(key)?;
    Some((id, view.body(id).ok()?))
}

fn scenery(level: &View, key: u64) -> Option<(BodyId, &Body)> {
    object(level, key).filter(|(_, body)| body.body_type() == BodyType::Static)
}

fn voxels(view: &View, key: u64, collider: usize) -> Option<Voxels<'_>> {
    let collider = &view.colliders()[*object(view, key)?.1.colliders().get(collider)?];
    if let ShapeKind::Voxels(grid) = collider.shape().kind() { Some((collider, grid)) } else { None }
}

fn chunk_bounds((collider, grid): Voxels<'_>, place: [i32; 3]) -> Aabb {
    let size = f64::from(CHUNK_SIZE) * grid.cell_size();
    let corner = Vec3::from(place.map(f64::from)) * size;
    Aabb::new(corner, corner + Vec3::splat(size)).transformed(collider.pose())
}

impl fmt::Debug for Broadcast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Broadcast").field("view", &self.view).finish_non_exhaustive()
    }
}
