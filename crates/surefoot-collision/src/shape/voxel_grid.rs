use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use surefoot_core::internal::{PagedMap, check};
use surefoot_core::{ContentHash, Diff, Error, Malformed, Reader, Result, State, Writer, limits};
use surefoot_math::{Aabb, Vec3};

use super::cell_range::{CellRange, FEW, chunk_of};
use super::chunk_tree::ChunkTree;
use super::{Part, Region, Voxel, VoxelChunk};
use crate::convex::Primitive;

/// A change to a voxel grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub enum VoxelEdit {
    /// Fills or clears one cell.
    #[state(tag = 0)]
    Cell([i32; 3], Voxel),
    /// Fills or clears every cell from a least corner to a greatest, both included.
    #[state(tag = 1)]
    Box([i32; 3], [i32; 3], Voxel),
    /// Replaces the chunk that has these chunk coordinates.
    #[state(tag = 2)]
    Chunk([i32; 3], VoxelChunk),
}

impl VoxelEdit {
    /// The cells that the edit covers, if it is within the limits.
    fn cells(&self) -> Result<CellRange> {
        let cells = match *self {
            Self::Cell(cell, _) => CellRange::only(cell),
            Self::Box(min, max, _) => CellRange { min, max },
            Self::Chunk(chunk, _) => cells_of(chunk),
        };
        let allowed = -limits::MAX_VOXEL_COORDINATE..=limits::MAX_VOXEL_COORDINATE;
        if let Some(cell) =
            [cells.min, cells.max].iter().find(|cell| !cell.iter().all(|i| allowed.contains(i)))
        {
            return Err(Error::limit(
                "cell",
                format_args!("is {cell:?}, past the limit of ±{}", allowed.end()),
            ));
        }
        if cells.intersection(cells).is_none() {
            return Err(Error::invalid(
                "box",
                format_args!("runs from {:?} back to {:?}", cells.min, cells.max),
            ));
        }
        let (count, most) = (cells.chunks().count(), limits::MAX_CHUNKS_PER_EDIT as u64);
        if count > most {
            return Err(Error::limit("box", format_args!("spans {count} chunks, past the limit of {most}")));
        }
        Ok(cells)
    }
}

fn cells_of(chunk: [i32; 3]) -> CellRange {
    CellRange::only(chunk).cells_of_chunks()
}

/// A sparse grid of cubes. Cell `[i, j, k]` spans `i·cell_size` to `(i + 1)·cell_size`, and so on.
///
/// A clone shares all its chunks, and an edit copies only those that it changes.
#[derive(Clone)]
pub struct VoxelGrid {
    cell_size: f64,
    /// None of them is empty.
    chunks: PagedMap<[i32; 3], VoxelChunk>,
    tree: ChunkTree,
    /// The sum of a hash of each chunk with its place, which an edit updates without visiting the others.
    digest: u128,
}

impl VoxelGrid {
    /// An empty grid of cubes that are `cell_size` metres a side, up to 500.
    pub fn new(cell_size: f64) -> Result<Self> {
        check::within("cell_size", super::size("cell_size", cell_size)?, limits::MIN_SHAPE_SIZE, 500.0)?;
        Ok(Self { cell_size, chunks: PagedMap::default(), tree: ChunkTree::default(), digest: 0 })
    }

    /// The length of a cell's side.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// What fills a cell.
    pub fn get(&self, cell: [i32; 3]) -> Voxel {
        self.chunks.get(chunk_of(cell)).map_or(Voxel::Empty, |chunk| chunk.get_wrapped(cell))
    }

    /// The chunks that are not empty, in the order of their coordinates.
    pub fn chunks(&self) -> impl Iterator<Item = ([i32; 3], &VoxelChunk)> {
        self.chunks.sorted().into_iter()
    }

    /// Makes a change, and returns the box that it covers in the grid's frame.
    pub fn edit(&mut self, edit: &VoxelEdit) -> Result<Aabb> {
        let cells = edit.cells()?;
        match *edit {
            VoxelEdit::Chunk(place, ref chunk) => self.replace(place, chunk.clone()),
            VoxelEdit::Cell(_, voxel) | VoxelEdit::Box(_, _, voxel) => self.fill(cells, voxel),
        }
        Ok(cells.bounds(self.cell_size))
    }

