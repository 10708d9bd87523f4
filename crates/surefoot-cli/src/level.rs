use std::path::PathBuf;

use anyhow::{Result, anyhow};
use surefoot::scene::{Level, LevelOptions, Selection, UpAxis};

/// The arguments of every subcommand that reads a level.
#[derive(clap::Args)]
pub struct LevelArguments {
    /// An OBJ, glTF or GLB file
    pub level: PathBuf,
    /// Metres for each unit of the file, such as 0.01 for centimetres
    #[arg(long, value_name = "S", default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f64,
    /// The axis that points up in the file: y or z
    #[arg(long, value_name = "AXIS", default_value_t)]
    up: UpAxis,
    /// Keep only the parts and materials whose names match, such as 'Wall*'; can be repeated
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out the parts and materials whose names match; can be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Make hulls and stand-ins of parts named as in Godot and Unreal: Rock-convcol, UCX_Crate_01
    #[arg(long)]
    collision_names: bool,
}

impl LevelArguments {
    pub fn load(&self) -> Result<Level> {
        self.select(&Level::load(&self.level, self.options())?, &self.selection())
    }

    pub fn select(&self, level: &Level, selection: &Selection) -> Result<Level> {
        level.select(selection).map_err(|error| anyhow!(error.in_file(&self.level)))
    }

    pub fn options(&self) -> LevelOptions {
        LevelOptions::default().with_scale(self.scale).with_up(self.up)
    }

    pub fn selection(&self) -> Selection {
        let selection = Selection::default().with_include(&self.include).with_exclude(&self.exclude);
        selection.with_collision_names(self.collision_names)
    }
}
