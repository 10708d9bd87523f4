use surefoot::prelude::*;

use super::{Hero, RIDE};
use crate::yard::{JUMP, Sample, Yard, anywhere, assert_near, block, incline, peak};

fn height(track: &[Sample]) -> f64 {
    peak(track, |tick| tick.position.y) - RIDE
}

/// In the first tick after it has run off a ledge.
pub fn off_a_ledge(yard: Yard) -> Hero {
    let mut hero =
        Hero::new(yard.with(block(BodyDef::fixed(), [-9.0, -5.0, -9.0], [2.0, 0.0, 9.0])), [0.0; 3]);
    hero.walk(4.0).until(|tick| !tick.grounded);
    hero
}

/// That many ticks before it lands.
pub fn about_to_land(yard: &dyn Fn() -> Yard, ticks: usize) -> Hero {
    let dropped = || Hero::new(yard().floored(), [0.0, 2.0, 0.0]);
    let (fall, mut hero) = (dropped().until(|tick| tick.grounded), dropped());
    hero.run(fall - ticks);
    hero
}

#[test]
fn letting_go_cuts_the_jump_and_holding_jumps_once() {
    anywhere(|yard| {
        let held = Hero::on_floor(yard()).button(true).run(180);
        assert_near(height(&held), JUMP, 0.12);
        assert!(held[80..].iter().all(|tick| tick.grounded));

        let mut hero = Hero::on_floor(yard());
        hero.button(true).run(4);
        assert!((0.2..0.6 * JUMP).contains(&height(&hero.button(false).run(90))));
        Ok(())
    });
}

#[test]
fn heights_and_times_agree_from_30_to_240_hz() {
    anywhere(|yard| {
        for thirtieths_held in [1, 4, 30] {
            let jump = |rate: usize| {
                let mut hero = Hero::on_floor(yard().at_rate(rate));
                let track =
                    [hero.button(true).run(thirtieths_held * rate / 30), hero.button(false).run(rate)]
                        .concat();
                let aloft = track.iter().position(|tick| tick.position.y < RIDE).unwrap();
                [height(&track), aloft as f64 / rate as f64]
            };
            let finest = jump(240);
            for rate in [30, 60, 120] {
                for (measure, expected) in jump(rate).into_iter().zip(finest) {
                    assert_near(measure, expected, 0.1 * expected);
                }
            }
        }
        Ok(())
    });
}

#[test]
fn a_late_press_still_jumps_for_a_moment() {
    anywhere(|yard| {
        for (late, jumps) in [(3, true), (12, false)] {
            let mut hero = off_a_ledge(yard());
            hero.run(late - 1);
            assert_eq!(peak(&hero.button(true).run(30), |tick| tick.velocity.y) > 5.0, jumps);
        }
        Ok(())
    });
}

#[test]
fn an_early_press_is_remembered_for_a_moment() {
    anywhere(|yard| {
        for (early, jumps) in [(3, true), (15, false)] {
            let track = about_to_land(yard, early).button(true).run(90);
            assert_eq!(height(&track[early..]) > 0.5 * JUMP, jumps);
        }
        Ok(())
    });
}

#[test]
fn there_is_no_second_jump() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        hero.tune(|settings| settings.with_jump_timing(settings.jump_timing.with_jump_cut(1.0)));
        hero.button(true).run(2);
        hero.button(false).run(2);
        assert_near(height(&hero.button(true).run(90)), JUMP, 0.12);
        Ok(())
    });
}

#[test]
fn a_jump_goes_straight_up_at_the_foot_of_a_slope_and_along_the_normal_further_on() {
    anywhere(|yard| {
        for (wait, straight) in [(1, true), (30, false)] {
            let mut hero = Hero::on_floor(yard().with(incline(0.5, 2.0)));
            hero.walk(3.0).until(|tick| tick.position.x > 2.05);
            let before = hero.after(wait).velocity;
            assert!(hero.floating().ground().unwrap().normal().y < 0.9);
            let gained = hero.button(true).tick().velocity - before;
            assert!(gained.y > 3.0);
            // All that can act across a jump is a tick's steering, of 0.1 m/s.
            assert_eq!(gained.x.abs() < 0.11, straight, "it gained {gained}");
        }
        Ok(())
    });
}

#[test]
fn lands_where_it_took_off_on_a_ferry_and_on_a_lift() {
    anywhere(|yard| {
        for velocity in [[3.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, -2.0, 0.0]] {
            let mut hero = Hero::new(yard(), [0.0; 3]);
            let deck = hero.yard.add(block(
                BodyDef::kinematic().with_velocity(velocity),
                [-3.0, -1.0, -3.0],
                [3.0, 0.0, 3.0],
            ));
            let on_deck = |hero: &mut Hero| hero.tick().position - hero.yard.sample(deck).position;
            hero.run(90);
            let start = on_deck(&mut hero);
            hero.button(true);
            let path: Vec<Vec3> = (0..120).map(|_| on_deck(&mut hero) - start).collect();
            assert_near(path[31].y, JUMP, 0.12);
            assert_near(path[119].length(), 0.0, 0.01);
        }
        Ok(())
    });
}

#[test]
fn a_low_ceiling_ends_a_jump() {
    anywhere(|yard| {
        let roof = block(BodyDef::fixed(), [-9.0, 1.81, -9.0], [9.0, 3.0, 9.0]);
        let track = Hero::on_floor(yard().with(roof)).button(true).run(60);
        assert!(track[15..].iter().all(|tick| tick.grounded));
        assert_near(track[59].position.y, RIDE, 0.01);
        Ok(())
    });
}

#[test]
fn jumps_up_through_a_one_way_floor_and_stands_on_it() {
    anywhere(|yard| {
        let mut shelf = block(BodyDef::fixed(), [-2.0, 1.0, -2.0], [2.0, 1.1, 2.0]);
        shelf.colliders[0].one_way = true;
        let mut hero = Hero::on_floor(yard().with(shelf));
        assert_near(hero.after(30).position.y, RIDE, 0.01);
        assert_near(hero.button(true).after(120).position.y, 1.1 + RIDE, 0.01);
        Ok(())
    });
}

#[test]
fn a_launch_is_not_held_back_by_the_legs() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        hero.run(10);
        hero.yard.world.change_floating(hero.id, FloatingChange::Launch(Vec3::Y * 5.2))?;
        let track = hero.run(120);
        assert_near(height(&track), JUMP, 0.02);
        assert!(track[119].grounded);
        Ok(())
    });
}

#[test]
fn a_push_that_a_sloping_roof_turns_aside_ends() {
    anywhere(|yard| {
        let roof = incline(-0.6, 0.0).at(Vec3::Y * 1.9 + Quat::from_rotation_z(-0.6) * Vec3::Y * 0.5);
        let mut hero = Hero::new(yard().at_rate(20).with(incline(-0.75, 0.0)).with(roof), [0.0; 3]);
        hero.run(5);
        assert!(peak(&hero.button(true).run(15), |tick| tick.position.x.abs()) < 0.5);
        Ok(())
    });
}
