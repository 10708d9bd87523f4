//! Hands each character its input. Only the plain kinematic one is moved here.

use surefoot_character3d::FloatingInput;
use surefoot_core::{BodyId, CharacterId, Error, Result, limits};
use surefoot_kinematic::{ControllerInput, Move, WalkerSettings};
use surefoot_math::{Vec3, min};
use surefoot_world::World;

use super::Runner;
use super::create::unfit;
use super::host::{Binding, Driver, Gait};
use crate::script::ObjectIndex;

impl Runner {
    pub(super) fn drive(&mut self, number: usize, index: ObjectIndex) -> Result<()> {
        let (world, driver, dt) = (&mut self.world, &mut self.host.drivers[number], self.scene.dt());
        let (binding, input, exact) = (&self.host.bindings[index], driver.input(), driver.exact_move.take());
        if !binding.body().is_some_and(|id| world.body(id).is_ok_and(|body| body.is_enabled())) {
            return Ok(());
        }
        let held = ControllerInput::new(input.walk).with_jump(input.jump).with_crouch(input.crouch);
        match (binding, driver.gait) {
            (&Binding::Kinematic(id, _), Gait::Plain { fall }) => {
                driver.gait = Gait::Plain { fall: drive_plainly(world, id, driver, fall, exact, dt)? };
            }
            (&Binding::Kinematic(id, body), _) => {
                share_gravity(world, id)?;
                hold(world, body, held)?;
                if let Some(displacement) = exact {
                    world.move_character(id, Move::by(displacement).with_options_of(&driver.move_options))?;
                }
            }
            // A motor's `walk` may be of any size, since it is cut to its speed.
            (&Binding::Motor(body), _) => {
                hold(
                    world,
                    body,
                    ControllerInput::new(input.walk.clamp_length(limits::MAX_SPEED)).with_jump(input.jump),
                )?;
            }
            (&Binding::Floating(id, _), _) => {
                let wanted = FloatingInput::default().with_velocity(input.walk);
                let wanted = wanted.with_facing(input.facing).with_jump(input.jump);
                if world.floating(id)?.input() != wanted {
                    world.set_floating_input(id, wanted)?;
                }
            }
            _ => return Err(unfit()),
        }
        Ok(())
    }

    /// A walker's move that the step could not make is a fault of the script, as a plain character's is.
    pub(super) fn refused_move(&self) -> Option<(usize, Error)> {
        let (id, error) = self.world.last_moves().find_map(|(id, made)| Some((id, made.as_ref().err()?)))?;
        let is_it =
            |&index: &ObjectIndex| matches!(self.host.bindings[index], Binding::Kinematic(it, _) if it == id);
        Some((self.scene.script.characters.iter().position(is_it)?, error.clone()))
    }
}

/// Returns the new speed along `up`.
fn drive_plainly(
    world: &mut World,
    id: CharacterId,
    driver: &Driver,
    mut fall: f64,
    exact: Option<Vec3>,
    dt: f64,
) -> Result<f64> {
    let (character, input) = (world.character(id)?, driver.input());
    let up = character.settings().up;
    // A script jumps by `launch`. A live player has only the button.
    if input.jump && character.is_grounded() && fall <= 0.0 {
        fall = WalkerSettings::default().jump_speed;
    }
    let displacement = exact.unwrap_or_else(|| {
        fall += world.gravity().dot(up) * dt;
        (input.walk + up * fall) * dt
    });
    let report = world.move_character(id, Move::by(displacement).with_options_of(&driver.move_options))?;
    let is_stopped = (report.is_grounded() && fall < 0.0) || (report.hit_ceiling && fall > 0.0);
    Ok(if is_stopped { 0.0 } else { fall })
}

fn hold(world: &mut World, body: BodyId, input: ControllerInput) -> Result<()> {
    if world.input(body)? == input { Ok(()) } else { world.set_input(body, input) }
}

/// In a scene a walker falls as the bodies do.
fn share_gravity(world: &mut World, id: CharacterId) -> Result<()> {
    let mut walker = *world.controller(id)?.walker();
    let pull = -world.gravity().dot(walker.settings().up);
    // Gravity is limited on each axis, so along a slanted `up` it can be stronger than a walker takes.
    let (strength, scale) = (min(pull.abs(), limits::MAX_GRAVITY), if pull < 0.0 { -1.0 } else { 1.0 });
    if (walker.settings().gravity, walker.gravity_scale()) == (strength, scale) {
        return Ok(());
    }
    walker.set_settings(walker.settings().with_gravity(strength))?;
    walker.set_gravity_scale(scale)?;
    world.edit_controller(id, |controller| {
        *controller.walker_mut() = walker;
        Ok(())
    })
}
