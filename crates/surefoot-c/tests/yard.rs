//! The twin of `examples/yard.c`, which `cargo xtask c --test` holds to the same hash.

use surefoot::prelude::*;
use surefoot::{JointSpring, Result};

const DT: f64 = 1.0 / 60.0;

fn add_box(world: &mut World, def: BodyDef, position: [f64; 3], half_extents: [f64; 3]) -> Result<BodyId> {
    let collider = ColliderDef::new(Shape::cuboid(half_extents)?).with_density(50.0);
    world.create_body(def.at(position).with_collider(collider))
}

#[test]
fn the_yard_has_the_hash_that_c_gives() -> Result<()> {
    let mut world = World::default();
    add_box(&mut world, BodyDef::fixed(), [0.0, -0.5, 0.0], [50.0, 0.5, 50.0])?;
    add_box(&mut world, BodyDef::dynamic(), [2.0, 0.5, 0.0], [0.5; 3])?;
    let lift = add_box(&mut world, BodyDef::kinematic(), [0.0, 0.1, 6.0], [9.0, 0.1, 1.0])?;
    world.set_velocity(lift, [0.0, 0.5, 0.0])?;
    let door = add_box(&mut world, BodyDef::dynamic(), [3.0, 1.1, 3.0], [0.05, 1.0, 0.6])?;
    world.create_joint(JointDef::hinge(door, [3.0, 1.1, 2.4], Vec3::Y).with_spring(JointSpring::new(0.5)))?;

    let hero = world.create_character(CharacterDef::default().at([0.0, 1.0, 0.0]))?;
    let walker = world.create_walker(CharacterDef::default().at([0.0, 1.0, 3.0]))?;
    let motor = world.create_body(motor_body_def(0.0, 0.4, 80.0)?.at([0.0, 1.0, 6.0]))?;
    world.set_motor(motor, Motor::default())?;
    let floating = world.create_floating(FloatingDef::default().at([0.0, 1.2, -3.0]))?;
    for driven in [surefoot::AnyCharacter::from(walker), motor.into(), floating.into()] {
        world.set_input(driven, [2.0, 0.0, 0.0])?;
    }

    for _ in 0..180 {
        world.move_character(hero, [2.0 * DT, -0.05, 0.0])?;
        world.step(DT, 4)?;
    }
    assert_eq!(world.hash().to_string(), include_str!("yard.hash").trim_end());
    Ok(())
}
