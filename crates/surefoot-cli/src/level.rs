use std::path::PathBuf;

use surefoot::scene::{Level, LevelError, LevelOptions, UpAxis};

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
}

impl LevelArguments {
    pub fn load(&self) -> Result<Level, LevelError> {
        Level::load(&self.level, self.options())
    }

    pub fn options(&self) -> LevelOptions {
        LevelOptions::default().with_scale(self.scale).with_up(self.up)
    }
}
