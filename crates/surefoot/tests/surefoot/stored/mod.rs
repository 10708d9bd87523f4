//! What a release stored must open, whole, in every later one. Each format has a folder of samples, with the text
//! that its own release read from them. Never renew a folder once its format is released.

mod annex;
mod describe;
mod store;
mod values;
mod workshop;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use surefoot::scene::{Runner, Saved, Scene};
use surefoot::*;

/// The scene files among the samples of format 1.
const SCENES: [&str; 4] = ["bodies", "characters", "joints", "quarry"];

fn folder(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/samples/format-{version}"))
}

fn folders() -> impl Iterator<Item = PathBuf> {
    (1..=FORMAT_VERSION).map(folder)
}

/// The samples of one kind, of every format.
fn samples(extension: &str) -> Vec<PathBuf> {
    let files = folders().flat_map(|folder| fs::read_dir(folder).unwrap()).map(|file| file.unwrap().path());
    let found = Vec::from_iter(files.filter(|path| path.extension().is_some_and(|it| it == extension)));
    assert!(found.len() > SCENES.len());
    found
}

fn assert_reads_as_stored(sample: &Path, read: &str) {
    let stored = fs::read_to_string(sample.with_added_extension("txt")).unwrap();
    for (stored, read) in stored.lines().zip(read.lines()) {
        assert_eq!(read, stored, "in {}", sample.display());
    }
    assert_eq!(read.lines().count(), stored.lines().count(), "in {}", sample.display());
}

fn commands_of(recording: &Recording) -> Vec<Command> {
    recording.commands().flat_map(Result::unwrap).collect()
}

fn resumed(saved: &Path, scene: &str) -> Runner {
    let mut runner =
        Runner::new(&Scene::load(folder(1).join(scene).with_extension("toml")).unwrap()).unwrap();
    runner.restore(&Saved::from_bytes(&fs::read(saved).unwrap()).unwrap()).unwrap();
    runner
}

#[test]
fn snapshots_open_whole_and_are_saved_again_whole() {
    for path in samples("snapshot") {
        let snapshot = Snapshot::load(&path).unwrap();
        assert_reads_as_stored(&path, &describe::view(&snapshot));
        assert_eq!(Snapshot::from_bytes(&snapshot.to_bytes().unwrap()).unwrap().diff(&snapshot), []);
    }
}

/// Most of a state cannot be read, and shows only in what comes of it: contact forces, sleep, a jump's phase.
#[test]
fn what_slept_sleeps_on_and_what_is_pending_happens() {
    for folder in folders() {
        let before = Snapshot::load(folder.join("workshop.snapshot")).unwrap();
        let mut world = World::from(&before);
        world.step(0.02, 3).unwrap();
        let phases = Vec::from_iter(world.sensor_events().iter().map(|event| event.phase));
        assert_eq!(phases, [SensorPhase::Exit, SensorPhase::Enter, SensorPhase::Exit]);
        assert!(world.contact_events().iter().all(|event| before.floating_of(event.bodies[0]).is_some()));
        let sleepers = Vec::from_iter(before.bodies().filter(|(_, body)| body.is_sleeping()));
        // In format 1, floating characters never slept.
        assert_eq!(sleepers.iter().filter(|&&(id, _)| before.floating_of(id).is_none()).count(), 4);
        assert!(sleepers.iter().all(|&(id, _)| world.body(id).unwrap().is_sleeping()));
        let (cart, target) = before.bodies().find_map(|(id, body)| Some((id, body.target()?))).unwrap();
        assert_eq!(world.body(cart).unwrap().pose(), target);

        for &(id, _) in &sleepers {
            world.change_body(id, BodyChange::Wake).unwrap();
        }
        (0..100).for_each(|_| world.step(0.02, 3).unwrap());
        for (id, body) in sleepers {
            assert!(world.body(id).unwrap().position().distance(body.position()) < 0.003, "{id}");
        }
    }
}

