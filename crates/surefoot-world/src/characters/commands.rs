use surefoot_collision::internal::MoverWorkspace;
use surefoot_core::{CharacterId, Error, ErrorKind, Result};
use surefoot_dynamics::{BodyChange, BodyDef};
use surefoot_kinematic::{Character, CharacterDef, CharacterSettings, CharacterState, Move, MoveReport};
use surefoot_math::Vec3;

use super::{Entry, SolverBodies};
use crate::owners::BodyOwner;
use crate::riders::GroundChange;
use crate::{Command, View, World};

impl World {
    /// Adds a kinematic character, with a body and a capsule that the world owns.
    pub fn create_character(&mut self, def: CharacterDef) -> Result<CharacterId> {
        let result = self.edit(|view| view.add_character(def));
        self.conclude(result, || Command::CreateCharacter { def })
    }

    /// Removes a character with its body and its capsule.
    pub fn destroy_character(&mut self, character: CharacterId) -> Result<()> {
        let result = self.edit(|view| view.remove_character(character));
        self.conclude(result, || Command::DestroyCharacter { character })
    }

    /// Moves a character by a displacement in metres, or by a [`Move`] with options. It recovers from overlaps,
    /// slides, climbs, snaps and pushes, and is finished when the call returns. The host supplies gravity.
    #[inline]
    pub fn move_character(&mut self, character: CharacterId, request: impl Into<Move>) -> Result<MoveReport> {
        let request = request.into();
        let planned = self.view.plan_move(self.workspace.movers.get_mut(), character, &request);
        self.commit_move(character, &request, &planned);
        planned
    }

    #[inline]
    pub(super) fn commit_move(
        &mut self,
        character: CharacterId,
        request: &Move,
        planned: &Result<MoveReport>,
    ) {
        if let Ok(report) = planned {
            self.view.travel(character, &report.state, report.waypoints());
            self.view.push_bodies(report);
        }
        self.take_note(planned, || Command::MoveCharacter { character, request: request.clone() });
    }

    /// Puts a character somewhere else. It loses its ground, and crosses no sensors on the way.
    pub fn teleport_character(&mut self, character: CharacterId, position: impl Into<Vec3>) -> Result<()> {
        let position = position.into();
        let result =
            self.edit(|view| view.change_character(character, |_, changed| changed.teleport(position)));
        self.conclude(result, || Command::TeleportCharacter { character, position })
    }

    /// Resizes a character's capsule about its lowest point. With no room to grow, the error is of the kind
    /// [`ErrorKind::State`] and is no misuse: try again in the next tick.
    pub fn set_stance(&mut self, character: CharacterId, half_height: f64, radius: f64) -> Result<()> {
        let result = self.edit(|view| {
            view.change_character(character, |view, changed| {
                changed.set_stance(&view.colliders, half_height, radius)
            })
        });
        self.conclude(result, || Command::SetStance { character, half_height, radius })
    }

    /// Changes how a character moves.
    pub fn set_character_settings(
        &mut self,
        character: CharacterId,
        settings: CharacterSettings,
    ) -> Result<()> {
        let result =
            self.edit(|view| view.change_character(character, |_, changed| changed.set_settings(settings)));
        self.conclude(result, || Command::SetCharacterSettings { character, settings })
    }

    /// Sets a character's position, stance and ground exactly, as when a server corrects a client. The state may
    /// come from a world with other ids: its ground is found by its body's key, or else by its place.
    pub fn set_character_state(&mut self, character: CharacterId, state: CharacterState) -> Result<()> {
        let result =
            self.edit(|view| view.change_character(character, |view, changed| view.adopt(changed, &state)));
        self.conclude(result, || Command::SetCharacterState { character, state })
    }

    /// A disabled character keeps its id and its state. Nothing sees or carries it, and it cannot move.
    pub fn set_character_enabled(&mut self, character: CharacterId, enabled: bool) -> Result<()> {
        let result = self.edit(|view| view.enable_character(character, enabled));
        self.conclude(result, || Command::SetCharacterEnabled { character, enabled })
    }
}

