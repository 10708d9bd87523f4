use surefoot::prelude::*;

use super::{Hero, RIDE};
use crate::yard::{anywhere, assert_near, block, incline, peak};

#[test]
fn lands_without_bouncing_on_rock_and_on_a_dynamic_slab() {
    anywhere(|yard| {
        for (rate, slab) in [30, 60, 240].into_iter().flat_map(|rate| [(rate, false), (rate, true)]) {
            let slab = if slab { BodyDef::dynamic().with_mass(400.0) } else { BodyDef::fixed() };
            let yard = yard().at_rate(rate).floored().with(block(slab, [-2.0, 0.0, -2.0], [2.0, 0.5, 2.0]));
            let mut hero = Hero::new(yard, [0.0, 2.0, 0.0]);
            hero.until(|tick| tick.grounded);
            let track = hero.run(2 * rate);
            assert!(peak(&track, |tick| tick.position.y) < 0.5 + RIDE + 0.005);
            assert!(peak(&track[3 * rate / 4..], |tick| (tick.position.y - 0.5 - RIDE).abs()) < 0.01);
            assert!(peak(&track, |tick| tick.tilt) < 0.01);
        }
        Ok(())
    });
}

#[test]
fn walks_and_stops() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        let track = [hero.walk(4.0).run(60), hero.walk(0.0).run(60)].concat();
        for (tick, speed) in [(20, 4.0), (59, 4.0), (80, 0.0)] {
            assert_near(track[tick].velocity.x, speed, 0.02);
        }
        assert!(peak(&track, |tick| (tick.position.y - RIDE).abs()) < 0.01);
        Ok(())
    });
}

#[test]
fn is_as_strong_diagonally() {
    anywhere(|yard| {
        let last = Hero::on_floor(yard()).steer(|input| input.with_velocity([9.0, 0.0, 9.0])).after(6);
        assert_near(last.velocity.length(), 2400.0 / 80.0 * 0.1, 1e-3);
        Ok(())
    });
}

#[test]
fn glides_over_stairs() {
    anywhere(|yard| {
        for (feet, speed, end) in [([0.0; 3], 2.0, 2.0), ([6.0, 2.0, 0.0], -2.0, 0.0)] {
            let stairs = (0..10).map(f64::from).fold(yard().floored(), |yard, step| {
                yard.with(block(
                    BodyDef::fixed(),
                    [1.0 + 0.3 * step, 0.2 * step, -9.0],
                    [40.0, 0.2 * (step + 1.0), 9.0],
                ))
            });
            let track = Hero::new(stairs, feet).walk(speed).run(200);
            assert_near(track[199].position.y, end + RIDE, 0.02);
            assert!(track.windows(2).all(|pair| (pair[1].position.y - pair[0].position.y).abs() < 0.07));
            assert!(track.iter().all(|tick| tick.grounded));
        }
        Ok(())
    });
}

#[test]
fn holds_a_floor_and_slides_off_a_cliff() {
    anywhere(|yard| {
        let track = Hero::new(yard().with(incline(0.6, 0.0)), [0.0, 0.25, 0.0]).run(180);
        assert_near(track[179].position.x, track[60].position.x, 0.01);
        assert_near(track[179].position.y - track[179].position.x * surefoot::math::tan(0.6), RIDE, 0.01);

        let track = Hero::new(yard().with(incline(1.0, 0.0)), [0.0, 0.25, 0.0]).walk(0.5).run(180);
        assert!(track[179].position.x < -1.0 && track.iter().all(|tick| !tick.grounded));
        Ok(())
    });
}

#[test]
fn keeps_its_heading_and_its_speed_across_a_slope() {
    anywhere(|yard| {
        let mut hero = Hero::new(yard().with(incline(0.6, 0.0)), [0.0; 3]);
        let wanted = hero.yard.turned([2.0, 0.0, 2.0]);
        let velocity = hero.steer(|input| input.with_velocity(wanted)).after(60).velocity;
        assert_near(velocity.x, velocity.z, 1e-3);
        assert_near(velocity.length(), wanted.length(), 1e-3);
        Ok(())
    });
}

#[test]
fn its_strength_is_its_walk_force() {
    anywhere(|yard| {
        for (mass, moves) in [(100.0, 2.0..9.0), (1000.0, -0.01..0.05)] {
            let mut hero = Hero::on_floor(yard());
            let load =
                hero.yard.add(block(BodyDef::dynamic().with_mass(mass), [1.0, 0.0, -1.0], [4.0, 2.0, 1.0]));
            hero.walk(2.0).run(120);
            assert!(moves.contains(&(hero.yard.sample(load).position.x - 2.5)));
        }
        Ok(())
    });
}

#[test]
fn turns_to_its_facing_the_short_way_without_overshoot() {
    anywhere(|yard| {
        for rate in [30, 240] {
            let mut hero = Hero::on_floor(yard().at_rate(rate));
            let start = hero.floating().input().facing;
            hero.steer(|input| input.with_facing(start + std::f64::consts::TAU - 3.0));
            let turned = |_| {
                hero.tick();
                let rotation = hero.yard.world.floating_torso(hero.id).unwrap().rotation();
                (Quat::from_rotation_y(-start) * rotation).twist_angle(Vec3::Y)
            };
            let angles: Vec<f64> = (0..rate).map(turned).collect();
            assert!(angles.iter().all(|angle| (-3.001..0.0).contains(angle)), "{angles:?}");
            assert_near(angles[rate - 1], -3.0, 0.001);
        }
        Ok(())
    });
}

#[test]
fn rights_itself_after_a_blow_on_the_ground_and_in_the_air() {
    anywhere(|yard| {
        for height in [0.0, 50.0] {
            let mut hero = Hero::new(yard().floored(), [0.0, height, 0.0]);
            let (blow, head) =
                (hero.yard.turned([800.0, 0.0, 0.0]), hero.yard.placed([0.0, height + 1.75, 0.0]));
            hero.yard.world.apply_impulse_at(hero.torso(), blow, head)?;
            let track = hero.run(60);
            assert!(peak(&track, |tick| tick.tilt) > 0.1);
            assert!(track[59].tilt < 1e-3);
        }
        Ok(())
    });
}

#[test]
fn rights_itself_from_upside_down() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        let pose = Pose::new(hero.yard.placed([0.0, RIDE, 0.0]), Quat::from_xyzw(1.0, 0.0, 0.0, 0.0));
        hero.yard.world.teleport_body(hero.torso(), pose)?;
        hero.run(120);
        assert_near((hero.yard.world.floating_torso(hero.id)?.rotation() * Vec3::Y).y, 1.0, 1e-6);
        Ok(())
    });
}

#[test]
fn crouches_when_its_settings_change() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        hero.run(10);
        let track = hero.tune(|settings| settings.with_torso_spacing(0.1).with_mass(60.0)).run(60);
        assert_near(track[59].position.y, hero.floating().settings().ride_height(), 1e-3);
        assert!(track.iter().all(|tick| tick.grounded));
        assert_eq!(hero.yard.world.floating_torso(hero.id)?.mass(), 60.0);
        Ok(())
    });
}

#[test]
fn legs_that_cannot_raise_it_do_not_drive_it_up_a_slope() {
    anywhere(|yard| {
        let roof = incline(0.06, 0.0).at(Quat::from_rotation_z(0.06) * Vec3::Y * 1.81);
        let mut hero = Hero::new(yard().at_rate(20).with(incline(0.06, 0.0)).with(roof), [0.0, -0.495, 0.0]);
        assert!(peak(&hero.run(80), |tick| tick.position.x.abs()) < 0.02);
        Ok(())
    });
}
