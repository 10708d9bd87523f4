//! Drawing the character down onto the ground.

use std::ops::ControlFlow::{self, Break, Continue};

use surefoot_collision::Plane;
use surefoot_collision::internal::Touch;
use surefoot_math::{Vec3, max, min};

use super::slide::{Leg, Planes, Slide, slid};
use super::{FAIR_PROGRESS, Figure, Footing, LEVEL, Motion};

/// One that stands still follows a trough that widens by this many skins in a move.
const TROUGH_SLIP: f64 = 0.25;

/// Going down until something holds the character.
struct Descent {
    depth: f64,
    /// How many steep faces it may slide down.
    most_turns: usize,
    steep: Planes,
    footing: Option<Footing>,
}

impl Slide for Descent {
    fn steer(&mut self, _: &mut Motion<'_, impl Figure>, left: f64) -> Option<Leg> {
        let way = || Leg::whole(slid(-Vec3::Y * (self.depth * left), &self.steep));
        (self.steep.len() <= self.most_turns).then(way)
    }

    fn react(
        &mut self,
        motion: &mut Motion<'_, impl Figure>,
        _: Leg,
        hit: Option<&Touch>,
        _: &mut f64,
    ) -> ControlFlow<()> {
        let Some(touch) = hit else { return Break(()) };
        self.footing =
            if motion.is_floor(touch.normal) { Some(motion.stand_on(touch)) } else { motion.support() };
        self.steep.push(Plane::new(touch.normal, 0.0));
        if self.footing.is_some() { Break(()) } else { Continue(()) }
    }
}

impl<F: Figure> Motion<'_, F> {
    /// Snaps down to a footing, sliding down steep faces if it `may_slide`. With none in reach, it only gives back
    /// the height that it gained along a tangent.
    pub(super) fn settle(&mut self, may_slide: bool) -> Option<Footing> {
        let (start, unproven) = (self.at, std::mem::take(&mut self.unproven_rise));
        let footing = self.drop_to_footing(self.snap_distance + unproven, may_slide);
        if footing.is_some() {
            self.snapped += max(start.y - self.at.y - unproven, 0.0);
        } else if unproven > 0.0 {
            self.advance(-Vec3::Y * unproven);
        }
        footing
    }

    /// Lowers the character by up to `depth` onto a footing, or leaves it where it is.
    pub(super) fn drop_to_footing(&mut self, depth: f64, may_slide: bool) -> Option<Footing> {
        let (start, depth) = (self.at, depth + self.tolerances().touch());
        if depth > self.tolerances().first_look() {
            if let Some(hit) = self.advance(-Vec3::Y * self.tolerances().first_look())
                && self.is_floor(hit.touch.normal)
            {
                return Some(self.stand_on(&hit.touch));
            }
            self.at = start;
        }
        let mut descent =
            Descent { depth, most_turns: if may_slide { 2 } else { 0 }, steep: Planes::new(), footing: None };
        self.slide(&mut descent);
        if descent.footing.is_some() && self.is_slight_slip((self.at - start).with_y(0.0)) {
            return descent.footing;
        }
        self.at = start;
        self.support()
    }

    /// Sliding a little way back to the foot of a cliff is staying on the floor. Sliding on, or far, is falling, and
    /// so is a slip that would stall a move that nothing has blocked.
    fn is_slight_slip(&self, slip: Vec3) -> bool {
        let heading = self.wish.with_y(0.0);
        let share = if self.walls.is_empty() { 1.0 - FAIR_PROGRESS } else { 1.0 };
        let least = if heading == Vec3::ZERO { TROUGH_SLIP * self.character.skin() } else { 0.0 };
        slip.length() <= least + share * min(heading.length(), self.stride()) + self.tolerances().graze
            && slip.dot(heading) <= LEVEL * heading.length()
    }
}
