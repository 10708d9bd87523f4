//! The search. Walkers do not wander at random, which would cross one room a thousand times and miss the next:
//! each sets out from where an earlier one stood, toward what is not known yet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::{FRAC_PI_8, TAU};

use anyhow::Result;
use fastrand::Rng;
use surefoot::Vec3;
use surefoot::math::{atan2, clamp, min, sin_cos};

use super::build::Build;
use super::graph::{Graph, Region, RegionKind, SpotId};
use super::plains::{Plain, Plains};
use super::terrain::{AROUND, Grid, Terrain, beside};
use super::walker::{Agent, DT, Ending, Leg, Step};
use crate::progress::Progress;

/// The rest of the budget is kept for trying to get out of dead ends.
const SHARE_FOR_EXPLORING: f64 = 0.8;
/// In cells a second. A walker this slow drops into a hole that a running one would skim.
const CREEP: f64 = 2.0;
/// A jump waits until walkers are this many cells further on, so that routes take the stairs if there are any.
const JUMP_DELAY: u64 = 60;
/// The jumps from each spot that has something in its way.
const JUMPS: u32 = 2;
/// The further tries from each such spot before a large area counts as one-way,
const TRIES_OF_AN_AREA: usize = 2;
/// and before a small one counts as a trap,
const TRIES_OF_A_TRAP: usize = 16;
/// which gets at least this many in all.
const LEAST_TRIES: usize = 128;
/// How many new spots are explored at once when such a try finds one.
const SPOTS_FOLLOWED: usize = 256;
/// The longest run before a jump, in cells. Some jumps must leave from the very edge.
const RUN_UP: f64 = 3.0;
/// In m/s. A plain is crossed in a second if this allows, as the speed makes no difference there.
const FASTEST_CROSSING: f64 = 200.0;

/// A leg that left the level.
pub struct Fall {
    pub from: SpotId,
    pub leg: Leg,
    /// The last point of the level that the walker was above.
    pub rim: Vec3,
    /// The width of the plain whose edge it stands for, or 0.
    pub breadth: f64,
}

pub struct Explored {
    /// The walker with which every route starts.
    pub first: Agent,
    pub graph: Graph,
    /// Without the dead ends and one-way areas that there was no budget left to test.
    pub regions: Vec<Region>,
    pub falls: Vec<Fall>,
    pub ticks: u64,
    pub is_complete: bool,
}

/// What the search keeps for each spot.
struct Node {
    /// It is dropped on open floor once every way on is known, as it is large.
    agent: Option<Box<Agent>>,
    next: Task,
    /// The headings in which a plain walk got nowhere, or left the ground.
    obstacles: Vec<f64>,
    /// Spots are explored in the order of this, which grows along a route.
    cost: u64,
    /// How many cells of open floor lie behind it. Each adds to the cost, so a boundless plain comes last.
    dullness: u64,
    escape_tries: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    Walk,
    Jump,
    Nothing,
}

pub struct Explorer<'a> {
    terrain: &'a Terrain,
    build: &'a Build,
    random: Rng,
    graph: Graph,
    plains: Plains<'a>,
    nodes: Vec<Node>,
    queue: BinaryHeap<Reverse<(u64, SpotId)>>,
    falls: Vec<Fall>,
    /// The ticks of the last leg.
    trail: Vec<Step>,
    ticks: u64,
    budget: u64,
    progress: Progress,
}

impl<'a> Explorer<'a> {
    pub fn new(terrain: &'a Terrain, build: &'a Build, seed: u64, budget: u64) -> Self {
        let (mut random, cell) = (Rng::with_seed(seed), build.cell());
        let grid = Grid { origin: Vec3::new(random.f64(), 0.0, random.f64()) * cell, cell };
        Self {
            terrain,
            build,
            random,
            graph: Graph::new(grid, build),
            plains: Plains::new(terrain, build, grid),
            nodes: Vec::new(),
            queue: BinaryHeap::new(),
            falls: Vec::new(),
            trail: Vec::new(),
            ticks: 0,
            budget,
            progress: Progress::new(budget, true),
        }
    }

