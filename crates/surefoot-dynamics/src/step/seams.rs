//! Makes the triangles, voxels and flush bodies around a collider feel like one surface.
//!
//! Each part is held against a few planes and a few patches, so the cost follows the number of parts.

use std::cmp::Ordering;

use surefoot_collision::internal::{Convex, Manifold, ManifoldPoint};
use surefoot_math::{Vec3, max};

use super::viewpoint::{Seen, Viewpoint};
use crate::tolerances::{CONTACT_MARGIN, SLOP};

/// Manifolds whose normals have a cosine above this, about 4°, become one.
const SAME_NORMAL: f64 = 0.9975;
/// For a body that rolls it is about 0.08°, since two points on one normal would act as a flat spot.
const SAME_ROLLING_NORMAL: f64 = 1.0 - 1e-6;
/// An edge that stands less than this proud of a face, in metres, is flush with it.
const FLUSH: f64 = 0.2 * SLOP;
/// A triangle whose cosine to a face is above this carries that surface on, and is no wall.
const GENTLE_BEND: f64 = 0.7;
/// The deepest faces hide what is behind them, up to this many.
const MAX_PLANES: usize = 16;
/// A pair keeps its deepest manifolds, up to this many.
const MAX_PATCHES: usize = 24;

/// A manifold with one part of one collider.
#[derive(Clone, Debug)]
pub(super) struct Found {
    /// Which of the pairs in hand it belongs to.
    pub pair: usize,
    pub seen: Seen,
    pub manifold: Manifold,
    /// The share of the step after which the pair will stand so.
    pub time: f64,
}

impl Found {
    fn same_normal(&self) -> f64 {
        if self.manifold.rolls { SAME_ROLLING_NORMAL } else { SAME_NORMAL }
    }
}

/// A face that holds the collider in front of it, so that nothing behind it can stop the collider.
#[derive(Clone, Copy, Debug)]
struct Plane {
    normal: Vec3,
    offset: f64,
    pair: usize,
    /// Whether the collider has sunk into it, and so may meet other colliders behind it.
    is_breached: bool,
}

impl Plane {
    fn of(view: &Viewpoint<'_>, Found { manifold, pair, .. }: &Found) -> Option<Self> {
        let (normal, deepest) = (manifold.normal, manifold.on_face.then(|| manifold.deepest())?);
        let offset = deepest.position.dot(normal);
        let clearance = -view.convex.extent(-normal) - offset;
        let is_breached = clearance < -CONTACT_MARGIN;
        (clearance >= deepest.separation - SLOP || clearance >= -SLOP).then_some(Self {
            normal,
            offset,
            pair: *pair,
            is_breached,
        })
    }

    fn hides(&self, other: &Found) -> bool {
        let (height, likeness) =
            (other.seen.convex.extent(self.normal) - self.offset, other.manifold.normal.dot(self.normal));
        if other.pair != self.pair && (self.is_breached || likeness < -GENTLE_BEND) {
            return false;
        }
        if likeness > other.same_normal() {
            // It shares the load, unless it is sunk like a slab's far side, whose points would crowd out these.
            return height < -SLOP;
        }
        let meets_at_seam = |bend: f64| {
            bend.abs() > GENTLE_BEND
                && !other.manifold.on_face
                && other.manifold.deepest().position.dot(self.normal) <= self.offset + FLUSH
                && likeness < bend.abs() * other.same_normal()
        };
        // Of two faces that barely bend, each is flush with the other, and neither is buried.
        let is_buried =
            height <= FLUSH && !(other.manifold.on_face && likeness > SAME_NORMAL && height >= -SLOP);
        is_buried
            || matches!(other.seen.convex, Convex::Triangle { normal, .. } if meets_at_seam(normal.dot(self.normal)))
    }
}

#[derive(Debug, Default)]
pub(super) struct Seams {
    planes: Vec<Plane>,
    /// The manifolds by depth, as an order and an index.
    order: Vec<(f64, usize)>,
    /// For each manifold that is left, its pair, its place in that order, and then the index of its patch.
    members: Vec<(usize, usize, usize)>,
    points: Vec<ManifoldPoint>,
    patches: Vec<Found>,
}

