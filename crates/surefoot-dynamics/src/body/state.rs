//! What moves about a body, and what does not, each as a value.

use serde::{Deserialize, Serialize};
use surefoot_collision::Colliders;
use surefoot_core::internal::check;
use surefoot_core::{BodyId, Result, State};
use surefoot_math::{Pose, Vec3};

use super::{Body, BodyDef, def};
use crate::Dynamics;

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BodyState {
    /// Of its origin.
    pub pose: Pose,
    /// Of its centre of mass.
    pub velocity: Vec3,
    /// In radians a second.
    pub angular_velocity: Vec3,
    /// Whether it sleeps. Only a dynamic body that may sleep does, and it has no velocity then.
    pub asleep: bool,
    /// The seconds for which it has been nearly still.
    pub rest_time: f64,
}

impl BodyState {
    surefoot_core::setters! {
        with_pose => pose: Pose,
        with_velocity => velocity: into Vec3,
        with_angular_velocity => angular_velocity: into Vec3,
        with_asleep => asleep: bool,
    }

    /// This state with a unit rotation, if its numbers are sound.
    #[doc(hidden)]
    pub fn checked(self) -> Result<Self> {
        def::check_velocity(self.velocity)?;
        def::check_angular_velocity(self.angular_velocity)?;
        check::non_negative("rest_time", self.rest_time, f64::MAX)?;
        Ok(Self { pose: check::pose(self.pose)?, ..self })
    }
}

impl Body {
    /// Where it is and how it moves.
    pub fn state(&self) -> BodyState {
        let Self { pose, velocity, angular_velocity, rest_time, .. } = *self;
        BodyState { pose, velocity, angular_velocity, asleep: self.is_sleeping(), rest_time }
    }

    /// A definition that makes the same body as it is now.
    pub fn def(&self, colliders: &Colliders) -> BodyDef {
        let own = self.colliders.iter().filter_map(|&id| colliders.try_get(id));
        BodyDef {
            body_type: self.body_type,
            pose: self.pose,
            velocity: self.velocity,
            angular_velocity: self.angular_velocity,
            mass: self.given_mass,
            linear_damping: self.linear_damping,
            angular_damping: self.angular_damping,
            gravity_scale: self.gravity_scale,
            locks: self.locks,
            can_sleep: self.can_sleep,
            enabled: self.enabled,
            user_data: self.user_data,
            key: self.key,
            colliders: own.map(|collider| collider.def().clone()).collect(),
            center_of_mass: self.given_center.as_deref().copied(),
        }
    }
}

#[doc(hidden)]
impl Dynamics {
    /// Gives a living body a checked state. One that it has already changes nothing, and wakes nothing.
    pub fn set_body_state(&mut self, colliders: &mut Colliders, id: BodyId, state: BodyState) {
        if self.bodies[id].state() == state {
            return;
        }
        if self.bodies[id].pose != state.pose {
            self.teleport(colliders, id, state.pose);
        }
        self.wake(id);
        self.update(id, |body| {
            body.drop_target();
            body.set_velocities(state.velocity, state.angular_velocity);
            body.rest_time = state.rest_time;
        });
        if state.asleep {
            self.force_sleep(id);
        }
    }

    /// Puts a living body at a sound pose for queries, and tells nobody.
    pub fn show_body_at(&mut self, colliders: &mut Colliders, id: BodyId, pose: Pose) {
        self.bodies[id].place(colliders, pose);
    }
}
