//! What works without a world.

use surefoot::scene::{Input, Level, LevelOptions, Runner, Scene, Spawn};
use surefoot::{
    Aabb, Character, Dynamics, Floating, JumpInput, JumpTimer, Mat3, Mobility, MotorBody, MotorGround,
    NoBodies, Owner, Plane, Ride, VoxelChunk, clip_mover_velocity, math, motor_acceleration, solve_mover,
};

use super::{Arguments, try_calls};
use crate::hero::*;

impl Arguments<'_> {
    fn planes(&self) -> [Plane; 2] {
        [Vec3::Y, -Vec3::X].map(|normal| Plane::new(self.vector(normal), self.number(0.0)))
    }

    fn walker(&self) -> Result<Walker> {
        let settings = WalkerSettings::default()
            .with_up(self.vector(Vec3::Y))
            .with_gravity(self.number(9.0))
            .with_ground_acceleration(self.number(40.0))
            .with_air_acceleration(self.number(8.0))
            .with_jump_speed(self.number(5.0))
            .with_max_fall_speed(self.number(50.0));
        let mut walker = Walker::new(settings.with_jump_timing(self.jump_timing()))?;
        walker.set_velocity(self.vector(Vec3::X))?;
        walker.set_gravity_scale(self.number(1.0))?;
        walker.force_jump(self.number(3.0)).map(|()| walker)
    }

    fn motor_ground(&self) -> Result<Option<MotorGround>> {
        MotorGround::new(self.vector(Vec3::Y), self.vector(Vec3::ZERO)).map(Some)
    }
}

#[test]
fn single_layers() {
    try_calls! { |world, odd|
        solve_mover(odd.vector([1.0, -0.5, 0.7]), &odd.planes());
        clip_mover_velocity(odd.vector([1.0, -0.5, 0.7]), &odd.planes(), &[true; 2]);
        VoxelChunk::default().set(odd.cell(), Voxel::Solid(0)).map(|()| VoxelChunk::default().get(odd.cell()));
        {
            let mut colliders = world.colliders().clone();
            colliders.insert(Owner::new(odd.body(), Mobility::Static).with_pose(odd.pose()), odd.collider_def()?)?;
            colliders.set_body_pose(odd.collider(), odd.pose())?;
            colliders.set_mobility(odd.collider(), Mobility::Kinematic)?;
            colliders.set_enabled(odd.collider(), false)?;
            colliders.remove(odd.collider())?;
            Character::new(CharacterDef::default())?.move_by(&colliders, &NoBodies, Vec3::X)
        };
        {
            let mut character = Character::new(odd.character_def())?;
            let ground = character.find_ground(world.colliders(), &NoBodies);
            character.move_by(world.colliders(), &NoBodies, odd.vector(Vec3::X)).map(|report| (ground, report))
        };
        {
            let mut character = Character::new(CharacterDef::default())?;
            character.set_state(odd.character_state())?;
            character.move_by(world.colliders(), &NoBodies, Vec3::Z)
        };
        {
            let mut character = Character::new(CharacterDef::default())?.with_body(odd.body());
            character.teleport(odd.vector([0.0, REST, 1.0]))?;
            character.set_stance_among(world.colliders(), &NoBodies, odd.number(0.3), odd.number(0.3))?;
            character.move_by(world.colliders(), &NoBodies, -Vec3::Y)?;
            let ride = Ride::new(odd.pose(), odd.pose(), odd.number(DT));
            character.plan_carry(world.colliders(), &NoBodies, ride, |_| false)
        };
        Dynamics::check_step(odd.number(DT), odd.whole(4) as u32);
        {
            let (mut dynamics, colliders) = (world.dynamics().clone(), world.colliders());
            Floating::clone(world.floating(odd.floating())?).prepare_step(&mut dynamics, colliders, odd.number(DT))
        };
        {
            let mut walker = odd.walker()?;
            let request = walker.plan(odd.vector(Vec3::X), true, odd.number(DT))?;
            walker.absorb(&Character::new(CharacterDef::default())?.move_by(world.colliders(), &NoBodies, request)?);
            Ok(walker)
        };
        {
            let (mut timer, input) = (JumpTimer::default(), JumpInput::default().with_held(true));
            Ok((timer.tick(&odd.jump_timing(), input, odd.number(DT)), timer))
        };
    }
}

