use surefoot_collision::internal::MoverWorkspace;
use surefoot_core::{CharacterId, Error, ErrorKind, Result};
use surefoot_dynamics::{BodyChange, BodyDef};
use surefoot_kinematic::{
    Character, CharacterDef, CharacterSettings, CharacterShape, CharacterState, ContactSettings, Move,
    MoveReport,
};
use surefoot_math::Vec3;

use super::{Entry, SolverBodies, Trail};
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
        planned.iter().for_each(|report| self.view.commit_move(character, report));
        self.conclude_move(character, &request, &planned);
        planned
    }

    #[inline]
    pub(super) fn conclude_move(
        &mut self,
        character: CharacterId,
        request: &Move,
        made: &Result<MoveReport>,
    ) {
        made.iter().for_each(|report| self.view.tell_pilot(character, report, true));
        self.take_note(made, || Command::MoveCharacter { character, request: request.clone() });
    }

    /// Puts a character somewhere else. It loses its ground, and crosses no sensors on the way.
    pub fn teleport_character(&mut self, character: CharacterId, position: impl Into<Vec3>) -> Result<()> {
        let position = position.into();
        let result = self.edit(|view| {
            view.change_character(character, |view, changed| {
                changed.trail = Trail::teleported(view.tick());
                changed.character.teleport(position)
            })
        });
        self.conclude(result, || Command::TeleportCharacter { character, position })
    }

    /// Resizes a character's capsule about its lowest point. With no room to grow, the error is of the kind
    /// [`ErrorKind::State`] and is no misuse: try again in the next tick.
    pub fn set_stance(&mut self, character: CharacterId, half_height: f64, radius: f64) -> Result<()> {
        let result = self.edit(|view| {
            view.change_character(character, |view, changed| {
                changed.character.set_stance_among(&view.colliders, &SolverBodies(view), half_height, radius)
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
        let result = self.edit(|view| {
            view.change_character(character, |_, changed| changed.character.set_settings(settings))?;
            let controller = view.try_pilot(character).map(|pilot| pilot.controller);
            controller.map_or(Ok(()), |controller| view.put_controller(character, controller))
        });
        self.conclude(result, || Command::SetCharacterSettings { character, settings })
    }

    /// Gives a character another shape of the same width and height. Its next move frees it of what that overlaps.
    pub fn set_character_shape(&mut self, character: CharacterId, shape: CharacterShape) -> Result<()> {
        let result = self.edit(|view| {
            view.change_character(character, |_, changed| {
                changed.character = changed.character.with_shape(shape);
                Ok(())
            })
        });
        self.conclude(result, || Command::SetCharacterShape { character, shape })
    }

    /// Changes what a character does to dynamic bodies and to other characters, and they to it.
    pub fn set_contact_settings(&mut self, character: CharacterId, settings: ContactSettings) -> Result<()> {
        let result = self.edit(|view| {
            view.change_character(character, |_, changed| changed.character.set_contact_settings(settings))
        });
        self.conclude(result, || Command::SetContactSettings { character, settings })
    }

    /// Sets a character's position, stance and ground exactly, as when a server corrects a client. The state may
    /// come from a world with other ids: its ground is found by its body's key, or else by its place.
    pub fn set_character_state(&mut self, character: CharacterId, state: CharacterState) -> Result<()> {
        let result = self.edit(|view| {
            view.change_character(character, |view, changed| {
                if changed.character.position() != state.position {
                    changed.trail.note_correction(view.tick());
                }
                view.adopt(&mut changed.character, &state)
            })
        });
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
            trail: Trail::created(self.tick()),
        }))
    }

    fn remove_character(&mut self, id: CharacterId) -> Result<()> {
        let body = self.characters.remove(id)?.body();
        self.drop_pilot(id);
        self.drop_hit_boxes(body);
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
        entry.character.plan_move_in(
            workspace,
            &self.colliders,
            &SolverBodies(self),
            &entry.trail.past(self.tick()),
            request,
        )
    }

    #[inline]
    pub(super) fn commit_move(&mut self, id: CharacterId, report: &MoveReport) {
        let (now, character) = (self.tick(), &self.characters[id].character);
        let (up, has_new_stance) =
            (character.settings().up, character.state().half_height != report.state.half_height);
        self.note_crossings(id, report.waypoints(), report.state.position);
        self.put_character(id, &report.state, report.drift_velocity(), |trail| {
            trail.note_move(now, report, up)
        });
        if has_new_stance {
            self.change_character(id, |_, _| Ok(()))
                .expect("a move keeps to the limits on a character's size");
        }
        self.push_bodies(report);
    }

    pub(crate) fn tell_character(&mut self, id: CharacterId, change: GroundChange) {
        let character = &self.characters[id].character;
        let Some(old) = character.ground().filter(|ground| change.affects(ground.collider)) else { return };
        let (mut state, now, carried) =
            (*character.state(), self.tick(), old.velocity * self.dynamics.last_dt());
        state.ground = match change {
            GroundChange::Gone(_) => None,
            _ => character.find_ground(&self.colliders, &SolverBodies(self)),
        };
        self.put_character(id, &state, Vec3::ZERO, |trail| trail.note_lost_ground(now, carried));
    }

    /// Gives a character a state, and has its body and the index of riders follow. Other bodies meet it as one that
    /// moves with its ground, or with `momentum` if it has none.
    #[inline]
    pub(super) fn put_character(
        &mut self,
        id: CharacterId,
        state: &CharacterState,
        momentum: Vec3,
        note: impl FnOnce(&mut Trail),
    ) {
        let (now, entry) = (self.dynamics.step_count(), &mut self.characters[id]);
        let (body, ground) = (entry.body(), state.ground.as_ref().map(|ground| ground.body));
        let has_new_ground = entry.character.ground().map(|ground| ground.body) != ground;
        *entry.character.state_mut() = *state;
        note(&mut entry.trail);
        let velocity = state.ground.as_ref().map_or(momentum, |ground| ground.velocity);
        self.dynamics.place_body(&mut self.colliders, body, entry.body_pose(now), velocity, ground);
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
    pub(super) fn change_character(
        &mut self,
        id: CharacterId,
        change: impl FnOnce(&Self, &mut Entry) -> Result<()>,
    ) -> Result<()> {
        let mut changed = self.characters.get(id)?.clone();
        change(self, &mut changed)?;
        let body = self.body(changed.body())?;
        let (capsule, def) = (body.colliders()[0], changed.character.collider_def()?);
        let momentum = if changed.trail.past(self.tick()).teleported == Some(true) {
            Vec3::ZERO
        } else {
            body.velocity()
        };
        if *self.collider(capsule)?.def() != def {
            self.dynamics.replace_collider(&mut self.colliders, capsule, def)?;
        }
        let state = std::mem::replace(changed.character.state_mut(), *self.characters[id].character.state());
        self.characters[id] = changed;
        self.put_character(id, &state, momentum, |_| ());
        Ok(())
    }
}
