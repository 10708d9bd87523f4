//! A pair as it stands at one moment, and the frames that its contacts pass through.

use std::borrow::Cow;

use surefoot_collision::{Collider, Mobility, ShapeKind};
use surefoot_core::internal::Each;
use surefoot_math::{Mat3, Pose, Quat, Vec3, max, min};

use super::awake_set::AwakeBody;
use super::midstep::follow_turn;
use super::scene::Scene;
use super::seams::Found;
use crate::contact::{Contact, Forces, Pair, Point};
use crate::solver::{Support, Touch, padded, rotation_by};
use crate::tolerances::{CONTACT_MARGIN, MAX_PUSH_OUT_SPEED, SLOP};

/// Points are kept until a body has moved this far on the other, in metres, or would in this step. The two
/// together leave room in the contact margin, so that no new point is missed.
const MAX_DRIFT: f64 = 1.5 * SLOP;
/// For a small body it is this share of its radius instead, so that it turns little on stale points.
const MAX_DRIFT_SHARE: f64 = 0.02;

/// A body that turns by less than this in a step, in radians, needs no care for where its points go.
const LEAST_TURN: f64 = 2e-3;

/// A pair, with its colliders and bodies at hand.
#[derive(Clone)]
pub(super) struct PairFrame<'a> {
    pub pair: Pair,
    pub colliders: [&'a Collider; 2],
    pub places: [u32; 2],
    pub first: &'a AwakeBody,
    pub second: Cow<'a, AwakeBody>,
    /// Of the second body.
    axes: Mat3,
    /// From the second body's centre to the first's.
    offset: Vec3,
    /// The first body's centre and rotation in the second body's frame.
    relative: Pose,
}

impl<'a> PairFrame<'a> {
    /// As the step begins.
    #[inline(always)]
    pub fn new(scene: Scene<'a>, pair: Pair) -> Self {
        let colliders = [&scene.colliders[pair.first], &scene.colliders[pair.second]];
        let places = colliders.each(|collider| scene.awake.place(collider.body()));
        let (first, second) = (&scene.awake.bodies[places[0] as usize], scene.body_of(colliders[1]));
        let (axes, offset) = (Mat3::from(second.pose.rotation), first.offset_from(&second));
        let center = axes.transpose_mul(offset + second.to_center);
        let relative = Pose::new(center, second.pose.rotation.inverse() * first.pose.rotation);
        Self { pair, colliders, places, first, second, axes, offset, relative }
    }

    /// As it is forecast to stand after a share of the step, if its bodies make these turns in all of it.
    pub fn later(&self, time: f64, turns: [Vec3; 2]) -> Self {
        let ([own, other], second) = (turns.map(|turn| rotation_by(turn * time)), &self.second);
        let (rotation, offset) =
            (other * second.pose.rotation, self.offset + (self.first.shift - second.shift) * time);
        let center = rotation.inverse() * (offset + other * second.to_center);
        let relative = Pose::new(center, rotation.inverse() * own * self.first.pose.rotation);
        Self { axes: rotation.into(), offset, relative, ..self.clone() }
    }

    #[inline]
    pub fn support(&self) -> Support {
        match self.colliders[1].owner().mobility {
            Mobility::Dynamic => Support::Dynamic,
            Mobility::Static => Support::Static,
            _ => Support::Kinematic,
        }
    }

