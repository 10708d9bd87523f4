use surefoot::Aabb;

use super::*;
use crate::chaos::{cases, with_seed};

/// Spawns, removes, reshapes, joins and digs. Some of it is refused, which is of no account.
fn meddle(world: &mut World, origin: Vec3, random: &mut Rng) -> Result<()> {
    let (key, place) =
        (random.u64(CRATES), origin + Vec3::new(20.0 * random.f64(), 3.0, 10.0 + 5.0 * random.f64()));
    let [quarry, other] = [QUARRY, random.u64(CRATES)].map(|key| world.find_body(key));
    let quarry = world.body(quarry.unwrap())?.colliders()[0];
    let Some(id) = world.find_body(key) else {
        return world.create_body(cube(place)?.with_key(key)).map(drop);
    };
    let cell = [random.i32(-20..60), random.i32(0..2), random.i32(0..20)];
    match (random.u32(0..10), other) {
        (0, _) => world.destroy_body(id),
        (1, _) => {
            let rock = Shape::hull((0..30).map(|_| [(); 3].map(|()| random.f64() - 0.5)))?;
            world.replace_collider(world.body(id)?.colliders()[0], rock)
        }
        (2, Some(other)) => {
            let ends = [world.body(id)?.position(), world.body(other)?.position()];
            world
                .create_joint(JointDef::distance(id, ends[0], ends[1]).with_other(other).with_key(key))
                .map(drop)
        }
        (3, _) => world.find_joint(key).map_or(Ok(()), |joint| world.destroy_joint(joint)),
        (4, _) => world.edit_voxels(quarry, VoxelEdit::Cell(cell, Voxel::Solid(random.u16(..)))),
        (5, _) => world.edit_voxels(quarry, VoxelEdit::Chunk([random.i32(0..3), 0, 0], Default::default())),
        (6, Some(other)) => world.set_ignored(id, [other]),
        (7, _) => world.change_body(id, BodyChange::Enabled(random.bool())),
        (8, _) => world.find_body(WALL).map_or(Ok(()), |wall| world.destroy_body(wall)),
        _ => world.apply_impulse(id, [0.0, 30.0, 0.0]),
    }
}

fn weather_a_storm(origin: Vec3, mut random: Rng) -> Outcome {
    let mut world = level(origin)?;
    let mut link = Link::new(&world)?;
    populate(&mut world, origin)?;
    let mut down = Storm { random: random.fork(), flying: Vec::new() };
    let mut up = Storm { random: random.fork(), flying: Vec::new() };
    let mut history = History::new(16);
    for tick in 0..420 {
        let range = if tick < 300 && tick % 60 < 8 { 6.0 } else { 1e3 };
        if tick < 300 {
            _ = meddle(&mut world, origin, &mut random);
            for key in [HERO, FLOATER, BOULDER] {
                let input =
                    ControllerInput::new([random.f64(), 0.0, random.f64() - 0.5]).with_jump(tick % 50 < 9);
                world.set_input(world.find_body(key).unwrap(), input)?;
            }
            world.step(DT, 4)?;
            history.save(&world);
        }
        let message = link.message(&world, Sight::around(origin).within(range))?;
        assert!(message.len() <= 1200, "{}", message.len());
        for message in down.pass(message) {
            let client = link.replica.receive(&message).map(|_| link.replica.confirmed())?;
            if let Some((id, server)) = client.find_character(HERO).zip(history.get(client.tick()).ok()) {
                assert_eq!(client.character(id)?.position(), body(server, HERO).position());
                assert_eq!(client.controller(id)?, server.controller(server.find_character(HERO).unwrap())?);
            }
        }
        up.pass(link.replica.ack()).into_iter().for_each(|ack| link.stream.acknowledge(ack));
    }

    let client = link.replica.confirmed();
    assert_eq!((client.tick(), keys(client)), (world.tick(), keys(&world)));
    keys(&world).into_iter().for_each(|key| assert_within_the_quantum(&world, client, key));
    let own = |view: &View| view.object_state(view.find_body(HERO).unwrap()).unwrap().without_ids();
    assert_eq!(own(client), own(&world));
    let ties = |view: &View| {
        let key = |id| view.body(id).unwrap().key();
        let joints = view
            .dynamics()
            .joints()
            .map(|(_, it)| (it.def().key, key(it.def().body), it.def().other.map(key)));
        let ignored = view.bodies().flat_map(|(id, _)| {
            view.ignored(id).unwrap().iter().map(move |&it| (None, key(id), Some(key(it))))
        });
        std::collections::BTreeSet::from_iter(joints.chain(ignored))
    };
    assert_eq!(ties(client), ties(&world));
    Ok(())
}

