use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_surefoot::prelude::*;

use crate::fixture::*;

/// A metre in each tick.
const FAST: LinearVelocity = LinearVelocity(Vec3::new(SECOND as f32, 0.0, 0.0));

fn with_four_frames_a_tick() -> Game {
    let mut game = Game::weightless();
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / (4 * SECOND)));
    game
}

fn shown(game: &mut Game, entity: Entity, frames: usize) -> Vec<f32> {
    let frame = |_| {
        game.update();
        game.get::<Transform>(entity).translation.x
    };
    (0..frames).map(frame).collect()
}

#[test]
fn a_body_is_shown_between_its_last_two_ticks() {
    let mut game = with_four_frames_a_tick();
    let (eased, plain) =
        (game.spawn((cube(0.0, 0.0, 0.0), FAST)), game.spawn((cube(0.0, 9.0, 0.0), FAST, NoInterpolation)));
    game.run(3);
    assert_eq!(shown(&mut game, eased, 8), [0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 1.75]);
    assert_eq!(shown(&mut game, plain, 5), [3.0, 3.0, 3.0, 3.0, 4.0]);
}

#[test]
fn a_teleport_from_any_schedule_is_not_smeared() {
    let teleport = |mut body: Single<&mut Transform>, physics: Res<Physics>, mut done: Local<bool>| {
        if physics.world().tick() == 2 && !std::mem::replace(&mut *done, true) {
            body.translation.x = 100.0;
        }
    };
    for schedule in 0..4 {
        let mut game = with_four_frames_a_tick();
        match schedule {
            0 => game.add_systems(PreUpdate, teleport),
            1 => game.add_systems(FixedUpdate, teleport),
            2 => game.add_systems(FixedPostUpdate, teleport.after(PhysicsSystems::Writeback)),
            _ => game.add_systems(Update, teleport),
        };
        let body = game.spawn((cube(0.0, 0.0, 0.0), FAST));
        let path = shown(&mut game, body, 16);
        assert!(path.is_sorted() && path.iter().all(|&x| x <= 2.0 || x >= 100.0), "{schedule}: {path:?}");
        assert_eq!(path[15], 101.0);
    }
}

#[test]
fn a_kinematic_body_that_the_game_moves_is_eased_too() {
    let mut game = with_four_frames_a_tick();
    let platform = game.spawn(RigidBody::Kinematic);
    game.add_systems(FixedUpdate, |mut platform: Single<&mut Transform>| platform.translation.x += 1.0);
    game.run(7);
    assert_eq!(shown(&mut game, platform, 5), [1.0, 1.25, 1.5, 1.75, 2.0]);
}

#[test]
fn the_frame_rate_and_a_turn_in_every_frame_do_not_change_the_simulation() {
    let play = |mut game: Game, frames| {
        game.insert_resource(Gravity::default());
        game.spawn(floor());
        game.spawn((cube(2.0, 1.0, 0.3), Mass(5.0), AngularVelocity(Vec3::ONE)));
        game.spawn((Walker::default(), PhysicsKey(1), CharacterInput::new(Vec3::X * 3.0), at(0.0, 1.0, 0.0)));
        game.add_systems(Update, |mut hero: Single<&mut Transform, With<Walker>>| hero.rotate_y(0.01));
        game.run(frames);
        game.physics().hash()
    };
    assert_eq!(play(Game::new(), SECOND), play(with_four_frames_a_tick(), 4 * SECOND));
}
