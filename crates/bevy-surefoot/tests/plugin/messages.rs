use bevy::prelude::*;
use bevy_surefoot::prelude::*;

use crate::fixture::*;

#[test]
fn a_collision_names_colliders_and_bodies_even_after_a_despawn() {
    let mut game = Game::new();
    let ground = game.spawn(floor());
    let body = game.spawn((RigidBody::Dynamic, Mass(2.0), at(1.0, 1.0, 0.0)));
    let ball = game.spawn((Collider::sphere(0.5), ChildOf(body)));
    let [start] = game.listen::<CollisionStart>(2 * SECOND)[..] else { panic!("it lands once") };
    assert_eq!((start.colliders, start.bodies), ([ball, ground], [body, ground]));
    assert_near(start.normal, [0.0, 1.0, 0.0], 1e-6);
    assert_near(start.point, [1.0, 0.0, 0.0], 0.06);
    assert!(start.impulse > 0.0);

    game.entity(body).despawn();
    let [end] = game.listen::<CollisionEnd>(3)[..] else { panic!("it ends once") };
    assert_eq!((end.colliders, end.bodies), (start.colliders, start.bodies));
}

#[test]
fn a_sensor_reports_a_character_that_enters_and_is_despawned() {
    let mut game = Game::on_a_floor();
    let sensor = game.spawn((Collider::cuboid(4.0, 2.0, 4.0), Sensor, at(3.0, 1.0, 0.0)));
    let hero = game.spawn((Walker::default(), CharacterInput::new(Vec3::X * 2.0), at(0.0, STANDING, 0.0)));
    let [enter] = game.listen::<SensorEnter>(SECOND)[..] else { panic!("it enters once") };
    assert_eq!((enter.sensor, enter.visitor), (sensor, hero));

    game.entity(hero).despawn();
    let [exit] = game.listen::<SensorExit>(3)[..] else { panic!("it leaves once") };
    assert_eq!((exit.sensor, exit.visitor), (sensor, hero));
}