    /// Turns the first collider's axes into the second body's.
    #[inline]
    pub fn view_rotation(&self) -> Quat {
        self.relative.rotation * self.colliders[0].def().local_pose.rotation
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
        let (first, second) = (self.first, &*self.second);
        if first.disturbed || second.disturbed {
            return false;
        }
        let slides = || {
            (first.shift - second.shift_at(self.offset)).length()
                + (first.turn - second.turn).length() * first.radius
        };
        let ([shift, turn], room) = (self.drift(contact), f64::from(contact.clearance) - CONTACT_MARGIN);
        let drift = shift.length() + turn.length() * first.radius;
        // The normal would roll along with a round second body, for which new points are cheap.
        let rolls = || {
            !self.pair.scenery
                && matches!(
                    self.colliders[1].shape().kind(),
                    ShapeKind::Sphere { .. } | ShapeKind::Capsule { .. }
                )
        };
        // A slight turn sends the lowest point of a cap far round its rim.
        let wobbles = || {
            matches!(self.colliders[0].shape().kind(), ShapeKind::Cylinder { .. })
                && contact.points.count > 0
                && (first.turn - second.turn).length() > LEAST_TURN
        };
        let is_fresh = drift < min(MAX_DRIFT, MAX_DRIFT_SHARE * first.radius)
            && (first.travel + second.travel <= MAX_DRIFT || slides() <= MAX_DRIFT)
            && !rolls()
            && !wobbles();
        is_fresh || drift < room && drift + first.travel + second.travel < room
    }

    /// A contact without points, along an axis of the first collider.
    pub fn empty_contact(&self, axis: Vec3, material: u16) -> Contact {
        Contact {
            pair: self.pair,
            patch: 0,
            bodies: self.colliders.each(Collider::body),
            found_at: self.relative,
            normal: (self.view_rotation() * axis).into(),
            points: Default::default(),
            forces: Forces::default(),
            material,
            touching: false,
            is_trapped: false,
            clearance: 0.0,
        }
    }

    /// The contact for a manifold in the first collider's frame.
    pub fn contact(&self, Found { manifold, seen, time, .. }: &Found) -> Contact {
        let mut contact = self.empty_contact(manifold.normal, seen.material);
        let center = self.first.pose.rotation.inverse() * self.first.to_center;
        let origin = self.relative.rotation * (self.colliders[0].def().local_pose.position - center);
        let axes = Mat3::from(self.view_rotation());
        contact.points.count = manifold.points().len() as u8;
        for (point, found) in contact.points.slots.iter_mut().zip(manifold.points()) {
            let arm = origin + axes * (found.position + manifold.normal * found.separation);
            *point = Point { arm: arm.into(), separation: found.separation as f32 };
        }
        let turn = self.first.turn - self.second.turn;
        if manifold.on_face && *time == 0.0 && turn.length() > LEAST_TURN {
            let pose = Pose::new(origin, self.view_rotation());
            follow_turn(&mut contact, self.colliders[0].shape().kind(), pose, self.axes.transpose_mul(turn));
        }
        contact
    }

    /// The contact as the solver wants it, with its separations brought up to date.
    #[inline(always)]
    pub fn touch(&self, contact: &Contact) -> Touch {
        let ([shift, turn], normal) = (self.drift(contact), Vec3::from(contact.normal));
        let (approach, tilt) = (normal.dot(shift), normal.cross(turn));
        let mut points = [[0.0; 4]; 4];
        for (out, point) in points.iter_mut().zip(contact.points()) {
            let arm = Vec3::from(point.arm);
            *out = padded(self.axes * arm, point.separation + (approach + tilt.dot(arm)) as f32);
        }
        let [own, other] = self.colliders.each(|collider| &collider.def().material);
        let belt = match own.surface_velocity == Vec3::ZERO && other.surface_velocity == Vec3::ZERO {
            true => Vec3::ZERO,
            false => self.axes * other.surface_velocity - self.first.pose.rotation * own.surface_velocity,
        };
        Touch {
            normal: (self.axes * normal).into(),
            friction: (own.friction * other.friction).sqrt() as f32,
            offset: self.offset.into(),
            max_force: f32::MAX,
            belt: belt.into(),
            push_out: MAX_PUSH_OUT_SPEED as f32,
            points,
            forces: contact.forces,
            restitution: max(own.restitution, other.restitution) as f32,
            point_count: contact.points.count.into(),
        }
    }

    /// How far the gap at a point of a touch is forecast to close in the step.
    pub fn approach(&self, normal: [f32; 3], [x, y, z, _]: [f32; 4]) -> f64 {
        let arm = Vec3::from([x, y, z]);
        (self.second.shift_at(arm + self.offset) - self.first.shift_at(arm)).dot(normal.into())
    }
}
