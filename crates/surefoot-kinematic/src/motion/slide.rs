//! The one loop in which the character moves: sweep, stop at what is hit, and turn the rest along it.
//! Walking, flying, crossing a step, snapping, being carried and being shoved are each a set of rules for it.

use std::ops::ControlFlow;

use smallvec::SmallVec;
use surefoot_collision::Plane;
use surefoot_collision::internal::{SweepHit, Touch, nearest_clear};
use surefoot_math::Vec3;

use super::{Figure, MAX_TURNS, Motion};

pub(super) type Planes = SmallVec<[Plane; MAX_TURNS + 4]>;

/// One straight stretch of a slide.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    /// Where all the rest of the slide would go.
    pub way: Vec3,
    /// The share of that to try, and afterward the share that was made.
    pub share: f64,
}

impl Leg {
    pub fn whole(way: Vec3) -> Self {
        Self { way, share: 1.0 }
    }

    pub fn unspent(&self) -> Vec3 {
        self.way * (1.0 - self.share)
    }
}

pub(super) trait Slide {
    /// The next leg, while the share `left` of the slide remains.
    fn steer(&mut self, motion: &mut Motion<'_, impl Figure>, left: f64) -> Option<Leg>;

    #[inline]
    fn sweep(&mut self, motion: &mut Motion<'_, impl Figure>, way: Vec3, _left: f64) -> Option<SweepHit> {
        motion.near.sweep(motion.at, way)
    }

    /// Takes in a leg that was made, and what ended it. It may use up more of what is `left`.
    fn react(
        &mut self,
        motion: &mut Motion<'_, impl Figure>,
        leg: Leg,
        hit: Option<&Touch>,
        left: &mut f64,
    ) -> ControlFlow<()>;
}

impl<F: Figure> Motion<'_, F> {
    /// Returns the share of the slide that was not made.
    #[inline]
    pub(super) fn slide(&mut self, rules: &mut impl Slide) -> f64 {
        let mut left = 1.0;
        while let Some(mut leg) = rules.steer(self, left) {
            let hit = rules.sweep(self, leg.way * leg.share, left);
            leg.share *= hit.as_ref().map_or(1.0, |hit| hit.fraction);
            self.at += leg.way * leg.share;
            left *= 1.0 - leg.share;
            let is_done = hit.is_none() && leg.share == 1.0;
            if rules.react(self, leg, hit.as_ref().map(|hit| &hit.touch), &mut left).is_break() || is_done {
                break;
            }
        }
        left
    }

    /// Sweeps the character once, and leaves it where it stops.
    #[inline]
    pub(super) fn advance(&mut self, way: Vec3) -> Option<SweepHit> {
        let hit = self.near.sweep(self.at, way);
        self.at += hit.as_ref().map_or(way, |hit| way * hit.fraction);
        hit
    }
}

pub(super) fn through_origin(normals: impl IntoIterator<Item = Vec3>) -> Planes {
    normals.into_iter().map(|normal| Plane::new(normal, 0.0)).collect()
}

/// The way nearest to `way` that clears the planes.
pub(super) fn slid(way: Vec3, planes: &[Plane]) -> Vec3 {
    nearest_clear(way, planes).map_or(Vec3::ZERO, |(way, _)| way)
}

/// The way nearest to `wish` that goes into no wall, and ends no higher than its vertical part would alone.
/// So a wall never turns sideways motion into height, nor into a slower fall.
pub(super) fn deflected(wish: Vec3, walls: &[Vec3]) -> Vec3 {
    if walls.is_empty() {
        return wish;
    }
    let mut planes = through_origin(walls.iter().copied());
    let (free, vertical) = (slid(wish, &planes), slid(Vec3::Y * wish.y, &planes));
    if free.y <= vertical.y {
        return free;
    }
    planes.push(Plane::new(-Vec3::Y, vertical.y));
    nearest_clear(wish, &planes).map_or(vertical, |(way, _)| way)
}
