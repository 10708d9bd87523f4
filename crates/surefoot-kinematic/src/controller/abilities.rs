use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Result, State, limits};

use crate::walker::MAX_SETTING;

/// What a [`Controller`](crate::Controller) can do beyond walking and jumping. All of it is off by default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
#[non_exhaustive]
pub struct Abilities {
    /// How fast it stops on the ground when nothing is wanted, in m/s². By default, as fast as it starts.
    pub ground_braking: Option<f64>,
    /// The same in the air. At 0 a launch keeps its speed.
    pub air_braking: Option<f64>,
    /// On ground whose friction is below this, acceleration and braking shrink in proportion: ice.
    pub grip_friction: Option<f64>,
    /// Further jumps, each on a fresh press. Ground, a ladder or water gives them back.
    pub air_jumps: u32,
    /// The fastest that it falls while it presses against a wall, in m/s.
    pub wall_slide_speed: Option<f64>,
    /// The speeds out from a wall and up, in m/s, that a fresh press gives in the air, in touch with one or within
    /// `coyote_time` of that. It comes before an air jump.
    pub wall_jump: Option<[f64; 2]>,
    /// Its half height while crouch is held, from 0.05 to 10 m. It stands again as soon as there is room.
    pub crouch_half_height: Option<f64>,
    /// Walls on these layers are ladders.
    pub climb_layers: u64,
    /// In m/s; 2 by default.
    pub climb_speed: f64,
    /// In the air or the water, it pulls itself onto a floor that is up to this many metres above its feet.
    pub mantle_height: f64,
    /// In m/s, up and then across; 3 by default.
    pub mantle_speed: f64,
    /// With this, in m/s, it swims once its centre is under water.
    pub swim_speed: Option<f64>,
}

impl Default for Abilities {
    fn default() -> Self {
        Self {
            ground_braking: None,
            air_braking: None,
            grip_friction: None,
            air_jumps: 0,
            wall_slide_speed: None,
            wall_jump: None,
            crouch_half_height: None,
            climb_layers: 0,
            climb_speed: 2.0,
            mantle_height: 0.0,
            mantle_speed: 3.0,
            swim_speed: None,
        }
    }
}

impl Abilities {
    surefoot_core::setters! {
        with_ground_braking => ground_braking: some f64,
        with_air_braking => air_braking: some f64,
        with_grip_friction => grip_friction: some f64,
        with_air_jumps => air_jumps: u32,
        with_wall_slide_speed => wall_slide_speed: some f64,
        with_wall_jump => wall_jump: some [f64; 2],
        with_crouch_half_height => crouch_half_height: some f64,
        with_climb_layers => climb_layers: u64,
        with_climb_speed => climb_speed: f64,
        with_mantle_height => mantle_height: f64,
        with_mantle_speed => mantle_speed: f64,
        with_swim_speed => swim_speed: some f64,
    }

    pub(super) fn checked(self) -> Result<Self> {
        let [out, up] = self.wall_jump.unwrap_or_default();
        for (field, value, most) in [
            ("ground_braking", self.ground_braking, MAX_SETTING),
            ("air_braking", self.air_braking, MAX_SETTING),
            ("grip_friction", self.grip_friction, limits::MAX_FRICTION),
            ("wall_slide_speed", self.wall_slide_speed, limits::MAX_SPEED),
            ("wall_jump", Some(out), limits::MAX_SPEED),
            ("wall_jump", Some(up), limits::MAX_SPEED),
            ("mantle_height", Some(self.mantle_height), limits::MAX_CHARACTER_SIZE),
            ("swim_speed", self.swim_speed, limits::MAX_SPEED),
        ] {
            check::non_negative(field, value.unwrap_or_default(), most)?;
        }
        let stance = self.crouch_half_height.unwrap_or(limits::MIN_STANCE);
        check::within("crouch_half_height", stance, limits::MIN_STANCE, limits::MAX_STANCE)?;
        check::positive("climb_speed", self.climb_speed, limits::MAX_SPEED)?;
        check::positive("mantle_speed", self.mantle_speed, limits::MAX_SPEED).map(|_| self)
    }

    pub(super) fn uses_walls(&self) -> bool {
        self.wall_slide_speed.is_some() || self.wall_jump.is_some()
    }

    /// Whether any of them has to know what is around the character.
    pub(super) fn needs_a_survey(&self) -> bool {
        self.uses_walls()
            || self.grip_friction.is_some()
            || self.swim_speed.is_some()
            || self.climb_layers != 0
            || self.mantle_height > 0.0
    }
}
