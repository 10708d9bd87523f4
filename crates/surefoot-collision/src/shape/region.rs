//! The parts of space that a query looks into.

use std::cell::Cell;

use surefoot_math::{Aabb, Vec3, max, min};

/// A part of space, for pruning a search.
pub trait Region {
    /// Whether it gets smaller as a search finds things, so that it pays to look at the nearest first.
    const SHRINKS: bool = false;

    /// A box that holds it.
    fn bounds(&self) -> Aabb;

    /// Whether it may meet a box.
    fn reaches(&self, bounds: &Aabb) -> bool;

    /// Grows with how far a box is from where the search starts.
    fn remoteness(&self, _bounds: &Aabb) -> f64 {
        0.0
    }

    /// Two things in the order in which to search them.
    #[inline]
    fn nearer_first<T>(&self, [a, b]: [T; 2], bounds_of: impl Fn(&T) -> Aabb) -> [T; 2] {
        let swap = Self::SHRINKS && self.remoteness(&bounds_of(&b)) < self.remoteness(&bounds_of(&a));
        if swap { [b, a] } else { [a, b] }
    }
}

impl Region for Aabb {
    #[inline]
    fn bounds(&self) -> Aabb {
        *self
    }

    #[inline]
    fn reaches(&self, bounds: &Aabb) -> bool {
        self.intersects(bounds)
    }
}

/// Relative rounding in a slab test, with room to spare. Without it, pruning could lose a hit or a tie.
const ROUNDING: f64 = 1e-12;

/// The space through which a box is cast. It shortens as nearer hits are found.
#[derive(Debug)]
pub struct Corridor<'a> {
    start: Aabb,
    translation: Vec3,
    fraction: &'a Cell<f64>,
}

impl<'a> Corridor<'a> {
    /// The way of `start` along the share of `translation` that `fraction` holds at any time.
    pub fn new(start: Aabb, translation: Vec3, fraction: &'a Cell<f64>) -> Self {
        let scale = start.min.abs().max(start.max.abs()).max_element();
        Self { start: start.grown(1e-9 + scale * 1e-15), translation, fraction }
    }
}

impl Region for Corridor<'_> {
    const SHRINKS: bool = true;

    fn bounds(&self) -> Aabb {
        self.start.swept(self.translation * (self.fraction.get() * (1.0 + ROUNDING)))
    }

    fn reaches(&self, bounds: &Aabb) -> bool {
        let (low, high) = (bounds.min - self.start.max, bounds.max - self.start.min);
        let (mut enter, mut leave) = (0.0, self.fraction.get());
        for axis in 0..3 {
            let speed = self.translation[axis];
            if speed != 0.0 {
                let (a, b) = (low[axis] / speed, high[axis] / speed);
                (enter, leave) = (max(enter, min(a, b)), min(leave, max(a, b)));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return false;
            }
        }
        enter <= leave * (1.0 + ROUNDING)
    }

    fn remoteness(&self, bounds: &Aabb) -> f64 {
        bounds.center().dot(self.translation)
    }
}

/// A ball that shrinks as nearer points are found.
#[derive(Debug)]
pub struct Ball<'a> {
    center: Vec3,
    radius: &'a Cell<f64>,
    slack: f64,
}

impl<'a> Ball<'a> {
    /// The ball whose radius `radius` holds at any time.
    pub fn new(center: Vec3, radius: &'a Cell<f64>) -> Self {
        // More than the error in any part's distance, so that which of two equal points wins is never up to pruning.
        Self { center, radius, slack: 1e-6 + center.abs().max_element() * ROUNDING }
    }

    fn reach(&self) -> f64 {
        self.radius.get() * (1.0 + ROUNDING) + self.slack
    }
}

impl Region for Ball<'_> {
    const SHRINKS: bool = true;

    fn bounds(&self) -> Aabb {
        Aabb::around(self.center, Vec3::splat(self.reach()))
    }

    fn reaches(&self, bounds: &Aabb) -> bool {
        self.remoteness(bounds) <= self.reach() * self.reach()
    }

    fn remoteness(&self, bounds: &Aabb) -> f64 {
        (bounds.min - self.center).max(self.center - bounds.max).max(Vec3::ZERO).length_squared()
    }
}
