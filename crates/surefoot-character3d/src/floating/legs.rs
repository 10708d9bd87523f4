//! The rays with which the legs find ground.

use surefoot_collision::{Collider, Colliders, Filter};
use surefoot_core::BodyId;
use surefoot_dynamics::Dynamics;
use surefoot_math::{Pose, Quat, Vec3, cos, max};

use super::FloatingSettings;
use crate::Support;

/// Where the rays start around the torso's axis, in radii. The middle one is first, and wins a tie.
const HIPS: [[f64; 2]; 5] = [[0.0, 0.0], [0.6, 0.0], [-0.6, 0.0], [0.0, 0.6], [0.0, -0.6]];
/// How far above the underside they start, in radii. That is just inside the torso, so they start in no wall.
const HIP_HEIGHT: f64 = 0.25;
/// Heights this close, in metres, are the same, so that rounding decides neither which ray wins nor whether a
/// character at its ride height has ground.
const SAME_HEIGHT: f64 = 1e-4;

/// Ground that the legs can use.
#[derive(Clone, Copy)]
pub(super) struct Foothold {
    pub support: Support,
    /// Straight down from the torso's underside.
    pub gap: f64,
}

/// The highest ground that gives a hold, within `reach` of the underside of `torso`.
pub(super) fn find_foothold(
    dynamics: &Dynamics,
    colliders: &Colliders,
    settings: &FloatingSettings,
    (torso, pose): (BodyId, Pose),
    reach: f64,
) -> Option<Foothold> {
    let carries = |_, collider: &Collider| {
        !collider.def().one_way || (collider.owner().pose.rotation * Vec3::Y).y > 0.0
    };
    let filter = Filter::default().with_mask(settings.mask).with_layers(settings.layers);
    let filter = filter.without_body(torso).with_predicate(&carries);
    let heading = Quat::from_rotation_y(pose.rotation.twist_angle(Vec3::Y));
    let (inset, steepest) = (HIP_HEIGHT * settings.radius, cos(settings.max_slope_angle));
    let (hips, reach) = (Vec3::Y * (inset - settings.half_height()), reach + SAME_HEIGHT);

    let feel = |[x, z]: [f64; 2]| {
        let side = heading * Vec3::new(x, 0.0, z) * settings.radius;
        let hit =
            colliders.cast_ray(pose.position + (hips + side), -Vec3::Y * (inset + reach), filter).ok()??;
        if hit.fraction == 0.0 || hit.normal.y < steepest {
            return None;
        }
        // An uphill ray is measured where its slope passes under the middle, so a slope keeps the ride height.
        let gap = hit.distance - inset + max(-side.dot(hit.normal) / hit.normal.y, 0.0);
        let source = (hit.collider, hit.part, hit.material);
        let support = Support::find(dynamics, colliders, source, hit.point, hit.normal)?;
        (gap <= reach).then_some(Foothold { support, gap })
    };
    HIPS.into_iter()
        .filter_map(feel)
        .reduce(|best, next| if next.gap < best.gap - SAME_HEIGHT { next } else { best })
}
