//! Bringing a script's objects into the world.

use std::sync::Arc;

use surefoot_character3d::Motor;
use surefoot_core::{BodyId, CharacterId, Error, Result};

use super::Runner;
use super::host::{Binding, Driver, Gait};
use crate::script::{Ends, KinematicDef, ObjectIndex, Plan};
use crate::{Names, SceneError};

impl Runner {
    pub(super) fn create_appearing(&mut self) -> Result<(), SceneError> {
        let script = Arc::clone(&self.scene.script);
        for &index in script.appearing_at(self.host.next_tick) {
            let object = &script.objects[index];
            let result = self.create(index, &object.plan).map(|binding| self.host.bindings[index] = binding);
            self.settle(Some(index), result, |error| object.origin.of(error))?;
            self.note_name(index);
        }
        self.ignore_appearing()
    }

    /// A body's list takes in each object once both of them exist.
    fn ignore_appearing(&mut self) -> Result<(), SceneError> {
        let (script, tick) = (Arc::clone(&self.scene.script), self.host.next_tick);
        for (index, others) in script.ignored.iter().filter(|_| !script.appearing_at(tick).is_empty()) {
            let is_due =
                |other: &usize| script.objects[*index].appears.max(script.objects[*other].appears) == tick;
            let mut list = self.living_bodies(&Vec::from_iter(others.iter().copied().filter(is_due)));
            let Some(body) = self.body_of(*index).ok().filter(|_| !list.is_empty()) else { continue };
            list.extend(self.world.dynamics().ignored(body));
            let result = self.world.set_ignored(body, list);
            self.settle(Some(*index), result, |error| script.objects[*index].origin.of(error))?;
        }
        Ok(())
    }

    pub(super) fn living_bodies(&self, objects: &[ObjectIndex]) -> Vec<BodyId> {
        objects.iter().filter_map(|&index| self.body_of(index).ok()).collect()
    }

    fn create(&mut self, index: ObjectIndex, plan: &Plan) -> Result<Binding> {
        Ok(match *plan {
            Plan::Body(ref def) => Binding::Body(self.world.create_body(def.clone())?),
            Plan::Part(body, slot) => {
                Binding::Collider(self.world.body(self.body_of(body)?)?.colliders()[slot])
            }
            Plan::Collider(body, ref def) => {
                Binding::Collider(self.world.add_collider(self.body_of(body)?, def.clone())?)
            }
            Plan::Kinematic(def) => {
                self.driver(index)?.gait = Gait::Plain { fall: 0.0 };
                let (id, body) = self.create_kinematic(def)?;
                Binding::Kinematic(id, body)
            }
            Plan::Walker(def, ref controller) => {
                let (id, body) = self.create_kinematic(def)?;
                self.world.set_controller(id, **controller)?;
                Binding::Kinematic(id, body)
            }
            Plan::Motor(ref def, config) => {
                let body = self.world.create_body(def.clone())?;
                self.world.set_motor(body, Motor::new(config))?;
                Binding::Motor(body)
            }
            Plan::Floating(def) => {
                self.driver(index)?.input.facing = def.facing;
                let id = self.world.create_floating(def)?;
                Binding::Floating(id, self.world.floating(id)?.body())
            }
            Plan::Joint(ends, mut def) => {
                (def.body, def.other) = self.bodies_of(ends)?;
                Binding::Joint(self.world.create_joint(def)?)
            }
            Plan::Constraint(ends, mut def) => {
                (def.body, def.other) = self.bodies_of(ends)?;
                Binding::Constraint(self.world.create_constraint(def)?)
            }
            Plan::StepConstraint(ends, mut def) => {
                (def.body, def.other) = self.bodies_of(ends)?;
                Binding::StepConstraint(Box::new(def))
            }
        })
    }

    fn create_kinematic(&mut self, def: KinematicDef) -> Result<(CharacterId, BodyId)> {
        let id = self.world.create_character(def.character)?;
        self.outfit(id, &def)?;
        Ok((id, self.world.character_body(id)?))
    }

    pub(super) fn outfit(&mut self, id: CharacterId, def: &KinematicDef) -> Result<()> {
        if self.world.character(id)?.shape() != def.shape {
            self.world.set_character_shape(id, def.shape)?;
        }
        if *self.world.character(id)?.contact_settings() != def.contact {
            self.world.set_contact_settings(id, def.contact)?;
        }
        Ok(())
    }

    fn note_name(&mut self, index: ObjectIndex) {
        if self.world.is_recording() {
            let mut names = Names::default();
            self.add_name(index, &mut names);
            names.notes().for_each(|(key, text)| self.world.note(key, text));
        }
    }

    pub(super) fn driver(&mut self, index: ObjectIndex) -> Result<&mut Driver> {
        let number = self.scene.script.characters.binary_search(&index).map_err(|_| unfit())?;
        Ok(&mut self.host.drivers[number])
    }

    pub(super) fn body_of(&self, index: ObjectIndex) -> Result<BodyId> {
        self.alive(index)?.body().ok_or_else(unfit)
    }

    fn bodies_of(&self, ends: Ends) -> Result<(BodyId, Option<BodyId>)> {
        Ok((self.body_of(ends.body)?, ends.other.map(|other| self.body_of(other)).transpose()?))
    }
}

/// Reading a scene rules this out. Only a state that was saved from another scene leads here.
pub(super) fn unfit() -> Error {
    Error::invalid("object", "is not of the kind that the scene says")
}
