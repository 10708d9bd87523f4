//! Writes the C header, and installs and tests the C library.

mod comments;
mod header;
mod install;
mod interface;
mod misuse;
mod promises;
mod source;
mod trials;

use std::fs;
use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Parser};
use surefoot_chores::{finish, workspace};

/// Installs the C header, a static and a shared library, and the files for pkg-config and CMake.
#[derive(Parser)]
#[command(bin_name = "cargo xtask c", group = ArgGroup::new("job").required(true))]
struct Options {
    /// The folder that gets `include` and `lib`
    #[arg(long, value_name = "DIR", group = "job")]
    prefix: Option<PathBuf>,
    /// Checks the header in the repository, and builds and runs C, C++ and Python against an install
    #[arg(long, group = "job")]
    test: bool,
    /// Renews the header in the repository, and promises what is new in it
    #[arg(long, group = "job")]
    bless: bool,
}

fn package() -> PathBuf {
    workspace().join("crates/surefoot-c")
}

fn main() -> ExitCode {
    finish(perform(Options::parse()))
}

fn perform(options: Options) -> Result<()> {
    let interface = source::read()?;
    let header = header::write(&interface);
    if let Some(prefix) = options.prefix {
        install::install(&header, &prefix)?;
        println!("Installed in {}", path::absolute(prefix)?.display());
        return Ok(());
    }

    let (header_path, promises_path) =
        (package().join("include/surefoot.h"), package().join("tests/promised.txt"));
    promises::check(&interface, &fs::read_to_string(&promises_path)?)?;
    let promises = String::from_iter(promises::of(&interface).into_iter().map(|line| line + "\n"));
    for (path, text) in [(header_path, &header), (promises_path, &promises)] {
        if options.bless {
            fs::write(&path, text)?;
        }
        ensure!(
            fs::read_to_string(&path)? == *text,
            "{} is stale: run `cargo xtask c --bless`",
            path.display()
        );
    }
    if options.test {
        let scratch = tempfile::tempdir()?;
        let trials =
            trials::Trials { prefix: scratch.path().join("prefix"), folder: scratch.path().join("game") };
        install::install(&header, &trials.prefix)?;
        trials.run(interface)?;
    }
    Ok(())
}
