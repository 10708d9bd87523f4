//! The walkers' size and abilities, and the measures that follow from them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use surefoot::math::{cos, max};
use surefoot::scene::{CharacterKind, Runner, Scene};
use surefoot::{Abilities, CharacterDef, CharacterShape, Controller, JumpTiming, Vec3, WalkerSettings};

/// Walkers turn on the spot at any speed, so a leg goes where it is aimed whatever came before it.
const GROUND_ACCELERATION: f64 = 1e4;
/// The layer of what `--ladders` names, unless the walker has ladders of its own.
const LADDERS: u64 = 1 << 7;

#[derive(clap::Args)]
pub struct BuildArguments {
    /// Take the size, settings and abilities of a scene's character. The flags below override them
    #[arg(long, value_name = "SCENE")]
    pub character: Option<PathBuf>,
    /// Which of its characters [default: the first walker, or else the first kinematic one]
    #[arg(long, value_name = "NAME", requires = "character")]
    name: Option<String>,
    /// The parts and materials that they climb as ladders; can be repeated
    #[arg(long, value_name = "GLOB")]
    pub ladders: Vec<String>,
    /// The capsule's radius, in metres [default: 0.4]
    #[arg(long, value_name = "M", value_parser = within(0.05, 10.0))]
    radius: Option<f64>,
    /// The capsule's whole height, in metres [default: 1.8]
    #[arg(long, value_name = "M", value_parser = within(0.1, 40.0))]
    height: Option<f64>,
    /// The tallest riser that they climb, in metres [default: 0.35]
    #[arg(long, value_name = "M", value_parser = within(0.0, 10.0))]
    step_height: Option<f64>,
    /// The steepest floor, in degrees [default: 46]
    #[arg(long, value_name = "DEGREES", value_parser = within(5.0, 85.0))]
    max_slope: Option<f64>,
    /// How far they look down for floor, in metres [default: 0.3]
    #[arg(long, value_name = "M", value_parser = within(0.0, 10.0))]
    snap_distance: Option<f64>,
    /// The gap that they keep from every surface, in metres [default: 0.02]
    #[arg(long, value_name = "M", value_parser = within(0.001, 1.0))]
    skin: Option<f64>,
    /// Their top speed, in metres a second
    #[arg(long, value_name = "V", default_value_t = 4.0, value_parser = within(0.1, 100.0))]
    speed: f64,
    /// How high they jump, in metres; with 0 they do not [default: 1.38]
    #[arg(long, value_name = "M", value_parser = within(0.0, 50.0))]
    jump_height: Option<f64>,
}

pub struct Build {
    pub radius: f64,
    pub height: f64,
    pub step_height: f64,
    max_slope_angle: f64,
    snap_distance: f64,
    pub skin: f64,
    pub speed: f64,
    pub jump_height: f64,
    pub shape: CharacterShape,
    pub abilities: Abilities,
    pub gravity: f64,
    air_acceleration: f64,
    max_fall_speed: f64,
}

impl BuildArguments {
    pub fn build(&self) -> Result<Build> {
        let base = match &self.character {
            Some(path) => Build::of_scene(path, self.name.as_deref())?,
            None => Build::default(),
        };
        let mut build = Build {
            radius: self.radius.unwrap_or(base.radius),
            height: self.height.unwrap_or(base.height),
            step_height: self.step_height.unwrap_or(base.step_height),
            max_slope_angle: self.max_slope.map_or(base.max_slope_angle, f64::to_radians),
            snap_distance: self.snap_distance.unwrap_or(base.snap_distance),
            skin: self.skin.unwrap_or(base.skin),
            speed: self.speed,
            jump_height: self.jump_height.unwrap_or(base.jump_height),
            ..base
        };
        if !self.ladders.is_empty() && build.abilities.climb_layers == 0 {
            build.abilities.climb_layers = LADDERS;
        }
        let Build { radius, height, .. } = build;
        ensure!(
            height >= 2.0 * radius,
            "--height is {height}, but must be at least twice --radius, {radius}"
        );
        Ok(build)
    }
}

impl Default for Build {
    fn default() -> Self {
        let WalkerSettings { gravity, air_acceleration, max_fall_speed, .. } = WalkerSettings::default();
        Self {
            radius: 0.4,
            height: 1.8,
            step_height: 0.35,
            max_slope_angle: 46_f64.to_radians(),
            snap_distance: 0.3,
            skin: 0.02,
            speed: 4.0,
            jump_height: 1.38,
            shape: CharacterShape::Capsule,
            abilities: Abilities::default(),
            gravity,
            air_acceleration,
            max_fall_speed,
        }
    }
}

