//! The static parts around one mover, kept from move to move so that most moves do not search the broad phase.
//!
//! It gives the very parts that a search would, and is checked against the identity of the static
//! geometry, so it serves any world and any tick that shares that geometry.

use std::ops::ControlFlow;
use std::sync::Arc;

use surefoot_core::ColliderId;
use surefoot_math::{Aabb, Vec3};

use crate::colliders::Group;
use crate::convex::{Frame, Primitive};
use crate::scenery::Scenery;
use crate::shape::{Padded, Region};
use crate::{Collider, Colliders, Part, ShapeKind};

/// More parts than this are quicker to search for than to sift.
const MAX_PARTS: usize = 64;
const MAX_COLLIDERS: usize = 128;
/// A mesh of up to this many triangles stays in the processor's cache, and its own tree is then quicker than a list.
const SMALL_MESH: usize = 1 << 14;
/// What is kept reaches this share of the mover's width further on every side,
const MARGIN: f64 = 0.2;
/// and this many widths further the way that it is going.
const LEAD: f64 = 1.5;

/// A triangle or a voxel, in its shape's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct CachedPart {
    pub part: Part,
    pub material: Option<u16>,
    /// A triangle's corners, or a voxel's centre and half extents.
    points: [Vec3; 3],
}

impl CachedPart {
    #[inline(always)]
    pub fn primitive_within(&self, region: &Padded) -> Option<Primitive<'static>> {
        let [a, b, c] = self.points;
        match self.part {
            Part::Voxel(_) => region
                .reaches(&Aabb::around(a, b))
                .then_some(Primitive::Cuboid { center: a, half_extents: b }),
            _ => region
                .reaches(&Aabb::new(a.min(b).min(c), a.max(b).max(c)))
                .then_some(Primitive::Triangle(self.points)),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct StaticCache {
    /// Holding it keeps its address from coming to stand for other geometry.
    source: Option<Arc<Scenery>>,
    bounds: Aabb,
    /// Where the mover was when this was filled.
    center: Vec3,
    is_whole: bool,
    /// Each with its bounds, and the end of its run of `parts` if those are kept.
    colliders: Vec<(ColliderId, Aabb, Option<u32>)>,
    parts: Vec<CachedPart>,
}

impl StaticCache {
    /// Makes it hold the static parts that meet `needed`, among others, unless there are too many to keep.
    #[inline]
    pub fn covering(&mut self, colliders: &Colliders, needed: &Aabb) -> Option<&Self> {
        if !self.source.as_ref().is_some_and(|source| Arc::ptr_eq(source, colliders.scenery()))
            || !self.bounds.contains(needed)
        {
            self.fill(colliders, needed);
        }
        self.is_whole.then_some(self)
    }

    /// The colliders whose bounds meet `region`, each with its parts if those are kept.
    #[inline]
    pub fn colliders_within<'a>(
        &'a self,
        region: &'a Aabb,
    ) -> impl Iterator<Item = (ColliderId, Option<&'a [CachedPart]>)> {
        let mut start = 0;
        self.colliders.iter().filter_map(move |(id, bounds, end)| {
            let parts = end.map(|end| std::mem::replace(&mut start, end as usize)..end as usize);
            bounds.intersects(region).then(|| (*id, parts.map(|parts| &self.parts[parts])))
        })
    }

    #[cold]
    fn fill(&mut self, colliders: &Colliders, needed: &Aabb) {
        let width = 2.0 * needed.half_extents().min_element();
        let lead = ((needed.center() - self.center) * 8.0).clamp_length(LEAD * width);
        (self.bounds, self.center) = (needed.grown(MARGIN * width).swept(lead), needed.center());
        self.source = Some(colliders.scenery().clone());
        self.colliders.clear();
        self.parts.clear();
        // Room for an ordinary place, so that a warm move does not grow them.
        self.colliders.reserve(8);
        let bounds = self.bounds;
        self.is_whole = colliders
            .search(Group::Static, &bounds, u64::MAX, |id, collider| self.keep(id, collider))
            .is_continue();
    }

    fn keep(&mut self, id: ColliderId, collider: &Collider) -> ControlFlow<()> {
        let start = self.parts.len();
        let is_kept = is_worth_keeping(collider) && self.keep_parts(collider).is_continue();
        self.parts.truncate(if is_kept { usize::MAX } else { start });
        self.colliders.push((id, collider.bounds(), is_kept.then_some(self.parts.len() as u32)));
        if self.colliders.len() < MAX_COLLIDERS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn keep_parts(&mut self, collider: &Collider) -> ControlFlow<()> {
        let region = Frame::from(collider.pose()).bounds_to_local(&self.bounds);
        self.parts.reserve(32_usize.saturating_sub(self.parts.len()));
        collider.shape().for_each_part(&region, |part, material, primitive| {
            let points = match primitive {
                _ if self.parts.len() == MAX_PARTS => return ControlFlow::Break(()),
                Primitive::Triangle(corners) => corners,
                Primitive::Cuboid { center, half_extents } => [center, half_extents, Vec3::ZERO],
                _ => return ControlFlow::Break(()),
            };
            self.parts.push(CachedPart { part, material, points });
            ControlFlow::Continue(())
        })
    }
}

fn is_worth_keeping(collider: &Collider) -> bool {
    match collider.shape().kind() {
        ShapeKind::Mesh(mesh) => mesh.triangles().len() > SMALL_MESH,
        _ => !collider.shape().is_convex(),
    }
}
