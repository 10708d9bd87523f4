//! Other colliders, as one convex collider sees them.

use std::ops::ControlFlow;

use surefoot_collision::internal::{Convex, Frame, GapFinder, Primitive, Region};
use surefoot_collision::{Collider, Part};
use surefoot_math::{Aabb, Mat3, Pose, Vec3};

use crate::tolerances::CONTACT_MARGIN;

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
        let convex = primitive.placed(&Frame { origin: Vec3::ZERO, axes: Mat3::IDENTITY });
        Some(Self { collider, primitive, convex })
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
        frame.bounds_to_local(&self.collider.shape().bounds())
    }

    /// Visits the parts of a collider at `frame` that `region` reaches, in no fixed order.
    #[inline]
    pub fn for_each_part(
        other: &Collider,
        frame: &Frame,
        region: &impl Region,
        mut visit: impl FnMut(Seen) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        other.shape().for_each_part(region, |part, material, primitive| {
            // A mesh's tree has rounded boxes, which must not decide what is seen.
            if let Primitive::Triangle([a, b, c]) = primitive
                && !region.reaches(&Aabb::new(a.min(b).min(c), a.max(b).max(c)))
            {
                return ControlFlow::Continue(());
            }
            let material = material.unwrap_or(other.def().material.index);
            visit(Seen { part, material, convex: primitive.placed(frame) })
        })
    }

    pub fn is_near(&self, other: &Collider, margin: f64, gaps: &mut GapFinder) -> bool {
        let frame = self.frame_of(other);
        let flow = Self::for_each_part(other, &frame, &self.bounds_in(&frame).grown(margin), |seen| {
            gaps.gap(&self.convex, &seen.convex, margin)
                .map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        });
        flow.is_break()
    }

    /// Whether a part blocks this collider along `normal`, if either is one-way. A pair that is `resting`
    /// already holds however deep it is pressed.
    #[inline]
    pub fn is_blocked_by(&self, other: &Collider, part: &Convex, normal: Vec3, resting: bool) -> bool {
        /// A contact that is steeper than this is with a side, from which a one-way collider is open.
        const LEAST_UPWARD: f64 = 0.1;
        let holds_up = |platform: &Collider, below: &Convex, above: &Convex, normal: Vec3| {
            let up = self.collider.pose().rotation.inverse() * (platform.owner().pose.rotation * Vec3::Y);
            let lowest = |direction: Vec3| CONTACT_MARGIN - above.extent(-direction);
            normal.dot(up) > LEAST_UPWARD && (resting || lowest(normal) >= below.extent(normal))
        };
        (!other.def().one_way || holds_up(other, part, &self.convex, normal))
            && (!self.collider.def().one_way || holds_up(self.collider, &self.convex, part, -normal))
    }
}
