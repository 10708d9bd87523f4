//! Applying an event's actions.

use surefoot_character3d::FloatingChange;
use surefoot_collision::ShapeKind;
use surefoot_core::{BodyId, CharacterId, ColliderId, Error, FloatingId, Result};
use surefoot_dynamics::BodyChange;
use surefoot_kinematic::{CharacterDef, Move};

use super::Runner;
use super::create::unfit;
use super::host::{Binding, Gait};
use crate::script::{Action, Control, KinematicDef, ObjectIndex, Place};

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
            (Binding::Body(body), _) => self.act_on_body(body, action),
            (Binding::Collider(collider), _) => self.act_on_collider(collider, action),
            (Binding::Kinematic(character, _), _) => self.act_on_kinematic(index, character, action),
            (Binding::Motor(body), _) => self.act_on_motor(body, action),
            (Binding::Floating(floating, torso), _) => self.act_on_floating(floating, torso, action),
            (Binding::Joint(joint), Action::Joint(change)) => self.world.change_joint(joint, *change),
            (Binding::Constraint(id), Action::Constraint(patch)) => {
                let def = patch.on(*self.world.constraint(id)?.def())?;
                self.world.set_constraint(id, def)
            }
            (Binding::StepConstraint(def), Action::Constraint(patch)) => {
                self.host.bindings[index] = Binding::StepConstraint(Box::new(patch.on(*def)?.checked()?));
                Ok(())
            }
            _ => Err(unfit()),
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
        if let (Control::Launch(speed), &Binding::Floating(floating, torso)) = (control, binding) {
            let velocity = self.world.body(torso)?.velocity().with_y(speed);
            return self.world.change_floating(floating, FloatingChange::Launch(velocity));
        }
        let driver = self.driver(index)?;
        match (control, &mut driver.gait) {
            (Control::Walk(velocity), _) => driver.input.walk = velocity,
            (Control::Jump(held), _) => driver.input.jump = held,
            (Control::Crouch(held), _) => driver.input.crouch = held,
            (Control::Facing(angle), _) => driver.input.facing = angle,
            (Control::Move(displacement), _) => driver.exact_move = Some(displacement),
            (Control::Launch(speed), Gait::Plain { fall }) => *fall = speed,
            (Control::Launch(speed), _) => {
                let &Binding::Kinematic(id, _) = binding else { return Err(unfit()) };
                self.world.edit_controller(id, |controller| controller.force_jump(speed))?;
            }
        }
        if !matches!(control, Control::Jump(_) | Control::Crouch(_)) {
            self.driver(index)?.last_order = Some(place);
        }
        Ok(())
    }

    fn act_on_body(&mut self, id: BodyId, action: &Action) -> Result<()> {
        let body = self.world.body(id)?;
        let change = match *action {
            Action::Body(change) => change,
            Action::Enabled(enabled) => BodyChange::Enabled(enabled),
            Action::Teleport(ref pose) => BodyChange::Teleport(pose.on(body.pose())?),
            Action::Target(ref pose) => BodyChange::Target(pose.on(body.pose())?),
            Action::LinearDamping(linear) => BodyChange::Damping { linear, angular: body.angular_damping() },
            Action::AngularDamping(angular) => BodyChange::Damping { linear: body.linear_damping(), angular },
            Action::Ignore(ref others) => return self.world.set_ignored(id, self.living_bodies(others)),
            _ => return self.act_on_collider(self.collider_for(id, action)?, action),
        };
        self.world.change_body(id, change)
    }

    /// The first of a body's colliders that an action suits.
    fn collider_for(&self, body: BodyId, action: &Action) -> Result<ColliderId> {
        let needs_voxels = matches!(action, Action::Voxels(_));
        let is_voxels =
            |id| self.world.collider(id).is_ok_and(|it| matches!(it.shape().kind(), ShapeKind::Voxels(_)));
        let found =
            self.world.body(body)?.colliders().iter().copied().find(|&id| !needs_voxels || is_voxels(id));
        found.ok_or_else(|| {
            Error::invalid("body", if needs_voxels { "has no voxels" } else { "has no collider" })
        })
    }

    fn act_on_collider(&mut self, id: ColliderId, action: &Action) -> Result<()> {
        match action {
            Action::Collider(patch) => {
                let def = patch.on(self.world.collider(id)?.def().clone())?;
                self.world.replace_collider(id, def)
            }
            Action::Voxels(edit) => self.world.edit_voxels(id, edit.clone()),
            _ => Err(unfit()),
        }
    }

    fn act_on_kinematic(&mut self, index: ObjectIndex, id: CharacterId, action: &Action) -> Result<()> {
        let character = *self.world.character(id)?;
        match action {
            Action::Enabled(enabled) => self.world.set_character_enabled(id, *enabled),
            Action::Teleport(pose) => self.world.teleport_character(id, pose.on(character.pose())?.position),
            Action::State(state) => self.world.set_character_state(id, state.on(*character.state())?),
            Action::Stance(stance) => {
                let stance = stance.on(*character.state())?;
                self.world.set_stance(id, stance.half_height, stance.radius)
            }
            Action::KinematicSettings(settings, controller_settings) => {
                if let Some(patch) = controller_settings {
                    self.world
                        .edit_controller(id, |controller| patch.on(*controller).map(|it| *controller = it))?;
                }
                let (shape, contact) = (character.shape(), *character.contact_settings());
                let mut def = KinematicDef { character: CharacterDef::default(), shape, contact };
                def.character.settings = *character.settings();
                let def = settings.on(def)?;
                self.world.set_character_settings(id, def.character.settings)?;
                self.outfit(id, &def)
            }
            Action::MoveOptions(options, ignored) => {
                let colliders = ignored.iter().flat_map(|&object| self.colliders_of(object));
                let options = colliders.fold(Move::clone(options), Move::without_collider);
                self.driver(index)?.move_options.clone_from(&options);
                if self.world.controller(id).is_ok() {
                    self.world.set_move_options(id, options)
                } else {
                    Ok(())
                }
            }
            _ => Err(unfit()),
        }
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

    fn act_on_motor(&mut self, body: BodyId, action: &Action) -> Result<()> {
        let mut motor = *self.world.motor(body)?;
        match action {
            Action::Teleport(pose) => {
                self.world.teleport_motor(body, &motor.config, pose.on(self.world.body(body)?.pose())?)
            }
            Action::MotorSettings(settings) => {
                motor.config = settings.on(motor.config)?;
                self.world.set_motor(body, motor)
            }
            _ => self.act_on_body(body, action),
        }
    }

    fn act_on_floating(&mut self, id: FloatingId, torso: BodyId, action: &Action) -> Result<()> {
        let change = match action {
            Action::Enabled(enabled) => FloatingChange::Enabled(*enabled),
            Action::Teleport(pose) => {
                FloatingChange::Teleport(pose.on(self.world.body(torso)?.pose())?.position)
            }
            Action::FloatingSettings(settings) => {
                FloatingChange::Settings(settings.on(*self.world.floating(id)?.settings())?)
            }
            _ => return self.act_on_body(torso, action),
        };
        self.world.change_floating(id, change)
    }
}
