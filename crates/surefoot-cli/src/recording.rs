//! What `replay` and `diff` share.

use std::path::Path;

use anyhow::{Context, Result};
use surefoot::Recording;

use crate::complain;
use crate::words::ticks;

/// Opens a recording, and warns if it was cut.
pub fn open(path: &Path) -> Result<Recording> {
    let recording = Recording::load(path).with_context(|| path.display().to_string())?;
    if recording.is_cut() {
        let whole = ticks(recording.tick_count());
        complain(format_args!("warning: {} was cut; its whole blocks hold {whole}", path.display()));
    }
    Ok(recording)
}

/// A recording counts the steps that led to a state, and a trace calls the first step tick 0.
pub fn moment(steps: u64) -> String {
    steps.checked_sub(1).map_or_else(|| "the start".to_owned(), |tick| format!("tick {tick}"))
}
