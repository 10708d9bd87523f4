use bevy::prelude::*;
use bevy_surefoot::prelude::*;

use crate::fixture::*;

/// Spawns a bundle beside a falling body, and expects one error that names the entity and the field.
#[track_caller]
fn refuse(field: &str, bundle: impl Bundle) -> (Game, Entity) {
    let mut game = Game::new();
    let name = format!("refused at line {}", std::panic::Location::caller().line());
    let (entity, bystander) =
        (game.spawn((bundle, Name::new(name.clone()))), game.spawn(cube(50.0, 0.0, 0.0)));
    game.run(8);
    let (errors, start) = (errors_about(&format!("{name:?}")), format!("entity {entity} {name:?}: {field} "));
    assert!(matches!(&errors[..], [error] if error.starts_with(&start)), "{errors:?}");
    assert!(game.position(bystander).y < -0.05);
    (game, entity)
}

#[test]
fn a_refused_value_is_logged_once_with_its_entity_and_its_field() {
    let (body, ball) = (|| cube(0.0, 0.0, 0.0), || Collider::sphere(1.0));
    refuse("radius", Collider::sphere(-1.0));
    refuse("friction", (ball(), Friction(f32::NAN)));
    refuse("restitution", (ball(), Restitution(2.0)));
    refuse("scale", (ball(), Transform::from_scale(Vec3::ZERO)));
    refuse("position", (ball(), at(f32::NAN, 0.0, 0.0)));
    refuse("rotation", (ball(), Transform::from_rotation(Quat::from_xyzw(0.0, 0.0, 0.0, 0.0))));
    refuse("shape", (RigidBody::Dynamic, Collider::trimesh([Vec3::ZERO, Vec3::X, Vec3::Z], [[0, 1, 2]])));
    refuse("linear_damping", (body(), LinearDamping(-1.0)));
    refuse("velocity", (body(), LinearVelocity(Vec3::INFINITY)));
    refuse("force", (body(), ExternalForce::new(Vec3::NAN)));
    refuse("limits", (body(), PhysicsKey(1), Joint::hinge(PhysicsKey(1), Vec3::X).with_limits(1.0, 0.0)));
    refuse("radius", KinematicCharacter::new(0.0, 1.0));
    refuse("gravity", Walker(WalkerSettings::default().with_gravity(-1.0)));
    refuse("collider", (Walker::default(), ball()));
    refuse("mass", MotorCharacter::default().with_mass(0.0));
    refuse("leg_length", FloatingCharacter(FloatingSettings::default().with_leg_length(-1.0)));
}

#[test]
fn the_rest_of_a_body_works_and_a_mended_value_is_taken() {
    let (mut game, body) = refuse("mass", (cube(0.0, 0.0, 0.0), Mass(-1.0), GravityScale(-1.0)));
    assert!(game.position(body).y > 0.05);
    game.edit::<Mass>(body).0 = 3.0;
    game.run(1);
    assert_eq!(game.body(body).mass(), 3.0);
}

#[test]
fn a_refused_change_leaves_the_collider_as_it_was() {
    let mut game = Game::new();
    let ball = game.spawn(Collider::sphere(1.0));
    game.run(1);
    game.entity(ball).insert(Collider::sphere(f32::NAN));
    game.run(1);
    assert_eq!(game.collider(ball).bounds().max.x, 1.0);
}

#[test]
fn a_character_with_refused_input_still_falls() {
    let bad = CharacterInput::new(Vec3::NAN);
    let cases = [
        refuse("velocity", (Walker::default(), bad)),
        refuse("velocity", (MotorCharacter::default(), bad)),
        refuse("velocity", (FloatingCharacter::default(), bad)),
    ];
    for (game, hero) in cases {
        assert!(game.position(hero).y < -0.05);
    }
}

#[test]
fn refused_resources_leave_the_defaults() {
    let mut game = Game::new();
    game.insert_resource(Gravity(Vec3::NAN)).insert_resource(SubstepCount(0));
    let body = game.spawn(cube(0.0, 0.0, 0.0));
    game.run(8);
    assert!(game.position(body).y < -0.05);
    assert_eq!(
        [errors_about("Gravity: gravity").len(), errors_about("SubstepCount: substeps").len()],
        [1, 1]
    );
}
