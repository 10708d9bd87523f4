{
let timing = surefoot::JumpTiming::default()
    .with_coyote_time(0.1)
    .with_jump_cut(0.5);
let settings = FloatingSettings::default()
    .with_walk_force(2500.0)
    .with_air_force(600.0)
    .with_jump_speed(5.5)
    .with_leg_length(0.5)
    .with_leg_gain(15.0)
    .with_max_slope_angle(0.85)
    .with_jump_timing(timing);
let hero = world.create_floating(FloatingDef::default().with_settings(settings))?;
world.set_input(hero, [5.5, 0.0, 0.0])?;
}
