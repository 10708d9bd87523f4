use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_surefoot::prelude::*;

use crate::fixture::*;

#[test]
fn a_body_falls_sleeps_and_then_leaves_its_transform_alone() {
    let mut game = Game::on_a_floor();
    let body = game.spawn(cube(0.0, 2.0, 0.0));
    game.run(2 * SECOND);
    assert_near(game.get::<Transform>(body).translation * Vec3::Y, [0.0, 0.5, 0.0], 1e-3);
    assert_eq!(game.get::<Transform>(body).translation, game.position(body));
    assert!(game.body(body).is_sleeping());

    let changed = game.entity(body).get_change_ticks::<Transform>().unwrap().changed;
    game.run(4);
    assert_eq!(game.entity(body).get_change_ticks::<Transform>().unwrap().changed, changed);
}

#[test]
fn it_steps_in_a_schedule_that_the_game_names() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Tick;

    let mut game = Game::with(SurefootPlugin::new(Tick));
    let body = game.spawn((cube(0.0, 0.0, 0.0), GravityScale(0.0), LinearVelocity(Vec3::X * 64.0)));
    game.run(3);
    assert_eq!(game.census(), [0; 3]);
    game.add_systems(Update, |world: &mut World| world.run_schedule(Tick));
    game.run(3);
    assert_eq!(game.get::<Transform>(body).translation, Vec3::X * 3.0);
}

#[test]
fn components_are_changed_and_removed_at_run_time() {
    let mut game = Game::weightless();
    let body = game.spawn(cube(0.0, 0.0, 0.0));
    let read = |game: &mut Game| {
        game.run(1);
        let body = game.body(body);
        let numbers =
            [body.mass().round(), body.linear_damping(), body.angular_damping(), body.gravity_scale()];
        (numbers, body.locks(), body.can_sleep())
    };
    let plain = ([1000.0, 0.0, 0.0, 1.0], Locks::NONE, true);
    assert_eq!(read(&mut game), plain);

    game.entity(body).insert((Mass(2.0), LinearDamping(3.0), AngularDamping(4.0), GravityScale(5.0)));
    game.entity(body).insert((LockedAxes(Locks::ROTATION), SleepingDisabled));
    assert_eq!(read(&mut game), ([2.0, 3.0, 4.0, 5.0], Locks::ROTATION, false));
    game.edit::<Mass>(body).0 = 7.0;
    assert_eq!(read(&mut game).0[0], 7.0);

    game.entity(body)
        .remove::<(Mass, LinearDamping, AngularDamping, GravityScale, LockedAxes, SleepingDisabled)>();
    assert_eq!(read(&mut game), plain);
}

#[test]
fn a_body_changes_its_type_and_its_shape_in_one_tick() {
    let mut game = Game::new();
    let sheet = Collider::trimesh([Vec3::ZERO, Vec3::X, Vec3::Z], [[0, 1, 2]]);
    let body = game.spawn((RigidBody::Static, sheet.clone(), Name::new("shapeshifter")));
    game.run(1);
    game.entity(body).insert((RigidBody::Dynamic, Collider::sphere(1.0)));
    game.run(1);
    assert!(game.position(body).y < 0.0);
    game.entity(body).insert((RigidBody::Static, sheet));
    game.run(1);
    assert!(!game.collider(body).shape().is_convex());
    assert_eq!(errors_about("shapeshifter"), [""; 0]);
}

#[test]
fn a_force_lasts_and_an_impulse_is_spent() {
    let mut game = Game::weightless();
    let loads = (ExternalForce::new(Vec3::X * 4.0), ExternalImpulse::new(Vec3::Z * 6.0));
    let body = game.spawn((cube(0.0, 0.0, 0.0), Mass(2.0), loads));
    game.run(SECOND);
    assert_near(game.get::<LinearVelocity>(body).0, [2.0, 0.0, 3.0], 1e-5);
    assert_eq!(game.get::<ExternalImpulse>(body), ExternalImpulse::default());

    let center = game.position(body);
    game.edit::<ExternalImpulse>(body).add_at(Vec3::Z, center + Vec3::X, center);
    game.run(1);
    // A cube's inertia is a sixth of its mass times its side squared.
    assert_near(game.get::<AngularVelocity>(body).0, [0.0, -3.0, 0.0], 1e-4);
}

#[test]
fn turning_a_body_keeps_the_precision_of_its_position() {
    let mut game = Game::weightless();
    let body = game.spawn((cube(1e7, 0.0, 0.0), LinearVelocity(Vec3::X)));
    for tick in 0..SECOND / 2 {
        game.edit::<Transform>(body).rotation = Quat::from_rotation_y(0.1 * tick as f32);
        game.run(1);
    }
    assert!((game.body(body).position().x - (1e7 + 0.5)).abs() < 1e-6);
}

#[test]
fn a_kinematic_body_carries_its_rider_unless_it_is_teleported() {
    let mut game = Game::new();
    let platform = game.spawn((RigidBody::Kinematic, floor(), LinearVelocity(Vec3::X)));
    let hero = game.spawn((Walker::default(), at(0.0, STANDING, 0.0)));
    // It lands at rest, and has to catch up with its ground first.
    game.run(SECOND / 4);
    let boarded = game.position(hero);
    game.run(SECOND);
    assert_near(game.position(hero) - boarded, [1.0, 0.0, 0.0], 1e-4);

    game.entity(platform).insert((at(10.0, -0.5, 0.0), Teleport));
    game.run(1);
    assert_near(game.position(platform), [10.0, -0.5, 0.0], 0.02);
    assert_near(game.position(hero) - boarded, [1.0, 0.0, 0.0], 0.02);
    assert_eq!(game.get::<LinearVelocity>(platform).0, Vec3::X);
    assert!(!game.entity(platform).contains::<Teleport>());
}

