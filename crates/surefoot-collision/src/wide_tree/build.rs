//! Building from the top down, by the surface area heuristic over bins.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use surefoot_core::internal::Each;
use surefoot_math::{Aabb, Vec3};
use wide::f32x4;

use super::{ITEM, Node};

const BINS: usize = 16;
/// Below this depth groups are halved, so that no choice of sizes makes the tree deep or its building slow.
const MAX_SKEWED_DEPTH: u32 = 24;

/// The last lane is unused.
#[derive(Clone, Copy)]
struct Bounds {
    min: f32x4,
    max: f32x4,
}

impl Bounds {
    const EMPTY: Self = Self { min: f32x4::splat(f32::MAX), max: f32x4::splat(f32::MIN) };

    fn of(items: &[Item]) -> Self {
        items.iter().fold(Self::EMPTY, |all, item| all.union(item.bounds))
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.fast_min(other.min), max: self.max.fast_max(other.max) }
    }

    /// Twice its centre.
    fn middle(self) -> f32x4 {
        self.min + self.max
    }

    /// Half its surface area: how likely a search is to enter it.
    fn area(self) -> f64 {
        let [x, y, z, _] = (self.max - self.min).fast_max(f32x4::ZERO).to_array().each(f64::from);
        x * y + y * z + z * x
    }
}

struct Item {
    bounds: Bounds,
    number: u32,
}

pub(super) fn nodes(items: impl Iterator<Item = (u32, Aabb)>, center: Vec3) -> Vec<Node> {
    let corner = |point: Vec3, outward: fn(f32) -> f32| {
        let [x, y, z] = (point - center).to_array().each(|value| outward(value as f32));
        f32x4::from_array([x, y, z, 0.0])
    };
    let mut items = Vec::from_iter(items.map(|(number, bounds)| Item {
        bounds: Bounds { min: corner(bounds.min, f32::next_down), max: corner(bounds.max, f32::next_up) },
        number,
    }));
    let vacant = Node { corners: [[f32x4::ZERO; 3]; 2], children: [0; 4], lanes: 0 };
    let (mut nodes, mut waiting) = (vec![vacant], vec![(0, 0..items.len(), 0)]);
    while let Some((index, range, depth)) = waiting.pop() {
        let mut node = vacant;
        for (lane, (range, bounds)) in quarters(&mut items, range, depth).into_iter().enumerate() {
            for axis in 0..3 {
                node.corners[0][axis].as_mut_array()[lane] = bounds.min.as_array()[axis];
                node.corners[1][axis].as_mut_array()[lane] = bounds.max.as_array()[axis];
            }
            node.lanes |= 1 << lane;
            node.children[lane] = if range.len() == 1 {
                items[range.start].number | ITEM
            } else {
                waiting.push((nodes.len(), range, depth + 1));
                nodes.push(vacant);
                nodes.len() as u32 - 1
            };
        }
        nodes[index] = node;
    }
    nodes.shrink_to_fit();
    nodes
}

/// Splits the largest group until there are four. A group that fits one node is left whole while another can be split.
fn quarters(items: &mut [Item], all: Range<usize>, depth: u32) -> SmallVec<[(Range<usize>, Bounds); 4]> {
    if all.len() <= 4 {
        return all.map(|index| (index..index + 1, items[index].bounds)).collect();
    }
    let mut groups: SmallVec<[_; 4]> = smallvec![(all, Bounds::EMPTY)];
    while groups.len() < 4 {
        let worth = |index: &usize| (groups[*index].0.len() > 4, groups[*index].1.area().to_bits());
        let Some(largest) = (0..groups.len()).filter(|&index| groups[index].0.len() > 1).max_by_key(worth)
        else {
            break;
        };
        let Range { start, end } = groups.swap_remove(largest).0;
        let by_area = (depth < MAX_SKEWED_DEPTH).then(|| split_by_area(&mut items[start..end])).flatten();
        let middle = start + by_area.unwrap_or((end - start) / 2);
        groups.extend([start..middle, middle..end].map(|range| (range.clone(), Bounds::of(&items[range]))));
    }
    groups
}

/// Puts one side first, and returns how many that has. `None` if all their centres coincide.
fn split_by_area(items: &mut [Item]) -> Option<usize> {
    let centers = items.iter().map(|item| item.bounds.middle());
    let spread = centers.fold(Bounds::EMPTY, |all, center| all.union(Bounds { min: center, max: center }));
    let (count, size) = (BINS.min(items.len()), spread.max - spread.min);
    let scale = f32x4::splat(count as f32) / size.fast_max(f32x4::splat(1e-30));
    let bins_of = |item: &Item| {
        ((item.bounds.middle() - spread.min) * scale).to_array().each(|bin| (bin as usize).min(count - 1))
    };

    let mut bins = [[(Bounds::EMPTY, 0_u32); BINS]; 3];
    for item in items.iter() {
        for (axis, bin) in bins.iter_mut().zip(bins_of(item)) {
            axis[bin] = (axis[bin].0.union(item.bounds), axis[bin].1 + 1);
        }
    }
    let join = |sum: &mut (Bounds, u32), bin: &(Bounds, u32)| {
        *sum = (sum.0.union(bin.0), sum.1 + bin.1);
        if sum.1 == 0 { f64::INFINITY } else { sum.0.area() * f64::from(sum.1) }
    };
    let mut best = (f64::INFINITY, None);
    for (axis, bins) in bins.iter().enumerate() {
        let (mut costs, mut below, mut above) = ([0.0; BINS], (Bounds::EMPTY, 0), (Bounds::EMPTY, 0));
        (1..count).rev().for_each(|bin| costs[bin] = join(&mut above, &bins[bin]));
        for bin in 1..count {
            let cost = costs[bin] + join(&mut below, &bins[bin - 1]);
            if cost < best.0 {
                best = (cost, Some((axis, bin)));
            }
        }
    }

    let ((axis, first_above), mut below) = (best.1?, 0);
    for index in 0..items.len() {
        if bins_of(&items[index])[axis] < first_above {
            items.swap(index, below);
            below += 1;
        }
    }
    Some(below)
}
