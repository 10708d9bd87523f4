//! A walker with mass, from public parts alone: a dynamic capsule, one query and one force.

use surefoot::prelude::*;
use surefoot::{MoverPlane, Result};

const DT: f64 = 1.0 / 60.0;
const HALF_HEIGHT: f64 = 0.5;
const RADIUS: f64 = 0.4;
const MASS: f64 = 80.0;
/// The most that the legs can push with, in newtons. A blow that is harder than this wins.
const LEG_FORCE: f64 = 1600.0;
/// How far from the capsule ground may be, in metres.
const REACH: f64 = 0.05;
/// The least y of a normal that gives a hold.
const STEEPEST: f64 = 0.7;

struct LeggedCapsule(BodyId);

impl LeggedCapsule {
    fn new(world: &mut World, position: [f64; 3]) -> Result<Self> {
        // Friction would make it cling to walls, and the legs do all the braking.
        let capsule = ColliderDef::new(Shape::capsule(HALF_HEIGHT, RADIUS)?).with_friction(0.0);
        let body = BodyDef::dynamic().at(position).with_mass(MASS).with_locks(Locks::ROTATION);
        world.create_body(body.with_collider(capsule)).map(Self)
    }

    fn ground(&self, world: &World) -> Result<Option<MoverPlane>> {
        let mover = Mover::new(world.body(self.0)?.position(), HALF_HEIGHT, RADIUS);
        let planes = world.collide_mover(mover, REACH, Filter::default().without_body(self.0))?;
        Ok(planes.into_iter().find(|plane| plane.normal.y >= STEEPEST))
    }

    /// Pushes with the force that would give it the wanted velocity in one step, or as much of it as the legs have.
    fn walk(&self, world: &mut World, wanted: Vec3) -> Result<()> {
        let Some(ground) = self.ground(world)? else { return Ok(()) };
        let velocity = world.body(self.0)?.velocity() - world.body(ground.body)?.velocity_at(ground.point);
        let acceleration = ((wanted - velocity) / DT - world.gravity()).across(ground.normal);
        world.apply_force(self.0, (acceleration * MASS).clamp_length(LEG_FORCE))
    }

    /// Walks for some ticks, and tells its speed along x.
    fn run(&self, world: &mut World, speed: f64, ticks: u32) -> Result<f64> {
        for _ in 0..ticks {
            self.walk(world, Vec3::X * speed)?;
            world.step(DT, 4)?;
        }
        Ok(world.body(self.0)?.velocity().x)
    }

    /// A blow to the head, from ahead.
    fn knock_back(&self, world: &mut World, speed: f64) -> Result<()> {
        let head = world.body(self.0)?.position() + Vec3::Y * HALF_HEIGHT;
        world.apply_impulse_at(self.0, Vec3::X * (-speed * MASS), head)
    }
}

fn on_a_floor() -> Result<(World, LeggedCapsule)> {
    let mut world = World::default();
    world.create_body(BodyDef::fixed().at([0.0, -0.5, 0.0]).with_shape(Shape::cuboid([50.0, 0.5, 50.0])?))?;
    let walker = LeggedCapsule::new(&mut world, [0.0, HALF_HEIGHT + RADIUS, 0.0])?;
    Ok((world, walker))
}

fn main() -> Result<()> {
    let (mut world, walker) = on_a_floor()?;
    println!("walking: {:5.2} m/s", walker.run(&mut world, 3.0, 60)?);
    walker.knock_back(&mut world, 9.0)?;
    println!("knocked: {:5.2} m/s", walker.run(&mut world, 3.0, 6)?);
    println!("stopped: {:5.2} m/s", walker.run(&mut world, 0.0, 60)?);
    Ok(())
}

#[test]
fn reaches_its_speed_and_stops() -> Result<()> {
    let (mut world, walker) = on_a_floor()?;
    assert!((walker.run(&mut world, 3.0, 30)? - 3.0).abs() < 1e-6);
    assert!(walker.run(&mut world, 0.0, 30)?.abs() < 1e-6);
    assert!(walker.ground(&world)?.is_some());
    Ok(())
}

#[test]
fn is_knocked_back_and_stays_upright() -> Result<()> {
    let (mut world, walker) = on_a_floor()?;
    walker.knock_back(&mut world, 6.0)?;
    assert!((walker.run(&mut world, 3.0, 6)? + 4.0).abs() < 1e-6);
    assert!((walker.run(&mut world, 3.0, 60)? - 3.0).abs() < 1e-6);
    assert_eq!(world.body(walker.0)?.rotation(), Quat::IDENTITY);
    Ok(())
}
