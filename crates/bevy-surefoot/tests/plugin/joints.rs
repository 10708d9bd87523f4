use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_surefoot::prelude::*;

use crate::fixture::*;

fn reading(game: &Game, joint: Entity) -> surefoot::JointReading {
    game.physics().world().read_joint(game.physics().joint_id(joint).unwrap()).unwrap()
}

#[test]
fn a_joint_holds_whenever_both_of_its_bodies_are_there() {
    let mut game = Game::new();
    let beam = game.spawn(at(0.0, 5.0, 0.0));
    let rod = game.spawn(Joint::distance(PhysicsKey(7), Vec3::NEG_Y).with_other(beam));
    game.run(2);
    game.entity(beam).insert(RigidBody::Static);
    game.run(2);
    assert_eq!(game.census(), [1, 0, 0]);

    for length in [2.0, 3.0] {
        let weight = game.spawn((cube(length, 4.0, 0.0), PhysicsKey(7)));
        game.run(SECOND / 2);
        assert!(game.position(weight).y < 3.0);
        assert!((game.position(weight).distance(Vec3::Y * 4.0) - length).abs() < 0.01);
        game.entity(weight).despawn();
        game.run(1);
        assert_eq!(game.physics().joint_id(rod), None);
    }
}

#[test]
fn a_hinge_is_in_its_bodys_frame_and_keeps_its_zero_when_its_motor_changes() {
    let mut game = Game::weightless();
    let door = game.spawn(cube(3.0, 0.0, 0.0));
    game.edit::<Transform>(door).rotate_z(FRAC_PI_2);
    let hinge = Joint::hinge(door, Vec3::X).with_anchor(Vec3::Y).with_limits(-0.25, 0.5);
    game.entity(door).insert(hinge.with_motor(1.0, 1e5));
    game.run(SECOND);
    assert_near(reading(&game, door).other_anchor, [2.0, 0.0, 0.0], 1e-6);
    assert_near(reading(&game, door).axis, [0.0, 1.0, 0.0], 1e-6);
    assert!((reading(&game, door).angle - 0.5).abs() < 0.01);

    game.entity(door).insert(hinge.with_motor(-1.0, 1e5));
    game.run(SECOND);
    assert!((reading(&game, door).angle + 0.25).abs() < 0.01);

    game.entity(door).insert(Joint::fixed(door));
    game.run(1);
    assert!(reading(&game, door).angle.abs() < 1e-3);
    game.entity(door).remove::<Joint>();
    game.run(1);
    assert_eq!(game.census(), [1, 1, 0]);
}

#[test]
fn a_spring_pulls_and_a_broken_joint_stays_broken() {
    let mut game = Game::weightless();
    let weight = game.spawn((cube(0.0, 0.0, 0.0), Mass(1.0), CenterOfMass(Vec3::X * 0.1)));
    let spring = surefoot::JointSpring::new(2.0).with_target(0.5);
    let slider = game.spawn(Joint::slider(weight, Vec3::X).with_spring(spring).with_break_force(1000.0));
    game.run(SECOND);
    assert!((game.body(weight).center_of_mass().x - 0.6).abs() < 0.01);

    game.entity(weight).insert(ExternalImpulse::new(Vec3::Y * 100.0));
    game.run(1);
    let broken = game
        .world_mut()
        .resource_mut::<Messages<JointBroken>>()
        .drain()
        .map(|it| it.joint)
        .collect::<Vec<_>>();
    assert_eq!(broken, [slider]);
    game.run(3);
    assert_eq!(game.physics().joint_id(slider), None);
}

#[test]
fn a_body_falls_through_what_it_ignores_and_floats() {
    let mut game = Game::new();
    let lid = game.spawn((Collider::cuboid(4.0, 0.2, 4.0), at(0.0, 1.0, 0.0)));
    game.spawn((
        Collider::cuboid(9.0, 9.0, 9.0),
        at(0.0, -4.5, 0.0),
        Water(surefoot::Fluid::default().with_drag(6.0)),
    ));
    let ball = (RigidBody::Dynamic, Collider::sphere(0.3), ColliderDensity(500.0), RollingResistance(0.2));
    let ball = game.spawn((ball, at(0.0, 2.0, 0.0), IgnoredBodies(vec![lid.into()])));
    game.run(5 * SECOND);
    assert!(game.position(ball).y.abs() < 0.01);
    assert!(game.collider(ball).def().material.rolling_resistance > 0.19);

    game.entity(ball).remove::<IgnoredBodies>();
    game.run(1);
    assert!(game.physics().world().ignored(game.physics().body_id(ball).unwrap()).unwrap().is_empty());
}
