//! Jumps leave the ground, and end where their parabola meets it.

use super::*;
use crate::yard::{JUMP, incline};

#[test]
fn a_running_jump_on_a_slope_is_as_high_as_on_the_level() {
    anywhere(|yard| {
        for kind in [Kind::Walker, Kind::Sphere, Kind::Capsule, Kind::Floating] {
            for (angle, speed) in [(0.3, 9.0), (0.75, 9.0), (0.6, 0.0), (0.7, -3.0), (0.7, -8.0)] {
                let mut yard = yard().with(incline(angle, 0.0));
                let mut actor = Actor::new(&mut yard, kind, [0.0, 0.2, 0.0]);
                actor.walk = Vec3::X * speed;
                let take_off = actor.after(&mut yard, 70);
                actor.jump = true;
                let flight = |_| Some(actor.after(&mut yard, 1)).filter(|_| !actor.is_grounded(&yard));
                let height = highest(&Vec::from_iter((0..90).map_while(flight))) - take_off.y;
                assert!(height > JUMP - 0.05, "{kind:?} at {speed} m/s on {angle} rad rose {height} m");
            }
        }
        Ok(())
    });
}

#[test]
fn a_walker_is_never_drawn_down_from_the_air() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let track = Actor::new(&mut yard, Kind::Walker, [0.0, 0.25, 0.0]).run(&mut yard, 13);
        for (place, tick) in track.into_iter().zip(1..) {
            let time = f64::from(tick) * DT;
            assert_near(place.y, REST + 0.25 - 0.5 * 9.81 * time * time, 1e-6);
        }
        Ok(())
    });
}

#[test]
fn a_walker_has_the_velocity_that_it_makes_and_still_leans_on_a_crate() {
    anywhere(|yard| {
        for (mass, yields) in [(15.0, true), (150.0, false), (5000.0, false)] {
            let mut yard = yard().floored().with(weighing(mass, [1.0, 0.0, -2.0], [3.0, 1.0, 2.0]));
            let (hero, mut walker) = (yard.hero([0.0, REST, 0.0]), Walker::default());
            let mut speed = 0.0;
            for _ in 0..120 {
                let request = walker.plan(yard.turned(Vec3::X * 3.0), false, DT)?;
                let report = yard.world.move_character(hero.id, request)?;
                walker.absorb(&report);
                yard.steps(1);
                speed = report.displacement.length() / DT;
            }
            // A steady push is a force of 80 kg times the blocked speed, a second, against the crate's friction.
            assert_near(speed, if yields { 3.0 - 0.6 * mass * 9.81 / 80.0 } else { 0.0 }, 0.15);
            assert_near(walker.velocity().length(), speed, 0.15);
        }
        Ok(())
    });
}

#[test]
fn a_floating_character_whose_jump_is_stopped_at_once_stands_again() {
    anywhere(|yard| {
        for height in [1.797, 1.799, 1.8, 1.801] {
            let mut yard = yard().floored().with(fixed([-3.0, height, -3.0], [3.0, 3.0, 3.0]));
            let mut actor = Actor::new(&mut yard, Kind::Floating, [0.0; 3]);
            actor.run(&mut yard, 3);
            actor.jump = true;
            actor.run(&mut yard, 12);
            assert!(actor.is_grounded(&yard), "{height}");
        }
        Ok(())
    });
}