    pub fn run(mut self, first: Agent, trap_area: f64) -> Result<Explored> {
        let mut settled = first.clone();
        settled.go(Leg::STAND, self.terrain, &mut self.trail)?;
        let spawn = self.add_spot(settled, None, None);
        self.queue.push(Reverse((0, spawn)));
        let mut regions = loop {
            self.explore()?;
            let (regions, ticks_before) = (self.graph.regions(trap_area), self.ticks);
            regions.iter().try_for_each(|region| self.try_to_escape(region))?;
            if self.ticks == ticks_before {
                break regions;
            }
        };
        let region_count = regions.len();
        regions.retain(|region| self.untried(region).next().is_none());
        let is_complete =
            regions.len() == region_count && self.graph.spots.node_weights().all(|spot| spot.is_explored);
        Ok(Explored { first, graph: self.graph, regions, falls: self.falls, ticks: self.ticks, is_complete })
    }

    fn explore(&mut self) -> Result<()> {
        while (self.ticks as f64) < SHARE_FOR_EXPLORING * self.budget as f64
            && let Some(Reverse((_, id))) = self.queue.pop()
        {
            self.do_next_task(id)?;
        }
        Ok(())
    }

    fn do_next_task(&mut self, id: SpotId) -> Result<()> {
        match self.nodes[id.index()].next {
            Task::Walk => match self.graph.spots[id].plain {
                Some(plain) => self.cross(id, plain)?,
                None => self.walk_around(id)?,
            },
            Task::Jump => self.jump_at_obstacles(id)?,
            Task::Nothing => return Ok(()),
        }
        let node = &mut self.nodes[id.index()];
        if node.next == Task::Walk && !node.obstacles.is_empty() && self.build.jump_height > 0.0 {
            node.next = Task::Jump;
            self.queue.push(Reverse((node.cost + JUMP_DELAY, id)));
        } else {
            node.next = Task::Nothing;
            node.agent.take_if(|_| node.obstacles.is_empty());
            self.graph.spots[id].is_explored = true;
        }
        Ok(())
    }

    fn walk_around(&mut self, id: SpotId) -> Result<()> {
        let (grid, foot) = (self.graph.grid, self.graph.spots[id].foot);
        let creep = min(CREEP * grid.cell, self.build.speed);
        let (first_new, mut obstacles) = (self.nodes.len(), Vec::new());
        for column in AROUND.map(|offset| beside(grid.column(foot), offset)) {
            if self.graph.is_joined(id, column) {
                continue;
            }
            let offset = grid.middle(column, foot.y) - foot;
            let end = self.try_leg(id, Leg::walk(offset, self.build.speed))?;
            let left_ground = self.trail.iter().any(|step| !step.is_grounded);
            if left_ground && end.is_some() {
                self.try_leg(id, Leg::walk(offset, creep))?;
            }
            let has_arrived = self.trail.last().is_some_and(|step| grid.column(step.position) == column);
            if left_ground || !has_arrived {
                obstacles.push(atan2(offset.z, offset.x));
            }
        }
        if let Some(outward) = self.brink(id) {
            self.try_leg(id, Leg::walk(outward * self.build.radius, creep))?;
        }

        let node = &mut self.nodes[id.index()];
        let dullness = if obstacles.is_empty() { node.dullness + 1 } else { 0 };
        node.obstacles = obstacles;
        self.enqueue(first_new, id, dullness, dullness + 1);
        Ok(())
    }

