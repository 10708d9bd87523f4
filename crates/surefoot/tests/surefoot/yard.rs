//! The fixture for characters with mass: a small world in a frame that may be turned and far out. What goes in and
//! what comes out is in that frame.

use surefoot::Result;
use surefoot::prelude::*;

/// How high a jump at the default speed rises.
pub const JUMP: f64 = 5.2 * 5.2 / (2.0 * 9.81);

pub struct Yard {
    pub world: World,
    pub frame: Pose,
    pub dt: f64,
}

/// A body after one tick.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub position: Vec3,
    pub velocity: Vec3,
    /// The sine of the angle between its own y and the world's.
    pub tilt: f64,
    pub grounded: bool,
}

/// Runs a test at the origin, and again turned and 1,000 km out. It may build as many yards as it needs.
pub fn anywhere(test: impl Fn(&dyn Fn() -> Yard) -> Result<()>) {
    for frame in [Pose::IDENTITY, Pose::new([1e6, 1e6, -1e6], Quat::from_rotation_y(0.7))] {
        test(&|| Yard { world: World::default(), frame, dt: 1.0 / 60.0 }).unwrap();
    }
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

pub fn peak(track: &[Sample], measure: impl Fn(&Sample) -> f64) -> f64 {
    track.iter().map(measure).fold(f64::MIN, surefoot::math::max)
}

/// `body`, filling the box between two corners.
pub fn block(body: BodyDef, low: [f64; 3], high: [f64; 3]) -> BodyDef {
    let (low, high) = (Vec3::from(low), Vec3::from(high));
    body.at(low.lerp(high, 0.5)).with_shape(Shape::cuboid((high - low) / 2.0).unwrap())
}

/// A slope that passes through (`foot`, 0) and rises with x.
pub fn incline(angle: f64, foot: f64) -> BodyDef {
    let turn = Quat::from_rotation_z(angle);
    let slab = BodyDef::fixed().with_shape(Shape::cuboid([40.0, 0.5, 30.0]).unwrap());
    slab.at(Vec3::X * foot - turn * Vec3::Y * 0.5).with_rotation(turn)
}

pub fn ball(radius: f64, mass: f64) -> BodyDef {
    BodyDef::dynamic().with_shape(Shape::sphere(radius).unwrap()).with_mass(mass)
}

impl Yard {
    /// Adds a floor whose top is y = 0.
    pub fn floored(self) -> Self {
        self.with(block(BodyDef::fixed(), [-60.0, -1.0, -60.0], [60.0, 0.0, 60.0]))
    }

    pub fn at_rate(self, rate: usize) -> Self {
        Self { dt: 1.0 / rate as f64, ..self }
    }

    pub fn with(mut self, body: BodyDef) -> Self {
        self.add(body);
        self
    }

    pub fn add(&mut self, body: BodyDef) -> BodyId {
        let (pose, velocity) = (self.frame * body.pose, self.turned(body.velocity));
        self.world.create_body(body.with_pose(pose).with_velocity(velocity)).unwrap()
    }

    pub fn turned(&self, vector: impl Into<Vec3>) -> Vec3 {
        self.frame.rotation * vector.into()
    }

    pub fn placed(&self, point: impl Into<Vec3>) -> Vec3 {
        self.frame * point.into()
    }

    pub fn sample(&self, body: BodyId) -> Sample {
        let body = self.world.body(body).unwrap();
        Sample {
            position: self.frame.to_local(body.position()),
            velocity: self.frame.rotation.inverse() * body.velocity(),
            tilt: (body.rotation() * Vec3::Y).with_y(0.0).length(),
            grounded: false,
        }
    }
}
