use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;
use surefoot::Vec3;
use surefoot::scene::Level;

use crate::level::LevelArguments;
use crate::output::{Output, say};
use crate::words::{count, point};

/// A level can have thousands, and `--json` lists them all.
const MATERIALS_SHOWN: usize = 8;

/// Measure a level: its triangles, area, bounds and materials
#[derive(clap::Args)]
pub struct Inspect {
    #[command(flatten)]
    level: LevelArguments,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Inspect {
    pub fn execute(self) -> Result<ExitCode> {
        let level = self.level.load()?;
        if self.json { print_json(&level) } else { say(self.summary(&level)) }.map(|()| ExitCode::SUCCESS)
    }

    fn summary(&self, level: &Level) -> [String; 5] {
        let (min, max) = level.bounds();
        let triangles = count(level.triangles().len() as u64, "triangle", "triangles");
        let vertices = count(level.vertices().len() as u64, "vertex", "vertices");
        [
            format!("{}: {triangles}, {vertices}", self.level.level.display()),
            format!("  area       {:.2} m²", level.area()),
            format!("  size       {} m", point(Vec3::from(max) - Vec3::from(min))),
            format!("  bounds     {} to {}", point(min), point(max)),
            format!("  materials  {}", materials(level.material_names())),
        ]
    }
}

fn materials(names: &[String]) -> String {
    let shown = names.iter().take(MATERIALS_SHOWN).map(|name| if name.is_empty() { "(none)" } else { name });
    let shown = shown.collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MATERIALS_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

fn print_json(level: &Level) -> Result<()> {
    let ((min, max), mut output) = (level.bounds(), Output::stdout());
    output.line(json!({
        "triangles": level.triangles().len(),
        "vertices": level.vertices().len(),
        "area": level.area(),
        "min": min,
        "max": max,
        "materials": level.material_names(),
    }))?;
    output.finish()
}
