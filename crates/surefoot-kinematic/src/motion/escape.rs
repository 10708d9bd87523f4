//! Getting the character's axis out of static geometry that it has been put into.
//!
//! From inside, a piece's normal says little: the nearest way out of one tile is into the next. So several
//! directions are tried, and the shortest that leads to room for the character is taken.

use std::f64::consts::FRAC_1_SQRT_2;

use smallvec::SmallVec;
use surefoot_collision::Mobility;
use surefoot_collision::internal::{Convex, Piece, Probe, Segment, Source, Touches};
use surefoot_math::{Vec3, max};

use super::recover::is_static;
use super::{Figure, Motion};

/// A direction is given up after this many steps.
const MAX_STEPS: usize = 128;
/// The ways out of at most this many pieces are tried, beside the compass.
const MAX_NORMALS: usize = 6;
/// No contact lets a body sink in by this share of its radius, so one that is deeper was put there.
const DEEP: f64 = 0.25;

/// Up counts a little less and down counts threefold: whoever is sunk into a floor belongs on top of it.
fn cost_of_a_metre(direction: Vec3) -> f64 {
    1.0 - direction.y * if direction.y > 0.0 { 0.2 } else { 2.0 }
}

/// The directions to the faces of a cube, and then to its edges, which lead out of an inner corner.
fn compass() -> impl Iterator<Item = Vec3> {
    let faces = [1, 0, 2].into_iter().flat_map(|axis| [Vec3::AXES[axis], -Vec3::AXES[axis]]);
    let edges = [(0, 2), (1, 0), (1, 2)].into_iter().flat_map(|(a, b)| {
        let (a, b) = (Vec3::AXES[a] * FRAC_1_SQRT_2, Vec3::AXES[b] * FRAC_1_SQRT_2);
        [a + b, a - b, b - a, -a - b]
    });
    faces.chain(edges)
}

fn is_solid(piece: &Piece) -> bool {
    !matches!(piece.convex, Convex::Triangle { .. })
}

impl<F: Figure> Motion<'_, F> {
    /// Returns whether it moved.
    pub(super) fn escape(&mut self) -> bool {
        let entered = self.entered(self.at);
        if entered.is_empty() {
            return false;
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
        // Tiles and voxels are laid along their own axes.
        let grid = self.colliders[sources[0].collider].pose().rotation;
        let around = compass().map(|direction| self.to_local(grid * direction));
        let directions: SmallVec<[Vec3; 32]> = normals.chain([Vec3::Y]).chain(around).collect();
        // With no room anywhere, it is better crushed in the open than buried.
        for needs_room in [true, false] {
            let (mut best, mut least_cost) = (None, f64::MAX);
            for &direction in &directions {
                let rate = cost_of_a_metre(direction);
                if let Some(distance) = self.distance_to_the_open(direction, least_cost / rate, needs_room)
                    && self
                        .near
                        .probe(self.bare_axis(), self.at, direction * distance, bars_the_way)
                        .is_none()
                {
                    (best, least_cost) = (Some(direction * distance), distance * rate);
                }
            }
            if let Some(way) = best {
                self.at += way;
                return true;
            }
        }
        false
    }

    /// The way to where the character has room, if it is deep in static geometry.
    pub fn way_out(mut self) -> Option<Vec3> {
        let deep = DEEP * self.character.state.radius;
        if !self.near.touches(self.at, -deep).iter().any(|touch| is_static(touch) && !touch.source.one_way) {
            return None;
        }
        let (was_buried, depth) = (self.escape(), self.push_out(f64::MAX));
        (was_buried || !self.is_crushing(depth)).then(|| self.to_world(self.at))
    }

    fn has_room_near(&mut self, place: Vec3) -> bool {
        let start = std::mem::replace(&mut self.at, place);
        let depth = self.push_out(f64::MAX);
        self.at = start;
        !self.is_crushing(depth)
    }

    fn bare_axis(&self) -> Probe {
        let (core, tolerances) =
            (Segment { half_height: self.character.state.half_height }, self.tolerances());
        Probe { core, reach: tolerances.height(), tolerances, squeeze: self.near.mover.squeeze }
    }

    /// The static pieces that the axis enters or touches, each with its gap to that, the deepest first.
    fn entered(&mut self, at: Vec3) -> Touches {
        let graze = self.tolerances().graze;
        let mut touches = self.near.touches(at, graze - self.near.mover.reach);
        touches.retain(|touch| {
            let near = self.near.pieces()[touch.piece].convex.proximity(at, self.character.state.half_height);
            (touch.gap, touch.normal) = (near.distance, near.normal);
            is_static(touch) && !touch.source.one_way && touch.gap <= graze
        });
        touches.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        touches
    }

    fn distance_to_the_open(&mut self, direction: Vec3, furthest: f64, needs_room: bool) -> Option<f64> {
        let (girth, mut distance) = (self.near.mover.girth(), 0.0);
        for _ in 0..MAX_STEPS {
            let entered = self.entered(self.at + direction * distance);
            if entered.is_empty() && (!needs_room || self.has_room_near(self.at + direction * distance)) {
                return Some(distance);
            }
            let depth = entered.first().map_or(girth, |deepest| -deepest.gap);
            // No direction leaves a piece sooner than its own way out. The rest makes sure of the side.
            distance += max(depth, 0.0) + 0.125 * girth;
            if distance >= furthest {
                break;
            }
        }
        None
    }
}
