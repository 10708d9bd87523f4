//! The state of one object, as a small value that means the same in any world.

use serde::{Deserialize, Serialize};
use surefoot_character3d::Motor;
use surefoot_collision::Filter;
use surefoot_core::internal::{NO_BODY, NO_COLLIDER, Renaming};
use surefoot_core::{BodyId, ColliderId, Error, Result, State};
use surefoot_dynamics::BodyState;
use surefoot_kinematic::{CharacterState, Controller, ControllerInput};

use crate::characters::Progress;
use crate::riders::GroundChange;
use crate::{AnyCharacter, Command, View, World};

/// All that changes in a body or a character as it moves: its pose, velocities and sleep, its ground, and its controller,
/// motor or jump with the input. It holds no contact; a [`Parcel`](crate::Parcel) does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, State)]
pub struct ObjectState(Kind);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, State)]
enum Kind {
    #[state(tag = 0)]
    Body { body: BodyState, motor: Option<(Motor, ControllerInput)> },
    #[state(tag = 1)]
    Floating { torso: BodyState, progress: Box<surefoot_character3d::Progress>, ground_key: Option<u64> },
    /// The machines that pin it have their keys for ids.
    #[state(tag = 2)]
    Kinematic(Box<Progress>),
}

impl From<BodyState> for ObjectState {
    fn from(body: BodyState) -> Self {
        Self(Kind::Body { body, motor: None })
    }
}

impl ObjectState {
    /// That of a body or a torso.
    pub fn body(&self) -> Option<&BodyState> {
        match &self.0 {
            Kind::Body { body, .. } | Kind::Floating { torso: body, .. } => Some(body),
            Kind::Kinematic(_) => None,
        }
    }

    /// That of a kinematic character.
    pub fn character(&self) -> Option<&CharacterState> {
        if let Kind::Kinematic(progress) = &self.0 { Some(&progress.state) } else { None }
    }

    /// A kinematic character's controller.
    pub fn controller(&self) -> Option<&Controller> {
        let Kind::Kinematic(progress) = &self.0 else { return None };
        progress.controller.as_ref().map(|(controller, _)| controller)
    }

    /// The same without its ground's ids, which are of no use to another world and tell what else this one holds.
    #[must_use]
    pub fn without_ids(mut self) -> Self {
        let mut nowhere = Ground(NO_BODY, NO_COLLIDER);
        match &mut self.0 {
            Kind::Body { .. } => {}
            Kind::Floating { progress, .. } => progress.rename(&mut nowhere),
            Kind::Kinematic(progress) => progress.state.rename(&mut nowhere),
        }
        self
    }
}

/// For a value that names nothing but its ground.
struct Ground(BodyId, ColliderId);

impl Renaming for Ground {
    fn body(&mut self, _: BodyId) -> BodyId {
        self.0
    }

    fn collider(&mut self, _: ColliderId) -> ColliderId {
        self.1
    }
}

/// For a value that names nothing but bodies.
struct Bodies<F>(F);

impl<F: Fn(BodyId) -> Option<BodyId>> Renaming for Bodies<F> {
    fn body(&mut self, id: BodyId) -> BodyId {
        self.0(id).unwrap_or(NO_BODY)
    }

    fn collider(&mut self, _: ColliderId) -> ColliderId {
        NO_COLLIDER
    }
}

impl World {
    /// Gives a body or a character a [state](View::object_state) exactly, its controller or motor included. The state may
    /// come from a world with other ids: its ground is found by its body's key, or else by its place.
    pub fn set_object_state(
        &mut self,
        object: impl Into<AnyCharacter>,
        state: impl Into<ObjectState>,
    ) -> Result<()> {
        let (object, state) = (object.into(), state.into());
        let result = self.edit(|view| view.put_object_state(object, state.0.clone()));
        self.conclude(result, || Command::SetObjectState { object, state })
    }
}

impl View {
    /// The state of a body or a character, by any of its ids.
    pub fn object_state(&self, object: impl Into<AnyCharacter>) -> Result<ObjectState> {
        let key = |id| self.dynamics.try_body(id)?.key();
        Ok(ObjectState(match self.identify(object.into()) {
            AnyCharacter::Body(id) => {
                Kind::Body { body: self.body(id)?.state(), motor: self.motor_state(id) }
            }
            AnyCharacter::Floating(id) => {
                let progress = Box::new(self.floating(id)?.progress());
                let ground_key = progress.support().and_then(|support| key(support.body()));
                Kind::Floating { torso: self.floating_torso(id)?.state(), progress, ground_key }
            }
            AnyCharacter::Kinematic(id) => {
                let mut progress = self.progress(id)?;
                progress.trail.rename(&mut Bodies(|id| key(id).map(BodyId::from_bits)));
                Kind::Kinematic(progress.into())
            }
        }))
    }

    fn put_object_state(&mut self, object: AnyCharacter, state: Kind) -> Result<()> {
        let id = self.body_of(object)?;
        match (self.identify(object), state) {
            (AnyCharacter::Body(_), Kind::Body { body, motor }) => {
                let motor =
                    motor.map(|(motor, input)| input.checked().map(|input| (motor, input))).transpose()?;
                self.put_body_state(id, body)?;
                self.put_motor_state(id, motor);
            }
            // A plain state moves a torso as it would any body.
            (AnyCharacter::Floating(_), Kind::Body { body, motor: None }) => self.put_body_state(id, body)?,
            (AnyCharacter::Floating(floating), Kind::Floating { torso, mut progress, ground_key }) => {
                progress.check()?;
                self.put_body_state(id, torso)?;
                let found = progress.support().and_then(|it| {
                    let filter = Filter::default().without_body(id);
                    self.find_ground(filter, (it.body(), it.collider()), ground_key, it.point())
                });
                let mut ground =
                    found.map_or(Ground(NO_BODY, NO_COLLIDER), |it| Ground(self.colliders[it].body(), it));
                progress.rename(&mut ground);
                self.floatings[floating].set_progress(*progress);
                self.note_floating_ground(floating);
            }
            (AnyCharacter::Kinematic(character), Kind::Kinematic(mut progress)) => {
                progress.trail.rename(&mut Bodies(|key: BodyId| self.find_body(key.to_bits())));
                self.set_progress(character, *progress)?;
            }
            _ => {
                return Err(Error::invalid(
                    "state",
                    format_args!("is that of another kind of object than {id}"),
                ));
            }
        }
        Ok(())
    }

    fn put_body_state(&mut self, id: BodyId, state: BodyState) -> Result<()> {
        let (state, before) = (state.checked()?, self.body(id)?.state());
        if state == before {
            return Ok(());
        }
        let moves = state.pose != before.pose;
        self.edit_body(id, if moves { GroundChange::Altered(None) } else { GroundChange::None }, |view| {
            view.dynamics.set_body_state(&mut view.colliders, id, state);
            if moves {
                view.machines.forget(id);
            }
            Ok(())
        })
    }
}
