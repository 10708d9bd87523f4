//! Turns constraints and joints into rows, anew in each substep.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use surefoot_core::limits;
use surefoot_math::{Mat3, Quat, Vec3, clamp};

use super::row::{Goal, Jacobian, Row};
use super::{Motion, StepContext};
use crate::joint::{MOTOR_ROW, angle_between};
use crate::link::Link;
use crate::{ConstraintKind, JointKind, JointMotor};

/// Where a tie comes from, and where its forces go.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Link(Link),
    StepConstraint(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    Velocity { kind: ConstraintKind, axis: Vec3, target: f64, forces: [f64; 2] },
    Joint { kind: JointKind, length: f64, limits: Option<[f64; 2]>, motor: Option<JointMotor> },
}

/// A constraint or a joint, as it stands at the start of the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointConstraint {
    pub source: Source,
    pub rule: Rule,
    pub slots: [u32; 2],
    /// From each centre of mass to its anchor.
    pub arms: [Vec3; 2],
    /// Of each anchor's frame.
    pub rotations: [Quat; 2],
    /// From the second anchor to the first.
    pub gap: Vec3,
}

impl JointConstraint {
    fn aim(&self, rows: &mut [Row], bodies: [&Motion; 2]) {
        let arms = [0, 1].map(|side| bodies[side].turn * self.arms[side]);
        match self.rule {
            Rule::Velocity { kind, axis, target, forces } => {
                let jacobian = match kind {
                    ConstraintKind::Linear => Jacobian::linear(bodies[1].turn * axis, arms),
                    ConstraintKind::Angular => Jacobian::angular(bodies[1].turn * axis),
                };
                rows[0].aim(jacobian, Goal::Velocity { target, forces }, &[], bodies);
            }
            Rule::Joint { kind, length, limits, motor } => {
                let moved = |side: usize| bodies[side].shift + (arms[side] - self.arms[side]);
                let gap = self.gap + (moved(0) - moved(1));
                let [own, other] = [0, 1].map(|side| bodies[side].turn * self.rotations[side]);
                // Both bodies are pushed at one point, which keeps their angular momentum.
                let arms = [arms[0], arms[1] + gap];
                let (axes, own_axis, turn) = (other.into(), own * Vec3::X, other.inverse() * own);
                let mut joint = JointRows { rows, locks: 0, bodies, arms, gap, axes, own_axis, turn };
                joint.aim(kind, length, limits, motor);
            }
        }
    }
}

/// A joint as it stands in this substep.
struct JointRows<'a> {
    rows: &'a mut [Row],
    locks: usize,
    bodies: [&'a Motion; 2],
    arms: [Vec3; 2],
    gap: Vec3,
    /// Of the second frame.
    axes: Mat3,
    own_axis: Vec3,
    /// The first frame in the second.
    turn: Quat,
}

