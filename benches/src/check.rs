//! Tells a run that did the scene's work from one that was fast because it went wrong.

use crate::{Description, Timed};

/// The least share of the distance asked for that characters must cover. Walls and others take some.
const LEAST_TRAVEL: f64 = 0.4;
/// How far a box of the pile may stray sideways, in metres, before it counts as toppled.
const MOST_DRIFT: f64 = 0.5;
/// The least share of its first height that a box of the pile keeps. Closing the gaps leaves 0.91.
const LEAST_HEIGHT: f64 = 0.85;

/// Why the time of a run means nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// The characters hardly moved. It holds the share of the distance that they covered.
    #[error("the characters covered {0:.2} of the distance asked for, and need {LEAST_TRAVEL}")]
    Stuck(f64),
    /// A character, given by its number and position, is not above the ground.
    #[error("character {0} fell through the ground, to {1:.2?}")]
    CharacterFell(usize, [f64; 3]),
    /// A dynamic box, given by its number and position, is not above the ground.
    #[error("box {0} fell through the ground, to {1:.2?}")]
    BodyFell(usize, [f64; 3]),
    /// A box, given by its number and position, left its place in the pile.
    #[error("the pile did not stand: box {0} is at {1:.2?}")]
    Collapsed(usize, [f64; 3]),
    /// A restore, at the given tick, did not put everything back.
    #[error("the restore at tick {0} did not put everything back")]
    NotRestored(u32),
}

/// Where everything that moves is.
#[derive(PartialEq)]
pub(crate) struct Positions {
    pub(crate) characters: Vec<[f64; 3]>,
    pub(crate) bodies: Vec<[f64; 3]>,
}

/// Judges the end of a run. `travel` is the share of the distance covered, if there are characters.
pub(crate) fn check(description: &Description, end: &Positions, travel: Option<f64>) -> Result<(), Fault> {
    // Each test says what is sound, so that a NaN fails it.
    let is_above_ground = |&[x, y, z]: &[f64; 3]| y > description.ground.height(x, z);
    if let Some(index) = end.characters.iter().position(|at| !is_above_ground(at)) {
        return Err(Fault::CharacterFell(index, end.characters[index]));
    }
    if let Some(index) = end.bodies.iter().position(|at| !is_above_ground(at)) {
        return Err(Fault::BodyFell(index, end.bodies[index]));
    }
    if let Some(travel) = travel.filter(|travel| !(LEAST_TRAVEL..).contains(travel)) {
        return Err(Fault::Stuck(travel));
    }
    if description.timed == Timed::Step {
        let mut boxes = description.dynamic_blocks().zip(&end.bodies);
        if let Some(index) = boxes.position(|(block, &at)| !stands(block.position, at)) {
            return Err(Fault::Collapsed(index, end.bodies[index]));
        }
    }
    Ok(())
}

fn stands(start: [f64; 3], end: [f64; 3]) -> bool {
    distance_from_above(start, end) < MOST_DRIFT && end[1] > LEAST_HEIGHT * start[1]
}

pub(crate) fn distance_from_above(a: [f64; 3], b: [f64; 3]) -> f64 {
    libm::hypot(a[0] - b[0], a[2] - b[2])
}
