//! Peels the floor that was reached into layers, so that none hides another.

use std::collections::BTreeMap;

use surefoot::Vec3;

use crate::walk::build::Build;
use crate::walk::findings::{Footing, Verdict};
use crate::walk::plains::Square;
use crate::walk::terrain::{AROUND, Column, Grid, beside};

const MOST_STOREYS: usize = 4;
/// A layer gets a plan of its own if it has this share of the top one's cells. A bridge or a table does not.
const LEAST_SHARE: f64 = 0.05;

pub type Foot = (Vec3, Footing);

pub struct Storey {
    pub grid: Grid,
    feet: BTreeMap<Column, Vec<Foot>>,
    plains: BTreeMap<Square, Footing>,
}

impl Storey {
    /// From the top down. Each has every column: where nothing lies deeper, the lowest floor shows again.
    pub fn peel(verdict: &Verdict, build: &Build) -> Vec<Self> {
        let mut columns = BTreeMap::<_, Vec<_>>::new();
        for &foot in &verdict.feet {
            columns.entry(verdict.grid.column(foot.0)).or_default().push(foot);
        }
        columns.values_mut().for_each(|feet| feet.sort_by(|a, b| b.0.y.total_cmp(&a.0.y)));
        let is_one_floor = |a: &Foot, b: &Foot| a.0.y - b.0.y < build.height;
        let stacks: Vec<Vec<_>> =
            columns.values().map(|feet| feet.chunk_by(is_one_floor).collect()).collect();
        let is_shown = |&depth: &usize| {
            stacks.iter().filter(|stack| stack.len() > depth).count() as f64
                >= LEAST_SHARE * stacks.len() as f64
        };
        let count = (0..MOST_STOREYS).take_while(is_shown).count();
        let storey = |depth: usize| {
            let depth = if depth > 0 && depth + 1 == count { usize::MAX } else { depth };
            let feet = stacks.iter().map(|stack| stack[depth.min(stack.len() - 1)].to_vec());
            Self {
                grid: verdict.grid,
                feet: columns.keys().copied().zip(feet).collect(),
                plains: verdict.plains.clone(),
            }
        };
        (0..count).map(storey).collect()
    }

    pub fn feet(&self) -> impl Iterator<Item = Foot> {
        self.feet.values().flatten().copied()
    }

    /// That of the plain at a point of floor.
    pub fn plain_footing(&self, point: Vec3, build: &Build) -> Option<Footing> {
        self.plains.first_key_value()?;
        Square::around(point, self.grid, build).find_map(|square| self.plains.get(&square)).copied()
    }

    /// In a column and in those around it.
    pub fn feet_around(&self, column: Column) -> impl Iterator<Item = Foot> {
        let columns = AROUND.into_iter().map(move |offset| beside(column, offset)).chain([column]);
        columns.filter_map(|column| self.feet.get(&column)).flatten().copied()
    }
}