impl Seams {
    /// Of the manifolds from `start` on, drops those of buried edges and merges those that share a normal.
    #[inline]
    pub fn smooth(&mut self, view: &Viewpoint<'_>, found: &mut Vec<Found>, start: usize, needs_planes: bool) {
        if found.len() > start + 1 || needs_planes {
            self.sort(&found[start..]);
            self.drop_hidden(view, &found[start..]);
            self.merge(&found[start..]);
            found.truncate(start);
            found.append(&mut self.patches);
        }
    }

    /// Whether a part stays behind a face of the last smoothing. `path_of` gives the collider's way past each pair.
    pub fn shields(&self, part: &Convex, pair: usize, path_of: impl Fn(usize) -> Vec3) -> bool {
        self.planes.iter().any(|plane| {
            let rise = max((path_of(plane.pair) - path_of(pair)).dot(plane.normal), 0.0);
            (pair == plane.pair || !plane.is_breached)
                && part.extent(plane.normal) - plane.offset + rise <= FLUSH
        })
    }

    /// Faces go first, unless something else is clearly deeper. Geometry breaks ties before ids do.
    fn sort(&mut self, found: &[Found]) {
        let depth =
            |it: &Found| it.manifold.deepest().separation - if it.manifold.on_face { FLUSH } else { 0.0 };
        self.order.clear();
        self.order.extend(found.iter().map(depth).zip(0..));
        self.order.sort_unstable_by(|&(depth, a), &(other_depth, b)| {
            depth.total_cmp(&other_depth).then_with(|| {
                let (a, b) = (&found[a], &found[b]);
                let [here, there] = [a, b].map(|it| it.manifold.points()[0].position.to_array());
                let by_place = here.partial_cmp(&there).unwrap_or(Ordering::Equal);
                by_place.then_with(|| (a.pair, a.seen.part).cmp(&(b.pair, b.seen.part)))
            })
        });
    }

    fn drop_hidden(&mut self, view: &Viewpoint<'_>, found: &[Found]) {
        let Self { planes, order, .. } = self;
        planes.clear();
        for next in order.iter().map(|&(_, index)| &found[index]) {
            let repeats = |plane: &Plane| {
                plane.normal.dot(next.manifold.normal) > SAME_ROLLING_NORMAL
                    && next.manifold.points()[0].position.dot(plane.normal) <= plane.offset + 0.1 * FLUSH
            };
            if next.manifold.on_face
                && planes.len() < MAX_PLANES
                && !planes.iter().any(|plane| repeats(plane) || plane.hides(next))
            {
                planes.extend(Plane::of(view, next));
            }
        }
        order.retain(|&(_, index)| !planes.iter().any(|plane| plane.hides(&found[index])));
    }

    fn merge(&mut self, found: &[Found]) {
        let Self { order, members, points, patches, .. } = self;
        members.clear();
        members.extend(order.iter().enumerate().map(|(rank, &(_, index))| (found[index].pair, rank, 0)));
        members.sort_unstable();
        for members in members.chunk_by_mut(|a, b| a.0 == b.0) {
            let start = patches.len();
            for (_, rank, patch) in members.iter_mut() {
                let next = &found[order[*rank].1];
                let is_like =
                    |kept: &Found| kept.manifold.normal.dot(next.manifold.normal) > next.same_normal();
                *patch = patches[start..].iter().position(is_like).unwrap_or(patches.len() - start);
                if start + *patch == patches.len() && *patch < MAX_PATCHES {
                    patches.push(next.clone());
                }
            }
            for (patch, kept) in patches[start..].iter_mut().enumerate() {
                points.clear();
                for &(_, rank, _) in members.iter().filter(|member| member.2 == patch) {
                    points.extend_from_slice(found[order[rank].1].manifold.points());
                }
                if points.len() > kept.manifold.points().len() {
                    kept.manifold.keep_widest(points);
                }
            }
        }
    }
}