#[test]
fn the_motor() {
    try_calls! { |world, odd|
        Ok(motor_acceleration(&odd.motor_config()?, odd.vector(Vec3::X), odd.vector(Vec3::Z), odd.motor_ground()?, odd.vector(-Vec3::Y), odd.number(DT)));
        Motor::new(odd.motor_config()?).tick(
            MotorBody::new(odd.number(80.0), odd.vector(Vec3::X)).with_ground(odd.motor_ground()?).with_gravity(odd.vector(-Vec3::Y)),
            odd.vector(Vec3::Z),
            true,
            odd.number(DT),
        );
        {
            let mut world = World::from(&world.snapshot());
            world.create_body(motor_body_def(0.3, 0.3, 80.0)?.at([-1.0, 0.6, -2.0]).with_key(2))?;
            let (body, before) = (odd.id(world.find_body(2).unwrap(), BodyId::from_bits), world.hash());
            let push = world.drive_motor(body, &mut Motor::new(odd.motor_config()?), odd.vector(Vec3::X), true, odd.number(DT));
            assert!(push.is_ok() || world.hash() == before);
            push.inspect(|_| super::play_on(&mut world))
        };
        {
            let mut world = World::from(&world.snapshot());
            world.create_body(motor_body_def(0.3, 0.3, 80.0)?.at([-1.0, 0.6, -2.0]).with_key(2))?;
            let (body, before) = (odd.id(world.find_body(2).unwrap(), BodyId::from_bits), world.hash());
            let done = world.teleport_motor(body, &odd.motor_config()?, Pose::at(odd.vector(Vec3::Y)));
            assert!(done.is_ok() || world.hash() == before);
            done.inspect(|()| super::play_on(&mut world))
        };
    }
}

#[test]
fn scenes_and_levels() {
    let scene = Scene::parse("character = [{ name = 'hero', type = 'walker' }]", "scene").unwrap();
    try_calls! { |world, odd|
        Ok(Level::from_bytes(b"v 0 0 0\nv 9 0 0\nv 0 0 9\nf 1 2 3", LevelOptions::default().with_scale(odd.number(1.0)))
            .ok()
            .map(|level| (level.area(), Scene::from_level(&level, "level", [("hero", Default::default(), odd.vector(Vec3::Y))]).is_ok())));
        Ok(Spawn::at(world.colliders(), &odd.character_def(), odd.vector([-1.5, 0.0, 1.5])));
        {
            let mut runner = Runner::new(&scene).unwrap();
            runner.set_input("hero", Some(Input::default().with_walk(odd.vector(Vec3::X)).with_facing(odd.number(0.0))))?;
            Ok(runner.tick().ok().and_then(|()| runner.character("hero").map(|hero| hero.position)))
        };
    }
}

/// Arithmetic passes a NaN on, as `f64` does. What promises a unit result must keep that promise.
#[test]
fn arithmetic() {
    try_calls! { |world, odd|
        Ok((odd.vector(Vec3::X).try_normalize(), odd.vector(Vec3::X).normalize_or_zero(), odd.rotation().try_normalize()));
        {
            let ([a, b], [p, q], x) = ([Vec3::X, Vec3::Y].map(|it| odd.vector(it)), [(); 2].map(|()| odd.pose()), odd.number(0.5));
            let turns = [Quat::from_axis_angle(a, x), Quat::from_scaled_axis(a), Quat::from_rotation_arc(a, b), p.rotation.slerp(q.rotation, x)];
            let vectors = (a.clamp_length(x), a.across(b), a.tangents(), p.rotation.to_scaled_axis(), p.to_local(a));
            let numbers = (math::clamp(x, a.y, b.y), math::sin_cos(x), math::tan(x), math::acos(x), math::atan2(x, a.y), p.rotation.twist_angle(a));
            let about_axes = [Quat::from_rotation_x(x), Quat::from_rotation_y(x), Quat::from_rotation_z(x)];
            let matrices = (Mat3::from_columns(a, b, a), Mat3::from_diagonal(a), Mat3::outer(a, b).transpose_mul(a));
            let boxes = (Aabb::around(a, b).grown(x), Aabb::of_points([a, b]).swept(Vec3::new(x, x, x)));
            std::hint::black_box((about_axes, matrices, boxes, math::min(x, a.y), math::max(x, a.y), math::sin(x), math::cos(x)));
            std::hint::black_box((turns, vectors, numbers, p.lerp(q, x), p.relative_to(q), Aabb::new(a, b).transformed(p)));
            Ok(())
        };
    }
}
