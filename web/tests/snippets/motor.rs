{
let config = MotorConfig::default()
    .with_speed(5.5)?
    .with_response_time(0.1)?
    .with_ground_acceleration(45.0)?
    .with_air_acceleration(12.0)?
    .with_jump_speed(5.5)?;
let hero = world.create_body(motor_body_def(0.5, 0.4, 80.0)?)?;
world.set_motor(hero, Motor::new(config))?;
world.set_input(hero, [5.5, 0.0, 0.0])?;
}
