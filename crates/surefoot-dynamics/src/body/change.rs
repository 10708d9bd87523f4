use serde::{Deserialize, Serialize};
use surefoot_collision::Colliders;
use surefoot_core::internal::check;
use surefoot_core::{BodyId, Error, ErrorKind, Result, State, limits};
use surefoot_math::{Pose, Vec3};

use super::{Body, BodyType, Drive, Locks, def, within};
use crate::Dynamics;

/// One change to a body. Points and vectors are in the world.
///
/// Forces act throughout the next step, and impulses at once. Both wake the body, unless they are zero, and
/// neither does anything to a body that is disabled or not dynamic.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub enum BodyChange {
    /// Puts it somewhere else at once, with the velocity that it has.
    #[state(tag = 0)]
    Teleport(Pose),
    /// Has a kinematic body reach a pose in the next step, pushing what is in its way, and then stay there.
    #[state(tag = 1)]
    Target(Pose),
    /// Sets the velocity of its centre of mass.
    #[state(tag = 2)]
    Velocity(Vec3),
    /// Sets its spin.
    #[state(tag = 3)]
    AngularVelocity(Vec3),
    /// Adds a force.
    #[state(tag = 4)]
    Force {
        /// In newtons.
        force: Vec3,
        /// Where it acts, or else at the centre of mass.
        point: Option<Vec3>,
    },
    /// Adds a torque.
    #[state(tag = 5)]
    Torque(Vec3),
    /// Gives it an impulse.
    #[state(tag = 6)]
    Impulse {
        /// In newton seconds.
        impulse: Vec3,
        /// Where it acts, or else at the centre of mass.
        point: Option<Vec3>,
    },
    /// Gives it an angular impulse.
    #[state(tag = 7)]
    AngularImpulse(Vec3),
    /// Changes what moves it. It keeps its velocity, unless it becomes static.
    #[state(tag = 8)]
    Type(BodyType),
    /// Sets its mass, or has that follow from its colliders.
    #[state(tag = 9)]
    Mass(Option<f64>),
    /// Sets the rates at which its motion dies away.
    #[state(tag = 10)]
    Damping {
        /// For its velocity, per second.
        linear: f64,
        /// For its spin, per second.
        angular: f64,
    },
    /// Sets the factor on gravity.
    #[state(tag = 11)]
    GravityScale(f64),
    /// Sets the ways in which it cannot move.
    #[state(tag = 12)]
    Locks(Locks),
    /// Lets it fall asleep, or keeps it awake.
    #[state(tag = 13)]
    CanSleep(bool),
    /// A disabled body keeps its id and its state, and is neither simulated nor seen.
    #[state(tag = 14)]
    Enabled(bool),
    /// Sets the host's own number.
    #[state(tag = 15)]
    UserData(u64),
    /// Wakes it, with all that fell asleep with it.
    #[state(tag = 16)]
    Wake,
    /// Stops a dynamic body that may sleep, and puts it to sleep until something awake touches it.
    #[state(tag = 17)]
    Sleep,
    /// Sets its centre of mass in its own frame, or has that follow from its colliders.
    #[state(tag = 18)]
    CenterOfMass(Option<Vec3>),
}

impl BodyChange {
    /// This change with unit rotations, if its numbers are sound.
    #[doc(hidden)]
    pub fn checked(self) -> Result<Self> {
        let load = |field, load: Vec3, point: Option<Vec3>| {
            check::vector(field, load, limits::MAX_FORCE)?;
            check::position("point", point.unwrap_or_default()).map(drop)
        };
        match self {
            Self::Teleport(pose) => return check::pose(pose).map(Self::Teleport),
            Self::Target(pose) => return check::pose(pose).map(Self::Target),
            Self::Velocity(velocity) => def::check_velocity(velocity)?,
            Self::AngularVelocity(velocity) => def::check_angular_velocity(velocity)?,
            Self::Force { force, point } => load("force", force, point)?,
            Self::Torque(torque) => load("torque", torque, None)?,
            Self::Impulse { impulse, point } => load("impulse", impulse, point)?,
            Self::AngularImpulse(impulse) => load("angular_impulse", impulse, None)?,
            Self::Mass(mass) => def::check_mass(mass)?,
            Self::CenterOfMass(center) => def::check_center(center)?,
            Self::Damping { linear, angular } => def::check_damping(linear, angular)?,
            Self::GravityScale(scale) => def::check_gravity_scale(scale)?,
            Self::Type(_) | Self::Locks(_) | Self::CanSleep(_) | Self::Enabled(_) | Self::UserData(_) => {}
            Self::Wake | Self::Sleep => {}
        }
        Ok(self)
    }

    fn check_fits(self, body: &Body, colliders: &Colliders) -> Result<()> {
        let refuse = |field, problem| Err(Error::new(ErrorKind::State, field, problem));
        let is_static = body.body_type == BodyType::Static;
        match self {
            Self::Target(_) | Self::Velocity(_) | Self::AngularVelocity(_) | Self::Type(_)
                if body.is_character() =>
            {
                refuse("body", "is a kinematic character's, which only its own moves can move")
            }
            Self::Target(_) if body.body_type != BodyType::Kinematic => {
                refuse("target", "can be set only on a kinematic body")
            }
            Self::Velocity(_) if is_static => refuse("velocity", "cannot be set on a static body"),
            Self::AngularVelocity(_) if is_static => {
                refuse("angular_velocity", "cannot be set on a static body")
            }
            Self::Type(new) => {
                body.colliders.iter().try_for_each(|&id| new.check_shape(colliders[id].shape()))
            }
            _ => Ok(()),
        }
    }
}

