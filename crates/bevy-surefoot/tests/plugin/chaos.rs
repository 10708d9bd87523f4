//! A tick looks only at the entities that may have changed, and after a restore at all of them. Both must agree.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use fastrand::Rng;

use crate::fixture::*;

const CAST: usize = 8;

/// One edit to one of the cast. Some of the values are refused.
fn meddle(game: &mut Game, cast: &mut [Entity; CAST], random: &mut Rng) {
    let (own, other) = (random.usize(..CAST), random.usize(..CAST));
    for entity in &mut *cast {
        if game.world().get_entity(*entity).is_err() {
            *entity = game.spawn(at(3.0 * random.f32(), 3.0 * random.f32(), 3.0 * random.f32()));
        }
    }
    let (size, vector) = (random.f32() - 0.1, vec3(random.f32(), random.f32(), random.f32()));
    let mut entity = game.entity(cast[own]);
    match random.u8(..28) {
        0..3 => _ = entity.insert(RigidBody::Dynamic),
        3 => _ = entity.insert(RigidBody::Kinematic),
        4 => _ = entity.insert(RigidBody::Static),
        5..8 => _ = entity.insert(Collider::cuboid(size, 1.0, 0.5)),
        8 => _ = entity.insert(Collider::trimesh([Vec3::ZERO, Vec3::X, vector], [[0, 1, 2]])),
        9 => _ = entity.insert(Walker::default()).insert(KinematicCharacter::new(0.3, size.into())),
        10 => _ = entity.insert(MotorCharacter::new(size.into(), 0.5)),
        11 => _ = entity.insert(FloatingCharacter::default()),
        12 => {
            _ = entity
                .remove::<(WalkerAbilities, Walker, KinematicCharacter, MotorCharacter, FloatingCharacter)>()
        }
        13 => _ = entity.remove::<RigidBody>(),
        14 => _ = entity.remove::<(Collider, Joint)>(),
        15 => _ = entity.insert((Mass(20.0 * size), Friction(size), CharacterInput::new(vector))),
        16 => _ = entity.remove::<(Mass, Friction, Sensor, ChildOf)>(),
        17 => _ = entity.insert((LinearVelocity(vector), AngularVelocity(vector))),
        18 => {
            _ = entity.insert(Transform::from_translation(vector).with_rotation(Quat::from_rotation_z(size)))
        }
        19 => entity.get_mut::<Transform>().unwrap().scale = vector + 0.5,
        // A parent is earlier in the cast, so there is no cycle.
        20 | 21 if other < own => _ = entity.insert(ChildOf(cast[other])),
        22 => _ = entity.insert(Joint::ball(cast[other]).with_other(cast[random.usize(..CAST)])),
        23 => _ = entity.insert((Sensor, Teleport)),
        24 if random.bool() => _ = entity.insert(Disabled),
        25 if random.bool() => entity.despawn(),
        26 => _ = entity.insert(WalkerAbilities(Abilities::default().with_mantle_height(size.into()))),
        _ => _ = entity.remove::<Disabled>(),
    }
}

#[test]
fn restoring_the_present_in_every_tick_changes_nothing_whatever_the_game_does() {
    for seed in 30..36 {
        let mut runs =
            [(); 2].map(|()| (Game::on_a_floor(), [Entity::PLACEHOLDER; CAST], Rng::with_seed(seed)));
        let mut most_bodies = 0;
        for tick in 0..150 {
            for (game, cast, random) in &mut runs {
                (0..random.u8(..4)).for_each(|_| meddle(game, cast, random));
                game.update();
            }
            let [(plain, ..), (restored, ..)] = &mut runs;
            let differences = plain.physics().world().diff(restored.physics().world());
            assert_eq!(plain.physics().hash(), restored.physics().hash(), "{seed}, {tick}: {differences:?}");
            most_bodies = most_bodies.max(plain.census()[0]);

            // Edits are made to the true `Transform`s in both, not to interpolated ones.
            plain.world_mut().run_schedule(First);
            restored.world_mut().run_schedule(First);
            restored.physics().snapshot().restore(restored.world_mut());
        }
        assert!(most_bodies > CAST / 2);
    }
}
