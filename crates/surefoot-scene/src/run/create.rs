//! Bringing a script's objects into the world.

use std::sync::Arc;

use surefoot_character3d::Motor;
use surefoot_core::{BodyId, CharacterId, Error, Result};
use surefoot_world::World;

use super::Runner;
use super::host::{Binding, Driver, Gait};
use crate::SceneError;
use crate::script::{Ends, KinematicDef, ObjectIndex, Plan};

impl Runner {
    pub(super) fn create_appearing(&mut self) -> Result<(), SceneError> {
        let script = Arc::clone(&self.scene.script);
        for &index in script.appearing_at(self.host.next_tick) {
            let object = &script.objects[index];
            let result = self.create(index, &object.plan).map(|binding| self.host.bindings[index] = binding);
            self.settle(Some(index), result, |error| object.origin.of(error))?;
            self.host.bindings[index].note_name(&mut self.world, object.name.as_ref());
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
            Plan::Kinematic(_) => {
                self.driver(index)?.gait = Gait::Plain { fall: 0.0 };
                create_character(&mut self.world, plan)?
            }
            Plan::Floating(def) => {
                self.driver(index)?.input.facing = def.facing;
                create_character(&mut self.world, plan)?
            }
            Plan::Walker(..) | Plan::Motor(..) => create_character(&mut self.world, plan)?,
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

pub(super) fn create_character(world: &mut World, plan: &Plan) -> Result<Binding> {
    Ok(match plan {
        Plan::Kinematic(def) | Plan::Walker(def, _) => {
            let id = world.create_character(def.character)?;
            outfit(world, id, def)?;
            if let Plan::Walker(_, controller) = plan {
                world.set_controller(id, **controller)?;
            }
            Binding::Kinematic(id, world.character_body(id)?)
        }
        Plan::Motor(def, config) => {
            let body = world.create_body(def.clone())?;
            world.set_motor(body, Motor::new(*config))?;
            Binding::Motor(body)
        }
        Plan::Floating(def) => {
            let id = world.create_floating(*def)?;
            Binding::Floating(id, world.floating(id)?.body())
        }
        _ => return Err(unfit()),
    })
}

pub(super) fn outfit(world: &mut World, id: CharacterId, def: &KinematicDef) -> Result<()> {
    if world.character(id)?.shape() != def.shape {
        world.set_character_shape(id, def.shape)?;
    }
    if *world.character(id)?.contact_settings() != def.contact {
        world.set_contact_settings(id, def.contact)?;
    }
    Ok(())
}

/// Reading a scene rules this out. Only a state that was saved from another scene leads here.
pub(super) fn unfit() -> Error {
    Error::invalid("object", "is not of the kind that the scene says")
}
