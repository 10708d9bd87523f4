//! The lowest and the highest point of each tile of a height field, for tiles of every size.

use surefoot_math::{max, min};

use super::cell_range::CellRange;

/// The smallest tiles are 2³ cells a side, which adds a twenty-fourth to a field's memory.
const FINEST: u32 = 3;
const NOTHING: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

/// Each level's tiles are twice as wide as those of the one before, and the last has one tile.
pub(super) struct HeightPyramid(Vec<Level>);

struct Level {
    columns: usize,
    spans: Vec<[f64; 2]>,
}

impl HeightPyramid {
    pub fn new(heights: &[f64], columns: usize) -> Self {
        let mut size = [columns - 1, heights.len() / columns - 1];
        let of_cell = |i: usize, k: usize| {
            let corners = [0, 1, columns, columns + 1].map(|offset| [heights[k * columns + i + offset]; 2]);
            corners.into_iter().fold(NOTHING, union)
        };
        let mut levels = vec![Level::merging(&mut size, FINEST, of_cell)];
        while let Some(finer) = levels.last().filter(|level| level.spans.len() > 1) {
            levels.push(Level::merging(&mut size, 1, |i, k| finer.span(i, k)));
        }
        Self(levels)
    }

    /// A least and a greatest height between which some cells of the field lie.
    pub fn span(&self, cells: CellRange) -> [f64; 2] {
        let [first, last] = [cells.min, cells.max].map(|[i, _, k]| [i as usize, k as usize]);
        // With tiles at least half as wide as the range, it lies on three of them each way at most.
        let shift = (last[0] - first[0]).max(last[1] - first[1]).max(1 << FINEST).ilog2();
        let level = &self.0[(shift - FINEST) as usize];
        let along = |axis: usize| first[axis] >> shift..=last[axis] >> shift;
        along(1).flat_map(|k| along(0).map(move |i| level.span(i, k))).fold(NOTHING, union)
    }
}

impl Level {
    /// Merges squares of `2^shift` spans a side. `size` goes from their columns and rows to the new level's.
    fn merging(size: &mut [usize; 2], shift: u32, span: impl Fn(usize, usize) -> [f64; 2]) -> Self {
        let [finer_columns, finer_rows] = *size;
        *size = size.map(|count| count.div_ceil(1 << shift));
        let mut spans = vec![NOTHING; size[0] * size[1]];
        for k in 0..finer_rows {
            for i in 0..finer_columns {
                let merged = &mut spans[(k >> shift) * size[0] + (i >> shift)];
                *merged = union(*merged, span(i, k));
            }
        }
        Self { columns: size[0], spans }
    }

    fn span(&self, i: usize, k: usize) -> [f64; 2] {
        self.spans[k * self.columns + i]
    }
}

fn union(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [min(a[0], b[0]), max(a[1], b[1])]
}
