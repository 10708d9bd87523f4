//! The `surefoot` command. Each subcommand has a file.

mod diff;
mod inspect;
mod level;
mod output;
mod progress;
mod recording;
mod replay;
mod run;
mod tour;
mod walk;
mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// As for `diff` and `cmp`: 1 says that something was found, and this that the question was not answered.
const TROUBLE: u8 = 2;

/// Surefoot is a deterministic 3D physics engine built around characters.
///
/// Without a subcommand, it runs an obstacle course, rewinds it and compares the hashes.
#[derive(Parser)]
#[command(name = "surefoot", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Inspect(inspect::Inspect),
    Walk(Box<walk::Walk>),
    Replay(replay::Replay),
    Diff(diff::Diff),
}

fn main() -> ExitCode {
    let outcome = parse_arguments().and_then(|arguments| match arguments.command {
        None => tour::execute(),
        Some(Command::Run(run)) => run.execute(),
        Some(Command::Inspect(inspect)) => inspect.execute(),
        Some(Command::Walk(walk)) => walk.execute(),
        Some(Command::Replay(replay)) => replay.execute(),
        Some(Command::Diff(diff)) => diff.execute(),
    });
    outcome.unwrap_or_else(|error| {
        complain(format_args!("error: {error:#}"));
        ExitCode::from(TROUBLE)
    })
}

/// Clap spreads a mistake over several paragraphs, which are joined here. Help and the version exit at once.
fn parse_arguments() -> anyhow::Result<Arguments> {
    Arguments::try_parse().map_err(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        let text = error.to_string();
        let paragraphs = text.trim_start_matches("error: ").split("\n\n");
        let paragraphs = paragraphs.map(|words| words.split_whitespace().collect::<Vec<_>>().join(" "));
        anyhow::anyhow!(paragraphs.collect::<Vec<_>>().join(". "))
    })
}

/// One line on standard error. If that is closed, nobody is left to tell.
fn complain(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{}", words::one_line(message));
}
