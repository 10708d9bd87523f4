//! What joints and constraints have in common: they tie a body to another, or to the world.

use surefoot_core::{BodyId, ConstraintId, Error, JointId, Result, State};

use crate::Dynamics;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
pub(crate) enum Link {
    #[state(tag = 0)]
    Joint(JointId),
    #[state(tag = 1)]
    Constraint(ConstraintId),
}

/// A link's body, and its other body unless that is the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ends(pub BodyId, pub Option<BodyId>);

impl Ends {
    pub fn iter(self) -> impl Iterator<Item = BodyId> {
        // A chain would copy the payload of a `None`, and valgrind reports the branch that LLVM then makes on it.
        [self.0, self.1.unwrap_or(self.0)].into_iter().take(1 + usize::from(self.1.is_some()))
    }

    pub fn check_distinct(self) -> Result<()> {
        if self.1 == Some(self.0) {
            return Err(Error::invalid(
                "other",
                format_args!("is {}, which cannot be tied to itself", self.0),
            ));
        }
        Ok(())
    }
}

impl Dynamics {
    #[inline]
    pub(crate) fn ends(&self, link: Link) -> Ends {
        match link {
            Link::Joint(id) => self.joints[id].def().ends(),
            Link::Constraint(id) => self.constraints[id].def().ends(),
        }
    }

    pub(crate) fn check_alive(&self, ends: Ends) -> Result<()> {
        ends.iter().try_for_each(|id| self.bodies.get(id).map(drop))
    }

    pub(crate) fn wake_ends(&mut self, ends: Ends) {
        ends.iter().for_each(|id| self.wake(id));
    }

    pub(crate) fn attach_link(&mut self, link: Link) {
        for id in self.ends(link).iter() {
            self.wake(id);
            self.bodies[id].links.push(link);
        }
    }

    pub(crate) fn detach_link(&mut self, link: Link) {
        for id in self.ends(link).iter() {
            self.wake(id);
            self.bodies[id].links.retain(|other| *other != link);
        }
    }

    pub(crate) fn destroy_link(&mut self, link: Link) -> Result<()> {
        match link {
            Link::Joint(id) => self.destroy_joint(id),
            Link::Constraint(id) => self.destroy_constraint(id),
        }
    }
}
