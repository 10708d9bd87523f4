//! The store of colliders, with its broad phase.

use std::ops::{ControlFlow, Index};
use std::sync::{Arc, MutexGuard};

use surefoot_core::internal::{Arena, Keys, check};
use surefoot_core::{BodyId, ColliderId, Diff, Error, Malformed, Reader, Result, State, Writer, limits};
use surefoot_math::{Aabb, Pose, Vec3};

use crate::mover::workspace::{MoverWorkspace, WorkspacePool};
use crate::scenery::Scenery;
use crate::shape::Region;
use crate::tree::Tree;
use crate::wide_tree::WideTree;
use crate::{Collider, ColliderDef, Filter, Mobility, Owner, ShapeKind, VoxelEdit};

/// A moving collider's box in the tree is this much too large, in metres, so that most moves leave the tree alone.
const LEAF_MARGIN: f64 = 0.15;
/// It is also stretched ahead by this many moves like the last, up to `MAX_LEAF_LEAD` metres.
const LEAF_LEAD_MOVES: f64 = 16.0;
const MAX_LEAF_LEAD: f64 = 2.0;

/// Each group has a tree of its own, so that what moves never copies the pages of what does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Solid colliders of static bodies.
    Static,
    /// Solid colliders of kinematic and dynamic bodies.
    Moving,
    /// The capsules of kinematic characters.
    Characters,
    /// Sensors, on any body.
    Sensors,
}

impl Group {
    /// Every group that blocks.
    pub const SOLID: [Self; 3] = [Self::Static, Self::Moving, Self::Characters];
    const ALL: [Self; 4] = [Self::Static, Self::Moving, Self::Characters, Self::Sensors];

    #[inline]
    fn of(collider: &Collider) -> Self {
        match collider.owner.mobility {
            _ if collider.def.sensor => Self::Sensors,
            Mobility::Static => Self::Static,
            Mobility::Kinematic | Mobility::Dynamic => Self::Moving,
            Mobility::Character => Self::Characters,
        }
    }
}

/// Colliders, and the queries on them. A query sees every change made before it.
///
/// A clone shares memory with its original until either changes, so it serves as a snapshot.
#[derive(Debug, Default)]
pub struct Colliders {
    arena: Arena<ColliderId, Collider>,
    keys: Keys<ColliderId>,
    trees: [Tree; 4],
    /// How many bodies of water are in them.
    fluids: usize,
    scenery: Arc<Scenery>,
    /// For movers that bring none of their own. Clones share them, so a snapshot is as quick to ask as its world.
    workspaces: Arc<WorkspacePool>,
}

impl Colliders {
    /// Adds a collider.
    pub fn insert(&mut self, owner: Owner, def: impl Into<ColliderDef>) -> Result<ColliderId> {
        let (owner, def) = (Owner { pose: check::pose(owner.pose)?, ..owner }, def.into().checked()?);
        self.check_room([&def])?;
        let key = def.key;
        let id = self.arena.insert(Collider {
            owner,
            def,
            enabled: true,
            pose: owner.pose,
            bounds: Aabb::default(),
            leaf: None,
        });
        self.keys.insert(key, id);
        self.enter_tree(id);
        Ok(id)
    }

    /// Removes a collider.
    pub fn remove(&mut self, id: ColliderId) -> Result<()> {
        self.keys.remove(self.arena.get(id)?.def.key);
        self.leave_tree(id);
        self.arena.remove(id).map(drop)
    }

    /// Gives a collider another shape, material, filter or flags. It keeps its id and its body.
    pub fn replace(&mut self, id: ColliderId, def: impl Into<ColliderDef>) -> Result<()> {
        let (old_key, def) = (self.arena.get(id)?.def.key, def.into().checked()?);
        if def.key != old_key {
            self.keys.check_free(def.key)?;
            self.keys.remove(old_key);
            self.keys.insert(def.key, id);
        }
        self.change(id, |collider| collider.def = def)
    }

    /// Tells a collider where its body is now.
    #[inline]
    pub fn set_body_pose(&mut self, id: ColliderId, pose: Pose) -> Result<()> {
        self.arena.get(id)?;
        self.follow_body(id, check::pose(pose)?);
        Ok(())
    }

    /// Tells a collider what moves its body now.
    pub fn set_mobility(&mut self, id: ColliderId, mobility: Mobility) -> Result<()> {
        self.change(id, |collider| collider.owner.mobility = mobility)
    }

    /// A disabled collider keeps its id, and nothing sees it.
    pub fn set_enabled(&mut self, id: ColliderId, enabled: bool) -> Result<()> {
        self.change(id, |collider| collider.enabled = enabled)
    }

    /// Changes a voxel collider's cells, and returns a box that holds the change in the world.
    pub fn edit_voxels(&mut self, id: ColliderId, edit: &VoxelEdit) -> Result<Aabb> {
        let collider = self.arena.get_mut(id)?;
        let bounds_before = collider.bounds;
        let grid = collider.def.shape.voxels_mut();
        let grid =
            grid.ok_or_else(|| Error::invalid("collider", format_args!("{} has no voxels", id.index())))?;
        let changed = grid.edit(edit)?.transformed(collider.pose);
        collider.place();
        note_change(&mut self.scenery, collider);
        if collider.bounds != bounds_before {
            self.change(id, |_| ())?;
        }
        Ok(changed)
    }

