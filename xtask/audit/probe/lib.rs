//! Runs a scene, and says where it first departs from another build's run. The determinism audit builds it in
//! every way and for every target, so it is small and needs no file system.

mod float_mode;
pub mod host;
mod observation;
pub mod play;
mod source;

pub use observation::Observation;
use serde::{Deserialize, Serialize};
pub use source::Source;
use surefoot::scene::Runner;

use crate::host::Host;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// What the audit asks of another build.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// The scene to run.
    pub source: Source,
    /// The [`digest`](Observation::digest) that is expected before the first tick, and after each.
    pub digests: Vec<u64>,
    /// How the floating-point mode is changed, if it is.
    pub host: Option<Host>,
}

/// The first moment that is not as expected, with its place in [`Request::digests`], or why the run failed.
pub type Answer = Result<Option<(usize, Observation)>, String>;

impl Request {
    /// Runs the scene until it ends or departs from what is expected.
    pub fn answer(&self) -> Answer {
        self.first_departure().map_err(|error| error.to_string())
    }

    fn first_departure(&self) -> Fallible<Option<(usize, Observation)>> {
        let scene = self.source.parse()?;
        let mut runner = match self.host {
            Some(host) => host.start(&scene)?,
            None => Runner::new(&scene)?,
        };
        for (moment, &expected) in self.digests.iter().enumerate() {
            if moment > 0 {
                match self.host {
                    Some(host) => host.tick(&mut runner, &scene)?,
                    None => play::tick(&mut runner)?,
                }
            }
            let observation = Observation::of(runner.world())?;
            if observation.digest() != expected {
                return Ok(Some((moment, observation)));
            }
        }
        Ok(None)
    }
}
