//! The level check.
//!
//! From a `spawn`, `explore` sends a `walker` on short legs and keeps a `graph` of where each one led. Falls and the
//! graph's dead ends become `findings`, for the `report`, the `map` and each `repro`.

mod build;
mod explore;
mod findings;
mod graph;
mod map;
mod plains;
mod report;
mod repro;
mod spawn;
mod terrain;
mod walker;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use surefoot::scene::{Level, Selection};
use surefoot::{Vec3, limits};

use self::build::{Build, BuildArguments, within};
use self::explore::Explorer;
use self::findings::Verdict;
use self::report::Report;
use self::repro::Repros;
use self::terrain::Terrain;
use self::walker::Agent;
use crate::level::LevelArguments;
use crate::output::{Output, check_not_input};

/// The ticks of walking that an `--effort` of 1 pays for.
const TICKS_PER_EFFORT: f64 = 1.5e6;

/// Check a level: find where players can fall out of it or get trapped
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Walk {
    #[command(flatten)]
    level: LevelArguments,
    /// Start on the floor under this point, in metres with y up [default: the main area]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    spawn: Option<Vec3>,
    /// Another seed tries other steps and jumps
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Multiplies the walking that may be done before the check gives up
    #[arg(long, value_name = "E", default_value_t = 10.0, value_parser = within(0.01, 100.0))]
    effort: f64,
    /// A place with no way back is a trap if it is smaller than this, in m²
    #[arg(long, value_name = "A", default_value_t = 50.0, value_parser = within(0.0, 1e9))]
    trap_area: f64,
    /// Draw the level from above
    #[arg(long, value_name = "FILE.png")]
    map: Option<PathBuf>,
    /// Write a scene file for each finding into this folder
    #[arg(long, value_name = "DIR")]
    repro: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Exit with 1 if there are findings, or if the effort runs out
    #[arg(long)]
    strict: bool,
    #[command(flatten, next_help_heading = "The walkers")]
    build: BuildArguments,
}

impl Walk {
    pub fn execute(self) -> Result<ExitCode> {
        self.check_arguments()?;
        let name = self.level.level.display().to_string();
        let build = self.build.build()?;
        let layers = self.layers(&build);
        let level = Level::load(&self.level.level, self.level.options())?;
        let select =
            |(selection, layers): &(Selection, u64)| Ok((self.level.select(&level, selection)?, *layers));
        let terrain =
            Terrain::new(&layers.iter().map(select).collect::<Result<Vec<_>>>()?).context(name.clone())?;
        let spawn = match self.spawn {
            Some(point) => spawn::under(point, &terrain, &build),
            None => spawn::find(&terrain, &build),
        };
        let spawn = spawn.context(name.clone())?;
        // Outputs are opened after all that bad input can fail, and before the long work.
        let repros =
            self.repro.as_deref().map(|folder| Repros::create(folder, &self.level, &layers)).transpose()?;
        let map = self.map.as_deref().map(Output::create).transpose()?;

        let agent = Agent::new(&build, spawn)?;
        let budget = (self.effort * TICKS_PER_EFFORT) as u64;
        let explored = Explorer::new(&terrain, &build, self.seed, budget).run(agent, self.trap_area)?;
        let verdict = Verdict::new(&explored, &terrain, &build)?;

        let scenes = repros.map(|repros| repros.write(&verdict, &build, spawn)).transpose()?;
        let report = Report {
            name: &name,
            seed: self.seed,
            verdict: &verdict,
            map: self.map.as_deref(),
            scenes: &scenes.unwrap_or_default(),
        };
        if let Some(mut output) = map {
            output.bytes(&map::draw(&report, &terrain, &build)?)?;
            output.finish()?;
        }
        if self.json { report.print_json() } else { report.print() }?;
        let passes = verdict.findings.is_empty() && verdict.is_complete;
        Ok(if self.strict && !passes { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    /// What the level's colliders are made of, and their layers.
    fn layers(&self, build: &Build) -> Vec<(Selection, u64)> {
        let (all, ladders) = (self.level.selection(), &self.build.ladders);
        if ladders.is_empty() {
            return vec![(all, 1)];
        }
        let rest = all.clone().with_exclude(all.exclude.iter().chain(ladders));
        vec![(all.with_include(ladders), 1 | build.abilities.climb_layers), (rest, 1)]
    }

    fn check_arguments(&self) -> Result<()> {
        let Some(map) = &self.map else { return Ok(()) };
        check_not_input(map, [self.level.level.as_path()])?;
        let is_png = map.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        ensure!(is_png, "--map writes a PNG file, but {} does not end in .png", map.display());
        Ok(())
    }
}

/// Also takes a point as the report prints it, with brackets and spaces.
fn parse_point(text: &str) -> Result<Vec3, String> {
    let numbers = text.trim().trim_matches(['(', ')', '[', ']']).split(',');
    let numbers = numbers.map(within(-limits::MAX_POSITION, limits::MAX_POSITION));
    match numbers.collect::<Result<Vec<_>, _>>().as_deref() {
        Ok(&[x, y, z]) => Ok(Vec3::new(x, y, z)),
        _ => Err("it must be three numbers with commas between them, such as 4,0,-2.5".into()),
    }
}
