//! The scenes in `scenes/`, on which the determinism audit rests.

use std::collections::BTreeSet;
use std::fs;

use surefoot_collision::ShapeKind;
use surefoot_journal::{JournalOptions, MemorySink};
use surefoot_scene::{CharacterKind, Runner, Scene};
use surefoot_world::{Command, Recording, World};

use crate::fixture::{assert_near, finish, repository, shipped_scene, shipped_scenes};

const SHAPES: [&str; 8] = ["box", "capsule", "cylinder", "heightfield", "hull", "mesh", "sphere", "voxels"];

fn shape_name(shape: &ShapeKind) -> &'static str {
    match shape {
        ShapeKind::Cuboid { .. } => "box",
        ShapeKind::Capsule { .. } => "capsule",
        ShapeKind::Cylinder { .. } => "cylinder",
        ShapeKind::HeightField(_) => "heightfield",
        ShapeKind::Hull(_) => "hull",
        ShapeKind::Mesh(_) => "mesh",
        ShapeKind::Sphere { .. } => "sphere",
        ShapeKind::Voxels(_) => "voxels",
        _ => "a new shape",
    }
}

fn record(scene: &Scene) -> Recording {
    let (mut world, sink) = (World::default(), MemorySink::default());
    world.record(sink.clone(), JournalOptions::default()).unwrap();
    let mut runner = Runner::with_world(scene, world).unwrap();
    finish(&mut runner).unwrap();
    assert_eq!(runner.world().misuse_count(), 0, "{}", scene.name());
    runner.world_mut().finish_recording().unwrap();
    Recording::from_bytes(sink.bytes()).unwrap()
}

#[test]
fn together_they_use_every_command() {
    let mut unused: BTreeSet<_> = Command::NAMES.iter().copied().collect();
    for recording in shipped_scenes().iter().map(record) {
        let mut replay = recording.replay().unwrap();
        while replay.step_with(|command, _| _ = unused.remove(command.name())).unwrap().is_some() {}
    }
    // A script cannot change a character's kind, and has no network.
    assert_eq!(
        Vec::from_iter(unused),
        ["put_in", "remove_controller", "remove_motor", "set_hit_boxes", "set_object_state"]
    );
}

#[test]
fn together_they_use_every_shape_joint_and_kind_of_character() {
    let runners: Vec<_> = shipped_scenes().iter().map(|scene| Runner::new(scene).unwrap()).collect();
    let (mut shapes, mut joints) = (BTreeSet::new(), BTreeSet::new());
    for world in runners.iter().map(Runner::world) {
        let colliders = world.bodies().flat_map(|(_, body)| body.colliders());
        shapes.extend(colliders.map(|&id| shape_name(world.collider(id).unwrap().shape().kind())));
        joints.extend(world.dynamics().joints().map(|(_, joint)| format!("{:?}", joint.def().kind)));
    }
    assert_eq!(Vec::from_iter(shapes), SHAPES);
    assert_eq!(Vec::from_iter(joints), ["Ball", "Distance", "Fixed", "Hinge", "Slider"]);
    for &kind in CharacterKind::ALL {
        assert!(runners.iter().flat_map(Runner::characters).any(|actor| actor.kind == kind), "no {kind}");
    }
}

#[test]
fn the_arenas_lift_and_ferry_come_back_to_where_they_began() {
    let mut runner = Runner::new(&shipped_scene("arena.toml")).unwrap();
    let places = |runner: &Runner| {
        ["lift", "ferry"].map(|name| runner.world().body(runner.body(name).unwrap()).unwrap().position())
    };
    let start = places(&runner);
    (0..1000).for_each(|_| runner.tick().unwrap());
    start.into_iter().zip(places(&runner)).for_each(|(from, to)| assert_near(from.distance(to), 0.0, 1e-9));
    assert_eq!(runner.characters().filter(|actor| actor.grounded).count(), 3);
}

/// A published crate can embed only what lies in its own folder.
/// A package cannot reach outside its folder.
#[test]
fn the_programs_have_true_copies_of_the_scenes_that_are_built_in() {
    for (program, scene) in [("surefoot-cli", "obstacle-course.toml"), ("surefoot-playground", "arena.toml")]
    {
        let read = |folder: &str| fs::read(repository().join(folder).join(scene)).unwrap();
        assert!(
            read("scenes") == read(&format!("crates/{program}")),
            "copy scenes/{scene} to crates/{program}"
        );
    }
}
