//! A pair as it stands in this step, and the frames that its contacts pass through.

use surefoot_collision::internal::Manifold;
use surefoot_collision::{Collider, ShapeKind};
use surefoot_math::{Mat3, Pose, Vec3, max, min};

use super::awake_set::AwakeBody;
use super::narrow::Scene;
use crate::contact::{Contact, Forces, Pair, Point};
use crate::solver::{Touch, padded};
use crate::tolerances::SLOP;

/// Points are kept until a body has moved this far on the other, in metres, or would in this step. The two
/// together leave room in the contact margin, so that no new point is missed.
const MAX_DRIFT: f64 = 1.5 * SLOP;
/// For a small body it is this share of its radius instead, so that it turns little on stale points.
const MAX_DRIFT_SHARE: f64 = 0.02;

/// A pair, with its colliders and bodies at hand.
pub(super) struct PairFrame<'a> {
    pair: Pair,
    pub colliders: [&'a Collider; 2],
    pub places: [u32; 2],
    first: &'a AwakeBody,
    pub second: AwakeBody,
    /// Of the second body.
    axes: Mat3,
    /// The first body's centre and rotation in the second body's frame.
    relative: Pose,
}

impl<'a> PairFrame<'a> {
    #[inline(always)]
    pub fn new(scene: Scene<'a>, pair: Pair) -> Self {
        let colliders = [&scene.colliders[pair.first], &scene.colliders[pair.second]];
        let places = colliders.map(|collider| scene.roster.place(collider.body()));
        let first = &scene.roster.stances[places[0] as usize];
        let second =
            scene.roster.at(places[1]).copied().unwrap_or(AwakeBody::still(colliders[1].owner().pose));
        let axes = Mat3::from(second.pose.rotation);
        let center = axes.transpose_mul((first.pose.position - second.pose.position) + first.to_center);
        let relative = Pose::new(center, second.pose.rotation.inverse() * first.pose.rotation);
        Self { pair, colliders, places, first, second, axes, relative }
    }

    /// How far the first body has moved and turned on the second since a contact's points were found.
    #[inline]
    fn drift(&self, contact: &Contact) -> [Vec3; 2] {
        let turn = self.relative.rotation * contact.found_at.rotation.inverse();
        let angle = turn.xyz() * if turn.w < 0.0 { -2.0 } else { 2.0 };
        [self.relative.position - contact.found_at.position, angle]
    }

    #[inline]
    pub fn can_keep(&self, contact: &Contact) -> bool {
        let (first, second) = (self.first, &self.second);
        // The normal would roll along with a round second body.
        let rolls = !self.pair.scenery
            && !matches!(self.colliders[1].shape().kind(), ShapeKind::Cuboid { .. } | ShapeKind::Hull(_));
        if first.disturbed || second.disturbed || rolls || first.travel + second.travel > MAX_DRIFT {
            return false;
        }
        let [shift, turn] = self.drift(contact);
        shift.length() + turn.length() * first.radius < min(MAX_DRIFT, MAX_DRIFT_SHARE * first.radius)
    }

    pub fn empty_contact(&self, patch: usize, old: &[Contact]) -> Contact {
        Contact {
            pair: self.pair,
            patch: patch as u32,
            bodies: self.colliders.map(Collider::body),
            found_at: self.relative,
            normal: [0.0; 3],
            points: Default::default(),
            forces: Forces::default(),
            material: old.first().map_or(0, |contact| contact.material),
            touching: false,
        }
    }

    /// Fills a contact from a manifold in the first collider's frame.
    pub fn fill(&self, contact: &mut Contact, manifold: &Manifold) {
        let local = self.colliders[0].def().local_pose;
        let axes = Mat3::from(self.relative.rotation * local.rotation);
        let origin = self.relative.rotation * local.position - self.axes.transpose_mul(self.first.to_center);
        contact.normal = (axes * manifold.normal).into();
        contact.points.count = manifold.points().len() as u8;
        for (point, found) in contact.points.slots.iter_mut().zip(manifold.points()) {
            let arm = origin + axes * (found.position + manifold.normal * found.separation);
            *point = Point { arm: arm.into(), separation: found.separation as f32 };
        }
    }

    /// The contact as the solver wants it, with its separations brought up to date.
    #[inline(always)]
    pub fn touch(&self, contact: &Contact) -> Touch {
        let ([shift, turn], normal) = (self.drift(contact), Vec3::from(contact.normal));
        let (approach, tilt) = (normal.dot(shift), normal.cross(turn));
        let mut points = [[0.0; 4]; 4];
        for (out, point) in points.iter_mut().zip(contact.points()) {
            let arm = Vec3::from(point.arm);
            *out = padded(self.axes * arm);
            out[3] = point.separation + (approach + tilt.dot(arm)) as f32;
        }
        let [own, other] = self.colliders.map(|collider| &collider.def().material);
        let belt = match own.surface_velocity == Vec3::ZERO && other.surface_velocity == Vec3::ZERO {
            true => Vec3::ZERO,
            false => self.axes * other.surface_velocity - self.first.pose.rotation * own.surface_velocity,
        };
        Touch {
            normal: padded(self.axes * normal),
            offset: padded(self.axes * self.relative.position - self.second.to_center),
            belt: padded(belt),
            points,
            point_count: contact.points().len(),
            forces: contact.forces,
            friction: (own.friction * other.friction).sqrt() as f32,
            restitution: max(own.restitution, other.restitution) as f32,
        }
    }
}
