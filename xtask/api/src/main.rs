//! Compares each library's public API with its listing in `api/`.

mod listing;
mod rustdoc;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Parser;

/// Checks that the listings in api/ are the public API. What is in them is promised for good.
#[derive(Parser)]
#[command(bin_name = "cargo xtask api")]
struct Options {
    /// Add new items to the listings. It still fails if one has gone or changed
    #[arg(long)]
    update: bool,
}

fn main() -> ExitCode {
    match rustdoc::stand_in().unwrap_or_else(|| check(&Options::parse())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn check(options: &Options) -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../api");
    let mut listings = Vec::new();
    for library in rustdoc::document_libraries()? {
        listings.push((folder.join(library.name.clone() + ".txt"), listing::of(&library)?));
    }
    // A whole crate that has gone leaves its listing behind.
    for file in fs::read_dir(&folder)? {
        let path = file?.path();
        if listings.iter().all(|(known, _)| *known != path) {
            listings.push((path, String::new()));
        }
    }

    let (mut lost, mut new) = (0, 0);
    for (path, present) in &listings {
        let promised = if path.exists() { fs::read_to_string(path)? } else { String::new() };
        lost += only_in(&promised, present).inspect(|item| println!("- {item}")).count();
        new += only_in(present, &promised).inspect(|item| println!("+ {item}")).count();
    }
    if lost > 0 {
        bail!("{lost} promised items have gone or changed; keep them, and add new ones beside them");
    }
    if options.update {
        listings.iter().try_for_each(|(path, present)| fs::write(path, present))?;
    } else if new > 0 {
        bail!(
            "{new} public items are not listed; hide them, or promise them with `cargo xtask api --update`"
        );
    }
    println!("The public API of {} crates is as listed.", listings.len());
    Ok(())
}

fn only_in<'a>(listing: &'a str, other: &'a str) -> impl Iterator<Item = &'a str> {
    let other: BTreeSet<_> = other.lines().collect();
    listing.lines().filter(move |item| !other.contains(item))
}
