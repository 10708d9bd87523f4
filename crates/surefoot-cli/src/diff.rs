use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use surefoot::scene::Names;
use surefoot::{Difference, Divergence, Recording, Snapshot, first_difference};

use crate::output::say;
use crate::recording::{self, moment};
use crate::words::ticks;

/// The first few fields lead to the cause, and the rest follow from them.
const DIFFERENCES_SHOWN: usize = 8;

/// Find where two recordings part; exits with 0 if they are equal, 1 if not and 2 on an error
#[derive(clap::Args)]
pub struct Diff {
    /// A recording
    a: PathBuf,
    /// The recording to compare it with
    b: PathBuf,
}

impl Diff {
    pub fn execute(self) -> Result<ExitCode> {
        let (a, b) = (recording::open(&self.a)?, recording::open(&self.b)?);
        let both = || format!("comparing {} with {}", self.a.display(), self.b.display());
        let lines = match first_difference(&a, &b).with_context(both)? {
            None => {
                say([format!("the recordings are equal over {}", ticks(a.tick_count()))])?;
                return Ok(ExitCode::SUCCESS);
            }
            Some(Divergence::State { tick, differences, compared_at, .. }) => {
                explain([&a, &b], tick, compared_at, &differences)
            }
            Some(Divergence::Commands { tick, .. }) => {
                vec![format!("every hash agrees, but the commands differ at {}", moment(tick))]
            }
            Some(Divergence::Length { first, second, .. }) => vec![format!(
                "tick {} is in only one of the recordings: they agree until then, and have {first} and {second} ticks",
                first.min(second)
            )],
            Some(other) => vec![other.to_string()],
        };
        say(lines).map(|()| ExitCode::FAILURE)
    }
}

fn explain(
    recordings: [&Recording; 2],
    steps: u64,
    compared_at: Option<u64>,
    differences: &[Difference],
) -> Vec<String> {
    let caveat = match compared_at {
        Some(at) if at == steps => String::new(),
        Some(at) => {
            format!("; it cannot be replayed here, so these fields are of the keyframe at {}", moment(at))
        }
        None => "; it cannot be replayed here, and no keyframe follows it in both".to_owned(),
    };
    let sources = recordings.map(|recording| {
        (Names::from_notes(recording.notes()), compared_at.and_then(|steps| state_at(recording, steps)))
    });
    let mut lines = vec![format!("{} differs{caveat}", moment(steps))];
    for difference in differences.iter().take(DIFFERENCES_SHOWN) {
        let mut named = difference.clone();
        if let Some(name) =
            sources.iter().find_map(|(names, state)| names.object(state.as_deref(), &named.object))
        {
            named.object = format!("{name} ({})", named.object);
        }
        lines.push(format!("  {named}"));
    }
    lines.extend((differences.len() > DIFFERENCES_SHOWN).then(|| "  and more".to_owned()));
    lines
}

/// Indices are used again, so a name depends on who had the index then.
fn state_at(recording: &Recording, steps: u64) -> Option<Snapshot> {
    if let Some(keyframe) = recording.keyframes().find(|keyframe| keyframe.checkpoint().tick == steps) {
        return keyframe.state().ok().map(Snapshot::from);
    }
    let mut replay = recording.replay().ok()?;
    replay.seek(steps).ok().map(|()| replay.simulation().snapshot())
}
