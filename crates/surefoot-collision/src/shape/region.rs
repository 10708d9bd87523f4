//! The parts of space that a query looks into.

use std::cell::Cell;
use std::ops::ControlFlow;

use surefoot_math::{Aabb, Vec3, max, min};

use super::scale;
use crate::wide_tree::{Around, Nearest, Slabs, WideTree};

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

    /// Visits the items of a tree that it reaches, and perhaps a few more. The tree's boxes stand for `scale` times theirs.
    #[inline]
    fn search(
        &self,
        tree: &WideTree,
        scale: Option<Vec3>,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()>
    where
        Self: Sized,
    {
        if Self::SHRINKS {
            return tree.search(&Nearest { region: self, tree, scale: scale.unwrap_or(scale::ONE) }, visit);
        }
        tree.search(&Around::new(tree, &unscaled(&self.bounds(), scale), 0.0), visit)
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

#[inline(always)]
fn unscaled(bounds: &Aabb, scale: Option<Vec3>) -> Aabb {
    scale.map_or(*bounds, |scale| Aabb::of_points([bounds.min / scale, bounds.max / scale]))
}

/// All that is within a radius of a box. Around a capsule it holds half as much floor as a box does.
#[derive(Clone, Copy, Debug)]
pub struct Padded {
    /// The box.
    pub core: Aabb,
    /// The radius.
    pub radius: f64,
}

impl Padded {
    /// No space at all.
    pub const EMPTY: Self = Self { core: Aabb::EMPTY, radius: 0.0 };

    /// Whether it surely holds all of another.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        let inner = other.core.grown(max(other.radius - self.radius, 0.0));
        let overhang = (self.core.min - inner.min).max(inner.max - self.core.max).max(Vec3::ZERO);
        let room = max(self.radius - other.radius, 0.0);
        overhang.length_squared() <= room * room
    }

    /// One that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        let radius = min(self.radius, other.radius);
        Self {
            core: self.core.grown(self.radius - radius).union(&other.core.grown(other.radius - radius)),
            radius,
        }
    }
}

impl Region for Padded {
    #[inline]
    fn bounds(&self) -> Aabb {
        self.core.grown(self.radius)
    }

    #[inline]
    fn reaches(&self, bounds: &Aabb) -> bool {
        self.core.distance_squared(bounds) <= self.radius * self.radius
    }

    #[inline]
    fn search(
        &self,
        tree: &WideTree,
        scale: Option<Vec3>,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let radius = scale.map_or(self.radius, |scale| self.radius / scale.abs().min_element());
        tree.search(&Around::new(tree, &unscaled(&self.core, scale), radius), visit)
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

    #[inline]
    fn search(
        &self,
        tree: &WideTree,
        scale: Option<Vec3>,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let translation = scale.map_or(self.translation, |scale| self.translation / scale);
        let slabs = Slabs::new(tree, &unscaled(&self.start, scale), translation, self.fraction);
        slabs.map_or(ControlFlow::Continue(()), |slabs| tree.search(&slabs, visit))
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
