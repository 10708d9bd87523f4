use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, RollbackFrameCount};
use bevy_surefoot::prelude::*;

use crate::fixture::*;

type Config = GgrsConfig<u8, u8>;

const FRAMES: usize = 120;
const REWOUND: usize = 7;

/// The frames that a thing has left to live, and whether it is then only disabled until the frame is confirmed.
#[derive(Component, Clone, Copy)]
struct Fuse(u32, bool);

/// It makes a wrong entity in a message or a query a difference in the world.
#[derive(Component, Clone, Copy, Default)]
struct Bumps(u32);

#[derive(Resource, Default)]
struct Log {
    /// By frame, as each was last played.
    hashes: Vec<surefoot::StateHash>,
    ticks: usize,
    mismatches: usize,
    most_joints: usize,
    bumps: u32,
    drawn: Vec<f32>,
}

fn set_up(mut commands: Commands) {
    // Scenery, which is not rolled back and has no key.
    commands.spawn(floor());
    commands.spawn((Collider::cuboid(3.0, 3.0, 3.0), Sensor));
    commands.spawn((Rollback, RigidBody::Kinematic, Collider::cuboid(2.0, 0.2, 2.0), at(0.0, 0.1, -2.0)));
    commands.spawn((Rollback, Bumps(0), Walker::default(), PhysicsKey(1), at(-2.0, 1.0, 0.0)));
    commands.spawn((Rollback, Bumps(0), MotorCharacter::default(), at(-2.0, 1.0, 1.0)));
    commands.spawn((Rollback, Bumps(0), FloatingCharacter::default(), at(-2.0, 1.2, -1.0)));
}

fn steer(inputs: Res<PlayerInputs<Config>>, mut characters: Query<(&mut CharacterInput, &Bumps)>) {
    for (mut input, bumps) in &mut characters {
        *input = CharacterInput::new(vec3(2.0, 0.0, 0.01 * bumps.0 as f32)).with_jump(inputs[0].0 > 40);
    }
}

/// Some things live for less than a rewind and some for more, so that both ends of a life are played again.
fn spawn_things(mut commands: Commands, frame: Res<RollbackFrameCount>) {
    let frame = frame.0 as u32;
    let (x, life) = ((frame % 7) as f32 * 0.4 - 1.0, 3 + frame % 5 * 6);
    let thing = (Rollback, Bumps(0), Fuse(life, frame % 8 == 2), cube(x, 0.55, 0.2), Mass(4.0));
    match frame % 8 {
        0 => _ = commands.spawn((thing, PhysicsKey(100 + u64::from(frame)))),
        2 => _ = commands.spawn((thing, ExternalImpulse::new(Vec3::Z * 8.0))),
        4 => _ = commands.spawn(thing).with_child((Rollback, Collider::sphere(0.3), at(0.0, 0.7, 0.0))),
        6 => {
            let body = commands.spawn(thing).id();
            commands.spawn((Rollback, Fuse(life, false), Joint::ball(body).with_anchor(Vec3::ONE)));
        }
        _ => {}
    }
}

fn burn_fuses(mut commands: Commands, mut fuses: Query<(Entity, &mut Fuse)>) {
    for (entity, mut fuse) in &mut fuses {
        fuse.0 -= 1;
        match *fuse {
            Fuse(0, true) => commands.entity(entity).despawn_rollback(),
            Fuse(0, false) => commands.entity(entity).despawn(),
            _ => {}
        }
    }
}

/// These edits come after the physics, so a snapshot is taken before the physics has seen them.
fn meddle(
    mut commands: Commands,
    frame: Res<RollbackFrameCount>,
    mut bodies: Query<(Entity, &RigidBody, &mut Transform, Option<&Fuse>)>,
) {
    for (entity, body, mut transform, fuse) in &mut bodies {
        match (body, fuse.map(|fuse| fuse.0)) {
            (RigidBody::Kinematic, _) => transform.translation.x = 0.01 * frame.0 as f32,
            (_, Some(5)) => transform.translation.y += 0.5,
            (_, Some(8)) => _ = commands.entity(entity).remove::<Mass>().insert(LinearVelocity(Vec3::Y)),
            (_, Some(16)) => commands.entity(entity).despawn(),
            _ => {}
        }
    }
}