    /// Runs into each neighbour. Where a wall or an edge is in the way, the walker stops there, and tries it as any other.
    fn cross(&mut self, id: SpotId, plain: Plain) -> Result<()> {
        let (first_new, foot) = (self.nodes.len(), self.graph.spots[id].foot);
        for exit in plain.exits(self.graph.grid.cell).map(|exit| exit.with_y(foot.y)) {
            if self.plain_spot(exit).1.is_some_and(|other| self.graph.are_joined(id, other)) {
                continue;
            }
            let wall = self.terrain.ray(foot + Vec3::Y * self.build.skin, exit - foot);
            let share = min(self.plains.floored_share(foot, exit), wall.map_or(1.0, |hit| hit.fraction));
            // Just past the edge, a walker still stands, and knows which way to step off.
            let offset =
                (exit - foot) * share + (exit - foot).normalize_or_zero() * (0.1 * self.build.radius);
            let leg = Leg::walk(offset, clamp(offset.length(), self.build.speed, FASTEST_CROSSING));
            self.try_leg_to(id, leg, share == 1.0)?;
        }
        self.enqueue(first_new, id, 0, 1);
        Ok(())
    }

    /// The plain at a point, and its spot if it has one yet.
    fn plain_spot(&mut self, foot: Vec3) -> (Option<Plain>, Option<SpotId>) {
        let plain = self.plains.at(foot);
        let is_together = |&id: &SpotId| self.plains.are_together(self.graph.spots[id].foot, foot);
        (plain, plain.and_then(|plain| self.graph.on_plain(&plain).find(is_together)))
    }

    /// The way off an edge that the walker overhangs. It finds a hole that lies between the middles of cells.
    fn brink(&self, id: SpotId) -> Option<Vec3> {
        let agent = self.nodes[id.index()].agent.as_ref()?;
        let overhang = (agent.position() - agent.character.ground()?.point).with_y(0.0);
        let has_floor = self.terrain.ray(agent.position(), Vec3::Y * -self.build.height).is_some();
        overhang.try_normalize().filter(|_| !has_floor)
    }

    fn jump_at_obstacles(&mut self, id: SpotId) -> Result<()> {
        let first_new = self.nodes.len();
        for jump in 0..JUMPS {
            let obstacles = &self.nodes[id.index()].obstacles;
            let heading = obstacles[self.random.u32(..obstacles.len() as u32) as usize];
            let heading = heading + FRAC_PI_8 * (2.0 * self.random.f64() - 1.0);
            // The first goes far. The others may land on something narrow.
            let leg = self.random_jump(heading, jump == 0);
            self.try_leg(id, leg)?;
        }
        self.enqueue(first_new, id, 0, JUMP_DELAY);
        Ok(())
    }

    fn random_jump(&mut self, heading: f64, at_top_speed: bool) -> Leg {
        let speed = self.build.speed * if at_top_speed { 1.0 } else { self.random.f64() };
        let run_up = self.random.f64() * RUN_UP * self.graph.grid.cell / (self.build.speed * DT);
        Leg::jump(direction(heading) * speed, run_up as u32, self.build)
    }

    /// The spots of a region that owe tries to get out of it, and how many each must have made.
    fn untried(&self, region: &Region) -> impl Iterator<Item = (SpotId, usize)> {
        let tries = match region.kind {
            RegionKind::DeadEnd => TRIES_OF_A_TRAP.max(LEAST_TRIES / region.spots.len()),
            RegionKind::OneWay => TRIES_OF_AN_AREA,
            RegionKind::Home | RegionKind::Passage => 0,
        };
        let owes = move |node: &Node| node.agent.is_some() && node.escape_tries < tries;
        region.spots.iter().filter(move |id| owes(&self.nodes[id.index()])).map(move |&id| (id, tries))
    }

    /// Runs and jumps every way, so that what a player could get out of is not called a trap.
    fn try_to_escape(&mut self, region: &Region) -> Result<()> {
        let first_new = self.nodes.len();
        for (id, tries) in self.untried(region).collect::<Vec<_>>() {
            let first_from_here = self.nodes.len();
            while self.nodes[id.index()].escape_tries < tries && self.ticks < self.budget {
                self.nodes[id.index()].escape_tries += 1;
                let (heading, at_top_speed) = (self.random.f64() * TAU, self.random.bool());
                let leg = if self.build.jump_height > 0.0 && self.random.u32(..4) > 0 {
                    self.random_jump(heading, at_top_speed)
                } else {
                    Leg::walk(direction(heading) * (RUN_UP * self.graph.grid.cell), self.build.speed)
                };
                self.try_leg(id, leg)?;
            }
            self.enqueue(first_from_here, id, 0, JUMP_DELAY);
        }
        // The queue may never get to a corner that was found just now, and the region would stay unknown.
        for id in (first_new..first_new + SPOTS_FOLLOWED).map(SpotId::new) {
            while self.ticks < self.budget
                && self.graph.spots.node_weight(id).is_some_and(|spot| !spot.is_explored)
            {
                self.do_next_task(id)?;
            }
        }
        Ok(())
    }

