//! Bounds how hard contacts push where they cannot all be met.
//!
//! Nothing stops a kinematic body, so a contact with one has no bound of its own. Where something else that cannot
//! yield pushes back, it gets the force that moves and carries its island, and no more. Static contacts have no bound,
//! and so they win. So does a joint to the world, once it is strained or the kinematic body has sunk in.

use std::cmp::Ordering;

use smallvec::SmallVec;
use surefoot_math::{Vec3, max, min};

use super::holder::Holder;
use super::links::LinkEdge;
use super::narrow_phase::{ContactEdge, NarrowPhase};
use super::pair_frame::PairFrame;
use super::scene::Scene;
use crate::ConstraintKind;
use crate::disjoint_sets::DisjointSets;
use crate::link::Link;
use crate::solver::{Source, StepContext, Support};
use crate::tolerances::{HEAD_ON, SLOP};

/// A normal whose cosine to another is below this pushes back against it.
const AGAINST: f64 = -0.1;
/// Normals whose cosine is above this count as one.
const ALIKE: f64 = 0.98;
/// A bounded contact carries this many times its load's weight,
const WEIGHTS: f64 = 4.0;
/// and accelerates it by this, in metres a second squared.
const ACCELERATION: f64 = 10.0;
/// A joint that bears this many times as much is being pulled apart.
const STRAINS: f64 = 25.0;

/// A contact with what cannot yield.
#[derive(Clone, Copy, Debug)]
struct Wall {
    island: usize,
    edge: usize,
    place: u32,
    normal: Vec3,
    holder: Holder,
}

