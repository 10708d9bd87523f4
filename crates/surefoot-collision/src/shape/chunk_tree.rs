//! Where a voxel grid has anything: a binary tree of boxes with a leaf for each chunk.
//!
//! It is a radix tree on the chunks' interleaved coordinates, so its shape follows from the chunks alone. A clone shares
//! all of it, and a change copies one path.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Region;
use super::cell_range::CellRange;

#[derive(Clone, Default)]
pub(super) struct ChunkTree(Option<Node>);

#[derive(Clone)]
struct Node {
    /// The least range that holds the solid cells below.
    cells: CellRange,
    children: Option<Arc<[Node; 2]>>,
}

/// The highest of the interleaved bits in which some chunks differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Split {
    bit: u32,
    axis: usize,
}

impl Split {
    /// None if the cells are all in one chunk.
    fn of(cells: CellRange) -> Option<Self> {
        let CellRange { min, max } = cells.chunks();
        let along =
            |axis: usize| Some(Self { bit: (min[axis] ^ max[axis]).cast_unsigned().checked_ilog2()?, axis });
        (0..3).filter_map(along).max()
    }

    fn side(self, chunk: [i32; 3]) -> usize {
        (chunk[self.axis] >> self.bit & 1) as usize
    }
}

impl ChunkTree {
    /// The least range that holds every solid cell.
    pub fn cells(&self) -> Option<CellRange> {
        self.0.as_ref().map(|root| root.cells)
    }

    /// Adds a chunk, or changes its leaf. `cells` is the range of its solid cells.
    pub fn set(&mut self, cells: CellRange) {
        match &mut self.0 {
            Some(root) => root.set(cells),
            None => self.0 = Some(Node::leaf(cells)),
        }
    }

    /// Removes a chunk that is in the tree.
    pub fn remove(&mut self, chunk: [i32; 3]) {
        self.0 = self.0.take().and_then(|root| root.without(chunk));
    }

    /// Visits the solid range of each chunk that `region` reaches.
    pub fn search(
        &self,
        region: &impl Region,
        cell_size: f64,
        visit: &mut impl FnMut(CellRange) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.0.iter().try_for_each(|root| root.search(region, cell_size, visit))
    }
}

impl Node {
    fn leaf(cells: CellRange) -> Self {
        Self { cells, children: None }
    }

    fn set(&mut self, cells: CellRange) {
        let Some(split) = Split::of(self.cells.union(cells)) else { return self.cells = cells };
        let side = split.side(cells.chunks().min);
        let children = match &mut self.children {
            Some(children) if Split::of(self.cells) == Some(split) => {
                Arc::make_mut(children)[side].set(cells);
                children
            }
            _ => {
                let mut children = [Self::leaf(cells), self.clone()];
                children.swap(0, side);
                self.children.insert(Arc::new(children))
            }
        };
        self.cells = children[0].cells.union(children[1].cells);
    }

    fn without(self, chunk: [i32; 3]) -> Option<Self> {
        let (side, mut children) = (Split::of(self.cells)?.side(chunk), self.children?);
        let pair = Arc::make_mut(&mut children);
        let Some(rest) = std::mem::replace(&mut pair[side], Self::leaf(self.cells)).without(chunk) else {
            return Some(pair[1 - side].clone());
        };
        pair[side] = rest;
        Some(Self { cells: pair[0].cells.union(pair[1].cells), children: Some(children) })
    }

    fn search(
        &self,
        region: &impl Region,
        cell_size: f64,
        visit: &mut impl FnMut(CellRange) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !region.reaches(&self.cells.bounds(cell_size)) {
            return ControlFlow::Continue(());
        }
        let Some(children) = &self.children else { return visit(self.cells) };
        let ordered = region.nearer_first(children.each_ref(), |child| child.cells.bounds(cell_size));
        ordered.into_iter().try_for_each(|child| child.search(region, cell_size, visit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many nodes a change has touched: those that it does not share with the tree before it.
    fn unshared(node: &Node) -> usize {
        let own = node.children.iter().filter(|children| Arc::strong_count(children) == 1);
        1 + own.flat_map(|children| children.iter().map(unshared)).sum::<usize>()
    }

    #[test]
    fn clearing_a_chunk_at_the_edge_touches_one_path_and_shrinks_the_bounds() {
        let floor = CellRange { min: [-64, 0, -64], max: [63, 0, 63] };
        let mut tree = ChunkTree::default();
        floor.cells().for_each(|chunk| tree.set(CellRange::only(chunk).cells_of_chunks()));
        for k in -64..64 {
            assert_eq!(tree.cells(), Some(floor.cells_of_chunks()));
            let _before = tree.clone();
            tree.remove([63, 0, k]);
            // 2¹⁴ chunks make 14 levels, and a copy takes both children.
            assert!(tree.0.as_ref().is_some_and(|root| unshared(root) <= 1 + 2 * 14));
        }
        assert_eq!(tree.cells(), Some(CellRange { max: [62, 0, 63], ..floor }.cells_of_chunks()));
    }
}
