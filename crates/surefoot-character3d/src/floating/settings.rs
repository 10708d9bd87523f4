//! What the host tells a floating character.

use serde::{Deserialize, Serialize};
use surefoot_collision::{ColliderDef, Shape};
use surefoot_core::internal::check;
use surefoot_core::{JumpTiming, Result, State, limits};
use surefoot_math::Vec3;

/// The greatest `leg_gain`, per second. A gain above the tick rate acts as the tick rate.
const MAX_GAIN: f64 = 1e9;
/// The greatest `facing`, in radians. Beyond it an angle has lost its precision.
const MAX_FACING: f64 = 1e9;

/// A floating character's build and strength. Any of it can be changed later.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
#[non_exhaustive]
pub struct FloatingSettings {
    /// Of the torso's two spheres, in metres; 0.4 by default.
    pub radius: f64,
    /// Between the spheres' centres, in metres; 0.5 by default. At more than twice the radius they part, and
    /// ledges catch between them.
    pub torso_spacing: f64,
    /// The gap at rest from the torso's underside to the ground, in metres; 0.5 by default. It is also about
    /// the tallest step that it walks over, and the room in which the legs cushion a landing.
    pub leg_length: f64,
    /// How much further the legs keep hold of ground that they have, in metres; 0.3 by default. With too little
    /// it skips down stairs, and with too much it is pulled down off ledges.
    pub leg_reach: f64,
    /// The legs' target speed for each metre of error in height, per second; 12 by default. With little it wades
    /// through stairs, and with much each step jolts the torso. It never overshoots.
    pub leg_gain: f64,
    /// In kilograms; 80 by default. Scale the forces and torques with it.
    pub mass: f64,
    /// The most force along the ground, in newtons; 2400 by default. It starts, stops, holds slopes and pushes
    /// with this. Little feels like ice.
    pub walk_force: f64,
    /// The same in the air; 480 by default. At 0 a jump cannot be steered. Above its weight, it can
    /// steer up slopes that are too steep to stand on.
    pub air_force: f64,
    /// The most force in the legs, in newtons; 6000 by default. Below its weight, they fold. They pull it
    /// down to ground that falls away, but never lift a dynamic support.
    pub leg_force: f64,
    /// The most torque that keeps it upright, in newton metres; 20000 by default. With less, blows tilt it further.
    pub upright_torque: f64,
    /// The most torque that turns it to its facing, in newton metres; 500 by default.
    pub turn_torque: f64,
    /// The steepest ground that gives a hold, in radians: above 0 and up to 1.5, and 0.8 by default.
    pub max_slope_angle: f64,
    /// In m/s, relative to the support; 5.2 by default. A jump rises by about its square over twice the gravity.
    pub jump_speed: f64,
    /// The most force in a jump, in newtons; 40000 by default. With too little the legs are at full stretch
    /// before it has its speed.
    pub jump_force: f64,
    /// How forgiving a jump is.
    pub jump_timing: JumpTiming,
    /// The layers that it is on, 1 by default.
    pub layers: u64,
    /// The layers that block it and carry it, all by default.
    pub mask: u64,
    /// The host's own number, which its body and its colliders also have.
    pub user_data: u64,
}

impl Default for FloatingSettings {
    fn default() -> Self {
        Self {
            radius: 0.4,
            torso_spacing: 0.5,
            leg_length: 0.5,
            leg_reach: 0.3,
            leg_gain: 12.0,
            mass: 80.0,
            walk_force: 2400.0,
            air_force: 480.0,
            leg_force: 6000.0,
            upright_torque: 20000.0,
            turn_torque: 500.0,
            max_slope_angle: 0.8,
            jump_speed: 5.2,
            jump_force: 40000.0,
            jump_timing: JumpTiming::default(),
            layers: 1,
            mask: u64::MAX,
            user_data: 0,
        }
    }
}

impl FloatingSettings {
    surefoot_core::setters! {
        with_radius => radius: f64,
        with_torso_spacing => torso_spacing: f64,
        with_leg_length => leg_length: f64,
        with_leg_reach => leg_reach: f64,
        with_leg_gain => leg_gain: f64,
        with_mass => mass: f64,
        with_walk_force => walk_force: f64,
        with_air_force => air_force: f64,
        with_leg_force => leg_force: f64,
        with_upright_torque => upright_torque: f64,
        with_turn_torque => turn_torque: f64,
        with_max_slope_angle => max_slope_angle: f64,
        with_jump_speed => jump_speed: f64,
        with_jump_force => jump_force: f64,
        with_jump_timing => jump_timing: JumpTiming,
        with_layers => layers: u64,
        with_mask => mask: u64,
        with_user_data => user_data: u64,
    }

