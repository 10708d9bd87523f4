//! The soft-constraint solver with substeps, for a set of whole islands.
//!
//! Bodies and joints are `f64`. Contacts work out their impulses in `f32`, several at a time.

pub(crate) mod algebra;
mod batch;
mod bodies;
mod context;
mod graph;
mod joint;
mod lanes;
mod loads;
mod restitution;
mod rolling;
#[cfg(test)]
mod tests;
mod warm_start;

use batch::{Batch, Narrowed};
pub(crate) use bodies::{Bodies, Spatial, WORLD, rotation_by};
use context::Softness;
pub(crate) use context::StepContext;
use graph::{Graph, Member};
use joint::Joints;
pub(crate) use joint::{Anchors, JointOutcome, Source};
use lanes::Lanes;
use loads::Loads;
use restitution::Bounces;
use rolling::Rollers;
use surefoot_core::internal::Each;
use surefoot_math::{Mat3, Vec3};
use warm_start::Repeats;
use wide::f32x4;

use crate::contact::Forces;
use crate::joint::{Axes, JointForces};

/// What the second body of a contact is. Contacts are solved in this order, so static geometry has the last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Support {
    Dynamic,
    Kinematic,
    Static,
    /// One of two faces that cannot yield, with the first body between them.
    Wedge,
}

/// A contact with points, along the world's axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touch {
    pub normal: [f32; 3],
    pub friction: f32,
    /// From the second body's centre to the first's.
    pub offset: [f32; 3],
    /// The most force that one point may give.
    pub max_force: f32,
    /// The velocity of the first body past the second at which their surfaces do not slip.
    pub belt: [f32; 3],
    /// The speed at which an overlap is undone, at most.
    pub push_out: f32,
    /// Each point's arm from the first body's centre, and its separation.
    pub points: [[f32; 4]; 4],
    pub forces: Forces,
    pub restitution: f32,
    pub point_count: u32,
}

impl Touch {
    pub fn points(&self) -> &[[f32; 4]] {
        &self.points[..self.point_count as usize]
    }
}

/// What a contact did in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Outcome {
    pub forces: Forces,
    pub impulse: f32,
}

#[inline]
pub(crate) fn padded(vector: Vec3, last: f32) -> [f32; 4] {
    [vector.x as f32, vector.y as f32, vector.z as f32, last]
}

/// How often a pass goes over the contacts of wedges.
const WEDGE_ITERATIONS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// Applies the last substep's impulses.
    WarmStart,
    /// Also corrects errors in position.
    Solve,
    /// Takes back the speed that correcting them gave.
    Relax,
}

#[derive(Debug, Default)]
pub(crate) struct Solver<L = f32x4> {
    pub bodies: Bodies,
    graph: Graph,
    joints: Joints,
    bounces: Bounces,
    loads: Loads,
    repeats: Repeats,
    rollers: Rollers,
    /// In the graph's order. It never shrinks, because batches are large and are filled in place.
    batches: Vec<Batch<L>>,
    /// The bodies' drifts, as contacts read them.
    drifts: Vec<Narrowed>,
}