impl Wall {
    fn opposes(&self, other: &Self, cosine: f64) -> bool {
        self.holder != other.holder && self.normal.dot(other.normal) < cosine
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Load {
    mass: f64,
    weight: f64,
    /// If joints hold it to what is not dynamic, the greatest force that cannot break one. A torque counts as at a metre.
    strain: Option<f64>,
    /// The greatest force with which a row of this step, such as a character's legs, drives it.
    drive: f64,
}

impl Load {
    /// What a bounded contact may push with, but for a blow.
    fn bound(&self) -> f64 {
        self.mass * ACCELERATION + self.weight * WEIGHTS
    }
}

#[derive(Debug, Default)]
pub(super) struct Overlaps {
    deep_counts: Vec<u32>,
    walls: Vec<Wall>,
    /// Of each island that a kinematic body touches, at its root.
    loads: Vec<Option<Load>>,
    /// The places of the bodies that a joint holds against a kinematic one.
    pub held: Vec<u32>,
}

impl Overlaps {
    pub fn bound(
        &mut self,
        scene: Scene<'_>,
        narrow: &mut NarrowPhase,
        links: &[LinkEdge],
        islands: &mut DisjointSets,
        context: &StepContext,
    ) {
        self.held.clear();
        if narrow.edges.iter().any(ContactEdge::is_deep) {
            self.share_push_out(scene, narrow);
        }
        if narrow.edges.iter().any(|edge| edge.support == Support::Kinematic) {
            self.weigh(scene, narrow, islands);
            self.find_anchors(scene, links, islands);
            self.find_drives(scene, links, islands);
            self.list_walls(scene, narrow, islands);
            for walls in self.walls.chunk_by(|a, b| a.island == b.island) {
                let load = self.loads[walls[0].island].unwrap_or_default();
                bound_island(scene, narrow, (walls, load), &mut self.held, context);
            }
        }
    }

    /// The speeds at which a crowd's overlaps are undone would add up at its edge, so each body shares out one.
    fn share_push_out(&mut self, scene: Scene<'_>, narrow: &mut NarrowPhase) {
        self.deep_counts.clear();
        self.deep_counts.resize(scene.awake.len(), 0);
        let is_crowded = |edge: &&ContactEdge| edge.support == Support::Dynamic && edge.is_deep();
        narrow
            .edges
            .iter()
            .filter(is_crowded)
            .flat_map(|edge| edge.places)
            .for_each(|place| self.deep_counts[place as usize] += 1);
        for (edge, touch) in narrow.edges.iter().zip(&mut narrow.touches).filter(|(edge, _)| is_crowded(edge))
        {
            let [first, second] = edge.places.map(|place| self.deep_counts[place as usize]);
            touch.push_out *= 2.0 / (1 + first.max(second)) as f32;
        }
    }

    fn weigh(&mut self, scene: Scene<'_>, narrow: &NarrowPhase, islands: &mut DisjointSets) {
        self.loads.clear();
        self.loads.resize(scene.awake.len(), None);
        for edge in narrow.edges.iter().filter(|edge| edge.support == Support::Kinematic) {
            self.loads[islands.root(edge.places[0])] = Some(Load::default());
        }
        for place in 0..scene.awake.len() as u32 {
            if let Some(sum) = &mut self.loads[islands.root(place)] {
                let own = load_of(scene, place);
                *sum = Load { mass: sum.mass + own.mass, weight: sum.weight + own.weight, ..*sum };
            }
        }
    }

    fn find_anchors(&mut self, scene: Scene<'_>, links: &[LinkEdge], islands: &mut DisjointSets) {
        for link in links {
            let mut loose = link.places.into_iter().filter(|&place| scene.awake.is_dynamic(place));
            if let (Source::Link(Link::Joint(id)), Some(place), None) =
                (link.source, loose.next(), loose.next())
                && let Some(load) = &mut self.loads[islands.root(place)]
            {
                let joint = &scene.dynamics.joints[id];
                let endured =
                    |load: Vec3, limit: Option<f64>| if limit.is_none() { load.length() } else { 0.0 };
                let def = joint.def();
                let strain =
                    max(endured(joint.force(), def.break_force), endured(joint.torque(), def.break_torque));
                load.strain = Some(max(strain, load.strain.unwrap_or_default()));
            }
        }
    }

    fn find_drives(&mut self, scene: Scene<'_>, links: &[LinkEdge], islands: &mut DisjointSets) {
        for link in links.iter().filter(|link| scene.awake.is_dynamic(link.places[0])) {
            if let Source::StepConstraint(index) = link.source
                && let Some(load) = &mut self.loads[islands.root(link.places[0])]
                && let def = &scene.dynamics.step_constraints[index]
                && def.kind == ConstraintKind::Linear
            {
                load.drive = max(load.drive, min(max(def.max_force, -def.min_force), STRAINS * load.bound()));
            }
        }
    }

    fn list_walls(&mut self, scene: Scene<'_>, narrow: &NarrowPhase, islands: &mut DisjointSets) {
        self.walls.clear();
        for (index, edge) in
            narrow.edges.iter().enumerate().filter(|(_, edge)| edge.support != Support::Dynamic)
        {
            if self.loads[islands.root(edge.places[0])].is_none() {
                continue;
            }
            let holder = Holder::of(edge, &narrow.contacts, scene.awake);
            let (place, normal) = (edge.places[0], narrow.touches[index].normal.into());
            self.walls.push(Wall { island: islands.root(place), edge: index, place, normal, holder });
        }
        self.walls.sort_unstable_by_key(|wall| (wall.island, wall.place, wall.edge));
    }
}

/// Rounded up to a power of two, so that sums are exact and their order does not matter.
fn load_of(scene: Scene<'_>, place: u32) -> Load {
    let coarse = |value: f64| {
        if value > 0.0 { 2.0 * f64::from_bits(value.to_bits() & f64::INFINITY.to_bits()) } else { 0.0 }
    };
    let body = &scene.dynamics.bodies[scene.awake.ids[place as usize]];
    let weight = body.mass() * (scene.dynamics.gravity * body.gravity_scale).length() + body.force.length();
    Load { mass: coarse(body.mass()), weight: coarse(weight), ..Load::default() }
}

fn bound_island(
    scene: Scene<'_>,
    narrow: &mut NarrowPhase,
    (walls, load): (&[Wall], Load),
    held: &mut Vec<u32>,
    context: &StepContext,
) {
    if load.strain.is_none() && walls.iter().all(|wall| wall.holder == walls[0].holder) {
        return;
    }
    let mut distinct = SmallVec::<[Wall; 16]>::new();
    // Which of two like normals is kept must not hang on ids.
    let mut sorted = SmallVec::<[Wall; 16]>::from_slice(walls);
    sorted.sort_unstable_by(|a, b| {
        a.normal.to_array().partial_cmp(&b.normal.to_array()).unwrap_or(Ordering::Equal)
    });
    for wall in &sorted {
        if !distinct.iter().any(|known| known.holder == wall.holder && known.normal.dot(wall.normal) > ALIKE)
        {
            distinct.push(*wall);
        }
    }
    for own in walls.chunk_by(|a, b| a.place == b.place) {
        for wall in own.iter().filter(|wall| wall.holder != Holder::Level) {
            let (edge, touch) = (&narrow.edges[wall.edge], &mut narrow.touches[wall.edge]);
            // The bound takes the strain off the joint. Lifted for that reason, it would come and go in every step.
            let has_given_way = edge.separation < -SLOP as f32
                && touch.forces.normal.iter().any(|&force| f64::from(force) > 0.5 * load.bound());
            let is_held = load.strain.is_some_and(|strain| {
                strain > STRAINS * (load.weight + load.mass * ACCELERATION) || edge.is_deep() || has_given_way
            });
            held.extend(is_held.then_some(wall.place));
            if !is_held && !distinct.iter().any(|other| other.opposes(wall, AGAINST)) {
                continue;
            }
            let backings = own.iter().filter(|other| other.opposes(wall, HEAD_ON));
            let room = backings.map(|other| f64::from(narrow.edges[other.edge].separation)).reduce(min);
            let is_pinned = room.is_some();
            let contact = &mut narrow.contacts[edge.contact as usize];
            let frame = PairFrame::new(scene, contact.pair);
            // Once it has sunk in, the blow has been tried and has moved nothing. With no room, it could only squirt it out.
            let can_strike = !edge.is_deep() && room.is_none_or(|room| room > SLOP);
            let approaches = touch
                .points()
                .iter()
                .filter(|_| can_strike)
                .map(|&point| frame.approach(touch.normal, point));
            let blow = approaches.fold(0.0, max) / context.dt * context.inverse_h;
            let pushed = if is_pinned { load_of(scene, wall.place) } else { load };
            touch.max_force = (pushed.mass * blow + pushed.bound() + load.drive) as f32;
            if is_pinned || edge.is_deep() {
                touch.restitution = 0.0;
            }
            contact.is_trapped = is_pinned || edge.is_deep();
        }
    }
}
