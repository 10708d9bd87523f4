//! How the legs find ground.

use surefoot_collision::internal::Probe;
use surefoot_collision::{Collider, Colliders, Filter, Hit, Mobility, Mover};
use surefoot_core::BodyId;
use surefoot_core::internal::is_litter;
use surefoot_dynamics::{Body, BodyType, Dynamics};
use surefoot_math::{Quat, Vec3, cos, max};

use super::FloatingSettings;
use crate::Support;
use crate::footing::{SINKING_SHARE, Surroundings};

/// How far from the torso's axis the legs stand, in radii.
const STRADDLE: f64 = 0.6;
/// Where the rays start, in straddles. The middle one is first, and wins a tie.
const HIPS: [[f64; 2]; 5] = [[0.0, 0.0], [1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
/// How far above the underside they start, in radii. That is just inside the torso, so they start in no wall.
const HIP_HEIGHT: f64 = 0.25;
/// The ball that feels its way to the top of a rail, in radii, and how often it is dropped.
const TOE: f64 = 0.15;
const TOE_DROPS: usize = 3;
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

pub(super) struct Legs<'a> {
    pub dynamics: &'a Dynamics,
    pub colliders: &'a Colliders,
    pub settings: &'a FloatingSettings,
    pub id: BodyId,
    pub torso: &'a Body,
}

impl Legs<'_> {
    /// The highest ground that gives a hold, within `reach` of the torso's underside. `held` is what they stand on.
    pub fn find_foothold(&self, reach: f64, held: Option<&Support>) -> Option<Foothold> {
        let Self { colliders, settings, torso, .. } = *self;
        let underside = torso.position() - Vec3::Y * settings.half_height();
        let (inset, reach) = (HIP_HEIGHT * settings.radius, reach + SAME_HEIGHT);
        let is_on_firm_ground = held.is_some_and(|ground| !self.is_litter(ground.body()));
        let carries = |_, collider: &Collider| {
            let faces_up = !collider.def().one_way || (collider.owner().pose.rotation * Vec3::Y).y > 0.0;
            // They wade through litter, and through a crowd.
            let is_waded = || {
                collider.bounds().max.y > underside.y + settings.radius
                    || (is_on_firm_ground && self.is_litter(collider.body()))
            };
            faces_up && !(self.is_small_and_loose(collider) && is_waded())
        };
        let filter = Filter::default().with_mask(settings.mask).with_layers(settings.layers);
        let filter = filter
            .without_body(self.id)
            .without_bodies(self.dynamics.passed_by(self.id))
            .with_predicate(&carries);
        let least_cos = cos(settings.max_slope_angle);

        let foothold = |hit: Hit| {
            let (side, depth) = ((hit.point - underside).with_y(0.0), underside.y - hit.point.y);
            // A one-way floor takes no one whose torso is still part of the way through it.
            let is_new_one_way =
                colliders[hit.collider].def().one_way && held.map(Support::collider) != Some(hit.collider);
            let least_depth = if is_new_one_way { -0.25 * SINKING_SHARE * settings.radius } else { -inset };
            if hit.normal.y < least_cos || depth < least_depth {
                return None;
            }
            // Uphill, it is measured where the slope passes under the middle, so a slope keeps the ride height.
            let gap = depth + max(-side.dot(hit.normal) / hit.normal.y, 0.0);
            let source = (hit.collider, hit.part, hit.material);
            let support = Support::find(self.dynamics, colliders, source, hit.point, hit.normal)?;
            (gap <= reach).then_some(Foothold { support, gap })
        };
        let heading = Quat::from_rotation_y(torso.rotation().twist_angle(Vec3::Y));
        let ray = |[x, z]: [f64; 2]| {
            let hip = heading * Vec3::new(x, 0.0, z) * (STRADDLE * settings.radius) + Vec3::Y * inset;
            let hit = colliders.cast_ray(underside + hip, -Vec3::Y * (inset + reach), filter).ok()?;
            hit.filter(|hit| hit.fraction > 0.0)
        };
        let hits = HIPS.into_iter().filter_map(ray).chain(self.feel_between(underside, reach, filter));
        hits.filter_map(foothold)
            .reduce(|best, next| if next.gap < best.gap - SAME_HEIGHT { next } else { best })
            .or_else(|| self.wedged(filter, least_cos))
    }

    /// The downward pull on the torso, in m/s².
    pub fn gravity(&self) -> f64 {
        max(-self.dynamics.gravity().y * self.torso.gravity_scale(), 0.0)
    }

    fn is_litter(&self, body: BodyId) -> bool {
        let body = self.dynamics.try_body(body).filter(|body| body.body_type() == BodyType::Dynamic);
        body.is_some_and(|body| is_litter(body.mass(), self.settings.mass))
    }

    fn is_small_and_loose(&self, collider: &Collider) -> bool {
        matches!(collider.owner().mobility, Mobility::Dynamic | Mobility::Character) && {
            let half = collider.shape().bounds().half_extents();
            max(half.x, half.z) <= self.settings.radius
        }
    }

    /// Finds a bar or a beam that the rays pass on either side: a ball as wide as the legs meets it, and a small
    /// one finds its top.
    fn feel_between(&self, underside: Vec3, reach: f64, filter: Filter<'_>) -> Option<Hit> {
        let drop = |center: Vec3, radius: f64, depth: f64| {
            self.colliders.cast_mover(Mover::new(center, 0.0, radius), -Vec3::Y * depth, filter).ok()?
        };
        let radius = self.settings.radius;
        let mut hit = drop(underside + Vec3::Y * radius, STRADDLE * radius, radius + reach)?;
        for _ in 0..TOE_DROPS {
            if hit.normal.y >= 1.0 - SAME_HEIGHT {
                break;
            }
            let next = drop(hit.point + Vec3::Y * (2.0 * TOE * radius), TOE * radius, 2.0 * TOE * radius)?;
            if next.normal.y <= hit.normal.y + SAME_HEIGHT {
                break;
            }
            hit = next;
        }
        Some(hit)
    }

    /// Where the torso itself is held between steep faces, the legs take those as ground at their own length.
    fn wedged(&self, filter: Filter<'_>, least_cos: f64) -> Option<Foothold> {
        let FloatingSettings { radius, torso_spacing, leg_length, .. } = *self.settings;
        let (capsule, margin) = (Probe::exact(0.5 * torso_spacing, radius), SINKING_SHARE * radius);
        let near = Surroundings::new((self.dynamics, self.colliders), self.torso, filter, capsule, margin);
        near.trough(least_cos).map(|(support, gap)| Foothold { support, gap: leg_length + max(gap, 0.0) })
    }
}
