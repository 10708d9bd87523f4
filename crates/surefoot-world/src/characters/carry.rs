//! The characters' part of the step: their ground takes them along.

use surefoot_collision::Mobility;
use surefoot_core::{BodyId, CharacterId, Result};
use surefoot_kinematic::{Carried, Character, Ride};
use surefoot_math::{Pose, Vec3};

use super::SolverBodies;
use crate::View;

/// Characters stacked higher than this are carried in no particular order. It also ends a ring of them.
const MAX_STACK: usize = 16;

/// A character whose ground may move in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rider {
    /// How many characters it stands on top of. Those below are carried first.
    height: usize,
    character: CharacterId,
    ground: BodyId,
    from: Pose,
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

    /// Notes, before a step, where everyone's ground is. One that has stopped has a last turn or velocity to clear.
    pub(crate) fn list_riders(&self, riders: &mut Vec<Rider>) {
        riders.clear();
        for (character, entry) in self.characters.iter().filter(|(_, entry)| entry.enabled) {
            let ground = entry.character.ground().and_then(|ground| self.colliders.try_get(ground.collider));
            let moves = ground.filter(|ground| {
                ground.owner().mobility != Mobility::Static
                    || ground.def().material.surface_velocity != Vec3::ZERO
            });
            if let Some(owner) = moves.map(|ground| ground.owner()) {
                let height =
                    if owner.mobility == Mobility::Character { self.foot_of_stack(owner.body).1 } else { 0 };
                riders.push(Rider { height, character, ground: owner.body, from: owner.pose });
            } else if entry.ground_turn != 0.0 {
                riders.push(Rider {
                    height: 0,
                    character,
                    ground: entry.body(),
                    from: entry.character.pose(),
                });
            }
        }
        riders.sort_unstable_by_key(|rider| (rider.height, rider.character));
    }

    pub(crate) fn carry_riders(&mut self, riders: &[Rider], dt: f64) {
        for &Rider { character: id, ground, from, .. } in riders {
            let to = self.dynamics.try_body(ground).map_or(from, |body| body.pose());
            // A ride past the edge of the world leaves its rider there.
            if let Ok(carried) = self.plan_carry(&self.characters[id].character, Ride::new(from, to, dt)) {
                self.travel(id, &carried.state, carried.waypoints());
                self.characters[id].ground_turn = carried.turn;
            }
        }
    }

    pub(super) fn plan_carry(&self, character: &Character, ride: Ride) -> Result<Carried> {
        let vehicle = character.ground().map(|ground| self.foot_of_stack(ground.body).0);
        let rides_along = |body: BodyId| Some(self.foot_of_stack(body).0) == vehicle;
        character.plan_carry(&self.colliders, &SolverBodies(&self.dynamics), ride, rides_along)
    }
}
