//! Deals the islands out to solvers, and gathers what they found.

use surefoot_collision::Mobility;
use surefoot_core::internal::Each;
use surefoot_core::{BodyId, JointId};
use surefoot_math::{Quat, Vec3};

use super::awake_set::ABSENT;
use super::links::LinkEdge;
use super::narrow_phase::{ContactEdge, NarrowPhase};
use super::overlaps::Overlaps;
use super::rolling;
use super::scene::Scene;
use super::wedges::Wedges;
use crate::Dynamics;
use crate::disjoint_sets::DisjointSets;
use crate::joint::Axes;
use crate::solver::{Anchors, Solver, Spatial, StepContext, Support, WORLD};
use crate::tolerances::{CONTACT_MARGIN, SLOP};
use crate::water::Floater;

/// A solver takes whole islands until it has this many bodies: enough to fill its lanes, and few enough to stay
/// in the cache and to share out among threads. No result depends on it.
const BODIES_PER_SOLVER: u32 = 128;

/// Where a body is solved.
#[derive(Clone, Copy, Debug)]
struct Seat {
    solver: u32,
    slot: u32,
}

/// What the solver made of a dynamic body.
pub(super) struct Solved {
    pub velocity: Spatial,
    /// Its shift, and the sum of its turns.
    pub drift: Spatial,
}

#[derive(Debug, Default)]
pub(super) struct SolverSet {
    pub islands: DisjointSets,
    /// For each place in the awake set, whether something keeps that body awake.
    pub restless: Vec<bool>,
    /// What each touch gave along its normal.
    pub impulses: Vec<f32>,
    /// Those that have broken, or whose turns must be counted.
    pub unsettled_joints: Vec<JointId>,
    /// It never shrinks, so that each keeps its memory.
    solvers: Vec<Solver>,
    in_use: usize,
    seats: Vec<Seat>,
    /// How many bodies each root's island has.
    sizes: Vec<u32>,
    /// The places of the awake set, in the order of their bodies' keys.
    by_key: Vec<u32>,
    /// For each place, where it is in that order.
    ranks: Vec<u32>,
    /// The contact edges in the order in which they get their colours.
    edge_order: Vec<u32>,
    links: Vec<LinkEdge>,
    /// For each body, whether it touches or is linked to anything.
    is_held: Vec<bool>,
    /// Of the link in hand.
    axes: Axes,
    pub overlaps: Overlaps,
    wedges: Wedges,
}

impl SolverSet {
    pub fn prepare(&mut self, scene: Scene<'_>, narrow: &mut NarrowPhase, context: &StepContext) {
        self.order_by_key(scene, narrow);
        scene.dynamics.list_links(scene.awake, &self.by_key, &mut self.links);
        self.find_islands(scene, narrow);
        self.overlaps.bound(scene, narrow, &self.links, &mut self.islands, context);
        self.wedges.mark(narrow, scene.awake);
        self.seat_bodies(scene, context);
        if scene.colliders.fluid_count() > 0 {
            self.immerse(scene, narrow, context);
        }
        self.deal_links(scene, context);
        self.deal_contacts(scene, narrow, context);
    }

    /// Runs the substeps, and gives contacts and links their forces.
    pub fn solve(&mut self, dynamics: &mut Dynamics, narrow: &mut NarrowPhase, context: &StepContext) {
        let solvers = &mut self.solvers[..self.in_use];
        super::threads::for_each(solvers, |_, solver| solver.run(&narrow.touches, context));
        self.unsettled_joints.clear();
        self.impulses.resize(narrow.touches.len(), 0.0);
        for solver in solvers {
            solver.for_each_outcome(context, |touch, outcome| {
                narrow.contacts[narrow.edges[touch].contact as usize].forces = outcome.forces;
                self.impulses[touch] = outcome.impulse;
            });
            solver.bounce_impulses().for_each(|(touch, impulse)| self.impulses[touch] += impulse);
            solver
                .joint_outcomes(context)
                .for_each(|outcome| dynamics.store_forces(outcome, &mut self.unsettled_joints));
        }
    }

