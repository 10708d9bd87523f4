//! Bodies, and the commands that make, change and destroy them.

mod change;
pub(crate) mod def;
mod mass;
mod state;
mod store;

pub use change::BodyChange;
pub use def::{BodyDef, BodyType, Locks};
pub(crate) use mass::MassData;
use smallvec::SmallVec;
pub use state::BodyState;
use surefoot_core::internal::CloneFields;
use surefoot_core::{BodyId, ColliderId, ConstraintId, JointId, State, limits};
use surefoot_math::{Mat3, Pose, Quat, Vec3};

use crate::link::Link;
use crate::sleep::IslandLink;

/// What sets a kinematic body's velocity.
#[derive(Clone, Copy, Debug, PartialEq, State)]
pub(crate) enum Drive {
    /// The host does.
    #[state(tag = 0)]
    Velocity,
    /// A pose to reach in the next step.
    #[state(tag = 1)]
    Target(Pose),
    /// The last step reached a target, and the next one stops the body.
    #[state(tag = 2)]
    Arrived,
    /// Its owner places it between steps. Contacts see its velocity, which no step integrates, and it does not
    /// collide with the body that it `passes`.
    #[state(tag = 3)]
    Placed { passes: Option<BodyId> },
}

/// A body as it is now.
#[derive(CloneFields, Debug, State)]
pub struct Body {
    pub(crate) body_type: BodyType,
    pub(crate) pose: Pose,
    pub(crate) velocity: Vec3,
    pub(crate) angular_velocity: Vec3,
    /// To act throughout the next step.
    #[state(sparse)]
    pub(crate) force: Vec3,
    #[state(sparse)]
    pub(crate) torque: Vec3,
    pub(crate) given_mass: Option<f64>,
    /// It is boxed because few have one, and every snapshot copies the body.
    #[state(since = 2)]
    pub(crate) given_center: Option<Box<Vec3>>,
    pub(crate) mass_data: MassData,
    pub(crate) linear_damping: f64,
    pub(crate) angular_damping: f64,
    pub(crate) gravity_scale: f64,
    pub(crate) locks: Locks,
    pub(crate) can_sleep: bool,
    pub(crate) enabled: bool,
    pub(crate) user_data: u64,
    pub(crate) key: Option<u64>,
    pub(crate) colliders: SmallVec<[ColliderId; 4]>,
    pub(crate) links: SmallVec<[Link; 4]>,
    pub(crate) drive: Drive,
    /// How long it has been at rest, in seconds.
    pub(crate) rest_time: f64,
    /// How far any point of it has moved since it last searched for neighbours, up to `MAX_STRAY`.
    pub(crate) strayed: f64,
    /// Whether geometry on or near it has changed since the last step, so that its contacts are out of date.
    pub(crate) disturbed: bool,
    pub(crate) island: Option<IslandLink>,
}

impl Body {
    /// What moves it.
    #[inline]
    pub fn body_type(&self) -> BodyType {
        self.body_type
    }

