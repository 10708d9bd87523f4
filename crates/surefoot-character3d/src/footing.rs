//! What a dynamic capsule or sphere rests on.

use surefoot_collision::internal::{Neighborhood, Probe, Source, Touch, Touches, holding_normal};
use surefoot_collision::{Colliders, Filter};
use surefoot_dynamics::{Body, Dynamics};
use surefoot_math::Vec3;

use crate::Support;

/// A surface that the body leaves faster than this, in m/s, holds nothing, so that a jump is not braked as if on foot.
const LEAVING_SPEED: f64 = 0.5;
/// A body rests a little inside what carries it. Sunk by this share of its radius, it is still on a one-way floor.
pub(crate) const SINKING_SHARE: f64 = 0.1;

/// The surfaces near a capsule at a body's origin that it is not leaving.
pub(crate) struct Surroundings<'a> {
    dynamics: &'a Dynamics,
    colliders: &'a Colliders,
    body: &'a Body,
    touches: Touches,
}

impl<'a> Surroundings<'a> {
    pub fn new(
        (dynamics, colliders): (&'a Dynamics, &'a Colliders),
        body: &'a Body,
        filter: Filter<'_>,
        capsule: Probe,
        margin: f64,
    ) -> Self {
        let (workspace, radius) = (&mut colliders.lend_workspace(), capsule.reach * (1.0 - SINKING_SHARE));
        let mut near = Neighborhood::new(colliders, workspace, filter, body.pose(), radius, capsule);
        let mut touches = near.touches(Vec3::ZERO, margin);
        near.drop_hidden(&mut touches, |_, _| true);

        let mut found = Self { dynamics, colliders, body, touches: Touches::new() };
        touches.iter_mut().for_each(|touch| touch.normal = body.rotation() * touch.normal);
        let stays =
            |support: Support| (body.velocity() - support.velocity()).dot(support.normal()) <= LEAVING_SPEED;
        touches.retain(|touch| found.support(touch, touch.normal).is_some_and(stays));
        found.touches = touches;
        found
    }

    /// The most upward surface, if its normal's y is at least `least_cos`.
    pub fn floor(&self, least_cos: f64) -> Option<Support> {
        let touch = self.most_upward().filter(|touch| touch.normal.y >= least_cos)?;
        self.support(touch, touch.normal)
    }

    /// Steep faces that hold it up between them as such a floor would, and how far it is from resting on them.
    pub fn trough(&self, least_cos: f64) -> Option<(Support, f64)> {
        let touch = self.most_upward().filter(|_| self.touches.len() > 1)?;
        let normal = holding_normal(-Vec3::Y, self.touches.iter().map(|touch| touch.normal), least_cos)?;
        Some((self.support(touch, normal)?, self.touches[0].gap))
    }

    fn most_upward(&self) -> Option<&Touch> {
        self.touches.iter().reduce(|best, next| if next.normal.y > best.normal.y { next } else { best })
    }

    fn support(&self, touch: &Touch, normal: Vec3) -> Option<Support> {
        let Source { collider, part, material, .. } = touch.source;
        Support::find(
            self.dynamics,
            self.colliders,
            (collider, part, material),
            self.body.pose() * touch.point,
            normal,
        )
    }
}
