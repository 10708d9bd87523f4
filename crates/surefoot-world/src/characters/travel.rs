//! A kinematic character on its way from one world, or one tick, to another.

use serde::{Deserialize, Serialize};
use surefoot_core::internal::{Renaming, check};
use surefoot_core::{BodyId, CharacterId, Malformed, Result, State, limits};
use surefoot_kinematic::{CharacterState, Controller, ControllerInput};
use surefoot_math::Vec3;

use super::pilot::Pilot;
use super::{Entry, SolverBodies, Trail};
use crate::View;

/// All that changes in a character as it moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, State)]
pub(crate) struct Progress {
    pub state: CharacterState,
    pub trail: Trail,
    ground_turn: f64,
    /// As other bodies meet it.
    pub velocity: Vec3,
    was_moved: bool,
    pub controller: Option<(Controller, ControllerInput)>,
}

/// A whole character, but for its body.
#[derive(Clone, Debug, State)]
pub(crate) struct Traveller {
    entry: Entry,
    pilot: Option<Pilot>,
}

impl Traveller {
    pub fn rename(&mut self, names: &mut dyn Renaming) {
        self.entry.character = self.entry.character.with_body(names.body(self.entry.body()));
        self.entry.character.state_mut().rename(names);
        self.entry.trail.rename(names);
        self.pilot.iter_mut().for_each(|pilot| pilot.options.rename(names));
    }
}

impl View {
    pub(crate) fn shift_trails(&mut self, tick: u64) {
        let now = self.tick();
        for index in 0..self.characters.slot_count() as u32 {
            if let Some((id, _)) = self.characters.at(index) {
                self.characters[id].trail.shift(now, tick);
            }
        }
    }

    pub(crate) fn progress(&self, id: CharacterId) -> Result<Progress> {
        let (entry, pilot) = (self.characters.get(id)?, self.try_pilot(id));
        let mut trail = entry.trail.clone();
        trail.shift(self.tick(), Trail::LONG_AGO);
        Ok(Progress {
            state: *entry.character.state(),
            trail,
            ground_turn: entry.ground_turn,
            velocity: self.body(entry.body())?.velocity(),
            was_moved: pilot.is_some_and(|pilot| pilot.was_moved),
            controller: pilot.map(|pilot| (pilot.controller, pilot.input)),
        })
    }

    /// Its ground may be named by another world's ids.
    pub(crate) fn set_progress(&mut self, id: CharacterId, progress: Progress) -> Result<()> {
        check::finite_state("state", &progress)?;
        let Progress { state, mut trail, ground_turn, velocity, was_moved, controller } = progress;
        check::vector("velocity", velocity, limits::MAX_SPEED)?;
        trail.validate()?;
        trail.shift(Trail::LONG_AGO, self.tick());
        check::position("position", state.position - trail.lead(self.tick()))?;
        let pilot = controller
            .map(|(controller, input)| Result::<_>::Ok((self.fitted(id, controller)?, input.checked()?)));
        let pilot = pilot.transpose()?;
        self.change_character(id, |view, changed| {
            (changed.trail, changed.ground_turn) = (trail, ground_turn);
            view.adopt(&mut changed.character, &state)
        })?;
        self.dynamics.replace_placed_velocity(self.characters[id].body(), velocity);
        match pilot {
            Some((controller, input)) => {
                let pilot = self.seat_pilot(id, controller);
                (pilot.input, pilot.was_moved) = (input, was_moved);
            }
            None => self.drop_pilot(id),
        }
        Ok(())
    }

    pub(crate) fn traveller(&self, id: CharacterId) -> Traveller {
        let mut entry = self.characters[id].clone();
        entry.trail.shift(self.tick(), Trail::LONG_AGO);
        Traveller { entry, pilot: self.try_pilot(id).cloned() }
    }

    /// Adds a character, which may be hostile, to a body that has just come.
    pub(crate) fn admit(
        &mut self,
        body: BodyId,
        Traveller { mut entry, pilot }: Traveller,
    ) -> Result<(), Malformed> {
        Malformed::unless(entry.body() == body, "a character has another's body")?;
        self.characters.check_room(1)?;
        entry.trail.shift(Trail::LONG_AGO, self.tick());
        let is_lost = |collider| self.colliders.try_get(collider).is_none();
        if entry.character.ground().is_some_and(|ground| is_lost(ground.collider)) {
            entry.character.state_mut().ground =
                entry.character.find_ground(&self.colliders, &SolverBodies(self));
        }
        let id = self.characters.insert(entry);
        self.load_character(id)?;
        if let Some(pilot) = pilot {
            let (controller, input) = (self.fitted(id, pilot.controller)?, pilot.input.checked()?);
            *self.seat_pilot(id, controller) = Pilot { controller, input, ..pilot };
        }
        Ok(())
    }

    /// Puts a character somewhere for queries, and tells nobody.
    pub(crate) fn show_character_at(&mut self, id: CharacterId, position: Vec3) {
        let mut state = *self.characters[id].character.state();
        state.position = position;
        let now = self.tick();
        self.put_character(id, &state, Vec3::ZERO, |trail| trail.note_correction(now));
    }
}
