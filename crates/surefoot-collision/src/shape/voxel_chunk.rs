use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use surefoot_core::{ContentHash, Diff, Error, Malformed, Reader, Result, State, Writer};

use super::cell_range::CellRange;
use super::chunk_cells::{CELLS, ChunkCells, is_set};

/// The cells along each side of a chunk. Cell `i` lies in chunk `i.div_euclid(CHUNK_SIZE)`.
pub const CHUNK_SIZE: i32 = 16;

/// What fills a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, State)]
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
struct Content {
    cells: ChunkCells,
    hash: OnceLock<ContentHash>,
}

/// A cube of [`CHUNK_SIZE`] cells a side. Any thread can build one, to hand to a grid later.
#[derive(Clone)]
pub struct VoxelChunk(Arc<Content>);

/// Where a cell is kept, by its coordinates in the grid or in the chunk.
fn place(cell: [i32; 3]) -> usize {
    let [i, j, k] = cell.map(|index| index.rem_euclid(CHUNK_SIZE));
    (i + CHUNK_SIZE * (j + CHUNK_SIZE * k)) as usize
}

fn is_inside(cell: [i32; 3]) -> bool {
    cell.iter().all(|index| (0..CHUNK_SIZE).contains(index))
}

pub(super) fn all_cells() -> impl Iterator<Item = [i32; 3]> {
    CellRange { min: [0; 3], max: [CHUNK_SIZE - 1; 3] }.cells()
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
        self.cells_mut().set(place(cell), voxel);
        Ok(())
    }

    /// Whether every cell is empty.
    pub fn is_empty(&self) -> bool {
        self.0.cells.is_empty()
    }

    #[inline]
    pub(super) fn get_wrapped(&self, cell: [i32; 3]) -> Voxel {
        self.0.cells.get(place(cell))
    }

    pub(super) fn set_wrapped(&mut self, changes: impl IntoIterator<Item = ([i32; 3], Voxel)>) {
        let cells = self.cells_mut();
        changes.into_iter().for_each(|(cell, voxel)| cells.set(place(cell), voxel));
        cells.compact();
    }

    fn cells_mut(&mut self) -> &mut ChunkCells {
        let content = Arc::make_mut(&mut self.0);
        content.hash.take();
        &mut content.cells
    }

    /// The least range that holds the solid cells.
    pub(super) fn solid_range(&self) -> Option<CellRange> {
        self.0.cells.solid_range()
    }

    pub(super) fn hash(&self) -> ContentHash {
        *self.0.hash.get_or_init(|| ContentHash::of_written(|out| self.write_content(out)))
    }

    fn write_content(&self, out: &mut Writer) {
        self.0.cells.solid().write(out);
        let materials = self.0.cells.spread_materials();
        materials.is_some().write(out);
        if let Some(materials) = materials {
            out.bytes(materials.map(u16::to_le_bytes).as_flattened());
        }
    }

    fn read_content(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let solid = State::read(input)?;
        let materials = Option::read(input)?.unwrap_or([0; CELLS]);
        let stored =
            |place| if is_set(&solid, place) { Voxel::Solid(materials[place]) } else { Voxel::Empty };
        Ok(Self::from_fn(|cell| stored(place(cell))))
    }
}

impl Default for VoxelChunk {
    fn default() -> Self {
        Self(Arc::new(Content { cells: ChunkCells::EMPTY, hash: OnceLock::new() }))
    }
}

impl State for VoxelChunk {
    fn write(&self, out: &mut Writer) {
        out.built_block(self.hash(), |out| self.write_content(out), || Some(self.clone()));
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
