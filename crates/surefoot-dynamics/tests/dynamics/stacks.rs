use surefoot_dynamics::{BodyChange, Locks};
use surefoot_math::{Quat, Vec3};

use crate::fixture::*;

#[test]
fn a_stack_of_ten_stands() {
    for block in [cube(0.5), hull_box([0.5; 3])] {
        everywhere(|lab| {
            let mut lab = lab.with_floor();
            let place = |level: i32| [if level % 2 == 0 { 0.02 } else { -0.02 }, f64::from(level) + 0.5, 0.0];
            let stack: Vec<_> = (0..10).map(|level| lab.add(dynamic(block.clone(), place(level)))).collect();
            lab.run(600);
            near_point(lab.position(stack[9]), place(9), 0.03);
            assert!(lab.dynamics.awake_bodies().is_empty());
        });
    }
}

#[test]
fn a_pyramid_of_twenty_rows_stands_and_sleeps() {
    let mut lab = Lab::floored();
    let rows = (0..20).flat_map(|row| (0..20 - row).map(move |column| (f64::from(row), f64::from(column))));
    let places: Vec<Vec3> =
        rows.map(|(row, column)| Vec3::new(column + 0.5 * row - 10.0, row + 0.5, 0.0)).collect();
    let blocks: Vec<_> = places.iter().map(|&place| lab.add(dynamic(cube(0.5), place))).collect();
    lab.run(180);
    assert!(lab.dynamics.awake_bodies().is_empty());
    blocks.iter().zip(places).for_each(|(&block, place)| near_point(lab.position(block), place, 0.04));
}

#[test]
fn a_box_rests_on_one_a_hundredth_of_its_mass() {
    everywhere(|lab| {
        let mut lab = lab.with_floor();
        let light = lab.add(dynamic(cube(0.5), [0.0, 0.5, 0.0]).with_mass(1.0));
        let heavy = lab.add(dynamic(cube(0.5), [0.05, 1.5, 0.0]).with_mass(100.0));
        lab.run(300);
        near_point(lab.position(light), [0.0, 0.5, 0.0], 0.02);
        near_point(lab.position(heavy), [0.05, 1.5, 0.0], 0.04);
        assert!(lab.body(heavy).is_sleeping());
    });
}

#[test]
fn a_touch_wakes_a_whole_island_and_no_other() {
    let mut lab = Lab::floored();
    let [low, high, apart] =
        [[0.0, 0.5, 0.0], [0.0, 1.5, 0.0], [0.0, 0.5, 1.1]].map(|at| lab.add(dynamic(cube(0.5), at)));
    lab.run(60);
    assert!(lab.dynamics.awake_bodies().is_empty());
    lab.add(dynamic(sphere(0.2), [-2.0, 0.2, 0.0]).with_velocity([5.0, 0.0, 0.0]));
    lab.run(25);
    assert_eq!([low, high, apart].map(|id| lab.body(id).is_sleeping()), [false, false, true]);
}

#[test]
fn a_body_put_to_sleep_hangs_until_it_is_woken() {
    let mut lab = Lab::default();
    let body = lab.add(dynamic(cube(0.5), Vec3::ZERO).with_velocity(Vec3::X));
    lab.change(body, BodyChange::Sleep);
    lab.run(10);
    assert_eq!(lab.position(body), Vec3::ZERO);
    lab.dynamics.set_gravity([0.0, 1.0, 0.0]).unwrap();
    lab.run(60);
    near_point(lab.velocity(body), Vec3::Y, 1e-12);
}

#[test]
fn a_crate_is_not_driven_through_a_thin_wall() {
    everywhere(|lab| {
        let mut lab = lab.with_floor();
        lab.add(fixed(mesh_box([0.05, 1.5, 5.0]), [4.05, 1.5, 0.0]));
        let crate_ =
            lab.add(dynamic(cuboid([0.5, 0.5, 2.0]).with_friction(0.2), [1.5, 0.5, 0.0]).with_mass(10.0));
        let reached = lab.watch(400, |lab| {
            let impulse = lab.frame.rotation * Vec3::X * 10.0 * (3.0 - lab.velocity(crate_).x);
            lab.change(crate_, BodyChange::Impulse { impulse, point: None });
            lab.position(crate_).x
        });
        near(greatest(reached), 3.5, 0.005);
    });
}

#[test]
fn a_heap_of_every_shape_stays_in_its_bin_and_sleeps() {
    for (dt, substeps, ticks) in [(DT, 4, 1200), (1.0 / 30.0, 4, 600), (DT, 2, 1200)] {
        let mut lab = Lab::default();
        lab.add(fixed(mesh_box([2.0, 20.0, 2.0]), [0.0, 20.0, 0.0]));
        let heap: Vec<_> = (0..60_u8)
            .zip(convex_shapes().into_iter().cycle())
            .map(|(index, shape)| {
                let place = [
                    f64::from(index % 2) * 1.6 - 0.8,
                    1.0 + 0.4 * f64::from(index),
                    f64::from(index / 2 % 2) * 1.6 - 0.8,
                ];
                let turn = Quat::from_axis_angle([1.0, 2.0, 3.0], f64::from(index));
                lab.add(dynamic(shape, place).with_rotation(turn).with_angular_damping(0.5))
            })
            .collect();
        for _ in 0..ticks {
            lab.dynamics.step(&mut lab.colliders, &mut lab.workspace, dt, substeps).unwrap();
        }
        for place in heap.iter().map(|&body| lab.position(body)) {
            assert!(place.x.abs() < 1.62 && place.z.abs() < 1.62 && place.y > 0.38, "{place}");
        }
        assert!(lab.dynamics.awake_bodies().is_empty(), "{substeps} substeps in {dt} s");
    }
}

