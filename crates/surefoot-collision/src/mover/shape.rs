//! What a neighborhood and its sweeps need to know of the shape that moves.

use surefoot_math::{Vec3, clamp, max};

use crate::convex::{Convex, Frame, Primitive, Proximity};

/// A convex shape that does not turn. A mover is its core, grown by a radius and a skin.
pub trait Core: Copy {
    /// Of the box about its centre that holds it.
    fn half_extents(&self) -> Vec3;

    /// How far it reaches from its centre along a unit vector or against it, whichever is further.
    fn extent(&self, direction: Vec3) -> f64;

    /// How far it reaches against one.
    #[inline(always)]
    fn depth(&self, direction: Vec3) -> f64 {
        self.extent(direction)
    }

    /// Its point that is nearest to another. Both are measured from its centre.
    fn nearest(&self, point: Vec3) -> Vec3;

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
    fn nearest(&self, point: Vec3) -> Vec3 {
        Vec3::Y * clamp(point.y, -self.half_height, self.half_height)
    }

    #[inline(always)]
    fn proximity(&self, piece: &Convex, at: Vec3) -> Proximity {
        piece.proximity(at, self.half_height)
    }
}

/// A box, a cylinder or a hull, which is its own core.
#[derive(Clone, Copy, Debug)]
pub struct Solid<'a> {
    shape: Primitive<'a>,
    half_extents: Vec3,
}

impl<'a> Solid<'a> {
    pub fn new(shape: Primitive<'a>) -> Self {
        let bounds = shape.placed(&Frame::IDENTITY).bounds();
        Self { shape, half_extents: bounds.max.max(-bounds.min) }
    }
}

impl Core for Solid<'_> {
    #[inline]
    fn half_extents(&self) -> Vec3 {
        self.half_extents
    }

    #[inline]
    fn extent(&self, direction: Vec3) -> f64 {
        max(self.depth(direction), self.depth(-direction))
    }

    #[inline]
    fn depth(&self, direction: Vec3) -> f64 {
        match self.shape {
            Primitive::Cylinder { radius, half_height } => {
                direction.y.abs() * half_height + direction.with_y(0.0).length() * radius
            }
            Primitive::Hull(hull) => hull.extent(-direction),
            _ => direction.abs().dot(self.half_extents),
        }
    }

    fn nearest(&self, point: Vec3) -> Vec3 {
        let near = self.shape.placed(&Frame::IDENTITY).proximity(point, 0.0);
        if near.distance > 0.0 { near.point } else { point }
    }

    fn proximity(&self, piece: &Convex, at: Vec3) -> Proximity {
        piece.proximity_to(self.shape, at)
    }
}
