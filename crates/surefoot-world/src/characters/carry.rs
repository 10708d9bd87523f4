//! The characters' part of the step: their ground takes them along.

use surefoot_collision::Mobility;
use surefoot_core::{BodyId, CharacterId, Result};
use surefoot_kinematic::{Carried, Character, Ground, Ride};
use surefoot_math::{Pose, Vec3};

use super::SolverBodies;
use crate::View;

/// Characters stacked higher than this are carried in no particular order. It also ends a ring of them.
pub(super) const MAX_STACK: usize = 16;

/// A character whose ground may move in this step.
#[derive(Clone, Debug)]
pub(crate) struct Rider {
    /// How many characters it stands on top of. Those below are carried first.
    height: usize,
    character: CharacterId,
    /// With its pose before the step.
    ground: Option<(BodyId, Pose)>,
    /// A ride past the edge of the world leaves its rider there.
    carried: Option<Carried>,
}

impl View {
    /// The body at the bottom of the stack in which `body` is, and how many characters high that stack is.
    fn foot_of_stack(&self, mut body: BodyId) -> (BodyId, usize) {
        for height in 0..MAX_STACK {
            match self.character_of(body).and_then(|id| self.characters[id].character.ground()) {
                Some(ground) => body = ground.body,
                None => return (body, height),
            }
        }
        (body, MAX_STACK)
    }

    /// Notes, before a step, where everyone's ground is. Whoever was carried last time has a turn or a velocity to
    /// clear, and whoever has momentum has a body to bring along.
    pub(crate) fn list_riders(&mut self, riders: &mut Vec<Rider>, dt: f64) {
        riders.clear();
        let now = self.tick();
        for (character, entry) in self.characters.iter() {
            let ground = entry.character.ground().and_then(|ground| self.colliders.try_get(ground.collider));
            let moves = ground.filter(|ground| {
                ground.owner().mobility != Mobility::Static
                    || ground.def().material.surface_velocity != Vec3::ZERO
            });
            if let Some(owner) = moves.filter(|_| entry.enabled).map(|ground| ground.owner()) {
                let height = if owner.mobility == Mobility::Character {
                    let (foot, height) = self.foot_of_stack(owner.body);
                    // The lowest may be in the air, where its momentum takes it along.
                    height + usize::from(self.character_of(foot).is_some())
                } else {
                    0
                };
                riders.push(Rider {
                    height,
                    character,
                    ground: Some((owner.body, owner.pose)),
                    carried: None,
                });
            } else if entry.ground_turn != 0.0 || entry.trail.has_drifted() {
                riders.push(Rider { height: 0, character, ground: None, carried: None });
            }
        }
        riders.sort_unstable_by_key(|rider| (rider.height, rider.character));
        for rider in riders.iter() {
            let entry = &self.characters[rider.character];
            let (body, pose, ground) = (entry.body(), entry.body_pose(now), entry.character.ground());
            if let Some(ground) = ground.filter(|_| rider.ground.is_some()) {
                let (velocity, passes) = (self.coming_velocity(ground, dt), Some(ground.body));
                self.dynamics.place_body(&mut self.colliders, body, pose, velocity, passes);
            }
        }
    }

    /// How a point stood on moves in the step that begins. The host may have changed that since the last move.
    fn coming_velocity(&self, ground: &Ground, dt: f64) -> Vec3 {
        let Some(body) = self.dynamics.try_body(ground.body) else { return Vec3::ZERO };
        let belt = body.rotation() * self.colliders[ground.collider].def().material.surface_velocity;
        let to_target = |target: Pose| (target * body.pose().to_local(ground.point) - ground.point) / dt;
        body.target().map_or_else(|| body.velocity_at(ground.point), to_target) + belt.across(ground.normal)
    }

    /// Those of one height all plan before any goes, so that their order decides nothing.
    pub(crate) fn carry_riders(&mut self, riders: &mut [Rider], dt: f64) {
        for riders in riders.chunk_by_mut(|a, b| a.height == b.height) {
            for rider in riders.iter_mut() {
                let Some((ground, from)) = rider.ground else { continue };
                let ride =
                    Ride::new(from, self.dynamics.try_body(ground).map_or(from, |body| body.pose()), dt);
                let ride = if rider.height == 0 { ride.before_the_others() } else { ride };
                rider.carried = self.plan_carry(&self.characters[rider.character].character, ride).ok();
            }
            riders.iter().for_each(|rider| self.take_along(rider));
        }
    }

    fn take_along(&mut self, Rider { character: id, ground, carried, .. }: &Rider) {
        let (id, tick) = (*id, self.tick().wrapping_sub(1));
        let entry = &self.characters[id];
        let (state, body) = (*entry.character.state(), entry.body());
        if let Some(carried) = carried {
            self.note_crossings(id, carried.waypoints(), carried.state.position);
            self.put_character(id, &carried.state, Vec3::ZERO, |trail| {
                trail.note_carry(tick, state.position, carried)
            });
            self.characters[id].ground_turn = carried.turn;
        } else if ground.is_none() {
            let has_momentum = entry.trail.lead(tick) != Vec3::ZERO;
            let momentum = self.dynamics.try_body(body).filter(|_| has_momentum).map(|body| body.velocity());
            self.put_character(id, &state, momentum.unwrap_or_default(), |trail| trail.note_step(tick));
            self.characters[id].ground_turn = 0.0;
        }
    }

    pub(super) fn plan_carry(&self, character: &Character, ride: Ride) -> Result<Carried> {
        let vehicle = character.ground().map(|ground| self.foot_of_stack(ground.body).0);
        let rides_along = |body: BodyId| Some(self.foot_of_stack(body).0) == vehicle;
        character.plan_carry(&self.colliders, &SolverBodies(self), ride, rides_along)
    }
}
