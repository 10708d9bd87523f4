//! A world with what format 2 added, made by each command that it added.

use surefoot::*;

pub fn play(world: &mut World) -> Result<()> {
    world.create_body(BodyDef::fixed().at([0.0, -0.5, 0.0]).with_shape(Shape::cuboid([30.0, 0.5, 30.0])?))?;
    let pool = ColliderDef::new(Shape::cuboid([2.0, 1.0, 2.0])?).with_fluid(Fluid::default().with_drag(2.0));
    world.create_body(BodyDef::fixed().at([8.0, 1.0, 0.0]).with_collider(pool))?;
    let rock = Shape::hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z])?.scaled([1.0, 0.5, 2.0])?;
    let rock = BodyDef::dynamic().at([8.0, 1.0, 0.0]).with_shape(rock).with_center_of_mass([0.2, 0.1, 0.3]);
    let rock = world.create_body(rock.with_key(1))?;
    let door = BodyDef::dynamic().at([-4.5, 1.1, 0.0]).with_shape(Shape::cuboid([0.5, 1.0, 0.03])?);
    let door = world.create_body(door.with_angular_velocity([0.0, 2.0, 0.0]))?;
    let hinge = JointDef::hinge(door, [-5.0, 1.1, 0.0], Vec3::Y).with_spring(JointSpring::new(0.7));
    world.create_joint(hinge.with_break_force(9e3))?;
    world.set_ignored(door, [rock])?;

    let hero = world.create_character(CharacterDef::default().at([0.0, 1.0, 0.0]).with_key(2))?;
    let abilities = Abilities::default().with_air_jumps(2).with_crouch_half_height(0.1).with_swim_speed(3.0);
    let controller = Controller::new(Walker::default(), abilities)?;
    world.set_controller(hero, controller)?;
    world.remove_controller(hero)?;
    world.set_controller(hero, controller)?;
    world.set_move_options(hero, Move::by(Vec3::ZERO).with_push(false))?;
    world.set_character_shape(hero, CharacterShape::Cylinder)?;
    world.set_contact_settings(
        hero,
        ContactSettings::default().with_presses_ground(true).with_yields_to_mass(90.0),
    )?;
    world.set_hit_boxes(hero, [HitBox::new(7, Shape::sphere(0.2)?, Pose::at([0.0, 0.7, 0.0]))])?;
    world.set_input(hero, ControllerInput::new([2.0, 0.0, 1.0]).with_crouch(true))?;

    let ball = world.create_body(motor_body_def(0.0, 0.4, 70.0)?.at([0.0, 0.4, -4.0]))?;
    world.set_motor(ball, Motor::default())?;
    world.remove_motor(ball)?;
    world.set_motor(ball, Motor::new(MotorConfig::default().with_speed(3.0)?))?;
    world.set_input(ball, [1.0, 0.0, -2.0])?;

    (0..20).try_for_each(|_| world.step(0.02, 3))?;
    world.set_object_state(ball, world.object_state(ball)?)?;
    world.take_out([1]).and_then(|parcel| world.put_in(parcel))?;
    (0..20).try_for_each(|_| world.step(0.02, 3))
}
