//! Riding what moves, and being moved by it.

use crate::hero::*;

#[test]
fn a_lift_keeps_its_rider_at_any_speed() {
    anywhere(|yard| {
        for speed in [2.0, 10.0, 30.0] {
            let mut yard = yard();
            let (lift, mut hero) = (yard.add(deck()), yard.hero([0.0, REST, 0.0]));
            yard.run(&mut hero, 1);
            for tick in 0..240 {
                yard.drive(lift, Vec3::Y * if tick / 60 % 2 == 0 { speed } else { -speed });
                assert_near(yard.run(&mut hero, 1).y - yard.sample(lift).position.y - 0.05, REST, 1e-4);
                assert_eq!(yard.ground_of(hero), Some(lift));
            }
        }
        Ok(())
    });
}

#[test]
fn a_rider_keeps_its_place_on_a_ferry_that_reverses() {
    anywhere(|yard| {
        let mut yard = yard();
        let (ferry, mut hero) = (yard.add(deck()), yard.hero([1.0, REST, 0.0]));
        for tick in 0..300 {
            yard.drive(ferry, Vec3::X * if tick / 30 % 2 == 0 { 5.0 } else { -5.0 });
            assert_near(yard.run(&mut hero, 1).x - yard.sample(ferry).position.x, 1.0, 1e-6);
        }
        Ok(())
    });
}

#[test]
fn a_carousel_keeps_its_rider_and_tells_how_far_it_turned() {
    anywhere(|yard| {
        let mut yard = yard();
        let (carousel, mut hero) =
            (yard.add(deck().with_angular_velocity(Vec3::Y)), yard.hero([3.0, REST, 0.0]));
        yard.run(&mut hero, 1800);
        let on_deck = yard.world.body(carousel)?.pose().to_local(yard.world.character(hero.id)?.position());
        assert_at(on_deck, [3.0, REST + 0.05, 0.0], 1e-4);
        assert_near(yard.world.ground_turn(hero.id)?, DT, 1e-6);

        let turning = yard.world.snapshot();
        yard.world.teleport_character(hero.id, yard.placed([0.0, 9.0, 0.0]))?;
        yard.steps(1);
        assert_eq!(yard.world.ground_turn(hero.id)?, 0.0);

        yard.world.restore(&turning);
        yard.world.set_angular_velocity(carousel, Vec3::ZERO)?;
        yard.steps(1);
        assert_near(yard.world.ground_turn(hero.id)?, 0.0, 1e-12);
        Ok(())
    });
}

#[test]
fn a_ferry_leaves_its_rider_at_a_wall() {
    anywhere(|yard| {
        let mut yard = yard().with(deck().with_velocity([2.0, 0.0, 0.0]));
        yard.add(fixed([2.0, 0.05, -9.0], [2.1, 4.0, 9.0]));
        let mut hero = yard.hero([0.0, REST, 0.0]);
        assert_at(yard.run(&mut hero, 120), [2.0 - REACH, REST, 0.0], 2e-3);
        Ok(())
    });
}

#[test]
fn a_loose_raft_carries_too() {
    anywhere(|yard| {
        let slick = |body| made(body, |collider| collider.with_friction(0.0));
        let mut yard = yard().with(slick(fixed([-60.0, -1.0, -60.0], [60.0, 0.0, 60.0])));
        let raft = weighing(300.0, [-2.0, 0.0, -2.0], [2.0, 0.2, 2.0]).with_velocity([2.0, 0.0, 0.0]);
        let (raft, mut hero) = (yard.add(slick(raft)), yard.hero([0.0, 0.2 + REST, 0.0]));
        assert_near(yard.run(&mut hero, 120).x, 4.0, 0.01);
        assert_near(yard.sample(raft).position.x, 4.0, 0.01);
        Ok(())
    });
}

#[test]
fn a_target_pose_carries_and_a_teleport_does_not() {
    anywhere(|yard| {
        let mut yard = yard();
        let (ferry, mut hero) = (yard.add(deck()), yard.hero([0.0, REST, 0.0]));
        yard.world.set_target(ferry, yard.frame * Pose::at([2.0, -0.05, 0.0]))?;
        assert_at(yard.run(&mut hero, 2), [2.0, REST, 0.0], 1e-6);

        for (x, ground) in [(4.0, Some(ferry)), (40.0, None)] {
            yard.world.teleport_body(ferry, yard.frame * Pose::at([x, -0.05, 0.0]))?;
            yard.steps(1);
            assert_at(yard.place_of(hero), [2.0, REST, 0.0], 1e-6);
            assert_eq!(yard.ground_of(hero), ground);
        }
        Ok(())
    });
}

