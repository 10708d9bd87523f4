//! Going over what stops a grounded character: up, across and down again.

use surefoot_collision::internal::Touch;
use surefoot_math::{Vec3, max, min};

use super::walk::{along_walls, lifted};
use super::{MAX_TURNS, Motion};

/// An attempt must get at least this share of its way into the riser. Less is sliding along it.
const LEAST_PROGRESS: f64 = 1e-3;

/// The way over a riser.
struct Crossing {
    /// The share of the move that it used.
    spent: f64,
    /// A wall beside the stairs, along which it slid.
    side_wall: Option<Touch>,
}

impl Motion<'_> {
    /// Tries to get onto or over `riser`, and returns the share of the level `way` that this used.
    pub(super) fn climb(&mut self, riser: &Touch, way: Vec3) -> Option<f64> {
        let inward = -riser.normal.with_y(0.0).try_normalize().filter(|_| self.may_climb)?;
        let base = self.height_stood_on()?;
        let highest = base + self.step_height() + 4.0 * self.near.capsule.graze;
        if riser.point.y > highest {
            return None;
        }
        let tread = self.tread_beyond(riser.point, inward, base)?;

        // First only as high as the tread, which passes under a lintel. A rail may stand higher than what is beyond it.
        let start = self.at;
        for clearance in [max(tread.point.y, riser.point.y), highest] {
            self.advance(Vec3::Y * max(clearance - self.sole(), 0.0));
            if let Some(crossing) = self.cross(way, inward)
                && let Some(footing) =
                    self.drop_to_footing(max(self.at.y - start.y, 0.0) + self.snap_distance, false)
                && footing.point.y <= highest
            {
                (self.footing, self.unproven_rise) = (Some(footing), 0.0);
                self.stepped += max(self.at.y - start.y, 0.0);
                self.mark_waypoint();
                if let Some(wall) = crossing.side_wall {
                    self.meet(&wall, way);
                }
                return Some(crossing.spent);
            }
            self.at = start;
        }
        None
    }

    /// The rise of a step is measured from here. Measured at the capsule, its round foot would climb too much.
    fn height_stood_on(&mut self) -> Option<f64> {
        let known = self.footing?;
        if known.normal.y == 1.0 {
            return Some(known.point.y);
        }
        Some(self.floor_touched().unwrap_or(known).point.y)
    }

    /// Goes one stride at most, so that each riser of a flight is judged on its own.
    fn cross(&mut self, way: Vec3, inward: Vec3) -> Option<Crossing> {
        let (start, mut floor, mut walls) = (self.at, Vec3::Y, self.walls.clone());
        let mut crossing = Crossing { spent: 0.0, side_wall: None };
        let mut left = min(1.0, self.stride() / way.length());
        let needed =
            LEAST_PROGRESS * max(left * along_walls(way, floor, &walls).dot(inward), self.near.capsule.graze);
        let is_through = |at: Vec3| (at - start).dot(inward) > needed;

        for _ in 0..MAX_TURNS {
            let hit = self.advance(lifted(along_walls(way * left, floor, &walls), floor));
            let made = left * hit.as_ref().map_or(1.0, |hit| hit.fraction);
            (crossing.spent, left) = (crossing.spent + made, left - made);
            match hit {
                Some(hit) if self.is_floor(hit.touch.normal) => floor = hit.touch.normal,
                // It may be the next riser, which the walk will judge from the new footing.
                Some(hit) if !is_through(self.at) => {
                    walls.push(hit.touch.normal);
                    crossing.side_wall = Some(hit.touch);
                }
                _ => break,
            }
        }
        is_through(self.at).then_some(crossing)
    }
}
