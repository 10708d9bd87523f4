//! Level import, on small files that the tests write themselves.

mod compression;
mod damage;
mod files;
mod gltf;
mod gltf_builder;
mod limits;
mod obj;
mod options;
mod parts;
mod poses;

use surefoot_scene::LevelErrorKind::{self, Empty, Io, Limit, Malformed, Options, Unsupported};
use surefoot_scene::{Level, LevelError, LevelOptions};

use self::gltf_builder::{Gltf, floats};

const CORNERS: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n";
const FLOOR: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nusemtl stone\nf 1 2 3 4\n";

fn try_read(bytes: impl AsRef<[u8]>) -> Result<Level, LevelError> {
    Level::from_bytes(bytes.as_ref(), LevelOptions::default())
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Level {
    try_read(bytes).unwrap()
}

#[track_caller]
fn assert_refused(result: Result<Level, LevelError>, kind: LevelErrorKind, words: &str) {
    let error = result.unwrap_err();
    let line = error.to_string();
    assert!(line.contains(words) && !line.contains(['\n', '\r']), "wanted {words:?} in one line: {line}");
    assert_eq!(error.kind(), kind, "{line}");
}

/// Twice the area of each triangle as seen from +z, negative for those that face away.
fn facing(level: &Level) -> Vec<f64> {
    let turn = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| level.vertices()[index as usize]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    level.triangles().iter().map(turn).collect()
}

fn face(outline: &[[i32; 2]]) -> String {
    let vertices: String = outline.iter().map(|[x, y]| format!("v {x} {y} 0\n")).collect();
    let indices: String = (1..=outline.len()).map(|index| format!(" {index}")).collect();
    format!("{vertices}f{indices}\n")
}
