//! Makes the triangles, voxels and flush bodies around a collider feel like one surface.

use surefoot_collision::internal::{Convex, Manifold};

use super::parts::{Seen, Viewpoint};
use crate::tolerances::SLOP;

/// Manifolds whose normals have a cosine above this, about 4°, become one.
const SAME_NORMAL: f64 = 0.9975;
/// An edge that stands less than this proud of a face, in metres, is flush with it.
const FLUSH: f64 = 0.2 * SLOP;
/// A triangle whose cosine to a face is above this carries that surface on, and is no wall.
const GENTLE_BEND: f64 = 0.7;

/// A manifold with one part of one collider.
#[derive(Clone, Debug)]
pub(super) struct Found {
    /// Which of the pairs in hand it belongs to.
    pub pair: usize,
    pub seen: Seen,
    pub manifold: Manifold,
    pub is_dropped: bool,
}

impl Found {
    /// Faces go first, unless something else is clearly deeper.
    fn depth_order(&self) -> f64 {
        self.manifold.deepest().separation - if self.manifold.on_face { FLUSH } else { 0.0 }
    }
}

/// Drops the manifolds of buried edges, merges those that share a normal, and leaves the rest in pair order.
pub(super) fn smooth(view: &Viewpoint<'_>, found: &mut Vec<Found>) {
    if found.len() < 2 {
        return;
    }
    let name = |found: &Found| (found.pair, found.seen.part);
    found.sort_unstable_by(|a, b| {
        a.depth_order().total_cmp(&b.depth_order()).then_with(|| name(a).cmp(&name(b)))
    });
    (0..found.len()).for_each(|face| drop_hidden(view, found, face));
    found.retain(|found| !found.is_dropped);
    for index in 1..found.len() {
        let (before, [next, ..]) = found.split_at_mut(index) else { continue };
        let matches = |kept: &&mut Found| {
            !kept.is_dropped
                && kept.pair == next.pair
                && kept.manifold.normal.dot(next.manifold.normal) > SAME_NORMAL
        };
        if let Some(kept) = before.iter_mut().find(matches) {
            kept.manifold.absorb(&next.manifold);
            next.is_dropped = true;
        }
    }
    found.retain(|found| !found.is_dropped);
    found.sort_unstable_by_key(name);
}

/// While a face holds the collider in front of its plane, nothing that lies behind that plane can stop it.
fn drop_hidden(view: &Viewpoint<'_>, found: &mut [Found], face: usize) {
    let Found { manifold, is_dropped: false, .. } = &found[face] else { return };
    if !manifold.on_face {
        return;
    }
    let (normal, deepest) = (manifold.normal, manifold.deepest());
    let plane = deepest.position.dot(normal);
    let clearance = -view.convex.extent(-normal) - plane;
    if clearance < deepest.separation - SLOP && clearance < -SLOP {
        return;
    }
    for other in found {
        let height = other.seen.convex.extent(normal) - plane;
        if other.manifold.normal.dot(normal) > SAME_NORMAL {
            // It shares the load, unless it is sunk like a slab's far side, whose points would crowd out these.
            other.is_dropped |= height < -SLOP;
            continue;
        }
        let meets_at_seam = |bend: f64| {
            bend.abs() > GENTLE_BEND
                && !other.manifold.on_face
                && other.manifold.deepest().position.dot(normal) <= plane + FLUSH
                && other.manifold.normal.dot(normal) < bend.abs() * SAME_NORMAL
        };
        other.is_dropped |= height <= FLUSH
            || matches!(other.seen.convex, Convex::Triangle { normal: own, .. } if meets_at_seam(own.dot(normal)));
    }
}
