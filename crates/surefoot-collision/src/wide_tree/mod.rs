//! A tree of boxes that never changes: four to a node, in `f32`, so that one pass of arithmetic tests them all.
//!
//! Every rounding is outward. A search may so visit an item that the exact test would pass over, and never misses one.

mod build;
mod sieve;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;

pub use sieve::{Around, Nearest, Sieve, Slabs};
use smallvec::SmallVec;
use surefoot_core::internal::Each;
use surefoot_math::{Aabb, Vec3};
use wide::f32x4;

/// Marks a child that is an item and not a node.
const ITEM: u32 = 1 << 31;

#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub struct Node {
    /// The least and the greatest corners, by axis, from the tree's centre.
    corners: [[f32x4; 3]; 2],
    children: [u32; 4],
    /// A bit for each child that there is.
    lanes: u32,
}

#[derive(Clone, Debug)]
pub struct WideTree {
    /// The root is the first.
    nodes: Vec<Node>,
    bounds: Aabb,
}

impl WideTree {
    /// Over one item or more, each numbered below 2³¹.
    pub fn new(items: impl Iterator<Item = (u32, Aabb)> + Clone) -> Self {
        let bounds = items.clone().fold(Aabb::EMPTY, |all, (_, item)| all.union(&item));
        Self { nodes: build::nodes(items, bounds.center()), bounds }
    }

    pub fn bounds(&self) -> &Aabb {
        &self.bounds
    }

    /// A region's coordinates in this tree err by less than this.
    fn rounding(&self) -> f64 {
        1e-6 * self.bounds.half_extents().max_element()
            + 1e-15 * self.bounds.center().abs().max_element()
            + 1e-30
    }

    /// A point as the nodes have them. One that is far outside is drawn in, which keeps all arithmetic finite.
    fn lanes(&self, point: Vec3) -> [f32x4; 3] {
        let reach = Vec3::splat(4.0 * self.bounds.half_extents().max_element() + 4.0 * self.rounding());
        (point - self.bounds.center())
            .max(-reach)
            .min(reach)
            .to_array()
            .each(|value| f32x4::splat(value as f32))
    }

    /// Visits the items that a sieve lets through, the nearer first if it tells that.
    #[inline(always)]
    pub fn search<S: Sieve>(
        &self,
        sieve: &S,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut waiting = SmallVec::<[(u32, f32); 64]>::new();
        let mut next = 0;
        loop {
            if next & ITEM != 0 {
                visit(next & !ITEM)?;
            } else {
                let node = &self.nodes[next as usize];
                let (passed, distances) = sieve.sift(node);
                let mut lanes = passed & node.lanes;
                if lanes != 0 {
                    let mut take = || {
                        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % 4)?;
                        lanes &= lanes - 1;
                        Some((node.children[lane], distances[lane]))
                    };
                    let (mut nearest, floor) = (take().unwrap_or_default(), waiting.len());
                    while let Some(mut other) = take() {
                        if S::ORDERS && other.1 < nearest.1 {
                            std::mem::swap(&mut other, &mut nearest);
                        }
                        waiting.push(other);
                        let mut place = waiting.len() - 1;
                        while S::ORDERS && place > floor && waiting[place - 1].1 < other.1 {
                            waiting.swap(place - 1, place);
                            place -= 1;
                        }
                    }
                    next = nearest.0;
                    continue;
                }
            }
            next = loop {
                let Some((child, distance)) = waiting.pop() else { return ControlFlow::Continue(()) };
                if sieve.still_reaches(distance) {
                    break child;
                }
            };
        }
    }
}
