//! Sweeps of a moving shape among convex pieces.
//!
//! The distance to a convex piece is convex along a sweep, so Newton's steps never overshoot. A piece counts
//! only if the sweep would go a little deeper than the skin, and the sweep then stops at the skin. A flush
//! edge is only grazed, so no seam is ever felt.

use surefoot_math::{Aabb, Vec3, max, min};

use super::neighborhood::{Neighborhood, Piece, Touch};
use super::shape::{Core, Segment, Solid};
use super::tolerances::Tolerances;
use crate::convex::{Convex, Primitive, Proximity};
use crate::shape::Padded;

/// A glancing approach halves its distance in each step; any other needs three or four.
const MAX_NEWTON_STEPS: usize = 48;
/// A sweep longer than this many times the mover's size is made in legs, and gathers for each.
const LEG_SIZES: f64 = 8.0;
/// A leg with more pieces than this is halved, so that a long sweep never gathers the whole world.
const MAX_PIECES_IN_LEG: usize = 256;

/// A moving shape, as a sweep sees it.
#[derive(Clone, Copy, Debug)]
pub struct Probe<C = Segment> {
    pub core: C,
    /// How far from the core it stops: the radius and the skin.
    pub reach: f64,
    pub tolerances: Tolerances,
    /// How much deeper than a graze a piece may pass, where the shape has no room for its whole skin.
    pub squeeze: f64,
}

/// What stopped a sweep.
#[derive(Clone, Copy, Debug)]
pub struct SweepHit {
    pub fraction: f64,
    pub touch: Touch,
}

impl Probe {
    /// A capsule that keeps a `skin` from every surface.
    #[inline]
    pub fn new(half_height: f64, radius: f64, skin: f64) -> Self {
        let reach = radius + skin;
        Self { core: Segment { half_height }, reach, tolerances: Tolerances::new(reach, skin), squeeze: 0.0 }
    }

    /// A capsule that stops on contact.
    pub fn exact(half_height: f64, radius: f64) -> Self {
        let tolerances = Tolerances::new(radius, radius);
        Self { core: Segment { half_height }, reach: radius, tolerances, squeeze: 0.0 }
    }
}

impl<'a> Probe<Solid<'a>> {
    /// A box, a cylinder or a hull that keeps a `skin` from every surface, or with none stops on contact.
    pub fn solid(shape: Primitive<'a>, skin: f64) -> Self {
        let core = Solid::new(shape);
        let girth = core.half_extents().min_element() + skin;
        let tolerances = Tolerances::new(girth, if skin > 0.0 { skin } else { girth });
        Self { core, reach: skin, tolerances, squeeze: 0.0 }
    }
}

impl<C: Core> Probe<C> {
    /// From its centre to the nearest side of its skin.
    #[inline]
    pub fn girth(&self) -> f64 {
        self.tolerances.girth
    }

    #[inline]
    pub fn core_bounds(&self, at: Vec3) -> Aabb {
        Aabb::around(at, self.core.half_extents())
    }

    /// All that it can touch on a way.
    #[inline]
    pub fn space(&self, from: Vec3, way: Vec3) -> Padded {
        Padded { core: self.core_bounds(from).swept(way), radius: self.reach }
    }

    /// From its centre to the furthest side of the box around it.
    #[inline]
    pub fn size(&self) -> f64 {
        self.reach + self.core.half_extents().max_element()
    }

    #[inline]
    pub(super) fn touch(&self, piece: &Piece, index: usize, near: Proximity) -> Touch {
        Touch {
            source: piece.source,
            gap: near.distance - self.reach,
            normal: near.normal,
            point: near.point,
            piece: index,
        }
    }

    /// Where the sweep first touches a piece that it would go into, unless that is past the fraction `latest`.
    /// `near` is how the piece lies at `from`. One that overlaps there blocks only a closer approach.
    #[inline]
    pub(crate) fn first_touch(
        &self,
        convex: &Convex,
        mut near: Proximity,
        from: Vec3,
        translation: Vec3,
        latest: f64,
    ) -> Option<(f64, Proximity)> {
        let closed = self.tolerances.closed();
        let deepest = min(self.reach - self.tolerances.graze - self.squeeze, near.distance - closed);
        let (mut fraction, mut touch) = (0.0, None);
        for _ in 0..MAX_NEWTON_STEPS {
            let (closing, left) = (-near.normal.dot(translation), 1.0 - fraction);
            if near.distance - closing * left >= deepest || closing <= 0.0 {
                return None;
            }
            if touch.is_none() && near.distance > self.reach + closed {
                fraction += (near.distance - self.reach) / closing;
                if fraction > latest {
                    return None;
                }
            } else {
                touch = touch.or(Some((fraction, near)));
                // The sweep passes the touched point at some distance, and the piece can only be nearer.
                let offset = near.normal * near.distance;
                let passing =
                    offset + translation * min(left, closing * near.distance / translation.length_squared());
                if near.distance <= deepest + self.tolerances.rounding()
                    || passing.length_squared() < deepest * deepest.abs()
                {
                    return touch;
                }
                fraction += (near.distance - deepest) / closing;
            }
            near = self.core.proximity(convex, from + translation * fraction);
        }
        touch.or(Some((fraction, near)))
    }
}

