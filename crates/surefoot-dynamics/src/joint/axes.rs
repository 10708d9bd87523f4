//! The general joint, of which every named joint and every velocity constraint is a case.

use smallvec::SmallVec;
use surefoot_core::State;
use surefoot_math::{Vec3, clamp};

use super::{Joint, JointKind, JointMotor};
use crate::{ConstraintDef, ConstraintKind};

/// A measure of where the first frame is in the second. A number names an axis of the second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Coordinate {
    Slide(usize),
    Distance,
    /// A part of a turn that stays small.
    Rotation(usize),
    /// A part of the turn from one x axis to the other, which stays small however they twist.
    Tilt(usize),
    /// About the second x axis. It wraps half a turn from `middle`.
    Angle {
        middle: f64,
    },
    /// About the first x axis.
    Twist,
    /// The angle between the x axes.
    Swing,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    /// To keep this value.
    Lock(f64),
    Motor {
        speed: f64,
        forces: [f64; 2],
    },
    LowerLimit,
    UpperLimit,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub coordinate: Coordinate,
    pub goal: Goal,
    pub limits: Option<[f64; 2]>,
}

impl Axis {
    #[inline]
    pub fn is_locked(&self) -> bool {
        matches!(self.goal, Goal::Lock(_))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Axes {
    /// Whether the origins of the frames are held together.
    pub is_pinned: bool,
    /// Locks come first.
    pub rows: SmallVec<[Axis; 8]>,
}

impl Axes {
    #[inline]
    pub fn set_joint(&mut self, joint: &Joint) {
        use Coordinate::{Angle, Distance, Rotation, Slide, Swing, Tilt, Twist};
        let (kind, limits, motor) = (joint.def.kind, joint.def.limits, joint.def.motor);
        // A swing or a distance passes through zero and rises again, so a limit there must not stop it.
        let unsigned =
            limits.map(|[least, most]| [if least > 0.0 { least } else { f64::NEG_INFINITY }, most]);
        self.rows.clear();
        self.is_pinned = matches!(kind, JointKind::Fixed | JointKind::Ball | JointKind::Hinge);
        match kind {
            JointKind::Fixed => self.lock(&[Rotation(0), Rotation(1), Rotation(2)], 0.0),
            JointKind::Ball => {
                self.drive(Twist, motor, None);
                self.drive(Swing, None, unsigned);
            }
            JointKind::Hinge => {
                self.lock(&[Tilt(1), Tilt(2)], 0.0);
                let middle = limits.map_or(0.0, |[least, most]| 0.5 * (least + most));
                self.drive(Angle { middle }, motor, limits);
            }
            JointKind::Slider => {
                self.lock(&[Rotation(0), Rotation(1), Rotation(2), Slide(1), Slide(2)], 0.0);
                self.drive(Slide(0), motor, limits);
            }
            JointKind::Distance if limits.is_none() && motor.is_none() => {
                self.lock(&[Distance], joint.length)
            }
            JointKind::Distance => self.drive(Distance, motor, unsigned),
        }
    }

    /// For frames whose x is the constraint's axis.
    pub fn set_constraint(&mut self, def: &ConstraintDef) {
        let coordinate = match def.kind {
            ConstraintKind::Linear => Coordinate::Slide(0),
            ConstraintKind::Angular => Coordinate::Angle { middle: 0.0 },
        };
        let goal = Goal::Motor { speed: def.target_velocity, forces: [def.min_force, def.max_force] };
        self.is_pinned = false;
        self.rows.clear();
        self.rows.push(Axis { coordinate, goal, limits: None });
    }

    fn lock(&mut self, coordinates: &[Coordinate], value: f64) {
        let lock = |&coordinate| Axis { coordinate, goal: Goal::Lock(value), limits: None };
        self.rows.extend(coordinates.iter().map(lock));
    }

    #[inline]
    fn drive(&mut self, coordinate: Coordinate, motor: Option<JointMotor>, limits: Option<[f64; 2]>) {
        let mut add = |goal| self.rows.push(Axis { coordinate, goal, limits });
        if let Some(JointMotor { target_velocity: speed, max_force }) = motor {
            add(Goal::Motor { speed, forces: [-max_force, max_force] });
        }
        if let Some([least, _]) = limits {
            if least.is_finite() {
                add(Goal::LowerLimit);
            }
            add(Goal::UpperLimit);
        }
    }
}

/// The forces on a joint's body in the last substep, from which the next step starts.
#[derive(Clone, Copy, Debug, Default, State)]
pub(crate) struct JointForces {
    /// What the locks give at the anchor, in the world.
    pub force: Vec3,
    pub torque: Vec3,
    pub motor: f64,
    pub lower: f64,
    /// It is never positive.
    pub upper: f64,
    /// Whether the load is too great for the joint to be solved by itself.
    pub is_strained: bool,
}

impl JointForces {
    #[inline]
    pub fn of(&self, goal: Goal) -> f64 {
        match goal {
            Goal::Lock(_) => 0.0,
            Goal::Motor { forces: [least, most], .. } => clamp(self.motor, least, most),
            Goal::LowerLimit => self.lower,
            Goal::UpperLimit => self.upper,
        }
    }

    #[inline]
    pub fn set(&mut self, goal: Goal, force: f64) {
        match goal {
            Goal::Lock(_) => {}
            Goal::Motor { .. } => self.motor = force,
            Goal::LowerLimit => self.lower = force,
            Goal::UpperLimit => self.upper = force,
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        [self.force.to_array(), self.torque.to_array(), [self.motor, self.lower, self.upper]]
            .into_iter()
            .flatten()
    }
}