    /// How far above the ground the torso's centre rides at rest: 1.15 m by default.
    pub fn ride_height(&self) -> f64 {
        self.leg_length + self.half_height()
    }

    /// From the torso's centre to its underside.
    pub(super) fn half_height(&self) -> f64 {
        self.radius + 0.5 * self.torso_spacing
    }

    /// The torso's two colliders.
    pub(super) fn spheres(&self) -> Result<[ColliderDef; 2]> {
        let sphere = ColliderDef::new(Shape::sphere(self.radius)?).with_friction(0.0);
        let sphere = sphere.with_layers(self.layers).with_mask(self.mask).with_user_data(self.user_data);
        Ok([-0.5, 0.5].map(|side| sphere.clone().at(Vec3::Y * (side * self.torso_spacing))))
    }

    pub(super) fn check(&self) -> Result<()> {
        let (size, force) = (limits::MAX_CHARACTER_SIZE, limits::MAX_FORCE);
        check::within("radius", check::positive("radius", self.radius, size)?, limits::MIN_SHAPE_SIZE, size)?;
        check::mass("mass", self.mass)?;
        check::slope_angle("max_slope_angle", self.max_slope_angle)?;
        for (field, value, most) in [
            ("torso_spacing", self.torso_spacing, size),
            ("leg_length", self.leg_length, size),
            ("leg_reach", self.leg_reach, size),
            ("leg_gain", self.leg_gain, MAX_GAIN),
            ("walk_force", self.walk_force, force),
            ("air_force", self.air_force, force),
            ("leg_force", self.leg_force, force),
            ("upright_torque", self.upright_torque, force),
            ("turn_torque", self.turn_torque, force),
            ("jump_speed", self.jump_speed, limits::MAX_SPEED),
            ("jump_force", self.jump_force, force),
        ] {
            check::non_negative(field, value, most)?;
        }
        self.jump_timing.check()
    }
}

/// Describes a floating character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
#[non_exhaustive]
pub struct FloatingDef {
    /// The torso's centre.
    pub position: Vec3,
    /// How it is turned at first, in radians about +y.
    pub facing: f64,
    /// Its build and strength.
    pub settings: FloatingSettings,
    /// A number that no body or character has, which finds this one on any peer. Its body has it too.
    pub key: Option<u64>,
}

impl FloatingDef {
    /// Sets where the torso's centre is.
    #[must_use]
    pub fn at(mut self, position: impl Into<Vec3>) -> Self {
        self.position = position.into();
        self
    }

    surefoot_core::setters! {
        with_facing => facing: f64,
        with_settings => settings: FloatingSettings,
        with_key => key: some u64,
    }
}

/// What the player asks for. It holds until it is set again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
#[non_exhaustive]
pub struct FloatingInput {
    /// The wanted velocity, relative to the ground. Only its horizontal part counts, and a slope keeps its
    /// heading and its length.
    pub velocity: Vec3,
    /// The way to turn, in radians about the world's +y. It does not affect where the character goes.
    pub facing: f64,
    /// Whether the jump button is down.
    pub jump: bool,
}

impl FloatingInput {
    surefoot_core::setters! {
        with_velocity => velocity: into Vec3,
        with_facing => facing: f64,
        with_jump => jump: bool,
    }

    pub(super) fn check(&self) -> Result<()> {
        check::vector("velocity", self.velocity, limits::MAX_SPEED)?;
        check::within("facing", self.facing, -MAX_FACING, MAX_FACING).map(drop)
    }
}

/// One change to a floating character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[non_exhaustive]
pub enum FloatingChange {
    /// Sets what the player asks for.
    #[state(tag = 0)]
    Input(FloatingInput),
    /// Gives it another build or strength. The torso's centre stays where it is, and the legs do the rest.
    #[state(tag = 1)]
    Settings(FloatingSettings),
    /// Puts the torso's centre somewhere else, with the velocity that it has relative to its last ground. It forgets
    /// that ground and its jump.
    #[state(tag = 2)]
    Teleport(Vec3),
    /// Sets its velocity and has the legs let go while it rises, for a spring pad, a blast or a double jump.
    /// The legs would resist a plain upward impulse with `leg_force`.
    #[state(tag = 3)]
    Launch(Vec3),
    /// A disabled character keeps its id and its state, and is neither simulated nor seen.
    #[state(tag = 4)]
    Enabled(bool),
}