#[test]
fn a_quiet_body_wakes_a_neighbour_that_was_put_to_sleep() {
    let mut lab = Lab::floored();
    let low = lab.add(dynamic(cube(0.5), [0.0, 0.5, 0.0]));
    lab.add(dynamic(cube(0.5), [0.0, 1.5, 0.0]).with_can_sleep(false));
    lab.run(60);
    lab.events.clear();
    lab.change(low, BodyChange::Sleep);
    lab.run(1);
    assert!(!lab.body(low).is_sleeping() && lab.events.is_empty());
}

#[test]
fn bodies_that_creep_together_still_meet() {
    let mut lab = Lab::default().weightless();
    let creeping =
        |x: f64| dynamic(cube(0.5), [x, 0.0, 0.0]).with_velocity([-0.05 * x, 0.0, 0.0]).with_can_sleep(false);
    let [left, right] = [-0.6, 0.6].map(|x| lab.add(creeping(x)));
    let overlap = greatest(lab.watch(400, |lab| 1.0 - lab.position(left).distance(lab.position(right))));
    near(overlap, 0.0, 1e-4);
}

#[test]
fn a_column_of_twenty_stands_awake() {
    let mut lab = Lab::floored();
    let place = |level: i32| [0.01 * f64::from(level % 2), f64::from(level) + 0.5, 0.0];
    let column: Vec<_> =
        (0..20).map(|level| lab.add(dynamic(cube(0.5), place(level)).with_can_sleep(false))).collect();
    lab.run(3600);
    near_point(lab.position(column[19]), place(19), 0.08);
    near_point(lab.velocity(column[19]), Vec3::ZERO, 0.01);
}

#[test]
fn a_box_dropped_flat_lands_where_it_was_dropped() {
    for (block, floor) in
        [(cube(0.4), cuboid([9.0, 0.5, 9.0])), (hull_box([0.4; 3]), mesh_box([9.0, 0.5, 9.0]))]
    {
        everywhere(|mut lab| {
            lab.add(fixed(floor.clone(), [0.0, -0.5, 0.0]));
            let body = lab.add(dynamic(block.clone(), [0.1, 3.0, 0.2]));
            lab.run(120);
            near_point(lab.position(body), [0.1, 0.4, 0.2], 1e-3);
        });
    }
}

#[test]
fn bodies_made_at_one_point_part_gently() {
    let mut lab = Lab::default().weightless();
    let crowd: Vec<_> = (0..20).map(|_| lab.add(dynamic(sphere(0.4), Vec3::ZERO))).collect();
    let places = lab.watch(60, |lab| Vec::from_iter(crowd.iter().map(|&id| lab.position(id))));
    let moves =
        places.windows(2).flat_map(|ticks| ticks[0].iter().zip(&ticks[1]).map(|(a, b)| a.distance(*b)));
    let fastest = greatest(moves) / DT;
    assert!((0.5..5.0).contains(&fastest), "{fastest}");
}

#[test]
fn a_ball_made_between_leaning_walls_leaves_gently() {
    for (walls, lean) in [(2, 0.05), (2, 0.3), (2, 0.6), (3, 0.1)] {
        let mut lab = Lab::default().weightless();
        for wall in 0..walls {
            let turn = Quat::from_rotation_y(std::f64::consts::TAU * f64::from(wall) / f64::from(walls))
                * Quat::from_rotation_z(-lean);
            lab.add(fixed(cuboid([0.5, 9.0, 9.0]), turn * Vec3::X * 0.75).with_rotation(turn));
        }
        let ball = lab.add(dynamic(sphere(0.4).with_friction(0.0), Vec3::ZERO));
        let fastest = greatest(lab.watch(30, |lab| lab.velocity(ball).length()));
        assert!(fastest < 3.0 && lab.position(ball).y > 0.1, "{walls} walls at {lean}: {fastest} m/s");
    }
}

#[test]
fn a_box_on_the_ground_bears_a_thousand_times_its_mass() {
    for load in [cube(0.4), sphere(0.4)] {
        let mut lab = Lab::floored();
        let light = lab.add(dynamic(cube(0.1), [0.0, 0.1, 0.0]).with_mass(0.05));
        let heavy = lab.add(
            dynamic(load, [0.04, 0.6, 0.0]).with_mass(80.0).with_locks(Locks::ROTATION).with_can_sleep(false),
        );
        lab.run(300);
        near_point(lab.position(light), [0.0, 0.1, 0.0], 0.01);
        near_point(lab.position(heavy), [0.04, 0.6, 0.0], 0.01);
        lab.change(heavy, BodyChange::Mass(Some(1e5)));
        lab.run(60);
        lab.destroy(heavy);
        lab.run(60);
        near_point(lab.position(light), [0.0, 0.1, 0.0], 0.01);
    }
}