fn look(query: SpatialQuery, mut bumps: Query<&mut Bumps>) -> Result {
    for hit in query.cast_ray_all(vec3(-9.0, 0.6, 0.2), Dir3::X, 20.0, &default())? {
        _ = bumps.get_mut(hit.body).map(|mut bumps| bumps.0 += 1);
    }
    Ok(())
}

fn listen(
    (mut starts, mut exits): (MessageReader<CollisionStart>, MessageReader<SensorExit>),
    mut bumps: Query<(&mut Bumps, &mut LinearVelocity)>,
) {
    for body in starts.read().flat_map(|start| start.bodies).chain(exits.read().map(|exit| exit.visitor)) {
        if let Ok((mut bumps, mut velocity)) = bumps.get_mut(body) {
            bumps.0 += 1;
            velocity.x += 0.01 * bumps.0 as f32;
        }
    }
}

fn take_notes(
    physics: Res<Physics>,
    frame: Res<RollbackFrameCount>,
    bumps: Query<&Bumps>,
    mut log: ResMut<Log>,
) {
    log.hashes.truncate(frame.0 as usize - 1);
    log.hashes.push(physics.hash());
    log.ticks += 1;
    log.most_joints = log.most_joints.max(physics.world().dynamics().joints().count());
    log.bumps = bumps.iter().map(|bumps| bumps.0).sum();
}

fn sync_test(rewound: usize, add: impl FnOnce(&mut App)) -> Log {
    let session = SessionBuilder::<Config>::new().with_num_players(1).unwrap().with_check_distance(rewound);
    let session = session.add_player(PlayerType::Local, 0).unwrap().start_synctest_session().unwrap();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .add_plugins((SurefootPlugin::new(GgrsSchedule), SurefootGgrsPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
        .insert_resource(Session::SyncTest(session))
        .init_resource::<Log>()
        .rollback_component_with_copy::<Fuse>()
        .rollback_component_with_copy::<Bumps>()
        .add_observer(|_: On<SyncTestMismatch>, mut log: ResMut<Log>| log.mismatches += 1)
        .add_systems(Startup, set_up)
        .add_systems(ReadInputs, |mut commands: Commands, frame: Res<RollbackFrameCount>| {
            commands
                .insert_resource(LocalInputs::<Config>([(0, (frame.0 % 50) as u8)].into_iter().collect()));
        })
        .add_systems(
            GgrsSchedule,
            (look, steer, burn_fuses, spawn_things).chain().before(PhysicsSystems::Sync),
        )
        .add_systems(GgrsSchedule, (listen, meddle, take_notes).chain().after(PhysicsSystems::Writeback));
    add(&mut app);
    (0..=FRAMES).for_each(|_| app.update());
    app.world_mut().remove_resource().unwrap()
}

#[test]
fn a_game_that_spawns_and_despawns_in_rewound_ticks_stays_in_step() {
    let (straight, rewound) = (sync_test(0, |_| {}), sync_test(REWOUND, |_| {}));
    assert_eq!((straight.ticks, rewound.mismatches), (FRAMES, 0));
    assert!(rewound.ticks > REWOUND * FRAMES && straight.most_joints > 0 && straight.bumps > 0);
    assert_eq!((rewound.hashes, rewound.bumps), (straight.hashes, straight.bumps));
}

#[test]
fn the_sync_test_notices_a_game_that_strays() {
    let stray = |mut gravity: ResMut<Gravity>, log: Res<Log>| gravity.0.x = 1e-6 * log.ticks as f32;
    let log = sync_test(REWOUND, |app| _ = app.add_systems(GgrsSchedule, stray.before(look)));
    assert!(log.mismatches > 0);
}

#[test]
fn despawn_rollback_keeps_children_that_are_not_rolled_back() {
    let spawn = |mut commands: Commands| {
        commands
            .spawn((Rollback, Fuse(15, true), RigidBody::Dynamic, at(5.0, 0.5, 5.0)))
            .with_child(Collider::sphere(0.5));
    };
    let [straight, rewound] =
        [0, REWOUND].map(|frames| sync_test(frames, |app| _ = app.add_systems(Startup, spawn)));
    assert_eq!((rewound.hashes, rewound.mismatches), (straight.hashes, 0));
}

#[test]
fn a_rolled_back_child_finds_its_parent_again_only_if_that_is_rolled_back_too() {
    let mismatches = |parent_too: bool| {
        let spawn = move |mut commands: Commands| {
            let mut parent = commands.spawn(at(9.0, 0.0, 9.0));
            parent.insert_if(Rollback, || parent_too).with_child((
                Rollback,
                Fuse(15, false),
                cube(0.0, 3.0, 0.0),
            ));
        };
        sync_test(REWOUND, |app| _ = app.add_systems(Startup, spawn)).mismatches
    };
    assert!(mismatches(true) == 0 && mismatches(false) > 0);
}

#[test]
fn between_the_frames_of_ggrs_a_body_is_drawn_evenly_and_the_bits_stay() {
    #[derive(Component)]
    struct Watched;
    let spawn = |mut commands: Commands| {
        commands.spawn((
            Rollback,
            Watched,
            cube(0.0, 9.0, 0.0),
            GravityScale(0.0),
            LinearVelocity(Vec3::X * 6.0),
        ));
    };
    let with_frames = |each_tick: f64| {
        sync_test(REWOUND, |app| {
            app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
                1.0 / 60.0 / each_tick,
            )))
            .add_systems(Startup, spawn)
            .add_systems(
                Update,
                |body: Single<&Transform, With<Watched>>, mut log: ResMut<Log>| {
                    log.drawn.push(body.translation.x)
                },
            );
        })
    };
    let (coarse, fine) = (with_frames(1.0), with_frames(2.5));
    assert!(
        fine.drawn[20..].windows(2).all(|pair| (pair[1] - pair[0] - 0.04).abs() < 1e-3),
        "{:?}",
        fine.drawn
    );
    assert_eq!((&fine.hashes[..40], fine.mismatches), (&coarse.hashes[..40], 0));
}

