use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use surefoot::scene::{Actor, Runner, Scene};
use surefoot::{JournalOptions, World};

use crate::output::{Output, check_not_input, is_same_file, is_stdout, say};
use crate::progress::Progress;
use crate::words::{count, point, ticks};

/// A summary stays short, even of a crowd.
const CHARACTERS_SHOWN: usize = 8;

/// Run a scene file
#[derive(clap::Args)]
pub struct Run {
    /// A TOML file that holds a world and a script
    scene: PathBuf,
    /// Write a line of JSON for each tick; `-` is standard output
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write a recording, for `replay` and `diff`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

#[derive(Default)]
struct Tally {
    refusals: u64,
    elapsed: Duration,
}

impl Run {
    pub fn execute(self) -> Result<ExitCode> {
        let scene = Scene::load(&self.scene)?;
        self.check_outputs(&scene)?;
        // A scene that cannot start must leave the outputs of an earlier run alone.
        let mut runner = Runner::new(&scene)?;
        scene.warnings().iter().for_each(|warning| crate::complain(format_args!("warning: {warning}")));
        let trace = self.trace.as_deref().map(Output::create).transpose()?;
        if let Some(path) = &self.record {
            let mut world = World::default();
            let started = world.record_to_file(path, JournalOptions::default());
            started.with_context(|| self.cannot_record())?;
            runner = Runner::with_world(&scene, world)?;
        }
        let tally = self.play(&mut runner, trace)?;
        runner.world_mut().finish_recording().with_context(|| self.cannot_record())?;
        if !self.traces_to_stdout() {
            say(self.summary(&runner, &tally))?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn check_outputs(&self, scene: &Scene) -> Result<()> {
        for output in self.trace.iter().chain(&self.record) {
            check_not_input(output, scene.files())?;
        }
        let Some(record) = &self.record else { return Ok(()) };
        ensure!(!is_stdout(record), "--record needs a file, as a recording is not text");
        let is_shared = self.trace.as_deref().is_some_and(|trace| is_same_file(trace, record));
        ensure!(!is_shared, "--trace and --record both name {}", record.display());
        Ok(())
    }

    fn play(&self, runner: &mut Runner, mut trace: Option<Output>) -> Result<Tally> {
        let mut progress = Progress::new(runner.scene().ticks(), !self.traces_to_stdout());
        let mut refusals = 0;
        while !runner.is_finished() {
            runner.tick()?;
            refusals += runner.refusal_count() as u64;
            let steps = runner.world().tick();
            runner.world_mut().confirm(steps).with_context(|| self.cannot_record())?;
            match &mut trace {
                Some(trace) if !trace.is_closed() => trace.line(runner.trace())?,
                Some(_) if self.record.is_none() => break,
                _ => {}
            }
            progress.advance();
        }
        trace.map_or(Ok(()), Output::finish)?;
        Ok(Tally { refusals, elapsed: progress.elapsed() })
    }

    fn traces_to_stdout(&self) -> bool {
        self.trace.as_deref().is_some_and(is_stdout)
    }

    fn cannot_record(&self) -> String {
        format!("cannot write {}", self.record.as_deref().unwrap_or(Path::new("")).display())
    }

    fn summary(&self, runner: &Runner, tally: &Tally) -> Vec<String> {
        let (scene, played) = (runner.scene(), runner.ticks_played());
        let (seconds, elapsed) = (played as f64 * scene.dt(), tally.elapsed.as_secs_f64());
        let mut lines =
            vec![format!("{}: {} ({seconds:.1} s of play) in {elapsed:.2} s", scene.name(), ticks(played))];
        let characters: Vec<_> = runner.characters().collect();
        lines.extend(characters.iter().take(CHARACTERS_SHOWN).map(|actor| format!("  {}", describe(actor))));
        if characters.len() > CHARACTERS_SHOWN {
            lines.push(format!("  and {} more", characters.len() - CHARACTERS_SHOWN));
        }
        let bodies = runner.world().bodies().count() - characters.len();
        lines.push(format!("  {}, hash {}", count(bodies as u64, "body", "bodies"), runner.world().hash()));
        if tally.refusals > 0 {
            let refusals = count(tally.refusals, "action was", "actions were");
            lines.push(format!("  {refusals} refused; a trace lists them under \"refused\""));
        }
        lines.extend(self.trace.iter().map(|path| format!("  trace: {}", path.display())));
        lines.extend(self.record.iter().map(|path| format!("  recording: {}", path.display())));
        lines
    }
}

pub fn describe(actor: &Actor<'_>) -> String {
    let footing = if actor.grounded { "on the ground" } else { "in the air" };
    format!("{} ({}) is {footing} at {}", actor.name, actor.kind, point(actor.position))
}
