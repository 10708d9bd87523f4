//! A dynamic body that the motor drives.

use surefoot::prelude::*;
use surefoot::{Result, Support, math};

use crate::yard::{JUMP, Sample, Yard, anywhere, assert_near, ball, block, incline, peak};

const STILL: [f64; 3] = [0.0; 3];
const AHEAD: [f64; 3] = [1.0, 0.0, 0.0];

struct Hero {
    yard: Yard,
    body: BodyId,
    motor: Motor,
}

impl Hero {
    fn new(mut yard: Yard, half_height: f64, y: f64) -> Self {
        let body = yard.add(motor_body_def(half_height, 0.4, 80.0).unwrap().at([0.0, y, 0.0]));
        Self { yard, body, motor: Motor::default() }
    }

    fn on_floor(yard: Yard) -> Self {
        Self::new(yard.floored(), 0.0, 0.4)
    }

    fn ground(&self) -> Option<Support> {
        self.yard.world.motor_ground(self.body, &self.motor.config).unwrap()
    }

    fn run(&mut self, ticks: usize, direction: [f64; 3], jump: bool) -> Vec<Sample> {
        let (direction, dt) = (self.yard.turned(direction), self.yard.dt);
        let tick = |_| {
            self.yard.world.drive_motor(self.body, &mut self.motor, direction, jump, dt).unwrap();
            self.yard.world.step(dt, 4).unwrap();
            Sample { grounded: self.ground().is_some(), ..self.yard.sample(self.body) }
        };
        (0..ticks).map(tick).collect()
    }

    fn knock(&mut self, speed: [f64; 3]) -> Result<()> {
        self.yard.world.apply_impulse(self.body, self.yard.turned(speed) * 80.0)
    }
}

#[test]
fn reaches_its_speed_at_any_rate() {
    anywhere(|yard| {
        for rate in [30, 60, 120] {
            for (direction, speed) in [(AHEAD, 4.8), ([0.5, 0.0, 0.0], 2.4), ([6.0, 0.0, 6.0], 4.8)] {
                let track = Hero::on_floor(yard().at_rate(rate)).run(rate, direction, false);
                assert_near(track[rate - 1].velocity.length(), speed, 0.03);
                assert!(peak(&track, |tick| tick.velocity.length()) < speed + 0.01);
            }
        }
        Ok(())
    });
}

#[test]
fn an_impact_is_not_erased() {
    anywhere(|yard| {
        for half_height in [0.0, 0.5] {
            let mut hero = Hero::new(yard().floored(), half_height, 0.4 + half_height);
            hero.run(10, STILL, false);
            hero.knock([6.0, 0.0, 0.0])?;
            let track = hero.run(30, STILL, false);
            assert_near(track[0].velocity.x, 5.9, 0.03);
            assert_near(track[29].velocity.x, 3.0, 0.03);
        }
        Ok(())
    });
}

#[test]
fn a_blow_to_the_head_does_not_tip_it() {
    anywhere(|yard| {
        let yard =
            yard().floored().with(ball(0.2, 40.0).at([-1.0, 1.35, 0.0]).with_velocity([8.0, 0.0, 0.0]));
        let track = Hero::new(yard, 0.5, 0.9).run(30, STILL, false);
        assert!(peak(&track, |tick| tick.velocity.x) > 2.0);
        assert!(peak(&track, |tick| tick.tilt) < 1e-6);
        Ok(())
    });
}

#[test]
fn counter_steering_stops_it_sooner() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        hero.run(10, STILL, false);
        hero.knock([8.0, 0.0, 0.0])?;
        let track = hero.run(10, [-1.0, 0.0, 0.0], false);
        assert_near(track[0].velocity.x, 7.5, 0.05);
        assert_near(track[9].velocity.x, 3.0, 0.05);
        Ok(())
    });
}

fn idle_on_slope(yard: Yard, angle: f64, config: MotorConfig) -> Vec<Sample> {
    let mut hero = Hero::new(yard.with(incline(angle, 0.0)), 0.0, 0.4 / math::cos(angle));
    hero.motor.config = config;
    hero.run(300, STILL, false)
}

#[test]
fn holds_a_slope() {
    anywhere(|yard| {
        for angle in [0.3, 0.6] {
            let track = idle_on_slope(yard(), angle, MotorConfig::default());
            assert_near(track[299].position.x, 0.0, 0.03);
            assert!(track.iter().all(|tick| tick.grounded));
        }
        Ok(())
    });
}

#[test]
fn the_steepest_walkable_slope_needs_more_braking() {
    anywhere(|yard| {
        let config = MotorConfig::default();
        assert!(idle_on_slope(yard(), 0.86, config)[299].position.x < -1.0);
        assert_near(idle_on_slope(yard(), 0.86, config.with_ground_braking(7.5)?)[299].position.x, 0.0, 0.03);
        Ok(())
    });
}

#[test]
fn jumps_and_steers_weakly_in_the_air() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        hero.run(10, STILL, false);
        let track =
            [hero.run(2, AHEAD, true), hero.run(18, AHEAD, false), hero.run(70, AHEAD, true)].concat();
        assert_near(peak(&track, |tick| tick.position.y) - 0.4, JUMP, 0.06);
        assert_near(track[19].velocity.x, 2.0, 0.03);
        assert_near(track[89].position.y, 0.4, 0.01);
        Ok(())
    });
}

