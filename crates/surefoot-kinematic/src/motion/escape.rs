//! Getting the capsule's core out of static geometry that it has been put into.
//!
//! From inside, a piece's normal says little: the nearest way out of one tile is into the next. So several
//! directions are tried, and the shortest that leaves the core in the open is taken.

use smallvec::SmallVec;
use surefoot_collision::Mobility;
use surefoot_collision::internal::{Convex, Piece, Probe, Source, Touches};
use surefoot_math::{Vec3, max};

use super::Motion;
use super::recover::is_static;

/// A direction is given up after this many steps.
const MAX_STEPS: usize = 128;
/// The ways out of at most this many pieces are tried, beside the six axes.
const MAX_NORMALS: usize = 6;

/// Up counts half and down counts double: whoever is sunk into a floor belongs on top of it.
fn cost_of_a_metre(direction: Vec3) -> f64 {
    if direction.y > 0.0 { 1.0 - 0.5 * direction.y } else { 1.0 - direction.y }
}

fn is_solid(piece: &Piece) -> bool {
    !matches!(piece.convex, Convex::Triangle { .. })
}

impl Motion<'_> {
    pub(super) fn escape(&mut self) {
        let entered = self.entered(self.at);
        if entered.is_empty() {
            return;
        }
        let holds_center =
            |piece: &Piece| is_solid(piece) && piece.convex.proximity(self.at, 0.0).distance <= 0.0;
        let is_buried = entered.iter().any(|touch| holds_center(&self.near.pieces()[touch.piece]));
        let sources: SmallVec<[Source; 8]> = entered.iter().map(|touch| touch.source).collect();
        // Whoever is buried may pass from one solid into the next. No other surface may be crossed.
        let bars_the_way = |piece: &Piece| {
            let passable = sources.contains(&piece.source) || (is_buried && is_solid(piece));
            piece.source.mobility == Mobility::Static && !piece.source.one_way && !passable
        };

        let normals = entered.iter().take(MAX_NORMALS).map(|touch| touch.normal);
        let (mut best, mut least_cost) = (Vec3::ZERO, f64::MAX);
        for direction in
            normals.chain([1, 0, 2].into_iter().flat_map(|axis| [Vec3::AXES[axis], -Vec3::AXES[axis]]))
        {
            let rate = cost_of_a_metre(direction);
            if let Some(distance) = self.distance_to_the_open(direction, least_cost / rate)
                && self.near.probe(self.bare_core(), self.at, direction * distance, bars_the_way).is_none()
            {
                (best, least_cost) = (direction * distance, distance * rate);
            }
        }
        self.at += best;
    }

    fn bare_core(&self) -> Probe {
        let capsule = self.near.capsule;
        Probe { reach: 4.0 * capsule.graze, ..capsule }
    }

    /// The static pieces that the core enters or touches.
    fn entered(&mut self, at: Vec3) -> Touches {
        let mut touches = self.near.touches(at, self.near.capsule.graze - self.near.capsule.reach);
        touches.retain(|touch| is_static(touch) && !touch.source.one_way);
        touches
    }

    fn distance_to_the_open(&mut self, direction: Vec3, furthest: f64) -> Option<f64> {
        let (reach, mut distance) = (self.near.capsule.reach, 0.0);
        for _ in 0..MAX_STEPS {
            let entered = self.entered(self.at + direction * distance);
            let Some(deepest) = entered.first() else { return Some(distance) };
            // No direction leaves a piece sooner than its own way out. The rest makes sure of the side.
            distance += max(-deepest.gap - reach, 0.0) + 0.125 * reach;
            if distance >= furthest {
                break;
            }
        }
        None
    }
}
