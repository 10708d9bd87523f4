use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot_character3d::{ErrorKind, Motor, MotorBody, MotorConfig, MotorGround, Vec3, motor_acceleration};
use surefoot_core::{Reader, State, Writer};

const DT: f64 = 1.0 / 60.0;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
const FLOOR: Option<MotorGround> = Some(MotorGround::LEVEL);

fn accelerate(velocity: [f64; 3], direction: [f64; 3], ground: Option<MotorGround>) -> Vec3 {
    motor_acceleration(&MotorConfig::default(), velocity, direction, ground, GRAVITY, DT)
}

#[track_caller]
fn assert_near(value: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(value.distance(expected) < 1e-9, "{value} is not {expected}");
}

#[test]
fn input_and_ground_choose_the_limit() {
    for (x, ground, limit) in [(-1.0, FLOOR, 30.0), (-1e-5, FLOOR, 6.0), (-1.0, None, 6.0), (0.0, None, 0.5)]
    {
        assert_near(accelerate([20.0, 0.0, 0.0], [x, 0.0, 0.0], ground), [-limit, 0.0, 0.0]);
    }
}

#[test]
fn a_stick_keeps_its_strength_and_its_vertical_part_is_ignored() {
    assert_near(accelerate([0.0; 3], [0.25, 9.0, 0.0], FLOOR), [10.0, 0.0, 0.0]);
    assert_near(accelerate([4.8, 0.0, 0.0], [1e300, 0.0, 0.0], FLOOR), Vec3::ZERO);
}

#[test]
fn a_fall_is_left_alone() {
    assert_near(accelerate([0.0, -30.0, 0.0], [0.0; 3], None), Vec3::ZERO);
}

#[test]
fn it_cancels_gravity_along_a_moving_slope() {
    let slope = MotorGround::new([-0.28, 0.96, 0.0], [1.0, 2.0, 3.0]).unwrap();
    let holding = accelerate([1.0, 2.0, 3.0], [0.0; 3], Some(slope));
    assert_near(holding, Vec3::new(0.96, 0.28, 0.0) * (9.81 * 0.28));
}

#[test]
fn a_tick_longer_than_the_response_does_not_overshoot() {
    let acceleration = motor_acceleration(&MotorConfig::default(), Vec3::ZERO, Vec3::X, FLOOR, GRAVITY, 0.5);
    assert_near(acceleration * 0.5, [4.8, 0.0, 0.0]);
}

#[test]
fn a_bad_tick_length_gives_zero() {
    for dt in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(
            motor_acceleration(&MotorConfig::default(), Vec3::X, Vec3::Z, FLOOR, GRAVITY, dt),
            Vec3::ZERO
        );
    }
}

#[test]
fn a_jump_is_relative_to_its_support_never_downward_and_steers_as_in_the_air() {
    for (lift, rise, gained) in [(0.0, -1.0, 6.2), (2.0, 2.0, 5.2), (-9.0, 0.0, 0.0)] {
        let ground = MotorGround::new(Vec3::Y, Vec3::Y * lift).ok();
        let body = MotorBody::new(2.0, Vec3::Y * rise).with_ground(ground);
        let push = Motor::default().tick(body, Vec3::X, true, DT).unwrap();
        assert_near(push.impulse, Vec3::Y * (2.0 * gained));
        assert_near(push.force, [12.0, 0.0, 0.0]);
    }
}

#[test]
fn only_a_fresh_press_with_ground_jumps() {
    let mut motor = Motor::default();
    let ticks = [(true, None), (true, FLOOR), (false, FLOOR), (true, FLOOR), (true, FLOOR)];
    let jumps = ticks.map(|(held, ground)| {
        motor.tick(MotorBody::new(80.0, Vec3::ZERO).with_ground(ground), Vec3::ZERO, held, DT).unwrap().jumped
    });
    assert_eq!(jumps, [false, false, false, true, false]);
}

#[test]
fn unsound_values_are_refused_where_they_are_built() {
    let config = MotorConfig::default();
    assert_eq!(config.with_speed(-1.0).unwrap_err().to_string(), "speed is -1.0, but must be 0 or more");
    assert_eq!(config.with_air_braking(f64::NAN).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(config.with_max_slope_cos(1.1).unwrap_err().field(), "max_slope_cos");
    assert_eq!(MotorGround::new([0.0, 2.0, 0.0], Vec3::ZERO).unwrap_err().field(), "normal");
    assert_eq!(MotorGround::new(Vec3::Y, [f64::NAN; 3]).unwrap_err().field(), "velocity");
}

#[test]
fn a_config_is_checked_as_it_is_read() {
    let config = MotorConfig::default().with_speed(7.0).unwrap();
    let from_json = |text: &str| serde_json::from_str::<MotorConfig>(text).ok();
    assert_eq!(from_json(&serde_json::to_string(&config).unwrap()), Some(config));
    assert_eq!(from_json(r#"{"speed": 7}"#), Some(config));
    assert_eq!((from_json(r#"{"speed": -7}"#), from_json(r#"{"sped": 7}"#)), (None, None));

    let mut out = Writer::new();
    config.write(&mut out);
    let mut bytes = out.take_bytes();
    assert_eq!(MotorConfig::read(&mut Reader::new(&bytes)).ok(), Some(config));
    bytes[..8].copy_from_slice(&(-7.0_f64).to_le_bytes());
    assert!(MotorConfig::read(&mut Reader::new(&bytes)).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_input_gives_a_limited_acceleration(
        velocity in prop::array::uniform3(prop::num::f64::ANY),
        direction in prop::array::uniform3(prop::num::f64::ANY),
        slope in prop::option::of(-1.0..1.0),
    ) {
        let ground = slope.map(|x| MotorGround::new(Vec3::new(x, 1.0, 0.0).normalize_or_zero(), Vec3::X).unwrap());
        prop_assert!(accelerate(velocity, direction, ground).length() <= 30.0 + 1e-9);
    }
}
