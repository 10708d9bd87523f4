//! What Surefoot's chores have in common.
#![allow(missing_docs, reason = "only the chores use it")]

pub mod process;
#[cfg(feature = "reference")]
pub mod reference;
pub mod toolchain;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this package is at xtask/common")
}

pub fn target_dir() -> PathBuf {
    folder_in("CARGO_TARGET_DIR").unwrap_or_else(|| workspace().join("target"))
}

/// Where `.ci/run install` puts what rustup and apt do not supply.
pub fn tools_dir() -> PathBuf {
    folder_in("SUREFOOT_TOOLS").unwrap_or_else(|| target_dir().join("tools"))
}

/// Made absolute, as the builds run in another folder.
fn folder_in(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}

/// Ends a chore, with its error as one line.
pub fn finish(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
