//! Files that a release wrote must open in every later one. Never renew these samples: add a folder for each format.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use surefoot::scene::{Runner, Saved, Scene};
use surefoot::{FORMAT_VERSION, Recording, ReplayError, SIMULATION_REVISION, Snapshot, View, World};

/// Each sample's name and its ticks. Between them they use every command of format 1.
const SAMPLES: [(&str, u64); 4] = [("bodies", 360), ("characters", 360), ("joints", 360), ("quarry", 300)];
const COMMANDS_IN_FORMAT_1: usize = 27;

fn folder(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/samples/format-{version}"))
}

fn sample(name: &str, extension: &str) -> PathBuf {
    folder(1).join(name).with_extension(extension)
}

/// What must come back exactly, however the simulation has changed since.
fn describe(view: &View) -> String {
    let lines = view.bodies().map(|(id, body)| {
        let shapes: Vec<_> = body
            .colliders()
            .iter()
            .map(|&id| view.collider(id).unwrap().shape().bounds().max.to_array())
            .collect();
        format!(
            "{id}: {:?} {:?} {:?} {shapes:?}\n",
            body.position().to_array(),
            body.rotation().to_array(),
            body.velocity().to_array()
        )
    });
    let dynamics = view.dynamics();
    let counts = [
        view.characters().count(),
        view.floatings().count(),
        dynamics.joints().count(),
        dynamics.constraints().count(),
        dynamics.contacts().count(),
    ];
    format!(
        "tick {}, with {counts:?} characters, floating ones, joints, constraints and contacts\n",
        view.tick()
    ) + &lines.collect::<String>()
}

#[test]
fn the_present_format_has_samples() {
    assert!(folder(FORMAT_VERSION).is_dir());
}

#[test]
fn snapshots_open_whole_and_play_on() {
    for (name, _) in SAMPLES {
        let snapshot = Snapshot::load(sample(name, "snapshot")).unwrap();
        assert_eq!(describe(&snapshot), fs::read_to_string(sample(name, "txt")).unwrap(), "{name}");
        World::from(&snapshot).step(1.0 / 60.0, 4).unwrap();
    }
}

#[test]
fn recordings_open_whole_and_replay_in_their_own_revision() {
    let mut commands = BTreeSet::new();
    for (name, ticks) in SAMPLES {
        let recording = Recording::load(sample(name, "recording")).unwrap();
        assert_eq!(
            (recording.format_version(), recording.is_cut(), recording.tick_count()),
            (1, false, ticks)
        );
        assert_eq!(
            recording.keyframes().map(|keyframe| keyframe.state().unwrap().tick()).collect::<Vec<_>>(),
            [0, 200]
        );
        assert!(!recording.notes().is_empty());
        if recording.revision() != SIMULATION_REVISION {
            return assert!(matches!(recording.verify(), Err(ReplayError::OtherRevision { .. })));
        }
        let mut replay = recording.replay().unwrap();
        while replay.step_with(|command, _| _ = commands.insert(command.name())).unwrap().is_some() {}
    }
    assert_eq!(commands.len(), COMMANDS_IN_FORMAT_1);
}

#[test]
fn scenes_and_saved_runs_open_and_play_to_their_end() {
    for (name, ticks) in SAMPLES {
        let (scene, recording) =
            (Scene::load(sample(name, "toml")).unwrap(), Recording::load(sample(name, "recording")).unwrap());
        let [straight, mut resumed] = [(); 2].map(|()| Runner::new(&scene).unwrap());
        resumed.restore(&Saved::from_bytes(&fs::read(sample(name, "saved")).unwrap()).unwrap()).unwrap();
        assert_eq!(resumed.ticks_played(), 100);
        for mut runner in [straight, resumed] {
            while !runner.is_finished() {
                runner.tick().unwrap();
            }
            assert_eq!(runner.ticks_played(), ticks);
            if recording.revision() == SIMULATION_REVISION {
                assert_eq!(runner.world().hash(), recording.ticks().last().unwrap().hash, "{name}");
            }
        }
    }
}