impl View {
    fn add_character(&mut self, def: CharacterDef) -> Result<CharacterId> {
        let character = Character::new(def)?;
        self.characters.check_room(1)?;
        let mut body = BodyDef::kinematic().with_collider(character.collider_def()?);
        (body.pose, body.key) = (character.pose(), def.key);
        let body = self.dynamics.create_placed_body(&mut self.colliders, body)?;
        self.set_owner(body, BodyOwner::Character(self.characters.next_id()));
        Ok(self.characters.insert(Entry {
            character: character.with_body(body),
            enabled: true,
            ground_turn: 0.0,
        }))
    }

    fn remove_character(&mut self, id: CharacterId) -> Result<()> {
        let body = self.characters.remove(id)?.body();
        self.set_owner(body, BodyOwner::None);
        self.note_ground(body, None);
        self.dynamics.destroy_body(&mut self.colliders, body)?;
        self.tell_riders(body, GroundChange::Gone(None));
        self.note_for_sensors(body);
        Ok(())
    }

    fn enable_character(&mut self, id: CharacterId, enabled: bool) -> Result<()> {
        let entry = self.characters.get_mut(id)?;
        entry.enabled = enabled;
        let body = entry.body();
        self.dynamics.change_body(&mut self.colliders, body, BodyChange::Enabled(enabled))?;
        self.tell_riders(body, if enabled { GroundChange::None } else { GroundChange::Gone(None) });
        Ok(())
    }

    #[inline]
    pub(super) fn plan_move(
        &self,
        workspace: &mut MoverWorkspace,
        id: CharacterId,
        request: &Move,
    ) -> Result<MoveReport> {
        let entry = self.characters.get(id)?;
        if !entry.enabled {
            return Err(Error::new(
                ErrorKind::State,
                "character",
                format_args!("{} is disabled, and cannot move", id.index()),
            ));
        }
        entry.character.plan_move_in(workspace, &self.colliders, &SolverBodies(&self.dynamics), request)
    }

    /// Takes a character along a path to a state that has its present stance.
    #[inline]
    pub(super) fn travel(&mut self, id: CharacterId, state: &CharacterState, waypoints: &[Vec3]) {
        self.note_crossings(id, waypoints, state.position);
        self.put_character(id, state);
    }

    pub(crate) fn tell_character(&mut self, id: CharacterId, change: GroundChange) {
        let character = &self.characters[id].character;
        if character.ground().is_some_and(|ground| change.affects(ground.collider)) {
            let mut state = *character.state();
            state.ground = match change {
                GroundChange::Gone(_) => None,
                _ => character.find_ground(&self.colliders, &SolverBodies(&self.dynamics)),
            };
            self.put_character(id, &state);
        }
    }

    /// Gives a character a state, and has its body and the index of riders follow.
    #[inline]
    fn put_character(&mut self, id: CharacterId, state: &CharacterState) {
        let entry = &mut self.characters[id];
        let (body, ground) = (entry.body(), state.ground.map(|ground| ground.body));
        let has_new_ground = entry.character.ground().map(|ground| ground.body) != ground;
        *entry.character.state_mut() = *state;
        self.dynamics.place_body(&mut self.colliders, body, entry.character.pose(), Vec3::ZERO, ground);
        if has_new_ground {
            self.note_ground(body, ground);
        }
    }

    #[inline]
    fn push_bodies(&mut self, report: &MoveReport) {
        for contact in report.contacts() {
            if let Some(impulse) = contact.push {
                // A push past the limits on impulses and places is left out, and the move stands.
                let push = BodyChange::Impulse { impulse, point: Some(contact.point) };
                let _ = self.dynamics.change_body(&mut self.colliders, contact.body, push);
            }
        }
    }

    /// Tries a change on a copy, and then has the body and the capsule follow.
    fn change_character(
        &mut self,
        id: CharacterId,
        change: impl FnOnce(&Self, &mut Character) -> Result<()>,
    ) -> Result<()> {
        let entry = self.characters.get(id)?;
        let (body, mut changed) = (entry.body(), entry.character);
        change(self, &mut changed)?;
        let (capsule, def) = (self.body(body)?.colliders()[0], changed.collider_def()?);
        if *self.collider(capsule)?.def() != def {
            self.dynamics.replace_collider(&mut self.colliders, capsule, def)?;
        }
        let state = std::mem::replace(changed.state_mut(), *self.characters[id].character.state());
        self.characters[id].character = changed;
        self.put_character(id, &state);
        Ok(())
    }
}
