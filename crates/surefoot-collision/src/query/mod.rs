//! Rays, casts, overlaps and points. Each works relative to its own origin, so distance from the world's costs
//! no precision.

mod cast;
mod nearest;
mod overlap;

use std::cmp::Ordering;

use surefoot_core::{BodyId, ColliderId, Error, Result};
use surefoot_math::Vec3;

use crate::convex::Primitive;
use crate::{Collider, Colliders, Part, Shape};

/// Where a query met a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The collider.
    pub collider: ColliderId,
    /// Its body.
    pub body: BodyId,
    /// Its triangle, cell or voxel.
    pub part: Part,
    /// That part's material index.
    pub material: u16,
    /// The point on the collider.
    pub point: Vec3,
    /// The unit normal there, pointing out of the collider.
    pub normal: Vec3,
    /// The share of the translation that was made, from 0 to 1.
    pub fraction: f64,
    /// The same in metres.
    pub distance: f64,
}

/// A part of a collider that overlaps a shape or holds a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlap {
    /// The collider.
    pub collider: ColliderId,
    /// Its body.
    pub body: BodyId,
    /// Its triangle, cell or voxel.
    pub part: Part,
    /// That part's material index.
    pub material: u16,
}

impl Overlap {
    fn new(id: ColliderId, collider: &Collider, part: Part, material: Option<u16>) -> Self {
        Self {
            collider: id,
            body: collider.body(),
            part,
            material: material.unwrap_or(collider.def.material.index),
        }
    }

    pub(crate) fn hit(self, point: Vec3, normal: Vec3, fraction: f64, distance: f64) -> Hit {
        let Self { collider, body, part, material } = self;
        Hit { collider, body, part, material, point, normal, fraction, distance }
    }
}

impl Colliders {
    fn order_hits(&self, a: &Hit, b: &Hit) -> Ordering {
        let tie = || (self.rank(a.collider), a.part).cmp(&(self.rank(b.collider), b.part));
        a.fraction.total_cmp(&b.fraction).then_with(tie)
    }

    fn keep_nearer(&self, nearest: &mut Option<Hit>, hit: Hit) {
        if nearest.is_none_or(|nearest| self.order_hits(&hit, &nearest).is_lt()) {
            *nearest = Some(hit);
        }
    }
}

pub(crate) fn convex(shape: &Shape) -> Result<Primitive<'_>> {
    shape
        .primitive()
        .ok_or_else(|| Error::invalid("shape", "is a mesh, a height field or voxels, but must be convex"))
}
