use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot::prelude::*;
use surefoot::{JournalOptions, JumpTiming, MemorySink, Recording, StateHash};

use super::jumping::{about_to_land, off_a_ledge};
use super::{Hero, RIDE};
use crate::yard::{anywhere, assert_near, ball, incline};

/// The hashes of the next second with the button down, in which it must jump.
fn jumping_future(hero: &mut Hero) -> Vec<StateHash> {
    hero.button(true);
    let future: Vec<_> = (0..60).map(|_| (hero.tick().velocity.y, hero.yard.world.hash())).collect();
    assert!(future.iter().any(|&(rise, _)| rise > 5.0));
    future.into_iter().map(|(_, hash)| hash).collect()
}

#[test]
fn a_restore_in_coyote_time_or_with_a_buffered_press_gives_the_same_future() {
    anywhere(|yard| {
        let (mut late, mut early) = (off_a_ledge(yard()), about_to_land(yard, 4));
        late.run(2);
        early.button(true).run(2);
        for mut hero in [late, early] {
            assert!(!hero.floating().is_grounded());
            let (saved, expected) = (hero.yard.world.snapshot(), jumping_future(&mut hero));
            hero.yard.world.restore(&saved);
            assert_eq!(jumping_future(&mut hero), expected);
            hero.yard.world = World::from(&Snapshot::from_bytes(&saved.to_bytes().unwrap()).unwrap());
            assert_eq!(jumping_future(&mut hero), expected);
        }
        Ok(())
    });
}

#[test]
fn its_commands_replay() {
    anywhere(|yard| {
        let (mut yard, sink) = (yard().floored(), MemorySink::default());
        yard.world.record(sink.clone(), JournalOptions::default()).unwrap();
        let mut hero = Hero::new(yard, [0.0; 3]);
        hero.walk(3.0).button(true).tune(|settings| settings.with_radius(0.3)).run(30);
        hero.yard.world.destroy_floating(hero.id)?;
        hero.yard.world.step(hero.yard.dt, 4)?;
        hero.yard.world.finish_recording().unwrap();

        let recording = Recording::from_bytes(sink.bytes()).unwrap();
        assert_eq!(recording.tick_count(), 31);
        recording.verify().unwrap();
        Ok(())
    });
}

#[test]
fn a_diff_names_its_input() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        let before = hero.yard.world.snapshot();
        let differences = hero.button(true).yard.world.diff(&before);
        assert_ne!(hero.yard.world.hash(), before.hash());
        assert!(differences[0].to_string().contains("input.jump"), "{differences:?}");
        Ok(())
    });
}

#[test]
fn a_key_finds_it_until_it_is_destroyed() -> surefoot::Result<()> {
    let (mut world, def) = (World::default(), FloatingDef::default().with_key(7));
    let id = world.create_floating(def)?;
    let (torso, saved) = (world.floating(id)?.body(), world.snapshot());
    assert_eq!((world.find_floating(7), world.floating_of(torso)), (Some(id), Some(id)));
    assert_eq!(world.create_floating(def).unwrap_err().field(), "key");

    world.destroy_floating(id)?;
    assert_eq!((world.find_floating(7), world.bodies().count(), world.colliders().len()), (None, 0, 0));
    assert_eq!(world.teleport_floating(id, Vec3::ZERO).unwrap_err().kind(), ErrorKind::Stale);
    world.restore(&saved);
    assert_eq!(world.find_floating(7), Some(id));
    Ok(())
}

#[test]
fn bad_changes_are_refused_without_a_trace() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        let (id, torso, [sphere, _]) = (hero.id, hero.torso(), hero.floating().colliders());
        let (world, wider) = (&mut hero.yard.world, FloatingSettings::default().with_radius(0.5));
        let before = world.hash();
        let refusals = [
            (world.destroy_body(torso), "body"),
            (world.remove_collider(sphere), "body"),
            (world.replace_collider(sphere, Shape::sphere(1.0)?), "body"),
            (world.change_body(torso, BodyChange::Type(BodyType::Static)), "body"),
            (world.change_body(torso, BodyChange::Mass(None)), "body"),
            (world.teleport_floating(id, [f64::NAN; 3]), "position"),
            (world.set_floating_input(id, FloatingInput::default().with_facing(f64::INFINITY)), "facing"),
            (world.set_floating_settings(id, wider.with_leg_force(-1.0)), "leg_force"),
            (
                world.create_floating(FloatingDef::default().with_settings(wider.with_mass(0.0))).map(drop),
                "mass",
            ),
        ];
        for (result, field) in refusals {
            let error = result.unwrap_err();
            assert_eq!((error.kind(), error.field()), (ErrorKind::Invalid, field));
        }
        assert_eq!(world.hash(), before);

        let hitbox = world.add_collider(torso, ColliderDef::new(Shape::sphere(1.0)?).with_sensor(true))?;
        world.remove_collider(hitbox)
    });
}

