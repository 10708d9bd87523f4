//! The committed hashes. Each stands beside a position, so that a review shows how far a change moved things.

use std::path::PathBuf;
use std::{fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use surefoot::{BodyType, Vec3, View};

use crate::check::Outcome;
use crate::reference::{Moment, Reference};
use crate::workspace;

/// Half a second: it places a change in time, and keeps the files short.
const TICKS_BETWEEN_PINS: usize = 30;
const HEADER: &str =
    "# tick, hash, an object and its position. Renew with `cargo xtask determinism --bless`.";
const REMEDY: &str = "if the change is meant, run `cargo xtask determinism --bless --only quick`";

pub fn check(reference: &Reference, bless: bool) -> Result<Outcome> {
    let Some(path) = file(reference) else { return Ok(Outcome::NotPinned) };
    let (pins, committed) = (pins(reference), fs::read_to_string(&path).unwrap_or_default());
    let committed: Vec<&str> = committed.lines().filter(|line| !line.starts_with('#')).collect();
    match compare(&committed, &pins) {
        Ok(()) => Ok(Outcome::Same),
        Err(_) if bless => {
            let text = pins.iter().fold(format!("{HEADER}\n"), |text, pin| format!("{text}{pin}\n"));
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
            Ok(Outcome::Blessed)
        }
        Err(error) => bail!("{error}; {REMEDY}"),
    }
}

fn file(reference: &Reference) -> Option<PathBuf> {
    reference.is_own.then(|| workspace().join(format!("xtask/audit/golden/{}.txt", reference.name)))
}

fn pins(reference: &Reference) -> Vec<Pin> {
    let last = reference.moments.len() - 1;
    let is_pinned = |(index, _): &(usize, _)| *index == last || index % TICKS_BETWEEN_PINS == 1;
    reference
        .moments
        .iter()
        .enumerate()
        .filter(is_pinned)
        .map(|(index, moment)| Pin::of(index, moment))
        .collect()
}

fn compare(committed: &[&str], pins: &[Pin]) -> Result<()> {
    for (line, Pin { tick, hash, object, position }) in committed.iter().zip(pins) {
        let now = [tick, hash, object, position].map(String::as_str);
        match line.split(COLUMN_GAP).collect::<Vec<_>>()[..] {
            ref old if old == now => {}
            [old_tick, _, old_object, old] if [old_tick, old_object] == [tick, object] && old != position => {
                bail!("tick {tick}: {object}: position is {old} and {position}")
            }
            [old_tick, old, ..] if old_tick == tick && old != hash => {
                bail!("tick {tick}: the hash is {old} and {hash}, with {object} at {position}")
            }
            _ => bail!("tick {tick}: the line is `{line}` and `{}`", now.join(COLUMN_GAP)),
        }
    }
    ensure!(
        committed.len() == pins.len(),
        "{} hashes are committed and the run has {}",
        committed.len(),
        pins.len()
    );
    Ok(())
}

const COLUMN_GAP: &str = "  ";

/// One line of a golden file.
struct Pin {
    tick: String,
    hash: String,
    object: String,
    position: String,
}

impl Pin {
    fn of(index: usize, moment: &Moment) -> Self {
        let (object, position) = landmark(&moment.state).unwrap_or(("nothing".into(), Vec3::ZERO));
        Self {
            tick: index.checked_sub(1).map_or("start".into(), |tick| tick.to_string()),
            hash: moment.state.hash().to_string(),
            object,
            position: format!("{:?}", position.to_array()),
        }
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&[&*self.tick, &self.hash, &self.object, &self.position].join(COLUMN_GAP))
    }
}

/// The first kinematic character, or else the last body that can move, which in a stack is the top one.
fn landmark(state: &View) -> Option<(String, Vec3)> {
    let character = state.characters().next().map(|(id, character)| (id.to_string(), character.position()));
    let moving = state.bodies().filter(|(_, body)| body.body_type() != BodyType::Static);
    character.or_else(|| moving.last().map(|(id, body)| (id.to_string(), body.position())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(committed: &[&str]) -> Option<String> {
        let [tick, hash, object, position] = ["30", "ab", "body 1", "[0.0, 1.0, 0.0]"].map(String::from);
        compare(committed, &[Pin { tick, hash, object, position }]).err().map(|error| error.to_string())
    }

    #[test]
    fn only_the_same_lines_pass() {
        assert_eq!(complaint(&["30  ab  body 1  [0.0, 1.0, 0.0]"]), None);
        assert_eq!(complaint(&[]).unwrap(), "0 hashes are committed and the run has 1");
        assert!(complaint(&["30  cd  body 1  [0.0, 1.0, 0.0]"]).unwrap().contains("the hash is cd and ab"));
        assert!(complaint(&["<<<<<<<"]).unwrap().contains("the line is `<<<<<<<`"));
    }

    #[test]
    fn a_moved_object_is_named() {
        let expected = "tick 30: body 1: position is [0.0, 2.0, 0.0] and [0.0, 1.0, 0.0]";
        assert_eq!(complaint(&["30  cd  body 1  [0.0, 2.0, 0.0]"]).unwrap(), expected);
    }
}
