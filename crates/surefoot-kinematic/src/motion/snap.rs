//! Drawing the capsule down onto the ground.

use surefoot_math::{Vec3, max, min};

use super::fly::{Planes, slid};
use super::{Footing, LEVEL, Motion};
use surefoot_collision::Plane;

impl Motion<'_> {
    /// Nearly always the floor is right there, and a short look rules out most pieces at a glance.
    pub(super) fn first_look_down(&self) -> f64 {
        0.02 * self.near.capsule.reach
    }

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

    /// Lowers the capsule by up to `depth` onto a footing, or leaves it where it is.
    pub(super) fn drop_to_footing(&mut self, depth: f64, may_slide: bool) -> Option<Footing> {
        let (start, depth) = (self.at, depth + 2.0 * self.near.capsule.graze);
        if depth > self.first_look_down() {
            if let Some(hit) = self.advance(-Vec3::Y * self.first_look_down())
                && self.is_floor(hit.touch.normal)
            {
                return Some(hit.touch.into());
            }
            self.at = start;
        }
        let footing = self.slide_down(depth, may_slide);
        // Sliding a little way back to the foot of a cliff is staying on the floor. Sliding on, or far, is falling.
        let (slide, heading) = ((self.at - start).with_y(0.0), self.wish.with_y(0.0));
        let is_short = slide.length() <= min(heading.length(), self.stride()) + self.near.capsule.graze;
        if footing.is_some() && is_short && slide.dot(heading) <= LEVEL * heading.length() {
            return footing;
        }
        self.at = start;
        self.support()
    }

    fn slide_down(&mut self, depth: f64, may_slide: bool) -> Option<Footing> {
        let (mut rest, mut steep) = (-Vec3::Y * depth, Planes::new());
        for _ in 0..if may_slide { 3 } else { 1 } {
            let hit = self.advance(slid(rest, &steep))?;
            let footing =
                if self.is_floor(hit.touch.normal) { Some(hit.touch.into()) } else { self.support() };
            if footing.is_some() {
                return footing;
            }
            rest *= 1.0 - hit.fraction;
            steep.push(Plane::new(hit.touch.normal, 0.0));
        }
        None
    }
}
