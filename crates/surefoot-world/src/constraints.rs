//! Commands on velocity constraints and joints.
//!
//! Their limits may be infinite and a recording's numbers may not, so it is the checked form that is recorded.

use surefoot_core::{ConstraintId, JointId, Result};
use surefoot_dynamics::{ConstraintDef, JointChange, JointDef};

use crate::{Command, World};

impl World {
    /// Adds a one-dimensional velocity constraint, which lasts until it or one of its bodies is destroyed.
    pub fn create_constraint(&mut self, def: ConstraintDef) -> Result<ConstraintId> {
        let result = self.view.dynamics.create_constraint(def);
        self.conclude(result, || Command::CreateConstraint { def: def.checked().unwrap_or(def) })
    }

    /// Gives a constraint another target, limits or bodies.
    pub fn set_constraint(&mut self, constraint: ConstraintId, def: ConstraintDef) -> Result<()> {
        let result = self.view.dynamics.set_constraint(constraint, def);
        self.conclude(result, || Command::SetConstraint { constraint, def: def.checked().unwrap_or(def) })
    }

    /// Removes a constraint.
    pub fn destroy_constraint(&mut self, constraint: ConstraintId) -> Result<()> {
        let result = self.view.dynamics.destroy_constraint(constraint);
        self.conclude(result, || Command::DestroyConstraint { constraint })
    }

    /// Adds a constraint for the next step only, and allocates nothing. After that step,
    /// [`step_constraint_force`](crate::View::step_constraint_force) takes the index that it returns.
    pub fn add_step_constraint(&mut self, def: ConstraintDef) -> Result<usize> {
        let result = self.view.dynamics.add_step_constraint(def);
        self.conclude(result, || Command::AddStepConstraint { def: def.checked().unwrap_or(def) })
    }

    /// Joins two bodies, or a body and the world, as they stand now.
    pub fn create_joint(&mut self, def: JointDef) -> Result<JointId> {
        let result = self.view.dynamics.create_joint(def);
        self.conclude(result, || Command::CreateJoint { def: def.checked().unwrap_or(def) })
    }

    /// Changes a joint's limits or its motor.
    pub fn change_joint(&mut self, joint: JointId, change: JointChange) -> Result<()> {
        let result = self.view.dynamics.change_joint(joint, change);
        self.conclude(result, || Command::ChangeJoint { joint, change: change.checked().unwrap_or(change) })
    }

    /// Removes a joint.
    pub fn destroy_joint(&mut self, joint: JointId) -> Result<()> {
        let result = self.view.dynamics.destroy_joint(joint);
        self.conclude(result, || Command::DestroyJoint { joint })
    }
}
