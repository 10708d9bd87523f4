//! The awake bodies of one step, at hand in one array.

use surefoot_collision::{Collider, ShapeKind};
use surefoot_core::{BodyId, limits};
use surefoot_math::{Pose, Vec3, max, min};

use super::guests::Laden;
use crate::Body;
use crate::body::capped;
use crate::tolerances::{MAX_STRAY, SLOP};

/// Stands for a body that is not awake.
pub(super) const ABSENT: u32 = u32::MAX;

/// What collision needs to know of a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct AwakeBody {
    pub pose: Pose,
    /// From its origin to its centre of mass.
    pub to_center: Vec3,
    pub radius: f64,
    /// How its centre moves in this step: a forecast at first, and then what the solver found.
    pub shift: Vec3,
    /// Likewise how it turns about its centre.
    pub turn: Vec3,
    /// How far that turn moves any point of it.
    pub swing: f64,
    /// How far both do.
    pub travel: f64,
    /// Whether it looks for new neighbours in this step, or makes do with those that it has.
    pub searches: bool,
    pub disturbed: bool,
    pub is_dynamic: bool,
}

impl AwakeBody {
    #[inline]
    pub fn still(pose: Pose) -> Self {
        let (to_center, shift, turn) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
        let (searches, disturbed, is_dynamic) = (false, false, false);
        Self {
            pose,
            to_center,
            radius: 0.0,
            shift,
            turn,
            swing: 0.0,
            travel: 0.0,
            searches,
            disturbed,
            is_dynamic,
        }
    }

    /// The forecast leaves gravity out, which the ground mostly cancels and the contact margin covers.
    #[inline]
    pub fn of(body: &Body, dt: f64) -> Self {
        let mut awake = Self {
            to_center: body.pose.rotation * body.mass_data.center,
            radius: body.mass_data.radius,
            disturbed: body.disturbed,
            is_dynamic: body.is_dynamic(),
            ..Self::still(body.pose)
        };
        let velocity = match body.force == Vec3::ZERO {
            true => body.velocity,
            false => capped(body.velocity + body.inverse_mass() * body.force * (0.5 * dt), limits::MAX_SPEED),
        };
        awake.set_motion(velocity * dt, body.angular_velocity * dt);
        awake.searches = body.disturbed || !body.is_dynamic() || body.strayed + awake.travel >= MAX_STRAY;
        awake
    }

    #[inline]
    pub fn set_motion(&mut self, shift: Vec3, turn: Vec3) {
        (self.shift, self.turn, self.swing) = (shift, turn, swing(turn, self.radius));
        self.travel = shift.length() + self.swing;
    }

    /// From the other's centre to this one's. It is exact even far from the origin.
    #[inline]
    pub fn offset_from(&self, other: &Self) -> Vec3 {
        (self.pose.position - other.pose.position) + (self.to_center - other.to_center)
    }

    /// How far the point at `arm` from its centre would go in the step, in a straight line.
    #[inline]
    pub fn shift_at(&self, arm: Vec3) -> Vec3 {
        self.shift + self.turn.cross(arm)
    }

    /// As much of its turn as moves the outline of one of its colliders.
    pub fn visible_turn(&self, collider: &Collider) -> Vec3 {
        let off_center = self.pose.rotation * collider.def().local_pose.position - self.to_center;
        let is_centered = |offset: Vec3| offset.length_squared() < (0.1 * SLOP) * (0.1 * SLOP);
        match collider.shape().kind() {
            ShapeKind::Sphere { .. } if is_centered(off_center) => Vec3::ZERO,
            ShapeKind::Capsule { .. } | ShapeKind::Cylinder { .. } => {
                let axis = collider.pose().rotation * Vec3::Y;
                if is_centered(off_center.across(axis)) { self.turn.across(axis) } else { self.turn }
            }
            _ => self.turn,
        }
    }
}

/// The furthest that a turn moves a point within `radius` of its centre.
#[inline]
pub(super) fn swing(turn: Vec3, radius: f64) -> f64 {
    min(turn.length(), 2.0) * radius
}

/// Each body has the place here that it has in the awake list.
#[derive(Debug, Default)]
pub(super) struct AwakeSet {
    pub bodies: Vec<AwakeBody>,
    pub ids: Vec<BodyId>,
    /// The two greatest travels that were forecast, the greater first.
    pub greatest_travels: [f64; 2],
    pub has_keys: bool,
    /// Sorted by body.
    pub laden: Vec<Laden>,
    /// As in `Guests`.
    pub passing: Vec<[BodyId; 2]>,
    /// By a body's index.
    places: Vec<u32>,
}

impl AwakeSet {
    pub fn clear(&mut self, body_slots: usize) {
        self.ids.drain(..).for_each(|id| self.places[id.index() as usize] = ABSENT);
        self.bodies.clear();
        (self.greatest_travels, self.has_keys) = ([0.0; 2], false);
        if self.places.len() < body_slots {
            self.places.resize(body_slots, ABSENT);
        }
    }

    #[inline]
    pub fn add(&mut self, id: BodyId, body: &Body, dt: f64) {
        let (awake, [greatest, next]) = (AwakeBody::of(body, dt), self.greatest_travels);
        self.greatest_travels = [max(greatest, awake.travel), max(next, min(greatest, awake.travel))];
        self.has_keys |= body.key.is_some();
        self.places[id.index() as usize] = self.ids.len() as u32;
        self.ids.push(id);
        self.bodies.push(awake);
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub fn place(&self, id: BodyId) -> u32 {
        self.places.get(id.index() as usize).copied().unwrap_or(ABSENT)
    }

    #[inline]
    pub fn at(&self, place: u32) -> Option<&AwakeBody> {
        self.bodies.get(place as usize)
    }

    #[inline]
    pub fn is_dynamic(&self, place: u32) -> bool {
        self.at(place).is_some_and(|body| body.is_dynamic)
    }
}
