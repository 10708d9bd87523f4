//! Regions as a wide tree tests them, against four boxes at once.

use std::cell::Cell;

use surefoot_core::internal::Each;
use surefoot_math::{Aabb, Vec3, max, min};
use wide::f32x4;

use super::{Node, WideTree};
use crate::shape::{Region, scale};

pub trait Sieve {
    /// Whether its distances mean anything.
    const ORDERS: bool;

    /// A bit for each child that it may reach, and how far off each is.
    fn sift(&self, node: &Node) -> (u32, [f32; 4]);

    /// Whether a child that was so far off is still worth a visit.
    #[inline(always)]
    fn still_reaches(&self, _distance: f32) -> bool {
        true
    }
}

/// All that is within a radius of a box.
pub struct Around {
    corners: [[f32x4; 3]; 2],
    radius_squared: f32x4,
}

impl Around {
    #[inline]
    pub fn new(tree: &WideTree, core: &Aabb, radius: f64) -> Self {
        let (core, radius) = (core.grown(tree.rounding()), (radius * (1.0 + 1e-6)) as f32);
        Self {
            corners: [tree.lanes(core.min), tree.lanes(core.max)],
            radius_squared: f32x4::splat(radius * radius),
        }
    }
}

impl Sieve for Around {
    const ORDERS: bool = false;

    #[inline(always)]
    fn sift(&self, Node { corners: [low, high], .. }: &Node) -> (u32, [f32; 4]) {
        let squared = |axis: usize| {
            let gap = (low[axis] - self.corners[1][axis])
                .fast_max(self.corners[0][axis] - high[axis])
                .fast_max(f32x4::ZERO);
            gap * gap
        };
        ((squared(0) + squared(1) + squared(2)).simd_le(self.radius_squared).to_bitmask(), [0.0; 4])
    }
}

/// The way of a box, from where it comes to the tree. Distances are along the axis on which it is fastest.
pub struct Slabs<'a> {
    /// For each axis, which of a node's corners it meets first.
    entries: [usize; 3],
    /// Its leading and its trailing corner.
    corners: [[f32x4; 3]; 2],
    slowness: [f32x4; 3],
    fraction: &'a Cell<f64>,
    arrival: f64,
    speed: f64,
}

impl<'a> Slabs<'a> {
    /// `None` if it misses the whole tree.
    #[inline(always)]
    pub fn new(tree: &WideTree, start: &Aabb, translation: Vec3, fraction: &'a Cell<f64>) -> Option<Self> {
        /// A way that is slower on an axis than this share of its speed stays within the rounding there.
        const STILL: f64 = 1e-30;
        let speed = max(translation.abs().max_element(), f64::MIN_POSITIVE);
        let direction = translation.map(|part| max((part / speed).abs(), STILL).copysign(part));
        let slowness = Vec3::splat(1.0) / direction;

        let (rounding, whole) = (tree.rounding(), tree.bounds.grown(tree.rounding()));
        let (low, high) = ((whole.min - start.max) * slowness, (whole.max - start.min) * slowness);
        let way = max(low.min(high).max_element(), 0.0) * (1.0 - 1e-12);
        if way > min(low.max(high).min_element(), fraction.get() * speed) * (1.0 + 1e-12) {
            return None;
        }
        let moved =
            Aabb::new(start.min + direction * way, start.max + direction * way).grown(rounding + 1e-15 * way);
        let trailing = |axis: usize| if direction[axis] > 0.0 { moved.min[axis] } else { moved.max[axis] };
        let leading = |axis: usize| if direction[axis] > 0.0 { moved.max[axis] } else { moved.min[axis] };
        let from_center =
            |corner: Vec3| (corner - tree.bounds.center()).to_array().each(|it| f32x4::splat(it as f32));
        Some(Self {
            entries: direction.to_array().each(|part| usize::from(part < 0.0)),
            corners: [
                from_center([0, 1, 2].each(leading).into()),
                from_center([0, 1, 2].each(trailing).into()),
            ],
            slowness: slowness.to_array().each(|part| f32x4::splat(part as f32)),
            fraction,
            arrival: way,
            speed: speed * (1.0 + 1e-12),
        })
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        ((self.fraction.get() * self.speed - self.arrival) * (1.0 + 1e-6)) as f32
    }
}

impl Sieve for Slabs<'_> {
    const ORDERS: bool = true;

    #[inline(always)]
    fn sift(&self, node: &Node) -> (u32, [f32; 4]) {
        let crossing = |side: usize, axis: usize| {
            (node.corners[(self.entries[axis] ^ side) & 1][axis] - self.corners[side][axis])
                * self.slowness[axis]
        };
        let enter = crossing(0, 0).fast_max(crossing(0, 1)).fast_max(crossing(0, 2).fast_max(f32x4::ZERO));
        let leave = crossing(1, 0)
            .fast_min(crossing(1, 1))
            .fast_min(crossing(1, 2).fast_min(f32x4::splat(self.limit())));
        (enter.simd_le(leave).to_bitmask(), enter.to_array())
    }

    #[inline(always)]
    fn still_reaches(&self, distance: f32) -> bool {
        distance <= self.limit()
    }
}

/// Any region that shrinks, asked about one box at a time.
pub struct Nearest<'a, R> {
    pub region: &'a R,
    pub tree: &'a WideTree,
    pub scale: Vec3,
}

impl<R: Region> Sieve for Nearest<'_, R> {
    const ORDERS: bool = true;

    fn sift(&self, node: &Node) -> (u32, [f32; 4]) {
        let (mut passed, mut distances) = (0, [0.0; 4]);
        for lane in (0..4).filter(|lane| node.lanes >> lane & 1 != 0) {
            let [low, high] = node.corners.map(|corner| {
                Vec3::from(corner.map(|axis| axis.as_array()[lane])) + self.tree.bounds.center()
            });
            let bounds = scale::bounds(&Aabb::new(low, high).grown(self.tree.rounding()), self.scale);
            passed |= u32::from(self.region.reaches(&bounds)) << lane;
            distances[lane] = self.region.remoteness(&bounds) as f32;
        }
        (passed, distances)
    }
}