#[test]
fn under_loss_repeats_and_reordering_a_client_ends_up_with_the_servers_world() {
    for seed in cases("SUREFOOT_STORMS", 12) {
        with_seed(seed, |random| weather_a_storm(Vec3::splat((seed % 2) as f64 * 1e8), random).unwrap());
    }
}

#[test]
fn what_a_client_may_not_see_has_no_bearing_on_its_bytes() -> Outcome {
    let hidden = |key: u64, _: &Aabb| key < 1000;
    let sight = Sight::around(Vec3::ZERO).within(40.0).with_predicate(&hidden);
    let (mut plain, mut haunted) = (level(Vec3::ZERO)?, level(Vec3::ZERO)?);
    let mut links = [Link::new(&plain)?, Link::new(&haunted)?];
    // They come first, so that all else has other ids.
    let near = haunted.create_body(cube(Vec3::new(-5.0, 3.0, 12.0))?.with_key(1000))?;
    let far = haunted.create_body(cube(Vec3::new(90.0, 3.0, 0.0))?.with_key(9))?;
    haunted.create_joint(JointDef::ball(near, [-5.0, 4.0, 13.0]).with_key(9))?;
    for world in [&mut plain, &mut haunted] {
        populate(world, Vec3::ZERO)?;
        let rider = CharacterDef::default().at([-10.0, 1.52, 0.0]).with_key(8);
        world.create_walker(rider)?;
    }
    haunted.set_ignored(haunted.find_body(HERO).unwrap(), [near, far])?;
    links.iter_mut().for_each(|link| link.stream.set_own([HERO, FLOATER, 8]));
    for tick in 0..120 {
        let place = Vec3::new(100.0, 1.0, f64::from(tick));
        haunted.create_walker(CharacterDef::default().at(place).with_key(100 + tick as u64))?;
        let quarry = body(&haunted, QUARRY).colliders()[0];
        haunted.edit_voxels(quarry, VoxelEdit::Cell([200 + tick, 0, 0], Voxel::Solid(3)))?;
        assert_eq!(links[0].tick(&mut plain, sight)?, links[1].tick(&mut haunted, sight)?, "tick {tick}");
    }
    assert_eq!(keys(links[1].replica.confirmed()), keys(&plain));
    Ok(())
}

#[test]
fn the_level_and_what_sleeps_cost_nothing() -> Outcome {
    let (mut world, sight) = (level(Vec3::ZERO)?, Sight::around(Vec3::ZERO));
    let mut link = Link::new(&world)?;
    link.tick(&mut world, sight)?;
    let empty = link.tick(&mut world, sight)?.len();
    assert_eq!(empty, 10);
    world.create_walker(CharacterDef::default().at([0.0, 1.0, -5.0]).with_key(HERO))?;
    CRATES.clone().try_for_each(|key| {
        world.create_body(cube(Vec3::new(key as f64, 0.5, 0.0))?.with_key(key)).map(drop)
    })?;
    (0..120).try_for_each(|_| link.tick(&mut world, sight).map(drop))?;
    assert_eq!(link.tick(&mut world, sight)?.len(), empty);

    world.edit_voxels(body(&world, QUARRY).colliders()[0], VoxelEdit::Cell([3, 1, 3], Voxel::Empty))?;
    assert!(link.tick(&mut world, sight)?.len() < 300);
    assert_eq!(
        [[3, 1, 3], [30, 1, 3]].map(|cell| voxel(link.replica.confirmed(), cell)),
        [Voxel::Empty, Voxel::Solid(1)]
    );
    Ok(())
}

