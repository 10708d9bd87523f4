//! A tug of war with rollback, a saved game, a replay and a search for a desync. No physics is involved.
//!
//! Run it with `cargo run -p surefoot-journal --example tug`.

use std::error::Error;

use surefoot_core::{Blocks, State, hash};
use surefoot_journal::{
    History, Journal, JournalOptions, MemorySink, Recording, Simulation, first_difference, snapshot,
};

#[derive(Clone, Default, State)]
struct Rope {
    tick: u64,
    position: f64,
    speed: f64,
}

#[derive(Clone, State)]
enum Command {
    Pull { force: f64 },
    Step,
}

#[derive(Default)]
struct Tug {
    rope: Rope,
    journal: Option<Journal<Self>>,
}

impl Simulation for Tug {
    type State = Rope;
    type Command = Command;
    type Error = &'static str;
    const NAME: &str = "tug";
    const REVISION: u32 = 1;

    fn from_state(rope: Rope) -> Self {
        Self { rope, journal: None }
    }

    fn state(&self) -> &Rope {
        &self.rope
    }

    fn apply(&mut self, command: &Command) -> Result<(), Self::Error> {
        match *command {
            Command::Pull { force } if force.abs() <= 10.0 => self.rope.speed += force,
            Command::Pull { .. } => return Err("nobody is that strong"),
            Command::Step => {
                self.rope.position += self.rope.speed / 60.0;
                self.rope.tick = self.rope.tick.saturating_add(1);
            }
        }
        if let Some(journal) = &mut self.journal {
            journal.record(command.clone());
            if matches!(command, Command::Step) {
                journal.end_tick(&self.rope);
            }
        }
        Ok(())
    }

    fn tick(rope: &Rope) -> u64 {
        rope.tick
    }
}

impl Tug {
    fn restore(&mut self, rope: &Rope) {
        self.rope.clone_from(rope);
        if let Some(journal) = &mut self.journal {
            journal.restored(rope);
        }
    }

    fn pull_and_step(&mut self, force: f64) -> Result<(), &'static str> {
        self.apply(&Command::Pull { force })?;
        self.apply(&Command::Step)
    }
}

/// Plays as a peer does: it guesses ahead, and rolls back when the real input arrives.
fn play(input: impl Fn(u64) -> f64) -> Result<Recording<Tug>, Box<dyn Error>> {
    let (mut tug, mut history, sink) = (Tug::default(), History::<Tug>::new(8), MemorySink::default());
    tug.journal = Some(Journal::new(sink.clone(), &tug.rope, JournalOptions::default()));
    for tick in 0..120 {
        history.save(&tug.rope);
        (0..3).try_for_each(|_| tug.pull_and_step(0.0))?;
        tug.restore(history.get(tick)?);
        tug.pull_and_step(input(tick))?;
        tug.journal.as_mut().map_or(Ok(()), |journal| journal.confirm(tick + 1))?;
    }
    tug.journal.map_or(Ok(()), |journal| journal.finish(&tug.rope))?;
    Ok(Recording::from_bytes(sink.bytes())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let input = |tick| if tick % 3 == 0 { 1.0 } else { -0.25 };
    let recording = play(input)?;
    recording.verify()?;
    println!("120 rollbacks left {} ticks, and every hash replays", recording.tick_count());

    let mut replay = recording.replay()?;
    replay.seek(60)?;
    let saved = snapshot::to_bytes::<Tug>(replay.simulation().state(), [])?;
    let loaded = snapshot::from_bytes::<Tug>(&saved, &Blocks::default())?;
    println!("tick {} takes {} bytes, and loads with hash {}", loaded.tick, saved.len(), hash(&loaded));

    let other = play(|tick| input(tick) + if tick == 41 { 1e-9 } else { 0.0 })?;
    if let Some(divergence) = first_difference(&recording, &other)? {
        println!("with one input off by a billionth, {divergence}");
    }
    Ok(())
}
