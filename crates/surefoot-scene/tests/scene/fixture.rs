use std::path::{Path, PathBuf};

use serde_json::Value;
use surefoot_scene::{Runner, Scene, SceneError};

/// A floor whose top is at y = 0, a crate at x = 5, and `hero` standing at the origin.
pub const YARD: &str = r#"
[[body]]
name = "floor"
position = [0, -0.5, 0]
shape = { box = [50, 0.5, 50] }

[[body]]
name = "crate"
type = "dynamic"
position = [5, 0.5, 0]
mass = 10
shape = { box = [0.5, 0.5, 0.5] }

[[character]]
name = "hero"
position = [0, 0.92, 0]
"#;

/// The yard, after these keys.
pub fn yard(top: &str) -> String {
    format!("{top}\n{YARD}")
}

#[track_caller]
pub fn runner(text: &str) -> Runner {
    Runner::new(&Scene::parse(text, "test.toml").unwrap()).unwrap()
}

pub fn try_trace(text: &str) -> Result<Vec<String>, SceneError> {
    finish(&mut Runner::new(&Scene::parse(text, "test.toml")?)?)
}

/// Plays to the end, and returns the lines of trace.
pub fn finish(runner: &mut Runner) -> Result<Vec<String>, SceneError> {
    let ticks = runner.ticks_played()..runner.scene().ticks();
    ticks.map(|_| runner.tick().map(|()| runner.trace().to_string())).collect()
}

#[track_caller]
pub fn trace(text: &str) -> Vec<Value> {
    try_trace(text).unwrap().iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The coordinate of a body's or a character's position.
#[track_caller]
pub fn coordinate(line: &Value, name: &str, axis: usize) -> f64 {
    let entry = line["characters"].get(name).unwrap_or(&line["bodies"][name]);
    entry["position"][axis].as_f64().unwrap()
}

#[track_caller]
pub fn assert_near(value: f64, wanted: f64, tolerance: f64) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not {wanted} ± {tolerance}");
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn shipped_scene(name: &str) -> Scene {
    Scene::load(repository().join("scenes").join(name)).unwrap()
}

pub fn shipped_scenes() -> Vec<Scene> {
    let paths = repository().join("scenes").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let scenes = paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
    scenes.map(|path| Scene::load(path).unwrap()).collect()
}