    #[inline]
    pub fn solved(&self, place: usize) -> Solved {
        let Seat { solver, slot } = self.seats[place];
        let bodies = &self.solvers[solver as usize].bodies;
        Solved { velocity: bodies.velocities[slot as usize], drift: bodies.drifts[slot as usize] }
    }

    #[inline]
    pub fn turn(&self, place: usize) -> Quat {
        let Seat { solver, slot } = self.seats[place];
        self.solvers[solver as usize].bodies.turn(slot)
    }

    /// An island then gives the same bits in any world that holds it, whatever its ids are there.
    fn order_by_key(&mut self, Scene { dynamics, colliders, awake }: Scene<'_>, narrow: &NarrowPhase) {
        let refill = |list: &mut Vec<u32>, count: usize| {
            list.clear();
            list.extend(0..count as u32);
        };
        refill(&mut self.by_key, awake.len());
        refill(&mut self.edge_order, narrow.edges.len());
        if !awake.has_keys {
            return;
        }
        self.by_key.sort_by_key(|&place| {
            let id = awake.ids[place as usize];
            (dynamics.bodies[id].key.is_none(), dynamics.bodies[id].key, id)
        });
        refill(&mut self.ranks, awake.len());
        self.by_key.iter().zip(0..).for_each(|(&place, rank)| self.ranks[place as usize] = rank);
        let rank = |place: u32| if awake.is_dynamic(place) { self.ranks[place as usize] } else { ABSENT };
        self.edge_order.sort_by(|&a, &b| {
            let [a, b] = [a, b].map(|index| &narrow.edges[index as usize]);
            a.places.map(rank).cmp(&b.places.map(rank)).then_with(|| {
                let [a, b] = [a, b].map(|edge| narrow.contacts[edge.contact as usize].pair);
                [a.first, a.second]
                    .map(|id| colliders.rank(id))
                    .cmp(&[b.first, b.second].map(|id| colliders.rank(id)))
            })
        });
    }

    fn find_islands(&mut self, Scene { awake, .. }: Scene<'_>, narrow: &NarrowPhase) {
        self.islands.reset(awake.len());
        let contacts =
            narrow.edges.iter().filter(|edge| edge.support == Support::Dynamic).map(|edge| edge.places);
        let links = self
            .links
            .iter()
            .map(|link| link.places)
            .filter(|places| places.iter().all(|&it| awake.is_dynamic(it)));
        contacts.chain(links).for_each(|places| self.islands.join(places));
    }

    fn seat_bodies(&mut self, Scene { dynamics, awake, .. }: Scene<'_>, context: &StepContext) {
        self.seats.clear();
        self.seats.resize(awake.len(), Seat { solver: ABSENT, slot: WORLD });
        self.sizes.clear();
        self.sizes.resize(awake.len(), 0);
        (0..awake.len() as u32).for_each(|place| self.sizes[self.islands.root(place)] += 1);

        self.in_use = 0;
        let mut promised = BODIES_PER_SOLVER;
        for place in (0..awake.len()).filter(|&place| awake.bodies[place].is_dynamic) {
            let root = self.islands.root(place as u32);
            if root == place {
                if promised >= BODIES_PER_SOLVER {
                    self.open_solver();
                    promised = 0;
                }
                promised += self.sizes[root];
                self.seats[root].solver = self.in_use as u32 - 1;
            }
            let (solver, body) = (self.seats[root].solver, &dynamics.bodies[awake.ids[place]]);
            self.seats[place] = Seat {
                solver,
                slot: self.solvers[solver as usize].bodies.add(body, dynamics.gravity, context),
            };
        }
    }

    fn open_solver(&mut self) {
        if self.in_use == self.solvers.len() {
            self.solvers.push(Solver::default());
        }
        self.solvers[self.in_use].clear();
        self.in_use += 1;
    }

    /// What moves and is not dynamic belongs to no island, so each solver that meets it gets a copy.
    #[inline]
    fn slot_in(
        &mut self,
        solver: u32,
        place: u32,
        id: Option<BodyId>,
        dynamics: &Dynamics,
        context: &StepContext,
    ) -> u32 {
        if let Some(seat) = self.seats.get(place as usize).filter(|seat| seat.solver == solver) {
            return seat.slot;
        }
        let moving = id
            .and_then(|id| dynamics.bodies.find(id))
            .filter(|body| place != ABSENT || body.velocity != Vec3::ZERO);
        let slot =
            moving.map_or(WORLD, |body| self.solvers[solver as usize].bodies.add(body, Vec3::ZERO, context));
        if let Some(seat) = self.seats.get_mut(place as usize) {
            *seat = Seat { solver, slot };
        }
        slot
    }

