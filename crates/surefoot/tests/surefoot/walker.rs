//! `Walker` on what moves, and across a restore.

use crate::hero::*;
use crate::yard::JUMP;

fn tick(yard: &mut Yard, hero: Hero, walker: &mut Walker, jump_held: bool) -> Vec3 {
    let request = walker.plan(yard.turned(hero.walk), jump_held, DT).unwrap();
    walker.absorb(&yard.world.move_character(hero.id, request).unwrap());
    yard.steps(1);
    yard.place_of(hero)
}

/// Where a walker is, relative to the top of a deck, in each tick of a jump and after it.
fn jump_on_deck(mut yard: Yard, velocity: [f64; 3]) -> Vec<Vec3> {
    let (deck, hero, mut walker) = (yard.add(deck()), yard.hero([0.0, REST, 0.0]), Walker::default());
    tick(&mut yard, hero, &mut walker, false);
    yard.drive(deck, velocity);
    let over_deck = |now| {
        tick(&mut yard, hero, &mut walker, now >= 10) - yard.sample(deck).position - Vec3::Y * (REST + 0.05)
    };
    (0..120).map(over_deck).collect()
}

fn top(track: &[Vec3]) -> f64 {
    track.iter().map(|place| place.y).fold(f64::MIN, surefoot::math::max)
}

#[test]
fn it_lands_where_it_took_off_on_a_moving_ferry() {
    anywhere(|yard| {
        let track = jump_on_deck(yard(), [5.0, 0.0, -2.0]);
        assert_near(top(&track), JUMP, 2e-3);
        assert_at(track[119], Vec3::ZERO, 1e-4);
        Ok(())
    });
}

#[test]
fn it_jumps_as_high_over_a_lift_as_over_a_floor() {
    anywhere(|yard| {
        for speed in [-30.0, -2.0, 2.0, 10.0, 30.0] {
            let track = jump_on_deck(yard(), [0.0, speed, 0.0]);
            assert_near(top(&track), JUMP, 2e-3);
            assert!(track.iter().all(|place| place.y > -1e-4), "at {speed} m/s");
            assert_at(track[119], Vec3::ZERO, 1e-4);
        }
        Ok(())
    });
}

/// Runs with the button down from tick `press`, then again from a save at every tick. Gives the first track.
fn same_future_from_every_tick(mut yard: Yard, hero: Hero, press: usize) -> Vec<Vec3> {
    let (mut walker, mut saves, mut track) = (Walker::default(), Vec::new(), Vec::new());
    for now in 0..80 {
        saves.push((yard.world.snapshot(), serde_json::to_string(&walker).unwrap()));
        track.push(tick(&mut yard, hero, &mut walker, now >= press));
    }
    let end = (yard.world.hash(), walker);
    for (from, (snapshot, saved_walker)) in saves.iter().enumerate() {
        yard.world.restore(snapshot);
        walker = serde_json::from_str(saved_walker).unwrap();
        (from..80).for_each(|now| _ = tick(&mut yard, hero, &mut walker, now >= press));
        assert_eq!((yard.world.hash(), walker), end, "from tick {from}");
    }
    track
}

#[test]
fn a_restore_in_coyote_time_gives_the_same_future() {
    anywhere(|yard| {
        let mut yard = yard().with(fixed([-9.0, -5.0, -9.0], [2.0, 0.0, 9.0]));
        let hero = yard.hero([0.0, REST, 0.0]).walking([4.0, 0.0, 0.0]);
        let track = same_future_from_every_tick(yard, hero, 40);
        assert!(track[39].x > 2.0 + REACH, "the press must come in the air");
        assert!(top(&track) > REST + 1.0);
        Ok(())
    });
}

#[test]
fn a_restore_during_a_buffered_press_gives_the_same_future() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let hero = yard.hero([0.0, REST + 2.0, 0.0]);
        let track = same_future_from_every_tick(yard, hero, 34);
        assert!(track[34].y > REST + 0.3, "the press must come in the air");
        assert!(top(&track[40..]) > REST + 1.0);
        Ok(())
    });
}
