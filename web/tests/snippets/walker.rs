{
let settings = CharacterSettings::default()
    .with_step_height(0.45)
    .with_max_slope_angle(0.85);
let timing = surefoot::JumpTiming::default()
    .with_coyote_time(0.1)
    .with_jump_cut(0.5);
let walker = WalkerSettings::default()
    .with_ground_acceleration(45.0)
    .with_air_acceleration(12.0)
    .with_jump_speed(5.5)
    .with_jump_timing(timing);
let abilities = Abilities::default()
    .with_air_jumps(0)
    .with_mantle_height(0.6)
    .with_climb_speed(2.5)
    .with_swim_speed(2.5)
    .with_crouch_half_height(0.15)
    .with_climb_layers(128);
let contact = ContactSettings::default().with_presses_ground(true).with_yields_to_mass(200.0);
let hero = world.create_walker(CharacterDef::default().with_settings(settings))?;
world.set_contact_settings(hero, contact)?;
world.edit_controller(hero, |it| it.walker_mut().set_settings(walker))?;
world.edit_controller(hero, |it| it.set_abilities(abilities))?;
world.set_input(hero, [5.5, 0.0, 0.0])?;
}
