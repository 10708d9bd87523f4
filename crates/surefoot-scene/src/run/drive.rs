//! The host's loop for each kind of character.

use surefoot_character3d::FloatingInput;
use surefoot_core::{CharacterId, Result, limits};
use surefoot_kinematic::{Move, Walker, WalkerSettings};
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
        match (binding, &mut driver.gait) {
            (&Binding::Kinematic(id, _), &mut Gait::Plain { fall }) => {
                driver.gait = Gait::Plain { fall: drive_plainly(world, id, driver, fall, exact, dt)? };
            }
            (&Binding::Kinematic(id, _), &mut Gait::Walker(walker)) => {
                driver.gait = Gait::Walker(drive_walker(world, id, driver, walker, exact, dt)?);
            }
            (&Binding::Motor(id), Gait::Motor(motor)) => {
                let speed = motor.config.speed();
                let direction = if speed > 0.0 { input.walk / speed } else { Vec3::ZERO };
                world.drive_motor(id, motor, direction, input.jump, dt)?;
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

fn drive_walker(
    world: &mut World,
    id: CharacterId,
    driver: &Driver,
    mut walker: Walker,
    exact: Option<Vec3>,
    dt: f64,
) -> Result<Walker> {
    let (up, input) = (world.character(id)?.settings().up, driver.input());
    let pull = -world.gravity().dot(up);
    // Gravity is limited on each axis, so along a slanted `up` it can be stronger than a walker takes.
    let strength = min(pull.abs(), limits::MAX_GRAVITY);
    walker.set_settings(walker.settings().with_up(up).with_gravity(strength))?;
    walker.set_gravity_scale(if pull < 0.0 { -1.0 } else { 1.0 })?;
    let request = match exact {
        Some(displacement) => Move::by(displacement),
        None => walker.plan(input.walk, input.jump, dt)?,
    };
    walker.absorb(&world.move_character(id, request.with_options_of(&driver.move_options))?);
    Ok(walker)
}
