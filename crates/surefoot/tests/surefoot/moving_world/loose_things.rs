//! Loose bodies under foot and in the way.

use super::*;

#[test]
fn a_light_box_overhead_does_not_end_a_jump_and_a_heavy_one_does() {
    anywhere(|yard| {
        for (kind, mass) in [Kind::Raw, Kind::Walker, Kind::Capsule]
            .into_iter()
            .flat_map(|kind| [0.05, 3.0, 5000.0].map(|mass| (kind, mass)))
        {
            let mut yard = yard()
                .floored()
                .with(weighing(mass, [-0.15, 2.1, -0.15], [0.15, 2.4, 0.15]).with_gravity_scale(0.0));
            let mut actor = Actor::new(&mut yard, kind, [0.0; 3]);
            actor.run(&mut yard, 5);
            actor.jump = true;
            let height = highest(&actor.run(&mut yard, 60)) - kind.rest();
            assert!(
                if mass < 80.0 { height > 1.15 } else { height < 0.4 },
                "{kind:?} under {mass} kg rose {height} m"
            );
        }
        Ok(())
    });
}

#[test]
fn a_rolling_ball_carries_no_faster_than_its_top_and_moves_nobody_that_it_rolls_into() {
    anywhere(|yard| {
        for (kind, radius) in SWEPT.into_iter().flat_map(|kind| [(kind, 0.04), (kind, 0.3)]) {
            for (x, feet) in [(0.0, 2.0 * radius), (-1.5, 0.0)] {
                let mut yard = yard().floored();
                let (ball, mut actor) = (
                    yard.add(ball(radius, 5.0).at([x, radius, 0.0])),
                    Actor::new(&mut yard, kind, [0.0, feet, 0.0]),
                );
                actor.run(&mut yard, 5);
                yard.drive(ball, Vec3::X);
                yard.world.set_angular_velocity(ball, yard.turned(-Vec3::Z / radius))?;
                if feet > 0.0 {
                    assert!((0.5 * DT..2.1 * DT).contains(&actor.after(&mut yard, 1).x));
                } else {
                    assert_at(actor.after(&mut yard, 120), [0.0, REST, 0.0], 1e-3);
                }
            }
        }
        Ok(())
    });
}

#[test]
fn light_balls_neither_trip_nor_throw_any_kind() {
    anywhere(|yard| {
        for (kind, radius) in KINDS.into_iter().flat_map(|kind| [(kind, 0.05), (kind, 0.2)]) {
            let places =
                (0..6).map(|index| [1.0 + 0.5 * f64::from(index), radius, 0.04 * f64::from(index % 3 - 1)]);
            let mut yard =
                places.fold(yard().floored(), |yard, place| yard.with(ball(radius, 0.5).at(place)));
            let mut actor = Actor::new(&mut yard, kind, [0.0; 3]);
            actor.walk = Vec3::X * 2.5;
            let track = actor.run(&mut yard, 120);
            assert!((4.0..5.5).contains(&track[119].x), "{kind:?} among {radius} m got to {}", track[119]);
            assert!(highest(&track) < kind.rest() + 2.0 * radius + 0.05, "{kind:?} among {radius} m");
        }
        Ok(())
    });
}

#[test]
fn every_kind_stands_still_on_a_small_light_box_which_then_sleeps() {
    anywhere(|yard| {
        for kind in [Kind::Raw, Kind::Walker, Kind::Capsule, Kind::Floating] {
            let mut yard = yard().floored();
            let light = yard.add(weighing(0.5, [-0.15, 0.0, -0.15], [0.15, 0.3, 0.15]));
            let mut actor = Actor::new(&mut yard, kind, [0.0, 0.3, 0.0]);
            assert_at(actor.after(&mut yard, 180), [0.0, 0.3 + kind.rest(), 0.0], 0.03);
            assert_at(yard.sample(light).position, [0.0, 0.15, 0.0], 0.03);
            if kind == Kind::Floating {
                assert_eq!(yard.world.dynamics().awake_bodies(), []);
                actor.walk = Vec3::X;
                assert!(actor.after(&mut yard, 90).x > 1.0);
            }
        }
        Ok(())
    });
}

#[test]
fn a_floating_character_that_sleeps_wakes_when_it_jumps_or_its_ground_moves_or_goes() {
    anywhere(|yard| {
        for change in 0..3 {
            let mut yard = yard();
            let (deck, mut actor) = (yard.add(deck()), Actor::new(&mut yard, Kind::Floating, [0.0; 3]));
            let start = actor.after(&mut yard, 90);
            assert!(yard.world.body(actor.body)?.is_sleeping() && actor.is_grounded(&yard));
            match change {
                0 => actor.jump = true,
                1 => yard.drive(deck, Vec3::X * 2.0),
                _ => yard.world.destroy_body(deck)?,
            }
            assert!(actor.after(&mut yard, 30).distance(start) > 0.9, "change {change}");
        }
        Ok(())
    });
}
