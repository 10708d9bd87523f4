//! Velocity constraints and joints: the commands, and what can be read of them.
//!
//! Their limits may be infinite and a recording's numbers may not, so it is the checked form that is recorded.

use surefoot_core::{ConstraintId, JointId, Result};
use surefoot_dynamics::{Constraint, ConstraintDef, Joint, JointChange, JointDef, JointReading};

use crate::{Command, View, World};

impl World {
    /// Adds a one-dimensional velocity constraint, which lasts until it or one of its bodies is destroyed.
    pub fn create_constraint(&mut self, def: ConstraintDef) -> Result<ConstraintId> {
        let result = self.edit(|view| view.dynamics.create_constraint(def));
        self.conclude(result, || Command::CreateConstraint { def: def.checked().unwrap_or(def) })
    }

    /// Gives a constraint another target, limits or bodies.
    pub fn set_constraint(&mut self, constraint: ConstraintId, def: ConstraintDef) -> Result<()> {
        let result = self.edit(|view| view.dynamics.set_constraint(constraint, def));
        self.conclude(result, || Command::SetConstraint { constraint, def: def.checked().unwrap_or(def) })
    }

    /// Removes a constraint.
    pub fn destroy_constraint(&mut self, constraint: ConstraintId) -> Result<()> {
        let result = self.edit(|view| view.dynamics.destroy_constraint(constraint));
        self.conclude(result, || Command::DestroyConstraint { constraint })
    }

    /// Adds a constraint for the next step only, and allocates nothing. After that step,
    /// [`step_constraint_force`](crate::View::step_constraint_force) takes the index that it returns.
    pub fn add_step_constraint(&mut self, def: ConstraintDef) -> Result<usize> {
        let result = self.edit(|view| view.dynamics.add_step_constraint(def));
        self.conclude(result, || Command::AddStepConstraint { def: def.checked().unwrap_or(def) })
    }

    /// Joins two bodies, or a body and the world, as they stand now.
    pub fn create_joint(&mut self, def: JointDef) -> Result<JointId> {
        let result = self.edit(|view| view.dynamics.create_joint(def));
        self.conclude(result, || Command::CreateJoint { def: def.checked().unwrap_or(def) })
    }

    /// Changes a joint's limits, motor, spring or strength.
    pub fn change_joint(&mut self, joint: JointId, change: JointChange) -> Result<()> {
        let result = self.edit(|view| view.dynamics.change_joint(joint, change));
        self.conclude(result, || Command::ChangeJoint { joint, change: change.checked().unwrap_or(change) })
    }

    /// Removes a joint.
    pub fn destroy_joint(&mut self, joint: JointId) -> Result<()> {
        let result = self.edit(|view| view.dynamics.destroy_joint(joint));
        self.conclude(result, || Command::DestroyJoint { joint })
    }
}

impl View {
    /// A lasting constraint, unless its id is stale.
    pub fn constraint(&self, id: ConstraintId) -> Result<&Constraint> {
        self.dynamics.constraint(id)
    }

    /// The force of the one-step constraint that had this index in the last step.
    pub fn step_constraint_force(&self, index: usize) -> Option<f64> {
        self.dynamics.step_constraint_force(index)
    }

    /// A joint, unless its id is stale.
    pub fn joint(&self, id: JointId) -> Result<&Joint> {
        self.dynamics.joint(id)
    }

    /// Where a joint's anchors are now, and its angle or its length.
    pub fn read_joint(&self, id: JointId) -> Result<JointReading> {
        self.dynamics.read_joint(id)
    }

    /// The joint that has a key.
    pub fn find_joint(&self, key: u64) -> Option<JointId> {
        self.dynamics.find_joint(key)
    }
}
