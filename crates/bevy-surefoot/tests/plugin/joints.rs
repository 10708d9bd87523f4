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
