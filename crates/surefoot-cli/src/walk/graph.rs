//! Where walkers have stood, and which spot led to which.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;
use surefoot::{Aabb, Vec3};

use super::build::Build;
use super::plains::{Plain, Square};
use super::terrain::{Column, Grid};
use super::walker::Leg;

pub type SpotId = NodeIndex;

/// A cell of floor at one height, or a plain. The first walker to arrive stands for all that come later.
pub struct Spot {
    /// Where that walker's feet were.
    pub foot: Vec3,
    /// Where it came from, and how. The spawn has none.
    pub arrival: Option<(SpotId, Leg)>,
    /// Whether all the usual ways on from here have been tried.
    pub is_explored: bool,
    /// Whether one of them led out of the level.
    pub has_fall: bool,
    pub plain: Option<Plain>,
}

/// Spots that can all be reached from each other.
pub struct Region {
    /// The first to be reached comes first.
    pub spots: Vec<SpotId>,
    pub area: f64,
    pub kind: RegionKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RegionKind {
    /// It holds the spawn.
    Home,
    /// It is small, and nothing leads out of it.
    DeadEnd,
    /// It is large, and nothing leads back to the spawn.
    OneWay,
    /// It is a ledge on the way to somewhere else, or too little is known of it.
    Passage,
}

pub struct Graph {
    pub grid: Grid,
    pub spots: DiGraph<Spot, ()>,
    columns: BTreeMap<Column, Vec<SpotId>>,
    /// A plain has a spot on each side of its rim.
    plains: BTreeMap<Square, Vec<SpotId>>,
    /// Joins spots with a way there and back. It knows less than the regions do, but is always at hand.
    joined: UnionFind<SpotId>,
    /// Feet in one column that are closer than this are on one storey.
    headroom: f64,
}

impl Graph {
    pub fn new(grid: Grid, build: &Build) -> Self {
        let (spots, joined) = (DiGraph::new(), UnionFind::new(0));
        Self {
            grid,
            spots,
            columns: BTreeMap::new(),
            plains: BTreeMap::new(),
            joined,
            headroom: 0.5 * build.height,
        }
    }

    pub fn add(&mut self, foot: Vec3, plain: Option<Plain>, arrival: Option<(SpotId, Leg)>) -> SpotId {
        let id = self.spots.add_node(Spot { foot, arrival, is_explored: false, has_fall: false, plain });
        match plain {
            Some(plain) => self.plains.entry(plain.square).or_default().push(id),
            None => self.columns.entry(self.grid.column(foot)).or_default().push(id),
        }
        self.joined.new_set();
        id
    }

    pub fn find(&self, foot: Vec3) -> Option<SpotId> {
        self.near(self.grid.column(foot), foot.y, 0.5 * self.grid.cell).next()
    }

    pub fn on_plain(&self, plain: &Plain) -> impl Iterator<Item = SpotId> {
        self.plains.get(&plain.square).into_iter().flatten().copied()
    }

    /// The plain from which a spot was reached within the last few legs, as one at that plain's rim is.
    pub fn last_plain(&self, id: SpotId) -> Option<Plain> {
        let route = std::iter::successors(Some(id), |&id| Some(self.spots[id].arrival?.0));
        route.take(4).find_map(|id| self.spots[id].plain)
    }

    pub fn are_joined(&self, a: SpotId, b: SpotId) -> bool {
        self.joined.equiv(a, b)
    }

    fn near(&self, column: Column, y: f64, tolerance: f64) -> impl Iterator<Item = SpotId> {
        let spots = self.columns.get(&column).into_iter().flatten().copied();
        spots.filter(move |&id| (self.spots[id].foot.y - y).abs() <= tolerance)
    }

    pub fn link(&mut self, from: SpotId, to: SpotId) {
        self.spots.update_edge(from, to, ());
        if self.spots.contains_edge(to, from) {
            self.joined.union(from, to);
        }
    }

    /// Whether there is a way from a spot to the floor of a column beside it, and back.
    pub fn is_joined(&self, id: SpotId, column: Column) -> bool {
        self.near(column, self.spots[id].foot.y, self.grid.cell).any(|other| self.are_joined(id, other))
    }

    /// The legs from the spawn to a spot.
    pub fn route(&self, to: SpotId) -> Vec<Leg> {
        let arrivals = std::iter::successors(self.spots[to].arrival, |&(from, _)| self.spots[from].arrival);
        let mut legs: Vec<_> = arrivals.map(|(_, leg)| leg).collect();
        legs.reverse();
        legs
    }

    pub fn bounds(&self, spots: &[SpotId]) -> Aabb {
        Aabb::of_points(spots.iter().map(|&id| self.spots[id].foot))
    }

    /// As seen from above, with each storey counted.
    pub fn area(&self, spots: impl Iterator<Item = SpotId>) -> f64 {
        let place = |id: SpotId| (self.grid.column(self.spots[id].foot), self.spots[id].foot.y);
        let (plains, cells): (Vec<_>, Vec<_>) = spots.partition(|&id| self.spots[id].plain.is_some());
        let mut places: Vec<_> = cells.into_iter().map(place).collect();
        places.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let cells = places.chunk_by(|a, b| a.0 == b.0 && b.1 - a.1 < self.headroom).count();
        let plains: f64 =
            plains.into_iter().filter_map(|id| self.spots[id].plain).map(|plain| plain.area).sum();
        cells as f64 * self.grid.cell * self.grid.cell + plains
    }

    /// The smallest first. One is large if it has `large_area`, or if no other is larger.
    pub fn regions(&self, large_area: f64) -> Vec<Region> {
        // Each comes after all that it leads to.
        let groups = kosaraju_scc(&self.spots);
        let areas: Vec<_> = groups.iter().map(|spots| self.area(spots.iter().copied())).collect();
        let largest = areas.iter().copied().fold(0.0, surefoot::math::max);
        let mut region_of = vec![0; self.spots.node_count()];
        let (mut regions, mut leads_to_unknown) = (Vec::new(), Vec::new());
        for (index, (mut spots, area)) in groups.into_iter().zip(areas).enumerate() {
            spots.sort_unstable();
            spots.iter().for_each(|id| region_of[id.index()] = index);
            let onward = spots.iter().flat_map(|&id| self.spots.neighbors(id));
            let exits: Vec<_> = onward.map(|id| region_of[id.index()]).filter(|&to| to != index).collect();
            let is_unknown = spots.iter().any(|&id| !self.spots[id].is_explored)
                || exits.iter().any(|&to| leads_to_unknown[to]);
            let kind = if self.spots[spots[0]].arrival.is_none() {
                RegionKind::Home
            } else if is_unknown {
                RegionKind::Passage
            } else if area >= large_area || area == largest {
                RegionKind::OneWay
            } else if exits.is_empty() && !spots.iter().any(|&id| self.spots[id].has_fall) {
                RegionKind::DeadEnd
            } else {
                RegionKind::Passage
            };
            leads_to_unknown.push(is_unknown);
            regions.push(Region { spots, area, kind });
        }
        regions.sort_by_key(|region| (region.spots.len(), region.spots[0]));
        regions
    }
}
