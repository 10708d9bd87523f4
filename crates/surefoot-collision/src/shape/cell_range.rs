//! Boxes of cells, in height fields and voxel grids.

use std::ops::ControlFlow;

use surefoot_math::{Aabb, Vec3};

use super::{CHUNK_SIZE, Region};

/// So few cells are quicker to try than to sort out.
pub(super) const FEW: u64 = 27;

/// The cells of a grid between two corners, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CellRange {
    pub min: [i32; 3],
    pub max: [i32; 3],
}

impl CellRange {
    pub fn only(cell: [i32; 3]) -> Self {
        Self { min: cell, max: cell }
    }

    /// The voxel chunks that hold these cells.
    pub fn chunks(self) -> Self {
        let [min, max] = [self.min, self.max].map(chunk_of);
        Self { min, max }
    }

    /// The cells of a range of voxel chunks.
    pub fn cells_of_chunks(self) -> Self {
        let first = |chunk: i32| chunk.saturating_mul(CHUNK_SIZE);
        Self {
            min: self.min.map(first),
            max: self.max.map(|chunk| first(chunk).saturating_add(CHUNK_SIZE - 1)),
        }
    }

    pub fn shifted(self, by: [i32; 3]) -> Self {
        let [min, max] = [self.min, self.max].map(|cell| std::array::from_fn(|axis| cell[axis] + by[axis]));
        Self { min, max }
    }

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
        let halves = region.nearer_first(halves, |&half| bounds_of(half));
        halves.into_iter().try_for_each(|half| half.descend(region, bounds_of, visit))
    }
}

#[inline]
pub(super) fn chunk_of(cell: [i32; 3]) -> [i32; 3] {
    cell.map(|index| index.div_euclid(CHUNK_SIZE))
}
