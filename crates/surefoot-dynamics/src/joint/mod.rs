//! Joints, and the commands that make, change and destroy them.

mod axes;
mod def;

pub(crate) use axes::{Axes, Axis, Coordinate, Goal, JointForces};
pub use def::{JointChange, JointDef, JointKind, JointMotor};
use surefoot_core::{BodyId, JointId, Result, State};
use surefoot_math::{Pose, Quat, Vec3, atan2};

use crate::Dynamics;
use crate::link::Link;

/// A joint as it is now.
#[derive(Clone, Debug, State)]
pub struct Joint {
    def: JointDef,
    /// In the frames of its body and of the other, with x along the axis.
    pub(crate) frames: [Pose; 2],
    /// How far apart the anchors were when it was made.
    pub(crate) length: f64,
    #[state(dropped(rows: [f64; 9], until = 2), since = 2, default = crate::format_1::put_by(rows))]
    pub(crate) forces: JointForces,
    pub(crate) motor_force: f64,
}

impl Joint {
    /// Its bodies, limits and motor, with the anchors and the axis as they were when it was made.
    pub fn def(&self) -> &JointDef {
        &self.def
    }

    /// The mean force or torque of its motor, in the last step that solved it.
    pub fn motor_force(&self) -> f64 {
        self.motor_force
    }
}

/// Where a joint is, and how far it has moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointReading {
    /// Where it holds its body, in the world.
    pub anchor: Vec3,
    /// Where it holds the other body, or the world.
    pub other_anchor: Vec3,
    /// Its axis in the world, as the other body carries it.
    pub axis: Vec3,
    /// How far the body has turned about the axis, from −π to π.
    pub angle: f64,
    /// How far the body's axis has swung away from the other's, from 0 to π.
    pub swing: f64,
    /// How far the body's anchor is past the other along the axis.
    pub translation: f64,
    /// How far apart the anchors are.
    pub distance: f64,
}

/// The angle between two unit vectors.
pub(crate) fn angle_between(a: Vec3, b: Vec3) -> f64 {
    atan2(a.cross(b).length(), a.dot(b))
}

impl Dynamics {
    /// Adds a joint that lasts until it or one of its bodies is destroyed.
    pub fn create_joint(&mut self, def: JointDef) -> Result<JointId> {
        self.check_alive(def.ends())?;
        let def = def.checked()?;
        self.joints.check_room(1)?;
        self.joint_keys.check_free(def.key)?;

        let rotation = Quat::from_rotation_arc(Vec3::X, def.axis);
        let other_anchor = def.other_anchor.unwrap_or(def.anchor);
        let frame = |anchor, body| Pose::new(anchor, rotation).relative_to(self.pose_of(body));
        let id = self.joints.insert(Joint {
            def,
            frames: [frame(def.anchor, Some(def.body)), frame(other_anchor, def.other)],
            length: def.anchor.distance(other_anchor),
            forces: JointForces::default(),
            motor_force: 0.0,
        });
        self.joint_keys.insert(def.key, id);
        self.attach_link(Link::Joint(id));
        Ok(id)
    }

    /// Removes a joint, and wakes its bodies.
    pub fn destroy_joint(&mut self, id: JointId) -> Result<()> {
        self.joint_keys.remove(self.joints.get(id)?.def.key);
        self.detach_link(Link::Joint(id));
        self.joints.remove(id).map(drop)
    }

    /// Changes a joint, and wakes its bodies.
    pub fn change_joint(&mut self, id: JointId, change: JointChange) -> Result<()> {
        let mut def = self.joints.get(id)?.def;
        match change {
            JointChange::Limits(limits) => def.limits = limits,
            JointChange::Motor(motor) => def.motor = motor,
            JointChange::CollideConnected(collide) => def.collide_connected = collide,
            JointChange::UserData(user_data) => def.user_data = user_data,
        }
        self.joints[id].def = def.checked()?;
        self.wake_ends(def.ends());
        Ok(())
    }

    /// A joint, unless its id is stale.
    pub fn joint(&self, id: JointId) -> Result<&Joint> {
        self.joints.get(id)
    }

    /// A joint's anchors in the world, its angle and its translation.
    pub fn read_joint(&self, id: JointId) -> Result<JointReading> {
        let Joint { def, frames, .. } = self.joints.get(id)?;
        let (own, other) = (self.pose_of(Some(def.body)) * frames[0], self.pose_of(def.other) * frames[1]);
        let (axis, gap) = (other.rotation * Vec3::X, own.position - other.position);
        Ok(JointReading {
            anchor: own.position,
            other_anchor: other.position,
            axis,
            angle: (other.rotation.inverse() * own.rotation).twist_angle(Vec3::X),
            swing: angle_between(axis, own.rotation * Vec3::X),
            translation: gap.dot(axis),
            distance: gap.length(),
        })
    }

    /// Every joint, in the order of the ids' indices.
    pub fn joints(&self) -> impl Iterator<Item = (JointId, &Joint)> {
        self.joints.iter()
    }

    /// The joint that has a key.
    pub fn find_joint(&self, key: u64) -> Option<JointId> {
        self.joint_keys.find(key)
    }

    pub(crate) fn pose_of(&self, body: Option<BodyId>) -> Pose {
        body.map_or(Pose::IDENTITY, |id| self.bodies[id].pose)
    }
}
