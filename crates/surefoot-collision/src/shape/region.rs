//! The parts of space that a query looks into.

use std::cell::Cell;
use std::ops::ControlFlow;

use surefoot_math::{Aabb, Vec3, max, min};

/// A part of space, for pruning a search.
pub trait Region {
    /// A box that holds it.
    fn bounds(&self) -> Aabb;

    /// Whether it may meet a box.
    fn reaches(&self, bounds: &Aabb) -> bool;

    /// The way in which it is best searched.
    fn direction(&self) -> Vec3 {
        Vec3::ZERO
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

    fn direction(&self) -> Vec3 {
        self.translation
    }
}

/// The cells of a grid between two corners, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CellRange {
    pub min: [i32; 3],
    pub max: [i32; 3],
}

impl CellRange {
    /// The cells of the given size that touch a box. Casts from floats saturate, so any box will do.
    pub fn touching(bounds: &Aabb, cell_size: f64) -> Self {
        let min = (bounds.min / cell_size).to_array().map(|low| (low - 1e-6).floor() as i32);
        Self { min, max: (bounds.max / cell_size).to_array().map(|high| (high + 1e-6).floor() as i32) }
    }

    pub fn bounds(self, cell_size: f64) -> Aabb {
        let corner = |cell: [i32; 3], offset: f64| {
            Vec3::from(cell.map(|index| (f64::from(index) + offset) * cell_size))
        };
        Aabb::new(corner(self.min, 0.0), corner(self.max, 1.0))
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let min: [i32; 3] = std::array::from_fn(|axis| self.min[axis].max(other.min[axis]));
        let max: [i32; 3] = std::array::from_fn(|axis| self.max[axis].min(other.max[axis]));
        (0..3).all(|axis| min[axis] <= max[axis]).then_some(Self { min, max })
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: std::array::from_fn(|axis| self.min[axis].min(other.min[axis])),
            max: std::array::from_fn(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    fn extent(self, axis: usize) -> u64 {
        u64::from(self.max[axis].abs_diff(self.min[axis])) + 1
    }

    pub fn count(self) -> u64 {
        (0..3).fold(1, |count, axis| count.saturating_mul(self.extent(axis)))
    }

    pub fn cells(self) -> impl Iterator<Item = [i32; 3]> {
        let along = move |axis: usize| self.min[axis]..=self.max[axis];
        along(2).flat_map(move |k| along(1).flat_map(move |j| along(0).map(move |i| [i, j, k])))
    }

    /// Visits at least the cells that `region` reaches, by halving the range, and the nearer half first.
    pub fn descend(
        self,
        region: &impl Region,
        bounds_of: &impl Fn(Self) -> Aabb,
        visit: &mut impl FnMut([i32; 3]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        /// So few cells are quicker to try than to sort out.
        const FEW: u64 = 27;
        if !region.reaches(&bounds_of(self)) {
            return ControlFlow::Continue(());
        }
        if self.count() <= FEW {
            return self.cells().try_for_each(visit);
        }
        let axis = (0..3).max_by_key(|&axis| self.extent(axis)).unwrap_or_default();
        let mut halves = [self; 2];
        halves[1].min[axis] += (self.extent(axis) / 2) as i32;
        halves[0].max[axis] = halves[1].min[axis] - 1;
        if region.direction()[axis] < 0.0 {
            halves.reverse();
        }
        halves.into_iter().try_for_each(|half| half.descend(region, bounds_of, visit))
    }
}