    /// A collider, unless its id is stale.
    #[inline]
    pub fn get(&self, id: ColliderId) -> Result<&Collider> {
        self.arena.get(id)
    }

    /// The collider that has a key.
    pub fn find(&self, key: u64) -> Option<ColliderId> {
        self.keys.find(key)
    }

    /// Every collider, in the order of the ids' indices.
    pub fn iter(&self) -> impl Iterator<Item = (ColliderId, &Collider)> {
        self.arena.iter()
    }

    /// How many colliders there are.
    pub fn len(&self) -> usize {
        self.arena.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.arena.is_empty()
    }

    fn change(&mut self, id: ColliderId, change: impl FnOnce(&mut Collider)) -> Result<()> {
        self.arena.get(id)?;
        self.leave_tree(id);
        change(&mut self.arena[id]);
        self.enter_tree(id);
        Ok(())
    }

    fn enter_tree(&mut self, id: ColliderId) {
        self.arena.scrub_spares();
        let collider = &mut self.arena[id];
        collider.place();
        note_change(&mut self.scenery, collider);
        if collider.enabled {
            self.fluids += usize::from(collider.def.fluid.is_some());
            let bounds = leaf_bounds(collider, Vec3::ZERO);
            collider.leaf = Some(self.trees[Group::of(collider) as usize].insert(
                id.index(),
                bounds,
                collider.def.layers,
            ));
        }
    }

    fn leave_tree(&mut self, id: ColliderId) {
        let collider = &mut self.arena[id];
        note_change(&mut self.scenery, collider);
        if let Some(leaf) = collider.leaf.take() {
            self.fluids -= usize::from(collider.def.fluid.is_some());
            self.trees[Group::of(collider) as usize].remove(leaf);
        }
    }
}

#[inline]
fn note_change(scenery: &mut Arc<Scenery>, collider: &Collider) {
    if Group::of(collider) == Group::Static {
        // This moves it to a new address if anyone else knows the old one.
        *Arc::make_mut(scenery) = Scenery::default();
    }
}

fn leaf_bounds(collider: &Collider, last_move: Vec3) -> Aabb {
    match (collider.owner.mobility, collider.def.shape.kind()) {
        (Mobility::Static, _) | (_, ShapeKind::Voxels(_)) if last_move == Vec3::ZERO => collider.bounds,
        _ => collider
            .bounds
            .grown(LEAF_MARGIN)
            .swept((last_move * LEAF_LEAD_MOVES).clamp_length(MAX_LEAF_LEAD)),
    }
}

/// For Surefoot's own crates.
#[doc(hidden)]
impl Colliders {
    /// The ids that the next colliders get, in turn.
    pub fn next_ids(&self) -> impl Iterator<Item = ColliderId> {
        self.arena.next_ids()
    }

    /// The bodies of all colliders that may differ from those in `other`, in either of the two.
    pub fn bodies_that_may_differ<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = BodyId> {
        self.arena.unshared(&other.arena).flatten().flatten().map(|(_, collider)| collider.body())
    }

