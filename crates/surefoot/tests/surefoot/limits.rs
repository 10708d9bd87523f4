//! Input past a limit of size, nesting or rate is refused, under a cap on memory and on time.

use std::fmt::Display;
use std::iter::repeat;
use std::sync::mpsc;
use std::time::Duration;

use surefoot::replication::{self, Replica};
use surefoot::scene::{Level, LevelOptions, Scene, level_limits, scene_limits};
use surefoot::{DecomposeOptions, HitBox, limits};

use crate::hero::*;

/// It tells a refusal from work without end, and measures no speed.
const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
fn assert_refused<T, E: Display>(
    megabytes: u64,
    words: &str,
    call: impl FnOnce() -> Result<T, E> + Send + 'static,
) {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut error = None;
        let taken = allocation_counter::measure(|| error = call().err().map(|error| error.to_string()));
        sender.send((error, taken.bytes_max))
    });
    let (error, taken) = receiver.recv_timeout(PATIENCE).expect("it neither hangs nor panics");
    assert!(error.as_ref().is_some_and(|error| error.contains(words)), "{error:?}");
    assert!(taken <= megabytes << 20, "it took {taken} bytes");
}

/// Each is a corner of their hull.
fn on_a_sphere(count: usize) -> impl Iterator<Item = Vec3> {
    let point = move |index: f64| {
        Quat::from_rotation_y(2.4 * index) * Quat::from_rotation_x(3.1 * index / count as f64)
    };
    (0..count).map(move |index| point(index as f64) * Vec3::Y)
}

#[test]
fn shapes() {
    assert_refused(16, "points", || Shape::hull(repeat(Vec3::X)));
    assert_refused(16, "4096", || Shape::hull(on_a_sphere(2 * limits::MAX_HULL_VERTICES)));
    assert_refused(1024, "triangles", || Shape::mesh([Vec3::X, Vec3::Y, Vec3::Z], repeat([0, 1, 2])));
    assert_refused(1024, "heights", || Shape::height_field(1.0, 2, repeat(0.0)));
    let copies =
        |count| Shape::mesh([Vec3::X, Vec3::Y, Vec3::Z], std::iter::repeat_n([0, 1, 2], count)).unwrap();
    for mesh in [limits::MAX_DECOMPOSED_TRIANGLES + 1, 1000].map(copies) {
        assert_refused(16, "limit", move || mesh.decompose(DecomposeOptions::default()));
    }
    let fill = |to: i32| move || VoxelGrid::new(1.0)?.edit(&VoxelEdit::Box([0; 3], [to; 3], Voxel::Solid(0)));
    assert_refused(1, "chunks", fill(1000));
    assert_refused(1, "16777216", fill(i32::MAX));
}

#[test]
fn a_world() {
    let with_balls = |count: usize| {
        let (mut world, ball) =
            (World::default(), BodyDef::dynamic().with_shape(Shape::sphere(1.0).unwrap()));
        let ids = Vec::from_iter((0..count).map(|_| world.create_body(ball.clone()).unwrap()));
        (world, ids)
    };
    assert_refused(1, "substeps", || World::default().step(DT, u32::MAX));
    let (mut world, ids) = with_balls(limits::MAX_IGNORED + 2);
    assert_refused(1, "4096", move || world.set_ignored(ids[0], &ids[1..]));
    let (mut world, _) = with_balls(20_000);
    assert_refused(16, "pairs", move || world.step(DT, 4));
    let (mut world, ids) = with_balls(1);
    let boxes = vec![HitBox::new(0, Shape::sphere(0.1).unwrap(), Pose::IDENTITY); limits::MAX_HIT_BOXES + 1];
    assert_refused(1, "256", move || world.set_hit_boxes(ids[0], boxes));
}

#[test]
fn scenes_and_levels() {
    let scene = |text: String| move || Scene::parse(&text, "scene");
    assert_refused(1, "limit", scene("#".repeat(scene_limits::MAX_FILE_BYTES as usize + 1)));
    assert_refused(1, "ticks", scene(format!("ticks = {}", scene_limits::MAX_TICKS + 1)));
    assert_refused(256, "line 1", scene(format!("gravity = {}", "[".repeat(1 << 20))));

    let level = |text: String| move || Level::from_bytes(text.as_bytes(), LevelOptions::default());
    let corners = " 1".repeat(level_limits::MAX_FACE_CORNERS as usize + 1);
    assert_refused(1, "corners", level(format!("v 0 0 0\nf{corners}\n")));
    let materials = (0..=level_limits::MAX_MATERIALS).map(|it| format!("usemtl {it}\nf 1 1 1\n"));
    assert_refused(32, "materials", level("v 0 0 0\n".to_owned() + &String::from_iter(materials)));
    let gltf = |keys: String| level(format!(r#"{{"asset": {{"version": "2.0"}}, {keys}}}"#));
    let nodes = "{},".repeat(level_limits::MAX_JSON_CONTAINERS as usize);
    assert_refused(64, "objects and arrays", gltf(format!(r#""nodes": [{nodes}{{}}]"#)));
    assert_refused(16, "level", gltf(format!(r#""extras": {}"#, "[".repeat(1 << 20))));
    let zeros = r#""accessors": [{"componentType": 5126, "type": "VEC3", "count": 3000000000}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]"#;
    assert_refused(1, "too many", gltf(zeros.to_owned()));
}

#[test]
fn messages() {
    let bytes = vec![replication::MESSAGE_VERSION; replication::MAX_MESSAGE_SIZE + 1];
    assert_refused(1, "bytes", move || Replica::new(&World::default())?.receive(&bytes));
    let mut replica = Replica::new(&World::default()).unwrap();
    assert_refused(1, "tick", move || replica.predict(u64::MAX, |world| world.step(DT, 1)));
}

#[test]
fn the_manual_names_every_limit() {
    let read =
        |path: &str| std::fs::read_to_string(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let page = read("../docs/limits.md");
    for source in ["core/src/limits.rs", "scene/src/scene_limits.rs", "scene/src/level/level_limits.rs"] {
        let source = read(&format!("surefoot-{source}"));
        let names = Vec::from_iter(
            source.lines().filter_map(|line| line.strip_prefix("pub const ")?.split(':').next()),
        );
        assert!(!names.is_empty());
        names.iter().for_each(|name| assert!(page.contains(&format!("`{name}`")), "{name}"));
    }
}
