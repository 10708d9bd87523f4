//! What a search means to a designer: its falls and dead ends, merged by place.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use anyhow::Result;
use petgraph::unionfind::UnionFind;
use surefoot::math::{max, min};
use surefoot::{Aabb, Vec3};

use super::build::Build;
use super::explore::{Explored, Fall, direction};
use super::graph::{Region, RegionKind, SpotId};
use super::plains::{Plains, Square};
use super::terrain::{AROUND, Grid, Terrain, beside};
use super::walker::{Ending, Input, Leg, Step};

/// Points this many radii apart are always in one place, and none that are three times as far.
const ONE_PLACE: f64 = 4.0;
/// The ways in which a trapped walker is shown trying to get out.
const STRUGGLES: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Fall,
    Trap { area: f64 },
}

pub struct Finding {
    pub kind: Kind,
    /// The point that stands for it: the rim that `inputs` falls from, or the middle of a trap.
    pub position: Vec3,
    /// Every point at which it was seen.
    pub points: Vec<Vec3>,
    /// What shows it, for each tick from the spawn on.
    pub inputs: Vec<Input>,
}

impl Finding {
    pub fn bounds(&self) -> Aabb {
        Aabb::of_points(self.points.iter().copied())
    }
}

/// A large area with no way back to the spawn. It is often meant, so it is no finding.
pub struct OneWay {
    /// Where walkers first came down in it.
    pub position: Vec3,
    pub area: f64,
    pub bounds: Aabb,
}

/// What is known of a place where a walker stood.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Footing {
    Free,
    OneWay,
    Trapped,
    /// The effort ran out before every way on from it was tried.
    Frontier,
}

pub struct Verdict {
    pub spawn: Vec3,
    pub area: f64,
    pub ticks: u64,
    pub is_complete: bool,
    /// Falls and then traps, each with the largest first.
    pub findings: Vec<Finding>,
    pub one_way: Vec<OneWay>,
    pub feet: Vec<(Vec3, Footing)>,
    pub plains: BTreeMap<Square, Footing>,
    /// The cells in which `feet` lie.
    pub grid: Grid,
}

impl Verdict {
    pub fn new(explored: &Explored, terrain: &Terrain, build: &Build) -> Result<Self> {
        let (judge, graph) = (Judge { explored, terrain, build }, &explored.graph);
        let (mut findings, traps) = (judge.falls()?, judge.traps()?);
        let of_kind = |kind| explored.regions.iter().rev().filter(move |region| region.kind == kind);
        let one_way = of_kind(RegionKind::OneWay).map(|Region { spots, area, .. }| OneWay {
            position: graph.spots[spots[0]].foot,
            area: *area,
            bounds: graph.bounds(spots),
        });

        let footing = |is_explored| if is_explored { Footing::Free } else { Footing::Frontier };
        let mut feet: Vec<_> =
            graph.spots.node_weights().map(|spot| (spot.foot, footing(spot.is_explored))).collect();
        for id in of_kind(RegionKind::OneWay).flat_map(|region| &region.spots) {
            feet[id.index()].1 = Footing::OneWay;
        }
        for (finding, spots) in traps {
            spots.iter().for_each(|id| feet[id.index()].1 = Footing::Trapped);
            findings.push(finding);
        }
        let plains = graph
            .spots
            .node_weights()
            .zip(&feet)
            .filter_map(|(spot, foot)| Some((spot.plain?.square, foot.1)));
        Ok(Self {
            plains: plains.collect(),
            spawn: feet[0].0,
            area: graph.area(graph.spots.node_indices()),
            ticks: explored.ticks,
            is_complete: explored.is_complete,
            findings,
            one_way: one_way.collect(),
            feet,
            grid: graph.grid,
        })
    }
}

struct Judge<'a> {
    explored: &'a Explored,
    terrain: &'a Terrain,
    build: &'a Build,
}

