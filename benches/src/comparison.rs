use std::num::NonZeroU32;

use crate::{Description, Engine, Fault, Measurement, RapierEngine, Run, SurefootEngine};

/// The ticks in a turn: few enough for a noisy spell to hit both engines, and enough for refilling the
/// processor's caches to count for little.
const SLICE: u32 = 10;

/// The best run of each engine on one scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// Surefoot's.
    pub surefoot: Measurement,
    /// Rapier's.
    pub rapier: Measurement,
}

impl Comparison {
    /// How many times as fast as Rapier Surefoot is.
    pub fn ratio(&self) -> f64 {
        self.rapier.micros / self.surefoot.micros
    }
}

/// A run that went wrong, and whose it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("with {engine}, {fault}")]
pub struct Failure {
    /// The engine's name.
    pub engine: &'static str,
    /// What went wrong.
    pub fault: Fault,
}

/// Plays a scene `runs` times on both engines, which take turns on the calling thread.
pub fn compare(description: &Description, runs: NonZeroU32) -> Result<Comparison, Failure> {
    // Going by `micros` would favour the rewind whose plain ticks were disturbed the most.
    let better = |a, b| std::cmp::min_by_key(a, b, |run: &Measurement| run.clocked);
    let mut best = interleave(description)?;
    for _ in 1..runs.get() {
        let next = interleave(description)?;
        best.surefoot = better(best.surefoot, next.surefoot);
        best.rapier = better(best.rapier, next.rapier);
    }
    Ok(best)
}

fn interleave(description: &Description) -> Result<Comparison, Failure> {
    let mut surefoot = Run::<SurefootEngine>::new(description);
    let mut rapier = Run::<RapierEngine>::new(description);
    while !surefoot.is_over() {
        surefoot.play(SLICE).map_err(blame::<SurefootEngine>)?;
        rapier.play(SLICE).map_err(blame::<RapierEngine>)?;
    }
    Ok(Comparison {
        surefoot: surefoot.finish().map_err(blame::<SurefootEngine>)?,
        rapier: rapier.finish().map_err(blame::<RapierEngine>)?,
    })
}

fn blame<E: Engine>(fault: Fault) -> Failure {
    Failure { engine: E::NAME, fault }
}
