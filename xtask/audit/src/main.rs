//! The determinism audit: every scene, in every way of running it, against one straight run.
//! docs/determinism.md describes it.

mod builds;
mod check;
mod gather;
mod golden;
mod options;
mod reference;
mod reruns;
mod table;
mod wrong_input;

use std::process::ExitCode;

use anyhow::Result;
use surefoot_chores::workspace;

use crate::options::Options;
use crate::reference::Reference;
use crate::table::Table;

fn main() -> ExitCode {
    match audit(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Prints the table, and returns whether the audit passed.
fn audit(options: &Options) -> Result<bool> {
    let references = options.scenes()?.iter().map(|path| Reference::run(path)).collect::<Result<Vec<_>>>()?;
    let mut table = Table::new(&references, options.require_all);
    for check in &options.checks {
        eprintln!("checking {}", check.name);
        table.add(check.name, check.run(&references, options.bless));
    }
    print!("{table}");
    Ok(table.passed())
}
