use std::fmt;
use std::sync::{Arc, OnceLock};

use surefoot_core::{ContentHash, Diff, Error, Malformed, Reader, Result, State, Writer};

/// The cells along each side of a chunk. Cell `i` lies in chunk `i.div_euclid(CHUNK_SIZE)`.
pub const CHUNK_SIZE: i32 = 16;
const CELLS: usize = CHUNK_SIZE.pow(3) as usize;

/// What fills a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, State)]
#[non_exhaustive]
pub enum Voxel {
    /// Nothing.
    #[default]
    #[state(tag = 0)]
    Empty,
    /// A cube with this material index.
    #[state(tag = 1)]
    Solid(u16),
}

#[derive(Clone)]
struct Cells {
    solid: [u64; CELLS / 64],
    /// Zero where a cell is empty, so that equal chunks have equal bytes.
    materials: [u16; CELLS],
    hash: OnceLock<ContentHash>,
}

/// A cube of [`CHUNK_SIZE`] cells a side. Any thread can build one, to hand to a grid later.
#[derive(Clone)]
pub struct VoxelChunk(Arc<Cells>);

/// Where a cell is kept, by its coordinates in the grid or in the chunk.
fn place(cell: [i32; 3]) -> usize {
    let [i, j, k] = cell.map(|index| index.rem_euclid(CHUNK_SIZE));
    (i + CHUNK_SIZE * (j + CHUNK_SIZE * k)) as usize
}

fn is_inside(cell: [i32; 3]) -> bool {
    cell.iter().all(|index| (0..CHUNK_SIZE).contains(index))
}

fn all_cells() -> impl Iterator<Item = [i32; 3]> {
    super::region::CellRange { min: [0; 3], max: [CHUNK_SIZE - 1; 3] }.cells()
}

impl VoxelChunk {
    /// A chunk in which each cell, from `[0, 0, 0]` on, holds what `fill` says.
    pub fn from_fn(mut fill: impl FnMut([i32; 3]) -> Voxel) -> Self {
        let mut chunk = Self::default();
        chunk.set_wrapped(all_cells().map(|cell| (cell, fill(cell))));
        chunk.hash();
        chunk
    }

    /// What fills a cell. Outside the chunk, nothing does.
    pub fn get(&self, cell: [i32; 3]) -> Voxel {
        if is_inside(cell) { self.get_wrapped(cell) } else { Voxel::Empty }
    }

    /// Fills or clears a cell.
    pub fn set(&mut self, cell: [i32; 3], voxel: Voxel) -> Result<()> {
        if !is_inside(cell) {
            return Err(Error::invalid(
                "cell",
                format_args!("is {cell:?}, but must be from 0 to {}", CHUNK_SIZE - 1),
            ));
        }
        self.set_wrapped([(cell, voxel)]);
        Ok(())
    }

    /// Whether every cell is empty.
    pub fn is_empty(&self) -> bool {
        self.0.solid.iter().all(|&bits| bits == 0)
    }

    #[inline]
    pub(super) fn get_wrapped(&self, cell: [i32; 3]) -> Voxel {
        let place = place(cell);
        if self.0.solid[place / 64] >> (place % 64) & 1 == 1 {
            Voxel::Solid(self.0.materials[place])
        } else {
            Voxel::Empty
        }
    }

    pub(super) fn set_wrapped(&mut self, changes: impl IntoIterator<Item = ([i32; 3], Voxel)>) {
        let cells = Arc::make_mut(&mut self.0);
        cells.hash.take();
        for (cell, voxel) in changes {
            let place = place(cell);
            let (bits, bit) = (&mut cells.solid[place / 64], 1 << (place % 64));
            (*bits, cells.materials[place]) = match voxel {
                Voxel::Empty => (*bits & !bit, 0),
                Voxel::Solid(material) => (*bits | bit, material),
            };
        }
    }

    pub(super) fn hash(&self) -> ContentHash {
        *self.0.hash.get_or_init(|| ContentHash::of_written(|out| self.write_content(out)))
    }

    fn write_content(&self, out: &mut Writer) {
        self.0.solid.write(out);
        let has_materials = self.0.materials != [0; CELLS];
        has_materials.write(out);
        if has_materials {
            out.bytes(self.0.materials.map(u16::to_le_bytes).as_flattened());
        }
    }

    fn read_content(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let solid = State::read(input)?;
        let materials = Option::read(input)?.unwrap_or([0; CELLS]);
        let stored = Self(Arc::new(Cells { solid, materials, hash: OnceLock::new() }));
        Ok(Self::from_fn(|cell| stored.get_wrapped(cell)))
    }
}

impl Default for VoxelChunk {
    fn default() -> Self {
        Self(Arc::new(Cells { solid: [0; CELLS / 64], materials: [0; CELLS], hash: OnceLock::new() }))
    }
}

impl State for VoxelChunk {
    fn write(&self, out: &mut Writer) {
        out.block(self.hash(), |out| self.write_content(out));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        input.block(Self::read_content)
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        if self != other {
            for cell @ [i, j, k] in all_cells() {
                diff.item(format_args!("{i}, {j}, {k}"), &self.get(cell), &other.get(cell));
            }
        }
    }
}

impl PartialEq for VoxelChunk {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl fmt::Debug for VoxelChunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VoxelChunk({})", self.hash())
    }
}
