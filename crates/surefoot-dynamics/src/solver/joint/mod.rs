//! Joints and velocity constraints in the solver. Each is the general joint of [`Axes`].

mod constraint;
mod direct;
mod rows;
mod springs;
mod stiffness;

use constraint::JointConstraint;
pub(super) use constraint::pin_mass;
use direct::DirectSolver;
use rows::Row;
use springs::PoseMotor;
pub(super) use springs::about_pin;
use stiffness::GeometricStiffness;
use surefoot_core::limits;
use surefoot_math::{Quat, Vec3, clamp};

use super::{Bodies, Pass, Spatial, StepContext};
use crate::joint::{Axes, Goal, JointForces};
use crate::link::Link;

/// Where a constraint comes from, and where its forces go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Link(Link),
    StepConstraint(usize),
}

impl Source {
    pub fn is_lasting(self) -> bool {
        matches!(self, Self::Link(_))
    }
}

/// A joint's two frames as the step begins, along the world's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchors {
    pub slots: [u32; 2],
    /// From each centre of mass.
    pub arms: [Vec3; 2],
    pub rotations: [Quat; 2],
    /// From the second to the first, unless the two act apart, each at its own place.
    pub gap: Option<Vec3>,
}

/// What a joint did in a step.
pub(crate) struct JointOutcome {
    pub source: Source,
    pub forces: JointForces,
    pub mean_motor_force: f64,
    /// Its force and its torque about the anchor.
    pub mean: Spatial,
}

#[derive(Debug, Default)]
pub(super) struct Joints {
    joints: Vec<JointConstraint>,
    /// What each joint needs only when it is set up anew, or read.
    origins: Vec<(Source, Anchors)>,
    rows: Vec<Row>,
    poses: Vec<PoseMotor>,
    stiffness: GeometricStiffness,
    direct: DirectSolver,
}

impl Joints {
    pub fn clear(&mut self) {
        self.joints.clear();
        self.origins.clear();
        self.rows.clear();
        self.poses.clear();
    }

    /// Returns its index.
    #[inline]
    pub fn add(
        &mut self,
        bodies: &mut Bodies,
        source: Source,
        anchors: Anchors,
        axes: &Axes,
        forces: &JointForces,
        h: f64,
    ) -> u32 {
        for slot in anchors.slots {
            bodies.turns[slot as usize].get_or_insert(Quat::IDENTITY);
        }
        let start = self.rows.len() as u32;
        axes.rows.iter().for_each(|&axis| self.rows.push(Row::new(axis, forces.of(&axis) * h)));
        let lock = Spatial { linear: forces.force, angular: forces.torque }.scaled(h);
        let rows = start..self.rows.len() as u32;
        self.joints.push(JointConstraint::new(&anchors, axes.is_pinned, rows, lock, forces.is_strained));
        self.origins.push((source, anchors));
        let index = self.joints.len() - 1;
        if let Some(pose) = axes.pose {
            self.joints[index].pose = Some(self.poses.len() as u32);
            self.poses.push(PoseMotor::new(pose, forces.pose * h));
        }
        index as u32
    }

    pub fn begin(&mut self, bodies: &mut Bodies, context: &StepContext) {
        self.joints.iter_mut().for_each(|joint| joint.judge_strain(bodies, context));
        self.direct.plan(&mut self.joints, &self.rows, bodies);
        self.aim(bodies, context, false);
    }

    /// Sets the joints up anew after their bodies have moved.
    pub fn follow(&mut self, bodies: &mut Bodies, context: &StepContext) {
        self.aim(bodies, context, true);
    }

    fn aim(&mut self, bodies: &mut Bodies, context: &StepContext, has_moved: bool) {
        if self.joints.is_empty() {
            return;
        }
        self.stiffness.apply(&self.joints, bodies, context, has_moved);
        for (joint, (_, anchors)) in self.joints.iter_mut().zip(&self.origins) {
            let rows = joint.rows();
            joint.aim(anchors, &mut self.rows[rows], bodies, context, has_moved);
            if let Some(pose) = joint.pose {
                let turned = [0, 1].map(|side| bodies.turn(joint.slots[side]) * anchors.rotations[side]);
                self.poses[pose as usize].aim(joint, turned, bodies);
            }
        }
        self.direct.factor(&self.joints, &self.rows, bodies, context);
    }

    pub fn solve_directly(&mut self, bodies: &mut Bodies, pass: Pass, context: &StepContext) {
        if pass != Pass::WarmStart {
            self.direct.solve(&mut self.joints, bodies, pass, context);
        }
    }

    #[inline(always)]
    pub fn solve(&mut self, index: u32, bodies: &mut Bodies, pass: Pass, context: &StepContext) {
        let joint = &mut self.joints[index as usize];
        if joint.is_only_a_pin() {
            return joint.solve_pin(bodies, pass, context);
        }
        let rows = &mut self.rows[joint.rows()];
        if let Some(pose) = joint.pose.map(|pose| &mut self.poses[pose as usize]) {
            match pass {
                Pass::WarmStart => pose.warm_start(joint, bodies),
                Pass::Solve => pose.solve(joint, bodies, context.h),
                Pass::Relax => joint.total.angular += pose.impulse,
            }
        }
        match pass {
            Pass::WarmStart => joint.warm_start(rows, bodies),
            _ => joint.solve(rows, bodies, pass, context),
        }
    }

    pub fn outcomes(&self, context: &StepContext) -> impl Iterator<Item = JointOutcome> {
        let bounded = |force: f64| {
            if force.is_nan() { 0.0 } else { clamp(force, -limits::MAX_FORCE, limits::MAX_FORCE) }
        };
        self.joints.iter().zip(&self.origins).map(move |(joint, &(source, _))| {
            let Spatial { linear, angular } = joint.lock.scaled(context.inverse_h);
            let (force, torque, is_strained) = (linear.map(bounded), angular.map(bounded), joint.is_strained);
            let pose = joint.pose.map_or(Vec3::ZERO, |pose| {
                (self.poses[pose as usize].impulse * context.inverse_h).map(bounded)
            });
            let forces = JointForces { force, torque, pose, is_strained, ..JointForces::default() };
            let Spatial { linear, angular } = joint.total.scaled(1.0 / context.dt);
            let mean = Spatial { linear: linear.map(bounded), angular: angular.map(bounded) };
            let mut outcome = JointOutcome { source, forces, mean_motor_force: 0.0, mean };
            for row in &self.rows[joint.rows()] {
                outcome.forces.set(&row.axis, bounded(row.impulse * context.inverse_h));
                if let Goal::Motor { .. } = row.axis.goal {
                    outcome.mean_motor_force = bounded(row.total / context.dt);
                }
            }
            outcome
        })
    }
}
