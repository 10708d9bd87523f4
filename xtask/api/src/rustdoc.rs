//! Gets rustdoc's JSON. cargo-semver-checks could, but it would build the dependencies anew for each crate.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use rustdoc_types::Crate;

use crate::workspace::{Package, Workspace};
use surefoot_chores::process::{cargo, run};

/// Set when Cargo runs this program in place of rustdoc.
const STANDING_IN: &str = "SUREFOOT_API_AS_RUSTDOC";

/// The lints tell an item that is gone from one that is hidden, and look at private fields.
const FLAGS: &str = "-Zunstable-options --output-format=json --document-private-items --document-hidden-items --cap-lints=allow";

/// JSON is an unstable output. Allowing it for rustdoc alone keeps Cargo from building every dependency again.
pub fn stand_in() -> Option<Result<()>> {
    env::var_os(STANDING_IN)?;
    Some(run(Command::new("rustdoc").args(env::args_os().skip(1)).env("RUSTC_BOOTSTRAP", "1")))
}

/// `packages` are the options that select them.
pub fn document(workspace: &Workspace, packages: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<()> {
    run(cargo()
        .args(["doc", "--quiet", "--locked", "--lib", "--all-features", "--no-deps", "--manifest-path"])
        .arg(workspace.root.join("Cargo.toml"))
        .args(packages)
        .env("CARGO_TARGET_DIR", &workspace.target_directory)
        .env("RUSTDOC", env::current_exe()?)
        .env("RUSTDOCFLAGS", FLAGS)
        .env(STANDING_IN, "1"))
}

pub fn json(workspace: &Workspace, library: &Package) -> PathBuf {
    workspace.target_directory.join("doc").join(library.name.replace('-', "_") + ".json")
}

pub fn read(json: &Path) -> Result<Crate> {
    let parse = || anyhow::Ok(serde_json::from_slice(&fs::read(json)?)?);
    parse().with_context(|| format!("cannot read {}", json.display()))
}