#[test]
fn recordings_open_whole_with_every_command() {
    let mut names = BTreeSet::new();
    for path in samples("recording") {
        let recording = Recording::load(&path).unwrap();
        let commands = commands_of(&recording);
        assert_reads_as_stored(&path, &describe::recording(&recording, &commands));
        names.extend(commands.iter().map(Command::name));
    }
    assert_eq!(names, BTreeSet::from_iter(Command::NAMES.iter().copied()));
}

#[test]
fn recordings_verify_in_their_own_revision_and_can_be_watched_in_any() {
    for path in samples("recording") {
        let recording = Recording::load(&path).unwrap();
        match recording.verify() {
            Ok(()) => assert_eq!(recording.revision(), SIMULATION_REVISION),
            Err(ReplayError::OtherRevision { .. }) => assert_ne!(recording.revision(), SIMULATION_REVISION),
            Err(error) => panic!("{}: {error}", path.display()),
        }
        let mut keyframes = recording.keyframes().filter(|keyframe| !keyframe.is_restore()).peekable();
        let (mut replay, mut ticks) = (recording.replay_unverified().unwrap(), 0);
        while let Some(reached) = replay.step().unwrap() {
            ticks += 1;
            assert_eq!(replay.simulation().tick(), reached.tick);
            if let Some(keyframe) = keyframes.next_if(|keyframe| keyframe.checkpoint() == reached) {
                assert_eq!(replay.simulation().diff(&keyframe.state().unwrap()), []);
            }
        }
        assert_eq!((ticks, keyframes.count()), (recording.tick_count(), 0));
    }
}

#[test]
fn saved_runs_open_whole_and_play_to_their_end() {
    for path in samples("saved") {
        let name = path.file_stem().and_then(|name| name.to_str()).filter(|name| SCENES.contains(name));
        let mut runner = resumed(&path, name.unwrap_or("characters"));
        assert_reads_as_stored(&path, &describe::runner(&runner));
        while !runner.is_finished() {
            runner.tick().unwrap();
        }
    }
}

#[test]
fn damage_to_the_hosts_part_of_a_saved_run_is_found_in_every_format() {
    for folder in folders() {
        let sound = fs::read(folder.join("live.saved")).unwrap();
        let world_size = u32::from_le_bytes(*sound.first_chunk().unwrap()) as usize;
        for index in 4 + world_size..sound.len() {
            let mut damaged = sound.clone();
            damaged[index] ^= 1;
            assert!(matches!(Saved::from_bytes(&damaged), Err(FileError::Damaged { .. })), "byte {index}");
        }
    }
}

/// The characters' places hang on their stored controllers and input, and hardly on the solver's revision.
#[test]
fn a_saved_run_goes_on_as_its_scene_does() {
    let mut resumed = resumed(&folder(1).join("characters.saved"), "characters");
    let mut straight = Runner::new(resumed.scene()).unwrap();
    (0..resumed.ticks_played()).for_each(|_| straight.tick().unwrap());
    let start = [&resumed, &straight].map(|runner| Vec::from_iter(runner.characters().map(|it| it.position)));
    for _ in 0..15 {
        resumed.tick().unwrap();
        straight.tick().unwrap();
    }
    for (index, (one, other)) in resumed.characters().zip(straight.characters()).enumerate() {
        let ways = [one.position - start[0][index], other.position - start[1][index]];
        assert!(ways[0].length() > 0.5 && ways[0].distance(ways[1]) < 0.02, "{}: {ways:?}", one.name);
    }
}

#[test]
fn scene_files_open_and_play_to_their_end() {
    for name in SCENES {
        let path = folder(1).join(name);
        let mut runner = Runner::new(&Scene::load(path.with_extension("toml")).unwrap()).unwrap();
        while !runner.is_finished() {
            runner.tick().unwrap();
        }
        assert_eq!(
            runner.ticks_played(),
            Recording::load(path.with_extension("recording")).unwrap().tick_count()
        );
    }
}
