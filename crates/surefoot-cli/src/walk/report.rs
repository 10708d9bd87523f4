//! The verdict in words, and as JSON.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};
use surefoot::Vec3;
use surefoot::math::max;

use super::findings::{Finding, Kind, OneWay, Verdict};
use crate::output::{Output, say};
use crate::words::{count, point};

/// `--json` lists them all.
const LINES_SHOWN: usize = 30;

pub struct Report<'a> {
    pub name: &'a str,
    pub seed: u64,
    pub verdict: &'a Verdict,
    pub map: Option<&'a Path>,
    /// One for each finding, or none.
    pub scenes: &'a [PathBuf],
}

impl Report<'_> {
    pub fn headline(&self) -> String {
        let findings = match self.verdict.findings.len() {
            0 => "no findings".to_owned(),
            findings => count(findings as u64, "finding", "findings"),
        };
        let so_far = if self.verdict.is_complete { "" } else { " so far" };
        format!("{findings} in the {} reached{so_far}", area(self.verdict.area))
    }

    pub fn print(&self) -> Result<()> {
        let Verdict { spawn, findings, one_way, is_complete, .. } = self.verdict;
        let mut lines = vec![format!("{}: {}", self.name, self.headline())];
        lines.push(format!("  from the spawn at {}, with seed {}", place(*spawn), self.seed));
        let numbered =
            findings.iter().zip(1..).map(|(finding, number)| format!("{number:>4}. {}", describe(finding)));
        let notes = one_way.iter().map(|one_way| {
            format!("  note: no way back from {}, entered at {}", area(one_way.area), place(one_way.position))
        });
        lines.extend(numbered.chain(notes).take(LINES_SHOWN));
        if let Some(more @ 1..) = (findings.len() + one_way.len()).checked_sub(LINES_SHOWN) {
            lines.push(format!("  and {more} more, which --json lists"));
        }
        if !is_complete {
            lines.push("  unfinished: there is more to walk; raise --effort, or check --scale".to_owned());
        }
        lines.extend(self.map.map(|path| format!("  map: {}", path.display())));
        lines.extend(match self.scenes {
            [] => None,
            [only] => Some(format!("  scene: {}", only.display())),
            [first, .., last] => Some(format!("  scenes: {} to {}", first.display(), last.display())),
        });
        say(lines)
    }

    pub fn print_json(&self) -> Result<()> {
        let (verdict, mut output) = (self.verdict, Output::stdout());
        let finding = |(index, finding): (usize, &Finding)| {
            let (kind, area) = match finding.kind {
                Kind::Fall => ("fall", None),
                Kind::Trap { area } => ("trap", Some(area)),
            };
            json!({
                "number": index + 1,
                "kind": kind,
                "position": coordinates(finding.position),
                "min": coordinates(finding.bounds().min),
                "max": coordinates(finding.bounds().max),
                "area": area,
                "scene": self.scenes.get(index).map(|path| path.to_string_lossy()),
            })
        };
        let one_way = |&OneWay { position, area, bounds }: &OneWay| {
            let [position, min, max] = [position, bounds.min, bounds.max].map(coordinates);
            json!({ "position": position, "min": min, "max": max, "area": area })
        };
        output.line(json!({
            "level": self.name,
            "seed": self.seed,
            "spawn": coordinates(verdict.spawn),
            "area": verdict.area,
            "complete": verdict.is_complete,
            "ticks": verdict.ticks,
            "findings": verdict.findings.iter().enumerate().map(finding).collect::<Value>(),
            "one_way": verdict.one_way.iter().map(one_way).collect::<Value>(),
        }))?;
        output.finish()
    }
}

pub fn describe(finding: &Finding) -> String {
    format!("{}, at {}", summarise(finding), place(finding.position))
}

pub fn summarise(finding: &Finding) -> String {
    let size = finding.bounds().half_extents() * 2.0;
    match finding.kind {
        Kind::Fall => {
            let [x, z] = [size.x, size.z].map(|metres| max(metres.round(), 1.0));
            format!("fall out of the level over {x} × {z} m")
        }
        Kind::Trap { area: size } => format!("trap of {}", area(size)),
    }
}

pub fn area(square_metres: f64) -> String {
    count(max(square_metres.round(), 1.0) as u64, "m²", "m²")
}

/// To the centimetre, which is finer than a finding is known.
fn rounded(position: Vec3) -> Vec3 {
    position.map(|metres| (metres * 100.0).round() / 100.0 + 0.0)
}

pub fn place(position: Vec3) -> String {
    point(rounded(position))
}

fn coordinates(position: Vec3) -> [f64; 3] {
    rounded(position).to_array()
}
