//! The motor on another engine: it drives a Rapier ball, with nothing that the feature `dynamics` adds.

use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::*;
use surefoot_character3d::{Motor, MotorBody, MotorGround, Vec3};

const RADIUS: f32 = 0.4;
const MASS: f32 = 80.0;

struct Game {
    world: PhysicsWorld,
    hero: RigidBodyHandle,
    motor: Motor,
}

fn to_rapier(vector: Vec3) -> Vector {
    Vector::from_array(vector.into())
}

impl Game {
    /// A ball at rest on a floor that moves along x.
    fn new(floor_speed: f32) -> Self {
        let mut world = PhysicsWorld::new();
        let floor = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::X * floor_speed);
        world.insert(floor.translation(Vector::Y * -0.5), ColliderBuilder::cuboid(20.0, 0.5, 20.0));
        let ball = ColliderBuilder::ball(RADIUS).mass(MASS).friction(0.0);
        let body = RigidBodyBuilder::dynamic().translation(Vector::Y * RADIUS).lock_rotations();
        let (hero, _) = world.insert(body, ball.friction_combine_rule(CoefficientCombineRule::Min));
        // Rapier's queries see a collider only after a step.
        world.step();
        Self { world, hero, motor: Motor::default() }
    }

    fn ground(&self) -> Option<MotorGround> {
        let (hero, config) = (&self.world.bodies[self.hero], &self.motor.config);
        // A smaller ball starts clear of the floor, where a cast has a sound normal.
        let (foot, inset) = (Ball::new(0.9 * RADIUS), 0.1 * RADIUS);
        let reach = ShapeCastOptions::with_max_time_of_impact(inset + config.probe_distance() as f32);
        let others = QueryFilter::default().exclude_rigid_body(self.hero);
        let (collider, hit) = self.world.cast_shape(hero.position(), -Vector::Y, &foot, reach, others)?;

        let support = &self.world.bodies[self.world.colliders[collider].parent()?];
        let (normal, velocity) = (hit.normal1, support.velocity_at_point(hit.witness1));
        let holds =
            f64::from(normal.y) >= config.max_slope_cos() && (hero.linvel() - velocity).dot(normal) <= 0.5;
        holds.then(|| MotorGround::new(normal.to_array(), velocity.to_array()).unwrap())
    }

    /// Runs some ticks, and tells the greatest height of the ball's underside.
    fn run(&mut self, ticks: u32, direction: Vec3, jump: bool) -> f32 {
        let dt = self.world.integration_parameters.dt.into();
        let tick = |_| {
            let body = MotorBody::new(MASS.into(), self.velocity().to_array()).with_ground(self.ground());
            let push = self.motor.tick(body, direction, jump, dt).unwrap();
            let hero = &mut self.world.bodies[self.hero];
            hero.apply_impulse(to_rapier(push.impulse), true);
            hero.reset_forces(true);
            hero.add_force(to_rapier(push.force), true);
            self.world.step();
            self.world.bodies[self.hero].translation().y - RADIUS
        };
        (0..ticks).map(tick).max_by(f32::total_cmp).unwrap()
    }

    fn velocity(&self) -> Vector {
        self.world.bodies[self.hero].linvel()
    }
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

#[test]
fn reaches_its_speed_relative_to_its_support_and_stops() {
    for floor_speed in [0.0, 2.0] {
        let mut game = Game::new(floor_speed);
        game.run(60, Vec3::X, false);
        assert_near(game.velocity().x, floor_speed + 4.8, 0.03);
        game.run(120, Vec3::ZERO, false);
        assert_near(game.velocity().x, floor_speed, 0.03);
    }
}

#[test]
fn an_impact_is_not_erased() {
    let mut game = Game::new(0.0);
    game.world.bodies[game.hero].apply_impulse(Vector::X * (6.0 * MASS), true);
    game.run(30, Vec3::ZERO, false);
    assert_near(game.velocity().x, 3.0, 0.03);
}

#[test]
fn a_held_button_jumps_once() {
    let mut game = Game::new(0.0);
    assert_near(game.run(80, Vec3::ZERO, true), 5.2 * 5.2 / (2.0 * 9.81), 0.06);
    assert_near(game.run(60, Vec3::ZERO, true), 0.0, 0.01);
}
