//! Hands joints and constraints to the solver, and takes their forces back.

use surefoot_core::BodyId;
use surefoot_math::{Pose, Vec3};

use super::awake_set::{ABSENT, AwakeSet};
use crate::joint::MOTOR_ROW;
use crate::link::{Ends, Link};
use crate::solver::{JointConstraint, Rule, Source};
use crate::{Body, ConstraintDef, Dynamics};

impl Dynamics {
    /// Whether a joint keeps two bodies from colliding.
    #[inline]
    pub(super) fn is_joined(&self, body: &Body, other: BodyId) -> bool {
        body.joints()
            .map(|id| self.joints[id].def())
            .any(|def| !def.collide_connected && def.ends().iter().any(|end| end == other))
    }

    /// Wakes the sleepers that are tied to a body.
    pub(super) fn wake_tied(&mut self, id: BodyId) {
        for index in 0..self.bodies[id].links.len() {
            self.wake_sleeping(self.ends(self.bodies[id].links[index]));
        }
    }

    pub(super) fn wake_sleeping(&mut self, ends: Ends) {
        for id in ends.iter() {
            if self.is_in_play(ends) && self.bodies[id].is_sleeping() {
                self.wake(id);
            }
        }
    }

    fn is_in_play(&self, ends: Ends) -> bool {
        ends.iter().all(|id| self.bodies.find(id).is_some_and(Body::is_enabled))
    }

    /// Lists what acts on the awake bodies. Each tie's slots are places in the roster for now.
    pub(super) fn gather_ties(&self, roster: &AwakeSet, ties: &mut Vec<JointConstraint>) {
        ties.clear();
        let leader =
            |ends: Ends| ends.iter().find(|&id| self.is_in_play(ends) && self.bodies[id].is_dynamic());
        if !(self.joints.is_empty() && self.constraints.is_empty()) {
            for &id in &self.awake {
                let led = self.bodies[id].links.iter().filter(|&&link| leader(self.ends(link)) == Some(id));
                ties.extend(led.map(|&link| self.link_tie(link, roster)));
            }
        }
        for (index, def) in self.step_constraints.iter().enumerate() {
            if leader(def.ends()).is_some() {
                ties.push(self.constraint_tie(Source::StepConstraint(index), def, roster));
            }
        }
    }

    fn link_tie(&self, link: Link, roster: &AwakeSet) -> JointConstraint {
        match link {
            Link::Constraint(id) => {
                self.constraint_tie(Source::Link(link), &self.constraints[id].def, roster)
            }
            Link::Joint(id) => {
                let (joint, def) = (&self.joints[id], self.joints[id].def());
                let rule = Rule::Joint {
                    kind: def.kind,
                    length: joint.length,
                    limits: def.limits,
                    motor: def.motor,
                };
                self.place_tie(Source::Link(link), rule, def.ends(), joint.frames, roster)
            }
        }
    }

    fn constraint_tie(&self, source: Source, def: &ConstraintDef, roster: &AwakeSet) -> JointConstraint {
        let rule = Rule::Velocity {
            kind: def.kind,
            axis: def.other.map_or(def.axis, |other| self.bodies[other].pose.rotation * def.axis),
            target: def.target_velocity,
            forces: [def.min_force, def.max_force],
        };
        self.place_tie(source, rule, def.ends(), [def.anchor, def.other_anchor].map(Pose::at), roster)
    }

    fn place_tie(
        &self,
        source: Source,
        rule: Rule,
        ends: Ends,
        frames: [Pose; 2],
        roster: &AwakeSet,
    ) -> JointConstraint {
        let ids = [Some(ends.0), ends.1];
        let poses = ids.map(|id| id.map_or(Pose::IDENTITY, |id| self.bodies[id].pose));
        let slots = ids.map(|id| id.map_or(ABSENT, |id| roster.place(id)));
        let anchors = [0, 1].map(|side| poses[side].rotation * frames[side].position);
        let arms =
            [0, 1].map(|side| roster.at(slots[side]).map_or(Vec3::ZERO, |it| anchors[side] - it.to_center));
        let rotations = [0, 1].map(|side| poses[side].rotation * frames[side].rotation);
        let gap = (poses[0].position - poses[1].position) + (anchors[0] - anchors[1]);
        JointConstraint { source, rule, slots, arms, rotations, gap }
    }

    pub(super) fn warm_forces(&self, source: Source) -> &[f64] {
        match source {
            Source::Link(Link::Joint(id)) => &self.joints[id].warm_forces,
            Source::Link(Link::Constraint(id)) => std::slice::from_ref(&self.constraints[id].warm_force),
            Source::StepConstraint(index) => std::slice::from_ref(&self.step_constraints[index].warm_force),
        }
    }

    /// Whether a tie keeps its bodies awake: it drives them, or holds them to what may move them unannounced.
    pub(super) fn is_restless(&self, tie: &JointConstraint, roster: &AwakeSet) -> bool {
        let Source::Link(link) = tie.source else { return true };
        let drives = match tie.rule {
            Rule::Velocity { target, forces, .. } => target != 0.0 && forces != [0.0; 2],
            Rule::Joint { motor, .. } => {
                motor.is_some_and(|it| it.target_velocity != 0.0 && it.max_force > 0.0)
            }
        };
        drives
            || tie.slots.iter().any(|&place| roster.at(place).is_some_and(|stance| !stance.is_dynamic))
            || self.ends(link).iter().any(|id| self.bodies[id].is_character())
    }

    pub(super) fn store_force(&mut self, (source, row, last, mean): (Source, usize, f64, f64)) {
        match source {
            Source::Link(Link::Joint(id)) => {
                let joint = &mut self.joints[id];
                joint.warm_forces[row] = last;
                if row == MOTOR_ROW {
                    joint.motor_force = mean;
                }
            }
            Source::Link(Link::Constraint(id)) => {
                let constraint = &mut self.constraints[id];
                (constraint.warm_force, constraint.force) = (last, mean);
            }
            Source::StepConstraint(index) => self.step_forces[index] = mean,
        }
    }
}
