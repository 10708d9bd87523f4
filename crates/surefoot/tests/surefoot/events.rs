//! What a world tells its host: sensor events, contact events and debug lines.

use std::collections::{BTreeMap, BTreeSet};

use surefoot::SensorPhase::{Enter, Exit};
use surefoot::{Aabb, Body, ContactPhase, DebugKind, DebugOptions};

use crate::hero::*;

/// A sensor that spans 2 m from `x`.
fn gate(x: f64) -> BodyDef {
    made(fixed([x, 0.0, -5.0], [x + 2.0, 3.0, 5.0]), |it| it.with_sensor(true))
}

/// Takes a step, and gives each sensor event's phase, sensor and visitor.
fn sensed(yard: &mut Yard) -> Vec<(SensorPhase, BodyId, BodyId)> {
    yard.steps(1);
    yard.world.sensor_events().iter().map(|event| (event.phase, event.sensor_body, event.visitor)).collect()
}

#[test]
fn a_sensor_reports_and_does_not_block() {
    anywhere(|yard| {
        let mut yard = yard().floored().with(gate(2.01));
        let (mut hero, mut log) = (yard.hero([0.0, REST, 0.0]).walking([3.0, 0.0, 0.0]), Vec::new());
        for tick in 0..120 {
            yard.stride(&mut hero);
            log.extend(sensed(&mut yard).into_iter().map(|(phase, ..)| (tick, phase)));
        }
        assert_eq!(log, [(32, Enter), (88, Exit)]);
        assert_near(yard.place_of(hero).x, 6.0, 1e-6);
        Ok(())
    });
}

#[test]
fn a_move_right_through_enters_and_leaves_and_a_teleport_does_neither() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let (gate, hero) = (yard.add(gate(2.0)), yard.hero([0.0, REST, 0.0]));
        let body = yard.world.character_body(hero.id)?;
        yard.shift(hero, [10.0, 0.0, 0.0]);
        let unreported = Snapshot::from_bytes(&yard.world.to_bytes().unwrap()).unwrap();
        assert_eq!(sensed(&mut yard), [(Enter, gate, body), (Exit, gate, body)]);

        yard.world.restore(&unreported);
        assert_eq!(yard.world.sensor_events(), []);
        assert_eq!(sensed(&mut yard), [(Enter, gate, body), (Exit, gate, body)]);

        for (x, events) in [(0.0, vec![]), (3.0, vec![(Enter, gate, body)]), (9.0, vec![(Exit, gate, body)])]
        {
            yard.world.teleport_character(hero.id, yard.placed([x, REST, 0.0]))?;
            assert_eq!(sensed(&mut yard), events);
        }
        Ok(())
    });
}

#[test]
fn a_move_crosses_the_sensors_on_its_path_and_not_those_on_the_short_cut() {
    anywhere(|yard| {
        let mut yard = yard().floored().with(fixed([3.0, 0.0, -20.0], [4.0, 3.0, 20.0]));
        let post = |x, z| made(fixed([x, 0.0, z], [x + 0.1, 3.0, z + 0.1]), |it| it.with_sensor(true));
        let (on_path, _) = (yard.add(post(2.5, 3.0)), yard.add(post(1.0, 4.0)));
        let hero = yard.hero([0.0, REST, 0.0]);
        let body = yard.world.character_body(hero.id)?;
        yard.shift(hero, [10.0, 0.0, 10.0]);
        assert_eq!(sensed(&mut yard), [(Enter, on_path, body), (Exit, on_path, body)]);
        Ok(())
    });
}

#[test]
fn a_character_that_appears_in_a_sensor_and_walks_out_at_once_enters_and_leaves() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let (gate, hero) = (yard.add(gate(2.0)), yard.hero([3.9, REST, 0.0]));
        let body = yard.world.character_body(hero.id)?;
        yard.shift(hero, [3.0, 0.0, 0.0]);
        assert_eq!(sensed(&mut yard), [(Enter, gate, body), (Exit, gate, body)]);
        Ok(())
    });
}

