//! The playground's command line. The window is in `window`, and all the rest is in the library.

mod window;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::Parser;
use surefoot_playground::{Options, Parts, Session, Source};

/// Play Surefoot's characters in a window. The keys are shown there.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A scene (.toml), a level (.obj, .gltf, .glb) or a recording; the arena by default
    file: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    parts: Parts,
    /// Draw without shadows and smoothing, for a slow machine
    #[arg(long)]
    plain: bool,
}

fn main() -> ExitCode {
    let outcome = parse_arguments().and_then(|arguments| {
        let source = Source::open_parts(arguments.file.as_deref(), arguments.options, &arguments.parts)?;
        window::run(source.name(), Session::new(&source)?, arguments.plain)
    });
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    tell(&Err(error));
    ExitCode::from(2)
}

fn parse_arguments() -> Result<Arguments> {
    Arguments::try_parse().map_err(|error| match error.to_string().strip_prefix("error: ") {
        Some(mistake) => anyhow!("{}; try --help", mistake.lines().next().unwrap_or_default()),
        None => error.exit(),
    })
}

/// Prints news or an error as one line, whatever a path in it holds, and returns that line.
fn tell(news: &Result<String>) -> String {
    let text = news.as_ref().map_or_else(|error| format!("error: {error:#}"), String::clone);
    let line = text.replace(char::is_control, "\u{fffd}");
    let _ = if news.is_ok() { writeln!(io::stdout(), "{line}") } else { writeln!(io::stderr(), "{line}") };
    line
}
