//! One-dimensional velocity constraints: the rows of which the solver is made.

use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{BodyId, ConstraintId, Result, State, limits};
use surefoot_math::{Vec3, clamp};

use crate::Dynamics;
use crate::link::{Ends, Link};

/// Which velocity a constraint acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, State)]
#[non_exhaustive]
pub enum ConstraintKind {
    /// That of one anchor past the other along the axis, with a force.
    #[state(tag = 0)]
    Linear,
    /// The spin of one body past the other about the axis, with a torque.
    #[state(tag = 1)]
    Angular,
}

/// Describes a row that drives the velocity of `body` relative to `other` toward a target, along one axis.
///
/// A positive force pushes `body` along the axis, and `other` the opposite way. The anchors and the axis turn
/// with their bodies in every substep. A row knows no positions: it does not undo drift.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub struct ConstraintDef {
    /// Linear or angular.
    pub kind: ConstraintKind,
    /// The body that is driven.
    pub body: BodyId,
    /// The body that takes the reaction, or by default the world.
    pub other: Option<BodyId>,
    /// Where a linear row acts on `body`, in that body's frame.
    pub anchor: Vec3,
    /// Where a linear row acts on `other`, in that body's frame.
    pub other_anchor: Vec3,
    /// The direction, in the frame of `other`, or in the world without one.
    pub axis: Vec3,
    /// In metres or radians a second, 0 by default.
    pub target_velocity: f64,
    /// The least force or torque, with its sign. Unlimited by default; at 0 the row only pushes.
    pub min_force: f64,
    /// The greatest force or torque, with its sign. Unlimited by default.
    pub max_force: f64,
    /// The solver's first guess at the force. For a row that is added anew in each step, last step's force
    /// makes it converge sooner.
    pub warm_force: f64,
}

impl ConstraintDef {
    /// A row that stops a body's origin from moving along an axis of the world, with any force.
    pub fn linear(body: BodyId, axis: impl Into<Vec3>) -> Self {
        Self {
            kind: ConstraintKind::Linear,
            body,
            other: None,
            anchor: Vec3::ZERO,
            other_anchor: Vec3::ZERO,
            axis: axis.into(),
            target_velocity: 0.0,
            min_force: -limits::MAX_FORCE,
            max_force: limits::MAX_FORCE,
            warm_force: 0.0,
        }
    }

    /// A row that stops a body from turning about an axis of the world, with any torque.
    pub fn angular(body: BodyId, axis: impl Into<Vec3>) -> Self {
        Self { kind: ConstraintKind::Angular, ..Self::linear(body, axis) }
    }

    /// Lets it use up to `force` either way.
    #[must_use]
    pub fn with_force_limit(self, force: f64) -> Self {
        Self { min_force: -force, max_force: force, ..self }
    }

    surefoot_core::setters! {
        with_other => other: some BodyId,
        with_anchor => anchor: into Vec3,
        with_other_anchor => other_anchor: into Vec3,
        with_target_velocity => target_velocity: f64,
        with_min_force => min_force: f64,
        with_max_force => max_force: f64,
        with_warm_force => warm_force: f64,
    }

    /// This definition with a unit axis and finite forces, if every field is sound.
    #[doc(hidden)]
    pub fn checked(mut self) -> Result<Self> {
        self.ends().check_distinct()?;
        check::position("anchor", self.anchor)?;
        check::position("other_anchor", self.other_anchor)?;
        self.axis = check::direction("axis", self.axis)?;
        check_target_velocity(self.target_velocity)?;
        self.max_force = force_limit("max_force", self.max_force)?;
        self.min_force = force_limit("min_force", self.min_force)?;
        check::that("min_force", self.min_force, self.min_force <= self.max_force, "at most max_force")?;
        self.warm_force = force_limit("warm_force", check::finite("warm_force", self.warm_force)?)?;
        Ok(self)
    }

    pub(crate) fn ends(&self) -> Ends {
        Ends(self.body, self.other)
    }
}

pub(crate) fn check_target_velocity(velocity: f64) -> Result<()> {
    check::within("target_velocity", velocity, -limits::MAX_SPEED, limits::MAX_SPEED).map(drop)
}

/// A limit on a force may be infinite, which is kept as the greatest force there is.
pub(crate) fn force_limit(field: &'static str, force: f64) -> Result<f64> {
    if force.is_nan() {
        return check::finite(field, force);
    }
    Ok(clamp(force, -limits::MAX_FORCE, limits::MAX_FORCE))
}

/// A lasting constraint as it is now.
#[derive(Clone, Debug, State)]
pub struct Constraint {
    pub(crate) def: ConstraintDef,
    pub(crate) force: f64,
    /// The force in the last substep.
    pub(crate) warm_force: f64,
}

impl Constraint {
    /// Its bodies, axis, target and limits.
    pub fn def(&self) -> &ConstraintDef {
        &self.def
    }

    /// The mean force or torque on its `body` along the axis, in the last step that solved it.
    pub fn force(&self) -> f64 {
        self.force
    }
}

impl Dynamics {
    /// Adds a constraint that lasts until it or one of its bodies is destroyed.
    pub fn create_constraint(&mut self, def: ConstraintDef) -> Result<ConstraintId> {
        let def = self.checked_constraint(def)?;
        self.constraints.check_room(1)?;
        let id = self.constraints.insert(Constraint { def, force: 0.0, warm_force: def.warm_force });
        self.attach_link(Link::Constraint(id));
        Ok(id)
    }

    /// Gives a constraint another definition. The solver starts from the force that it was using.
    pub fn set_constraint(&mut self, id: ConstraintId, def: ConstraintDef) -> Result<()> {
        self.constraints.get(id)?;
        let def = self.checked_constraint(def)?;
        self.detach_link(Link::Constraint(id));
        self.constraints[id].def = def;
        self.attach_link(Link::Constraint(id));
        Ok(())
    }

    /// Removes a constraint, and wakes its bodies.
    pub fn destroy_constraint(&mut self, id: ConstraintId) -> Result<()> {
        self.constraints.get(id)?;
        self.detach_link(Link::Constraint(id));
        self.constraints.remove(id).map(drop)
    }

    /// A lasting constraint, unless its id is stale.
    pub fn constraint(&self, id: ConstraintId) -> Result<&Constraint> {
        self.constraints.get(id)
    }

    /// Every lasting constraint, in the order of the ids' indices.
    pub fn constraints(&self) -> impl Iterator<Item = (ConstraintId, &Constraint)> {
        self.constraints.iter()
    }

    /// Adds a constraint for the next step only, and wakes its bodies if they sleep. Those between the same
    /// bodies are solved after the lasting ones, in the order in which they were added. The index is for
    /// [`step_constraint_force`](Self::step_constraint_force).
    pub fn add_step_constraint(&mut self, def: ConstraintDef) -> Result<usize> {
        let (def, index) = (self.checked_constraint(def)?, self.step_constraints.len());
        check::count("step_constraints", index + 1, limits::MAX_OBJECTS)?;
        self.wake_sleeping(def.ends());
        self.step_constraints.push(def);
        Ok(index)
    }

    /// The constraints that were added for the next step.
    pub fn step_constraints(&self) -> &[ConstraintDef] {
        &self.step_constraints
    }

    /// The mean force or torque of the row that had this index in the last step, if there was one.
    pub fn step_constraint_force(&self, index: usize) -> Option<f64> {
        self.step_forces.get(index).copied()
    }

    fn checked_constraint(&self, def: ConstraintDef) -> Result<ConstraintDef> {
        self.check_alive(def.ends())?;
        def.checked()
    }
}
