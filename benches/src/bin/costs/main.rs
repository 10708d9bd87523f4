//! Measures how Surefoot's costs follow the size of the job. Each figure is a ratio within one run.

mod game;
mod growth;
mod idle;
mod replication;
mod shapes;
mod threads;
mod voxels;

use std::alloc::System;
use std::time::Instant;

use clap::{Parser, ValueEnum};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use surefoot_benches::{Run, Scene, Size, SurefootEngine};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Measure {
    /// What static colliders and sleeping bodies out of reach add to `match`
    Idle,
    /// A voxel edit with a snapshot and a hash, in a small world and a large one
    Voxels,
    /// A move of a cylinder and of a box, beside a capsule's
    Shapes,
    /// The gain from a second thread
    Threads,
    /// Time and memory with ten times the characters, the triangles and the bodies
    Growth,
    /// The bytes and the time of streams to clients, a join and a kill cam
    Replication,
}

/// Measures how Surefoot's costs follow the size of the job.
#[derive(Parser)]
#[command(name = "cargo xtask costs", bin_name = "cargo xtask costs")]
struct Arguments {
    /// What to measure [default: all]
    measures: Vec<Measure>,
    /// Play only this scene, on Surefoot alone, as for a profiler
    #[arg(long, value_name = "SCENE", conflicts_with = "measures")]
    profile: Option<Scene>,
}

fn main() -> Result {
    let arguments = Arguments::parse();
    if let Some(scene) = arguments.profile {
        let measurement = Run::<SurefootEngine>::new(&scene.describe(Size::STANDARD)).finish()?;
        println!("{}: {:.3} µs", scene.name(), measurement.micros);
        return Ok(());
    }
    for &measure in Measure::value_variants() {
        if arguments.measures.is_empty() || arguments.measures.contains(&measure) {
            match measure {
                Measure::Idle => idle::measure()?,
                Measure::Voxels => voxels::measure()?,
                Measure::Shapes => shapes::measure()?,
                Measure::Threads => threads::measure()?,
                Measure::Growth => growth::measure(),
                Measure::Replication => replication::measure()?,
            }
        }
    }
    Ok(())
}

/// How long `work` takes, in microseconds.
#[expect(clippy::disallowed_methods, reason = "this is the benchmark's clock")]
fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64() * 1e6
}

/// Takes turns between two cases, so that noise hits both, and returns the median of each one's samples.
fn medians(samples: usize, mut sample: impl FnMut(usize) -> f64) -> [f64; 2] {
    let mut times = [Vec::new(), Vec::new()];
    (0..2 * samples).for_each(|turn| times[turn % 2].push(sample(turn % 2)));
    times.map(|mut times| *times.select_nth_unstable_by(samples / 2, f64::total_cmp).1)
}

fn print_row(what: &str, unit: &str, [before, after]: [f64; 2]) {
    println!("{what:<66}{before:>10.2} {unit} {after:>10.2} {unit}   ×{:.2}", after / before);
}
