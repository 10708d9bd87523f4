use std::num::NonZeroU32;

use crate::check::check_rays;
use crate::{Description, Engine, Fault, Measurement, Quality, Run, SurefootEngine};

/// The ticks in a turn: few enough for a noisy spell to hit every engine, and enough for refilling the
/// processor's caches to count for little.
const SLICE: u32 = 10;

/// An [`Engine`] as a value, so that a list can hold several.
#[derive(Clone, Copy)]
pub struct Contender {
    name: &'static str,
    has_characters: bool,
    sees_back_faces: bool,
    start: fn(&Description) -> Box<dyn AnyRun + '_>,
}

impl Contender {
    /// Stands for `E`.
    pub fn of<E: Engine + 'static>() -> Self {
        Self {
            name: E::NAME,
            has_characters: E::HAS_CHARACTERS,
            sees_back_faces: E::SEES_BACK_FACES,
            start: |description| Box::new(Run::<E>::new(description)),
        }
    }

    /// The engine's name in reports.
    pub fn name(&self) -> &'static str {
        self.name
    }

    fn blame(&self, fault: Fault) -> Failure {
        Failure { engine: self.name, fault }
    }
}

/// How one engine did on one scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// The engine's name.
    pub engine: &'static str,
    /// Its fastest run.
    pub best: Measurement,
    /// That of its first run, if the scene has bodies. The engines are deterministic, so the others are the same.
    pub quality: Option<Quality>,
}

/// How the engines did on one scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// Surefoot's entry, and then those of the peers that can play the scene.
    pub entries: Vec<Entry>,
}

impl Comparison {
    /// How many times as fast as another engine Surefoot is.
    pub fn ratio(&self, other: &Entry) -> f64 {
        other.best.micros / self.entries[0].best.micros
    }

    /// The peer to beat.
    pub fn fastest_peer(&self) -> Option<&Entry> {
        self.entries[1..].iter().min_by(|a, b| a.best.micros.total_cmp(&b.best.micros))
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

/// Plays a scene `runs` times on Surefoot and its peers, which take turns on the calling thread.
pub fn compare(
    description: &Description,
    peers: &[Contender],
    runs: NonZeroU32,
) -> Result<Comparison, Failure> {
    let mut contenders = vec![Contender::of::<SurefootEngine>()];
    contenders.extend(peers.iter().filter(|peer| peer.has_characters || description.characters.is_empty()));
    let mut entries = interleave(description, &contenders, true)?;
    for _ in 1..runs.get() {
        for (entry, next) in entries.iter_mut().zip(interleave(description, &contenders, false)?) {
            // Going by `micros` would favour the rewind whose plain ticks were disturbed the most.
            entry.best = std::cmp::min_by_key(entry.best, next.best, |run| run.clocked);
        }
    }
    Ok(Comparison { entries })
}

fn interleave(
    description: &Description,
    contenders: &[Contender],
    with_quality: bool,
) -> Result<Vec<Entry>, Failure> {
    let mut runs: Vec<_> = contenders.iter().map(|contender| (contender.start)(description)).collect();
    for _ in 0..description.ticks.div_ceil(SLICE) {
        for (contender, run) in contenders.iter().zip(&mut runs) {
            run.play(SLICE).map_err(|fault| contender.blame(fault))?;
        }
    }
    let expected = runs[0].distances().to_vec();
    let entries = contenders.iter().zip(&mut runs).map(|(contender, run)| {
        let best = check_rays(&description.rays, &expected, run.distances(), contender.sees_back_faces)
            .and_then(|()| run.finish())
            .map_err(|fault| contender.blame(fault))?;
        Ok(Entry { engine: contender.name, best, quality: with_quality.then(|| run.quality()).flatten() })
    });
    entries.collect()
}

/// A [`Run`] of any engine.
trait AnyRun {
    fn play(&mut self, ticks: u32) -> Result<(), Fault>;
    fn finish(&mut self) -> Result<Measurement, Fault>;
    fn quality(&self) -> Option<Quality>;
    fn distances(&self) -> &[Option<f64>];
}

impl<E: Engine> AnyRun for Run<'_, E> {
    fn play(&mut self, ticks: u32) -> Result<(), Fault> {
        self.play(ticks)
    }

    fn finish(&mut self) -> Result<Measurement, Fault> {
        self.finish()
    }

    fn quality(&self) -> Option<Quality> {
        self.quality()
    }

    fn distances(&self) -> &[Option<f64>] {
        self.distances()
    }
}
