use std::ops::ControlFlow;

use parry3d_f64::query::intersection_test;
use surefoot_core::internal::check;
use surefoot_core::{ColliderId, Error, Result};
use surefoot_math::{Aabb, Pose, Vec3};

use super::{Overlap, convex};
use crate::convex::{Frame, Primitive};
use crate::{Collider, Colliders, Filter, Shape, parry};

impl Primitive<'_> {
    /// Whether this whole convex shape, at the origin, overlaps a part of a shape that stands at `pose`.
    fn overlaps(&self, part: Primitive<'_>, pose: Pose) -> bool {
        let within = |half_height: f64, radius: f64| {
            part.placed(&pose.into()).proximity(Vec3::ZERO, half_height).distance <= radius
        };
        match *self {
            Self::Sphere { radius } => within(0.0, radius),
            Self::Capsule { radius, half_height } => within(half_height, radius),
            _ => self.with_parry(Pose::IDENTITY, |here, this| {
                part.with_parry(pose, |there, other| {
                    intersection_test(&parry::pose(here), this, &parry::pose(there), other)
                        .is_ok_and(|test| test.intersecting)
                })
            }),
        }
    }
}

impl Collider {
    /// Whether two colliders overlap. Two that are not convex never do.
    #[doc(hidden)]
    pub fn overlaps(&self, other: &Self) -> bool {
        let (convex, any) = if self.shape().is_convex() { (self, other) } else { (other, self) };
        let Some(whole) = convex.shape().primitive() else { return false };
        let pose = any.pose.relative_to(convex.pose);
        let region = Frame::from(pose).bounds_to_local(&convex.shape().bounds());
        let found = any.shape().for_each_part(&region, |_, _, part| {
            if whole.overlaps(part, pose) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found.is_break()
    }
}

impl Colliders {
    fn overlap_primitive(
        &self,
        whole: Primitive<'_>,
        from: Pose,
        bounds: Aabb,
        filter: &Filter<'_>,
    ) -> Vec<Overlap> {
        let mut found = Vec::new();
        let _ = self.search_filtered(&bounds.transformed(from), filter, |id, collider| {
            let pose = collider.pose.relative_to(from);
            let region = Frame::from(pose).bounds_to_local(&bounds);
            collider.shape().for_each_part(&region, |part, material, primitive| {
                if whole.overlaps(primitive, pose) {
                    found.push(Overlap::new(id, collider, part, material));
                }
                ControlFlow::Continue(())
            })
        });
        found.sort_unstable_by_key(|overlap| (self.rank(overlap.collider), overlap.part));
        found
    }

    /// Every collider, triangle and voxel that a convex shape overlaps, in a fixed order.
    pub fn overlap_shape(&self, shape: &Shape, pose: Pose, filter: Filter<'_>) -> Result<Vec<Overlap>> {
        Ok(self.overlap_primitive(convex(shape)?, check::pose(pose)?, shape.bounds(), &filter))
    }

    /// Every solid that holds a point, in a fixed order. A mesh has no inside.
    pub fn overlap_point(&self, point: impl Into<Vec3>, filter: Filter<'_>) -> Result<Vec<Overlap>> {
        let at = Pose::at(check::position("point", point.into())?);
        Ok(self.overlap_primitive(Primitive::Sphere { radius: 0.0 }, at, Aabb::default(), &filter))
    }

    /// Every collider whose bounding box meets a box, in a fixed order.
    pub fn overlap_bounds(&self, bounds: Aabb, filter: Filter<'_>) -> Result<Vec<ColliderId>> {
        check::vector("bounds.min", bounds.min, f64::MAX)?;
        check::vector("bounds.max", bounds.max, f64::MAX)?;
        if (bounds.max - bounds.min).min_element() < 0.0 {
            return Err(Error::invalid(
                "bounds",
                format_args!("run from {} back to {}", bounds.min, bounds.max),
            ));
        }
        let mut found = Vec::new();
        let _ = self.search_filtered(&bounds, &filter, |id, _| {
            found.push(id);
            ControlFlow::Continue(())
        });
        found.sort_unstable_by_key(|&id| self.rank(id));
        Ok(found)
    }
}
