//! What holds for every kind of character, where things move and where the footing is awkward.

mod arriving;
mod footing;
mod jumps;
mod loose_things;
mod machines;
mod relative_motion;

use fastrand::Rng;

use crate::hero::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Raw,
    Walker,
    Sphere,
    Capsule,
    Floating,
}

pub const KINDS: [Kind; 5] = [Kind::Raw, Kind::Walker, Kind::Sphere, Kind::Capsule, Kind::Floating];
pub const SWEPT: [Kind; 2] = [Kind::Raw, Kind::Walker];

impl Kind {
    /// The height of its centre over a level floor.
    pub fn rest(self) -> f64 {
        match self {
            Self::Raw | Self::Walker => REST,
            Self::Sphere => 0.4,
            Self::Capsule => 0.9,
            Self::Floating => 1.15,
        }
    }
}

#[derive(Clone, Copy)]
enum Driver {
    Raw(Hero),
    Walker(CharacterId, Walker),
    Motor(Motor),
    Floating(FloatingId),
}

/// A character of any kind, with its input.
#[derive(Clone, Copy)]
pub struct Actor {
    driver: Driver,
    pub body: BodyId,
    pub walk: Vec3,
    pub jump: bool,
    /// As of its last move.
    pub crushed: bool,
}

impl Actor {
    /// One whose feet are at `feet`. A motor coasts in the air, where it would steer against the world.
    pub fn new(yard: &mut Yard, kind: Kind, feet: impl Into<Vec3>) -> Self {
        let center = feet.into() + Vec3::Y * kind.rest();
        let (driver, body) = match kind {
            Kind::Raw | Kind::Walker => {
                let hero = yard.hero(center.into());
                let walker = Driver::Walker(hero.id, Walker::default());
                (
                    if kind == Kind::Raw { Driver::Raw(hero) } else { walker },
                    yard.world.character_body(hero.id).unwrap(),
                )
            }
            Kind::Sphere | Kind::Capsule => {
                let config =
                    MotorConfig::default().with_speed(10.0).and_then(|it| it.with_air_acceleration(0.0));
                let motor = Motor::new(config.and_then(|it| it.with_air_braking(0.0)).unwrap());
                (
                    Driver::Motor(motor),
                    yard.add(motor_body_def(kind.rest() - 0.4, 0.4, 80.0).unwrap().at(center)),
                )
            }
            Kind::Floating => {
                let id = yard.world.create_floating(FloatingDef::default().at(yard.placed(center))).unwrap();
                (Driver::Floating(id), yard.world.floating(id).unwrap().body())
            }
        };
        Self { driver, body, walk: Vec3::ZERO, jump: false, crushed: false }
    }

    /// Its part of a tick, without the step.
    pub fn act(&mut self, yard: &mut Yard) {
        let walk = yard.turned(self.walk);
        match &mut self.driver {
            Driver::Raw(hero) => {
                if std::mem::take(&mut self.jump) && yard.ground_of(*hero).is_some() {
                    hero.fall = 5.2;
                }
                hero.walk = self.walk;
                self.crushed = yard.stride(hero).crushed;
            }
            Driver::Walker(id, walker) => {
                let report =
                    yard.world.move_character(*id, walker.plan(walk, self.jump, DT).unwrap()).unwrap();
                walker.absorb(&report);
                self.crushed = report.crushed;
            }
            Driver::Motor(motor) => {
                _ = yard.world.drive_motor(self.body, motor, walk / 10.0, self.jump, DT).unwrap()
            }
            Driver::Floating(id) => {
                let input = FloatingInput::default().with_velocity(walk).with_jump(self.jump);
                yard.world.set_floating_input(*id, input).unwrap();
            }
        }
    }

    /// Runs whole ticks, and gives its place after each.
    pub fn run(&mut self, yard: &mut Yard, ticks: usize) -> Vec<Vec3> {
        let tick = |_| {
            self.act(yard);
            yard.steps(1);
            self.place(yard)
        };
        (0..ticks).map(tick).collect()
    }

    pub fn after(&mut self, yard: &mut Yard, ticks: usize) -> Vec3 {
        self.run(yard, ticks)[ticks - 1]
    }

    pub fn place(&self, yard: &Yard) -> Vec3 {
        yard.sample(self.body).position
    }

    pub fn is_grounded(&self, yard: &Yard) -> bool {
        match self.driver {
            Driver::Raw(Hero { id, .. }) | Driver::Walker(id, _) => {
                yard.world.character(id).unwrap().is_grounded()
            }
            Driver::Motor(motor) => yard.world.motor_ground(self.body, &motor.config).unwrap().is_some(),
            Driver::Floating(id) => yard.world.floating(id).unwrap().is_grounded(),
        }
    }

    pub fn teleport(&self, yard: &mut Yard, center: impl Into<Vec3>) {
        let place = yard.placed(center);
        match self.driver {
            Driver::Raw(Hero { id, .. }) | Driver::Walker(id, _) => yard.world.teleport_character(id, place),
            Driver::Motor(motor) => yard.world.teleport_motor(self.body, &motor.config, Pose::at(place)),
            Driver::Floating(id) => yard.world.teleport_floating(id, place),
        }
        .unwrap();
    }
}

/// Adds a velocity to every body that can have one, as if it had always been there.
pub fn set_off(yard: &mut Yard, velocity: Vec3) {
    let movable =
        yard.world.bodies().filter(|(_, body)| body.body_type() != BodyType::Static && !body.is_character());
    for body in Vec::from_iter(movable.map(|(id, _)| id)) {
        yard.drive(body, yard.sample(body).velocity + velocity);
    }
}

pub fn machine(low: [f64; 3], high: [f64; 3]) -> BodyDef {
    block(BodyDef::kinematic(), low, high)
}

pub fn one_way(body: BodyDef) -> BodyDef {
    made(body, |collider| collider.with_one_way(true))
}

/// A static mesh that follows a line of (x, y) points and runs along z.
pub fn extruded(profile: &[[f64; 2]]) -> BodyDef {
    let vertices = profile.iter().flat_map(|&[x, y]| [[x, y, -30.0], [x, y, 30.0]]);
    let triangles = (0..profile.len() as u32 - 1)
        .flat_map(|i| [[0, 1, 2], [1, 3, 2]].map(|it| it.map(|corner| 2 * i + corner)));
    BodyDef::fixed().with_shape(Shape::mesh(vertices, triangles).unwrap())
}

pub fn highest(track: &[Vec3]) -> f64 {
    track.iter().map(|place| place.y).fold(f64::MIN, surefoot::math::max)
}

pub fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}
