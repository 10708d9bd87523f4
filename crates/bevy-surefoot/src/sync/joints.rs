//! Creates, changes and destroys joints.

use bevy_ecs::entity::Entity;
use surefoot::{
    BodyId, JointChange, JointDef, JointId, JointKind, JointMotor, Pose, Result, State, Vec3, View,
};

use super::Bindings;
use crate::ledger::Entry;
use crate::{Joint, Physics};

/// A joint as its component describes it, with its bodies named by key.
#[derive(Clone, Copy, Debug, PartialEq, State)]
pub(crate) struct JointSpec {
    build: Build,
    limits: Option<[f64; 2]>,
    motor: Option<JointMotor>,
    collide_connected: bool,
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
        let &Joint { kind, limits, motor, collide_connected, .. } = joint;
        let build = Build {
            kind,
            body: self.key_of(joint.body)?,
            other: joint.other.map_or(Some(None), |other| self.key_of(other).map(Some))?,
            anchor: joint.anchor.into(),
            other_anchor: joint.other_anchor.map(Into::into),
            axis: joint.axis.into(),
        };
        Some(JointSpec { build, limits, motor, collide_connected })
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
        Some(def.with_collide_connected(self.collide_connected))
    }
}

impl Physics {
    fn joint_entry(&self, key: u64) -> Option<&Entry<JointId, JointSpec>> {
        self.ledger.joints.get(self.world.find_joint(key)?)
    }

    pub(super) fn destroy_joint(&mut self, key: u64) -> Result<()> {
        let Some(&Entry { id, .. }) = self.joint_entry(key) else { return Ok(()) };
        self.ledger.joints.remove(id);
        self.world.destroy_joint(id)
    }

    pub(super) fn update_joint(&mut self, entity: Entity, key: u64, joint: &Joint) -> Result<()> {
        let Some(wanted) = self.bindings.joint_spec(joint) else { return self.destroy_joint(key) };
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
