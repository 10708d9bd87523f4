//! Floating characters

use super::characters::{JumpTiming, of_kind};
use super::prelude::*;

mirror! {
    #[of(engine::FloatingSettings = engine::FloatingSettings::default())]
    pub struct FloatingSettings {
        #[init(sf_init_floating_settings)] head: Head,
        radius: f64,
        torso_spacing: f64,
        leg_length: f64,
        leg_reach: f64,
        leg_gain: f64,
        mass: f64,
        walk_force: f64,
        air_force: f64,
        leg_force: f64,
        upright_torque: f64,
        turn_torque: f64,
        max_slope_angle: f64,
        jump_speed: f64,
        jump_force: f64,
        jump_timing: JumpTiming,
        layers: u64,
        mask: u64,
        user_data: u64,
    }

    #[of(engine::FloatingDef = engine::FloatingDef::default())]
    pub struct FloatingDef {
        #[init(sf_init_floating_def)] head: Head,
        position: Vec3,
        facing: f64,
        key: Maybe<u64>,
        #[at(settings.radius)] radius: f64,
        #[at(settings.torso_spacing)] torso_spacing: f64,
        #[at(settings.leg_length)] leg_length: f64,
        #[at(settings.leg_reach)] leg_reach: f64,
        #[at(settings.leg_gain)] leg_gain: f64,
        #[at(settings.mass)] mass: f64,
        #[at(settings.walk_force)] walk_force: f64,
        #[at(settings.air_force)] air_force: f64,
        #[at(settings.leg_force)] leg_force: f64,
        #[at(settings.upright_torque)] upright_torque: f64,
        #[at(settings.turn_torque)] turn_torque: f64,
        #[at(settings.max_slope_angle)] max_slope_angle: f64,
        #[at(settings.jump_speed)] jump_speed: f64,
        #[at(settings.jump_force)] jump_force: f64,
        #[at(settings.jump_timing)] jump_timing: JumpTiming,
        #[at(settings.layers)] layers: u64,
        #[at(settings.mask)] mask: u64,
        #[at(settings.user_data)] user_data: u64,
    }
}

fn id_of(view: &engine::View, floating: CharacterId) -> Result<engine::FloatingId> {
    of_kind(view, floating, "floating", engine::View::floating_of)
}

/// A dynamic torso that floats on its legs, and that each step drives by its input.
#[unsafe(no_mangle)]
pub extern "C" fn sf_create_floating(
    world: Mut<World>,
    def: In<FloatingDef>,
    floating: Out<CharacterId>,
) -> Status {
    world.edit(|world| {
        floating.fill("floating", || {
            let id = world.create_floating(def.take("def")?)?;
            Ok(CharacterId::of(&world.floating(id)?.body()))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_floating_settings(
    world: In<World>,
    floating: CharacterId,
    settings: Out<FloatingSettings>,
) -> Status {
    world.ask(|view| settings.put("settings", view.floating(id_of(view, floating)?)?.settings()))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_floating_settings(
    world: Mut<World>,
    floating: CharacterId,
    settings: In<FloatingSettings>,
) -> Status {
    world.edit(|world| Ok(world.set_floating_settings(id_of(world, floating)?, settings.take("settings")?)?))
}

/// The way that it turns to, as an angle about +y.
#[unsafe(no_mangle)]
pub extern "C" fn sf_set_floating_facing(world: Mut<World>, floating: CharacterId, facing: f64) -> Status {
    world.edit(|world| {
        let id = id_of(world, floating)?;
        Ok(world.set_floating_input(id, world.floating(id)?.input().with_facing(facing))?)
    })
}

/// Throws it into the air with a velocity, as a spring pad does.
#[unsafe(no_mangle)]
pub extern "C" fn sf_launch_floating(world: Mut<World>, floating: CharacterId, velocity: Vec3) -> Status {
    world.edit(|world| {
        Ok(world.change_floating(id_of(world, floating)?, engine::FloatingChange::Launch(velocity.get()))?)
    })
}
