//! Going over what stops a grounded character: up, across and down again.

use std::ops::ControlFlow::{self, Break, Continue};

use surefoot_collision::internal::Touch;
use surefoot_math::{Vec3, max, min};

use super::slide::{Leg, Slide};
use super::walk::{along_walls, lifted};
use super::{Figure, Footing, MAX_TURNS, Motion, Walls};

/// An attempt must get at least this share of its way into the riser. Less is sliding along it.
const LEAST_PROGRESS: f64 = 1e-3;

/// The way over a riser. It goes one stride at most, so that each riser of a flight is judged on its own.
struct Crossing {
    way: Vec3,
    inward: Vec3,
    /// How far along `inward` the character has to get.
    goal: f64,
    floor: Vec3,
    walls: Walls,
    legs: usize,
    /// A wall beside the stairs, along which it slid.
    side_wall: Option<Touch>,
}

impl Crossing {
    fn is_through(&self, at: Vec3) -> bool {
        at.dot(self.inward) > self.goal
    }
}

impl Slide for Crossing {
    fn steer(&mut self, _: &mut Motion<'_, impl Figure>, left: f64) -> Option<Leg> {
        self.legs += 1;
        let way = || Leg::whole(lifted(along_walls(self.way * left, self.floor, &self.walls), self.floor));
        (self.legs <= MAX_TURNS).then(way)
    }

    fn react(
        &mut self,
        motion: &mut Motion<'_, impl Figure>,
        _: Leg,
        hit: Option<&Touch>,
        _: &mut f64,
    ) -> ControlFlow<()> {
        match hit {
            Some(touch) if motion.is_floor(touch.normal) => self.floor = touch.normal,
            // It may be the next riser, which the walk will judge from the new footing.
            Some(touch) if !self.is_through(motion.at) => {
                self.walls.push(touch.normal);
                self.side_wall = Some(*touch);
            }
            _ => return Break(()),
        }
        Continue(())
    }
}

impl<F: Figure> Motion<'_, F> {
    /// Tries to get onto or over `riser`, and returns the share of the level `way` that this used.
    pub(super) fn climb(&mut self, riser: &Touch, way: Vec3) -> Option<f64> {
        let inward = -riser.normal.with_y(0.0).try_normalize().filter(|_| self.may_climb)?;
        let ground = self.height_before(riser, inward)?;
        let base = self.step_up_to(riser.point, riser.normal, ground)?;
        let highest = base + self.step_height() + self.tolerances().height();
        // Half way up a sill, the point stood on is the sill's own top.
        let lowest = if self.is_on_a_nose() { base - self.step_height() } else { base };
        let tread = self.tread_beyond(riser.point, inward, lowest..base)?;

        // First only as high as the tread, which passes under a lintel. A rail may stand higher than what is beyond it.
        let start = self.at;
        for clearance in [max(tread.point.y, riser.point.y), highest] {
            self.advance(Vec3::Y * max(clearance - self.sole(), 0.0));
            if let Some((spent, side_wall)) = self.cross(way, inward)
                && let Some(footing) =
                    self.drop_to_footing(max(self.at.y - start.y, 0.0) + self.snap_distance, false)
                && self.step_up_to(footing.point, self.toward_core(self.at, footing.point), base).is_some()
            {
                (self.footing, self.unproven_rise) = (Some(footing), 0.0);
                (self.took_a_step, self.stepped) = (true, self.stepped + max(self.at.y - start.y, 0.0));
                self.mark_waypoint();
                if let Some(wall) = side_wall {
                    self.meet(&wall, way);
                }
                return Some(spent);
            }
            self.at = start;
        }
        None
    }

    /// Tries a riser that has been taken for a wall again, now along a wall that was met after it. The first try
    /// may only have failed because the round foot leant out over that one.
    #[cold]
    pub(super) fn climb_again(&mut self, riser: &Touch, way: Vec3) -> Option<f64> {
        let index = self.walls.iter().position(|&wall| wall == riser.normal)?;
        self.walls.remove(index);
        let is_in_the_way = along_walls(way, Vec3::Y, &self.walls).dot(riser.normal) < 0.0;
        let climbed = is_in_the_way.then(|| self.climb(riser, way)).flatten();
        let normal = self.to_world(riser.normal);
        match climbed {
            Some(_) => self.contacts.retain(|contact| contact.normal != normal),
            None => self.walls.insert(index, riser.normal),
        }
        climbed
    }

    /// The height of the ground before a riser, from which its rise is measured. Measured at the character, its
    /// round foot would climb too much, and measured at the point stood on, too little on a ramp.
    fn height_before(&mut self, riser: &Touch, inward: Vec3) -> Option<f64> {
        let known = self.footing?;
        if known.normal.y == 1.0 {
            return Some(known.point.y);
        }
        let Footing { point, normal, .. } = self.floor_touched().unwrap_or(known);
        let on_its_plane = point.y + lifted(riser.point - point, normal).y;
        if on_its_plane <= point.y {
            return Some(point.y);
        }
        let at_its_foot = self.floor_before(riser.point, -inward).unwrap_or(point.y);
        Some(max(point.y, min(at_its_foot, on_its_plane)))
    }

    fn is_on_a_nose(&self) -> bool {
        self.footing.is_some_and(|footing| {
            !self.is_floor(self.toward_core(self.at, footing.point).normalize_or_zero())
        })
    }

    /// Returns the share of `way` that it used, and any wall that it slid along.
    fn cross(&mut self, way: Vec3, inward: Vec3) -> Option<(f64, Option<Touch>)> {
        let share = min(1.0, self.stride() / way.length());
        let (way, walls) = (way * share, self.walls.clone());
        let needed =
            LEAST_PROGRESS * max(along_walls(way, Vec3::Y, &walls).dot(inward), self.tolerances().graze);
        let goal = self.at.dot(inward) + needed;
        let mut crossing = Crossing { way, inward, goal, floor: Vec3::Y, walls, legs: 0, side_wall: None };
        let left = self.slide(&mut crossing);
        crossing.is_through(self.at).then_some((share * (1.0 - left), crossing.side_wall))
    }
}
