use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use surefoot::scene::{Names, TraceLine};
use surefoot::{Recording, ReplayError};

use crate::output::{Output, check_not_input, is_stdout, say};
use crate::progress::Progress;
use crate::recording::{self, moment};
use crate::words::{count, ticks};

/// Run a recording again, and check every hash; exits with 1 if one differs
#[derive(clap::Args)]
pub struct Replay {
    /// A file that `run --record` or a game wrote
    recording: PathBuf,
    /// Write a line of JSON for each tick; `-` is standard output
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Check no hash, so that a recording of another revision plays; each keyframe puts it back on track
    #[arg(long)]
    unverified: bool,
}

impl Replay {
    pub fn execute(self) -> Result<ExitCode> {
        if let Some(trace) = &self.trace {
            check_not_input(trace, [self.recording.as_path()])?;
        }
        let (recording, name) = (recording::open(&self.recording)?, self.recording.display());
        let fault = match self.play(&recording)? {
            Ok(()) if self.traces_to_stdout() => return Ok(ExitCode::SUCCESS),
            Ok(()) => {
                let verdict = if self.unverified { "unverified" } else { "and every hash matches" };
                say([format!("{name}: {} replayed, {verdict}", ticks(recording.tick_count()))])?;
                return Ok(ExitCode::SUCCESS);
            }
            Err(ReplayError::Mismatch { tick, recorded, replayed, .. }) => {
                format!(
                    "{} differs: its hash was recorded as {recorded} and replays as {replayed}",
                    moment(tick)
                )
            }
            // The steps before a command are as many as the number of its tick.
            Err(ReplayError::Refused { tick, reason, .. }) => {
                format!("a command of tick {tick} is refused: {reason}")
            }
            Err(error @ ReplayError::OtherRevision { .. }) => {
                let keyframes = count(recording.keyframes().count() as u64, "keyframe", "keyframes");
                bail!(
                    "{name}: {error}; it holds {} and {keyframes}, which --unverified plays",
                    ticks(recording.tick_count())
                )
            }
            Err(error) => return Err(error).with_context(|| name.to_string()),
        };
        crate::complain(format_args!("{name}: {fault}"));
        Ok(ExitCode::FAILURE)
    }

    /// The outer error is the trace's, and the inner one the recording's.
    fn play(&self, recording: &Recording) -> Result<Result<(), ReplayError>> {
        let replay = if self.unverified { recording.replay_unverified() } else { recording.replay() };
        let mut replay = match replay {
            Ok(replay) => replay,
            Err(error) => return Ok(Err(error)),
        };
        let mut trace = self.trace.as_deref().map(Output::create).transpose()?;
        let mut progress = Progress::new(recording.tick_count(), !self.traces_to_stdout());
        let names = Names::from_notes(recording.notes());
        let outcome = loop {
            match (replay.step(), trace.as_mut().filter(|trace| !trace.is_closed())) {
                (Ok(Some(_)), Some(trace)) => trace.line(TraceLine::new(replay.simulation(), &names))?,
                (Ok(Some(_)), None) => {}
                (end, _) => break end.map(drop),
            }
            progress.advance();
        };
        trace.map_or(Ok(()), Output::finish).map(|()| outcome)
    }

    fn traces_to_stdout(&self) -> bool {
        self.trace.as_deref().is_some_and(is_stdout)
    }
}
