//! A running game does not allocate.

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
