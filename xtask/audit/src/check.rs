//! The list of checks, and what running one can come to.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow};
use surefoot_probe::host::Threads;

use crate::builds::{Build, Probe};
use crate::reference::Reference;
use crate::{golden, reruns};
use surefoot_chores::toolchain::Target;

/// One column of the table.
pub struct Check {
    pub name: &'static str,
    method: Method,
}

enum Method {
    /// Runs the scene again in this process.
    Rerun(fn(&Reference) -> Result<()>),
    Golden,
    /// Runs the scene in another build of the probe.
    Probe(Build),
    /// The same, with the floating-point mode of these threads changed.
    FloatMode(Build, Threads),
}

pub static CHECKS: [Check; 17] = [
    Check { name: "twice", method: Method::Rerun(reruns::twice) },
    Check { name: "rollback", method: Method::Rerun(reruns::rollback) },
    Check { name: "cold", method: Method::Rerun(reruns::cold) },
    Check { name: "replay", method: Method::Rerun(reruns::replay) },
    Check { name: "golden", method: Method::Golden },
    Check { name: "debug", method: Method::Probe(Build::Debug) },
    Check { name: "release", method: Method::Probe(Build::Release) },
    Check { name: "native", method: Method::Probe(Build::NativeCpu) },
    Check { name: "1-thread", method: Method::Probe(Build::Threads(1)) },
    Check { name: "2-threads", method: Method::Probe(Build::Threads(2)) },
    Check { name: "enhanced", method: Method::Probe(Build::EnhancedDeterminism) },
    Check { name: "fp-mode", method: Method::FloatMode(Build::Release, Threads::Caller) },
    Check { name: "fp-workers", method: Method::FloatMode(Build::Threads(2), Threads::Workers) },
    Check { name: "wasm32", method: Method::Probe(Build::Cross(Target::Wasm32)) },
    Check { name: "simd128", method: Method::Probe(Build::Cross(Target::Wasm32Simd)) },
    Check { name: "aarch64", method: Method::Probe(Build::Cross(Target::Aarch64)) },
    Check { name: "fp-aarch64", method: Method::FloatMode(Build::Cross(Target::Aarch64), Threads::Caller) },
];

/// Names for several checks at once. The `quick` ones need no other build.
pub const GROUPS: [&str; 3] = ["quick", "builds", "targets"];

/// What a check found for all scenes.
pub enum Column {
    /// An outcome for each scene.
    Ran(Vec<Outcome>),
    /// The target is not installed, and this installs it.
    Skipped { remedy: String },
    /// The probe did not build.
    Broken(anyhow::Error),
}

/// What a check found for one scene.
pub enum Outcome {
    Same,
    Blessed,
    /// A scene from outside scenes/ has no golden hashes.
    NotPinned,
    Failed(anyhow::Error),
}

impl Check {
    pub fn answers_to(&self, name: &str) -> bool {
        let [quick, builds, targets] = GROUPS;
        let group = match self.method {
            Method::Rerun(_) | Method::Golden => quick,
            Method::Probe(Build::Cross(_)) | Method::FloatMode(Build::Cross(_), _) => targets,
            Method::Probe(_) | Method::FloatMode(..) => builds,
        };
        name == self.name || name == group
    }

    pub fn run(&self, references: &[Reference], bless: bool) -> Column {
        match self.method {
            Method::Rerun(rerun) => each(references, |scene| rerun(scene).map(|()| Outcome::Same)),
            Method::Golden => each(references, |scene| golden::check(scene, bless)),
            Method::Probe(build) => each_in(build, references, Probe::compare),
            Method::FloatMode(build, threads) => {
                each_in(build, references, |probe, scene| probe.compare_in_other_modes(threads, scene))
            }
        }
    }
}

fn each_in(
    build: Build,
    references: &[Reference],
    check: impl Fn(&Probe, &Reference) -> Result<()>,
) -> Column {
    match build.toolchain().map(|toolchain| build.make(&toolchain)) {
        Ok(Ok(probe)) => each(references, |scene| check(&probe, scene).map(|()| Outcome::Same)),
        Ok(Err(error)) => Column::Broken(error),
        Err(remedy) => Column::Skipped { remedy },
    }
}

fn each(references: &[Reference], check: impl Fn(&Reference) -> Result<Outcome>) -> Column {
    let outcome = |reference| {
        panic::catch_unwind(AssertUnwindSafe(|| check(reference)))
            .unwrap_or_else(|_| Err(anyhow!("the engine panicked, with the message above")))
            .unwrap_or_else(Outcome::Failed)
    };
    Column::Ran(references.iter().map(outcome).collect())
}