#[test]
fn a_full_message_starves_nothing_and_serves_the_near_more_often() -> Outcome {
    let (mut world, sight) = (World::default(), Sight::around(Vec3::ZERO));
    let mut link = Link::new(&world)?;
    link.stream.set_budget(640)?;
    for key in 100..400 {
        let drifter = BodyDef::kinematic().at([key as f64 - 100.0, 0.0, 0.0]).with_velocity([0.0, 0.1, 0.0]);
        world.create_body(drifter.with_shape(Shape::sphere(0.1)?).with_key(key))?;
    }
    let hills = Shape::height_field(1.0, 30, (0..900).map(|index| f64::from(index % 7) / 7.0))?;
    world.create_body(BodyDef::fixed().at([900.0, 0.0, 0.0]).with_shape(hills).with_key(9))?;
    let (mut updates, mut heights) = ([0; 2], [0.0; 2]);
    for tick in 0..400 {
        assert!(link.tick(&mut world, sight)?.len() <= 640);
        for (end, key) in [100, 399].into_iter().enumerate().filter(|_| tick >= 200) {
            let height = body(link.replica.confirmed(), key).position().y;
            updates[end] += u32::from(std::mem::replace(&mut heights[end], height) != height);
        }
    }
    assert!(updates[1] >= 40 && updates[0] > updates[1], "{updates:?}");
    assert_within_the_quantum(&world, link.replica.confirmed(), 9);
    assert_eq!(
        link.stream.set_budget(100).unwrap_err().to_string(),
        "budget is 100, but must be from 640 to 65535"
    );
    Ok(())
}

#[test]
fn a_client_predicts_the_servers_bits_and_reads_how_far_a_correction_moved_it() -> Outcome {
    const LEAD: u64 = 8;
    let play = |world: &mut World| {
        let input = ControllerInput::new([-2.0, 0.0, -1.5]).with_jump(world.tick() % 70 < 20);
        world.find_character(HERO).map_or(Ok(()), |id| world.set_input(id, input))?;
        world.step(DT, 4)
    };
    let mut world = level(Vec3::ZERO)?;
    let mut link = Link::new(&world)?;
    populate(&mut world, Vec3::ZERO)?;
    let mut foreseen = std::collections::BTreeMap::new();
    for tick in 0..200 {
        let hero = world.find_character(HERO).unwrap();
        if tick == 150 {
            let mut state = *world.character(hero)?.state();
            state.position.z += 0.5;
            world.set_character_state(hero, state)?;
        }
        play(&mut world)?;
        let message = link.message(&world, Sight::around(Vec3::ZERO))?;
        link.replica.receive(&message)?;
        link.stream.acknowledge(link.replica.ack());
        link.replica.predict(world.tick() + LEAD, play)?;
        foreseen.insert(world.tick() + LEAD, body(link.replica.predicted(), HERO).position());
        if (LEAD..150).contains(&tick) {
            assert_eq!(foreseen[&world.tick()], body(&world, HERO).position());
        }
        assert_near(link.replica.jump(HERO).z, if tick == 150 { 0.5 } else { 0.0 }, 1e-9);
    }
    Ok(())
}

#[test]
fn what_starts_to_move_is_drawn_where_it_stood_until_then() -> Outcome {
    let (mut world, sight) = (World::default(), Sight::around(Vec3::ZERO));
    let mut link = Link::new(&world)?;
    let lift = world.create_body(BodyDef::kinematic().with_shape(Shape::sphere(1.0)?).with_key(FERRY))?;
    for tick in 0..103 {
        world.set_velocity(lift, [0.0, if tick < 100 { 0.0 } else { 6.0 }, 0.0])?;
        link.tick(&mut world, sight)?;
    }
    for (time, height) in [(50.0, 0.0), (100.0, 0.0), (100.5, 0.05), (102.25, 0.225), (200.0, 0.3)] {
        assert_near(link.replica.drawn(FERRY, time).unwrap().pose.position.y, height, 1e-9);
    }
    Ok(())
}
