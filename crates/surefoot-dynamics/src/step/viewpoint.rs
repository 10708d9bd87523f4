//! Other colliders, as one convex collider sees them.

use std::ops::ControlFlow;

use surefoot_collision::internal::{Convex, Frame, Primitive, Region};
use surefoot_collision::{Collider, Part};
use surefoot_core::internal::Each;
use surefoot_math::{Aabb, Pose, Vec3};

/// A convex collider at the origin of its own frame, so that a place far out behaves like any other.
pub(super) struct Viewpoint<'a> {
    pub collider: &'a Collider,
    pub primitive: Primitive<'a>,
    pub convex: Convex,
}

/// A convex part of another collider, in a viewpoint's frame.
#[derive(Clone, Debug)]
pub(super) struct Seen {
    pub part: Part,
    pub material: u16,
    pub convex: Convex,
}

impl<'a> Viewpoint<'a> {
    #[inline]
    pub fn new(collider: &'a Collider) -> Option<Self> {
        let primitive = collider.shape().primitive()?;
        Some(Self { collider, primitive, convex: primitive.placed(&Frame::IDENTITY) })
    }

    /// Where another collider is. It goes by the bodies, whose offset is exact even far from the origin.
    #[inline]
    pub fn frame_of(&self, other: &Collider) -> Frame {
        let (own_local, other_local) = (self.collider.def().local_pose, other.def().local_pose);
        let mut pose = other.owner().pose.relative_to(self.collider.owner().pose);
        if other_local != Pose::IDENTITY {
            pose = pose * other_local;
        }
        if own_local != Pose::IDENTITY {
            pose = pose.relative_to(own_local);
        }
        pose.into()
    }

    /// A box that holds this collider in the other's frame.
    #[inline]
    pub fn bounds_in(&self, frame: &Frame) -> Aabb {
        match self.primitive {
            Primitive::Sphere { radius } => Aabb::around(frame.to_local(Vec3::ZERO), Vec3::splat(radius)),
            Primitive::Hull(_) => {
                let reach = |sign: f64| {
                    Vec3::from(
                        [frame.axes.x, frame.axes.y, frame.axes.z]
                            .each(|axis| sign * self.convex.extent(axis * sign)),
                    )
                };
                let origin = frame.to_local(Vec3::ZERO);
                Aabb::new(origin + reach(-1.0), origin + reach(1.0))
            }
            _ => frame.bounds_to_local(&self.collider.shape().bounds()),
        }
    }

    /// Visits the parts of another collider that may be within `margin`, in no fixed order.
    #[inline]
    pub fn for_each_near(
        &self,
        other: &Collider,
        margin: f64,
        mut visit: impl FnMut(Seen) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let frame = self.frame_of(other);
        match other.shape().primitive() {
            Some(whole) => visit(Seen {
                part: Part::Whole,
                material: other.def().material.index,
                convex: whole.placed(&frame),
            }),
            None => Self::for_each_part(other, &frame, &self.bounds_in(&frame).grown(margin), visit),
        }
    }

    /// Visits the parts of a collider at `frame` that `region` reaches, in no fixed order.
    #[inline]
    pub fn for_each_part<R: Region>(
        other: &Collider,
        frame: &Frame,
        region: &R,
        mut visit: impl FnMut(Seen) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        other.shape().for_each_part(region, |part, material, primitive| {
            // A mesh's tree has rounded boxes, which must not decide what is seen.
            if let Primitive::Triangle([a, b, c]) = primitive
                && R::SHRINKS
                && !region.reaches(&Aabb::new(a.min(b).min(c), a.max(b).max(c)))
            {
                return ControlFlow::Continue(());
            }
            let material = material.unwrap_or(other.def().material.index);
            visit(Seen { part, material, convex: primitive.placed(frame) })
        })
    }
}
