//! What can be wrong.

use std::fmt::{self, Display};

use surefoot::BodyId;
use surefoot::scene::Runner;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Finite,
    Overlap,
    PassingThrough,
    Stall,
    Creeping,
    Shaking,
    Hanging,
    Speed,
    Restore,
    Train,
}

impl Rule {
    pub fn needs_twins(self) -> bool {
        matches!(self, Self::Restore | Self::Train)
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Finite => "has a number that is not finite",
            Self::Overlap => "overlaps static geometry",
            Self::PassingThrough => "passes through static geometry",
            Self::Stall => "stalls with the way open",
            Self::Creeping => "moves at rest",
            Self::Shaking => "shakes",
            Self::Hanging => "hangs in the air",
            Self::Speed => "has speed from nowhere",
            Self::Restore => "differs after a restore",
            Self::Train => "differs on a train",
        })
    }
}

#[derive(Debug)]
pub struct Fault {
    pub rule: Rule,
    pub tick: u64,
    name: String,
    detail: String,
}

impl Fault {
    /// In the tick that was just played.
    pub(super) fn new(rule: Rule, runner: &Runner, body: Option<BodyId>, detail: String) -> Self {
        let names = runner.names();
        let name =
            body.map_or("the world", |body| names.body(runner.world(), body).unwrap_or("a body")).to_owned();
        Self { rule, tick: runner.ticks_played() - 1, name, detail }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, tick, name, detail } = self;
        write!(f, "tick {tick}: {name} {rule}, {detail}")
    }
}
