use bevy::prelude::*;
use bevy_surefoot::prelude::*;

use crate::fixture::*;

fn each_kind(check: impl Fn(&mut Game, Entity)) {
    let kinds: [fn(&mut Game) -> Entity; 3] = [
        |game| game.spawn(Walker::default()),
        |game| game.spawn(MotorCharacter::default()),
        |game| game.spawn(FloatingCharacter::default()),
    ];
    for spawn in kinds {
        let mut game = Game::on_a_floor();
        let hero = spawn(&mut game);
        game.entity(hero).insert(at(0.0, 1.2, 0.0));
        game.run(SECOND);
        check(&mut game, hero);
    }
}

#[test]
fn a_walker_climbs_stairs_onto_a_platform_that_carries_it_away() {
    let mut game = Game::on_a_floor();
    for step in 1..=5 {
        let height = 0.2 * step as f32;
        game.spawn((Collider::cuboid(0.5, height, 2.0), at(0.75 + 0.5 * step as f32, height / 2.0, 0.0)));
    }
    let platform = game.spawn((RigidBody::Kinematic, Collider::cuboid(3.0, 0.2, 2.0), at(5.0, 0.9, 0.0)));
    let hero = game.spawn((Walker::default(), CharacterInput::new(Vec3::X * 2.0), at(0.0, STANDING, 0.0)));
    game.run(5 * SECOND / 2);
    game.edit::<CharacterInput>(hero).velocity = Vec3::ZERO;
    game.run(SECOND / 4);
    assert_eq!(game.ground(hero), Some(platform));
    assert_near(game.get::<Transform>(hero).translation.with_x(0.0), [0.0, 1.0 + STANDING, 0.0], 1e-4);

    let boarded = game.position(hero);
    game.add_systems(FixedUpdate, move |mut transforms: Query<&mut Transform>, time: Res<Time>| {
        transforms.get_mut(platform).unwrap().translation += vec3(0.0, 1.0, 3.0) * time.delta_secs();
    });
    game.run(SECOND);
    assert_eq!(game.ground(hero), Some(platform));
    assert_near(game.position(hero) - boarded, [0.0, 1.0, 3.0], 1e-4);
    assert_near(game.get::<LinearVelocity>(platform).0, [0.0, 1.0, 3.0], 1e-4);
}

#[test]
fn every_kind_walks_and_jumps_by_the_same_input() {
    each_kind(|game, hero| {
        game.edit::<CharacterInput>(hero).velocity = Vec3::X * 3.0;
        game.run(SECOND);
        assert_near(game.get::<LinearVelocity>(hero).0, [3.0, 0.0, 0.0], 0.01);
        assert!(game.get::<Transform>(hero).translation.x > 2.5);
        assert!(game.ground(hero).is_some());

        let height = game.position(hero).y;
        game.edit::<CharacterInput>(hero).jump = true;
        game.run(SECOND / 2);
        assert!((game.position(hero).y - height - 1.38).abs() < 0.15, "{}", game.position(hero));
        assert_eq!(game.ground(hero), None);
    });
}

#[test]
fn every_kind_is_teleported_knocked_and_despawned() {
    each_kind(|game, hero| {
        game.entity(hero).insert((at(20.0, 5.0, 0.0), LinearVelocity(Vec3::Z * 8.0)));
        game.run(1);
        assert_near(game.position(hero), [20.0, 5.0, 0.125], 0.01);
        game.entity(hero).despawn();
        game.run(1);
        assert_eq!(game.census(), [1, 1, 0]);
    });
}

#[test]
fn every_kind_falls_through_a_floor_outside_its_mask() {
    each_kind(|game, hero| {
        game.entity(hero).insert(CollisionLayers::new(1, 2));
        game.run(SECOND);
        assert!(game.position(hero).y < -3.0);
    });
}

#[test]
fn a_character_can_become_another_kind() {
    each_kind(|game, hero| {
        game.entity(hero).remove::<(Walker, KinematicCharacter, MotorCharacter, FloatingCharacter)>();
        game.entity(hero).insert((RigidBody::Dynamic, Collider::sphere(0.25)));
        game.run(SECOND);
        assert_eq!(game.census(), [2, 2, 0]);
        assert_near(game.position(hero), [0.0, 0.25, 0.0], 0.01);
    });
}

#[test]
fn a_floating_character_turns_to_its_facing() {
    let mut game = Game::on_a_floor();
    let hero = game.spawn((
        FloatingCharacter::default(),
        CharacterInput::default().with_facing(1.0),
        at(0.0, 1.2, 0.0),
    ));
    game.run(2 * SECOND);
    assert!(game.get::<Transform>(hero).rotation.angle_between(Quat::from_rotation_y(1.0)) < 0.01);
}

