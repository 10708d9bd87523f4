//! Surefoot's times on the benchmark scenes, for comparing one commit with another.

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use surefoot_benches::{Description, Run, Scene, Size, SurefootEngine};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(20))
        .configure_from_args();
    let mut group = criterion.benchmark_group("scenes");
    group.sampling_mode(SamplingMode::Flat);
    for scene in Scene::ALL {
        // A scene that the filter leaves out is never built.
        let description = LazyCell::new(|| scene.describe(Size::STANDARD));
        group.bench_function(scene.name(), |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| time(&description)).sum());
        });
    }
    group.finish();
    criterion.final_summary();
}

/// The mean time of a move, tick, rewind or step. Ticks differ in cost, so an iteration plays them all.
fn time(description: &Description) -> Duration {
    let run = Run::<SurefootEngine>::new(description).finish().unwrap_or_else(|fault| panic!("{fault}"));
    // Noise can take a rewind, which is a difference, below zero; criterion needs a time above it.
    Duration::try_from_secs_f64(run.micros * 1e-6).unwrap_or_default().max(Duration::from_nanos(1))
}