#[test]
fn a_body_under_a_turned_and_scaled_parent_moves_in_the_world() {
    let mut game = Game::weightless();
    let parent = game.spawn(
        at(10.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2)).with_scale(Vec3::splat(2.0)),
    );
    let body =
        game.spawn((cube(1.0, 0.0, 0.0), LinearVelocity(Vec3::X * 4.0), NoInterpolation, ChildOf(parent)));
    game.run(SECOND);
    assert_near(game.position(body), [14.0, 0.0, -2.0], 1e-5);
    assert_near(game.get::<Transform>(body).translation, [1.0, 0.0, 2.0], 1e-5);
    assert_eq!(game.body(body).mass().round(), 8000.0);

    game.edit::<Transform>(parent).translation.y = 5.0;
    game.run(1);
    assert_eq!(game.position(body).y, 5.0);
}

#[test]
fn under_a_moving_body_a_dynamic_one_stays_and_a_kinematic_one_follows() {
    let mut game = Game::weightless();
    let parent =
        game.spawn((cube(0.0, 0.0, 0.0), LinearVelocity(Vec3::X), AngularVelocity(Vec3::Y), NoInterpolation));
    let free = game.spawn((cube(0.0, 3.0, 0.0), NoInterpolation, ChildOf(parent)));
    let led = game.spawn((RigidBody::Kinematic, at(0.0, 6.0, 0.0), ChildOf(parent)));
    game.run(2 * SECOND);
    assert!(game.body(free).is_sleeping());
    assert_eq!(game.position(free), Vec3::Y * 3.0);
    assert_near(
        (game.get::<Transform>(parent) * game.get::<Transform>(free)).translation,
        [0.0, 3.0, 0.0],
        1e-5,
    );
    assert_near(game.position(led), [2.0 - 1.0 / 64.0, 6.0, 0.0], 1e-5);
    assert_eq!(game.get::<Transform>(led), at(0.0, 6.0, 0.0));
}

#[test]
fn a_despawn_is_noticed_however_many_frames_pass_before_the_next_tick() {
    let mut game = Game::new();
    let body = game.spawn((cube(0.0, 0.0, 0.0), children![Collider::sphere(1.0)]));
    game.spawn(Joint::ball(body));
    game.run(1);
    assert_eq!(game.census(), [1, 2, 1]);
    game.entity(body).despawn();
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(1)));
    game.run(16);
    assert_eq!(game.census(), [0; 3]);
}

#[test]
fn a_disabled_body_leaves_the_world_with_its_children_and_comes_back() {
    let mut game = Game::weightless();
    let body = game.spawn((cube(0.0, 0.0, 0.0), LinearVelocity(Vec3::X), children![Collider::sphere(1.0)]));
    game.spawn((RigidBody::Static, ChildOf(body)));
    game.run(SECOND);
    game.entity(body).insert(Disabled);
    game.run(4);
    assert_eq!(game.census(), [0; 3]);
    game.entity(body).remove::<Disabled>();
    game.run(SECOND);
    assert_eq!(game.census(), [2, 2, 0]);
    assert_near(game.position(body), [2.0, 0.0, 0.0], 1e-5);
}

#[test]
fn a_teleport_made_in_the_engine_reaches_the_transform() {
    let mut game = Game::new();
    let wall = game.spawn((RigidBody::Static, Collider::sphere(1.0)));
    game.run(1);
    let mut physics = game.world_mut().resource_mut::<Physics>();
    let id = physics.body_id(wall).unwrap();
    physics.world_mut().teleport_body(id, surefoot::Pose::at([1.0, 2.0, 3.0])).unwrap();
    game.run(2);
    assert_eq!(game.get::<Transform>(wall), at(1.0, 2.0, 3.0));
}

#[test]
fn an_idle_body_is_shown_when_a_call_or_a_neighbour_moves_it() {
    let mut game = Game::on_a_floor();
    let sleeper = game.spawn(cube(0.0, 0.5, 0.0));
    let post = game.spawn((RigidBody::Static, Collider::sphere(0.5), at(9.0, 0.5, 0.0)));
    game.run(2 * SECOND);
    assert!(game.body(sleeper).is_sleeping());

    let id = game.physics().body_id(post).unwrap();
    let pose = surefoot::Pose::at([9.0, 0.5, 4.0]);
    let mut physics = game.world_mut().resource_mut::<Physics>();
    physics.world_mut().change_body(id, surefoot::BodyChange::Teleport(pose)).unwrap();
    game.run(1);
    assert_eq!(game.get::<Transform>(post).translation, Vec3::new(9.0, 0.5, 4.0));

    game.spawn((cube(-1.5, 0.5, 0.0), LinearVelocity(Vec3::X * 8.0)));
    game.run(4 * SECOND);
    assert!(game.body(sleeper).is_sleeping() && game.position(sleeper).x > 0.5);
    assert_eq!(game.get::<Transform>(sleeper).translation, game.position(sleeper));
}