    fn deal_links(&mut self, Scene { dynamics, awake, .. }: Scene<'_>, context: &StepContext) {
        self.restless.clear();
        self.restless.resize(awake.len(), false);
        let mut axes = std::mem::take(&mut self.axes);
        for index in 0..self.links.len() {
            let link = self.links[index];
            let leader = link.places[usize::from(!awake.is_dynamic(link.places[0]))] as usize;
            let (solver, ids) = (self.seats[leader].solver, [Some(link.ends.0), link.ends.1]);
            let slots =
                [0, 1].each(|side| self.slot_in(solver, link.places[side], ids[side], dynamics, context));
            let (anchors, forces) = dynamics.describe(&link, awake, &mut axes);
            self.restless[leader] |= dynamics.is_restless(&link, awake, &axes);
            self.solvers[solver as usize].add_joint(
                link.source,
                Anchors { slots, ..anchors },
                &axes,
                &forces,
                context.h,
            );
        }
        self.axes = axes;
    }

    fn immerse(
        &mut self,
        Scene { dynamics, colliders, awake }: Scene<'_>,
        narrow: &NarrowPhase,
        context: &StepContext,
    ) {
        self.is_held.clear();
        self.is_held.resize(awake.len(), false);
        // Neither the level nor a machine is a load, so what only brushes those is free.
        let is_load = |edge: &&ContactEdge| {
            let other = || colliders[narrow.contacts[edge.contact as usize].pair.second].owner().mobility;
            edge.separation < SLOP as f32 && matches!(other(), Mobility::Dynamic | Mobility::Character)
        };
        let touching = narrow.edges.iter().filter(is_load).map(|edge| edge.places);
        for place in touching
            .chain(self.links.iter().map(|link| link.places))
            .flatten()
            .filter(|&place| place != ABSENT)
        {
            self.is_held[place as usize] = true;
        }
        for (place, motion) in awake.bodies.iter().enumerate().filter(|(_, motion)| motion.is_dynamic) {
            let (body, Seat { solver, slot }) = (&dynamics.bodies[awake.ids[place]], self.seats[place]);
            if let Some(floater) = Floater::new(body, dynamics, colliders, motion.travel + CONTACT_MARGIN) {
                self.solvers[solver as usize].bodies.immerse(
                    slot,
                    floater.immersion(!self.is_held[place], context),
                    context.h,
                );
            }
        }
    }

    fn deal_contacts(&mut self, scene: Scene<'_>, narrow: &NarrowPhase, context: &StepContext) {
        for turn in 0..self.edge_order.len() {
            let index = self.edge_order[turn];
            let edge = &narrow.edges[index as usize];
            let Seat { solver, slot } = self.seats[edge.places[0] as usize];
            let second = match edge.support {
                Support::Dynamic => self.seats[edge.places[1] as usize].slot,
                Support::Kinematic => {
                    let id = narrow.contacts[edge.contact as usize].bodies[1];
                    self.slot_in(solver, edge.places[1], Some(id), scene.dynamics, context)
                }
                Support::Static | Support::Wedge => WORLD,
            };
            if edge.resists_rolling {
                let (touch, pair) =
                    (&narrow.touches[index as usize], narrow.contacts[edge.contact as usize].pair);
                let colliders = [pair.first, pair.second].map(|id| &scene.colliders[id]);
                if let Some(resistance) =
                    rolling::resistance(colliders, touch.normal.into(), touch.friction.into())
                {
                    self.solvers[solver as usize].add_roller(touch, [slot, second], resistance, context.h);
                }
            }
            self.solvers[solver as usize].add_contact(
                index,
                &narrow.touches[index as usize],
                [slot, second],
                if edge.is_wedged { Support::Wedge } else { edge.support },
            );
        }
    }
}