#[test]
fn a_body_stays_inside_while_it_sleeps_and_leaves_when_either_is_gone() {
    type Parting = fn(&mut World, BodyId, BodyId) -> Result<()>;
    let partings: [Parting; 5] = [
        |world, gate, _| world.destroy_body(gate),
        |world, _, visitor| world.destroy_body(visitor),
        |world, gate, _| world.change_body(gate, BodyChange::Enabled(false)),
        |world, _, visitor| world.change_body(visitor, BodyChange::Enabled(false)),
        |world, gate, _| world.teleport_body(gate, Pose::at([0.0, 50.0, 0.0])),
    ];
    anywhere(|yard| {
        let mut yard = yard().floored();
        let (gate, visitor) = (yard.add(gate(2.0)), yard.add(ball(0.3, 1.0).at([3.0, 4.0, 0.0])));
        assert_eq!(Vec::from_iter((0..200).flat_map(|_| sensed(&mut yard))), [(Enter, gate, visitor)]);
        assert!(yard.world.body(visitor)?.is_sleeping());
        assert!(yard.world.sensor_visitors(yard.collider_of(gate)).eq([visitor]));

        let inside = yard.world.snapshot();
        for part in partings {
            yard.world.restore(&inside);
            part(&mut yard.world, gate, visitor)?;
            assert_eq!(sensed(&mut yard), [(Exit, gate, visitor)]);
            assert_eq!(sensed(&mut yard), []);
        }
        Ok(())
    });
}

#[test]
fn a_new_sensor_finds_who_is_there_and_a_destroyed_character_leaves() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let (sleeper, hero) = (yard.add(ball(0.3, 1.0).at([3.0, 0.3, 2.0])), yard.hero([3.0, REST, 0.0]));
        let body = yard.world.character_body(hero.id)?;
        yard.steps(120);
        yard.add(made(gate(2.0), |it| it.with_mask(2)));
        let gate = yard.add(gate(2.0));
        assert_eq!(sensed(&mut yard), [(Enter, gate, sleeper), (Enter, gate, body)]);
        yard.world.destroy_character(hero.id)?;
        assert_eq!(sensed(&mut yard), [(Exit, gate, body)]);
        Ok(())
    });
}

#[test]
fn sensor_events_come_by_sensor_and_visitor_whoever_moved_first() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let gates = [6.0, 2.0].map(|x| yard.add(gate(x)));
        let heroes = [0.0, 2.0].map(|z| yard.hero([0.0, REST, z]));
        heroes.iter().rev().for_each(|&hero| _ = yard.shift(hero, [10.0, 0.0, 0.0]));
        let bodies = heroes.map(|hero| yard.world.character_body(hero.id).unwrap());
        let expected = gates.map(|gate| bodies.map(|body| [(Enter, gate, body), (Exit, gate, body)]));
        assert_eq!(sensed(&mut yard), expected.as_flattened().as_flattened());
        Ok(())
    });
}

#[test]
fn sensors_agree_with_a_search_of_every_pair_through_edits_and_reloads() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut world = World::default();
    let (shell, core) = (ColliderDef::new(Shape::sphere(1.0)?).with_sensor(true), Shape::sphere(0.3)?);
    let (mut bodies, mut before, mut changes) = (Vec::new(), BTreeSet::new(), 0);
    for tick in 0..300 {
        for _ in 0..random.u32(0..4) {
            let place = [(); 3].map(|()| 3.0 * random.f64());
            // Each is both a sensor and a visitor.
            let def = BodyDef::kinematic().at(place).with_collider(shell.clone()).with_shape(core.clone());
            match random.usize(0..24) {
                index if index >= bodies.len() => bodies.push(world.create_body(def)?),
                index if index % 4 == 0 => world.destroy_body(bodies.swap_remove(index))?,
                index => world.teleport_body(bodies[index], Pose::at(place))?,
            }
        }
        if tick % 7 == 0 {
            world.restore(&Snapshot::from_bytes(&world.to_bytes().unwrap()).unwrap());
        }
        world.step(1.0 / 60.0, 4)?;

        let mut now = BTreeSet::new();
        for (id, body) in world.bodies() {
            let is_inside = |other: &Body| (other.position() - body.position()).length() < 1.3;
            let inside = world.bodies().filter(|&(other_id, other)| other_id != id && is_inside(other));
            let inside = BTreeSet::from_iter(inside.map(|(other_id, _)| other_id));
            assert_eq!(BTreeSet::from_iter(world.sensor_visitors(body.colliders()[0])), inside);
            now.extend(inside.into_iter().map(|visitor| (id, visitor)));
        }
        for (phase, pairs) in [(Enter, &now - &before), (Exit, &before - &now)] {
            let events = world.sensor_events().iter().filter(|event| event.phase == phase);
            let mut told = Vec::from_iter(events.map(|event| (event.sensor_body, event.visitor)));
            told.sort_unstable();
            assert_eq!(told, Vec::from_iter(pairs), "tick {tick}");
            changes += told.len();
        }
        before = now;
    }
    assert!(changes > 1000, "only {changes} events");
    Ok(())
}

