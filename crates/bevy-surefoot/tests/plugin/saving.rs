//! Bytes, reflection, and starting again.

use bevy::prelude::*;
use bevy::reflect::ReflectSerialize;
use bevy_surefoot::prelude::*;

use crate::fixture::*;

fn spawn_match(game: &mut Game) -> Vec<Entity> {
    let rock = Collider::convex_hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
    let weight = game.spawn((cube(5.0, 3.0, 0.0), PhysicsKey(2)));
    vec![
        weight,
        game.spawn((Joint::ball(weight).with_anchor(Vec3::X), PhysicsKey(3))),
        game.spawn((Walker::default(), CharacterInput::new(Vec3::X), at(0.0, 1.0, 0.0), PhysicsKey(4))),
        game.spawn((
            RigidBody::Dynamic,
            rock,
            at(1.0, 2.0, 0.0).with_scale(vec3(1.0, 2.0, 1.0)),
            PhysicsKey(5),
        )),
    ]
}

#[test]
fn another_app_goes_on_from_a_snapshots_bytes_with_the_same_bits() {
    let [mut host, mut guest] = [(); 2].map(|()| Game::new());
    for game in [&mut host, &mut guest] {
        game.spawn((floor(), PhysicsKey(1)));
        spawn_match(game);
    }
    host.run(30);
    let bytes = host.physics().snapshot().to_bytes().unwrap();
    PhysicsSnapshot::from_bytes(&bytes).unwrap().restore(guest.world_mut());
    for _ in 0..SECOND {
        host.run(1);
        guest.run(1);
        assert_eq!(guest.physics().hash(), host.physics().hash());
    }

    for at in (0..bytes.len()).step_by(97) {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x10;
        assert!(
            PhysicsSnapshot::from_bytes(&flipped).is_err()
                && PhysicsSnapshot::from_bytes(&bytes[..at]).is_err()
        );
    }
}

#[test]
fn after_a_reset_peers_with_different_pasts_agree() {
    let second_match = |lobby: u32, first: u32| {
        let mut game = Game::new();
        game.run(lobby);
        // It stays, and has a key that was made from the tick.
        game.spawn(floor());
        let cast = spawn_match(&mut game);
        game.run(first);
        cast.into_iter().for_each(|entity| game.entity(entity).despawn());
        Physics::reset(game.world_mut());
        spawn_match(&mut game);
        game.run(SECOND);
        (game.physics().hash(), game.census())
    };
    assert_eq!(second_match(3, 50), second_match(40, 0));
    assert_eq!(second_match(3, 50).1, [4, 4, 1]);
}

#[test]
fn components_are_read_edited_and_serialised_by_reflection() {
    let mut game = Game::on_a_floor();
    let cast = spawn_match(&mut game);
    game.entity(cast[0]).insert(Mass(1.0));
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let mass = registry.get_with_short_type_path("Mass").unwrap().data::<ReflectComponent>().unwrap();
    mass.apply(game.entity(cast[0]), &Mass(7.0));
    game.run(1);
    assert_eq!(game.body(cast[0]).mass(), 7.0);

    let ours = registry.iter().filter(|it| it.type_info().type_path().starts_with("bevy_surefoot"));
    let components = Vec::from_iter(ours.filter(|it| it.data::<ReflectComponent>().is_some()));
    assert!(components.len() >= 36);
    for opaque in components.into_iter().filter(|it| it.type_info().as_opaque().is_ok()) {
        assert!(opaque.data::<ReflectSerialize>().is_some(), "{}", opaque.type_info().type_path());
    }
}