impl Build {
    fn of_scene(path: &Path, name: Option<&str>) -> Result<Self> {
        let (runner, scene) = (Runner::new(&Scene::load(path)?)?, path.display());
        let world = runner.world();
        let named = runner.characters().filter(|actor| name.is_none_or(|name| name == actor.name));
        let kinematic = named.filter_map(|actor| Some((actor.kind, world.character_of(actor.body)?)));
        let (_, id) =
            kinematic.min_by_key(|&(kind, _)| kind != CharacterKind::Walker).with_context(|| {
                let called = name.map(|name| format!(" named {name:?}")).unwrap_or_default();
                format!("{scene} starts with no walker and no kinematic character{called}")
            })?;
        let (character, controller) =
            (world.character(id)?, world.controller(id).copied().unwrap_or(Controller::default()));
        let ((half_height, radius), settings, walker) =
            (character.stance(), character.settings(), controller.walker().settings());
        ensure!(
            settings.up == Vec3::Y && walker.gravity > 0.0,
            "{scene}: the check needs +y to be up, and gravity"
        );
        ensure!(
            (0.05..=10.0).contains(&radius),
            "{scene}: the check needs a radius from 0.05 to 10, not {radius}"
        );
        Ok(Self {
            radius,
            height: 2.0 * (half_height + radius),
            step_height: settings.step_height,
            max_slope_angle: settings.max_slope_angle,
            snap_distance: settings.snap_distance,
            skin: settings.skin,
            jump_height: walker.jump_speed * walker.jump_speed / (2.0 * walker.gravity),
            shape: character.shape(),
            abilities: *controller.abilities(),
            gravity: walker.gravity,
            air_acceleration: walker.air_acceleration,
            max_fall_speed: walker.max_fall_speed,
            ..Self::default()
        })
    }

    pub fn character(&self, position: Vec3) -> CharacterDef {
        CharacterDef::default()
            .at(position)
            .with_radius(self.radius)
            .with_half_height(self.half_height())
            .with_step_height(self.step_height)
            .with_max_slope_angle(self.max_slope_angle)
            .with_snap_distance(self.snap_distance)
            .with_skin(self.skin)
    }

    pub fn walker(&self) -> WalkerSettings {
        WalkerSettings::default()
            .with_gravity(self.gravity)
            .with_ground_acceleration(GROUND_ACCELERATION)
            .with_air_acceleration(self.air_acceleration)
            .with_max_fall_speed(self.max_fall_speed)
            .with_jump_speed((2.0 * self.gravity * self.jump_height).sqrt())
            // A tap of the button gives a whole jump.
            .with_jump_timing(JumpTiming::default().with_jump_cut(1.0))
    }

    /// Those that decide where a walker can get to. It stops on the spot, and never crouches or swims.
    pub fn reach(&self) -> Abilities {
        let mut abilities = self.abilities;
        (abilities.ground_braking, abilities.grip_friction) = (None, None);
        (abilities.crouch_half_height, abilities.swim_speed) = (None, None);
        abilities
    }

    /// How long a jump rises, in seconds.
    pub fn rise_time(&self) -> f64 {
        self.walker().jump_speed / self.gravity
    }

    /// How many times it jumps before it lands. Any more would be flight.
    pub fn jumps(&self) -> u32 {
        1 + (self.abilities.air_jumps + u32::from(self.abilities.wall_jump.is_some())).min(4)
    }

    pub fn half_height(&self) -> f64 {
        max(0.5 * self.height - self.radius, 0.0)
    }

    /// How far the capsule's centre is above a level floor.
    pub fn waist(&self) -> f64 {
        0.5 * self.height + self.skin
    }

    /// The width of a cell of floor. Its diagonal is shorter than the capsule is wide, so no cell has walkers on
    /// both sides of a wall.
    pub fn cell(&self) -> f64 {
        1.25 * self.radius
    }

    /// Whether a surface can be stood on, from whichever side is up.
    pub fn is_floor(&self, normal: Vec3) -> bool {
        normal.y.abs() >= cos(self.max_slope_angle)
    }
}

/// A parser for a flag's number.
pub fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("it must be a number from {least} to {most}"))
    }
}
