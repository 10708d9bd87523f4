use surefoot_dynamics::{BodyDef, ConstraintDef};
use surefoot_math::Vec3;

use crate::fixture::*;

#[test]
fn a_row_reaches_its_target_in_one_step() {
    let mut lab = Lab::default();
    let body = lab.add(dynamic(sphere(0.5), Vec3::ZERO).with_mass(2.0));
    let row = lab
        .dynamics
        .create_constraint(ConstraintDef::linear(body, Vec3::Y).with_target_velocity(3.0))
        .unwrap();
    let forces = lab.watch(2, |lab| {
        near_point(lab.velocity(body), [0.0, 3.0, 0.0], 1e-12);
        lab.dynamics.constraint(row).unwrap().force()
    });
    near(forces[0], 2.0 * (3.0 / DT + G), 1e-9);
    near(forces[1], 2.0 * G, 1e-9);
}

#[test]
fn a_row_at_its_limit_is_a_steady_force() {
    let mut lab = Lab::default().weightless();
    let body = lab.add(dynamic(cube(0.5), Vec3::ZERO).with_mass(6.0));
    let push = ConstraintDef::linear(body, Vec3::X).with_target_velocity(100.0).with_force_limit(12.0);
    let turn = ConstraintDef::angular(body, Vec3::Y).with_target_velocity(-100.0).with_force_limit(3.0);
    let rows = [push, turn].map(|def| lab.dynamics.create_constraint(def).unwrap());
    lab.run(60);
    near_point(lab.velocity(body), Vec3::X * 2.0, 1e-12);
    near_point(lab.body(body).angular_velocity(), Vec3::Y * -3.0, 1e-12);
    near(lab.dynamics.constraint(rows[0]).unwrap().force(), 12.0, 1e-12);
    near(lab.dynamics.constraint(rows[1]).unwrap().force(), -3.0, 1e-12);
}

#[test]
fn the_reaction_is_equal_and_opposite() {
    let mut lab = Lab::default().weightless();
    let [light, heavy] = [(0.0, 1.0), (5.0, 2.0)]
        .map(|(x, mass)| lab.add(dynamic(sphere(0.5), [x, 0.0, 0.0]).with_mass(mass)));
    let row = ConstraintDef::linear(light, Vec3::X).with_other(heavy).with_target_velocity(-3.0);
    lab.dynamics.add_step_constraint(row).unwrap();
    lab.run(1);
    near_point(lab.velocity(light), Vec3::X * -2.0, 1e-12);
    near_point(lab.velocity(heavy), Vec3::X, 1e-12);
    near(lab.dynamics.step_constraint_force(0).unwrap(), -2.0 / DT, 1e-9);
    lab.run(1);
    assert_eq!(lab.dynamics.step_constraint_force(0), None);
}

#[test]
fn a_row_that_only_pushes_lets_go() {
    let mut lab = Lab::default();
    let body = lab.add(dynamic(sphere(0.5), Vec3::ZERO).with_velocity(Vec3::Y * G));
    let legs = ConstraintDef::linear(body, Vec3::Y).with_min_force(0.0).with_max_force(f64::INFINITY);
    lab.dynamics.create_constraint(legs).unwrap();
    lab.run(120);
    near(lab.position(body).y, 0.5 * G, 0.025);
    assert!(lab.body(body).is_sleeping());
}

#[test]
fn a_row_pushes_a_crate_only_as_hard_as_it_may() {
    for (mass, acceleration) in [(100.0, (2400.0 - 0.6 * 100.0 * G) / 180.0), (1000.0, 0.0)] {
        let mut lab = Lab::floored();
        let pusher = lab.add(
            dynamic(sphere(0.4).with_friction(0.0), [0.6, 0.5, 0.0]).with_mass(80.0).with_gravity_scale(0.0),
        );
        let crate_ = lab.add(dynamic(cuboid([1.5, 0.5, 1.0]), [2.5, 0.5, 0.0]).with_mass(mass));
        for _ in 0..30 {
            let walk =
                ConstraintDef::linear(pusher, Vec3::X).with_target_velocity(50.0).with_force_limit(2400.0);
            lab.dynamics.add_step_constraint(walk).unwrap();
            lab.run(1);
        }
        near(lab.velocity(crate_).x, 0.5 * acceleration, 0.02);
    }
}

#[test]
fn anchors_turn_with_a_carousel_in_every_substep() {
    let mut lab = Lab::default().weightless();
    let carousel = lab.add(BodyDef::kinematic().with_angular_velocity(Vec3::Y));
    let rider = lab.add(dynamic(sphere(0.4), [3.0, 0.0, 0.0]));
    for axis in [Vec3::X, Vec3::Z] {
        let row = ConstraintDef::linear(rider, axis).with_other(carousel).with_other_anchor([3.0, 0.0, 0.0]);
        lab.dynamics.create_constraint(row).unwrap();
    }
    lab.run(600);
    near_point(lab.body(carousel).pose().to_local(lab.position(rider)), [3.0, 0.0, 0.0], 0.02);
    near(lab.velocity(rider).length(), 3.0, 1e-9);
}
