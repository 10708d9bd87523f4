//! The results as tables in a Markdown page.

use std::path::Path;
use std::{fs, io, iter};

use super::{figure, millimetres};
use crate::{Comparison, Contender, Engine, Entry, Scene, SurefootEngine};

const BEGIN: &str = "<!-- figures -->";
const END: &str = "<!-- end of figures -->";

/// Fails if [`rewrite`] would find no place for the tables.
pub(super) fn check(path: &Path) -> io::Result<()> {
    around_figures(&fs::read_to_string(path)?).map(drop)
}

pub(super) fn rewrite(path: &Path, peers: &[Contender], results: &[(Scene, Comparison)]) -> io::Result<()> {
    let engines: Vec<_> = iter::once(SurefootEngine::NAME).chain(peers.iter().map(Contender::name)).collect();
    let page = fs::read_to_string(path)?;
    let (before, after) = around_figures(&page)?;
    let (times, quality) = (times(&engines, results), quality(&engines, results));
    fs::write(path, format!("{before}{BEGIN}\n\n{times}\n{quality}\n{END}{after}"))
}

fn around_figures(page: &str) -> io::Result<(&str, &str)> {
    let parts = page.split_once(BEGIN).and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)));
    parts.ok_or_else(|| io::Error::other(format!("the page needs a line `{BEGIN}`, and after it `{END}`")))
}

fn times(engines: &[&str], results: &[(Scene, Comparison)]) -> String {
    let mut table = header("µs", &[engines, &["Surefoot's speed against the fastest peer"]].concat());
    for (scene, comparison) in results {
        let micros = cells(engines, comparison, |entry| Some(figure(entry.best.micros)));
        let ratio = comparison.fastest_peer().map(|peer| figure(comparison.ratio(peer)));
        table +=
            &format!("| `{}` | {} | {} |\n", scene.name(), micros.join(" | "), ratio.unwrap_or_default());
    }
    table
}

fn quality(engines: &[&str], results: &[(Scene, Comparison)]) -> String {
    let mut table = header("mm, at the end / at worst", engines);
    for (scene, comparison) in results {
        let overlaps = cells(engines, comparison, |entry| Some(millimetres(entry.quality?.overlap)));
        let gaps = cells(engines, comparison, |entry| Some(millimetres(entry.quality?.joint_gap?)));
        for (what, cells) in [("overlap", overlaps), ("joint gap", gaps)] {
            if !cells[0].is_empty() {
                table += &format!("| `{}`, {what} | {} |\n", scene.name(), cells.join(" | "));
            }
        }
    }
    table
}

fn header(first: &str, others: &[&str]) -> String {
    format!("| {first} | {} |\n|---|{}\n", others.join(" | "), "--:|".repeat(others.len()))
}

/// A cell for each engine, which is empty for one that did not play.
fn cells(engines: &[&str], comparison: &Comparison, cell: impl Fn(&Entry) -> Option<String>) -> Vec<String> {
    let entry = |engine: &str| comparison.entries.iter().find(|entry| entry.engine == engine);
    engines.iter().map(|engine| entry(engine).and_then(&cell).unwrap_or_default()).collect()
}
