//! A server, its clients, and worlds that span servers.

mod hand_over;
mod large_worlds;
mod objects;
mod samples;
mod shots;
mod stream;

use fastrand::Rng;
use surefoot::replication::{Ack, Broadcast, Replica, Sight, Stream, decode, encode};
use surefoot::{Body, ShapeKind};

use crate::hero::*;

type Outcome<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const HERO: u64 = 1;
const FLOATER: u64 = 2;
const BOULDER: u64 = 3;
const FERRY: u64 = 4;
const DOOR: u64 = 5;
const QUARRY: u64 = 6;
const WALL: u64 = 7;
const CRATES: std::ops::Range<u64> = 10..40;

fn floor_at(origin: Vec3) -> Result<World> {
    let mut world = World::default();
    world.create_body(
        BodyDef::fixed().at(origin - Vec3::Y * 0.5).with_shape(Shape::cuboid([200.0, 0.5, 200.0])?),
    )?;
    Ok(world)
}

fn cube(at: Vec3) -> Result<BodyDef> {
    Ok(BodyDef::dynamic().at(at).with_shape(Shape::cuboid([0.4; 3])?).with_mass(10.0))
}

/// A floor without a key, and a wall and voxels with keys.
fn level(origin: Vec3) -> Result<World> {
    let (mut world, mut grid) = (floor_at(origin)?, VoxelGrid::new(0.5)?);
    grid.edit(&VoxelEdit::Box([0, 0, 0], [39, 1, 19], Voxel::Solid(1)))?;
    world.create_body(
        BodyDef::fixed().at(origin + Vec3::Z * 20.0).with_shape(Shape::voxels(grid)).with_key(QUARRY),
    )?;
    world.create_body(
        BodyDef::fixed()
            .at(origin - Vec3::Z * 20.0)
            .with_shape(Shape::cuboid([5.0, 2.0, 0.2])?)
            .with_key(WALL),
    )?;
    Ok(world)
}

/// One of every kind of object, and a heap of crates.
fn populate(world: &mut World, origin: Vec3) -> Result<()> {
    let at = |x, y, z| origin + Vec3::new(x, y, z);
    world.create_walker(CharacterDef::default().at(at(0.0, REST, 0.0)).with_key(HERO))?;
    world.create_floating(FloatingDef::default().at(at(0.0, 1.5, 4.0)).with_key(FLOATER))?;
    let boulder =
        world.create_body(motor_body_def(0.0, 0.5, 80.0)?.at(at(0.0, 0.5, -4.0)).with_key(BOULDER))?;
    world.set_motor(boulder, Motor::default())?;
    let deck = BodyDef::kinematic().at(at(-10.0, 0.5, 0.0)).with_shape(Shape::cuboid([2.0, 0.1, 2.0])?);
    world.create_body(
        deck.with_velocity([-0.5, 0.0, 0.2]).with_angular_velocity([0.0, 0.3, 0.0]).with_key(FERRY),
    )?;
    let door = world.create_body(cube(at(-4.0, 2.0, -8.0))?.with_angular_damping(3.0).with_key(DOOR))?;
    world.create_joint(JointDef::hinge(door, at(-4.5, 2.5, -8.0), Vec3::Z).with_key(DOOR))?;
    for key in CRATES {
        let place =
            at(8.0 + 0.7 * (key % 3) as f64, 0.9 * (key - CRATES.start) as f64 + 0.5, 0.3 * (key % 4) as f64);
        world.create_body(cube(place)?.with_key(key))?;
    }
    Ok(())
}

fn body(view: &View, key: u64) -> &Body {
    view.body(view.find_body(key).unwrap_or_else(|| panic!("{key} is missing"))).unwrap()
}

fn keys(view: &View) -> Vec<u64> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(view.bodies().filter_map(|(_, body)| body.key())))
}

/// One client's connection.
struct Link {
    broadcast: Broadcast,
    stream: Stream,
    replica: Replica,
}

impl Link {
    fn new(level: &View) -> Outcome<Self> {
        Ok(Self {
            broadcast: Broadcast::new(level)?,
            stream: Stream::new().with_own([HERO]),
            replica: Replica::new(level)?,
        })
    }

    fn message(&mut self, world: &World, sight: Sight<'_>) -> Outcome<Vec<u8>> {
        self.broadcast.update(world)?;
        Ok(self.stream.message(&self.broadcast, sight)?)
    }

    /// A step and a message, which arrives and is acknowledged at once.
    fn tick(&mut self, world: &mut World, sight: Sight<'_>) -> Outcome<Vec<u8>> {
        world.step(DT, 4)?;
        let message = self.message(world, sight)?;
        assert!(self.replica.receive(&message)?);
        self.stream.acknowledge(decode::<Ack>(&encode(&self.replica.ack())?)?);
        Ok(message)
    }
}

/// Loses, repeats and reorders.
struct Storm<T> {
    random: Rng,
    flying: Vec<(u32, T)>,
}

impl<T: Clone> Storm<T> {
    fn pass(&mut self, packet: T) -> Vec<T> {
        for _ in 0..[0, 1, 1, 1, 2][self.random.usize(..5)] {
            self.flying.push((self.random.u32(1..8), packet.clone()));
        }
        self.flying.iter_mut().for_each(|packet| packet.0 -= 1);
        self.flying.extract_if(.., |packet| packet.0 == 0).map(|packet| packet.1).collect()
    }
}

#[track_caller]
fn assert_within_the_quantum(server: &View, client: &View, key: u64) {
    let [a, b] = [server, client].map(|view| body(view, key));
    assert!(a.position().distance(b.position()) <= 1e-3, "{key} is at {} and {}", a.position(), b.position());
    assert!(
        (a.rotation() * b.rotation().inverse()).to_scaled_axis().length() <= 0.1_f64.to_radians(),
        "{key}"
    );
    assert_eq!(
        (a.is_sleeping(), a.is_enabled(), a.body_type()),
        (b.is_sleeping(), b.is_enabled(), b.body_type()),
        "{key}"
    );
    let defs = |view: &View, body: &Body| {
        Vec::from_iter(body.colliders().iter().map(|&id| view.collider(id).unwrap().def().clone()))
    };
    assert_eq!(defs(server, a), defs(client, b), "{key}");
}

fn voxel(view: &View, cell: [i32; 3]) -> Voxel {
    let ShapeKind::Voxels(grid) = view.collider(body(view, QUARRY).colliders()[0]).unwrap().shape().kind()
    else {
        panic!()
    };
    grid.get(cell)
}
