//! What must hold for any bytes that are given as a scene, a level or a message.

mod message;

use std::fmt::Display;

pub use message::{message, message_samples};
use surefoot::Snapshot;
use surefoot::scene::{Level, LevelOptions, Runner, Scene, Selection};

/// Enough for objects to appear, events to apply and contacts to form.
const TICKS: u64 = 4;

/// Makes a check into a fuzz target, or without cargo-fuzz into a program that checks the files that it is given.
#[macro_export]
macro_rules! target {
    ($check:path) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $check(bytes));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            std::env::args_os().skip(1).try_for_each(|path| std::fs::read(path).map(|bytes| $check(&bytes)))
        }
    };
}

/// A scene is refused in one line, or it plays into a state that can be saved and loaded.
pub fn scene(bytes: &[u8]) {
    let Some(scene) = accepted(Scene::parse(&String::from_utf8_lossy(bytes), "fuzzed")) else { return };
    let Some(mut runner) = accepted(Runner::new(&scene)) else { return };
    if accepted((0..TICKS).try_for_each(|_| runner.tick())).is_some() {
        let saved = runner.world().to_bytes().expect("a small world can be saved");
        let loaded = Snapshot::from_bytes(&saved).expect("a world that was played is sound");
        assert_eq!(loaded.hash(), runner.world().hash());
    }
}

/// A level is refused in one line, or its triangles are sound.
pub fn level(bytes: &[u8]) {
    let Some(level) = accepted(Level::from_bytes(bytes, LevelOptions::default())) else { return };
    assert!(level.area().is_finite());
    assert!(
        level.triangles().as_flattened().iter().all(|&corner| (corner as usize) < level.vertices().len())
    );
    assert_eq!(level.materials().len(), level.triangles().len());
    accepted(level.shape());
    let selection = Selection::default().with_include(["*"]).with_collision_names(true);
    for level in accepted(level.select(&selection)).iter().filter(|level| level.parts().len() < 100) {
        accepted(level.shapes());
        level.parts().iter().for_each(|part| drop(accepted(part.shape())));
    }
}

fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|error| assert_eq!(error.to_string().lines().count(), 1, "{error}")).ok()
}
