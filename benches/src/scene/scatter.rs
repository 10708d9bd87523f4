//! Finds room for things on a square field.

use std::collections::BTreeMap;

use crate::Block;
use crate::random::Random;

/// The least gap, seen from above, between a new thing and those before it.
const CLEARANCE: f64 = 0.05;
/// The side of the cells that keep placing a large crowd from taking quadratic time.
const CELL: f64 = 2.0;
/// Ends the search on a full field. The scenes are sparse enough to need a few tries only.
const TRIES: u32 = 10_000;

/// A square about the origin, and what stands on it as seen from above.
pub(crate) struct Field {
    half_side: f64,
    cells: BTreeMap<[i32; 2], Vec<Footprint>>,
}

#[derive(Clone, Copy)]
enum Footprint {
    Block(Block),
    Disc { x: f64, z: f64, radius: f64 },
}

impl Footprint {
    fn distance(&self, from_x: f64, from_z: f64) -> f64 {
        match *self {
            Self::Block(block) => block.distance_from_above(from_x, from_z),
            Self::Disc { x, z, radius } => libm::hypot(x - from_x, z - from_z) - radius,
        }
    }
}

impl Field {
    pub(crate) fn new(half_side: f64) -> Self {
        Self { half_side, cells: BTreeMap::new() }
    }

    /// Any point of the field, taken or not.
    pub(crate) fn point(&self, random: &mut Random) -> [f64; 2] {
        [(); 2].map(|()| random.between(-self.half_side, self.half_side))
    }

    /// Keeps later discs off a block.
    pub(crate) fn occupy(&mut self, block: Block) {
        let reach = libm::hypot(block.half_extents[0], block.half_extents[2]);
        self.insert(block.position[0], block.position[2], reach, Footprint::Block(block));
    }

    /// The x and z of the centre of a free disc, which stays free.
    pub(crate) fn find(&self, radius: f64, random: &mut Random) -> [f64; 2] {
        (0..TRIES)
            .map(|_| self.point(random))
            .find(|&[x, z]| self.is_free(x, z, radius + CLEARANCE))
            .expect("the field is too small for what stands on it")
    }

    /// Finds a free disc and takes it.
    pub(crate) fn place(&mut self, radius: f64, random: &mut Random) -> [f64; 2] {
        let [x, z] = self.find(radius, random);
        self.insert(x, z, radius, Footprint::Disc { x, z, radius });
        [x, z]
    }

    fn is_free(&self, x: f64, z: f64, radius: f64) -> bool {
        cells_near(x, z, radius)
            .filter_map(|cell| self.cells.get(&cell))
            .flatten()
            .all(|footprint| footprint.distance(x, z) >= radius)
    }

    fn insert(&mut self, x: f64, z: f64, reach: f64, footprint: Footprint) {
        for cell in cells_near(x, z, reach) {
            self.cells.entry(cell).or_default().push(footprint);
        }
    }
}

fn cells_near(x: f64, z: f64, reach: f64) -> impl Iterator<Item = [i32; 2]> {
    let span = move |at: f64| ((at - reach) / CELL).floor() as i32..=((at + reach) / CELL).floor() as i32;
    span(x).flat_map(move |i| span(z).map(move |k| [i, k]))
}
