//! Gets rustdoc's JSON for every library that is published.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Set when Cargo runs this program in place of rustdoc.
const STANDING_IN: &str = "SUREFOOT_API_AS_RUSTDOC";

pub struct Library {
    pub name: String,
    pub features: Vec<String>,
    pub json: PathBuf,
}

/// JSON is an unstable output. Allowing it for rustdoc alone keeps Cargo from building every dependency again.
pub fn stand_in() -> Option<Result<()>> {
    env::var_os(STANDING_IN)?;
    Some(run(Command::new("rustdoc").args(env::args_os().skip(1)).env("RUSTC_BOOTSTRAP", "1")))
}

pub fn document_libraries() -> Result<Vec<Library>> {
    let metadata =
        cargo().args(["metadata", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit()).output()?;
    let metadata: Value = serde_json::from_slice(&metadata.stdout).context("cargo metadata failed")?;
    run(cargo()
        .args(["doc", "--workspace", "--exclude=surefoot-playground", "--all-features", "--no-deps"])
        .env("RUSTDOC", env::current_exe()?)
        .env("RUSTDOCFLAGS", "-Z unstable-options --output-format json")
        .env(STANDING_IN, "1"))?;

    let folder = PathBuf::from(metadata["target_directory"].as_str().unwrap_or_default()).join("doc");
    let is_library = |target: &Value| target["kind"][0] == "lib" || target["kind"][0] == "proc-macro";
    let published = items(&metadata["packages"]).filter(|package| package["publish"].is_null());
    let libraries = published.filter_map(|package| {
        let target = items(&package["targets"]).find(|target| is_library(target))?;
        Some(Library {
            name: package["name"].as_str()?.to_owned(),
            features: package["features"].as_object()?.keys().cloned().collect(),
            json: folder.join(target["name"].as_str()?).with_extension("json"),
        })
    });
    Ok(libraries.collect())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    ensure!(
        command.status().with_context(|| format!("cannot start {program}"))?.success(),
        "{program} failed"
    );
    Ok(())
}