#[test]
fn a_teleport_forgets_the_ground_and_the_grace() {
    anywhere(|yard| {
        for by_body in [false, true] {
            let mut hero = Hero::on_floor(yard());
            hero.run(10);
            let (aloft, torso) = (hero.yard.placed([0.0, 9.0, 0.0]), hero.torso());
            let world = &mut hero.yard.world;
            if by_body {
                world.teleport_body(torso, Pose::at(aloft))
            } else {
                world.teleport_floating(hero.id, aloft)
            }?;
            assert!(!hero.floating().is_grounded());
            assert!(hero.button(true).after(2).velocity.y < 0.0);
        }
        Ok(())
    });
}

#[test]
fn while_disabled_it_is_neither_moved_nor_seen() {
    anywhere(|yard| {
        let mut hero = Hero::on_floor(yard());
        let before = hero.walk(2.0).after(10);
        hero.yard.world.change_floating(hero.id, FloatingChange::Enabled(false))?;
        assert_eq!(hero.after(10).position, before.position);
        assert_eq!(hero.yard.world.overlap_point(hero.yard.placed(before.position), Filter::default())?, []);

        hero.yard.world.change_floating(hero.id, FloatingChange::Enabled(true))?;
        let after = hero.after(30).position;
        assert_near(after.x, before.position.x + 1.0, 1e-6);
        assert_near(after.y, RIDE, 1e-3);
        Ok(())
    });
}

/// Zero, tiny, ordinary or huge, up to `most`.
fn extreme(most: f64) -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(1e-300), 0.0..2.0, Just(most)]
}

prop_compose! {
    fn extreme_settings()(
        radius in prop_oneof![Just(1e-6), Just(0.4), Just(1e4)],
        mass in prop_oneof![Just(1e-6), Just(80.0), Just(1e20)],
        lengths in [extreme(1e4), extreme(1e4), extreme(1e4), extreme(1e4)],
        forces in [extreme(1e30), extreme(1e30), extreme(1e30), extreme(1e30)],
        gain in extreme(1e9),
        coyote_time in extreme(f64::MAX),
    ) -> FloatingSettings {
        FloatingSettings::default().with_radius(radius).with_mass(mass).with_leg_gain(gain)
            .with_torso_spacing(lengths[0]).with_leg_length(lengths[1]).with_leg_reach(lengths[2])
            .with_jump_speed(lengths[3]).with_walk_force(forces[0]).with_leg_force(forces[1])
            .with_upright_torque(forces[2]).with_jump_force(forces[3])
            .with_jump_timing(JumpTiming::default().with_coyote_time(coyote_time))
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn extreme_settings_keep_six_rows_and_a_state_that_loads(
        settings in extreme_settings(),
        ticks in prop::collection::vec((extreme(1e4), any::<bool>(), prop_oneof![Just(1e-9), Just(0.02), Just(1e3)]), 12),
    ) {
        anywhere(|yard| {
            let mut hero = Hero::new(yard().with(incline(0.3, 0.0)).with(ball(0.3, 1.0).at([0.0, 0.3, 0.0])), [0.0, 0.6, 0.0]);
            hero.tune(|_| settings);
            for &(speed, jump, dt) in &ticks {
                hero.yard.dt = dt;
                hero.walk(speed).button(jump).tick();
                assert!(hero.yard.world.step_constraint_force(5).is_some());
                Snapshot::from_bytes(&hero.yard.world.to_bytes().unwrap()).unwrap();
            }
            Ok(())
        });
    }
}
