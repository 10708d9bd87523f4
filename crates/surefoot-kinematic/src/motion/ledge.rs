//! Finding a floor to pull oneself onto.

use surefoot_collision::Mobility;
use surefoot_collision::internal::Touch;
use surefoot_math::{Vec3, max, min};

use super::walk::lifted;
use super::{Figure, Motion};
use crate::survey::Ledge;

/// Bounds the rays of a character that reaches many times its own height.
const MAX_STOREYS: f64 = 32.0;

impl<F: Figure> Motion<'_, F> {
    /// The lowest floor behind `wall` that is up to `height` above the feet, and to which the way is open.
    pub(super) fn ledge_behind(&mut self, wall: &Touch, height: f64) -> Option<Ledge> {
        let inward = -wall.normal.with_y(0.0).try_normalize()?;
        // Any opening that is tall enough for the character has one of these rays in it.
        let storey = max(1.8 * self.near.mover.size(), height / MAX_STOREYS);
        let (sole, slack) = (self.sole(), 2.0 * self.tolerances().ray());
        let mut searched = 0.0;
        while searched < height {
            let (low, high) = (sole + searched, sole + min(searched + storey, height) + slack);
            searched += storey;
            // A wall that leans back has its edge further off.
            let lean = min(
                max(high - wall.point.y, 0.0) * wall.normal.y / -wall.normal.dot(inward),
                self.near.mover.girth(),
            );
            let depth = (wall.point - self.at).dot(inward) + max(lean, 0.0) + self.tread_depth();
            // Straight ahead first. A character that meets a ledge with a corner has it only there.
            for near in [self.at, wall.point - inward * (wall.point - self.at).dot(inward)] {
                let from = near.with_y(high);
                let floor = match self.cast(from, inward * depth) {
                    Some(slope) => Some(slope),
                    None => self.cast(from + inward * depth, Vec3::Y * (low - high)),
                };
                let holds = |floor: &Touch| {
                    let point = self.character.state.position + self.to_world(floor.point);
                    self.is_floor(floor.normal)
                        && floor.source.mobility != Mobility::Character
                        && !self.would_fling(floor.source.body, point)
                };
                if let Some(ledge) =
                    floor.filter(holds).and_then(|floor| self.way_onto(&floor, inward * depth, height))
                {
                    return Some(ledge);
                }
            }
        }
        None
    }

    /// Whether a ledge is still there, under the end of a `way` that was found onto it.
    pub(super) fn is_over_something(&mut self, way: Vec3) -> bool {
        let margin = 2.0 * self.step_height() + self.tread_depth() + self.character.skin();
        self.near.touches(self.at + way, margin).iter().any(|touch| touch.normal.y > 0.0)
    }

    /// First only as high as the floor, which passes under a lintel. A lip may stand higher than what is behind it.
    fn way_onto(&mut self, floor: &Touch, across: Vec3, height: f64) -> Option<Ledge> {
        let (start, graze) = (self.at, self.tolerances().graze);
        let to_edge = lifted(across.normalize_or_zero() * -self.tread_depth(), floor.normal).y;
        let tilt = self.near.mover.core.extent(floor.normal) / floor.normal.y
            - self.near.mover.core.half_extents().y;
        let least = floor.point.y + max(to_edge, 0.0) - self.sole() + graze;
        let highest = min(least + self.step_height(), height + max(tilt, 0.0));
        let rise = [least, highest].into_iter().filter(|&rise| rise >= least).find(|&rise| {
            let is_open = self.advance(Vec3::Y * rise).is_none()
                && self
                    .advance(across)
                    .is_none_or(|hit| self.is_floor(hit.touch.normal) || hit.fraction > 0.5)
                && self
                    .drop_to_footing(rise - least + self.step_height() + self.tread_depth(), false)
                    .is_some();
            self.at = start;
            is_open
        })?;
        Some(Ledge { rise, across: self.to_world(across), carrier: self.carrier_of(&floor.source) })
    }
}