    /// Returns where the leg ended, unless that is out of the level.
    fn try_leg(&mut self, from: SpotId, leg: Leg) -> Result<Option<SpotId>> {
        self.try_leg_to(from, leg, true)
    }

    fn try_leg_to(&mut self, from: SpotId, leg: Leg, may_be_plain: bool) -> Result<Option<SpotId>> {
        let agent = self.nodes[from.index()].agent.as_deref();
        let mut agent = agent.expect("a spot keeps its walker while it has legs to try").clone();
        let (start, ground) = (agent.position(), agent.character.ground().map(|ground| ground.point));
        self.trail.clear();
        let ending = agent.go(leg, self.terrain, &mut self.trail)?;
        self.ticks += self.trail.len() as u64;
        self.progress.advance_by(self.trail.len() as u64);
        if ending == Ending::OutOfTheLevel {
            self.graph.spots[from].has_fall = true;
            let rim = self.rim().or(ground).unwrap_or(self.graph.spots[from].foot);
            let plain = self.graph.last_plain(from);
            self.falls.push(Fall { from, leg, rim, breadth: plain.map_or(0.0, |plain| plain.width()) });
            return Ok(None);
        }
        let (plain, known) = match self.graph.find(self.foot(&agent)) {
            None if may_be_plain => self.plain_spot(self.foot(&agent)),
            known => (None, known),
        };
        let to = known.unwrap_or_else(|| self.add_spot(agent, plain, Some((from, leg))));
        self.graph.link(from, to);
        // A walk that stays level can be walked back, which halves the work on most floors.
        let is_level = |step: &Step| step.is_grounded && (step.position.y - start.y).abs() <= self.build.skin;
        if self.trail.iter().all(is_level) && self.is_level(from, to) {
            self.graph.link(to, from);
        }
        Ok(Some(to))
    }

    fn is_level(&self, a: SpotId, b: SpotId) -> bool {
        (self.graph.spots[a].foot.y - self.graph.spots[b].foot.y).abs() <= self.build.skin
    }

    fn rim(&self) -> Option<Vec3> {
        let end = self.trail.last()?.position.y;
        let under = |step: &Step| self.terrain.ray(step.position, Vec3::Y * (end - step.position.y));
        self.trail.iter().rev().find_map(under).map(|hit| hit.point)
    }

    fn foot(&self, agent: &Agent) -> Vec3 {
        agent.position() - Vec3::Y * self.build.waist()
    }

    fn add_spot(&mut self, agent: Agent, plain: Option<Plain>, arrival: Option<(SpotId, Leg)>) -> SpotId {
        let id = self.graph.add(self.foot(&agent), plain, arrival);
        let (agent, obstacles) = (Some(Box::new(agent)), Vec::new());
        self.nodes.push(Node { agent, next: Task::Walk, obstacles, cost: 0, dullness: 0, escape_tries: 0 });
        id
    }

    /// Queues the spots from `first` on, which were reached from `parent`.
    fn enqueue(&mut self, first: usize, parent: SpotId, dullness: u64, extra_cost: u64) {
        let cost = self.nodes[parent.index()].cost + extra_cost;
        for (index, node) in self.nodes.iter_mut().enumerate().skip(first) {
            (node.cost, node.dullness) = (cost, dullness);
            self.queue.push(Reverse((cost, SpotId::new(index))));
        }
    }
}

/// The level unit vector of a heading.
pub fn direction(heading: f64) -> Vec3 {
    let (z, x) = sin_cos(heading);
    Vec3::new(x, 0.0, z)
}