#[test]
fn a_snapshot_does_not_copy_the_sleepers_in_a_sensor() -> Result<()> {
    let bytes_of_a_saved_step = |sensor_height: f64| -> Result<u64> {
        let mut world = World::default();
        world.create_body(fixed([-1.0, -1.0, -1.0], [40.0, 0.0, 40.0]))?;
        let sensor = fixed([-1.0, sensor_height, -1.0], [40.0, 9.0, 40.0]);
        world.create_body(made(sensor, |it| it.with_sensor(true)))?;
        for index in 0..400 {
            let place = [f64::from(index % 20), 0.3, f64::from(index / 20)];
            world.create_body(ball(0.3, 1.0).at(place).with_can_sleep(index > 0))?;
        }
        (0..90).try_for_each(|_| world.step(1.0 / 60.0, 4))?;
        let saved_step = || {
            let _saved = world.snapshot();
            world.step(1.0 / 60.0, 4).unwrap();
        };
        Ok(allocation_counter::measure(saved_step).bytes_total)
    };
    assert_eq!(bytes_of_a_saved_step(0.0)?, bytes_of_a_saved_step(5.0)?);
    Ok(())
}

#[test]
fn a_contact_with_a_character_begins_with_its_impulse_and_ends() {
    anywhere(|yard| {
        let mut yard = yard().weightless();
        let bouncy = made(ball(0.2, 2.0), |it| it.with_restitution(1.0));
        let (ball, hero) =
            (yard.add(bouncy.at([-2.0, 0.0, 0.0]).with_velocity([5.0, 0.0, 0.0])), yard.hero([0.0; 3]));
        let mut events = Vec::new();
        for _ in 0..60 {
            yard.steps(1);
            events.extend_from_slice(yard.world.contact_events());
        }
        assert!(events.iter().map(|event| event.phase).eq([ContactPhase::Began, ContactPhase::Ended]));
        assert!(
            [ball, yard.world.character_body(hero.id)?].iter().all(|body| events[0].bodies.contains(body))
        );
        assert_near(events[0].impulse, 20.0, 0.2);
        assert_at(yard.frame.to_local(events[0].point), [-0.4, 0.0, 0.0], 0.1);
        Ok(())
    });
}

