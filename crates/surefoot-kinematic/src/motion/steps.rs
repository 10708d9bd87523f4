//! How much of a move's rise or fall was on steps, and not on slopes.

use surefoot_collision::internal::Source;
use surefoot_math::{Vec3, clamp, max, min};

use super::walk::lifted;
use super::{Figure, Footing, Motion};

impl<F: Figure> Motion<'_, F> {
    /// For a move that began at a place, on a footing.
    #[inline]
    pub(super) fn count_steps(&mut self, start: Option<(Vec3, Footing)>) {
        let (Some((from, first)), Some(last)) = (start, self.footing) else { return };
        let way = self.at - from;
        let is_on_one_plane = (first.normal - last.normal).length_squared() < 1e-18
            && way.dot(last.normal).abs() < self.tolerances().rounding();
        if !is_on_one_plane {
            self.weigh_slopes(way, [(from, first), (self.at, last)]);
        }
    }

    /// Ground that bends from one slope to another rises by something between what the two would.
    fn weigh_slopes(&mut self, way: Vec3, ends: [(Vec3, Footing); 2]) {
        let rises =
            ends.map(|(at, footing)| (!self.is_nose(at, &footing)).then(|| lifted(way, footing.normal).y));
        let [first, last] = [rises[0].or(rises[1]), rises[1].or(rises[0])].map(Option::unwrap_or_default);
        let excess = way.y - clamp(way.y, min(first, last), max(first, last));
        (self.stepped, self.snapped) = match self.took_a_step || rises.contains(&None) {
            true => (max(excess, 0.0), max(-excess, 0.0)),
            false => (0.0, clamp(-excess, 0.0, self.snapped)),
        };
    }

    /// Whether a character at `at` rests on an edge with no floor on its outer side.
    pub(super) fn is_nose(&mut self, at: Vec3, footing: &Footing) -> bool {
        let contact = self.toward_core(at, footing.point).normalize_or_zero();
        let remembered = self.character.ground().map(|ground| (ground.collider, ground.part));
        let part = footing.source.map(|source| (source.collider, source.part)).or(remembered);
        let is_it = |source: &Source| Some((source.collider, source.part)) == part;
        if contact.y > 1.0 - 1e-12 || self.is_face(is_it, contact) {
            return false;
        }
        let aside = 4.0 * self.tolerances().ray();
        let fall = 2.0 * aside / self.character.floor_cos;
        let beside = footing.point + contact.with_y(0.0).normalize_or_zero() * aside;
        !self
            .cast(beside + Vec3::Y * fall, Vec3::Y * (-2.0 * fall))
            .is_some_and(|touch| self.is_floor(touch.normal))
    }
}
