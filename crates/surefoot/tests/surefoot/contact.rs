//! Kinematic characters that weigh on their ground, and give way to heavy bodies and to each other.

use surefoot::{JointSpring, Locks};

use crate::hero::*;

fn walker(yard: &mut Yard, position: [f64; 3], settings: ContactSettings) -> Hero {
    let hero =
        yard.walker_with(position, CharacterShape::Capsule, Abilities::default().with_ground_braking(4.0));
    yard.world.set_contact_settings(hero.id, settings).unwrap();
    hero
}

fn heavy() -> ContactSettings {
    ContactSettings::default().with_presses_ground(true)
}

/// A frictionless block that slides along x toward the origin.
fn ram(mass: f64, speed: f64) -> BodyDef {
    let ram = weighing(mass, [-3.0, 0.0, -1.0], [-2.0, 2.0, 1.0]).with_locks(Locks::ROTATION);
    made(ram.with_velocity([speed, 0.0, 0.0]), |it| it.with_friction(0.0))
}

#[test]
fn a_sprung_deck_sags_by_the_weight_on_it_sleeps_and_rises_when_that_goes() {
    anywhere(|yard| {
        for deck_mass in [20.0, 400.0] {
            let mut yard = yard();
            let deck =
                yard.add(weighing(deck_mass, [-1.0, -0.2, -1.0], [1.0, 0.0, 1.0]).with_gravity_scale(0.0));
            let spring = JointSpring::new(3.0).with_damping_ratio(2.0);
            yard.world
                .create_joint(JointDef::slider(deck, yard.placed(Vec3::ZERO), Vec3::Y).with_spring(spring))?;
            let [lower, upper] = [REST, 2.0 * REST + 0.9].map(|y| walker(&mut yard, [0.0, y, 0.0], heavy()));
            let omega = 3.0 * std::f64::consts::TAU;
            let sag = 80.0 * 9.81 / (deck_mass * omega * omega);
            for (count, leaving) in [(2.0, upper), (1.0, lower)] {
                yard.steps(300);
                assert_near(yard.sample(deck).position.y, -0.1 - count * sag, 0.006);
                assert!(yard.world.body(deck)?.is_sleeping() && yard.world.body(deck)?.mass() == deck_mass);
                yard.world.destroy_character(leaving.id)?;
            }
            yard.steps(300);
            assert_near(yard.sample(deck).position.y, -0.1, 0.006);
        }
        Ok(())
    });
}

#[test]
fn a_raft_sits_lower_and_a_light_box_lies_still() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        yard.add(made(fixed([5.0, 0.0, -9.0], [20.0, 3.0, 9.0]), |it| it.with_fluid(Default::default())));
        let raft = yard.add(weighing(400.0, [9.0, 2.9, -1.0], [11.0, 3.3, 1.0]).with_can_sleep(false));
        let light = yard.add(weighing(0.05, [-0.3, 0.0, -0.3], [0.3, 0.2, 0.3]));
        let heroes =
            [[10.0, 3.3 + REST, 0.0], [0.2, 0.2 + REST, 0.0]].map(|at| walker(&mut yard, at, heavy()));
        yard.steps(400);
        assert_near(yard.sample(raft).position.y, 3.1 - 80.0 / 4000.0, 0.003);
        assert_at(yard.sample(light).position, [0.0, 0.1, 0.0], 0.005);
        assert_eq!(heroes.map(|hero| yard.ground_of(hero)), [Some(raft), Some(light)]);
        Ok(())
    });
}