    /// Chunks that were alike and are changed alike share one copy, so a large box takes little time and memory.
    fn fill(&mut self, cells: CellRange, voxel: Voxel) {
        let mut made = BTreeMap::new();
        for place in cells.chunks().cells() {
            let whole = cells_of(place);
            let Some(part) = whole.intersection(cells) else { continue };
            let kept = self.chunks.get(place).filter(|_| part != whole);
            let change = (kept.map(VoxelChunk::hash), part.shifted(whole.min.map(|index| -index)));
            let chunk = made.entry(change).or_insert_with(|| {
                let mut chunk = kept.cloned().unwrap_or_default();
                chunk.set_wrapped(part.cells().map(|cell| (cell, voxel)));
                chunk
            });
            self.replace(place, chunk.clone());
        }
    }

    fn replace(&mut self, place: [i32; 3], chunk: VoxelChunk) {
        let term = |chunk: &VoxelChunk| {
            u128::from_le_bytes(ContentHash::of_written(|out| (place, chunk.hash()).write(out)).to_bytes())
        };
        let solid = chunk.solid_range();
        let old = if solid.is_some() {
            self.digest = self.digest.wrapping_add(term(&chunk));
            self.chunks.insert(place, chunk)
        } else {
            self.chunks.remove(place)
        };
        self.digest = self.digest.wrapping_sub(old.as_ref().map_or(0, term));
        match solid {
            _ if solid == old.and_then(|old| old.solid_range()) => {}
            Some(solid) => self.tree.set(solid.shifted(cells_of(place).min)),
            None => self.tree.remove(place),
        }
    }

    fn read_chunks(mut self, input: &mut Reader<'_>) -> Result<Self, Malformed> {
        for _ in 0..input.length()? {
            let (place, chunk): (_, VoxelChunk) = State::read(input)?;
            Malformed::unless(!chunk.is_empty(), "a stored voxel chunk is empty")?;
            self.put_chunk(place, chunk)?;
        }
        Ok(self)
    }

    pub(super) fn put_chunk(&mut self, place: [i32; 3], chunk: VoxelChunk) -> Result<()> {
        // The last chunk along an axis has only its first cell within the limit.
        VoxelEdit::Cell(cells_of(place).min, Voxel::Empty).cells()?;
        self.replace(place, chunk);
        Ok(())
    }

    /// It holds whole chunks, so that few edits move a collider in the broad phase.
    pub(super) fn bounds(&self) -> Aabb {
        self.tree
            .cells()
            .map_or(Aabb::default(), |cells| cells.chunks().cells_of_chunks().bounds(self.cell_size))
    }

    pub(super) fn for_each_part<'a>(
        &self,
        region: &impl Region,
        visit: &mut impl FnMut(Part, Option<u16>, Primitive<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let near = self
            .tree
            .cells()
            .and_then(|all| all.intersection(CellRange::touching(&region.bounds(), self.cell_size)));
        let Some(near) = near else { return ControlFlow::Continue(()) };
        let bounds_of = |cells: CellRange| cells.bounds(self.cell_size);
        let half_extents = Vec3::splat(0.5 * self.cell_size);

        let mut visit_in_chunk = |cells: CellRange| {
            let (Some(chunk), Some(cells)) = (self.chunks.get(chunk_of(cells.min)), cells.intersection(near))
            else {
                return ControlFlow::Continue(());
            };
            cells.descend(region, &bounds_of, &mut |cell| match chunk.get_wrapped(cell) {
                Voxel::Solid(material) if region.reaches(&bounds_of(CellRange::only(cell))) => {
                    let center = bounds_of(CellRange::only(cell)).center();
                    visit(Part::Voxel(cell), Some(material), Primitive::Cuboid { center, half_extents })
                }
                _ => ControlFlow::Continue(()),
            })
        };
        if near.chunks().count() <= FEW {
            return near.chunks().cells().map(cells_of).try_for_each(visit_in_chunk);
        }
        self.tree.search(region, self.cell_size, &mut visit_in_chunk)
    }
}

impl State for VoxelGrid {
    fn write(&self, out: &mut Writer) {
        self.cell_size.write(out);
        if out.is_hashing() {
            return self.digest.write(out);
        }
        out.length(self.chunks.len());
        for (place, chunk) in self.chunks() {
            place.write(out);
            chunk.write(out);
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let empty = Self::new(f64::read(input)?)?;
        input.summarised(|input| empty.read_chunks(input), |grid, _| grid.digest.to_le_bytes())
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        diff.field("cell_size", &self.cell_size, &other.cell_size);
        if self.digest != other.digest {
            for place in BTreeSet::from_iter(self.chunks().chain(other.chunks()).map(|(place, _)| place)) {
                let [first, second] =
                    [self, other].map(|grid| grid.chunks.get(place).cloned().unwrap_or_default());
                diff.field(&format!("chunk{place:?}"), &first, &second);
            }
        }
    }
}

impl fmt::Debug for VoxelGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VoxelGrid({} chunks of {} m cells)", self.chunks.len(), self.cell_size)
    }
}
