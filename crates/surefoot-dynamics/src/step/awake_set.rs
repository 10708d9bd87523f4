//! The awake bodies of one step, at hand in one array.

use surefoot_core::BodyId;
use surefoot_math::{Pose, Vec3, min};

use crate::Body;
use crate::tolerances::{MAX_LOOK_AHEAD, MAX_STRAY};

/// Stands for a body that is not awake.
pub(super) const ABSENT: u32 = u32::MAX;

/// What finding contacts needs to know of a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct AwakeBody {
    pub pose: Pose,
    /// From its origin to its centre of mass.
    pub to_center: Vec3,
    pub radius: f64,
    /// How far any point of it is expected to move in this step, up to the most that contacts look ahead.
    pub travel: f64,
    /// Whether it looks for new neighbours in this step, or makes do with those that it has.
    pub searches: bool,
    pub disturbed: bool,
    pub is_dynamic: bool,
}

impl AwakeBody {
    #[inline]
    pub fn still(pose: Pose) -> Self {
        Self {
            pose,
            to_center: Vec3::ZERO,
            radius: 0.0,
            travel: 0.0,
            searches: false,
            disturbed: false,
            is_dynamic: false,
        }
    }

    fn of(body: &Body, dt: f64) -> Self {
        let velocity = body.velocity + body.inverse_mass() * body.force * dt;
        let speed = velocity.length() + body.angular_velocity.length() * body.mass_data.radius;
        Self {
            pose: body.pose,
            to_center: body.pose.rotation * body.mass_data.center,
            radius: body.mass_data.radius,
            travel: min(speed * dt, MAX_LOOK_AHEAD),
            searches: body.disturbed || !body.is_dynamic() || body.strayed + speed * dt >= MAX_STRAY,
            disturbed: body.disturbed,
            is_dynamic: body.is_dynamic(),
        }
    }
}

/// Each body has the place here that it has in the awake list.
#[derive(Debug, Default)]
pub(super) struct AwakeSet {
    pub stances: Vec<AwakeBody>,
    pub ids: Vec<BodyId>,
    /// By a body's index.
    places: Vec<u32>,
}

impl AwakeSet {
    pub fn clear(&mut self, body_slots: usize) {
        self.ids.drain(..).for_each(|id| self.places[id.index() as usize] = ABSENT);
        self.stances.clear();
        if self.places.len() < body_slots {
            self.places.resize(body_slots, ABSENT);
        }
    }

    pub fn add(&mut self, id: BodyId, body: &Body, dt: f64) {
        self.places[id.index() as usize] = self.ids.len() as u32;
        self.ids.push(id);
        self.stances.push(AwakeBody::of(body, dt));
    }

    #[inline]
    pub fn place(&self, id: BodyId) -> u32 {
        self.places.get(id.index() as usize).copied().unwrap_or(ABSENT)
    }

    #[inline]
    pub fn at(&self, place: u32) -> Option<&AwakeBody> {
        self.stances.get(place as usize)
    }

    #[inline]
    pub fn is_dynamic(&self, place: u32) -> bool {
        self.at(place).is_some_and(|stance| stance.is_dynamic)
    }
}