#[test]
fn a_heavy_body_shoves_it_and_is_named_and_a_light_one_stops() {
    anywhere(|yard| {
        for (mass, speed) in [(60.0, 5.0), (100.0, 5.0), (2000.0, 5.0), (2000.0, 150.0)] {
            let mut yard = yard().floored();
            let ram = yard.add(ram(mass, speed));
            let hero =
                walker(&mut yard, [0.0, REST, 0.0], ContactSettings::default().with_yields_to_mass(100.0));
            let mut shoves = Vec::new();
            for _ in 0..(120.0 / speed) as usize + 2 {
                yard.steps(1);
                shoves.extend_from_slice(yard.world.last_move(hero.id).unwrap().shoves());
            }
            let kept = if mass < 100.0 { 0.0 } else { speed };
            assert_near(yard.sample(ram).velocity.x, kept, 0.01);
            assert_at(yard.world.character_status(hero.id)?.velocity, yard.turned(Vec3::X * kept), 0.1);
            assert_eq!(shoves.is_empty(), mass < 100.0);
            assert!(
                shoves
                    .iter()
                    .all(|shove| shove.body == ram && (shove.velocity.length() - speed).abs() < 0.01)
            );
        }
        Ok(())
    });
}

#[test]
fn pinned_against_a_wall_it_stops_the_body() {
    anywhere(|yard| {
        let mut yard = yard().floored().with(meshed(fixed([1.0, 0.0, -9.0], [1.1, 4.0, 9.0])));
        let ram = yard.add(ram(20_000.0, 12.0));
        let hero = walker(&mut yard, [0.0, REST, 0.0], ContactSettings::default().with_yields_to_mass(100.0));
        yard.steps(90);
        assert_at(yard.place_of(hero), [0.59, REST, 0.0], 0.015);
        assert!(yard.sample(ram).position.x < -0.28 && yard.sample(ram).velocity.x < 0.01);
        Ok(())
    });
}

#[test]
fn a_soft_crowd_flows_through_a_door_and_comes_to_rest_apart() {
    anywhere(|yard| {
        let mut yard = yard()
            .floored()
            .with(fixed([0.0, 0.0, 0.6], [0.2, 3.0, 9.0]))
            .with(fixed([0.0, 0.0, -9.0], [0.2, 3.0, -0.6]));
        let soft = ContactSettings::default().with_separation_speed(1.5);
        let crowd = Vec::from_iter(
            (0..20).map(|n| walker(&mut yard, [-3.0 - f64::from(n / 5), REST, f64::from(n % 5 - 2)], soft)),
        );
        for _ in 0..300 {
            for &guest in &crowd {
                let place = yard.place_of(guest).with_y(0.0);
                let way = if place.x < 0.0 { (Vec3::X * 0.5 - place).normalize_or_zero() } else { Vec3::X };
                yard.world.set_input(guest.id, yard.turned(way * 3.0))?;
            }
            yard.steps(1);
        }
        crowd.iter().try_for_each(|guest| yard.world.set_input(guest.id, Vec3::ZERO))?;
        yard.steps(400);
        let places = Vec::from_iter(crowd.iter().map(|&guest| yard.place_of(guest)));
        yard.steps(10);
        for (index, &place) in places.iter().enumerate() {
            assert!(place.x > 0.5 && places[..index].iter().all(|other| other.distance(place) > 0.78));
            assert_at(yard.place_of(crowd[index]), place, 1e-4);
        }
        Ok(())
    });
}

#[test]
fn a_flat_foot_weighs_under_its_middle() {
    anywhere(|yard| {
        let tilt = |shape| {
            let mut yard = yard();
            let plank = yard.add(weighing(150.0, [-2.0, -0.1, -1.0], [2.0, 0.0, 1.0]));
            let hinge = JointDef::hinge(plank, yard.placed([0.0, -0.05, 0.0]), yard.turned(Vec3::Z));
            yard.world.create_joint(hinge.with_spring(JointSpring::new(1.0))).unwrap();
            let hero = yard.walker_with([0.3, REST, 0.0], shape, Abilities::default());
            yard.world.set_contact_settings(hero.id, heavy()).unwrap();
            yard.hold(hero, Vec3::ZERO, 300);
            yard.sample(plank).tilt
        };
        let round = tilt(CharacterShape::Capsule);
        assert!(round > 0.01);
        for shape in [CharacterShape::Cylinder, CharacterShape::Box] {
            assert_near(tilt(shape), round, 0.1 * round);
        }
        Ok(())
    });
}