#[test]
fn turning_a_kinematic_character_is_the_games_own_affair() {
    let mut game = Game::on_a_floor();
    let hero = game.spawn((Walker::default(), CharacterInput::new(Vec3::X), at(0.0, STANDING, 0.0)));
    game.run(4);
    let facing = Quat::from_rotation_y(2.0);
    game.edit::<Transform>(hero).rotation = facing;
    game.edit::<CharacterInput>(hero).jump = true;
    game.run(2);
    assert_eq!(game.get::<Transform>(hero).rotation, facing);
    assert!(game.get::<LinearVelocity>(hero).y > 4.0);
}

#[test]
fn a_move_is_made_once_and_reports_its_wall() {
    let mut game = Game::on_a_floor();
    let wall = game.spawn((Collider::cuboid(1.0, 4.0, 4.0), at(2.5, 2.0, 0.0)));
    let hero = game.spawn((CharacterMove(Some(Move::by(Vec3::X * 5.0))), at(0.0, STANDING, 0.0)));
    let hits = game.listen::<CharacterHit>(1);
    let hit = hits.iter().find(|hit| hit.kind == surefoot::SurfaceKind::Wall).unwrap();
    assert_eq!((hit.character, hit.collider, hit.normal), (hero, wall, Vec3::NEG_X));
    assert!(game.physics().last_move(hero).unwrap().hit_wall);
    assert_near(game.position(hero), [1.58, STANDING, 0.0], 1e-3);

    assert_eq!(game.listen::<CharacterHit>(2), []);
    assert_eq!(game.get::<CharacterMove>(hero), CharacterMove(None));
}

#[test]
fn a_crouching_character_stands_up_once_there_is_room() {
    let mut game = Game::on_a_floor();
    let hero = game.spawn((Walker::default(), Name::new("croucher"), at(0.0, STANDING, 0.0)));
    game.run(2);
    game.edit::<KinematicCharacter>(hero).length = 0.2;
    game.run(2);
    let ceiling = game.spawn((Collider::cuboid(4.0, 0.2, 4.0), at(0.0, 1.3, 0.0)));
    game.edit::<KinematicCharacter>(hero).length = 1.0;
    game.run(4);
    assert_near(game.get::<Transform>(hero).translation, [0.0, STANDING - 0.4, 0.0], 1e-4);

    game.entity(ceiling).despawn();
    game.run(2);
    assert_near(game.get::<Transform>(hero).translation, [0.0, STANDING, 0.0], 1e-4);
    assert_eq!(errors_about("croucher"), [""; 0]);
}

#[test]
fn a_walker_takes_a_gravity_scale_and_a_forced_jump() {
    let mut game = Game::on_a_floor();
    let hero = game.spawn((Walker::default(), GravityScale(0.0), at(0.0, STANDING, 0.0)));
    game.run(2);
    game.world_mut().resource_mut::<Physics>().walker_mut(hero).unwrap().force_jump(3.0).unwrap();
    game.run(SECOND);
    assert_near(game.position(hero), [0.0, STANDING + 3.0, 0.0], 1e-3);
}

#[test]
fn a_walker_with_abilities_crouches_and_climbs_a_ladder() {
    let mut game = Game::on_a_floor();
    let tower =
        game.spawn((Collider::cuboid(20.0, 3.0, 4.0), CollisionLayers::new(3, u64::MAX), at(11.0, 1.5, 0.0)));
    let abilities = WalkerAbilities(Abilities::default().with_climb_layers(2).with_crouch_half_height(0.1));
    let hero = game.spawn((abilities, CharacterInput::default().with_crouch(true), at(0.0, STANDING, 0.0)));
    game.run(4);
    assert_near(game.position(hero), [0.0, STANDING - 0.4, 0.0], 1e-4);

    game.entity(hero).insert(CharacterInput::new(Vec3::X * 2.0));
    game.run(SECOND);
    assert_eq!(game.physics().status(hero).unwrap().mode, MovementMode::Climb);
    game.run(2 * SECOND);
    assert_eq!(game.ground(hero), Some(tower));
}

#[test]
fn a_box_stands_on_a_ledge_with_its_heel_and_weighs_on_it() {
    let mut game = Game::on_a_floor();
    let plank =
        game.spawn((RigidBody::Dynamic, Collider::cuboid(4.0, 0.2, 1.0), Mass(100.0), at(0.0, 2.0, 0.0)));
    game.spawn(Joint::hinge(plank, Vec3::Z).with_limits(-0.1, 0.1));
    let body = KinematicCharacter::default().with_shape(CharacterShape::Box);
    let hero = game.spawn((Walker::default(), body, at(2.3, 2.1 + STANDING, 0.0)));
    game.run(SECOND);
    assert_near(game.position(hero), [2.3, 2.1 + STANDING, 0.0], 1e-3);

    game.edit::<KinematicCharacter>(hero).contact.presses_ground = true;
    game.run(SECOND);
    assert_eq!(game.ground(hero), Some(plank));
    assert!(game.get::<Transform>(plank).rotation.angle_between(Quat::from_rotation_z(-0.1)) < 0.01);
}
