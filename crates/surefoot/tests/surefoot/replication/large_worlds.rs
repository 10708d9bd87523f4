use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use surefoot::replication::{Level, MessageError};
use surefoot::{JournalOptions, MemorySink, Mesh, Recording};

use super::*;

fn tile(world: &mut World) -> Result<BodyId> {
    let mesh = Shape::mesh([[0.0, 0.1, 0.0], [0.0, 0.1, 9.0], [9.0, 0.1, 0.0]], [[0, 1, 2]])?;
    world.create_body(BodyDef::fixed().with_shape(mesh).with_key(99))
}

fn mesh_of(view: &View) -> &Arc<Mesh> {
    let ShapeKind::Mesh(mesh) = view.collider(body(view, 99).colliders()[0]).unwrap().shape().kind() else {
        panic!()
    };
    mesh
}

#[test]
fn a_join_leaves_out_the_level_and_shares_its_geometry() -> Outcome {
    let load = |boxes: u32| -> Result<World> {
        let mut world = floor_at(Vec3::ZERO)?;
        for index in 0..boxes {
            let place = [300.0 + 2.0 * f64::from(index % 50), 0.0, 2.0 * f64::from(index / 50)];
            world.create_body(BodyDef::fixed().at(place).with_shape(Shape::cuboid([0.5; 3])?))?;
        }
        tile(&mut world).map(|_| world)
    };
    let mut sizes = Vec::new();
    for boxes in [300, 5300] {
        let (mut server, client) = (load(boxes)?, load(boxes)?);
        let level = Level::new(&server)?;
        populate(&mut server, Vec3::ZERO)?;
        (0..30).try_for_each(|_| server.step(DT, 4))?;
        let message = level.pack(&server)?;
        let joined = Level::new(&client)?.unpack(&message)?;
        assert_eq!(joined.hash(), server.hash());
        assert!(Arc::ptr_eq(mesh_of(&joined), mesh_of(&client)));
        assert!(matches!(Level::new(&*load(1)?)?.unpack(&message), Err(MessageError::OtherLevel { .. })));
        sizes.push(message.len());
    }
    assert!(sizes[1] < sizes[0] + 1000, "{sizes:?}");
    Ok(())
}

#[test]
fn an_unloaded_mesh_is_freed_once_no_snapshot_holds_it() -> Outcome {
    let (mut world, mut history) = (floor_at(Vec3::ZERO)?, History::new(4));
    let id = tile(&mut world)?;
    populate(&mut world, Vec3::ZERO)?;
    let mesh = Arc::downgrade(mesh_of(&world));
    let mut tick = |world: &mut World| world.step(DT, 4).map(|()| history.save(world));
    (0..10).try_for_each(|_| tick(&mut world))?;
    world.destroy_body(id)?;
    assert!(mesh.upgrade().is_some());
    (0..4).try_for_each(|_| tick(&mut world))?;
    assert!(mesh.upgrade().is_none());

    // With nothing moving, no later write reuses the page.
    let mut still = World::default();
    let id = tile(&mut still)?;
    let (mesh, saved) = (Arc::downgrade(mesh_of(&still)), still.snapshot());
    still.destroy_body(id)?;
    drop(saved);
    assert!(mesh.upgrade().is_none());
    Ok(())
}

#[test]
fn a_clip_replays_the_last_ticks_of_a_game_that_rolls_back() -> Outcome {
    let mut world = floor_at(Vec3::ZERO)?;
    assert!(world.clip(1).is_none());
    world.keep_last(60);
    populate(&mut world, Vec3::ZERO)?;
    for tick in 0..200 {
        let (hero, saved) = (world.find_character(HERO).unwrap(), world.snapshot());
        world.set_input(hero, [-9.0, 0.0, 0.0]).and_then(|()| world.step(DT, 4))?;
        world.restore(&saved);
        match tick {
            170 => _ = tile(&mut world)?,
            180 => world.set_tick(1000),
            _ => world.set_input(hero, [1.0, 0.0, 0.0])?,
        }
        world.step(DT, 4)?;
    }
    for (asked, least) in [(40, 40), (60, 60), (999, 60)] {
        let clip = Recording::from_bytes(world.clip(asked).unwrap()?)?;
        clip.verify()?;
        assert!((least..least + 15).contains(&clip.tick_count()) && !clip.is_cut(), "{clip:?}");
        assert_eq!(clip.ticks().last().unwrap().hash, world.hash());
    }
    Ok(())
}

#[test]
fn a_recording_rolls_over_before_its_limit_into_parts_that_each_stand_alone() -> Outcome {
    const LIMIT: usize = 400_000;
    let (mut world, parts) = (level(Vec3::ZERO)?, Arc::new(Mutex::new(Vec::<MemorySink>::new())));
    populate(&mut world, Vec3::ZERO)?;
    let opened = parts.clone();
    let open = move |part: u32| {
        let mut opened = opened.lock().unwrap();
        opened.push(MemorySink::default());
        Ok(opened[part as usize].clone())
    };
    world.record_in_parts(
        open,
        LIMIT as u64,
        JournalOptions::default().with_keyframe_interval(20).with_auto_confirm(true),
    )?;
    world.note("map", "quarry");
    let mut reached = world.hash();
    (0..600).try_for_each(|_| world.step(DT, 4))?;
    world.finish_recording()?;

    let (parts, mut ticks) = (parts.lock().unwrap(), 0);
    for bytes in parts.iter().map(MemorySink::bytes) {
        assert!(bytes.len() <= LIMIT);
        let part = Recording::from_bytes(bytes)?;
        part.verify()?;
        assert!(!part.is_cut() && part.notes()["map"] == "quarry");
        assert_eq!(part.keyframes().next().unwrap().checkpoint().hash, reached);
        (reached, ticks) = (part.ticks().last().map_or(reached, |last| last.hash), ticks + part.tick_count());
    }
    assert!(parts.len() >= 3, "{}", parts.len());
    assert_eq!((reached, ticks), (world.hash(), 600));
    Ok(())
}

#[test]
fn a_sink_that_fails_is_noticed_in_the_same_tick() -> Outcome {
    struct Disk(Arc<Mutex<bool>>);
    impl Write for Disk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if *self.0.lock().unwrap() { Err(io::ErrorKind::StorageFull.into()) } else { Ok(bytes.len()) }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (mut world, is_full) = (World::default(), Arc::new(Mutex::new(false)));
    world.record(Disk(is_full.clone()), JournalOptions::default().with_auto_confirm(true))?;
    for fails in [false, true] {
        *is_full.lock().unwrap() = fails;
        world.step(DT, 4)?;
        assert_eq!(world.recording_error().is_some(), fails);
    }
    Ok(())
}
