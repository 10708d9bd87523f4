use bevy::prelude::*;
use bevy_surefoot::prelude::*;

use crate::fixture::*;

const THINGS: u64 = 14;

#[derive(Component)]
struct Decoration;

/// Spawns one of a set of things that all come to touch each other.
fn spawn_thing(game: &mut Game, thing: u64) -> Entity {
    let toward = |x: f32, z: f32| (CharacterInput::new(vec3(-x, 0.0, -z)), at(x, 1.2, z));
    match thing {
        0 => game.spawn(floor()),
        1 => game.spawn((Walker::default(), toward(3.0, 0.1))),
        2 => game.spawn((Walker::default(), toward(3.0, 1.0))),
        3 => game.spawn((MotorCharacter::default(), toward(-3.0, 0.2))),
        4 => game.spawn((FloatingCharacter::default(), toward(0.3, 3.0))),
        5 => {
            let body = game.spawn((RigidBody::Dynamic, at(0.0, 1.0, -1.5)));
            game.spawn((Collider::sphere(0.3), at(0.4, 0.0, 0.0), ChildOf(body)));
            game.spawn((Collider::sphere(0.2), at(-0.4, 0.0, 0.0), ChildOf(body)));
            game.spawn(Joint::ball(body).with_anchor(Vec3::Y));
            body
        }
        // These two differ only in their velocity.
        6 | 7 => game.spawn((cube(0.0, 9.0, 0.0), LinearVelocity(Vec3::X * (thing as f32 - 6.5)))),
        _ => {
            let height = thing as f32 - 7.4;
            game.spawn((cube(0.05 * height, height, 0.0), Mass(5.0), ExternalForce::new(Vec3::Z)))
        }
    }
}

fn hashes(order: impl Iterator<Item = u64>, keyed: bool) -> Vec<surefoot::StateHash> {
    let mut game = Game::new();
    for (place, thing) in order.enumerate() {
        let entity = spawn_thing(&mut game, thing);
        if keyed {
            game.entity(entity).insert(PhysicsKey(thing));
        }
        // It spreads them over archetypes, which changes the order of iteration too.
        if place % 3 == 0 {
            game.entity(entity).insert(Decoration);
        }
    }
    let hashes = (0..2 * SECOND).map(|_| {
        game.update();
        game.physics().hash()
    });
    let hashes = hashes.collect();
    assert_eq!(game.census(), [14, 16, 1]);
    hashes
}

#[test]
fn apps_that_spawn_the_same_things_in_different_orders_have_the_same_hashes() {
    for keyed in [true, false] {
        let expected = hashes(0..THINGS, keyed);
        assert_ne!(expected[0], expected[1]);
        assert_eq!(hashes((0..THINGS).rev(), keyed), expected);
        assert_eq!(hashes((0..THINGS).map(|i| (5 * i + 3) % THINGS), keyed), expected);
    }
}

#[test]
fn bodies_enter_in_the_order_of_their_keys() {
    let mut game = Game::new();
    for key in [30, 10, 20] {
        game.spawn((RigidBody::Static, PhysicsKey(key)));
    }
    game.run(1);
    let keys: Vec<_> = game.physics().world().bodies().filter_map(|(_, body)| body.key()).collect();
    assert_eq!(keys, [10, 20, 30]);
}

#[test]
fn twins_and_clones_get_keys_of_their_own() {
    let mut game = Game::new();
    let [first, _] = [(); 2].map(|()| game.spawn(cube(0.0, 0.0, 0.0)));
    game.run(1);
    game.entity(first).clone_and_spawn();
    game.run(1);
    assert_eq!(game.census(), [3, 3, 0]);
}

#[test]
fn a_key_stays_with_its_holder_and_no_rival_newcomer_gets_it() {
    let mut game = Game::new();
    let claim = |name, x| (RigidBody::Static, PhysicsKey(5), Name::new(name), at(x, 0.0, 0.0));
    let (first, second) =
        (game.spawn(claim("first claimant", 1.0)), game.spawn(claim("second claimant", 2.0)));
    game.run(3);
    assert_eq!(game.census(), [0; 3]);
    let error = format!("entity {first} \"first claimant\": key is 5, which entity {second} has too");
    assert_eq!(errors_about("first claimant"), [error]);

    game.entity(first).despawn();
    game.run(1);
    let third = game.spawn(claim("third claimant", 3.0));
    game.run(1);
    assert_eq!((game.position(second).x, game.physics().body_id(third)), (2.0, None));
    assert_eq!(errors_about("third claimant").len(), 1);

    game.entity(second).despawn();
    game.run(1);
    assert_eq!((game.position(third).x, game.census()), (3.0, [1, 0, 0]));
}

#[test]
fn a_new_key_makes_the_body_anew_with_its_colliders_and_joints() {
    let mut game = Game::new();
    let body = game.spawn((cube(0.0, 0.0, 0.0), PhysicsKey(1), children![Collider::sphere(1.0)]));
    game.spawn(Joint::ball(body));
    game.run(1);
    game.edit::<PhysicsKey>(body).0 = 2;
    game.run(1);
    assert_eq!((game.body(body).key(), game.census()), (Some(2), [1, 2, 1]));
}
