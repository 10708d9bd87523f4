//! What a one-way collider blocks.

use surefoot_collision::Collider;
use surefoot_collision::internal::{Convex, Frame};
use surefoot_math::{Vec3, max};

use super::scene::Scene;
use super::viewpoint::Viewpoint;
use crate::tolerances::CONTACT_MARGIN;

/// A contact that is steeper than this is with a side, from which a one-way collider is open.
const LEAST_UPWARD: f64 = 0.1;

impl Viewpoint<'_> {
    /// Whether a part blocks this collider along `normal`, if either is one-way. A pair that is `resting`
    /// already holds however deep it is pressed.
    #[inline]
    pub fn is_blocked_by(
        &self,
        scene: Scene<'_>,
        other: &Collider,
        part: &Convex,
        normal: Vec3,
        resting: bool,
    ) -> bool {
        let faces_up = |platform: &Collider, normal: Vec3| {
            let up = self.collider.pose().rotation.inverse() * (platform.owner().pose.rotation * Vec3::Y);
            normal.dot(up) > LEAST_UPWARD
        };
        let is_above = |extent: f64| resting || extent + part.extent(normal) <= CONTACT_MARGIN;
        (!other.def().one_way || faces_up(other, normal) && is_above(self.body_extent(scene, other, -normal)))
            && (!self.collider.def().one_way
                || faces_up(self.collider, -normal) && is_above(self.convex.extent(-normal)))
    }

    /// How far all the colliders of this body reach that can touch `other`, so that none hangs by its waist.
    fn body_extent(&self, scene: Scene<'_>, other: &Collider, direction: Vec3) -> f64 {
        let all =
            scene.dynamics.bodies[self.collider.body()].colliders.iter().map(|&id| &scene.colliders[id]);
        let extents = all.filter(|own| !own.def().sensor && own.collides_with(other)).filter_map(|own| {
            let frame = Frame::from(own.def().local_pose.relative_to(self.collider.def().local_pose));
            Some(own.shape().primitive()?.placed(&frame).extent(direction))
        });
        extents.fold(f64::MIN, max)
    }
}