    /// Where its origin is, and how it is turned.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Where its origin is.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.pose.position
    }

    /// How it is turned.
    #[inline]
    pub fn rotation(&self) -> Quat {
        self.pose.rotation
    }

    /// The velocity of its centre of mass. After a step to a target, it is the velocity of that move.
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// In radians a second, about the world's axes.
    #[inline]
    pub fn angular_velocity(&self) -> Vec3 {
        self.angular_velocity
    }

    /// The velocity of the body at a point in the world.
    #[inline]
    pub fn velocity_at(&self, point: impl Into<Vec3>) -> Vec3 {
        self.velocity + self.angular_velocity.cross(self.arm_to(point.into()))
    }

    /// In kilograms, or 0 unless it is dynamic.
    #[inline]
    pub fn mass(&self) -> f64 {
        self.mass_data.mass
    }

    /// In the world. It is the body's origin unless the body is dynamic.
    #[inline]
    pub fn center_of_mass(&self) -> Vec3 {
        self.pose * self.mass_data.center
    }

    /// The speed that a point in the world gains along a unit `direction` from a unit impulse there along it.
    /// It allows for locks, and is 0 unless the body is dynamic.
    pub fn inverse_mass_at(&self, point: impl Into<Vec3>, direction: impl Into<Vec3>) -> f64 {
        let direction = direction.into();
        let lever = self.arm_to(point.into()).cross(direction);
        direction.dot(self.inverse_mass() * direction) + lever.dot(self.inverse_inertia() * lever)
    }

    /// The spin gained from a unit angular impulse, about the world's axes. It allows for locks, and is zero
    /// unless the body is dynamic.
    #[inline]
    pub fn inverse_inertia(&self) -> Mat3 {
        let axes = Mat3::from(self.pose.rotation);
        let mut inverse = axes * self.mass_data.inverse_inertia * axes.transpose();
        if self.locks.rotation == [false; 3] {
            return inverse;
        }
        // A lock answers with whatever torque stops the turn about its axis, and that acts on the others too.
        for axis in (0..3).filter(|&axis| self.locks.rotation[axis]) {
            let column = inverse * Vec3::AXES[axis];
            let reduced = inverse - Mat3::outer(column, column / column[axis]);
            inverse = if MassData::is_bounded(&reduced) { reduced } else { inverse };
        }
        let free = Mat3::from_diagonal(unlocked(self.locks.rotation, Vec3::splat(1.0)));
        free * inverse * free
    }

    /// Its colliders, in the order in which they were added.
    #[inline]
    pub fn colliders(&self) -> &[ColliderId] {
        &self.colliders
    }

    /// The joints that hold it.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        self.links.iter().filter_map(|link| if let Link::Joint(id) = *link { Some(id) } else { None })
    }

    /// The lasting constraints that act on it.
    pub fn constraints(&self) -> impl Iterator<Item = ConstraintId> {
        self.links.iter().filter_map(|link| if let Link::Constraint(id) = *link { Some(id) } else { None })
    }

    /// The rate at which its velocity dies away, per second.
    pub fn linear_damping(&self) -> f64 {
        self.linear_damping
    }

    /// The rate at which its spin dies away, per second.
    pub fn angular_damping(&self) -> f64 {
        self.angular_damping
    }

    /// The factor on gravity.
    pub fn gravity_scale(&self) -> f64 {
        self.gravity_scale
    }

    /// The ways in which it cannot move.
    pub fn locks(&self) -> Locks {
        self.locks
    }

    /// The pose that a kinematic body will reach in the next step, if it was given one.
    pub fn target(&self) -> Option<Pose> {
        if let Drive::Target(pose) = self.drive { Some(pose) } else { None }
    }

    /// Whether it may fall asleep.
    pub fn can_sleep(&self) -> bool {
        self.can_sleep
    }

    /// Whether it is a dynamic body that has come to rest and costs a step nothing.
    #[inline]
    pub fn is_sleeping(&self) -> bool {
        self.island.is_some()
    }

    /// Whether it is simulated and seen.
    #[inline]
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Whether it is the body of a kinematic character.
    #[inline]
    pub fn is_character(&self) -> bool {
        matches!(self.drive, Drive::Placed { .. })
    }

    /// The key that it was made with.
    #[inline]
    pub fn key(&self) -> Option<u64> {
        self.key
    }

    /// The host's own number.
    #[inline]
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    #[inline]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.body_type == BodyType::Dynamic
    }

    /// Whether the next step has to move it, and so whether it belongs in the awake list.
    pub(crate) fn is_awake(&self) -> bool {
        self.enabled
            && match self.drive {
                _ if self.is_dynamic() => self.island.is_none(),
                Drive::Velocity => self.velocity != Vec3::ZERO || self.angular_velocity != Vec3::ZERO,
                Drive::Target(_) | Drive::Arrived => true,
                Drive::Placed { .. } => false,
            }
    }

    /// From the centre of mass to a point in the world.
    #[inline]
    pub(crate) fn arm_to(&self, point: Vec3) -> Vec3 {
        (point - self.pose.position) - self.pose.rotation * self.mass_data.center
    }

    /// Along each of the world's axes.
    pub(crate) fn inverse_mass(&self) -> Vec3 {
        let inverse = if self.is_dynamic() { 1.0 / self.mass_data.mass } else { 0.0 };
        unlocked(self.locks.translation, Vec3::splat(inverse))
    }

    /// Sets the velocities, less what its type, its locks and the speed limits forbid.
    pub(crate) fn set_velocities(&mut self, linear: Vec3, angular: Vec3) {
        let locks = match self.body_type {
            BodyType::Static => Locks::ALL,
            BodyType::Kinematic => Locks::NONE,
            BodyType::Dynamic => self.locks,
        };
        self.velocity = capped(unlocked(locks.translation, linear), limits::MAX_SPEED);
        self.angular_velocity = capped(unlocked(locks.rotation, angular), limits::MAX_ANGULAR_SPEED);
    }
}

#[inline]
pub(crate) fn unlocked(locked: [bool; 3], vector: Vec3) -> Vec3 {
    let keep = |axis: usize| if locked[axis] { 0.0 } else { vector[axis] };
    Vec3::new(keep(0), keep(1), keep(2))
}

/// No longer than `limit`, not even by rounding, and zero in place of anything that is not finite.
#[inline]
pub(crate) fn capped(vector: Vec3, limit: f64) -> Vec3 {
    if vector.length_squared() <= limit * limit {
        return vector;
    }
    within(vector.normalize_or_zero() * limit, limit)
}

/// No further than `limit` along any axis.
#[inline]
pub(crate) fn within(vector: Vec3, limit: f64) -> Vec3 {
    vector.max(Vec3::splat(-limit)).min(Vec3::splat(limit))
}
