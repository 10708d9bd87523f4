//! What a neighborhood and its sweeps need to know of the shape that moves.

use surefoot_math::Vec3;

use crate::convex::{Convex, Proximity};

/// A convex shape that does not turn, and is the same mirrored through its centre. A mover is its core, grown by a
/// radius and a skin.
pub trait Core: Copy {
    /// Of the box around it.
    fn half_extents(&self) -> Vec3;

    /// How far it reaches from its centre along a unit vector.
    fn extent(&self, direction: Vec3) -> f64;

    /// How a piece lies to it when its centre is `at`.
    fn proximity(&self, piece: &Convex, at: Vec3) -> Proximity;
}

/// An upright segment: the core of a capsule, or with no height of a sphere.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub half_height: f64,
}

impl Core for Segment {
    #[inline(always)]
    fn half_extents(&self) -> Vec3 {
        Vec3::new(0.0, self.half_height, 0.0)
    }

    #[inline(always)]
    fn extent(&self, direction: Vec3) -> f64 {
        direction.y.abs() * self.half_height
    }

    #[inline(always)]
    fn proximity(&self, piece: &Convex, at: Vec3) -> Proximity {
        piece.proximity(at, self.half_height)
    }
}
