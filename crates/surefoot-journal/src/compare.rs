use std::collections::BTreeMap;
use std::fmt;

use surefoot_core::{Difference, diff};

use crate::format::block;
use crate::recording::Entry;
use crate::replay::Mode;
use crate::{FileError, Recording, Replay, ReplayError, Simulation};

/// How two recordings differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Divergence {
    /// The two runs reached different states.
    #[non_exhaustive]
    State {
        /// The first tick whose hashes differ, as the first recording counts.
        tick: u64,
        /// The fields that differ at `compared_at`.
        differences: Vec<Difference>,
        /// The tick whose states were compared. It is `tick` if both runs replay here. A machine that went wrong,
        /// or another revision, cannot be replayed: then it is the next keyframe that both have, if there is one.
        compared_at: Option<u64>,
    },
    /// The runs agree for as long as both go on.
    #[non_exhaustive]
    Length {
        /// The number of steps in the first recording.
        first: u64,
        /// The number of steps in the second.
        second: u64,
    },
    /// Every hash agrees, but the commands or the restores that led there do not.
    #[non_exhaustive]
    Commands {
        /// The first tick that was reached in different ways.
        tick: u64,
    },
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::State { tick, differences, compared_at } => {
                write!(f, "tick {tick} differs")?;
                match compared_at {
                    Some(at) if at == tick => {}
                    Some(at) => write!(f, "; it cannot be replayed here, but at the keyframe of tick {at}")?,
                    None => write!(f, "; it cannot be replayed here, and no keyframe follows it in both")?,
                }
                let Some(first) = differences.first() else { return Ok(()) };
                write!(f, ": {first}")
            }
            Self::Length { first, second } => {
                write!(f, "the recordings agree as far as both go, but have {first} and {second} ticks")
            }
            Self::Commands { tick } => write!(f, "every hash agrees, but the commands differ at tick {tick}"),
        }
    }
}

/// Compares two recordings step by step, and returns `None` if they are equal. Notes, periodic keyframes and a
/// missing end mark make no difference.
pub fn first_difference<S: Simulation>(
    a: &Recording<S>,
    b: &Recording<S>,
) -> Result<Option<Divergence>, FileError> {
    let (first, second) = (a.tick_count(), b.tick_count());
    let mut pairs: Vec<_> = steps(a).zip(steps(b)).collect();
    if first == second && !a.is_cut() && !b.is_cut() {
        pairs.push((a.entries.len() - 1, b.entries.len() - 1));
    }
    if let Some(&(i, j)) = pairs.iter().find(|&&(i, j)| a.entries[i].result != b.entries[j].result) {
        return explain((a, i), (b, j)).map(Some);
    }
    if first != second {
        return Ok(Some(Divergence::Length { first, second }));
    }
    let mut legs = pairs.iter().zip(&pairs[1..]);
    let other_way = legs.find(|(from, to)| !way(a, from.0, to.0).eq(way(b, from.1, to.1)));
    Ok(other_way.map(|(_, to)| Divergence::Commands { tick: tick_of(&a.entries[to.0]) }))
}

/// The indices of the first keyframe and of each step.
fn steps<S: Simulation>(recording: &Recording<S>) -> impl Iterator<Item = usize> {
    (0..recording.entries.len()).filter(|&index| index == 0 || recording.entries[index].kind == block::TICK)
}

/// The commands and the restores that lead from one entry to a later one.
fn way<S: Simulation>(recording: &Recording<S>, from: usize, to: usize) -> impl Iterator<Item = (u8, &[u8])> {
    let entries = recording.entries[from + 1..=to].iter().filter(|entry| entry.kind != block::KEYFRAME);
    entries.map(|entry| (entry.kind, recording.body(entry)))
}

fn tick_of(entry: &Entry) -> u64 {
    entry.result.map_or(0, |result| result.tick)
}

/// A recording, and the index of one of its entries.
type Place<'a, S> = (&'a Recording<S>, usize);

fn explain<S: Simulation>(a: Place<'_, S>, b: Place<'_, S>) -> Result<Divergence, FileError> {
    let tick = tick_of(&a.0.entries[a.1]);
    let states = match replayed(a)?.zip(replayed(b)?) {
        Some(states) => Some(states),
        None => next_keyframes(a, b)?,
    };
    Ok(Divergence::State {
        tick,
        differences: states.as_ref().map_or_else(Vec::new, |(first, second)| diff(first, second)),
        compared_at: states.map(|(first, _)| S::tick(&first)),
    })
}

/// The state that the recorded run had, if a replay reaches it.
fn replayed<S: Simulation>((recording, index): Place<'_, S>) -> Result<Option<S::State>, FileError> {
    match Replay::at(recording, index, Mode::Verified) {
        Ok(replay) => Ok(Some(replay.simulation().state().clone())),
        Err(ReplayError::File { error }) => Err(error),
        Err(_) => Ok(None),
    }
}

type Pair<T> = (T, T);

fn next_keyframes<S: Simulation>(
    (a, i): Place<'_, S>,
    (b, j): Place<'_, S>,
) -> Result<Option<Pair<S::State>>, FileError> {
    // Reversed, so that the earliest keyframe of a tick is the one that stays.
    let in_b = b.entries[j..].iter().rev().filter(|entry| entry.has_state());
    let in_b: BTreeMap<_, _> = in_b.map(|entry| (tick_of(entry), entry)).collect();
    let mut in_a = a.entries[i..].iter().filter(|entry| entry.has_state());
    let shared = in_a.find_map(|entry| Some((entry, *in_b.get(&tick_of(entry))?)));
    shared.map(|(first, second)| Ok((a.decode(first)?, b.decode(second)?))).transpose()
}
