//! The soak: seeded characters in seeded worlds and in real levels, with every tick judged.
//! docs/testing.md describes it.

mod generate;
mod judge;
mod shrink;
mod site;
#[cfg(test)]
mod tests;
mod trial;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use surefoot::scene::{LevelOptions, Scene, UpAxis};

use crate::judge::{Fault, Tally, Twins};
use crate::site::Site;
use crate::trial::Trial;

/// Sends seeded characters through generated worlds and through levels, and judges every tick.
///
/// Half of the moves are in generated worlds, and the levels share the rest.
#[derive(Parser)]
#[command(bin_name = "cargo xtask soak")]
struct Options {
    /// OBJ, glTF or GLB levels
    #[arg(value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    /// Metres for each unit of the levels
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The axis that is up in the levels
    #[arg(long, default_value = "y")]
    up: UpAxis,
    /// Go on until this many moves have been judged
    #[arg(long, default_value_t = 1_000_000)]
    moves: u64,
    /// The seed of the first trial. Each further trial takes the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop after this many faults
    #[arg(long, default_value_t = 10)]
    max_faults: usize,
    /// Write each fault as it was found, which is quicker
    #[arg(long)]
    no_shrink: bool,
    /// Where each fault is written, shrunk, as a scene file
    #[arg(long, value_name = "DIR", default_value = "target/soak")]
    out: PathBuf,
    /// Judge these scene files instead
    #[arg(long, value_name = "SCENE", num_args = 1.., conflicts_with = "levels")]
    judge: Vec<PathBuf>,
}

fn main() -> ExitCode {
    let options = Options::parse();
    match if options.judge.is_empty() { soak(&options) } else { judge_files(&options.judge) } {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Returns the number of faults.
fn soak(options: &Options) -> Result<usize> {
    let reading = LevelOptions::default().with_scale(options.scale).with_up(options.up);
    let sites = options.levels.iter().map(|path| Site::load(path, reading)).collect::<Result<Vec<_>>>()?;
    let (mut tally, mut on_levels, mut trials, mut faults) = (Tally::default(), 0, 0, 0);
    for seed in (0..).map(|count| options.seed.wrapping_add(count)) {
        let before = tally.total();
        if before >= options.moves || faults >= options.max_faults {
            break;
        }
        let site =
            (seed % 2 == 1 && !sites.is_empty()).then(|| &sites[(seed / 2 % sites.len() as u64) as usize]);
        // Characters fall off levels, so their trials are the shorter.
        if site.is_none() && !sites.is_empty() && before > 2 * on_levels {
            continue;
        }
        let trial = generate::trial(seed, site);
        if let Some(fault) = judge::play(&trial.scene()?, Twins::With, &mut tally)? {
            let (trial, fault) =
                if options.no_shrink { (trial, fault) } else { shrink::shrink(trial, fault) };
            report(seed, &trial, &fault, &options.out)?;
            faults += 1;
        }
        on_levels += site.map_or(0, |_| tally.total() - before);
        trials += 1;
    }
    println!("{tally}\n{trials} trials, {on_levels} moves on levels; faults: {faults}");
    Ok(faults)
}

fn report(seed: u64, trial: &Trial<'_>, fault: &Fault, folder: &Path) -> Result<()> {
    let path = folder.join(format!("{seed}.toml"));
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&path, format!("# {fault}\n{trial}")))
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("{}: {fault}", path.display());
    Ok(())
}

fn judge_files(paths: &[PathBuf]) -> Result<usize> {
    let (mut tally, mut faults) = (Tally::default(), 0);
    for path in paths {
        if let Some(fault) = judge::play(&Scene::load(path)?, Twins::With, &mut tally)? {
            println!("{}: {fault}", path.display());
            faults += 1;
        }
    }
    println!("{tally}\nfaults: {faults}");
    Ok(faults)
}
