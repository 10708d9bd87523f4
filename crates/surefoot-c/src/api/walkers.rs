//! Walkers

use engine::Controller;

use super::characters::JumpTiming;
use super::kinematic::{CharacterDef, MoveOptions, MoveReport, kinematic};
use super::prelude::*;

/// The speeds of a jump from a wall.
#[derive(Default)]
#[repr(C)]
pub struct WallJump {
    out: f64,
    up: f64,
}

impl FromRust<[f64; 2]> for WallJump {
    fn of(&[out, up]: &[f64; 2]) -> Self {
        Self { out, up }
    }
}

impl ToRust<[f64; 2]> for WallJump {
    fn rust(&self) -> Result<[f64; 2]> {
        Ok([self.out, self.up])
    }
}

mirror! {
    #[of(engine::WalkerSettings = engine::WalkerSettings::default())]
    pub struct WalkerSettings {
        #[init(sf_init_walker_settings)] head: Head,
        up: Vec3,
        gravity: f64,
        ground_acceleration: f64,
        air_acceleration: f64,
        jump_speed: f64,
        max_fall_speed: f64,
        jump_timing: JumpTiming,
    }

    #[of(engine::Abilities = engine::Abilities::default())]
    pub struct Abilities {
        #[init(sf_init_abilities)] head: Head,
        ground_braking: Maybe<f64>,
        air_braking: Maybe<f64>,
        grip_friction: Maybe<f64>,
        air_jumps: u32,
        wall_slide_speed: Maybe<f64>,
        wall_jump: Maybe<WallJump>,
        crouch_half_height: Maybe<f64>,
        climb_layers: u64,
        climb_speed: f64,
        mantle_height: f64,
        mantle_speed: f64,
        swim_speed: Maybe<f64>,
    }
}

fn change(
    world: Mut<World>,
    walker: CharacterId,
    change: impl FnOnce(&mut Controller) -> Result<()>,
) -> Status {
    world.edit(|world| {
        let id = kinematic(world, walker)?;
        let mut controller = *world.controller(id)?;
        change(&mut controller)?;
        Ok(world.set_controller(id, controller)?)
    })
}

/// A kinematic character that each step moves by its input. The calls for kinematic characters take it too.
#[unsafe(no_mangle)]
pub extern "C" fn sf_create_walker(
    world: Mut<World>,
    def: In<CharacterDef>,
    walker: Out<CharacterId>,
) -> Status {
    world.edit(|world| {
        walker.fill("walker", || {
            let id = world.create_walker(def.take("def")?)?;
            Ok(CharacterId::of(&world.character_body(id)?))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_walker_settings(
    world: In<World>,
    walker: CharacterId,
    settings: Out<WalkerSettings>,
) -> Status {
    world.ask(|view| settings.put("settings", view.controller(kinematic(view, walker)?)?.walker().settings()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_walker_settings(
    world: Mut<World>,
    walker: CharacterId,
    settings: In<WalkerSettings>,
) -> Status {
    change(world, walker, |it| Ok(it.walker_mut().set_settings(settings.take("settings")?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_walker_abilities(
    world: In<World>,
    walker: CharacterId,
    abilities: Out<Abilities>,
) -> Status {
    world.ask(|view| abilities.put("abilities", view.controller(kinematic(view, walker)?)?.abilities()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_walker_abilities(
    world: Mut<World>,
    walker: CharacterId,
    abilities: In<Abilities>,
) -> Status {
    change(world, walker, |it| Ok(it.set_abilities(abilities.take("abilities")?)?))
}

/// Relative to its ground, for a dash or a knock.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_walker_velocity(world: Mut<World>, walker: CharacterId, velocity: Vec3) -> Status {
    change(world, walker, |it| Ok(it.set_velocity(velocity.get())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_walker_gravity_scale(world: Mut<World>, walker: CharacterId, scale: f64) -> Status {
    change(world, walker, |it| Ok(it.walker_mut().set_gravity_scale(scale)?))
}

/// Throws it upwards at a speed, as a spring pad does.
#[unsafe(no_mangle)]
pub extern "C" fn sf_launch_walker(world: Mut<World>, walker: CharacterId, speed: f64) -> Status {
    change(world, walker, |it| Ok(it.force_jump(speed)?))
}

/// Gives each of its moves these options, until they are set again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_walker_move_options(
    world: Mut<World>,
    walker: CharacterId,
    options: Optional<MoveOptions>,
) -> Status {
    world.edit(|world| {
        Ok(world.set_move_options(kinematic(world, walker)?, options.request(engine::Vec3::ZERO)?)?)
    })
}

/// The report of its move in the last step. If it made none, or a restore came since, it returns `SF_ERROR_STATE`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_walker_move(
    world: In<World>,
    walker: CharacterId,
    report: Out<MoveReport>,
) -> Status {
    let none = || Failure::new(Status::STATE, "it made no move in the last step");
    world.ask_events(|world| report.report(|| world.last_move(kinematic(world, walker)?).ok_or_else(none)))
}
