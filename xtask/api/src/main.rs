//! Checks that a program written against the release still compiles, and that every function is tried with odd arguments.

mod examples;
mod exports;
mod odd_arguments;
mod rustdoc;
mod workspace;

use std::env;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::workspace::{Package, Workspace};
use surefoot_chores::process::{read, run};

/// The commit of the latest release.
const RELEASE: &str = "6728345";

/// Checks the public API against the release's, and compiles the release's examples with today's crates.
#[derive(Parser)]
#[command(bin_name = "cargo xtask api")]
struct Options {}

fn main() -> ExitCode {
    surefoot_chores::finish(rustdoc::stand_in().unwrap_or_else(check))
}

fn check() -> Result<()> {
    Options::parse();
    let today = Workspace::open(surefoot_chores::workspace())?;
    read(&mut semver_checks("--version")?).context("`.ci/run install` installs cargo-semver-checks")?;
    let release = today.at_commit(RELEASE)?;
    // The same packages as in CI's `docs` step, so that the two share a build.
    rustdoc::document(&today, ["--workspace", "--exclude=surefoot-playground"])?;
    let untried = Vec::from_iter(odd_arguments::untried(&today)?);
    ensure!(
        untried.is_empty(),
        "{} lacks these functions:\n  {}",
        odd_arguments::TABLES,
        untried.join("\n  ")
    );
    rustdoc::document(&release, release.libraries().map(|library| format!("--package={}", library.name)))?;

    let mut breaks = Vec::new();
    for library in release.libraries() {
        let found = compare(library, &release, &today)?;
        breaks.extend(found.iter().map(|what| format!("{}: {what}", library.name)));
    }
    if let Err(error) = examples::compile(&release, &today) {
        breaks.push(format!("the release's examples do not compile: {error:#}"));
    }
    ensure!(breaks.is_empty(), "a program written against {RELEASE} would break:\n  {}", breaks.join("\n  "));
    println!("{} crates keep the API of {RELEASE}, and its examples compile.", release.libraries().count());
    Ok(())
}

/// What has broken in one of the release's libraries.
fn compare(old: &Package, release: &Workspace, today: &Workspace) -> Result<Vec<String>> {
    let Some(new) = today.libraries().find(|new| new.name == old.name) else {
        return Ok(vec!["the crate is gone".into()]);
    };
    let (old_json, new_json) = (rustdoc::json(release, old), rustdoc::json(today, new));

    // Given rustdoc's JSON, cargo-semver-checks sees neither features nor the items of other crates.
    let (promised, kept) = (exports::of(old, &old_json)?, exports::of(new, &new_json)?);
    let mut breaks: Vec<_> = promised.difference(&kept).map(|export| format!("{export} is gone")).collect();

    // Left to itself it goes by the version numbers, and a step from 0.1 to 0.2 would turn every lint off.
    let mut lints = semver_checks("--release-type=minor")?;
    eprintln!("checking {}", old.name);
    if run(lints.arg("--baseline-rustdoc").arg(old_json).arg("--current-rustdoc").arg(new_json)).is_err() {
        breaks.push("cargo-semver-checks failed, for the reasons above".into());
    }
    Ok(breaks)
}

/// It is on the path, or where `.ci/run install` puts it.
fn semver_checks(option: &str) -> Result<Command> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut command = Command::new("cargo-semver-checks");
    command.env(
        "PATH",
        env::join_paths(env::split_paths(&path).chain([surefoot_chores::tools_dir().join("bin")]))?,
    );
    command.args(["semver-checks", option]);
    Ok(command)
}
