//! Deals the islands out to solvers, and gathers what they found.

use super::awake_set::AwakeSet;
use super::islands::Islands;
use super::narrow::Narrow;
use crate::Dynamics;
use crate::solver::{JointConstraint, Motion, Solver, StepContext, Support, WORLD};

/// A solver takes whole islands until it has this many bodies: enough to fill its lanes, and few enough to stay
/// in the cache and to share out among threads. No result depends on it.
const BODIES_PER_SOLVER: u32 = 128;

/// Where a body is solved.
#[derive(Clone, Copy, Debug, Default)]
struct Seat {
    solver: u32,
    slot: u32,
}

#[derive(Debug, Default)]
pub(super) struct Solvers {
    pub islands: Islands,
    /// For each place in the roster, whether something keeps that body awake.
    pub restless: Vec<bool>,
    /// What each touch gave along its normal.
    pub impulses: Vec<f32>,
    /// It never shrinks, so that each keeps its memory.
    solvers: Vec<Solver>,
    in_use: usize,
    seats: Vec<Seat>,
    /// How many bodies each root's island has.
    sizes: Vec<u32>,
    pub ties: Vec<JointConstraint>,
}

impl Solvers {
    /// Solves the step. Contacts and links get their forces, and the bodies' moves wait in [`Self::motion`].
    pub fn run(
        &mut self,
        dynamics: &mut Dynamics,
        roster: &AwakeSet,
        narrow: &mut Narrow,
        context: &StepContext,
    ) {
        dynamics.gather_ties(roster, &mut self.ties);
        self.islands.reset(roster.stances.len());
        let links =
            narrow.meetings.iter().map(|meeting| meeting.places).chain(self.ties.iter().map(|tie| tie.slots));
        links
            .filter(|places| places.iter().all(|&place| roster.is_dynamic(place)))
            .for_each(|places| self.islands.join(places));
        self.seat_bodies(dynamics, roster, context);
        self.deal_out(dynamics, roster, narrow, context);

        let solvers = &mut self.solvers[..self.in_use];
        super::for_each(solvers, |_, solver| solver.run(&narrow.touches, context));

        self.impulses.resize(narrow.touches.len(), 0.0);
        for solver in solvers {
            solver.for_each_outcome(context, |touch, outcome| {
                narrow.contacts[narrow.meetings[touch].contact as usize].forces = outcome.forces;
                self.impulses[touch] = outcome.impulse;
            });
            solver.row_forces(context).for_each(|force| dynamics.store_force(force));
        }
    }

    /// What became of the dynamic body at a place in the roster.
    #[inline]
    pub fn motion(&self, place: usize) -> &Motion {
        let Seat { solver, slot } = self.seats[place];
        self.solvers[solver as usize].body(slot)
    }

    fn seat_bodies(&mut self, dynamics: &Dynamics, roster: &AwakeSet, context: &StepContext) {
        let count = roster.stances.len();
        self.seats.resize(count, Seat::default());
        self.sizes.clear();
        self.sizes.resize(count, 0);
        (0..count as u32).for_each(|place| self.sizes[self.islands.root(place)] += 1);

        self.in_use = 0;
        let mut promised = BODIES_PER_SOLVER;
        for place in (0..count).filter(|&place| roster.stances[place].is_dynamic) {
            let root = self.islands.root(place as u32);
            if root == place {
                if promised >= BODIES_PER_SOLVER {
                    self.open_solver();
                    promised = 0;
                }
                promised += self.sizes[root];
                self.seats[root].solver = self.in_use as u32 - 1;
            }
            let solver = self.seats[root].solver;
            let motion = Motion::new(&dynamics.bodies[dynamics.awake[place]], dynamics.gravity, context);
            self.seats[place] = Seat { solver, slot: self.solvers[solver as usize].add_body(motion) };
        }
    }

    fn open_solver(&mut self) {
        if self.in_use == self.solvers.len() {
            self.solvers.push(Solver::default());
        }
        self.solvers[self.in_use].clear();
        self.in_use += 1;
    }

    fn deal_out(&mut self, dynamics: &Dynamics, roster: &AwakeSet, narrow: &Narrow, context: &StepContext) {
        // A kinematic body belongs to no island, so each of its contacts and ties gets a copy.
        let slot_of = |solver: &mut Solver, place: u32| match roster.at(place) {
            None => (WORLD, Support::World),
            Some(stance) if stance.is_dynamic => (self.seats[place as usize].slot, Support::Dynamic),
            Some(_) => {
                let body = &dynamics.bodies[dynamics.awake[place as usize]];
                (solver.add_body(Motion::new(body, dynamics.gravity, context)), Support::Kinematic)
            }
        };
        for (touch, meeting) in narrow.meetings.iter().enumerate() {
            let seat = self.seats[meeting.places[0] as usize];
            let solver = &mut self.solvers[seat.solver as usize];
            let (second, support) = slot_of(solver, meeting.places[1]);
            solver.add_contact(touch, [seat.slot, second], support);
        }
        self.restless.clear();
        self.restless.resize(roster.stances.len(), false);
        for tie in &self.ties {
            let Some(place) = tie.slots.into_iter().find(|&place| roster.is_dynamic(place)) else { continue };
            self.restless[place as usize] |= dynamics.is_restless(tie, roster);
            let solver = &mut self.solvers[self.seats[place as usize].solver as usize];
            let slots = tie.slots.map(|place| slot_of(solver, place).0);
            solver.add_tie(JointConstraint { slots, ..*tie }, dynamics.warm_forces(tie.source), context);
        }
    }
}
