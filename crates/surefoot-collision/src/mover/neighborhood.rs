//! The convex pieces around a capsule, gathered once for all the phases of a move.
//!
//! Everything here is in the capsule's own frame: the origin is where it started, and up is +y. No answer
//! depends on the order of the pieces, on their ids unless two coincide, or on how many distant ones were gathered.

use std::cell::Cell;
use std::cmp::Ordering;

use smallvec::SmallVec;
use surefoot_core::{BodyId, ColliderId};
use surefoot_math::{Aabb, Pose, Quat, Vec3};

use super::sweep::{Probe, Way};
use super::workspace::MoverWorkspace;
use crate::convex::{Convex, Proximity};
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
    /// The capsule's place when it was last measured, and the answer. That answer's plane bounds all later ones.
    pub(super) last: Cell<Option<(Vec3, Proximity)>>,
}

impl Piece {
    #[inline]
    pub(super) fn proximity(&self, at: Vec3, half_height: f64) -> Proximity {
        match self.last.get() {
            Some((place, near)) if place == at => near,
            _ => {
                let near = self.convex.proximity(at, half_height);
                self.last.set(Some((at, near)));
                near
            }
        }
    }
}

/// How a capsule lies to a piece.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub source: Source,
    /// From the capsule's skin to the piece. It is negative where they overlap.
    pub gap: f64,
    pub normal: Vec3,
    pub point: Vec3,
    /// Its place among the pieces, until they are gathered again.
    pub piece: usize,
}

pub type Touches = SmallVec<[Touch; 16]>;

#[derive(Debug)]
pub struct Neighborhood<'a> {
    pub(super) colliders: &'a Colliders,
    pub(super) workspace: &'a mut MoverWorkspace,
    pub(super) filter: Filter<'a>,
    pub(super) frame: Pose,
    pub(super) radius: f64,
    /// The capsule with its skin. Its half height must not change.
    pub capsule: Probe,
    /// A unit vector along which most pieces are likely to be clear of the capsule: its ground's normal. It only
    /// saves time.
    pub likely_clear: Vec3,
    /// The space whose pieces have been gathered.
    pub(super) covered: Aabb,
    /// All the space that was ever covered.
    pub(super) searched: Aabb,
    pub(super) pieces: Vec<Piece>,
}

impl<'a> Neighborhood<'a> {
    /// For a capsule at `frame`, which has `radius` under its skin. Nothing is gathered yet.
    #[inline]
    pub fn new(
        colliders: &'a Colliders,
        workspace: &'a mut MoverWorkspace,
        filter: Filter<'a>,
        frame: Pose,
        radius: f64,
        capsule: Probe,
    ) -> Self {
        let pieces = std::mem::take(&mut workspace.pieces);
        Self {
            colliders,
            workspace,
            filter,
            frame,
            radius,
            capsule,
            likely_clear: Vec3::Y,
            covered: Aabb::EMPTY,
            searched: Aabb::EMPTY,
            pieces,
        }
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// A box in the world that holds all that was looked at. No change outside it could have altered an answer.
    pub fn searched(&self) -> Aabb {
        self.bounds_in_world(&self.searched)
    }

    #[inline]
    pub(super) fn bounds_in_world(&self, bounds: &Aabb) -> Aabb {
        if self.frame.rotation == Quat::IDENTITY {
            Aabb::new(bounds.min + self.frame.position, bounds.max + self.frame.position)
        } else {
            bounds.transformed(self.frame)
        }
    }

    /// Every piece whose gap to the capsule at `at` is `margin` or less, the deepest first.
    pub fn touches(&mut self, at: Vec3, margin: f64) -> Touches {
        let mut touches = Touches::new();
        self.for_each_touch(at, margin, |touch| touches.push(touch));
        touches.sort_unstable_by(|a, b| self.order(a, b));
        touches
    }

    /// The same in no fixed order.
    #[inline]
    pub fn for_each_touch(&mut self, at: Vec3, margin: f64, mut visit: impl FnMut(Touch)) {
        let Probe { half_height, reach, graze, .. } = self.capsule;
        let (core, furthest) = (self.capsule.core(at), reach + margin + 0.125 * graze);
        self.cover(&core.grown(furthest));
        let way = Way::new(&self.capsule, at, Vec3::ZERO, furthest, self.likely_clear);
        for (index, piece) in self.pieces.iter().enumerate() {
            if !way.surely_passes(piece, true) {
                let near = piece.proximity(at, half_height);
                if near.distance - reach <= margin {
                    visit(self.capsule.touch(piece, index, near));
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
                excess <= 0.125 * self.capsule.graze && may_hide(front, &touch)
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

impl Drop for Neighborhood<'_> {
    #[inline]
    fn drop(&mut self) {
        self.pieces.clear();
        self.workspace.pieces = std::mem::take(&mut self.pieces);
    }
}
