use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;
use surefoot::Vec3;
use surefoot::scene::{Level, LevelPart};

use crate::level::LevelArguments;
use crate::output::{Output, say};
use crate::words::{count, point};

/// A level can have thousands, and `--json` lists them all.
const MATERIALS_SHOWN: usize = 8;
const PARTS_SHOWN: usize = 20;

/// Measure a level: its triangles, area, bounds, materials and parts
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

    fn summary(&self, level: &Level) -> Vec<String> {
        let (min, max) = level.bounds();
        let triangles = count(level.triangles().len() as u64, "triangle", "triangles");
        let vertices = count(level.vertices().len() as u64, "vertex", "vertices");
        let mut lines = vec![
            format!("{}: {triangles}, {vertices}", self.level.level.display()),
            format!("  area       {:.2} m²", level.area()),
            format!("  size       {} m", point(Vec3::from(max) - Vec3::from(min))),
            format!("  bounds     {} to {}", point(min), point(max)),
            format!("  materials  {}", materials(level.material_names())),
            format!("  parts      {}", level.parts().len()),
        ];
        lines.extend(level.parts().iter().take(PARTS_SHOWN).map(describe));
        if let Some(more @ 1..) = level.parts().len().checked_sub(PARTS_SHOWN) {
            lines.push(format!("    and {more} more, which --json lists"));
        }
        lines
    }
}

fn describe(part: &LevelPart) -> String {
    let name = if part.name().is_empty() { "(no name)" } else { part.name() };
    let (hull, triangles) = (if part.is_hull() { "the hull of " } else { "" }, part.triangle_count() as u64);
    let place =
        Some(part.pose().position).filter(|&it| it != Vec3::ZERO).map(|it| format!(" at {}", point(it)));
    format!("    {name}: {hull}{}{}", count(triangles, "triangle", "triangles"), place.unwrap_or_default())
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
    let part = |part: &LevelPart| {
        json!({
            "name": part.name(),
            "triangles": part.triangle_count(),
            "shape": if part.is_hull() { "hull" } else { "mesh" },
            "position": part.pose().position,
            "rotation": part.pose().rotation,
        })
    };
    output.line(json!({
        "triangles": level.triangles().len(),
        "vertices": level.vertices().len(),
        "area": level.area(),
        "min": min,
        "max": max,
        "materials": level.material_names(),
        "parts": Vec::from_iter(level.parts().iter().map(part)),
    }))?;
    output.finish()
}