impl Body {
    /// Takes a kinematic body off its target, and ends the motion that brought it to the last one.
    pub(super) fn drop_target(&mut self) {
        if matches!(self.drive, Drive::Target(_) | Drive::Arrived) {
            self.drive = Drive::Velocity;
            self.set_velocities(Vec3::ZERO, Vec3::ZERO);
        }
    }

    fn add_force(&mut self, force: Vec3, torque: Vec3) {
        self.force = within(self.force + force, limits::MAX_FORCE);
        self.torque = within(self.torque + torque, limits::MAX_FORCE);
    }

    fn add_impulse(&mut self, linear: Vec3, angular: Vec3) {
        let spin = self.angular_velocity + self.inverse_inertia() * angular;
        self.set_velocities(self.velocity + self.inverse_mass() * linear, spin);
    }
}

impl Dynamics {
    /// Changes a body, and wakes whatever that affects.
    pub fn change_body(&mut self, colliders: &mut Colliders, id: BodyId, change: BodyChange) -> Result<()> {
        let (body, change) = (self.bodies.get(id)?, change.checked()?);
        change.check_fits(body, colliders)?;
        let moment = |load, point: Option<Vec3>| point.map_or(Vec3::ZERO, |at| body.arm_to(at).cross(load));
        match change {
            BodyChange::Teleport(pose) => self.teleport(colliders, id, pose),
            BodyChange::Target(pose) => self.update(id, |body| body.drive = Drive::Target(pose)),
            BodyChange::Velocity(velocity) => self.wake_and_update(id, |body| {
                body.drop_target();
                body.set_velocities(velocity, body.angular_velocity);
            }),
            BodyChange::AngularVelocity(spin) => self.wake_and_update(id, |body| {
                body.drop_target();
                body.set_velocities(body.velocity, spin);
            }),
            BodyChange::Force { force, point } => self.load(id, Body::add_force, force, moment(force, point)),
            BodyChange::Torque(torque) => self.load(id, Body::add_force, Vec3::ZERO, torque),
            BodyChange::Impulse { impulse, point } => {
                self.load(id, Body::add_impulse, impulse, moment(impulse, point));
            }
            BodyChange::AngularImpulse(impulse) => self.load(id, Body::add_impulse, Vec3::ZERO, impulse),
            BodyChange::Type(new) if new != body.body_type => self.set_type(colliders, id, new)?,
            BodyChange::Enabled(new) if new != body.enabled => self.set_enabled(colliders, id, new)?,
            BodyChange::Type(_) | BodyChange::Enabled(_) => {}
            BodyChange::Mass(mass) => self.wake_and_update(id, |body| {
                body.given_mass = mass;
                body.update_mass(colliders);
            }),
            BodyChange::CenterOfMass(center) => {
                self.unsettle(id);
                self.update(id, |body| {
                    body.given_center = center.map(Box::new);
                    body.update_mass(colliders);
                });
            }
            BodyChange::Damping { linear, angular } => {
                self.update(id, |body| (body.linear_damping, body.angular_damping) = (linear, angular));
            }
            BodyChange::GravityScale(scale) => self.wake_and_update(id, |body| body.gravity_scale = scale),
            BodyChange::Locks(locks) => self.wake_and_update(id, |body| {
                body.locks = locks;
                body.set_velocities(body.velocity, body.angular_velocity);
            }),
            BodyChange::CanSleep(can_sleep) => self.wake_and_update(id, |body| body.can_sleep = can_sleep),
            BodyChange::UserData(user_data) => self.bodies[id].user_data = user_data,
            BodyChange::Wake => self.wake(id),
            BodyChange::Sleep => self.force_sleep(id),
        }
        Ok(())
    }

    fn wake_and_update(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) {
        self.wake(id);
        self.update(id, change);
    }

    fn load(&mut self, id: BodyId, add: fn(&mut Body, Vec3, Vec3), linear: Vec3, angular: Vec3) {
        let body = &self.bodies[id];
        if body.is_dynamic() && body.enabled && (linear != Vec3::ZERO || angular != Vec3::ZERO) {
            self.wake_and_update(id, |body| add(body, linear, angular));
        }
    }

    pub(super) fn teleport(&mut self, colliders: &mut Colliders, id: BodyId, pose: Pose) {
        self.disturb(colliders, id);
        self.update(id, |body| {
            body.drop_target();
            body.place(colliders, pose);
        });
        self.disturb(colliders, id);
    }

    fn set_type(&mut self, colliders: &mut Colliders, id: BodyId, body_type: BodyType) -> Result<()> {
        self.disturb(colliders, id);
        self.update(id, |body| {
            (body.body_type, body.drive, body.rest_time) = (body_type, Drive::Velocity, 0.0);
            (body.force, body.torque, body.disturbed) = (Vec3::ZERO, Vec3::ZERO, body.is_dynamic());
            body.update_mass(colliders);
        });
        let mut own = self.bodies[id].colliders.iter();
        own.try_for_each(|&collider| colliders.set_mobility(collider, body_type.mobility()))
    }

    fn set_enabled(&mut self, colliders: &mut Colliders, id: BodyId, enabled: bool) -> Result<()> {
        self.disturb(colliders, id);
        self.update(id, |body| body.enabled = enabled);
        self.bodies[id].colliders.iter().try_for_each(|&collider| colliders.set_enabled(collider, enabled))
    }
}
