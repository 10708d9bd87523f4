//! The command line of `cargo xtask bench`.

mod chart;
mod page;
mod terminal;

use std::error::Error;
use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use serde_json::{Map, Value};

use crate::{Comparison, Contender, Level, RapierEngine, Scene, Size, compare};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Times Surefoot and its peers on the same scenes, interleaved on one thread.
///
/// Times move from run to run, so only a ratio taken within one run counts.
#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench")]
struct Arguments {
    /// The scenes to run [default: all]
    #[arg(value_name = "SCENE")]
    scenes: Vec<Scene>,
    /// The engines to run beside Surefoot
    #[arg(long, default_value = "rapier")]
    peers: Peers,
    /// Run Surefoot alone, and once unless --runs is given
    #[arg(long, conflicts_with_all = ["peers", "chart", "table"])]
    alone: bool,
    /// Put this OBJ or glTF level, in metres with +y up, in place of the building in `rooms` and `rays`
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// Play each scene N times, and report each engine's fastest run
    #[arg(long, value_name = "N", default_value = "3", default_value_if("alone", "true", "1"))]
    runs: NonZeroU32,
    /// Also draw the ratios into an SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Also rewrite the figures between the two marks in this Markdown page
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Peers {
    /// Rapier, which needs nothing but Rust
    Rapier,
    /// Also Jolt and Box3D, which need a C++ compiler and CMake
    All,
}

/// Runs the command. `native` are the peers that `--peers all` adds, if the program is built with them.
pub fn command(native: &[Contender]) -> ExitCode {
    // The clock is this thread's, and would miss work that Surefoot gave to another.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
    match report(&Arguments::parse(), native, &mut io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn report(arguments: &Arguments, native: &[Contender], out: &mut impl Write) -> Result {
    // What can be refused is refused before the minutes of timing.
    let peers = peers(arguments, native)?;
    let level = arguments.level.as_deref().map(Level::load).transpose()?;
    if let Some(path) = &arguments.table {
        about(path, page::check(path))?;
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, whose times mean little; use --release");
    }
    if !arguments.json {
        terminal::write_header(out)?;
    }
    let mut results = Vec::new();
    let is_wanted = |scene: &Scene| arguments.scenes.is_empty() || arguments.scenes.contains(scene);
    for scene in Scene::ALL.into_iter().filter(is_wanted) {
        let description = scene.describe_in(level.as_ref(), Size::STANDARD);
        let comparison = compare(&description, &peers, arguments.runs)
            .map_err(|failure| format!("the scene `{}` went wrong: {failure}", scene.name()))?;
        if !arguments.json {
            terminal::write_scene(out, scene, description.timed, &comparison)?;
        }
        results.push((scene, comparison));
    }
    if arguments.json {
        writeln!(out, "{}", json(&results))?;
    }
    if let Some(path) = &arguments.chart {
        about(path, std::fs::write(path, chart::chart(&results)))?;
    }
    if let Some(path) = &arguments.table {
        about(path, page::rewrite(path, &peers, &results))?;
    }
    Ok(())
}

fn peers(arguments: &Arguments, native: &[Contender]) -> Result<Vec<Contender>> {
    let rapier = [Contender::of::<RapierEngine>()];
    match arguments.peers {
        Peers::Rapier if arguments.alone => Ok(Vec::new()),
        Peers::Rapier => Ok(rapier.to_vec()),
        Peers::All if native.is_empty() => {
            Err("this program is built without Jolt and Box3D; run `cargo xtask bench --peers all`".into())
        }
        Peers::All => Ok([&rapier, native].concat()),
    }
}

fn json(results: &[(Scene, Comparison)]) -> Value {
    let times = |comparison: &Comparison| -> Map<_, _> {
        let entries = comparison.entries.iter();
        entries
            .map(|entry| (format!("{}_us", entry.engine.to_lowercase()), entry.best.micros.into()))
            .collect()
    };
    results.iter().map(|(scene, comparison)| (scene.name(), times(comparison))).collect()
}

fn about(path: &Path, outcome: io::Result<()>) -> Result {
    outcome.map_err(|error| format!("{}: {error}", path.display()).into())
}

/// Three significant digits, or all that stand before the point.
fn figure(number: f64) -> String {
    let decimals = [100.0, 10.0].into_iter().filter(|&bound| number.abs() < bound).count();
    format!("{number:.decimals$}")
}

/// Millimetres at the end, and at the worst.
fn millimetres(deviation: crate::Deviation) -> String {
    format!("{:.1} / {:.1}", 1000.0 * deviation.end, 1000.0 * deviation.worst)
}
