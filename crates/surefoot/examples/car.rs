//! A car on four sprung, steered and driven wheels, each on one general joint.
//!
//! With a file's name it records its drive, which the playground can play.

use std::error::Error;
use std::f64::consts::FRAC_PI_2;

use surefoot::prelude::*;
use surefoot::{AxisDrive, JointAxis, JointChange, JointFrames, JointSpring, JournalOptions, Result};

const DT: f64 = 1.0 / 60.0;
const WHEEL_RADIUS: f64 = 0.35;
/// Where the wheels are on the chassis, which faces +x. The front ones come first.
const HUBS: [[f64; 3]; 4] =
    [[1.3, -0.35, 0.85], [1.3, -0.35, -0.85], [-1.3, -0.35, 0.85], [-1.3, -0.35, -0.85]];
/// Of each wheel's motor and its brake, in newton metres.
const TORQUE: f64 = 600.0;

struct Car {
    chassis: BodyId,
    wheels: Vec<(BodyId, JointId)>,
}

impl Car {
    fn new(world: &mut World, pose: Pose) -> Result<Self> {
        let chassis = BodyDef::dynamic().with_pose(pose).with_shape(Shape::cuboid([1.9, 0.25, 0.8])?);
        let chassis = world.create_body(chassis.with_mass(1000.0).with_center_of_mass([0.0, -0.25, 0.0]))?;
        // The joint's x points up, for the suspension and the steering, and its z is the axle.
        let upright = Quat::from_rotation_z(FRAC_PI_2);
        let tyre = ColliderDef::new(Shape::sphere(WHEEL_RADIUS)?).with_friction(1.6);
        let mut wheels = Vec::new();
        for hub in HUBS {
            let wheel = BodyDef::dynamic().with_pose(pose * Pose::at(hub)).with_collider(tyre.clone());
            let wheel = world.create_body(wheel.with_mass(25.0))?;
            let frames = JointFrames::new(Pose::new(Vec3::ZERO, upright), Pose::new(hub, upright));
            let locks = Locks::TRANSLATION_Y | Locks::TRANSLATION_Z | Locks::ROTATION_Y;
            let joint = world.create_joint(JointDef::general(wheel, frames, locks).with_other(chassis))?;
            // The frequency is the wheel's own. The chassis, ten times as heavy on each, sways at a third of it.
            let spring = JointSpring::new(5.5).with_damping_ratio(2.0);
            let suspension = AxisDrive::default().with_spring(spring).with_limits(-0.1, 0.25);
            world.change_joint(joint, JointChange::Axis(JointAxis::TranslationX, suspension))?;
            wheels.push((wheel, joint));
        }
        Ok(Self { chassis, wheels })
    }

    /// At a speed of 0 the motors are brakes. A positive angle steers left.
    fn drive(&self, world: &mut World, speed: f64, steering: f64, ticks: usize) -> Result<()> {
        for (index, &(_, joint)) in self.wheels.iter().enumerate() {
            let angle = if index < 2 { steering } else { 0.0 };
            let kingpin = AxisDrive::default().with_spring(JointSpring::new(60.0).with_target(angle));
            world.change_joint(joint, JointChange::Axis(JointAxis::RotationX, kingpin))?;
            let axle = AxisDrive::default().with_motor(-speed / WHEEL_RADIUS, TORQUE);
            world.change_joint(joint, JointChange::Axis(JointAxis::RotationZ, axle))?;
        }
        (0..ticks).try_for_each(|_| world.step(DT, 4))
    }
}

/// A level mesh of 2 m cells, 240 m wide.
fn field() -> Result<Shape> {
    let cells = |count: u32| (0..count).flat_map(move |k| (0..count).map(move |i| (i, k)));
    let vertices = cells(121).map(|(i, k)| [2.0 * f64::from(i) - 120.0, 0.0, 2.0 * f64::from(k) - 120.0]);
    let triangles = cells(120)
        .map(|(i, k)| 121 * k + i)
        .flat_map(|at| [[at, at + 121, at + 1], [at + 1, at + 121, at + 122]]);
    Shape::mesh(vertices, triangles)
}

fn climbs_a_kerb(world: &mut World) -> Result<()> {
    world.create_body(
        BodyDef::fixed().at([14.0, 0.075, 100.0]).with_shape(Shape::cuboid([10.0, 0.075, 3.0])?),
    )?;
    let car = Car::new(world, Pose::at([0.0, 0.7, 100.0]))?;
    car.drive(world, 2.0, 0.0, 300)?;
    for &(wheel, _) in &car.wheels {
        assert!(
            (world.body(wheel)?.position().y - 0.15 - WHEEL_RADIUS).abs() < 0.01,
            "a wheel is not on the kerb"
        );
    }
    car.drive(world, 0.0, 0.0, 30)
}

fn holds_a_hill(world: &mut World) -> Result<()> {
    let hill = Pose::new([0.0, 3.0, 110.0], Quat::from_rotation_z(0.35));
    world.create_body(BodyDef::fixed().with_pose(hill).with_shape(Shape::cuboid([8.0, 0.1, 3.0])?))?;
    let car = Car::new(world, hill * Pose::at([0.0, 0.8, 0.0]))?;
    car.drive(world, 0.0, 0.0, 90)?;
    let parked = world.body(car.chassis)?.position();
    car.drive(world, 0.0, 0.0, 180)?;
    let crept = world.body(car.chassis)?.position().distance(parked);
    assert!(crept < 0.01, "it crept {crept} m");
    Ok(())
}

fn corners_without_hopping(world: &mut World) -> Result<()> {
    let car = Car::new(world, Pose::at([-60.0, 0.7, 50.0]))?;
    car.drive(world, 15.0, 0.0, 240)?;
    car.drive(world, 15.0, 0.06, 60)?;
    for _ in 0..300 {
        car.drive(world, 15.0, 0.06, 1)?;
        let chassis = world.body(car.chassis)?;
        let (speed, turning) = (chassis.velocity().length(), chassis.angular_velocity().y);
        assert!(
            (speed - 15.0).abs() < 0.5 && turning > 0.15,
            "it goes at {speed} m/s and turns at {turning} rad/s"
        );
        for &(wheel, _) in &car.wheels {
            let height = world.body(wheel)?.position().y - WHEEL_RADIUS;
            assert!(height.abs() < 0.005, "a wheel is {height} m off the ground");
        }
    }
    Ok(())
}

fn main() -> std::result::Result<(), Box<dyn Error>> {
    let mut world = World::default();
    if let Some(path) = std::env::args_os().nth(1) {
        world.record_to_file(path, JournalOptions::default().with_auto_confirm(true))?;
    }
    world.create_body(BodyDef::fixed().with_shape(field()?))?;
    climbs_a_kerb(&mut world)?;
    holds_a_hill(&mut world)?;
    corners_without_hopping(&mut world)?;
    println!("The car climbed a kerb, held a hill and cornered at 15 m/s.");
    Ok(world.finish_recording()?)
}