impl JointRows<'_> {
    fn aim(&mut self, kind: JointKind, length: f64, limits: Option<[f64; 2]>, motor: Option<JointMotor>) {
        let Mat3 { x, y, z } = self.axes;
        // The direction that the limits act in, and how far along it the joint is.
        let (free, position) = match kind {
            JointKind::Fixed | JointKind::Slider => {
                self.lock_rotation();
                self.lock_translation(&[y, z, x][..if kind == JointKind::Fixed { 3 } else { 2 }]);
                (Jacobian::linear(x, self.arms), self.gap.dot(x))
            }
            JointKind::Hinge => {
                let tilt = x.cross(self.own_axis);
                [y, z].into_iter().for_each(|axis| self.lock(Jacobian::angular(axis), tilt.dot(axis)));
                self.lock_translation(&[x, y, z]);
                (Jacobian::angular(x), limits.map_or(0.0, |limits| self.angle_near(limits)))
            }
            JointKind::Ball => {
                self.lock_translation(&[x, y, z]);
                let swing = x.cross(self.own_axis).try_normalize().unwrap_or(y);
                (Jacobian::angular(swing), limits.map_or(0.0, |_| angle_between(x, self.own_axis)))
            }
            JointKind::Distance => {
                let along = Jacobian::linear(self.gap.try_normalize().unwrap_or(x), self.arms);
                if limits.is_none() && motor.is_none() {
                    self.lock(along, self.gap.length() - length);
                }
                (along, self.gap.length())
            }
        };
        // A swing or a distance passes through zero and rises again, so a limit there must not stop it.
        let is_unsigned = matches!(kind, JointKind::Ball | JointKind::Distance);
        let lower =
            limits.filter(|&[least, _]| least > 0.0 || !is_unsigned).map(|[least, _]| position - least);
        let upper = limits.map(|[_, greatest]| greatest - position);
        let driven = if kind == JointKind::Ball { Jacobian::angular(self.own_axis) } else { free };
        let drive = |motor: JointMotor| Goal::Velocity {
            target: motor.target_velocity,
            forces: [-motor.max_force, motor.max_force],
        };
        self.rows[self.locks..MOTOR_ROW].iter_mut().for_each(Row::idle);
        self.set(MOTOR_ROW, driven, motor.map(drive));
        self.set(MOTOR_ROW + 1, free, lower.map(|gap| Goal::Stop { gap }));
        self.set(MOTOR_ROW + 2, free.reversed(), upper.map(|gap| Goal::Stop { gap }));
    }

    /// The hinge's angle, counted so that it wraps as far from its limits as it can.
    fn angle_near(&self, [least, greatest]: [f64; 2]) -> f64 {
        let angle = self.turn.twist_angle(Vec3::X);
        let past_middle = angle - 0.5 * (least + greatest);
        if past_middle.abs() > PI { angle - TAU.copysign(past_middle) } else { angle }
    }

    fn lock_rotation(&mut self) {
        let error = self.turn.xyz() * if self.turn.w < 0.0 { -2.0 } else { 2.0 };
        for (axis, error) in [(self.axes.x, error.x), (self.axes.y, error.y), (self.axes.z, error.z)] {
            self.lock(Jacobian::angular(axis), error);
        }
    }

    fn lock_translation(&mut self, axes: &[Vec3]) {
        axes.iter().for_each(|&axis| self.lock(Jacobian::linear(axis, self.arms), self.gap.dot(axis)));
    }

    fn lock(&mut self, jacobian: Jacobian, error: f64) {
        self.set(self.locks, jacobian, Some(Goal::Lock { error }));
        self.locks += 1;
    }

    fn set(&mut self, index: usize, jacobian: Jacobian, goal: Option<Goal>) {
        let (before, rest) = self.rows.split_at_mut(index);
        match goal {
            Some(goal) => rest[0].aim(jacobian, goal, &before[..self.locks], self.bodies),
            None => rest[0].idle(),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct JointConstraints {
    ties: Vec<(JointConstraint, Range<usize>)>,
    rows: Vec<Row>,
}

impl JointConstraints {
    pub fn clear(&mut self) {
        self.ties.clear();
        self.rows.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.ties.is_empty()
    }

    /// Adds a tie with a row for each of its forces in the last substep.
    pub fn add(&mut self, tie: JointConstraint, warm_forces: &[f64], context: &StepContext) {
        let start = self.rows.len();
        self.rows.resize(start + warm_forces.len(), Row::default());
        self.rows[start..]
            .iter_mut()
            .zip(warm_forces)
            .for_each(|(row, force)| row.impulse = force * context.h);
        self.ties.push((tie, start..self.rows.len()));
    }

    pub fn aim(&mut self, bodies: &[Motion]) {
        for (tie, rows) in &self.ties {
            tie.aim(&mut self.rows[rows.clone()], tie.slots.map(|slot| &bodies[slot as usize]));
        }
    }

    pub fn for_each_row(&mut self, bodies: &mut [Motion], visit: impl Fn(&mut Row, &mut [&mut Motion; 2])) {
        for (tie, rows) in &self.ties {
            if let Ok(mut pair) = bodies.get_disjoint_mut(tie.slots.map(|slot| slot as usize)) {
                self.rows[rows.clone()].iter_mut().for_each(|row| visit(row, &mut pair));
            }
        }
    }

    /// Each row's source and place in it, its force in the last substep, and its mean force.
    pub fn forces(&self, context: &StepContext) -> impl Iterator<Item = (Source, usize, f64, f64)> {
        let bounded = |force| clamp(force, -limits::MAX_FORCE, limits::MAX_FORCE);
        self.ties.iter().flat_map(move |(tie, rows)| {
            self.rows[rows.clone()].iter().enumerate().map(move |(index, row)| {
                (tie.source, index, bounded(row.impulse * context.inverse_h), bounded(row.total / context.dt))
            })
        })
    }
}
