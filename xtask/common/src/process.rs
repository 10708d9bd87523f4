//! Runs other programs. What they write to standard error reaches the user.

use std::env;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

pub fn run(command: &mut Command) -> Result<()> {
    read(command.stdout(Stdio::inherit())).map(drop)
}

/// Returns the standard output.
pub fn read(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {program}"))?;
    ensure!(output.status.success(), "{program} failed, for the reasons above");
    Ok(output.stdout)
}
