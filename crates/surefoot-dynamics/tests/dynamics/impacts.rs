//! Fast bodies, bounces and presses.

use surefoot_dynamics::{BodyChange, BodyDef, ContactPhase};
use surefoot_math::{Quat, Vec3};

use crate::fixture::*;

/// How far into a tick something happens.
const PHASES: [f64; 3] = [0.1, 0.45, 0.8];

fn shots() -> impl Iterator<Item = (BodyDef, f64)> {
    let kinds = [sphere(0.1), cube(0.1), hull_box([0.1; 3])].into_iter();
    kinds.flat_map(|shot| [5.0, 40.0, 300.0].map(|speed| (shot.clone(), speed))).flat_map(|(shot, speed)| {
        let start = |phase: f64| [-0.2 - (2.0 + phase) * speed * DT, 0.0, 0.0];
        PHASES.map(|phase| {
            (dynamic(shot.clone(), start(phase)).with_velocity(Vec3::X * speed).with_mass(1.0), speed)
        })
    })
}

#[test]
fn a_miss_by_two_centimetres_is_not_felt() {
    for ((shot, speed), wall) in
        shots().flat_map(|shot| [cube(1.0), mesh_box([1.0; 3])].map(|wall| (shot.clone(), wall)))
    {
        let mut lab = Lab::default().weightless();
        lab.add(fixed(wall, [1.0, -1.121, 0.0]));
        let shot = lab.add(shot);
        lab.run(20);
        assert_eq!(lab.velocity(shot), Vec3::X * speed);
    }
}

#[test]
fn a_thin_board_gets_a_shots_momentum_asleep_or_awake() {
    for ((shot, speed), is_asleep) in shots().flat_map(|shot| [(shot.clone(), false), (shot, true)]) {
        let mut lab = Lab::default().weightless();
        let (shot, board) =
            (lab.add(shot), lab.add(dynamic(cuboid([0.01, 1.0, 1.0]), Vec3::ZERO).with_mass(4.0)));
        if is_asleep {
            lab.change(board, BodyChange::Sleep);
        }
        lab.run(20);
        assert!(lab.position(shot).x < lab.position(board).x);
        near(lab.velocity(board).x, speed / 5.0, 0.02 * speed);
    }
}

#[test]
fn an_event_tells_where_a_shot_will_hit() {
    for (shot, speed) in shots() {
        let mut lab = Lab::default().weightless();
        lab.add(fixed(mesh_box([0.01, 1.0, 2.0]), [0.01, 0.5, 0.0]));
        lab.add(shot);
        lab.run(20);
        assert_eq!(lab.events[0].phase, ContactPhase::Began);
        near_point(lab.events[0].point, Vec3::ZERO, 0.01);
        near(lab.events[0].impulse, speed, 0.02 * speed);
    }
}

#[test]
fn a_fast_thin_wall_sweeps_up_a_body_at_rest() {
    for phase in PHASES {
        let mut lab = Lab::default().weightless();
        let wall = BodyDef::kinematic().at([-2.0 - phase, 0.0, 0.0]).with_collider(cuboid([0.01, 2.0, 2.0]));
        let (wall, ball) =
            (lab.add(wall.with_velocity(Vec3::X * 60.0)), lab.add(dynamic(sphere(0.1), Vec3::ZERO)));
        lab.change(ball, BodyChange::Sleep);
        lab.run(20);
        near(lab.position(ball).x - lab.position(wall).x, 0.11, 0.02);
    }
}

#[test]
fn a_whirling_rod_hits_a_thin_post() {
    for phase in PHASES {
        let mut lab = Lab::default().weightless();
        lab.add(fixed(cuboid([0.01, 1.0, 0.01]), [1.5, 0.0, 0.0]));
        let rod = dynamic(cuboid([2.0, 0.02, 0.02]), Vec3::ZERO)
            .with_rotation(Quat::from_rotation_y(-0.6 - 0.5 * phase));
        let rod = lab.add(rod.with_angular_velocity(Vec3::Y * 30.0));
        lab.run(4);
        // The post stops the point that it meets, which leaves a² / (a² + 3r²) of the spin.
        near(lab.body(rod).angular_velocity().y / 30.0, 4.0 / (4.0 + 3.0 * 1.5 * 1.5), 0.05);
    }
}

#[test]
fn a_perfect_ball_keeps_bouncing_to_its_height() {
    for height in [0.5, 1.03, 7.0] {
        let mut lab = Lab::floored();
        let ball = lab.add(dynamic(sphere(0.1).with_restitution(1.0), [0.0, 0.1 + height, 0.0]));
        let heights = lab.watch(1800, |lab| (lab.position(ball).y - 0.1) / height);
        assert!(greatest(heights.iter().copied()) < 1.03);
        near(greatest(heights[1600..].iter().copied()), 1.0, 0.05);
    }
}

#[test]
fn a_blow_runs_through_a_row_of_balls() {
    let mut lab = Lab::default().weightless();
    let ball = |x: f64| dynamic(sphere(0.1).with_restitution(1.0), [x, 0.0, 0.0]);
    let row: Vec<_> = (0..5).map(|index| lab.add(ball(0.201 * f64::from(index)))).collect();
    let cue = lab.add(ball(-0.5).with_velocity(Vec3::X * 4.0));
    lab.run(20);
    near(lab.velocity(row[4]).x, 4.0, 0.04);
    row[..4].iter().chain([&cue]).for_each(|&id| near(lab.velocity(id).x, 0.0, 0.04));
}

#[test]
fn a_press_leaves_a_crate_where_it_was() {
    let presses = [(0.5, 1.0), (6.0, 1.0), (0.5, 0.02), (3.0, 0.02)].into_iter();
    for ((speed, half), shape) in presses.flat_map(|press| convex_shapes().map(|shape| (press, shape))) {
        let mut lab = Lab::default();
        lab.add(fixed(grid(8, 8, |_, _| 0.0), [-2.1, 0.0, -2.2]));
        let body = lab.add(dynamic(shape, [0.0, 0.4, 0.0]));
        let press =
            lab.add(BodyDef::kinematic().at([0.0, 1.0 + half, 0.0]).with_collider(cuboid([3.0, half, 3.0])));
        for way in [-1.0, 0.0, 1.0] {
            lab.change(press, BodyChange::Velocity(Vec3::Y * (way * speed)));
            lab.watch((0.9 / (speed * DT)) as usize, |lab| {
                near_point(lab.position(body), [0.0, 0.4, 0.0], 0.02)
            });
        }
    }
}

#[test]
fn a_ball_does_not_rebound_from_a_narrow_wedge() {
    let mut lab = Lab::floored();
    lab.add(fixed(cuboid([9.0, 0.1, 9.0]), [0.0, 1.2, 0.0]).with_rotation(Quat::from_rotation_z(-0.1)));
    let ball =
        lab.add(dynamic(sphere(0.4).with_friction(0.0), [-3.0, 0.4, 0.0]).with_velocity(Vec3::X * 20.0));
    let rebound = greatest(lab.watch(60, |lab| -lab.velocity(ball).x));
    assert!(rebound < 2.0, "{rebound}");
}
