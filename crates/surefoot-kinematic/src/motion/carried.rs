//! Being taken along for one step, by the ground or by the momentum that the ground gave.
//!
//! Everything else moves in that step too, and only relative motion counts. What stands still blocks. What is
//! loose and does not travel along blocks by as much as it falls behind. A machine is passed over, and the next move
//! settles with it.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;
use surefoot_collision::Mobility;
use surefoot_collision::internal::{Proximity, Source, SweepHit, Touch};
use surefoot_core::BodyId;
use surefoot_math::{Vec3, max, min};

use super::slide::{Leg, Slide, deflected, slid, through_origin};
use super::{Figure, MAX_TURNS, Motion, Walls};

/// A slide along walls and over floors, which neither climbs nor snaps, among the pieces that `blocks`.
pub(super) struct Passage<'a> {
    way: Vec3,
    blocks: &'a dyn Fn(&Source) -> bool,
    met: Walls,
    touches: SmallVec<[Touch; MAX_TURNS + 1]>,
}

impl<'a> Passage<'a> {
    pub fn new(way: Vec3, blocks: &'a dyn Fn(&Source) -> bool) -> Self {
        Self { way, blocks, met: Walls::new(), touches: SmallVec::new() }
    }
}

impl Slide for Passage<'_> {
    fn steer(&mut self, motion: &mut Motion<'_, impl Figure>, left: f64) -> Option<Leg> {
        let (rest, met) = (self.way * left, &self.met);
        let over_floor = met.iter().any(|&normal| motion.is_floor(normal));
        let way =
            if over_floor { slid(rest, &through_origin(met.iter().copied())) } else { deflected(rest, met) };
        (met.len() <= MAX_TURNS).then_some(Leg::whole(way))
    }

    fn sweep(&mut self, motion: &mut Motion<'_, impl Figure>, way: Vec3, _: f64) -> Option<SweepHit> {
        motion.near.sweep_among(motion.at, way, &|piece| (self.blocks)(&piece.source))
    }

    fn react(
        &mut self,
        motion: &mut Motion<'_, impl Figure>,
        _: Leg,
        hit: Option<&Touch>,
        _: &mut f64,
    ) -> ControlFlow<()> {
        let Some(touch) = hit else { return Break(()) };
        self.met.push(touch.normal);
        self.touches.push(*touch);
        motion.mark_waypoint();
        Continue(())
    }
}

/// When the colliders stand as they do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Moment {
    BeforeStep,
    /// All have made the step but the characters.
    BeforeCarry,
    AfterStep,
}

/// What a body is to a character that is being taken along.
#[derive(PartialEq)]
enum Obstacle {
    Fixed,
    Machine,
    Loose,
}

impl<F: Figure> Motion<'_, F> {
    /// Goes by `displacement` in a step of `dt` seconds, and returns whether anything was in the way.
    pub fn be_carried(&mut self, displacement: Vec3, dt: f64, now: Moment) -> bool {
        let (bodies, place) = (self.bodies, self.character.state.position);
        let obstacle = |source: &Source| match source.mobility {
            Mobility::Static => Obstacle::Fixed,
            Mobility::Kinematic if bodies.pose_before_step(source.body).is_some() => Obstacle::Machine,
            Mobility::Kinematic if bodies.velocity_at(source.body, place) == Vec3::ZERO => Obstacle::Fixed,
            _ => Obstacle::Loose,
        };
        let whole_way = self.to_local(displacement);
        let mut way = whole_way;
        for source in self.moving_bodies_along(way) {
            if obstacle(&source) == Obstacle::Loose {
                let velocity =
                    bodies.velocity_at(source.body, place + self.to_world(self.nearest_of(source.body)));
                let travel = self.to_local(velocity * dt);
                // Cargo is nearer to the character's speed than to rest. The solver keeps it out, as on a parked deck.
                let is_cargo =
                    source.mobility == Mobility::Dynamic && travel.distance(whole_way) < travel.length();
                if !is_cargo {
                    way = self.give_way_to(&source, travel, way, now);
                }
            }
        }
        let is_fixed = |source: &Source| obstacle(source) == Obstacle::Fixed;
        let mut passage = Passage::new(way, &is_fixed);
        self.slide(&mut passage);
        passage.touches.iter().for_each(|touch| self.note_contact(touch, None));
        way != whole_way || !passage.touches.is_empty()
    }

    /// One part of each, in an order that no id decides where there are keys.
    fn moving_bodies_along(&mut self, way: Vec3) -> SmallVec<[Source; 8]> {
        let way = way.clamp_length(8.0 * self.near.mover.size());
        self.near.cover(&self.near.mover.space(self.at, way));
        let mut found = SmallVec::<[Source; 8]>::new();
        for source in self.near.pieces().iter().map(|piece| piece.source) {
            if source.mobility != Mobility::Static && found.iter().all(|other| other.body != source.body) {
                found.push(source);
            }
        }
        found.sort_unstable_by_key(|source| (self.colliders[source.collider].owner().key, source.body));
        found
    }

    /// The point of a gathered body that is nearest to the character's axis. The order of the pieces decides nothing.
    fn nearest_of(&self, body: BodyId) -> Vec3 {
        let pieces = self.near.pieces().iter().filter(|piece| piece.source.body == body);
        let found = pieces.map(|piece| piece.convex.proximity(self.at, self.character.state.half_height));
        let order = |near: &Proximity| (near.distance, near.point.to_array());
        found.reduce(|a, b| if order(&b) < order(&a) { b } else { a }).map_or(self.at, |near| near.point)
    }

    /// `way`, less what would take the character into a body that goes by `travel` meanwhile. That never pushes it back.
    fn give_way_to(&mut self, other: &Source, travel: Vec3, way: Vec3, now: Moment) -> Vec3 {
        let has_gone =
            now == Moment::AfterStep || now == Moment::BeforeCarry && other.mobility != Mobility::Character;
        let (from, body) = (if has_gone { self.at + travel } else { self.at }, other.body);
        let Some(hit) = self.near.sweep_among(from, way - travel, &|piece| piece.source.body == body) else {
            return way;
        };
        // What lies on a rider does not press it into its ground.
        let normal = match self.character.ground().filter(|_| now != Moment::BeforeStep) {
            Some(_) if self.is_floor(-hit.touch.normal) => return way,
            Some(ground) => hit.touch.normal.across(self.to_local(ground.normal)).normalize_or_zero(),
            None => hit.touch.normal,
        };
        self.note_contact(&hit.touch, None);
        let excess = min(travel.dot(normal), 0.0) - way.dot(normal);
        way + normal * (max(excess, 0.0) * (1.0 - hit.fraction))
    }
}
