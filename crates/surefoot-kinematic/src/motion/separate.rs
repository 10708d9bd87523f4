//! How a soft character drifts out of other soft ones.

use std::ops::ControlFlow;

use smallvec::SmallVec;
use surefoot_collision::internal::Group;
use surefoot_math::{Pose, Vec3};

use super::part::parting_direction;
use super::{Figure, Motion};

/// A drift of less than this share of the skin is not made, so a crowd comes to rest.
const LEAST_DRIFT: f64 = 0.01;

impl<F: Figure> Motion<'_, F> {
    /// The level way to go in a move of `dt` seconds. It is the mean of the ways out of each, since their sum would
    /// overshoot between two neighbours.
    #[inline(never)]
    pub(super) fn separation(&self, dt: f64) -> Vec3 {
        let (character, mover, frame) = (self.character, &self.near.mover, self.character.pose());
        let mut filter = *self.near.filter();
        filter.soft = false;
        let around = mover.core_bounds(Vec3::ZERO).grown(mover.reach).transformed(frame);
        let mut ways = SmallVec::<[_; 8]>::new();
        let _ = self.colliders.search(Group::Characters, &around, filter.mask, |id, other| {
            if let Some(shape) =
                other.shape().primitive().filter(|_| other.def().soft && filter.accepts(id, other))
            {
                let pose: Pose = other.pose().relative_to(frame);
                let near = mover.core.proximity(&shape.placed(&pose.into()), Vec3::ZERO);
                if near.distance < mover.reach {
                    let away = self.way_from(pose.position, near.normal);
                    ways.push((self.colliders.rank(id), away * (mover.reach - near.distance)));
                }
            }
            ControlFlow::Continue(())
        });
        ways.sort_unstable_by_key(|way| way.0);
        let mean = ways.iter().fold(Vec3::ZERO, |sum, way| sum + way.1 / ways.len() as f64);
        if mean.length() < LEAST_DRIFT * character.skin() {
            return Vec3::ZERO;
        }
        mean.clamp_length(character.contact.separation_speed * dt)
    }

    /// The level direction away from another character, whose centre is at `other`.
    fn way_from(&self, other: Vec3, normal: Vec3) -> Vec3 {
        if other.with_y(0.0).length() < self.tolerances().graze {
            return self.own_way_out().unwrap_or(parting_direction(0));
        }
        if normal.y.abs() > 0.99 { -other } else { normal }.with_y(0.0).normalize_or_zero()
    }
}