/// The way of a core, for quick proofs that a piece stays further from it than some distance.
pub(super) struct Way<C> {
    from: Vec3,
    to: Vec3,
    core: C,
    distance: f64,
    bounds: Aabb,
    /// What reaches less far than this along `axis` is clear.
    floor: f64,
    axis: Vec3,
}

impl<C: Core> Way<C> {
    #[inline(always)]
    pub fn new(probe: &Probe<C>, from: Vec3, translation: Vec3, distance: f64, axis: Vec3) -> Self {
        let (to, core) = (from + translation, probe.core);
        let floor = min(axis.dot(from), axis.dot(to)) - core.extent(axis) - distance;
        Self { from, to, core, distance, bounds: probe.core_bounds(from).swept(translation), floor, axis }
    }

    /// `false` says nothing. What a piece remembers holds only for the neighborhood's own mover.
    #[inline(always)]
    pub fn surely_passes(&self, piece: &Piece, is_mover: bool) -> bool {
        let by_shape = match &piece.convex {
            Convex::Triangle { corners: [a, b, c], .. } => {
                let top = max(max(a.dot(self.axis), b.dot(self.axis)), c.dot(self.axis));
                (top < self.floor)
                    | piece.convex.has_face_between(self.from, self.to, &self.core, self.distance)
            }
            other => other.has_face_between(self.from, self.to, &self.core, self.distance),
        };
        let by_memory = |(place, near): (Vec3, Proximity)| {
            let gained = min(near.normal.dot(self.from - place), near.normal.dot(self.to - place));
            near.distance > 0.0 && near.distance + gained > self.distance
        };
        by_shape
            || piece.bounds.distance_squared(&self.bounds) > self.distance * self.distance
            || (is_mover && piece.last.get().is_some_and(by_memory))
    }
}

impl<C: Core> Neighborhood<'_, C> {
    /// The first piece that stops the mover.
    #[inline]
    pub fn sweep(&mut self, from: Vec3, translation: Vec3) -> Option<SweepHit> {
        self.sweep_in_legs(self.mover, true, from, translation, &|_| true)
    }

    /// The same among the pieces that `counts`.
    pub fn sweep_among(
        &mut self,
        from: Vec3,
        translation: Vec3,
        counts: &dyn Fn(&Piece) -> bool,
    ) -> Option<SweepHit> {
        self.sweep_in_legs(self.mover, true, from, translation, &counts)
    }

    /// The first of the pieces that `counts` to stop some other shape.
    pub fn probe(
        &mut self,
        probe: Probe<impl Core>,
        from: Vec3,
        translation: Vec3,
        counts: impl Fn(&Piece) -> bool,
    ) -> Option<SweepHit> {
        self.sweep_in_legs(probe, false, from, translation, &counts)
    }

    #[inline]
    fn sweep_in_legs(
        &mut self,
        probe: Probe<impl Core>,
        is_mover: bool,
        from: Vec3,
        translation: Vec3,
        counts: &impl Fn(&Piece) -> bool,
    ) -> Option<SweepHit> {
        let space = |from: Vec3, way: Vec3| probe.space(from, way);
        let shortest = LEG_SIZES * self.mover.size();
        if translation.length_squared() <= shortest * shortest {
            self.cover(&space(from, translation));
            return self.sweep_gathered(probe, is_mover, from, translation, counts);
        }
        let length = translation.length();
        let (mut done, mut leg) = (0.0, max(shortest / length, f64::EPSILON * f64::EPSILON));
        while done < 1.0 {
            let share = min(leg, 1.0 - done);
            let (start, way) = (from + translation * done, translation * share);
            // Far along, a leg must be long enough to make a difference to `done`.
            let is_short = share <= max(shortest / length, done * 1e-6);
            if !self.gather(space(start, way), if is_short { usize::MAX } else { MAX_PIECES_IN_LEG }) {
                leg = 0.5 * share;
            } else if let Some(hit) = self.sweep_gathered(probe, is_mover, start, way, counts) {
                return Some(SweepHit { fraction: done + share * hit.fraction, ..hit });
            } else {
                (done, leg) = (done + share, 2.0 * share);
            }
        }
        None
    }

    fn sweep_gathered(
        &self,
        probe: Probe<impl Core>,
        is_mover: bool,
        from: Vec3,
        translation: Vec3,
        counts: &impl Fn(&Piece) -> bool,
    ) -> Option<SweepHit> {
        let mut way =
            Way::new(&probe, from, translation, probe.reach - probe.tolerances.passing(), self.likely_clear);
        let mut first: Option<SweepHit> = None;
        for (index, piece) in self.pieces.iter().enumerate() {
            if way.surely_passes(piece, is_mover) || !counts(piece) {
                continue;
            }
            let near = if is_mover {
                piece.proximity(from, &probe.core)
            } else {
                probe.core.proximity(&piece.convex, from)
            };
            let latest = first.as_ref().map_or(1.0, |hit| hit.fraction);
            if let Some((fraction, near)) = probe.first_touch(&piece.convex, near, from, translation, latest)
            {
                let touch = probe.touch(piece, index, near);
                if fraction < latest
                    || first.as_ref().is_none_or(|hit| self.order(&touch, &hit.touch).is_lt())
                {
                    first = Some(SweepHit { fraction, touch });
                    // Now only what is touched as soon matters.
                    way = Way::new(
                        &probe,
                        from,
                        translation * fraction,
                        probe.reach + probe.tolerances.rounding(),
                        self.likely_clear,
                    );
                }
            }
        }
        first
    }
}
