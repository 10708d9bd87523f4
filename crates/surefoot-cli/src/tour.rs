//! What the command does without arguments.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use surefoot::scene::{Input, Runner, Scene};
use surefoot::{SensorPhase, StateHash};

use crate::output::say;
use crate::run::describe;
use crate::words::ticks;

const COURSE: &str = include_str!("../obstacle-course.toml");
const DETOUR_TICKS: u64 = 120;

const NEXT: &str = "
What to try next (in a checkout, `cargo run --release --` stands for `surefoot`):
  surefoot run scenes/arena.toml --record a.rec   every kind of character in one yard
  surefoot replay a.rec                           the same bits again, from the recording
  surefoot inspect LEVEL                          measure an OBJ, glTF or GLB file of your own
  surefoot --help                                 everything else";

pub fn execute() -> Result<ExitCode> {
    let scene = Scene::parse(COURSE, "the obstacle course")?;
    let mut runner = Runner::new(&scene)?;
    let start = runner.save();
    let mut lines = vec![format!("A character runs an obstacle course of {}.", ticks(scene.ticks()))];
    let first = play(&mut runner, |line| lines.push(line))?;
    lines.extend(runner.characters().map(|actor| format!("  {}", describe(&actor))));

    runner.restore(&start)?;
    runner.set_input("hero", Some(Input::default().with_walk([1.0, 0.0, 3.0]).with_jump(true)))?;
    (0..DETOUR_TICKS).try_for_each(|_| runner.tick())?;
    runner.restore(&start)?;
    let second = play(&mut runner, drop)?;
    ensure!(first == second, "the hashes differ after a rewind, which is a fault in Surefoot");

    lines.push(format!("\nRewind, go the wrong way for {}, rewind, and run it again.", ticks(DETOUR_TICKS)));
    lines.extend(first.last().map(|hash| format!("  first run   {hash}")));
    lines.extend(second.last().map(|hash| format!("  second run  {hash}")));
    lines.push("  The hashes agree at every tick.".to_owned());
    lines.push(NEXT.to_owned());
    say(lines.join("\n").lines()).map(|()| ExitCode::SUCCESS)
}

/// Plays to the end, tells of each checkpoint that is passed, and returns the hash of every tick.
fn play(runner: &mut Runner, mut tell: impl FnMut(String)) -> Result<Vec<StateHash>> {
    let (names, mut hashes) = (runner.names(), Vec::new());
    while !runner.is_finished() {
        runner.tick()?;
        let (world, seconds) = (runner.world(), runner.ticks_played() as f64 * runner.scene().dt());
        let entered = world.sensor_events().iter().filter(|event| event.phase == SensorPhase::Enter);
        let passed = entered.filter(|event| world.character_of(event.visitor).is_some());
        passed
            .filter_map(|event| names.collider(event.sensor))
            .for_each(|name| tell(format!("  {seconds:4.1} s  {name}")));
        hashes.push(world.hash());
    }
    Ok(hashes)
}
