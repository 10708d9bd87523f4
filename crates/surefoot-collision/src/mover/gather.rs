//! Filling a neighborhood with the pieces in a box.

use std::cell::Cell;
use std::ops::ControlFlow;

use surefoot_core::{BodyId, ColliderId};
use surefoot_math::{Aabb, Pose, Quat, Vec3};

use super::neighborhood::{Neighborhood, Piece, Source};
use super::shape::Core;
use super::static_cache::CachedPart;
use crate::colliders::Group;
use crate::convex::{Frame, Primitive};
use crate::{Collider, Part};

impl<C: Core> Neighborhood<'_, C> {
    /// Makes sure that every piece that meets `needed` has been gathered.
    #[inline]
    pub fn cover(&mut self, needed: &Aabb) {
        if !self.covered.contains(needed) {
            self.widen(needed);
        }
    }

    /// Whatever needs more room is likely to need a little more again, and then to come back.
    #[inline(never)]
    fn widen(&mut self, needed: &Aabb) {
        let (wider, size) = (needed.grown(0.5 * self.mover.girth()), self.mover.size());
        let both = wider.union(&self.covered);
        self.gather(if both.half_extents().max_element() < 2.0 * size { both } else { wider }, usize::MAX);
    }

    /// Replaces the pieces by those that meet `bounds`, or gives up and returns `false` if there are more than `most`.
    pub fn gather(&mut self, bounds: Aabb, most: usize) -> bool {
        self.begin(bounds);
        let sensors = self.filter.sensors.then_some(Group::Sensors);
        let is_whole = Group::SOLID
            .into_iter()
            .chain(sensors)
            .try_for_each(|group| self.search(group, most))
            .is_continue();
        if !is_whole {
            self.covered = Aabb::EMPTY;
        }
        is_whole
    }

    /// As [`gather`](Self::gather), for a mover that comes back to nearly the same place in every tick.
    #[inline]
    pub fn gather_again(&mut self, bounds: Aabb) {
        debug_assert!(!self.filter.sensors);
        self.begin(bounds);
        let (colliders, in_world) = (self.colliders, self.bounds_in_world(&bounds));
        let mut caches = std::mem::take(&mut self.workspace.caches);
        let cached = caches.of(self.filter.ignored_body).covering(colliders, &in_world).map(|cache| {
            for (id, parts) in cache.colliders_within(&in_world) {
                self.add_cached(id, &colliders[id], parts);
            }
        });
        self.workspace.caches = caches;
        for &group in &Group::SOLID[usize::from(cached.is_some())..] {
            if colliders.has_any_on(group, self.filter.mask) {
                let _ = self.search(group, usize::MAX);
            }
        }
    }

    #[inline]
    fn begin(&mut self, bounds: Aabb) {
        self.pieces.clear();
        (self.covered, self.searched) = (bounds, self.searched.union(&bounds));
    }

    fn search(&mut self, group: Group, most: usize) -> ControlFlow<()> {
        let shifted = self.shifted;
        if shifted.is_empty() || group != Group::Moving {
            return self.search_shifted(group, Vec3::ZERO, most, |_| true);
        }
        self.search_shifted(group, Vec3::ZERO, most, |body| shifted.iter().all(|other| other.0 != body))?;
        shifted
            .iter()
            .try_for_each(|&(only, shift)| self.search_shifted(group, shift, most, |body| body == only))
    }

    #[inline]
    fn search_shifted(
        &mut self,
        group: Group,
        shift: Vec3,
        most: usize,
        is_wanted: impl Fn(BodyId) -> bool,
    ) -> ControlFlow<()> {
        let Aabb { min, max, .. } = self.bounds_in_world(&self.covered);
        self.colliders.search(
            group,
            &Aabb::new(min - shift, max - shift),
            self.filter.mask,
            |id, collider| {
                if !self.filter.accepts(id, collider) || !is_wanted(collider.body()) {
                    return ControlFlow::Continue(());
                }
                let mut placed = self.place(collider);
                if shift != Vec3::ZERO {
                    placed.origin += self.frame.rotation.inverse() * shift;
                }
                let region = placed.bounds_to_local(&self.covered);
                collider.shape().for_each_part(&region, |part, material, primitive| {
                    self.add(id, collider, &placed, (part, material), primitive);
                    if self.pieces.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                })
            },
        )
    }

    #[inline]
    fn add_cached(&mut self, id: ColliderId, collider: &Collider, parts: &[CachedPart]) {
        if !self.filter.accepts(id, collider) {
            return;
        }
        let placed = self.place(collider);
        if let Some(whole) = collider.shape().primitive() {
            return self.add(id, collider, &placed, (Part::Whole, None), whole);
        }
        let region = placed.bounds_to_local(&self.covered);
        for cached in parts {
            if let Some(primitive) = cached.primitive_within(&region) {
                self.add(id, collider, &placed, (cached.part, cached.material), primitive);
            }
        }
    }

    /// A collider's frame, as the mover sees it.
    #[inline(always)]
    fn place(&self, collider: &Collider) -> Frame {
        let pose = collider.pose();
        if self.frame.rotation == Quat::IDENTITY {
            Pose::new(pose.position - self.frame.position, pose.rotation).into()
        } else {
            pose.relative_to(self.frame).into()
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        id: ColliderId,
        collider: &Collider,
        placed: &Frame,
        (part, material): (Part, Option<u16>),
        primitive: Primitive<'_>,
    ) {
        let (def, owner, convex) = (collider.def(), collider.owner(), primitive.placed(placed));
        let lowest =
            |direction: Vec3| self.mover.tolerances.graze - self.radius - self.mover.core.depth(direction);
        if !def.one_way
            || convex.is_under(self.frame.rotation.inverse() * (owner.pose.rotation * Vec3::Y), lowest)
        {
            let material = material.unwrap_or(def.material.index);
            let source = Source {
                collider: id,
                body: owner.body,
                part,
                material,
                mobility: owner.mobility,
                one_way: def.one_way,
            };
            self.pieces.push(Piece { bounds: convex.bounds(), convex, source, last: Cell::new(None) });
        }
    }
}
