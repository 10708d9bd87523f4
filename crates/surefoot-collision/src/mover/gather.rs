//! Filling a neighborhood with the pieces in some space.

use std::cell::Cell;
use std::ops::ControlFlow;

use surefoot_core::{BodyId, ColliderId};
use surefoot_math::{Aabb, Mat3, Pose, Quat, Vec3};

use super::neighborhood::{Neighborhood, Piece, Source};
use super::shape::Core;
use super::static_cache::CachedPart;
use crate::colliders::Group;
use crate::convex::{Convex, Frame, Primitive};
use crate::shape::{Padded, Region};
use crate::{Collider, Part, ShapeKind};

impl<C: Core> Neighborhood<'_, C> {
    /// Makes sure that every piece that meets `needed` has been gathered.
    #[inline]
    pub fn cover(&mut self, needed: &Padded) {
        if !self.covered.contains(needed) {
            self.widen(needed);
        }
    }

    /// Whatever needs more room is likely to need a little more again, and then to come back.
    #[inline(never)]
    fn widen(&mut self, needed: &Padded) {
        let (wider, size) =
            (Padded { radius: needed.radius + 0.5 * self.mover.girth(), ..*needed }, self.mover.size());
        let both = if self.covered.core == Aabb::EMPTY { wider } else { wider.union(&self.covered) };
        self.gather(
            if both.bounds().half_extents().max_element() < 2.0 * size { both } else { wider },
            usize::MAX,
        );
    }

    /// Replaces the pieces by those that meet `bounds`, or gives up and returns `false` if there are more than `most`.
    pub fn gather(&mut self, bounds: Padded, most: usize) -> bool {
        self.begin(bounds);
        let sensors = self.filter.sensors.then_some(Group::Sensors);
        let is_whole = Group::SOLID
            .into_iter()
            .chain(sensors)
            .try_for_each(|group| self.search(group, most))
            .is_continue();
        if !is_whole {
            self.covered = Padded::EMPTY;
        }
        is_whole
    }

    /// As [`gather`](Self::gather), for a mover that comes back to nearly the same place in every tick.
    #[inline]
    pub fn gather_again(&mut self, bounds: Padded) {
        debug_assert!(!self.filter.sensors);
        self.begin(bounds);
        let (colliders, in_world) = (self.colliders, self.bounds_in_world(&bounds.bounds()));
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
    fn begin(&mut self, bounds: Padded) {
        self.pieces.clear();
        (self.covered, self.searched) = (bounds, self.searched.union(&bounds.bounds()));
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
        let Aabb { min, max, .. } = self.bounds_in_world(&self.covered.bounds());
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
                self.add_parts(id, collider, &placed, most)
            },
        )
    }

    #[inline]
    fn add_cached(&mut self, id: ColliderId, collider: &Collider, parts: Option<&[CachedPart]>) {
        if !self.filter.accepts(id, collider) {
            return;
        }
        let placed = self.place(collider);
        if let Some(whole) = collider.shape().primitive() {
            return self.add(id, collider, &placed, (Part::Whole, None), whole);
        }
        let Some(parts) = parts else {
            let _ = self.add_parts(id, collider, &placed, usize::MAX);
            return;
        };
        let (region, is_plain) = (self.covered_in(&placed), is_plain(collider, &placed));
        for cached @ &CachedPart { part, material, .. } in parts {
            match cached.primitive_within(&region) {
                Some(Primitive::Triangle(corners)) if is_plain => {
                    let source = Source::of(id, collider, part, material.unwrap_or_default());
                    self.pieces.push(Piece::new(source, Convex::shifted_triangle(corners, placed.origin)));
                }
                Some(primitive) => self.add(id, collider, &placed, (part, material), primitive),
                None => {}
            }
        }
    }

    #[inline(never)]
    fn add_parts(
        &mut self,
        id: ColliderId,
        collider: &Collider,
        placed: &Frame,
        most: usize,
    ) -> ControlFlow<()> {
        let region = self.covered_in(placed);
        let is_full = |pieces: &[Piece]| {
            if pieces.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        if let ShapeKind::Mesh(mesh) = collider.shape().kind()
            && is_plain(collider, placed)
        {
            let (pieces, source) = (&mut self.pieces, Source::of(id, collider, Part::Whole, 0));
            return mesh.for_each_triangle(
                &region,
                #[inline(always)]
                |index, corners| {
                    let source =
                        Source { part: Part::Triangle(index), material: mesh.material(index), ..source };
                    pieces.push(Piece::new(source, Convex::shifted_triangle(corners, placed.origin)));
                    is_full(pieces)
                },
            );
        }
        collider.shape().for_each_part(&region, |part, material, primitive| {
            self.add(id, collider, placed, (part, material), primitive);
            is_full(&self.pieces)
        })
    }

    #[inline(always)]
    fn covered_in(&self, placed: &Frame) -> Padded {
        Padded { core: placed.bounds_to_local(&self.covered.core), ..self.covered }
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
            let source = Source::of(id, collider, part, material.unwrap_or(def.material.index));
            self.pieces.push(Piece::new(source, convex));
        }
    }
}

impl Source {
    #[inline(always)]
    fn of(id: ColliderId, collider: &Collider, part: Part, material: u16) -> Self {
        let (body, mobility) = (collider.body(), collider.owner().mobility);
        Self { collider: id, body, part, material, mobility, one_way: collider.def().one_way }
    }
}

impl Piece {
    #[inline(always)]
    fn new(source: Source, convex: Convex) -> Self {
        Self { bounds: convex.bounds(), convex, source, last: Cell::new(None) }
    }
}

/// Most of a level is not turned and blocks from all sides, and its triangles take a short cut.
#[inline(always)]
fn is_plain(collider: &Collider, placed: &Frame) -> bool {
    placed.axes == Mat3::IDENTITY && !collider.def().one_way
}
