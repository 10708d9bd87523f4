//! Moves that change nothing, for a client that runs ahead of its server.

use surefoot_collision::{Collider, Filter};
use surefoot_core::{BodyId, CharacterId, ColliderId, Result};
use surefoot_kinematic::internal::Past;
use surefoot_kinematic::{Carried, Character, CharacterState, Move, MoveReport, Ride};
use surefoot_math::Vec3;

use super::SolverBodies;
use crate::View;

/// How far from the point stood on its ground is looked for, in metres. It covers the rounding of any sound place.
const GROUND_SEARCH: f64 = 0.01;

impl View {
    /// What [`move_character`](crate::World::move_character) would do to this character if it had `state`, bit for
    /// bit. It changes nothing, so it pushes nothing and raises no event, however often it is replayed.
    ///
    /// The bits are the same in a world that holds only the nearby colliders, under other ids. They can differ
    /// while a machine crushes the character or carries it into a wall, unless `state` is the one that it has here.
    pub fn predict_move(
        &self,
        id: CharacterId,
        state: &CharacterState,
        request: impl Into<Move>,
    ) -> Result<MoveReport> {
        let (character, entry) = (self.character_in(id, state)?, &self.characters[id]);
        // What this world remembers is of no use for a state from elsewhere.
        let is_own = entry.character.position() == state.position;
        let past = if is_own { entry.trail.past(self.tick()) } else { Past::default() };
        let (workspace, bodies) = (&mut self.colliders.lend_workspace(), &SolverBodies(self));
        character
            .plan_move_in(workspace, &self.colliders, bodies, &past, &request.into())
            .map(MoveReport::without_pushes)
    }

    /// Where a step would carry this character if it had `state` and its ground made `ride`, bit for bit. Ask it of
    /// the world as it stands after that step.
    pub fn predict_carry(&self, id: CharacterId, state: &CharacterState, ride: Ride) -> Result<Carried> {
        let mut character = *self.character(id)?;
        self.adopt_at(&mut character, state, |point| ride.to * ride.from.to_local(point))?;
        self.plan_carry(&character, ride)
    }

    fn character_in(&self, id: CharacterId, state: &CharacterState) -> Result<Character> {
        let mut character = *self.character(id)?;
        self.adopt(&mut character, state)?;
        Ok(character)
    }

    /// Gives a character a state whose ground may be named by another world's ids.
    pub(super) fn adopt(&self, character: &mut Character, state: &CharacterState) -> Result<()> {
        self.adopt_at(character, state, |point| point)
    }

    /// `now` tells where the point stood on has gone since.
    fn adopt_at(
        &self,
        character: &mut Character,
        state: &CharacterState,
        now: impl Fn(Vec3) -> Vec3,
    ) -> Result<()> {
        character.set_state(*state)?;
        character.state_mut().ground = state.ground.and_then(|mut ground| {
            ground.collider = self.find_ground(
                character.filter(),
                (ground.body, ground.collider),
                ground.body_key,
                now(ground.point),
            )?;
            ground.body = self.colliders[ground.collider].body();
            Some(ground)
        });
        Ok(())
    }

    /// The collider that another world called `named`. Without a key only its place counts, and the ids break a tie.
    pub(crate) fn find_ground(
        &self,
        filter: Filter<'_>,
        named: (BodyId, ColliderId),
        key: Option<u64>,
        point: Vec3,
    ) -> Option<ColliderId> {
        let is_candidate = |_: ColliderId, collider: &Collider| {
            collider.owner().key == key
                && Some(collider.body()) != filter.ignored_body
                && !collider.def().sensor
        };
        let is_named = |id: ColliderId, collider: &Collider| {
            (collider.body(), id) == named && is_candidate(id, collider)
        };
        let at_the_point = |test: &dyn Fn(ColliderId, &Collider) -> bool| {
            let hit = self.colliders.nearest_point(point, GROUND_SEARCH, filter.with_predicate(test));
            hit.ok().flatten().map(|hit| hit.collider)
        };
        // A platform may have moved on since the state was taken.
        let by_key = |test: &dyn Fn(ColliderId, &Collider) -> bool| {
            let colliders = self.body(self.find_body(key?)?).ok()?.colliders();
            colliders.iter().copied().find(|&id| test(id, &self.colliders[id]))
        };
        at_the_point(&is_named)
            .or_else(|| at_the_point(&is_candidate))
            .or_else(|| by_key(&is_named))
            .or_else(|| by_key(&is_candidate))
    }
}
