//! One step of the simulation.

mod awake_set;
mod broad_phase;
mod collide;
mod continuous;
mod events;
mod finalise;
#[allow(missing_docs, reason = "reached only through `internal`")]
pub(crate) mod guests;
mod holder;
mod links;
mod midstep;
mod narrow_phase;
mod one_way;
mod overlaps;
mod packets;
mod pair_frame;
mod pair_limit;
mod rolling;
mod scene;
mod seams;
mod solver_set;
mod threads;
mod time_of_impact;
mod viewpoint;
mod wedges;

use awake_set::AwakeSet;
use broad_phase::BroadPhase;
use continuous::Continuous;
use guests::Guests;
use narrow_phase::NarrowPhase;
use scene::Scene;
use solver_set::SolverSet;
use surefoot_collision::Colliders;
use surefoot_core::internal::check;
use surefoot_core::{Error, Result, limits};

use crate::contact::Contact;
use crate::solver::StepContext;
use crate::{ContactEvent, Dynamics, JointBreak};

/// The memory that steps work in, and the events of the last one. It is not state: any one will do.
#[derive(Debug, Default)]
pub struct Workspace {
    awake: AwakeSet,
    broad: BroadPhase,
    narrow: NarrowPhase,
    solvers: SolverSet,
    continuous: Continuous,
    events: Vec<ContactEvent>,
    breaks: Vec<JointBreak>,
}

impl Workspace {
    /// The contacts that began or ended in the last step, in the same order on every peer.
    pub fn contact_events(&self) -> &[ContactEvent] {
        &self.events
    }

    /// The joints that broke in the last step, in the same order on every peer.
    pub fn broken_joints(&self) -> &[JointBreak] {
        &self.breaks
    }

    /// Forgets the last step's events, as after a restore.
    pub fn clear_events(&mut self) {
        self.events.clear();
        self.breaks.clear();
    }
}

impl Dynamics {
    /// Refuses a `dt` or a number of substeps that [`step`](Self::step) would refuse.
    pub fn check_step(dt: f64, substeps: u32) -> Result<()> {
        check::within("dt", check::positive("dt", dt, f64::MAX)?, limits::MIN_DT, limits::MAX_DT)?;
        let problem = format_args!("is {substeps}, but must be from 1 to {}", limits::MAX_SUBSTEPS);
        match substeps {
            0 => Err(Error::invalid("substeps", problem)),
            1..=limits::MAX_SUBSTEPS => Ok(()),
            _ => Err(Error::limit("substeps", problem)),
        }
    }

    /// Advances by `dt` seconds. More substeps make stacks and joints stiffer; 4 suits most games at 60 Hz.
    pub fn step(
        &mut self,
        colliders: &mut Colliders,
        workspace: &mut Workspace,
        dt: f64,
        substeps: u32,
    ) -> Result<()> {
        Self::check_step(dt, substeps)?;
        check::float_mode()?;
        self.check_pairs(colliders)?;
        self.advance(colliders, workspace, Guests::default(), dt, substeps)
    }

    /// A step whose checks the caller has made.
    #[doc(hidden)]
    pub fn advance(
        &mut self,
        colliders: &mut Colliders,
        workspace: &mut Workspace,
        guests: Guests<'_>,
        dt: f64,
        substeps: u32,
    ) -> Result<()> {
        let (context, Workspace { awake, broad, narrow, solvers, continuous, events, breaks }) =
            (StepContext::new(dt, substeps), workspace);

        self.begin_step(colliders, dt);
        guests.passing.clone_into(&mut awake.passing);
        broad.run(self, colliders, awake, dt);
        self.take_on(guests.burdens, awake);
        let scene = Scene { dynamics: self, colliders, awake };
        narrow.run(scene, &broad.pairs);
        solvers.prepare(scene, narrow, &context);
        solvers.solve(self, narrow, &context);
        continuous.run(self, colliders, awake, solvers);
        self.set_down(awake);
        self.report_contacts(narrow, &solvers.impulses, events);
        self.move_bodies(colliders, awake, solvers, dt);
        self.keep_contacts(narrow, &mut solvers.restless);
        self.sleep_islands(&mut solvers.islands, &mut solvers.restless);
        self.step_constraints.clear();
        self.settle_joints(&mut solvers.unsettled_joints, breaks)
    }

    fn begin_step(&mut self, colliders: &Colliders, dt: f64) {
        (self.step_count, self.last_dt) = (self.step_count.wrapping_add(1), dt);
        self.step_forces.clear();
        self.step_forces.resize(self.step_constraints.len(), 0.0);
        for index in 0..self.step_constraints.len() {
            self.wake_sleeping(self.step_constraints[index].ends());
        }
        self.aim_kinematic_bodies(dt);
        self.wake_in_moving_water(colliders);
        self.awake.sort_unstable();
    }

    fn sort_contacts(&mut self) {
        let order = |contact: &Contact| (contact.pair, contact.patch);
        // Writing to a list that a snapshot shares would copy it.
        if !self.contacts.is_sorted_by_key(order) {
            self.contacts.make_mut().sort_unstable_by_key(order);
        }
    }
}
