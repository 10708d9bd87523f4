//! The walkers' size and abilities, and the measures that follow from them.

use anyhow::{Result, ensure};
use surefoot::math::{cos, max};
use surefoot::{CharacterDef, JumpTiming, Vec3, WalkerSettings};

/// Walkers turn on the spot at any speed, so a leg goes where it is aimed whatever came before it.
const GROUND_ACCELERATION: f64 = 1e4;

#[derive(clap::Args)]
pub struct Build {
    /// The capsule's radius, in metres
    #[arg(long, value_name = "M", default_value_t = 0.4, value_parser = within(0.05, 10.0))]
    pub radius: f64,
    /// The capsule's whole height, in metres
    #[arg(long, value_name = "M", default_value_t = 1.8, value_parser = within(0.1, 40.0))]
    pub height: f64,
    /// The tallest riser that they climb, in metres
    #[arg(long, value_name = "M", default_value_t = 0.35, value_parser = within(0.0, 10.0))]
    pub step_height: f64,
    /// The steepest floor, in degrees
    #[arg(long, value_name = "DEGREES", default_value_t = 46.0, value_parser = within(5.0, 85.0))]
    max_slope: f64,
    /// How far they look down for floor, in metres
    #[arg(long, value_name = "M", default_value_t = 0.3, value_parser = within(0.0, 10.0))]
    snap_distance: f64,
    /// The gap that they keep from every surface, in metres
    #[arg(long, value_name = "M", default_value_t = 0.02, value_parser = within(0.001, 1.0))]
    pub skin: f64,
    /// Their top speed, in metres a second
    #[arg(long, value_name = "V", default_value_t = 4.0, value_parser = within(0.1, 100.0))]
    pub speed: f64,
    /// How high they jump, in metres; with 0 they do not
    #[arg(long, value_name = "M", default_value_t = 1.38, value_parser = within(0.0, 50.0))]
    pub jump_height: f64,
}

impl Build {
    pub fn check(&self) -> Result<()> {
        let Self { radius, height, .. } = *self;
        ensure!(
            height >= 2.0 * radius,
            "--height is {height}, but must be at least twice --radius, {radius}"
        );
        Ok(())
    }

    pub fn character(&self, position: Vec3) -> CharacterDef {
        CharacterDef::default()
            .at(position)
            .with_radius(self.radius)
            .with_half_height(self.half_height())
            .with_step_height(self.step_height)
            .with_max_slope_angle(self.max_slope.to_radians())
            .with_snap_distance(self.snap_distance)
            .with_skin(self.skin)
    }

    pub fn walker(&self) -> WalkerSettings {
        let settings = WalkerSettings::default();
        settings
            .with_ground_acceleration(GROUND_ACCELERATION)
            .with_jump_speed((2.0 * settings.gravity * self.jump_height).sqrt())
            // A tap of the button gives a whole jump.
            .with_jump_timing(JumpTiming::default().with_jump_cut(1.0))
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
        normal.y.abs() >= cos(self.max_slope.to_radians())
    }
}

/// A parser for a flag's number.
pub fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("it must be a number from {least} to {most}"))
    }
}
