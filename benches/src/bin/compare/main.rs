//! Prints the times of Surefoot and Rapier on the benchmark scenes.

mod chart;

use std::error::Error;
use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use serde_json::{Map, Value, json};
use surefoot_benches::{Comparison, Measurement, Scene, Size, Timed, compare};

/// Times Surefoot and Rapier on the same scenes, interleaved on one thread.
///
/// Times move from run to run, so only a ratio taken within one run counts.
#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench")]
struct Arguments {
    /// The scenes to run [default: all]
    #[arg(value_name = "SCENE")]
    scenes: Vec<Scene>,
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// Play each scene N times, and report each engine's fastest run
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroU32,
    /// Also draw the ratios into an SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

fn main() -> ExitCode {
    match report(&Arguments::parse(), &mut io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn report(arguments: &Arguments, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, whose times mean little; use --release");
    }
    if !arguments.json {
        write_row(
            out,
            ["scene", "timed", "Surefoot µs", "Rapier µs", "Rapier/Surefoot", "distance covered"],
        )?;
    }
    let (mut times, mut ratios) = (Map::new(), Vec::new());
    let is_wanted = |scene: &Scene| arguments.scenes.is_empty() || arguments.scenes.contains(scene);
    for scene in Scene::ALL.into_iter().filter(is_wanted) {
        let description = scene.describe(Size::STANDARD);
        let best = compare(&description, arguments.runs)
            .map_err(|failure| format!("the scene `{}` went wrong: {failure}", scene.name()))?;
        ratios.push((scene.name(), best.ratio()));
        if arguments.json {
            let entry = json!({ "surefoot_us": best.surefoot.micros, "rapier_us": best.rapier.micros });
            times.insert(scene.name().to_owned(), entry);
        } else {
            write_scene(out, scene, description.timed, &best)?;
        }
    }
    if arguments.json {
        writeln!(out, "{}", Value::Object(times))?;
    }
    if let Some(path) = &arguments.chart {
        std::fs::write(path, chart::chart(&ratios))
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(())
}

fn write_scene(out: &mut impl Write, scene: Scene, timed: Timed, best: &Comparison) -> io::Result<()> {
    let [surefoot, rapier, ratio] =
        [best.surefoot.micros, best.rapier.micros, best.ratio()].map(|number| format!("{number:.2}"));
    // A character that is held up does other work than one that walks, so the reader should know.
    let percent = |run: Measurement| run.travel.map_or("-".into(), |share| format!("{:.0}%", 100.0 * share));
    let travel = format!("{} / {}", percent(best.surefoot), percent(best.rapier));
    write_row(out, [scene.name(), timed.name(), &surefoot, &rapier, &ratio, &travel])
}

fn write_row(out: &mut impl Write, cells: [&str; 6]) -> io::Result<()> {
    let [scene, timed, surefoot, rapier, ratio, travel] = cells;
    writeln!(out, "{scene:<9}{timed:<7}{surefoot:>13}{rapier:>13}{ratio:>17}{travel:>18}")
}
