//! The convex pieces around a mover, gathered once for all the phases of a move.
//!
//! Everything here is in the mover's own frame: the origin is where it started, and up is +y. No answer
//! depends on the order of the pieces, on their ids unless two coincide, or on how many distant ones were gathered.

use std::cell::Cell;
use std::cmp::Ordering;

use smallvec::SmallVec;
use surefoot_core::{BodyId, ColliderId};
use surefoot_math::{Aabb, Pose, Quat, Vec3};

use super::shape::{Core, Segment};
use super::sweep::{Probe, Way};
use super::workspace::MoverWorkspace;
use crate::convex::{Convex, Proximity};
use crate::shape::Padded;
use crate::{Colliders, Filter, Mobility, Part};

/// Where a piece came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Source {
    pub collider: ColliderId,
    pub body: BodyId,
    pub part: Part,
    pub material: u16,
    pub mobility: Mobility,
    pub one_way: bool,
}

#[derive(Debug)]
pub struct Piece {
    pub convex: Convex,
    pub source: Source,
    pub(super) bounds: Aabb,
    /// The mover's place when it was last measured, and the answer. That answer's plane bounds all later ones.
    pub(super) last: Cell<Option<(Vec3, Proximity)>>,
}

impl Piece {
    #[inline]
    pub(super) fn proximity(&self, at: Vec3, core: &impl Core) -> Proximity {
        match self.last.get() {
            Some((place, near)) if place == at => near,
            _ => {
                let near = core.proximity(&self.convex, at);
                self.last.set(Some((at, near)));
                near
            }
        }
    }
}

/// How a mover lies to a piece.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub source: Source,
    /// From the mover's skin to the piece. It is negative where they overlap.
    pub gap: f64,
    pub normal: Vec3,
    pub point: Vec3,
    /// Its place among the pieces, until they are gathered again.
    pub piece: usize,
}

pub type Touches = SmallVec<[Touch; 16]>;

#[derive(Debug)]
pub struct Neighborhood<'a, C = Segment> {
    pub(super) colliders: &'a Colliders,
    pub(super) workspace: &'a mut MoverWorkspace,
    pub(super) filter: Filter<'a>,
    pub(super) frame: Pose,
    pub(super) radius: f64,
    /// The mover with its skin. Its core must not change.
    pub mover: Probe<C>,
    /// A unit vector along which most pieces are likely to be clear of the mover: its ground's normal. It only
    /// saves time.
    pub likely_clear: Vec3,
    /// Bodies that are seen so far from where they are, in the world's frame. Set it before anything is gathered.
    pub shifted: &'a [(BodyId, Vec3)],
    /// The space whose pieces have been gathered.
    pub(super) covered: Padded,
    /// All the space that was ever covered.
    pub(super) searched: Aabb,
    pub(super) pieces: Vec<Piece>,
}

impl<'a, C: Core> Neighborhood<'a, C> {
    /// For a mover at `frame`, which has `radius` under its skin. Nothing is gathered yet.
    #[inline]
    pub fn new(
        colliders: &'a Colliders,
        workspace: &'a mut MoverWorkspace,
        filter: Filter<'a>,
        frame: Pose,
        radius: f64,
        mover: Probe<C>,
    ) -> Self {
        let pieces = std::mem::take(&mut workspace.pieces);
        Self {
            colliders,
            workspace,
            filter,
            frame,
            radius,
            mover,
            likely_clear: Vec3::Y,
            shifted: &[],
            covered: Padded::EMPTY,
            searched: Aabb::EMPTY,
            pieces,
        }
    }

    pub fn filter(&self) -> &Filter<'a> {
        &self.filter
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// A box in the world that holds all that was looked at. No change outside it could have altered an answer.
    pub fn searched(&self) -> Aabb {
        self.bounds_in_world(&self.searched)
    }

    #[inline(always)]
    pub(super) fn bounds_in_world(&self, bounds: &Aabb) -> Aabb {
        if self.frame.rotation == Quat::IDENTITY {
            Aabb::new(bounds.min + self.frame.position, bounds.max + self.frame.position)
        } else {
            bounds.transformed(self.frame)
        }
    }

    /// Every piece whose gap to the mover at `at` is `margin` or less, the deepest first.
    pub fn touches(&mut self, at: Vec3, margin: f64) -> Touches {
        let mut touches = Touches::new();
        self.for_each_touch(at, margin, |touch| touches.push(touch));
        touches.sort_unstable_by(|a, b| self.order(a, b));
        touches
    }

    /// The same in no fixed order.
    #[inline]
    pub fn for_each_touch(&mut self, at: Vec3, margin: f64, mut visit: impl FnMut(Touch)) {
        let Probe { core, reach, tolerances, .. } = self.mover;
        let furthest = reach + margin + tolerances.rounding();
        self.cover(&Padded { core: self.mover.core_bounds(at), radius: furthest });
        let way = Way::new(&self.mover, at, Vec3::ZERO, furthest, self.likely_clear);
        for (index, piece) in self.pieces.iter().enumerate() {
            if !way.surely_passes(piece, true) {
                let near = piece.proximity(at, &core);
                if near.distance - reach <= margin {
                    visit(self.mover.touch(piece, index, near));
                }
            }
        }
    }

    /// Drops each touch whose piece lies wholly behind the plane of an earlier one that `may_hide` it. Clearing
    /// that plane clears the piece too, so what is dropped is a seam or a hidden edge and not a surface.
    pub fn drop_hidden(&self, touches: &mut Touches, may_hide: impl Fn(&Touch, &Touch) -> bool) {
        let mut kept = 0;
        for index in 0..touches.len() {
            let touch = touches[index];
            let hides = |front: &Touch| {
                let excess =
                    self.pieces[touch.piece].convex.extent(front.normal) - front.normal.dot(front.point);
                excess <= self.mover.tolerances.rounding() && may_hide(front, &touch)
            };
            if !touches[..kept].iter().any(hides) {
                touches[kept] = touch;
                kept += 1;
            }
        }
        touches.truncate(kept);
    }

    /// The deeper first, then the more upward. Keys and ids decide only between touches that coincide.
    pub(super) fn order(&self, a: &Touch, b: &Touch) -> Ordering {
        let measures = |touch: &Touch| [touch.gap, -touch.normal.y, touch.normal.x, touch.normal.z];
        let rank = |touch: &Touch| (self.colliders.rank(touch.source.collider), touch.source.part);
        let by_geometry =
            measures(a).into_iter().zip(measures(b)).map(|(a, b)| (a + 0.0).total_cmp(&(b + 0.0)));
        by_geometry.fold(Ordering::Equal, Ordering::then).then_with(|| rank(a).cmp(&rank(b)))
    }
}

impl<C> Drop for Neighborhood<'_, C> {
    #[inline]
    fn drop(&mut self) {
        self.pieces.clear();
        self.workspace.pieces = std::mem::take(&mut self.pieces);
    }
}