impl Judge<'_> {
    fn falls(&self) -> Result<Vec<Finding>> {
        let Explored { graph, falls, .. } = self.explored;
        let mut points = Vec::new();
        for (index, fall) in falls.iter().enumerate() {
            // Falls down one shaft are one, from whichever storey.
            points.push((index, fall.rim.with_y(0.0)));
            // So are slides from one cliff top, wherever they leave its foot.
            if fall.leg.jump_at.is_none() {
                points.push((index, graph.spots[fall.from].foot.with_y(0.0)));
            }
        }
        let finding = |members: Vec<&Fall>| {
            let points: Vec<_> = members.iter().map(|fall| fall.rim).collect();
            let middle = Aabb::of_points(points.iter().copied()).center();
            let rank = |fall: &Fall| (fall.leg.jump_at.is_some(), fall.rim.distance(middle).to_bits());
            let shown = members.into_iter().min_by_key(|fall| rank(fall)).expect("a place has a member");
            let (trail, _) = self.play(shown.from, [shown.leg])?;
            Ok(Finding { kind: Kind::Fall, position: shown.rim, points, inputs: inputs(&trail) })
        };
        self.merge(falls, points, self.along_one_rim()).into_iter().map(finding).collect()
    }

    /// The edge of a plain is sampled only once or twice for each square, so falls that far apart are one.
    fn along_one_rim(&self) -> Vec<[usize; 2]> {
        let (falls, least) = (&self.explored.falls, Plains::least_width(self.build));
        let mut sparse: Vec<_> = falls.iter().enumerate().filter(|(_, fall)| fall.breadth > 0.0).collect();
        sparse.dedup_by_key(|(_, fall)| fall.from);
        let is_close =
            |a: &Fall, b: &Fall| a.rim.distance(b.rim) < 4.0 * min(a.breadth, max(b.breadth, least));
        let links = sparse.into_iter().flat_map(|(index, fall)| {
            falls
                .iter()
                .enumerate()
                .filter(move |(_, other)| is_close(fall, other))
                .map(move |(other, _)| [index, other])
        });
        links.collect()
    }

    fn traps(&self) -> Result<Vec<(Finding, Vec<SpotId>)>> {
        let Explored { graph, regions, .. } = self.explored;
        let (mut traps, mut points) = (Vec::new(), Vec::new());
        for region in regions.iter().rev().filter(|region| region.kind == RegionKind::DeadEnd) {
            let Some(inputs) = self.struggle(region)? else { continue };
            points.extend(region.spots.iter().map(|&id| (traps.len(), graph.spots[id].foot)));
            traps.push((region, inputs));
        }
        let finding = |members: Vec<&(&Region, Vec<Input>)>| {
            let spots: Vec<_> = members.iter().flat_map(|(region, _)| region.spots.iter().copied()).collect();
            let (largest, inputs) = members[0];
            let middle = graph.bounds(&largest.spots).center();
            let feet = largest.spots.iter().map(|&id| graph.spots[id].foot);
            let finding = Finding {
                kind: Kind::Trap { area: graph.area(spots.iter().copied()) },
                position: feet.min_by_key(|foot| foot.distance(middle).to_bits()).unwrap_or(middle),
                points: spots.iter().map(|&id| graph.spots[id].foot).collect(),
                inputs: inputs.clone(),
            };
            (finding, spots)
        };
        Ok(self.merge(&traps, points, Vec::new()).into_iter().map(finding).collect())
    }

    /// The way into a dead end and some tries to leave it, unless one of those succeeds after all.
    fn struggle(&self, region: &Region) -> Result<Option<Vec<Input>>> {
        let legs = (0..STRUGGLES).map(|turn| {
            let heading = direction(TAU * f64::from(turn) / f64::from(STRUGGLES));
            if self.build.jump_height > 0.0 {
                Leg::jump(heading * self.build.speed, 0, self.build)
            } else {
                Leg::walk(heading * self.build.speed, self.build.speed)
            }
        });
        let (trail, ending) = self.play(region.spots[0], legs)?;
        let inside = self.explored.graph.bounds(&region.spots).grown(self.build.cell());
        let foot = trail.last().map(|step| step.position - Vec3::Y * self.build.waist());
        let stayed =
            ending == Ending::AtRest && foot.is_some_and(|foot| inside.contains(&Aabb::new(foot, foot)));
        Ok(stayed.then(|| inputs(&trail)))
    }

    /// Takes one walker from the spawn to a spot, and on from there.
    fn play(&self, to: SpotId, then: impl IntoIterator<Item = Leg>) -> Result<(Vec<Step>, Ending)> {
        let (mut agent, mut trail, mut ending) = (self.explored.first.clone(), Vec::new(), Ending::AtRest);
        for leg in [Leg::STAND].into_iter().chain(self.explored.graph.route(to)).chain(then) {
            ending = agent.go(leg, self.terrain, &mut trail)?;
        }
        Ok((trail, ending))
    }

    /// Groups the items whose points are close, or linked by a chain of close ones. The widest group comes first.
    fn merge<'a, T>(
        &self,
        items: &'a [T],
        points: Vec<(usize, Vec3)>,
        links: Vec<[usize; 2]>,
    ) -> Vec<Vec<&'a T>> {
        let grid = Grid { origin: Vec3::ZERO, cell: ONE_PLACE * self.build.radius };
        let (mut sets, mut boxes) = (UnionFind::new(items.len()), BTreeMap::new());
        for [a, b] in links {
            sets.union(a, b);
        }
        for (item, point) in points {
            let storey = (point.y / grid.cell).floor() as i64;
            sets.union(item, *boxes.entry((grid.column(point), storey)).or_insert(item));
        }
        for (&(column, storey), &item) in &boxes {
            for column in AROUND.into_iter().chain([[0, 0]]).map(|offset| beside(column, offset)) {
                for (_, &other) in boxes.range((column, storey - 1)..=(column, storey + 1)) {
                    sets.union(item, other);
                }
            }
        }
        let mut groups = BTreeMap::<_, (usize, Vec<_>)>::new();
        for (index, item) in items.iter().enumerate() {
            groups.entry(sets.find_mut(index)).or_default().1.push(item);
        }
        for &item in boxes.values() {
            groups.entry(sets.find_mut(item)).or_default().0 += 1;
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|&(boxes, _)| std::cmp::Reverse(boxes));
        groups.into_iter().map(|(_, members)| members).collect()
    }
}

fn inputs(trail: &[Step]) -> Vec<Input> {
    trail.iter().map(|step| step.input).collect()
}
