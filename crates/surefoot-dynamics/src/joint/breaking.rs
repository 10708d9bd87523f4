//! What a step does with joints once their bodies have moved: it counts hinges' turns, and breaks the overloaded.

use surefoot_core::{BodyId, JointId, Result};
use surefoot_math::Vec3;

use super::{Joint, JointKind, unwrapped};
use crate::Dynamics;

/// A joint bore more than it could in a step, and is gone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBreak {
    /// Its id, which is now stale.
    pub joint: JointId,
    /// The body that it held.
    pub body: BodyId,
    /// What it held that to, unless it was the world.
    pub other: Option<BodyId>,
    /// The key that it was made with.
    pub key: Option<u64>,
    /// The host's own number.
    pub user_data: u64,
    /// Its mean force on `body` in that step, in newtons.
    pub force: Vec3,
    /// Its mean torque on `body` about the anchor, in newton metres.
    pub torque: Vec3,
}

impl Joint {
    fn counts_turns(&self) -> bool {
        self.def.kind == JointKind::Hinge && self.def.limits.is_none()
    }

    fn is_overloaded(&self) -> bool {
        let is_above = |most: Option<f64>, load: Vec3| most.is_some_and(|most| load.length() > most);
        is_above(self.def.break_force, self.force) || is_above(self.def.break_torque, self.torque)
    }

    /// Whether [`Dynamics::settle_joints`] has anything to do for it.
    #[inline]
    pub(crate) fn needs_settling(&self) -> bool {
        self.counts_turns() || self.is_overloaded()
    }
}

impl Dynamics {
    pub(crate) fn settle_joints(&mut self, ids: &mut [JointId], breaks: &mut Vec<JointBreak>) -> Result<()> {
        breaks.clear();
        ids.sort_unstable();
        for &id in ids.iter() {
            let (joint, def) = (&self.joints[id], self.joints[id].def);
            if joint.is_overloaded() {
                let (body, other, key, user_data) = (def.body, def.other, def.key, def.user_data);
                breaks.push(JointBreak {
                    joint: id,
                    body,
                    other,
                    key,
                    user_data,
                    force: joint.force,
                    torque: joint.torque,
                });
                self.destroy_joint(id)?;
                continue;
            }
            let [own, other] = self.frames_of(joint).map(|frame| frame.rotation);
            let spin =
                |body: Option<BodyId>| body.map_or(Vec3::ZERO, |body| self.bodies[body].angular_velocity);
            let guess =
                joint.angle + (spin(Some(def.body)) - spin(def.other)).dot(other * Vec3::X) * self.last_dt;
            self.joints[id].angle = unwrapped((other.inverse() * own).twist_angle(Vec3::X), guess);
        }
        Ok(())
    }
}
