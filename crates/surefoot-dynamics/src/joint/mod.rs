//! Joints, and the commands that make, change and destroy them.

mod axes;
mod breaking;
mod def;
mod drive;

use std::f64::consts::TAU;

pub(crate) use axes::{Axes, Axis, Coordinate, Goal, JointForces, Spring};
pub use breaking::JointBreak;
pub use def::{JointChange, JointDef, JointFrames, JointKind};
pub use drive::{AxisDrive, JointAxis, JointMotor, JointSpring, SpringTarget};
use surefoot_core::{BodyId, Error, JointId, Result, State};
use surefoot_math::{Pose, Quat, Vec3, atan2};

use crate::Dynamics;
use crate::link::Link;

/// A joint as it is now.
#[derive(Clone, Debug, State)]
pub struct Joint {
    pub(crate) def: JointDef,
    /// In the frames of its body and of the other, with x along the axis.
    pub(crate) frames: [Pose; 2],
    /// How far apart the anchors were when it was made, along the axis if it is a slider.
    pub(crate) length: f64,
    #[state(dropped(rows: [f64; 9], until = 2), since = 2, default = crate::format_1::put_by(rows))]
    pub(crate) forces: JointForces,
    pub(crate) motor_force: f64,
    #[state(since = 2, sparse)]
    pub(crate) force: Vec3,
    #[state(since = 2, sparse)]
    pub(crate) torque: Vec3,
    /// Of a hinge without limits after the last step, whole turns included.
    #[state(since = 2)]
    pub(crate) angle: f64,
    /// Of a general joint's axes, once it has any.
    #[state(since = 2)]
    pub(crate) drives: Option<Box<[AxisDrive; 6]>>,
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

    /// The mean force that it put on its body in the last step that solved it, in newtons.
    pub fn force(&self) -> Vec3 {
        self.force
    }

    /// Likewise the mean torque about its anchor, in newton metres.
    pub fn torque(&self) -> Vec3 {
        self.torque
    }

    /// Its frames in its two bodies.
    pub fn frames(&self) -> JointFrames {
        JointFrames::new(self.frames[0], self.frames[1]).with_length(self.length).with_angle(self.angle)
    }

    /// A definition that makes the same joint, wherever its bodies are. A general joint also needs its [drives](Self::drive).
    pub fn local_def(&self) -> JointDef {
        JointDef { frames: Some(self.frames()), ..self.def }
    }

    /// What acts on one axis of a general joint.
    pub fn drive(&self, axis: JointAxis) -> AxisDrive {
        self.drives.as_ref().map_or_else(AxisDrive::default, |drives| drives[axis as usize])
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
    /// The same with the whole turns of a hinge that has no limits.
    pub total_angle: f64,
    /// How far the body's axis has swung away from the other's, from 0 to π.
    pub swing: f64,
    /// How far the body's anchor is past the other along the axis.
    pub translation: f64,
    /// How far apart the anchors are.
    pub distance: f64,
}

/// An angle, with the whole turns that bring it nearest to another.
#[inline]
pub(crate) fn unwrapped(angle: f64, near: f64) -> f64 {
    if (angle - near).abs() <= 0.5 * TAU { angle } else { angle + TAU * ((near - angle) / TAU).round() }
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

        let JointFrames { body, other, length, angle } =
            def.frames.unwrap_or_else(|| self.frames_at_anchors(&def));
        let unit =
            |frame: Pose| Pose::new(frame.position, frame.rotation.try_normalize().unwrap_or(Quat::IDENTITY));
        let id = self.joints.insert(Joint {
            def,
            frames: [body, other].map(unit),
            length,
            forces: JointForces::default(),
            motor_force: 0.0,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            angle: if def.kind == JointKind::Hinge && def.limits.is_none() { angle } else { 0.0 },
            drives: None,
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
            JointChange::Spring(spring) => def.spring = spring,
            JointChange::TwistLimits(limits) => def.twist_limits = limits,
            JointChange::BreakForce(most) => def.break_force = most,
            JointChange::BreakTorque(most) => def.break_torque = most,
            JointChange::Axis(axis, drive) if def.kind == JointKind::General => {
                let drive = drive.checked(axis)?;
                self.joints[id].drives.get_or_insert_default()[axis as usize] = drive;
            }
            JointChange::Axis(..) => {
                return Err(Error::invalid("axis", "can be driven only on a general joint"));
            }
        }
        self.joints[id].def = def.checked()?;
        if def.limits.is_some() {
            self.joints[id].angle = 0.0;
        }
        self.wake_ends(def.ends());
        Ok(())
    }

    /// A joint, unless its id is stale.
    pub fn joint(&self, id: JointId) -> Result<&Joint> {
        self.joints.get(id)
    }

    /// A joint's anchors in the world, its angle and its translation.
    pub fn read_joint(&self, id: JointId) -> Result<JointReading> {
        let joint = self.joints.get(id)?;
        let [own, other] = self.frames_of(joint);
        let angle = (other.rotation.inverse() * own.rotation).twist_angle(Vec3::X);
        let (axis, gap) = (other.rotation * Vec3::X, own.position - other.position);
        Ok(JointReading {
            anchor: own.position,
            other_anchor: other.position,
            axis,
            angle,
            total_angle: unwrapped(angle, joint.angle),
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

    /// In the world.
    pub(crate) fn frames_of(&self, Joint { def, frames, .. }: &Joint) -> [Pose; 2] {
        [self.pose_of(Some(def.body)) * frames[0], self.pose_of(def.other) * frames[1]]
    }

    fn frames_at_anchors(&self, def: &JointDef) -> JointFrames {
        let (rotation, other_anchor) =
            (Quat::from_rotation_arc(Vec3::X, def.axis), def.other_anchor.unwrap_or(def.anchor));
        let frame = |anchor, body| Pose::new(anchor, rotation).relative_to(self.pose_of(body));
        let gap = def.anchor - other_anchor;
        JointFrames::new(frame(def.anchor, Some(def.body)), frame(other_anchor, def.other))
            .with_length(if def.kind == JointKind::Slider { gap.dot(def.axis) } else { gap.length() })
    }

    pub(crate) fn pose_of(&self, body: Option<BodyId>) -> Pose {
        body.map_or(Pose::IDENTITY, |id| self.bodies[id].pose)
    }
}
