//! Applying an event's actions.

use surefoot_core::{CharacterId, ColliderId, Result};
use surefoot_kinematic::Move;

use super::create::unfit;
use super::host::{Binding, Gait};
use super::{Runner, change};
use crate::script::{Action, Control, ObjectIndex, Place};

impl Runner {
    pub(super) fn act(&mut self, target: Option<ObjectIndex>, action: &Action, place: Place) -> Result<()> {
        let Some(index) = target else {
            let Action::Gravity(gravity) = action else { return Err(unfit()) };
            return self.world.set_gravity(*gravity);
        };
        match (self.alive(index)?, action) {
            (_, Action::Destroy(false)) => Ok(()),
            (binding, Action::Destroy(true)) => self.destroy(index, &binding),
            (binding, &Action::Control(control)) => self.control(index, &binding, control, place),
            (Binding::Body(body), Action::Ignore(others)) => {
                self.world.set_ignored(body, self.living_bodies(others))
            }
            (Binding::Kinematic(id, _), Action::MoveOptions(options, ignored)) => {
                self.set_move_options(index, id, options, ignored)
            }
            (Binding::StepConstraint(def), Action::Constraint(patch)) => {
                self.host.bindings[index] = Binding::StepConstraint(Box::new(patch.on(*def)?.checked()?));
                Ok(())
            }
            (binding, _) => change::apply(&mut self.world, &binding, action),
        }
    }

    fn destroy(&mut self, index: ObjectIndex, binding: &Binding) -> Result<()> {
        match *binding {
            Binding::Body(body) | Binding::Motor(body) => self.world.destroy_body(body),
            Binding::Collider(collider) => self.world.remove_collider(collider),
            Binding::Kinematic(character, _) => self.world.destroy_character(character),
            Binding::Floating(floating, _) => self.world.destroy_floating(floating),
            Binding::Joint(joint) => self.world.destroy_joint(joint),
            Binding::Constraint(constraint) => self.world.destroy_constraint(constraint),
            Binding::StepConstraint(_) | Binding::Absent => {
                self.host.bindings[index] = Binding::Absent;
                Ok(())
            }
        }
    }

    fn control(
        &mut self,
        index: ObjectIndex,
        binding: &Binding,
        control: Control,
        place: Place,
    ) -> Result<()> {
        if let (Control::Launch(speed), Binding::Floating(..)) = (control, binding) {
            return change::launch(&mut self.world, binding, speed);
        }
        let driver = self.driver(index)?;
        match (control, &mut driver.gait) {
            (Control::Walk(velocity), _) => driver.input.walk = velocity,
            (Control::Jump(held), _) => driver.input.jump = held,
            (Control::Crouch(held), _) => driver.input.crouch = held,
            (Control::Facing(angle), _) => driver.input.facing = angle,
            (Control::Move(displacement), _) => driver.exact_move = Some(displacement),
            (Control::Launch(speed), Gait::Plain { fall }) => *fall = speed,
            (Control::Launch(speed), _) => change::launch(&mut self.world, binding, speed)?,
        }
        if !matches!(control, Control::Jump(_) | Control::Crouch(_)) {
            self.driver(index)?.last_order = Some(place);
        }
        Ok(())
    }

    fn set_move_options(
        &mut self,
        index: ObjectIndex,
        id: CharacterId,
        options: &Move,
        ignored: &[ObjectIndex],
    ) -> Result<()> {
        let colliders = ignored.iter().flat_map(|&object| self.colliders_of(object));
        let options = colliders.fold(options.clone(), Move::without_collider);
        self.driver(index)?.move_options.clone_from(&options);
        if self.world.controller(id).is_ok() { self.world.set_move_options(id, options) } else { Ok(()) }
    }

    fn colliders_of(&self, index: ObjectIndex) -> Vec<ColliderId> {
        match self.host.bindings[index] {
            Binding::Collider(collider) => vec![collider],
            _ => self
                .body_of(index)
                .and_then(|id| self.world.body(id))
                .map_or(vec![], |body| body.colliders().to_vec()),
        }
    }
}