impl<L: Lanes> Solver<L> {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.graph.clear();
        self.joints.clear();
        self.bounces.clear();
        self.repeats.clear();
        self.rollers.clear();
    }

    #[inline]
    pub fn add_contact(&mut self, index: u32, touch: &Touch, slots: [u32; 2], support: Support) {
        let member = Member { touch: index, slots, point_count: touch.point_count };
        let dynamic = if support == Support::Dynamic { slots } else { [slots[0]; 2] };
        self.graph.colour_for(dynamic, support).contacts.push(member);
        if touch.restitution > 0.0 {
            self.bounces.add(member);
            self.repeats.exclude(dynamic, self.bodies.len());
        }
    }

    /// Has a contact resist the turns that `axes` keeps, with a torque of up to `lever` times its load.
    pub fn add_roller(&mut self, touch: &Touch, slots: [u32; 2], (axes, lever): (Mat3, f64), h: f64) {
        self.repeats.exclude(slots, self.bodies.len());
        self.rollers.add(&self.bodies, slots, touch, axes, lever, h);
    }

    /// At least one of its bodies is dynamic.
    #[inline]
    pub fn add_joint(&mut self, source: Source, anchors: Anchors, axes: &Axes, forces: &JointForces, h: f64) {
        let is_dynamic = |side: usize| self.bodies.responses[anchors.slots[side] as usize].is_dynamic;
        let dynamic =
            [usize::from(!is_dynamic(0)), usize::from(is_dynamic(1))].each(|side| anchors.slots[side]);
        self.repeats.exclude(dynamic, self.bodies.len());
        let index = self.joints.add(&mut self.bodies, source, anchors, axes, forces, h);
        self.graph.colour_for(dynamic, Support::Dynamic).joints.push(index);
    }

    pub fn run(&mut self, touches: &[Touch], context: &StepContext) {
        self.graph.sort();
        self.loads.clear(self.bodies.len());
        for &member in self.graph.colours().flat_map(|(_, colour)| &colour.contacts) {
            self.loads.add(&self.bodies, member, &touches[member.touch as usize]);
        }
        self.loads.steady(&mut self.bodies, context);
        self.joints.begin(&mut self.bodies, context);
        let count = self.prepare_contacts(touches, context);
        self.repeats.begin(&self.bodies);
        for substep in 0..context.substeps {
            self.repeats.measure(&self.bodies);
            self.bodies.integrate_velocities(context.h);
            if self.bounces.resolve(&mut self.bodies, touches, context) {
                self.measure_gaps();
            }
            self.repeats.apply(&mut self.bodies, substep == 0);
            self.pass(Pass::WarmStart, context);
            if substep == 0 {
                self.batches[..count]
                    .iter_mut()
                    .for_each(|batch| batch.leave_warm_start(|slot| self.repeats.covers(slot)));
            }
            self.pass(Pass::Solve, context);
            self.bodies.integrate_positions(context.h);
            self.follow_bodies(context);
            self.pass(Pass::Relax, context);
        }
    }

    /// Returns how many batches they fill.
    fn prepare_contacts(&mut self, touches: &[Touch], context: &StepContext) -> usize {
        let mut count = 0;
        for (support, colour) in self.graph.colours() {
            for members in colour.contacts.chunks(L::WIDTH) {
                if count == self.batches.len() {
                    self.batches.push(Batch::default());
                }
                self.batches[count].prepare(members, support, touches, &self.bodies.responses, context);
                count += 1;
            }
        }
        count
    }

    fn follow_bodies(&mut self, context: &StepContext) {
        self.joints.follow(&mut self.bodies, context);
        self.narrow_drifts();
    }

    fn narrow_drifts(&mut self) {
        self.drifts.clear();
        self.drifts.extend(self.bodies.drifts.iter().map(Narrowed::from));
    }

    /// A bounce has shifted its bodies, as their other contacts must know.
    fn measure_gaps(&mut self) {
        self.narrow_drifts();
        let mut batches = self.batches.iter_mut();
        for (support, colour) in self.graph.colours() {
            for batch in batches.by_ref().take(colour.contacts.len().div_ceil(L::WIDTH)) {
                match support {
                    Support::Static => batch.measure_gaps::<false, 4>(&self.drifts),
                    _ => batch.measure_gaps::<true, 4>(&self.drifts),
                }
            }
        }
    }

    #[inline(always)]
    fn pass(&mut self, pass: Pass, context: &StepContext) {
        self.joints.solve_directly(&mut self.bodies, pass, context);
        match pass {
            Pass::WarmStart => self.rollers.warm_start(&mut self.bodies),
            _ => self.rollers.solve(&mut self.bodies),
        }
        let (mut done, mut wedges) = (0, 0);
        for (support, colour) in self.graph.colours() {
            for &joint in &colour.joints {
                self.joints.solve(joint, &mut self.bodies, pass, context);
            }
            let (velocities, drifts) = (&mut self.bodies.velocities[..], &self.drifts[..]);
            let count = colour.contacts.len().div_ceil(L::WIDTH);
            for batch in &mut self.batches[done..done + count] {
                match support {
                    Support::Dynamic => batch.run::<true>(pass, velocities, drifts, context, context.contact),
                    Support::Static => batch.run::<false>(pass, velocities, drifts, context, context.scenery),
                    _ => batch.run::<true>(pass, velocities, drifts, context, context.scenery),
                }
            }
            done += count;
            wedges += if support == Support::Wedge { count } else { 0 };
        }
        if pass != Pass::WarmStart && wedges > 0 {
            for _ in 1..WEDGE_ITERATIONS {
                for batch in &mut self.batches[done - wedges..done] {
                    batch.run::<true>(
                        pass,
                        &mut self.bodies.velocities,
                        &self.drifts,
                        context,
                        context.scenery,
                    );
                }
            }
        }
        if pass == Pass::Relax {
            self.batches[..done].iter_mut().for_each(Batch::end_substep);
        }
    }

    /// Visits what each contact did, with its index among the step's touches.
    #[inline]
    pub fn for_each_outcome(&self, context: &StepContext, mut visit: impl FnMut(usize, Outcome)) {
        let groups = self.graph.colours().flat_map(|(_, colour)| colour.contacts.chunks(L::WIDTH));
        for (members, batch) in groups.zip(&self.batches) {
            batch.for_each_outcome(members, context, &mut visit);
        }
    }

    /// The impulse that bouncing added to each contact that can bounce.
    pub fn bounce_impulses(&self) -> impl Iterator<Item = (usize, f32)> {
        self.bounces.impulses()
    }

    pub fn joint_outcomes(&self, context: &StepContext) -> impl Iterator<Item = JointOutcome> {
        self.joints.outcomes(context)
    }
}
