//! A running game does not allocate, and scaled shapes take little memory.

use crate::chaos::busy_world;
use crate::hero::*;

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn moves_steps_saves_and_rewinds_allocate_nothing_once_warm() -> Result<()> {
    let (mut world, mut history) = (busy_world()?, History::new(8));
    let ids = Vec::from_iter(world.characters().map(|(id, _)| id));
    let (start, pushed) = (world.snapshot(), world.find_body(1).unwrap());
    let mut lap = || {
        let mut counts = [0; 5];
        world.restore(&start);
        for tick in 0..120 {
            let stride = Vec3::new(if tick / 30 % 2 == 0 { 0.05 } else { -0.05 }, -0.05, 0.0);
            let row = ConstraintDef::linear(pushed, Vec3::Z).with_force_limit(1.0);
            counts[0] +=
                allocations(|| ids.iter().for_each(|&id| _ = world.move_character(id, stride).unwrap()));
            counts[1] += allocations(|| _ = world.add_step_constraint(row).unwrap());
            counts[2] += allocations(|| world.step(DT, 4).unwrap());
            counts[3] += allocations(|| history.save(&world));
            if tick % 10 == 9 {
                counts[4] += allocations(|| world.restore(history.get(world.tick() - 3).unwrap()));
            }
        }
        counts
    };
    assert_ne!(lap(), [0; 5], "the first lap must show that allocations are counted");
    (0..3).for_each(|_| _ = lap());
    assert_eq!(lap(), [0; 5], "in moves, rows, steps, saves and restores");
    Ok(())
}

/// What 5,000 colliders with scaled copies of a shape add to memory, to a snapshot, and to memory when that is read.
fn cost_of_copies(source: &Shape) -> [i64; 3] {
    let costs = |copies: u32| {
        let (mut world, mut read) = (World::default(), None);
        let memory = allocation_counter::measure(|| {
            let body = world.create_body(BodyDef::new(surefoot::BodyType::Static)).unwrap();
            for index in (0..=copies).map(f64::from) {
                let shape = source.scaled([1.0 + index * 1e-4, -2.0, 0.5]).unwrap();
                let place = [index % 70.0 * 300.0, 0.0, (index / 70.0).floor() * 300.0];
                world.add_collider(body, surefoot::ColliderDef::new(shape).at(place)).unwrap();
            }
            world.step(DT, 4).unwrap();
        });
        let bytes = world.to_bytes().unwrap();
        let reading = allocation_counter::measure(|| read = surefoot::Snapshot::from_bytes(&bytes).ok());
        assert_eq!(read.unwrap().hash(), world.hash());
        [memory.bytes_current, bytes.len() as i64, reading.bytes_current]
    };
    let (one, many) = (costs(0), costs(5000));
    [0, 1, 2].map(|kind| many[kind] - one[kind])
}

#[test]
fn five_thousand_scaled_copies_cost_one_source() -> Result<()> {
    let vertices = (0..51 * 101).map(|index| [index % 51, index % 7, index / 51].map(f64::from));
    let cells = (0..51 * 100).filter(|index| index % 51 != 50);
    let mesh = Shape::mesh(vertices, cells.flat_map(|a| [[a, a + 51, a + 1], [a + 1, a + 51, a + 52]]))?;
    let costs = cost_of_copies(&mesh);
    println!("mesh {costs:?}");
    assert!(costs.iter().all(|&bytes| bytes < 5_000_000), "{costs:?}");

    let dome = (0..100).map(|index| [index % 10, index / 10].map(f64::from));
    let costs = cost_of_copies(&Shape::hull(dome.map(|[x, z]| [x, 0.1 * (x * x + z * z), z]))?);
    println!("hull {costs:?}");
    // The corners alone would take 12 MB.
    assert!(costs[1] < 5_000_000 && costs.iter().all(|&bytes| bytes < 8_000_000), "{costs:?}");
    Ok(())
}
