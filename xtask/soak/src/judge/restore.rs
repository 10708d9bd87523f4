//! A twin that starts from the bytes of one tick, in a world of its own.

use anyhow::Result;
use surefoot::scene::{Runner, Saved};

use super::{Fault, Rule, Tally};

/// For how many ticks the twin follows.
const TICKS: u64 = 100;

pub struct Restore {
    start: u64,
    twin: Option<Runner>,
}

impl Restore {
    pub fn new(runner: &Runner) -> Self {
        Self { start: 1 + runner.world().hash().0 % runner.scene().ticks().max(1), twin: None }
    }

    /// To be called after each tick.
    pub fn check(&mut self, runner: &Runner, tally: &mut Tally) -> Result<Option<Fault>> {
        self.twin.take_if(|_| runner.ticks_played() > self.start + TICKS);
        if let Some(twin) = &mut self.twin {
            twin.tick()?;
            tally.ticks_after_restores += 1;
        } else if runner.ticks_played() == self.start {
            let saved = Saved::from_bytes(&runner.save().to_bytes()?)?;
            self.twin.insert(Runner::new(runner.scene())?).restore(&saved)?;
        }
        let twin = self.twin.as_ref().filter(|twin| twin.world().hash() != runner.world().hash());
        Ok(twin.map(|twin| {
            let first = twin.save().diff(&runner.save()).first().map(ToString::to_string);
            let detail = format!("from {} ticks in: {}", self.start, first.unwrap_or_default());
            Fault::new(Rule::Restore, runner, None, detail)
        }))
    }
}
