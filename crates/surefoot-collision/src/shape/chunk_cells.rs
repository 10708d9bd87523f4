//! The cells of a voxel chunk, in memory that follows what they hold.

use super::cell_range::CellRange;
use super::{CHUNK_SIZE, Voxel};

pub(super) const CELLS: usize = CHUNK_SIZE.pow(3) as usize;
const WORDS: usize = CELLS / 64;

/// Cells by their places, in which x runs fastest and z slowest.
#[derive(Clone)]
pub(super) struct ChunkCells {
    solid: [u64; WORDS],
    materials: Materials,
}

#[derive(Clone)]
enum Materials {
    /// That of every solid cell.
    Uniform(u16),
    Mixed(Box<Mixed>),
}

#[derive(Clone)]
struct Mixed {
    /// One for each solid cell, in the order of their places.
    list: Vec<u16>,
    /// Where in the list those of each word of `solid` begin.
    starts: [u16; WORDS],
}

impl Mixed {
    fn index(&self, solid: &[u64; WORDS], place: usize) -> usize {
        let before = solid[place / 64] & ((1 << (place % 64)) - 1);
        usize::from(self.starts[place / 64]) + before.count_ones() as usize
    }
}

impl ChunkCells {
    pub const EMPTY: Self = Self { solid: [0; WORDS], materials: Materials::Uniform(0) };

    /// A bit for each place.
    pub fn solid(&self) -> &[u64; WORDS] {
        &self.solid
    }

    pub fn is_empty(&self) -> bool {
        self.solid.iter().all(|&bits| bits == 0)
    }

    #[inline]
    pub fn get(&self, place: usize) -> Voxel {
        match &self.materials {
            _ if !is_set(&self.solid, place) => Voxel::Empty,
            &Materials::Uniform(material) => Voxel::Solid(material),
            Materials::Mixed(mixed) => Voxel::Solid(mixed.list[mixed.index(&self.solid, place)]),
        }
    }

    pub fn set(&mut self, place: usize, voxel: Voxel) {
        if let (&Materials::Uniform(all), Voxel::Solid(material)) = (&self.materials, voxel)
            && material != all
        {
            self.materials = if self.is_empty() { Materials::Uniform(material) } else { self.listed(all) };
        }
        if let Materials::Mixed(mixed) = &mut self.materials {
            let (index, later) = (mixed.index(&self.solid, place), place / 64 + 1..);
            match (is_set(&self.solid, place), voxel) {
                (false, Voxel::Empty) => {}
                (true, Voxel::Solid(material)) => mixed.list[index] = material,
                (false, Voxel::Solid(material)) => {
                    mixed.list.insert(index, material);
                    mixed.starts[later].iter_mut().for_each(|start| *start += 1);
                }
                (true, Voxel::Empty) => {
                    mixed.list.remove(index);
                    mixed.starts[later].iter_mut().for_each(|start| *start -= 1);
                }
            }
        }
        let (bits, bit) = (&mut self.solid[place / 64], 1 << (place % 64));
        *bits = if voxel == Voxel::Empty { *bits & !bit } else { *bits | bit };
    }

    fn listed(&self, material: u16) -> Materials {
        let mut count = 0;
        let starts = self.solid.map(|bits| {
            let start = count;
            count += bits.count_ones() as u16;
            start
        });
        Materials::Mixed(Box::new(Mixed { list: vec![material; count.into()], starts }))
    }

    /// Gives back the memory that edits have left unused.
    pub fn compact(&mut self) {
        if let Materials::Mixed(mixed) = &mut self.materials {
            let first = mixed.list.first().copied().unwrap_or_default();
            if mixed.list.iter().all(|&material| material == first) {
                self.materials = Materials::Uniform(first);
            } else {
                mixed.list.shrink_to_fit();
            }
        }
    }

    /// The material at each place, and zero where it is empty. None if that would be zero everywhere.
    pub fn spread_materials(&self) -> Option<[u16; CELLS]> {
        let list = match &self.materials {
            Materials::Uniform(0) => return None,
            Materials::Uniform(material) => std::slice::from_ref(material),
            Materials::Mixed(mixed) => &mixed.list,
        };
        let (mut spread, mut materials) = ([0; CELLS], list.iter().cycle());
        for (&(mut bits), row) in self.solid.iter().zip(spread.chunks_exact_mut(64)) {
            while bits != 0 {
                row[bits.trailing_zeros() as usize] = *materials.next()?;
                bits &= bits - 1;
            }
        }
        (spread != [0; CELLS]).then_some(spread)
    }

    /// The least range that holds the solid cells.
    pub fn solid_range(&self) -> Option<CellRange> {
        // Along each axis, a bit for each layer that has a solid cell. A word is four rows of one layer of z.
        let mut layers = [0_u16; 3];
        for (word, bits) in self.solid.iter().enumerate() {
            for (quarter, row) in [0, 16, 32, 48].map(|shift| (bits >> shift) as u16).into_iter().enumerate()
            {
                layers[0] |= row;
                layers[1] |= u16::from(row != 0) << (word % 4 * 4 + quarter);
            }
            layers[2] |= u16::from(*bits != 0) << (word / 4);
        }
        (layers[0] != 0).then(|| CellRange {
            min: layers.map(|bits| bits.trailing_zeros() as i32),
            max: layers.map(|bits| bits.ilog2() as i32),
        })
    }
}

#[inline]
pub(super) fn is_set(solid: &[u64; WORDS], place: usize) -> bool {
    solid[place / 64] >> (place % 64) & 1 == 1
}
