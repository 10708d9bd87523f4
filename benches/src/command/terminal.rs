//! The results as lines on a terminal, one for each engine in each scene.

use std::io::{self, Write};

use super::{figure, millimetres};
use crate::{Comparison, Scene, Timed};

pub(super) fn write_header(out: &mut impl Write) -> io::Result<()> {
    write_row(out, ["", "", "", "", "Surefoot's", "distance", "overlap, mm", "joint gap, mm"])?;
    write_row(out, ["scene", "timed", "engine", "µs", "speed", "covered", "end / worst", "end / worst"])
}

pub(super) fn write_scene(
    out: &mut impl Write,
    scene: Scene,
    timed: Timed,
    comparison: &Comparison,
) -> io::Result<()> {
    for (index, entry) in comparison.entries.iter().enumerate() {
        let ratio = (index > 0).then(|| format!("×{}", figure(comparison.ratio(entry))));
        // A character that is held up does other work than one that walks, so the reader should know.
        let travel = entry.best.travel.map(|share| format!("{:.0}%", 100.0 * share));
        let overlap = entry.quality.map(|quality| millimetres(quality.overlap));
        let gap = entry.quality.and_then(|quality| quality.joint_gap).map(millimetres);
        let [ratio, travel, overlap, gap] = [ratio, travel, overlap, gap].map(Option::unwrap_or_default);
        let micros = figure(entry.best.micros);
        write_row(out, [scene.name(), timed.name(), entry.engine, &micros, &ratio, &travel, &overlap, &gap])?;
    }
    Ok(())
}

fn write_row(out: &mut impl Write, cells: [&str; 8]) -> io::Result<()> {
    let [scene, timed, engine, micros, ratio, travel, overlap, gap] = cells;
    let row =
        format!("{scene:<13}{timed:<8}{engine:<9}{micros:>9}{ratio:>12}{travel:>10}{overlap:>16}{gap:>16}");
    writeln!(out, "{}", row.trim_end())
}
