//! Creates, changes and destroys what ties bodies to each other: joints, and lists of those to ignore.

use std::collections::BTreeSet;

use bevy_ecs::entity::Entity;
use surefoot::{
    BodyId, JointChange, JointDef, JointId, JointKind, JointMotor, JointSpring, Pose, Result, State, Vec3,
    View,
};

use super::Bindings;
use crate::ledger::Entry;
use crate::{IgnoredBodies, Joint, Physics};

/// A joint as its component describes it, with its bodies named by key.
#[derive(Clone, Copy, Debug, PartialEq, State)]
pub(crate) struct JointSpec {
    build: Build,
    limits: Option<[f64; 2]>,
    motor: Option<JointMotor>,
    collide_connected: bool,
    spring: Option<JointSpring>,
    twist_limits: Option<[f64; 2]>,
    break_force: Option<f64>,
    break_torque: Option<f64>,
}

/// What the engine cannot change in a joint.
#[derive(Clone, Copy, Debug, PartialEq, State)]
struct Build {
    kind: JointKind,
    body: u64,
    other: Option<u64>,
    anchor: Vec3,
    other_anchor: Option<Vec3>,
    axis: Vec3,
}

impl Bindings {
    /// None while one of the joint's entities has no key.
    pub(super) fn joint_spec(&self, joint: &Joint) -> Option<JointSpec> {
        let &Joint {
            kind,
            limits,
            motor,
            collide_connected,
            spring,
            twist_limits,
            break_force,
            break_torque,
            ..
        } = joint;
        let build = Build {
            kind,
            body: self.key_of(joint.body)?,
            other: joint.other.map_or(Some(None), |other| self.key_of(other).map(Some))?,
            anchor: joint.anchor.into(),
            other_anchor: joint.other_anchor.map(Into::into),
            axis: joint.axis.into(),
        };
        Some(JointSpec {
            build,
            limits,
            motor,
            collide_connected,
            spring,
            twist_limits,
            break_force,
            break_torque,
        })
    }
}

impl JointSpec {
    /// The joint between the bodies as they stand, unless one is not in the world.
    fn def(&self, world: &View) -> Option<JointDef> {
        let find = |key| -> Option<(BodyId, Pose)> {
            let id = world.find_body(key)?;
            Some((id, world.body(id).ok()?.pose()))
        };
        let Build { kind, anchor, other_anchor, axis, .. } = self.build;
        let (body, pose) = find(self.build.body)?;
        let (other, other_pose) = self.build.other.map_or(Some(None), |key| find(key).map(Some))?.unzip();
        let mut def = JointDef::fixed(body, pose * anchor).with_axis(pose.rotation * axis);
        def.other_anchor = other_anchor.map(|anchor| other_pose.unwrap_or(Pose::IDENTITY) * anchor);
        (def.kind, def.other, def.limits, def.motor) = (kind, other, self.limits, self.motor);
        (def.spring, def.twist_limits) = (self.spring, self.twist_limits);
        (def.break_force, def.break_torque) = (self.break_force, self.break_torque);
        Some(def.with_collide_connected(self.collide_connected))
    }
}

impl Physics {
    fn joint_entry(&self, key: u64) -> Option<&Entry<JointId, JointSpec>> {
        self.ledger.joints.get(self.world.find_joint(key)?)
    }

    pub(crate) fn note_broken_joints(&mut self) {
        let entries =
            self.world.broken_joints().iter().filter_map(|event| self.ledger.joints.remove(event.joint));
        self.ledger.broken_joints.extend(entries.map(|entry| (entry.key, entry.record)));
    }

    /// Those that are not in the world yet are taken in once they are.
    pub(super) fn update_ignored(&mut self, key: u64, list: Option<&IgnoredBodies>) -> Result<()> {
        let had_list = if list.is_some() {
            !self.ledger.ignoring.insert(key)
        } else {
            self.ledger.ignoring.remove(&key)
        };
        let Some(body) = self.world.find_body(key).filter(|_| had_list || list.is_some()) else {
            return Ok(());
        };
        let others = list.into_iter().flat_map(|list| &list.0);
        let others = BTreeSet::from_iter(
            others.filter_map(|&other| self.world.find_body(self.bindings.key_of(other)?)),
        );
        if others.iter().eq(self.world.ignored(body)?) {
            Ok(())
        } else {
            self.world.set_ignored(body, Vec::from_iter(others))
        }
    }

    pub(super) fn destroy_joint(&mut self, key: u64) -> Result<()> {
        self.ledger.broken_joints.remove(&key);
        let Some(&Entry { id, .. }) = self.joint_entry(key) else { return Ok(()) };
        self.ledger.joints.remove(id);
        self.world.destroy_joint(id)
    }

    pub(super) fn update_joint(&mut self, entity: Entity, key: u64, joint: &Joint) -> Result<()> {
        let Some(wanted) = self.bindings.joint_spec(joint) else { return self.destroy_joint(key) };
        if self.ledger.broken_joints.get(&key).is_some_and(|broken| broken.build == wanted.build) {
            return Ok(());
        }
        let seen = self.joint_entry(key).map(|entry| (entry.id, entry.record));
        let id = match seen {
            Some((id, seen)) if seen == wanted => id,
            _ => {
                let Some(def) = wanted.def(&self.world) else { return self.destroy_joint(key) };
                // A joint that is refused leaves the old one as it is.
                def.checked()?;
                if let Some((id, _)) = seen.filter(|(_, seen)| seen.build == wanted.build) {
                    self.world.change_joint(id, JointChange::Limits(wanted.limits))?;
                    self.world.change_joint(id, JointChange::Motor(wanted.motor))?;
                    self.world.change_joint(id, JointChange::CollideConnected(wanted.collide_connected))?;
                    self.world.change_joint(id, JointChange::Spring(wanted.spring))?;
                    self.world.change_joint(id, JointChange::TwistLimits(wanted.twist_limits))?;
                    self.world.change_joint(id, JointChange::BreakForce(wanted.break_force))?;
                    self.world.change_joint(id, JointChange::BreakTorque(wanted.break_torque))?;
                    id
                } else {
                    self.destroy_joint(key)?;
                    self.world.create_joint(def.with_key(key))?
                }
            }
        };
        self.ledger.joints.set(Entry { id, key, entity, record: wanted });
        Ok(())
    }
}