#[test]
fn a_floor_that_is_gone_carries_no_more() {
    let removals: [fn(&mut Yard, BodyId) -> Result<()>; 3] = [
        |yard, ferry| yard.world.destroy_body(ferry),
        |yard, ferry| yard.world.change_body(ferry, BodyChange::Enabled(false)),
        |yard, ferry| yard.world.remove_collider(yard.collider_of(ferry)),
    ];
    anywhere(|yard| {
        for remove in removals {
            let mut yard = yard();
            let ferry = yard.add(deck().with_velocity([3.0, 0.0, 0.0]));
            let mut hero = yard.hero([0.0, REST, 0.0]);
            yard.run(&mut hero, 30);
            remove(&mut yard, ferry)?;
            assert_eq!(yard.ground_of(hero), None);
            assert_near(yard.run(&mut hero, 30).x, 1.5, 1e-6);
        }
        Ok(())
    });
}

#[test]
fn riders_shoulder_to_shoulder_do_not_block_each_other() {
    anywhere(|yard| {
        for speed in [-9.0, 9.0] {
            let mut yard = yard().with(deck().with_velocity([speed, 0.0, 0.0]));
            let places = [0.0, 0.83, 1.66];
            let mut riders = places.map(|x| yard.hero([x, REST, 0.0]));
            yard.run_all(&mut riders, 60);
            for (rider, x) in riders.into_iter().zip(places) {
                assert_at(yard.place_of(rider), [x + speed, REST, 0.0], 1e-6);
            }
        }
        Ok(())
    });
}

#[test]
fn a_stack_of_characters_rides_as_one_whoever_was_made_first() {
    anywhere(|yard| {
        for floors in [[0.0, 1.0, 2.0], [2.0, 1.0, 0.0], [1.0, 2.0, 0.0]] {
            let mut yard = yard().with(deck().with_velocity([3.0, 2.0, 0.0]));
            let heights = floors.map(|floor| REST + 1.82 * floor);
            let mut stack = heights.map(|y| yard.hero([0.0, y, 0.0]));
            yard.run_all(&mut stack, 60);
            for (rider, y) in stack.into_iter().zip(heights) {
                assert_at(yard.place_of(rider), [3.0, y + 2.0, 0.0], 1e-4);
            }
        }
        Ok(())
    });
}

#[test]
fn a_moving_wall_shoves_an_idle_character() {
    anywhere(|yard| {
        for speed in [1.0, 6.0] {
            let mut yard = yard().floored();
            let wall = yard.add(block(BodyDef::kinematic(), [-1.2, 0.0, -5.0], [-1.0, 3.0, 5.0]));
            let mut hero = yard.hero([0.0, REST, 0.0]);
            for tick in 0..120 {
                yard.drive(wall, Vec3::X * if tick < 110 { speed } else { 0.0 });
                assert_near(yard.run(&mut hero, 1).y, REST, 2e-3);
            }
            assert_near(yard.place_of(hero).x - yard.sample(wall).position.x - 0.1, REACH, 0.021);
        }
        Ok(())
    });
}

#[test]
fn a_crusher_is_reported_and_does_not_drive_it_through_the_floor() {
    anywhere(|yard| {
        let mut yard = yard().with(meshed(fixed([-60.0, -1.0, -60.0], [60.0, 0.0, 60.0])));
        let press = yard.add(block(BodyDef::kinematic(), [-2.0, 2.5, -2.0], [2.0, 4.0, 2.0]));
        let mut hero = yard.hero([0.0, REST, 0.0]);
        for tick in 0..200 {
            yard.drive(press, Vec3::Y * if tick < 66 { -1.0 } else { 1.0 });
            let (room, crushed) = (yard.sample(press).position.y - 0.75, yard.stride(&mut hero).crushed);
            assert!(if crushed { room < 2.0 * REST } else { room > 1.79 }, "{crushed} with {room} m of room");
            yard.steps(1);
        }
        assert_at(yard.place_of(hero), [0.0, REST, 0.0], 1e-4);
        Ok(())
    });
}

#[test]
fn an_edit_finds_its_riders_after_they_changed_decks_were_restored_or_were_read_from_bytes() {
    anywhere(|yard| {
        let mut yard = yard();
        let decks = [0.0, 20.0].map(|x| yard.add(deck().at([x, -0.05, 0.0])));
        let mut riders = [-4.0, -2.0, 0.0, 2.0, 4.0].map(|z| yard.hero([0.0, REST, z]));
        yard.run_all(&mut riders, 1);
        for (rider, z) in [(2, 0.0), (4, 4.0)] {
            yard.world.teleport_character(riders[rider].id, yard.placed([20.0, REST, z]))?;
        }
        yard.run_all(&mut riders, 1);
        let saved = yard.world.snapshot();
        let read = Snapshot::from_bytes(&saved.to_bytes().unwrap()).unwrap();
        for (state, gone) in [(&saved, 0), (&saved, 1), (&read, 0), (&read, 1)] {
            yard.world.restore(state);
            yard.world.destroy_body(decks[gone])?;
            let left = [0, 0, 1, 0, 1].map(|deck| (deck != gone).then_some(decks[deck]));
            assert_eq!(riders.map(|rider| yard.ground_of(rider)), left);
        }
        Ok(())
    });
}
