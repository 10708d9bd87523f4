//! Hands joints and constraints to the solver, and takes their forces back.

use std::borrow::Cow;

use smallvec::smallvec;
use surefoot_core::internal::Each;
use surefoot_core::{BodyId, JointId};
use surefoot_math::{Pose, Quat, Vec3};

use super::awake_set::{ABSENT, AwakeSet};
use crate::joint::{Axes, Goal, JointForces};
use crate::link::{Ends, Link};
use crate::solver::{Anchors, JointOutcome, Source};
use crate::{Body, ConstraintDef, Dynamics};

/// A row for one step that asks for less than this, in metres or radians a second, only holds its body still.
const LEAST_DRIVE: f64 = 1e-3;

/// Who a joint or a constraint is between.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinkEdge {
    pub source: Source,
    pub ends: Ends,
    /// In the awake set.
    pub places: [u32; 2],
}

impl Dynamics {
    /// Whether a joint keeps two bodies from colliding.
    #[inline]
    pub(super) fn is_joined(&self, body: &Body, other: BodyId) -> bool {
        body.joints()
            .map(|id| self.joints[id].def())
            .any(|def| !def.collide_connected && def.ends().iter().any(|end| end == other))
    }

    /// Wakes the sleepers that are linked to a body.
    pub(super) fn wake_linked(&mut self, id: BodyId, awake: &AwakeSet) {
        for index in 0..self.bodies[id].links.len() {
            let ends = self.ends(self.bodies[id].links[index]);
            if ends.1.is_some_and(|other| awake.place(other) == ABSENT || awake.place(ends.0) == ABSENT) {
                self.wake_sleeping(ends);
            }
        }
    }

    #[inline]
    pub(crate) fn wake_sleeping(&mut self, ends: Ends) {
        for id in ends.iter() {
            if self.bodies.find(id).is_some_and(Body::is_sleeping) && self.is_in_play(ends) {
                self.wake(id);
            }
        }
    }

    fn is_in_play(&self, ends: Ends) -> bool {
        ends.iter().all(|id| self.bodies.find(id).is_some_and(Body::is_enabled))
    }

    /// Lists what acts on the awake bodies, whose places are in `order`: lasting links by key, and then this step's.
    pub(super) fn list_links(&self, awake: &AwakeSet, order: &[u32], edges: &mut Vec<LinkEdge>) {
        edges.clear();
        // The first dynamic end leads.
        let edge = |source: Source, ends: Ends| {
            let places = [awake.place(ends.0), ends.1.map_or(ABSENT, |id| awake.place(id))];
            let leader = places.into_iter().find(|&place| awake.is_dynamic(place))?;
            (source.is_lasting() && !places.contains(&ABSENT) || self.is_in_play(ends))
                .then_some((leader, LinkEdge { source, ends, places }))
        };
        if !(self.joints.is_empty() && self.constraints.is_empty()) {
            for &place in order {
                let (start, links) = (edges.len(), &self.bodies[awake.ids[place as usize]].links);
                for &link in links {
                    if let Some((_, edge)) =
                        edge(Source::Link(link), self.ends(link)).filter(|it| it.0 == place)
                    {
                        edges.push(edge);
                    }
                }
                if self.joint_keys.is_empty() {
                    continue;
                }
                edges[start..].sort_by_key(|edge| match edge.source {
                    Source::Link(Link::Joint(id)) => {
                        self.joints[id].def().key.map_or((true, 0), |key| (false, key))
                    }
                    _ => (true, 0),
                });
            }
        }
        let passing = self.step_constraints.iter().enumerate();
        edges.extend(
            passing.filter_map(|(index, def)| Some(edge(Source::StepConstraint(index), def.ends())?.1)),
        );
    }

    /// Describes a link as the general joint. The anchors' slots are left to the caller.
    #[inline]
    pub(super) fn describe(
        &self,
        edge: &LinkEdge,
        awake: &AwakeSet,
        axes: &mut Axes,
    ) -> (Anchors, Cow<'_, JointForces>) {
        let mut row = |def: &ConstraintDef, motor: f64| {
            axes.set_constraint(def);
            let frames = [
                Pose::at(def.anchor),
                Pose::new(def.other_anchor, Quat::from_rotation_arc(Vec3::X, def.axis)),
            ];
            (
                Anchors { gap: None, ..self.anchors(edge, awake, &frames) },
                Cow::Owned(JointForces { drives: smallvec![motor], ..JointForces::default() }),
            )
        };
        match edge.source {
            Source::StepConstraint(index) => {
                row(&self.step_constraints[index], self.step_constraints[index].warm_force)
            }
            Source::Link(Link::Constraint(id)) => {
                row(&self.constraints[id].def, self.constraints[id].warm_force)
            }
            Source::Link(Link::Joint(id)) => {
                let joint = &self.joints[id];
                axes.set_joint(joint);
                if !awake.laden.is_empty() {
                    axes.soften(self.softening(edge.ends, &awake.laden));
                }
                (self.anchors(edge, awake, &joint.frames), Cow::Borrowed(&joint.forces))
            }
        }
    }

    #[inline(always)]
    fn anchors(&self, edge: &LinkEdge, awake: &AwakeSet, frames: &[Pose; 2]) -> Anchors {
        let ([first, second], ids) =
            (edge.places.each(|place| awake.at(place)), [Some(edge.ends.0), edge.ends.1]);
        let bodies = [first, second];
        let poses =
            [0, 1].each(|side| bodies[side].map_or_else(|| self.pose_of(ids[side]), |body| body.pose));
        let anchors = [0, 1].each(|side| poses[side].rotation * frames[side].position);
        Anchors {
            slots: edge.places,
            arms: [0, 1].each(|side| bodies[side].map_or(Vec3::ZERO, |body| anchors[side] - body.to_center)),
            rotations: [0, 1].each(|side| poses[side].rotation * frames[side].rotation),
            gap: Some((poses[0].position - poses[1].position) + (anchors[0] - anchors[1])),
        }
    }

    /// Whether a link keeps its bodies awake: it drives them, or holds them to what may move them unannounced.
    #[inline]
    pub(super) fn is_restless(&self, edge: &LinkEdge, awake: &AwakeSet, axes: &Axes) -> bool {
        let least = if edge.source.is_lasting() { 0.0 } else { LEAST_DRIVE };
        let drives = |goal: Goal| matches!(goal, Goal::Motor { speed, forces } if speed.abs() > least && forces != [0.0; 2]);
        let moves = |(id, place): (BodyId, u32)| {
            awake.at(place).map_or_else(|| self.bodies[id].is_character(), |it| !it.is_dynamic)
        };
        axes.rows.iter().any(|row| drives(row.goal)) || edge.ends.iter().zip(edge.places).any(moves)
    }

    #[inline]
    pub(super) fn store_forces(
        &mut self,
        JointOutcome { source, forces, mean_motor_force, mean }: JointOutcome,
        unsettled: &mut Vec<JointId>,
    ) {
        match source {
            Source::Link(Link::Joint(id)) => {
                let joint = &mut self.joints[id];
                (joint.forces, joint.motor_force) = (forces, mean_motor_force);
                (joint.force, joint.torque) = (mean.linear, mean.angular);
                if joint.needs_settling() {
                    unsettled.push(id);
                }
            }
            Source::Link(Link::Constraint(id)) => {
                let constraint = &mut self.constraints[id];
                (constraint.warm_force, constraint.force) = (forces.drives[0], mean_motor_force);
            }
            Source::StepConstraint(index) => self.step_forces[index] = mean_motor_force,
        }
    }
}
