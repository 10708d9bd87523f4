//! The settings of the player's character, and the sliders that change them.

use std::ops::RangeInclusive;

use surefoot::{
    Abilities, CharacterDef, CharacterShape, ContactSettings, FloatingSettings, MotorConfig, WalkerSettings,
};

use crate::Kind;

/// The walls of this layer are ladders to the player.
const LADDERS: u64 = 1 << 7;

/// The settings of all three kinds. Each keeps its own while another is played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// In m/s.
    pub(crate) speed: f64,
    pub(crate) capsule: CharacterDef,
    /// That of the kinematic character.
    pub shape: CharacterShape,
    pub(crate) contact: ContactSettings,
    pub(crate) walker: WalkerSettings,
    pub(crate) abilities: Abilities,
    pub(crate) motor: MotorConfig,
    pub(crate) floating: FloatingSettings,
}

impl Default for Tuning {
    fn default() -> Self {
        let motor = MotorConfig::default();
        let (capsule, shape, walker, floating) = Default::default();
        let contact = ContactSettings::default().with_presses_ground(true).with_yields_to_mass(200.0);
        let abilities =
            Abilities::default().with_climb_layers(LADDERS).with_mantle_height(0.5).with_swim_speed(2.5);
        Self { speed: motor.speed(), capsule, shape, contact, walker, abilities, motor, floating }
    }
}

/// One slider.
pub struct Dial {
    /// The setting's name in the engine.
    pub name: &'static str,
    /// Its unit, if it has one.
    pub unit: &'static str,
    /// The engine accepts all of it.
    pub range: RangeInclusive<f64>,
    /// Reads the setting.
    pub get: fn(&Tuning) -> f64,
    /// Changes the setting.
    pub set: fn(&mut Tuning, f64),
}

macro_rules! dial {
    (motor.$name:ident by $setter:ident, $range:expr, $unit:literal) => {
        Dial {
            name: stringify!($name),
            unit: $unit,
            range: $range,
            get: |tuning| tuning.motor.$name(),
            set: |tuning, value| tuning.motor = tuning.motor.$setter(value).unwrap_or(tuning.motor),
        }
    };
    // At 0 it is off.
    (optional $part:ident.$name:ident, $range:expr, $unit:literal) => {
        Dial {
            name: stringify!($name),
            unit: $unit,
            range: $range,
            get: |tuning| tuning.$part.$name.unwrap_or(0.0),
            set: |tuning, value| tuning.$part.$name = (value > 0.0).then_some(value),
        }
    };
    ($($part:ident).+, $range:expr, $unit:literal) => {
        Dial {
            name: *[$(stringify!($part)),+].last().unwrap(),
            unit: $unit,
            range: $range,
            get: |tuning| tuning.$($part).+,
            set: |tuning, value| tuning.$($part).+ = value,
        }
    };
}

const KINEMATIC: &[Dial] = &[
    dial!(speed, 0.5..=15.0, "m/s"),
    dial!(walker.ground_acceleration, 1.0..=120.0, "m/s²"),
    dial!(walker.air_acceleration, 0.0..=60.0, "m/s²"),
    dial!(walker.jump_speed, 0.0..=15.0, "m/s"),
    dial!(walker.jump_timing.coyote_time, 0.0..=0.5, "s"),
    dial!(walker.jump_timing.jump_buffer, 0.0..=0.5, "s"),
    dial!(walker.jump_timing.jump_cut, 0.0..=1.0, ""),
    dial!(capsule.radius, 0.2..=1.0, "m"),
    dial!(capsule.half_height, 0.1..=1.2, "m"),
    dial!(capsule.settings.step_height, 0.0..=1.0, "m"),
    dial!(capsule.settings.snap_distance, 0.0..=1.0, "m"),
    dial!(capsule.settings.max_slope_angle, 0.1..=1.5, "rad"),
    dial!(capsule.settings.mass, 10.0..=400.0, "kg"),
    dial!(abilities.climb_speed, 0.5..=6.0, "m/s"),
    dial!(abilities.mantle_height, 0.0..=2.5, "m"),
    dial!(optional abilities.swim_speed, 0.0..=6.0, "m/s"),
    dial!(optional abilities.wall_slide_speed, 0.0..=6.0, "m/s"),
    dial!(optional abilities.grip_friction, 0.0..=1.0, ""),
    dial!(contact.separation_speed, 0.0..=4.0, "m/s"),
    Dial {
        name: "wall_jump",
        unit: "m/s",
        range: 0.0..=10.0,
        get: |tuning| tuning.abilities.wall_jump.map_or(0.0, |[out, _]| out),
        set: |tuning, speed| tuning.abilities.wall_jump = (speed > 0.0).then_some([speed; 2]),
    },
    Dial {
        name: "air_jumps",
        unit: "",
        range: 0.0..=3.0,
        get: |tuning| tuning.abilities.air_jumps.into(),
        set: |tuning, count| tuning.abilities.air_jumps = count.round() as u32,
    },
];

const MOTOR: &[Dial] = &[
    dial!(speed, 0.5..=15.0, "m/s"),
    dial!(motor.response_time by with_response_time, 0.0..=1.0, "s"),
    dial!(motor.ground_acceleration by with_ground_acceleration, 1.0..=120.0, "m/s²"),
    dial!(motor.ground_braking by with_ground_braking, 0.0..=60.0, "m/s²"),
    dial!(motor.air_acceleration by with_air_acceleration, 0.0..=60.0, "m/s²"),
    dial!(motor.air_braking by with_air_braking, 0.0..=20.0, "m/s²"),
    dial!(motor.jump_speed by with_jump_speed, 0.0..=15.0, "m/s"),
    dial!(motor.max_slope_cos by with_max_slope_cos, 0.1..=1.0, ""),
];

const FLOATING: &[Dial] = &[
    dial!(speed, 0.5..=15.0, "m/s"),
    dial!(floating.walk_force, 200.0..=8000.0, "N"),
    dial!(floating.air_force, 0.0..=4000.0, "N"),
    dial!(floating.jump_speed, 0.0..=15.0, "m/s"),
    dial!(floating.jump_timing.coyote_time, 0.0..=0.5, "s"),
    dial!(floating.leg_length, 0.2..=1.2, "m"),
    dial!(floating.leg_gain, 2.0..=40.0, "/s"),
    dial!(floating.leg_force, 1000.0..=20000.0, "N"),
    dial!(floating.upright_torque, 100.0..=30000.0, "N·m"),
    dial!(floating.max_slope_angle, 0.1..=1.5, "rad"),
    dial!(floating.mass, 10.0..=400.0, "kg"),
];

impl Dial {
    /// The sliders of a kind of character.
    pub fn of(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Kinematic => KINEMATIC,
            Kind::Motor => MOTOR,
            Kind::Floating => FLOATING,
        }
    }
}
