//! One step of the simulation.

mod advance;
mod awake_set;
mod events;
mod islands;
mod links;
mod narrow;
mod pair_frame;
mod pairs;
mod parts;
mod seams;
mod solve;
mod squeeze;
mod sweep;

use awake_set::AwakeSet;
use narrow::{Narrow, Scene};
use pairs::PairFinder;
use solve::Solvers;
use squeeze::Accounts;
use surefoot_collision::Colliders;
use surefoot_collision::internal::GapFinder;
use surefoot_core::internal::check;
use surefoot_core::{Error, Result, limits};

use crate::contact::Contact;
use crate::solver::StepContext;
use crate::{ContactEvent, Dynamics};

/// The memory that steps work in, and the events of the last one. It is not state: any one will do.
#[derive(Debug, Default)]
pub struct Workspace {
    roster: AwakeSet,
    pairs: PairFinder,
    narrow: Narrow,
    #[cfg(feature = "parallel")]
    shares: Vec<Narrow>,
    solvers: Solvers,
    accounts: Accounts,
    gaps: GapFinder,
    events: Vec<ContactEvent>,
}

impl Workspace {
    /// The contacts that began or ended in the last step, in the same order on every peer.
    pub fn contact_events(&self) -> &[ContactEvent] {
        &self.events
    }

    /// Forgets the last step's events, as after a restore.
    pub fn clear_events(&mut self) {
        self.events.clear();
    }

    fn find_contacts(&mut self, dynamics: &Dynamics, colliders: &Colliders) {
        let scene = Scene { colliders, roster: &self.roster, old: &dynamics.contacts };
        let pairs = &self.pairs.pairs[..];
        #[cfg(feature = "parallel")]
        if pairs.len() > PAIRS_PER_SHARE && rayon::current_num_threads() > 1 {
            let count = pairs.len().div_ceil(PAIRS_PER_SHARE);
            self.shares.resize_with(count.max(self.shares.len()), Narrow::default);
            // A share starts with the first pair of a collider, so that no group is split.
            let start = |share: usize| match pairs.get(share * PAIRS_PER_SHARE) {
                Some(middle) => pairs.partition_point(|pair| pair.first < middle.first),
                None => pairs.len(),
            };
            for_each(&mut self.shares[..count], |share, narrow| {
                narrow.run(scene, &pairs[start(share)..start(share + 1)])
            });
            self.narrow.run(scene, &[]);
            return self.shares[..count].iter().for_each(|share| self.narrow.append(share));
        }
        self.narrow.run(scene, pairs);
    }
}

impl Dynamics {
    /// Refuses what [`step`](Self::step) would refuse.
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
        let context = StepContext::new(dt, substeps);
        self.begin_step(dt);
        let sorted = self.contacts.len();
        workspace.pairs.run(self, colliders, &mut workspace.roster, dt);
        if self.contacts.len() > sorted {
            self.sort_contacts();
        }
        workspace.find_contacts(self, colliders);

        let Workspace { roster, narrow, solvers, accounts, gaps, events, .. } = workspace;
        solvers.run(self, roster, narrow, &context);
        accounts.draw_up(self, roster, narrow, solvers);
        events.clear();
        self.report_contacts(&mut narrow.contacts, &narrow.meetings, &solvers.impulses, events);
        self.contacts.replace(&mut narrow.contacts);

        for meeting in narrow.meetings.iter().filter(|meeting| meeting.restless) {
            solvers.restless[meeting.places[0] as usize] |= self.contacts[meeting.contact as usize].touching;
        }
        for (place, stance) in roster.stances.iter().enumerate() {
            let id = self.awake[place];
            solvers.restless[place] |= if stance.is_dynamic {
                let motion = solvers.motion(place);
                let velocity = accounts.curb(place, motion.linear);
                !self.advance_dynamic(colliders, id, (stance, motion, velocity), dt, gaps)
            } else {
                self.advance_kinematic(colliders, id, dt);
                true
            };
        }
        self.sleep_islands(&mut solvers.islands, &mut solvers.restless);
        self.wake_overrun(colliders, roster);
        self.step_constraints.clear();
        Ok(())
    }

    fn begin_step(&mut self, dt: f64) {
        (self.step_count, self.last_dt) = (self.step_count.wrapping_add(1), dt);
        self.step_forces.clear();
        self.step_forces.resize(self.step_constraints.len(), 0.0);
        for index in 0..self.step_constraints.len() {
            self.wake_sleeping(self.step_constraints[index].ends());
        }
        self.aim_kinematic_bodies(dt);
        self.awake.sort_unstable();
        self.sort_contacts();
    }

    fn sort_contacts(&mut self) {
        let order = |contact: &Contact| (contact.pair, contact.patch);
        // Writing to a list that a snapshot shares would copy it.
        if !self.contacts.is_sorted_by_key(order) {
            self.contacts.make_mut().sort_unstable_by_key(order);
        }
    }
}

/// The pairs that one thread takes at a time: about a tenth of a millisecond's work.
#[cfg(feature = "parallel")]
const PAIRS_PER_SHARE: usize = 256;

/// Works on each item with its index, on several threads if there may be several.
fn for_each<T: Send>(items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    #[cfg(feature = "parallel")]
    if items.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        // A worker in another floating-point mode hands its items back to this thread, whose mode was checked.
        let try_work = |(index, item): &mut (usize, &mut T)| check::float_mode().map(|()| work(*index, item));
        let undone =
            items.par_iter_mut().enumerate().filter_map(|mut job| try_work(&mut job).err().map(|_| job));
        return undone.collect::<Vec<_>>().into_iter().for_each(|(index, item)| work(index, item));
    }
    items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
}