#[test]
fn keeps_up_with_a_ferry_and_with_a_belt() {
    anywhere(|yard| {
        let ferry = block(BodyDef::kinematic(), [-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]);
        let mut belt = ferry.clone();
        belt.colliders[0].material.surface_velocity = Vec3::X * 2.0;
        for support in [ferry.with_velocity([2.0, 0.0, 0.0]), belt] {
            let track = Hero::new(yard().with(support), 0.0, 0.4).run(120, STILL, false);
            assert_near(track[119].velocity.x, 2.0, 0.02);
        }
        Ok(())
    });
}

#[test]
fn shoves_and_is_shoved() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        let load =
            hero.yard.add(block(BodyDef::dynamic().with_mass(40.0), [1.0, 0.0, -0.5], [2.0, 1.0, 0.5]));
        hero.run(90, AHEAD, false);
        assert!(hero.yard.sample(load).position.x > 3.0);

        let thrown = ball(0.4, 80.0).at([-1.2, 0.4, 0.0]).with_velocity([8.0, 0.0, 0.0]);
        let track = Hero::on_floor(yard().with(thrown)).run(90, STILL, false);
        assert!(peak(&track, |tick| tick.velocity.x) > 2.0);
        Ok(())
    });
}

#[test]
fn the_probe_rejects_its_own_body_walls_ceilings_sensors_and_other_layers() {
    anywhere(|yard| {
        let floor = block(BodyDef::fixed(), [-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]);
        let (mut sensor, mut ghost) = (floor.clone(), floor);
        (sensor.colliders[0].sensor, ghost.colliders[0].mask) = (true, 2);
        let wall = block(BodyDef::fixed(), [0.4, -9.0, -9.0], [1.0, 9.0, 9.0]);
        let ceiling = block(BodyDef::fixed(), [-9.0, 0.8, -9.0], [9.0, 1.0, 9.0]);
        let mut hero = Hero::new(yard().with(wall).with(ceiling).with(sensor).with(ghost), 0.0, 0.4);
        hero.yard
            .world
            .add_collider(hero.body, ColliderDef::new(Shape::sphere(0.1)?).at([0.0, -0.5, 0.0]))?;
        assert_eq!(hero.ground(), None);
        Ok(())
    });
}

#[test]
fn the_probe_rejects_a_support_that_it_is_leaving_or_cannot_reach() {
    anywhere(|yard| {
        for (y, rise, found) in [(0.4, 0.45, true), (0.4, 0.55, false), (0.45, 0.0, true), (0.47, 0.0, false)]
        {
            let mut hero = Hero::new(yard().floored(), 0.0, y);
            hero.knock([0.0, rise, 0.0])?;
            assert_eq!(hero.ground().is_some(), found, "at {y}, rising at {rise}");
        }
        Ok(())
    });
}

#[test]
fn the_probe_gives_the_most_upward_support_and_changes_nothing() {
    anywhere(|yard| {
        let mut hero = Hero::new(yard().with(incline(0.5, 0.0)), 0.0, 0.42);
        let lift = block(BodyDef::kinematic(), [-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]);
        let lift = hero.yard.add(lift.with_velocity([0.0, 3.0, 0.0]));
        hero.knock([0.0, 0.5, 0.0])?;
        let (before, ground) = (hero.yard.world.hash(), hero.ground().unwrap());
        assert_eq!((ground.body(), ground.velocity()), (lift, Vec3::Y * 3.0));
        assert_near(ground.normal().y, 1.0, 1e-9);
        assert_eq!(hero.yard.world.hash(), before);
        Ok(())
    });
}

#[test]
fn jumps_up_through_a_one_way_floor_and_stands_on_it() {
    anywhere(|yard| {
        let mut shelf = block(BodyDef::fixed(), [-2.0, 0.9, -2.0], [2.0, 1.0, 2.0]);
        shelf.colliders[0].one_way = true;
        let last = Hero::on_floor(yard().with(shelf)).run(120, STILL, true)[119];
        assert_near(last.position.y, 1.4, 0.01);
        assert!(last.grounded);
        Ok(())
    });
}

#[test]
fn a_refused_tick_changes_neither_the_world_nor_the_motor() {
    anywhere(|yard| {
        let Hero { mut yard, body, mut motor } = Hero::on_floor(yard());
        let cube = yard.add(block(BodyDef::dynamic(), [2.0; 3], [3.0; 3]));
        let before = yard.world.hash();
        for (body, x, dt) in [(body, f64::NAN, 0.1), (body, 1.0, 0.0), (cube, 1.0, 0.1)] {
            let refusal = yard.world.drive_motor(body, &mut motor, [x, 0.0, 0.0], true, dt).unwrap_err();
            assert_eq!(refusal.kind(), ErrorKind::Invalid);
        }
        assert_eq!((yard.world.hash(), motor, yard.world.misuse_count()), (before, Motor::default(), 3));
        Ok(())
    });
}