    /// Refuses definitions that could not all be inserted, for their keys or their number.
    pub fn check_room<'a>(&self, defs: impl IntoIterator<Item = &'a ColliderDef>) -> Result<()> {
        let (mut count, mut keys) = (0, std::collections::BTreeSet::new());
        for def in defs {
            count += 1;
            self.keys.check_free(def.key)?;
            if let Some(key) = def.key.filter(|&key| !keys.insert(key)) {
                return Err(Error::invalid("key", format_args!("is {key} on two colliders")));
            }
        }
        self.arena.check_room(count)
    }

    /// As [`set_body_pose`](Self::set_body_pose), for a living id and a sound pose.
    #[inline]
    pub fn follow_body(&mut self, id: ColliderId, pose: Pose) {
        let collider = &mut self.arena[id];
        let last_move = pose.position - collider.owner.pose.position;
        collider.owner.pose = pose;
        collider.place();
        note_change(&mut self.scenery, collider);
        let tree = &mut self.trees[Group::of(collider) as usize];
        if let Some(leaf) = collider.leaf.filter(|&leaf| !tree.bounds(leaf).contains(&collider.bounds)) {
            tree.relocate(leaf, leaf_bounds(collider, last_move));
        }
    }

    /// The collider, or `None` without the cost of wording an error.
    #[inline]
    pub fn try_get(&self, id: ColliderId) -> Option<&Collider> {
        self.arena.find(id)
    }

    /// Memory for a mover to work in.
    #[inline]
    pub fn lend_workspace(&self) -> MutexGuard<'_, MoverWorkspace> {
        self.workspaces.lend()
    }

    #[inline]
    pub(crate) fn scenery(&self) -> &Arc<Scenery> {
        &self.scenery
    }

    #[inline]
    pub fn has_any_on(&self, group: Group, mask: u64) -> bool {
        self.trees[group as usize].layers() & mask != 0
    }

    #[inline]
    pub fn has_any(&self, group: Group) -> bool {
        !self.trees[group as usize].is_empty()
    }

    #[inline]
    pub fn fluid_count(&self) -> usize {
        self.fluids
    }

    pub fn count(&self, group: Group) -> usize {
        self.trees[group as usize].len()
    }

    /// Visits the enabled colliders of a group, on a layer of `mask`, whose exact bounds `region` reaches.
    /// The order must not affect a result.
    #[inline]
    pub fn search<'a>(
        &'a self,
        group: Group,
        region: &impl Region,
        mask: u64,
        mut visit: impl FnMut(ColliderId, &'a Collider) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.trees[group as usize].search(region, mask, &mut |index| match self.arena.at(index) {
            Some((id, collider)) if region.reaches(&collider.bounds) => visit(id, collider),
            _ => ControlFlow::Continue(()),
        })
    }

    /// As [`search`](Self::search), for all that a filter accepts.
    #[inline]
    pub fn search_filtered<'a>(
        &'a self,
        region: &impl Region,
        filter: &Filter<'_>,
        visit: impl FnMut(ColliderId, &'a Collider) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.search_accepted(region, filter, visit)
    }

    /// Apart from the public one, which may not gain a type parameter.
    #[inline]
    fn search_accepted<'a, R: Region>(
        &'a self,
        region: &R,
        filter: &Filter<'_>,
        mut visit: impl FnMut(ColliderId, &'a Collider) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let groups = if filter.sensors { &Group::ALL[..] } else { &Group::SOLID[..] };
        let mut visit = |id, collider| {
            if filter.accepts(id, collider) { visit(id, collider) } else { ControlFlow::Continue(()) }
        };
        let scenery =
            R::SHRINKS.then(|| self.scenery.tree(self.count(Group::Static), || self.wide_tree())).flatten();
        if let Some(tree) = scenery {
            region.search(tree, None, |index| match self.arena.at(index) {
                Some((id, collider)) if region.reaches(&collider.bounds) => visit(id, collider),
                _ => ControlFlow::Continue(()),
            })?;
        }
        let mut rest = groups[usize::from(scenery.is_some())..].iter().filter(|&&group| self.has_any(group));
        rest.try_for_each(|&group| self.search(group, region, filter.mask, &mut visit))
    }

    fn wide_tree(&self) -> WideTree {
        let statics =
            self.iter().filter(|(_, collider)| collider.enabled && Group::of(collider) == Group::Static);
        WideTree::new(Vec::from_iter(statics.map(|(id, collider)| (id.index(), collider.bounds))).into_iter())
    }

    /// What breaks a tie between living colliders: the body's key, the collider's key, and then the id.
    pub fn rank(&self, id: ColliderId) -> impl Ord + Copy + use<> {
        let collider = &self.arena[id];
        let keyed_first = |key: Option<u64>| (key.is_none(), key);
        (keyed_first(collider.owner.key), keyed_first(collider.def.key), id)
    }
}

/// Panics if the collider is gone. [`get`](Colliders::get) returns an error instead.
#[doc(hidden)]
impl Index<ColliderId> for Colliders {
    type Output = Collider;

    #[inline]
    fn index(&self, id: ColliderId) -> &Collider {
        &self.arena[id]
    }
}

impl Clone for Colliders {
    fn clone(&self) -> Self {
        Self {
            arena: self.arena.clone(),
            keys: self.keys.clone(),
            trees: self.trees.clone(),
            fluids: self.fluids,
            scenery: self.scenery.clone(),
            workspaces: self.workspaces.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.arena.clone_from(&source.arena);
        self.keys.clone_from(&source.keys);
        self.trees.clone_from(&source.trees);
        self.fluids = source.fluids;
        self.scenery.clone_from(&source.scenery);
    }
}

impl State for Colliders {
    fn write(&self, out: &mut Writer) {
        self.arena.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let arena = Arena::<ColliderId, Collider>::read(input)?;
        let keys = Keys::rebuild(arena.iter().map(|(id, collider)| (id, collider.def.key)))?;
        let ids: Vec<ColliderId> = arena.iter().map(|(id, _)| id).collect();
        let mut colliders = Self { arena, keys, ..Self::default() };
        for id in ids {
            let Collider { owner, def, .. } = &colliders.arena[id];
            // A body's origin may lie beyond the limit on its centre of mass by as much as a shape reaches.
            check::stored_pose(owner.pose, 2.0 * limits::MAX_POSITION)?;
            check::stored_pose(def.local_pose, limits::MAX_SHAPE_SIZE)?;
            def.material.check()?;
            def.fluid.iter().try_for_each(|fluid| fluid.check(&def.shape))?;
            Malformed::unless(def.sensor || def.fluid.is_none(), "a body of water is solid")?;
            colliders.enter_tree(id);
        }
        Ok(colliders)
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        self.arena.diff(&other.arena, diff);
    }
}
