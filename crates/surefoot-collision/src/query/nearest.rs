use std::cell::Cell;
use std::ops::ControlFlow;

use surefoot_core::internal::check;
use surefoot_core::{Result, limits};
use surefoot_math::{Pose, Vec3, clamp, max, min};

use super::{Hit, Overlap};
use crate::convex::Frame;
use crate::shape::Ball;
use crate::{Colliders, Filter};

impl Colliders {
    /// The nearest point on any surface within `max_distance`. From inside a solid, it is the way out of that
    /// solid, at a distance of zero. The search shrinks as it finds, so a long reach costs little.
    pub fn nearest_point(
        &self,
        point: impl Into<Vec3>,
        max_distance: f64,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>> {
        let at = Pose::at(check::position("point", point.into())?);
        check::non_negative("max_distance", max_distance, limits::MAX_TRANSLATION)?;
        let (mut nearest, reach) = (None, Cell::new(max_distance));
        let _ = self.search_filtered(&Ball::new(at.position, &reach), &filter, |id, collider| {
            let frame = Frame::from(collider.pose.relative_to(at));
            let in_shape = Ball::new(frame.to_local(Vec3::ZERO), &reach);
            collider.shape().for_each_part(&in_shape, |part, material, primitive| {
                let near = primitive.placed(&frame).proximity(Vec3::ZERO, 0.0);
                if near.distance <= max_distance {
                    let distance = max(near.distance, 0.0);
                    let fraction = clamp(distance / max_distance, 0.0, 1.0);
                    let source = Overlap::new(id, collider, part, material);
                    self.keep_nearer(
                        &mut nearest,
                        source.hit(at * near.point, near.normal, fraction, distance),
                    );
                    reach.set(min(reach.get(), distance));
                }
                ControlFlow::Continue(())
            })
        });
        Ok(nearest)
    }
}
