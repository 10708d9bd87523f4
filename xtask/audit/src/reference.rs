//! The straight run of a scene, against which every other is held.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};
use surefoot::scene::{Runner, Scene};
use surefoot::{Snapshot, StateHash, View, World};
use surefoot_probe::{Observation, Source, play};

use crate::{gather, workspace};

pub struct Reference {
    pub name: String,
    /// Whether it is in scenes/.
    pub is_own: bool,
    pub source: Source,
    pub scene: Scene,
    /// The one before the first tick, and one after each.
    pub moments: Vec<Moment>,
}

pub struct Moment {
    pub state: Snapshot,
    events: Vec<String>,
    digest: u64,
}

impl Moment {
    fn of(world: &World) -> Result<Self> {
        let observation = Observation::of(world)?;
        Ok(Self { state: world.snapshot(), digest: observation.digest(), events: observation.events })
    }
}

impl Reference {
    pub fn run(path: &Path) -> Result<Self> {
        let is_own = path.parent() == workspace().join("scenes").canonicalize().ok().as_deref();
        let name = path.file_stem().filter(|_| is_own).unwrap_or(path.as_os_str()).display().to_string();
        Self::of(name, is_own, gather::source(path)?)
    }

    pub fn of(name: String, is_own: bool, source: Source) -> Result<Self> {
        let scene = source.parse()?;
        let mut runner = Runner::new(&scene)?;
        let mut moments = vec![Moment::of(runner.world())?];
        for _ in 0..play::length(&scene) {
            play::tick(&mut runner)?;
            moments.push(Moment::of(runner.world())?);
        }
        Ok(Self { name, is_own, source, scene, moments })
    }

    pub fn digests(&self) -> Vec<u64> {
        self.moments.iter().map(|moment| moment.digest).collect()
    }

    /// Checks a world that has just stepped.
    pub fn expect(&self, moment: usize, world: &World) -> Result<()> {
        self.expect_state(moment, world)?;
        self.expect_events(moment, &Observation::events_of(world))
    }

    /// Checks a state that comes without events, as after a restore.
    pub fn expect_state(&self, moment: usize, state: &View) -> Result<()> {
        if let Some(difference) = self.moments[moment].state.diff(state).first() {
            return Err(at(moment, difference));
        }
        self.expect_hash(moment, state.hash())
    }

    fn expect_hash(&self, moment: usize, hash: StateHash) -> Result<()> {
        match self.moments[moment].state.hash() {
            expected if expected == hash => Ok(()),
            expected => {
                Err(at(moment, format!("the hash is {expected} and {hash}, though no field differs")))
            }
        }
    }

    fn expect_events(&self, moment: usize, events: &[String]) -> Result<()> {
        let expected = &self.moments[moment].events;
        let Some(index) = first_mismatch(expected, events) else { return Ok(()) };
        let [first, second] =
            [&expected[..], events].map(|events| events.get(index).map_or("missing", |event| event));
        Err(at(moment, format!("event {index} is {first} and {second}")))
    }

    /// Says what differs in another build's observation, whose digest was not the expected one.
    pub fn explain(&self, moment: usize, other: &Observation) -> Error {
        let compare = || {
            let state =
                Snapshot::from_bytes(&other.bytes).context(at(moment, "its snapshot cannot be read"))?;
            self.expect_state(moment, &state)?;
            self.expect_hash(moment, other.hash)?;
            self.expect_events(moment, &other.events)?;
            anyhow::Ok(first_mismatch(&self.moments[moment].state.to_bytes()?, &other.bytes))
        };
        match compare() {
            Ok(Some(byte)) => {
                at(moment, format!("byte {byte} of the snapshot differs, though no field does"))
            }
            Ok(None) => at(moment, "the digest differs, though the hash, the events and the bytes do not"),
            Err(error) => error,
        }
    }
}

/// Ticks are numbered as in a trace.
fn at(moment: usize, what: impl std::fmt::Display) -> Error {
    match moment.checked_sub(1) {
        Some(tick) => anyhow!("tick {tick}: {what}"),
        None => anyhow!("before tick 0: {what}"),
    }
}

fn first_mismatch<T: PartialEq>(a: &[T], b: &[T]) -> Option<usize> {
    (0..a.len().max(b.len())).find(|&index| a.get(index) != b.get(index))
}

#[cfg(test)]
mod tests {
    use surefoot_probe::Request;

    use super::*;
    use crate::reruns;

    /// A stroll whose speed is given at tick 5.
    fn stroll(speed: &str) -> Reference {
        let text = format!(
            "ticks = 20
            body = [{{ position = [0, -0.5, 0], shape = {{ box = [50, 0.5, 50] }} }}]
            character = [{{ name = 'hero', position = [0, 1, 0] }}]
            event = [{{ tick = 5, character = 'hero', walk = [{speed}, 0, 0] }}]"
        );
        let source = Source { name: "stroll".into(), text, levels: <_>::default() };
        Reference::of("stroll".into(), false, source).unwrap()
    }

    #[test]
    fn every_rerun_passes_its_own_scene_and_names_the_field_in_another() {
        let same = stroll("2");
        let other = Reference { scene: stroll("2.000000001").scene, ..stroll("2") };
        for rerun in [reruns::twice, reruns::rollback, reruns::cold, reruns::replay] {
            rerun(&same).unwrap();
            let message = format!("{:#}", rerun(&other).unwrap_err());
            assert!(message.contains("tick 5: character 0: position.x is "), "{message}");
        }
    }

    #[test]
    fn a_probe_that_departs_is_explained_from_its_bytes() {
        let reference = stroll("2");
        let ask = |speed| {
            Request { source: stroll(speed).source, digests: reference.digests(), host: None }
                .answer()
                .unwrap()
        };
        assert!(ask("2").is_none());
        let (moment, observation) = ask("2.000000001").unwrap();
        let message = reference.explain(moment, &observation).to_string();
        assert!(message.starts_with("tick 5: character 0: position.x is "), "{message}");
    }
}
