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
    /// Every stream and every message in flight shares it.
    pub motion: Option<Arc<Motion>>,
    pub seen_by: SeenBy,
    /// The definition that clients began with, if it is part of the level.
    pub in_level: Option<StateHash>,
    /// The update in which its definition or motion last changed.
    pub revision: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Packed {
    pub hash: StateHash,
    pub bytes: Arc<[u8]>,
    /// Comparing with it is quicker than hashing.
    source: Arc<Definition>,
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
    level: Arc<Snapshot>,
    /// All but what is still as it is in the level.
    pub(crate) subjects: BTreeMap<Name, Subject>,
    ignoring: BTreeSet<Name>,
    updates: u64,
}

impl Broadcast {
    /// A broadcast to clients that have the static bodies of `level`. Those are sent only once they change.
    pub fn new(level: &View) -> Result<Self> {
        Self::with_precision(level, Precision::default())
    }

    /// The same with other quanta.
    pub fn with_precision(level: &View, precision: Precision) -> Result<Self> {
        let (precision, subjects, ignoring) = (precision.checked()?, BTreeMap::new(), BTreeSet::new());
        let mut broadcast = Self {
            precision,
            view: View::default(),
            level: level.snapshot().into(),
            subjects,
            ignoring,
            updates: 0,
        };
        broadcast.update(level).map(|()| broadcast)
    }

    /// Takes in the world after a step, at a cost that follows what has changed.
    ///
    /// It fails only for a definition past [`MAX_MESSAGE_SIZE`](crate::MAX_MESSAGE_SIZE). That one is left out.
    pub fn update(&mut self, view: &View) -> Result {
        let earlier = self.view.clone();
        self.view.clone_from(view);
        self.updates += 1;
        let touched = view.dynamics().bodies_that_may_differ(earlier.dynamics());
        let touched = touched.chain(view.colliders().bodies_that_may_differ(earlier.colliders()));
        let mut keys = Vec::new();
        touched.for_each(|id| {
            let [now, before] = [view, &earlier].map(|view| view.dynamics().try_body(id)?.key());
            keys.extend(now.into_iter().chain(before.filter(|_| before != now)));
        });
        // They come in a few ascending runs, which this sort merges.
        keys.sort();
        keys.dedup();

        let (level, mut outcome) = (self.level.clone(), Ok(()));
        for key in keys {
            let [now, before] = [view, &earlier].map(|view| Object::find(view, key));
            let first = Object::scenery(&level, key);
            outcome = outcome
                .and(self.update_object(key, now, first))
                .and(self.update_chunks(key, [now, before, first]));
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
        Object::scenery(&self.level, key).is_some()
    }

    fn update_object(&mut self, key: u64, now: Option<Object<'_>>, in_level: Option<Object<'_>>) -> Result {
        let describe = |Object { view, id, body }: Object<'_>| {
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
        self.set(Name::Object(key), now.map(describe), in_level.map(describe))
    }

    /// The `objects` are the one with this key now, at the last update and in the level.
    fn update_chunks(&mut self, key: u64, objects: [Option<Object<'_>>; 3]) -> Result {
        let mut outcome = Ok(());
        let count = objects[..2].iter().flatten().map(|object| object.body.colliders().len()).max();
        for collider in 0..count.unwrap_or(0) {
            let [now, before, in_level] = objects.map(|object| object?.voxels(collider));
            let is_in_place = now
                .zip(before)
                .is_some_and(|(a, b)| a.0.pose() == b.0.pose() && a.1.cell_size() == b.1.cell_size());
            if now
                .zip(before)
                .map_or(now.is_none() && before.is_none(), |(a, b)| is_in_place && std::ptr::eq(a.1, b.1))
            {
                continue;
            }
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
        let (revision, level_hash) = (self.updates, || in_level.as_ref().map(|it| hash(&it.0)));
        let subject = match (&now, self.subjects.get_mut(&name)) {
            (Some((definition, motion, seen_by)), Some(subject))
                if subject.definition.as_ref().is_some_and(|it| *it.source == *definition) =>
            {
                if subject.motion.as_deref() != motion.as_ref() {
                    (subject.motion, subject.revision) = (motion.map(Arc::new), revision);
                }
                subject.seen_by = *seen_by;
                return Ok(());
            }
            (Some(now), None) if in_level.as_ref().is_some_and(|it| (&it.0, it.1) == (&now.0, now.1)) => None,
            (&Some((ref definition, motion, seen_by)), _) => {
                let (bytes, source) = (definition.pack()?.into(), definition.clone().into());
                let definition = Some(Packed { hash: hash(definition), bytes, source });
                Some(Subject {
                    definition,
                    motion: motion.map(Arc::new),
                    seen_by,
                    in_level: level_hash(),
                    revision,
                })
            }
            (None, _) => in_level.as_ref().map(|&(_, _, seen_by)| Subject {
                definition: None,
                motion: None,
                seen_by,
                in_level: level_hash(),
                revision,
            }),
        };
        _ = match subject {
            Some(subject) => self.subjects.insert(name, subject),
            None => self.subjects.remove(&name),
        };
        Ok(())
    }
}

type Description = (Definition, Option<Motion>, SeenBy);
type Voxels<'a> = (&'a Collider, &'a VoxelGrid);

#[derive(Clone, Copy)]
struct Object<'a> {
    view: &'a View,
    id: BodyId,
    body: &'a Body,
}

impl<'a> Object<'a> {
    fn find(view: &'a View, key: u64) -> Option<Self> {
        let id = view.find_body(key)?;
        Some(Self { view, id, body: view.dynamics().try_body(id)? })
    }

    fn scenery(level: &'a View, key: u64) -> Option<Self> {
        Self::find(level, key).filter(|object| object.body.body_type() == BodyType::Static)
    }

    fn voxels(self, collider: usize) -> Option<Voxels<'a>> {
        let collider = &self.view.colliders()[*self.body.colliders().get(collider)?];
        if let ShapeKind::Voxels(grid) = collider.shape().kind() { Some((collider, grid)) } else { None }
    }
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