#[test]
fn debug_lines_show_each_kind_of_thing_where_it_is() {
    anywhere(|yard| {
        let mut yard = yard().floored().with(gate(20.0)).with(deck().at([0.0, 9.0, 0.0]));
        yard.add(ball(0.3, 1.0).at([5.0, 0.3, 0.0]));
        let restless = yard.add(ball(0.3, 1.0).at([-5.0, 0.3, 0.0]).with_can_sleep(false));
        yard.world.create_joint(JointDef::distance(
            restless,
            yard.placed([-5.0, 0.3, 0.0]),
            yard.placed([-5.0, 0.3, 2.0]),
        ))?;
        let mut hero = yard.hero([0.0, REST, 0.0]);
        yard.run(&mut hero, 120);

        let bounds_of = |kind, options| {
            let lines = yard.world.debug_lines(options).into_iter().filter(|line| line.kind == kind);
            Aabb::of_points(lines.flat_map(|line| [line.from, line.to]).map(|end| yard.frame.to_local(end)))
        };
        for (kind, center) in [
            (DebugKind::Static, [0.0, -0.5, 0.0]),
            (DebugKind::Kinematic, [0.0, 9.0, 0.0]),
            (DebugKind::Sensor, [21.0, 1.5, 0.0]),
            (DebugKind::Asleep, [5.0, 0.3, 0.0]),
            (DebugKind::Awake, [-5.0, 0.3, 0.0]),
            (DebugKind::Character, [0.0, REST, 0.0]),
            (DebugKind::Ground, [0.0, 0.15, 0.0]),
        ] {
            assert_at(bounds_of(kind, DebugOptions::default()).center(), center, 0.01);
        }
        assert_near(bounds_of(DebugKind::Contact, DebugOptions::default()).min.x, -5.0, 0.01);
        assert_near(bounds_of(DebugKind::Constraint, DebugOptions::default()).max.z, 2.0, 0.01);

        let nearby =
            DebugOptions::default().with_region(Aabb::around(yard.placed(Vec3::Y), Vec3::splat(2.0)));
        assert_eq!(bounds_of(DebugKind::Sensor, nearby), Aabb::EMPTY);
        assert_near(bounds_of(DebugKind::Character, nearby).max.y, REST + 0.9, 0.01);
        assert_eq!(bounds_of(DebugKind::Character, nearby.with_shapes(false)), Aabb::EMPTY);
        Ok(())
    });
}

fn voxel_world(edits: impl IntoIterator<Item = VoxelEdit>) -> Result<World> {
    let (mut world, mut grid) = (World::default(), VoxelGrid::new(1.0)?);
    edits.into_iter().try_for_each(|edit| grid.edit(&edit).map(drop))?;
    world.create_body(BodyDef::fixed().with_shape(Shape::voxels(grid)))?;
    Ok(world)
}

#[test]
fn voxels_are_outlined_by_each_edge_on_their_surface_once() -> Result<()> {
    // Every way of filling 2 × 2 × 2 cells, across the corner of eight chunks.
    let cell = |bits: u32| [0, 1, 2].map(|axis| (bits >> axis & 1) as i32 - 1);
    for filling in 0..256 {
        let cells = (0..8).filter(|bits| filling >> bits & 1 == 1).map(cell);
        let mut touching = BTreeMap::<_, u32>::new();
        for solid in cells.clone() {
            let corner = |bits: u32| [0, 1, 2].map(|axis| solid[axis] + cell(bits)[axis] + 1);
            let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [corner(from), corner(from | bit)]));
            edges.filter(|[from, to]| from != to).for_each(|edge| *touching.entry(edge).or_default() += 1);
        }
        touching.retain(|_, cells| *cells < 4);

        let world = voxel_world(cells.map(|cell| VoxelEdit::Cell(cell, Voxel::Solid(0))))?;
        let lines = world.debug_lines(DebugOptions::default()).into_iter();
        let mut drawn = Vec::from_iter(
            lines.map(|line| [line.from, line.to].map(|end| end.to_array().map(|at| at as i32))),
        );
        drawn.sort_unstable();
        assert_eq!(drawn, Vec::from_iter(touching.into_keys()), "filling {filling:08b}");
    }
    Ok(())
}

#[test]
fn the_debug_lines_of_a_large_voxel_world_take_no_memory_one_by_one_and_little_in_a_region() -> Result<()> {
    let world = voxel_world([VoxelEdit::Box([0; 3], [199, 7, 199], Voxel::Solid(0))])?;
    let mut count = 0;
    let memory =
        allocation_counter::measure(|| world.for_each_debug_line(DebugOptions::default(), |_| count += 1));
    // A closed surface of squares has twice as many edges as squares.
    assert_eq!((count, memory.bytes_total), (2 * (2 * 200 * 200 + 4 * 200 * 8), 0));

    let world = voxel_world([VoxelEdit::Box([0; 3], [2047, 15, 2047], Voxel::Solid(0))])?;
    let near = Aabb::around(Vec3::new(900.5, 16.0, 900.5), Vec3::splat(5.0));
    assert_eq!(world.debug_lines(DebugOptions::default().with_region(near)).len(), 2 * 10 * 11);
    Ok(())
}