fn spawn_cast(game: &mut Game) -> [Entity; 2] {
    let hero = (Walker::default(), CharacterInput::new(Vec3::X * 3.0), at(0.0, 1.5, 0.0), PhysicsKey(1));
    [game.spawn(hero), game.spawn((cube(2.0, 2.0, 0.2), Mass(5.0), PhysicsKey(2)))]
}

#[test]
fn a_restore_binds_other_entities_by_key_and_rewinds_their_components() {
    let mut game = Game::new();
    game.spawn((floor(), PhysicsKey(0)));
    let cast = spawn_cast(&mut game);
    game.run(10);
    let (saved, position) = (game.physics().snapshot(), game.position(cast[1]));
    game.run(SECOND);
    let expected = game.physics().hash();

    // First with the same entities, and then with new ones that are spawned where the old ones began.
    for respawn in [false, true] {
        let mut cast = cast;
        if respawn {
            cast.iter().for_each(|&entity| game.entity(entity).despawn());
            game.run(1);
            cast = spawn_cast(&mut game);
        }
        saved.restore(game.world_mut());
        assert_eq!(game.physics().body_entity(saved.view().find_body(2).unwrap()), Some(cast[1]));
        assert_eq!(game.get::<Transform>(cast[1]).translation, position);
        game.run(SECOND);
        assert_eq!(game.physics().hash(), expected);
    }
}

#[test]
fn after_a_restore_the_components_decide_what_exists() {
    let mut game = Game::new();
    let gone = game.spawn(cube(0.0, 0.0, 0.0));
    game.run(1);
    let saved = game.physics().snapshot();
    game.entity(gone).despawn();
    let added = game.spawn((RigidBody::Static, children![Collider::sphere(1.0), Collider::sphere(2.0)]));
    game.run(3);
    saved.restore(game.world_mut());
    assert_eq!(game.census(), [1, 1, 0]);
    game.run(1);
    assert_eq!((game.census(), game.body(added).colliders().len()), ([1, 2, 0], 2));
}
