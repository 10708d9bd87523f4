//! Levels at and past the limits.

use std::fs;

use serde_json::json;
use surefoot_scene::level_limits;
use tempfile::tempdir;

use super::*;

#[test]
fn an_oversized_file_is_refused_unread() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("huge.obj");
    fs::File::create(&path).unwrap().set_len(level_limits::MAX_FILE_BYTES + 1).unwrap();
    assert_refused(Level::load(path, LevelOptions::default()), Limit, "too many bytes");
}

#[test]
fn a_small_gltf_that_describes_a_huge_level_is_refused() {
    assert_refused(
        try_read(Gltf::new().with("/accessors/1/count", u64::MAX).glb()),
        Limit,
        "too many elements",
    );
    let repeated = Gltf::new()
        .with("/accessors/1/count", 300_000)
        .with("/nodes", vec![json!({"mesh": 0}); 1000])
        .with("/scenes", json!([]));
    assert_refused(try_read(repeated.glb()), Limit, "too many triangles");
    let nodes = "{},".repeat(level_limits::MAX_JSON_CONTAINERS as usize);
    assert_refused(try_read(format!(r#"{{"nodes": [{nodes}{{}}]}}"#)), Limit, "too many JSON objects");
}

#[test]
fn a_face_may_have_corners_up_to_the_limit() {
    let limit = level_limits::MAX_FACE_CORNERS as i32;
    let parabola = |corners| face(&(0..corners).map(|x| [x, x * x]).collect::<Vec<_>>());
    assert_eq!(read(parabola(limit)).triangles().len(), limit as usize - 2);
    assert_refused(try_read(parabola(limit + 1)), Limit, "too many corners");
}

#[test]
fn a_level_may_have_materials_up_to_the_limit() {
    let faces: String =
        (0..level_limits::MAX_MATERIALS).map(|id| format!("usemtl m{id}\nf 1 2 3\n")).collect();
    assert_eq!(read(format!("{CORNERS}{faces}")).materials().last(), Some(&u16::MAX));
    assert_refused(try_read(format!("{CORNERS}f 1 2 3\n{faces}")), Limit, "too many materials");
}
