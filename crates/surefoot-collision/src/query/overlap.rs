use std::ops::ControlFlow;

use parry3d_f64::query::intersection_test;
use surefoot_core::internal::check;
use surefoot_core::{ColliderId, Error, Result, limits};
use surefoot_math::{Aabb, Pose, Vec3, clamp, max};

use super::{Hit, Overlap, convex};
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
    /// Visits the parts near a box that stands at `from`, each with its shape's pose as seen from there.
    fn for_each_part_near(
        &self,
        from: Pose,
        bounds: Aabb,
        filter: &Filter<'_>,
        mut visit: impl FnMut(Overlap, Primitive<'_>, Pose),
    ) {
        let _ = self.search_filtered(&bounds.transformed(from), filter, |id, collider| {
            let pose = collider.pose.relative_to(from);
            collider.shape().for_each_part(
                &Frame::from(pose).bounds_to_local(&bounds),
                |part, material, primitive| {
                    visit(Overlap::new(id, collider, part, material), primitive, pose);
                    ControlFlow::Continue(())
                },
            )
        });
    }

    fn overlap_primitive(
        &self,
        whole: Primitive<'_>,
        from: Pose,
        bounds: Aabb,
        filter: &Filter<'_>,
    ) -> Vec<Overlap> {
        let mut found = Vec::new();
        self.for_each_part_near(from, bounds, filter, |overlap, part, pose| {
            if whole.overlaps(part, pose) {
                found.push(overlap);
            }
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

    /// The nearest point on any surface within `max_distance`. From inside a solid, it is the way out of that
    /// solid, at a distance of zero.
    pub fn nearest_point(
        &self,
        point: impl Into<Vec3>,
        max_distance: f64,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        let at = Pose::at(check::position("point", point.into())?);
        check::non_negative("max_distance", max_distance, limits::MAX_TRANSLATION)?;
        let mut nearest = None;
        self.for_each_part_near(at, Aabb::default().grown(max_distance), &filter, |source, part, pose| {
            let near = part.placed(&pose.into()).proximity(Vec3::ZERO, 0.0);
            if near.distance <= max_distance {
                let distance = max(near.distance, 0.0);
                let fraction = clamp(distance / max_distance, 0.0, 1.0);
                self.keep_nearer(&mut nearest, source.hit(at * near.point, near.normal, fraction, distance));
            }
        });
        Ok(nearest)
    }
}
