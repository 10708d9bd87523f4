//! What every kind of character has in common: an input to set, and a status to read.

use serde::{Deserialize, Serialize};
use surefoot_character3d::{FloatingChange, Support};
use surefoot_core::{BodyId, CharacterId, FloatingId, Result, State};
use surefoot_kinematic::{ControllerInput, Ground, MovementMode};
use surefoot_math::Vec3;

use crate::owners::BodyOwner;
use crate::{Command, View, World};

/// A character of any kind. Each of the three ids converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, State)]
#[non_exhaustive]
pub enum AnyCharacter {
    /// A kinematic character.
    #[state(tag = 0)]
    Kinematic(CharacterId),
    /// A floating character.
    #[state(tag = 1)]
    Floating(FloatingId),
    /// The body of either of those, or one that has been [given a motor](World::set_motor).
    #[state(tag = 2)]
    Body(BodyId),
}

impl From<CharacterId> for AnyCharacter {
    fn from(id: CharacterId) -> Self {
        Self::Kinematic(id)
    }
}

impl From<FloatingId> for AnyCharacter {
    fn from(id: FloatingId) -> Self {
        Self::Floating(id)
    }
}

impl From<BodyId> for AnyCharacter {
    fn from(id: BodyId) -> Self {
        Self::Body(id)
    }
}

/// Where a character is and what it is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterStatus {
    /// The centre of its shape or its torso.
    pub position: Vec3,
    /// In the world, with that of whatever carries it. For one that the host moves, it is that of the last tick's
    /// moves, less steps and snaps.
    pub velocity: Vec3,
    /// What it stands on.
    pub ground: Option<Ground>,
    /// Without a controller it is `Ground` or `Air`.
    pub mode: MovementMode,
}

impl World {
    /// Sets what a player holds, until it is set again. It takes a kinematic character that has a
    /// [controller](Self::set_controller), a body that has a [motor](Self::set_motor), or a floating character.
    ///
    /// A motor goes no faster than its `speed`. Only a controller crouches.
    pub fn set_input(
        &mut self,
        character: impl Into<AnyCharacter>,
        input: impl Into<ControllerInput>,
    ) -> Result<()> {
        let (character, input) = (character.into(), input.into());
        let result = self.edit(|view| view.put_input(character, input.checked()?));
        self.conclude(result, || Command::SetInput { character, input })
    }
}

impl View {
    /// The input that a character holds.
    pub fn input(&self, character: impl Into<AnyCharacter>) -> Result<ControllerInput> {
        match self.identify(character.into()) {
            AnyCharacter::Kinematic(id) => self.pilot(id).map(|pilot| pilot.input),
            AnyCharacter::Floating(id) => self
                .floating(id)
                .map(|it| ControllerInput::new(it.input().velocity).with_jump(it.input().jump)),
            AnyCharacter::Body(id) => self.motor_place(id).map(|place| self.motors[place].input),
        }
    }

    /// The position, the velocity, the ground and the mode of a character of any kind.
    pub fn character_status(&self, character: impl Into<AnyCharacter>) -> Result<CharacterStatus> {
        let (body, support) = match self.identify(character.into()) {
            AnyCharacter::Kinematic(id) => return self.kinematic_status(id),
            AnyCharacter::Floating(id) => (self.floating_torso(id)?, self.floatings[id].ground().copied()),
            AnyCharacter::Body(id) => {
                let (body, config) = (self.body(id)?, &self.motor(id)?.config);
                (body, self.motor_ground(id, config)?.filter(|_| body.is_enabled()))
            }
        };
        Ok(CharacterStatus::new(body.position(), body.velocity(), support.and_then(|it| self.ground_of(&it))))
    }

    fn kinematic_status(&self, id: CharacterId) -> Result<CharacterStatus> {
        let entry = self.characters.get(id)?;
        let (character, own) = (&entry.character, entry.stride(self.tick()) / self.dynamics.last_dt());
        let carried = character.ground().map_or(Vec3::ZERO, |ground| ground.velocity);
        let status = CharacterStatus::new(character.position(), own + carried, character.ground().copied());
        Ok(self.try_pilot(id).map_or(status, |pilot| CharacterStatus {
            velocity: pilot.controller.world_velocity(),
            // An edit may have taken its ground since its last move.
            mode: Some(pilot.controller.mode())
                .filter(|&mode| mode != MovementMode::Ground)
                .unwrap_or(status.mode),
            ..status
        }))
    }

    fn ground_of(&self, support: &Support) -> Option<Ground> {
        let collider = (support.collider(), self.colliders.try_get(support.collider())?);
        Some(Ground::new(
            [support.normal(), support.point(), support.velocity()],
            collider,
            support.part(),
            support.material(),
        ))
    }

    /// After this, `Body` stands for a motor's.
    pub(crate) fn identify(&self, character: AnyCharacter) -> AnyCharacter {
        let AnyCharacter::Body(body) = character else { return character };
        match self.owners.get(body) {
            BodyOwner::Character(id) => id.into(),
            BodyOwner::Floating(id) => id.into(),
            BodyOwner::None => character,
        }
    }

    pub(crate) fn body_of(&self, object: AnyCharacter) -> Result<BodyId> {
        match object {
            AnyCharacter::Kinematic(id) => self.character_body(id),
            AnyCharacter::Floating(id) => self.floating(id).map(|floating| floating.body()),
            AnyCharacter::Body(id) => self.body(id).map(|_| id),
        }
    }

    fn put_input(&mut self, character: AnyCharacter, input: ControllerInput) -> Result<()> {
        match self.identify(character) {
            AnyCharacter::Kinematic(id) => self.pilot_mut(id).map(|pilot| pilot.input = input),
            AnyCharacter::Floating(id) => {
                let input = self.floating(id)?.input().with_velocity(input.velocity).with_jump(input.jump);
                self.edit_floating(id, FloatingChange::Input(input))
            }
            AnyCharacter::Body(id) => {
                self.motor_place(id).map(|place| self.motors.make_mut()[place].input = input)
            }
        }
    }
}

impl CharacterStatus {
    fn new(position: Vec3, velocity: Vec3, ground: Option<Ground>) -> Self {
        Self {
            position,
            velocity,
            ground,
            mode: if ground.is_some() { MovementMode::Ground } else { MovementMode::Air },
        }
    }
}
