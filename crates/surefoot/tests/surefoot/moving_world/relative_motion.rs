//! What happens on a train that moves steadily is what happens on a parked one.

use std::f64::consts::TAU;

use surefoot::Ride;

use super::*;

/// A deck with walls, steps, ramps, roofs and shelves, each a body of its own. Returns it, and whether a wall sweeps
/// across it.
fn furnish(yard: &mut Yard, random: &mut Rng) -> (BodyId, bool) {
    for _ in 0..8 {
        let (half, height, tilt) = match random.u8(0..5) {
            0 => ([between(random, 0.02, 0.3), 2.0, 2.0], 2.0, 0.0),
            1 => ([1.0, 0.2, 1.5], between(random, -0.15, 0.12), 0.0),
            2 => ([2.0, 0.1, 1.5], -0.1, between(random, 0.1, 0.6)),
            _ => ([1.5, 0.05, 1.5], between(random, 2.0, 3.0), 0.0),
        };
        let turn = Quat::from_rotation_y(between(random, 0.0, TAU));
        let place = Quat::from_rotation_y(between(random, 0.0, TAU)) * Vec3::X * between(random, 3.2, 4.5);
        let part = BodyDef::kinematic().with_shape(Shape::cuboid(half).unwrap()).at(place.with_y(height));
        let part = part.with_rotation(turn * Quat::from_rotation_z(tilt));
        yard.add(if half[1] == 0.05 && random.bool() { one_way(part.at(place.with_y(0.3))) } else { part });
    }
    let is_swept = random.u8(0..3) == 0;
    if is_swept {
        yard.add(machine([-4.1, 0.0, -0.9], [-4.0, 3.0, 0.9]).with_velocity([
            between(random, 2.0, 4.0),
            0.0,
            0.0,
        ]));
    }
    (yard.add(machine([-30.0, -0.2, -30.0], [30.0, 0.0, 30.0])), is_swept)
}

/// The way of a character over the deck. The raw one's ends where it leaves the ground, as its host decides the rest.
fn play(mut yard: Yard, seed: u64, kind: Kind, velocity: Vec3) -> Vec<Vec3> {
    let random = &mut Rng::with_seed(seed);
    let ((deck, is_swept), mut actor) = (furnish(&mut yard, random), Actor::new(&mut yard, kind, [0.0; 3]));
    actor.run(&mut yard, 5);
    set_off(&mut yard, velocity);
    actor.run(&mut yard, 2);
    // A walker that is knocked through the air meets a wall that moves a tick later than one that is parked.
    let jumps = kind != Kind::Raw && !(kind == Kind::Walker && is_swept);
    let heading = between(random, 0.0, TAU);
    let tick = |tick: usize| {
        if tick.is_multiple_of(20) {
            actor.walk = Quat::from_rotation_y(heading + between(random, -0.8, 0.8))
                * Vec3::X
                * between(random, 1.0, 5.0);
            actor.jump = random.u8(0..3) == 0 && jumps;
        }
        let place = actor.after(&mut yard, 1) - yard.sample(deck).position;
        (kind != Kind::Raw || actor.is_grounded(&yard)).then_some(place)
    };
    (0..100).map_while(tick).collect()
}

#[test]
fn generated_scenes_go_the_same_parked_and_at_any_steady_velocity() {
    anywhere(|yard| {
        for (seed, kind) in (0..100).flat_map(|seed| KINDS.map(|kind| (seed, kind))) {
            let random = &mut Rng::with_seed(!seed);
            let velocity = Vec3::from([(); 3].map(|()| between(random, -40.0, 40.0))).clamp_length(40.0);
            let [parked, moving] = [Vec3::ZERO, velocity].map(|velocity| play(yard(), seed, kind, velocity));
            // The solver's contacts work in single precision.
            let tolerance = if SWEPT.contains(&kind) { 1e-3 } else { 0.05 };
            assert_eq!(parked.len(), moving.len(), "seed {seed}, {kind:?}");
            for (tick, (parked, moving)) in parked.into_iter().zip(moving).enumerate() {
                assert!(
                    parked.distance(moving) < tolerance,
                    "seed {seed}, {kind:?}, tick {tick}: {parked} and {moving}"
                );
            }
        }
        Ok(())
    });
}

#[test]
fn a_client_with_other_ids_predicts_a_walker_in_those_scenes() {
    anywhere(|yard| {
        for seed in 0..100 {
            let (mut server, mut client) = (yard(), yard());
            let own = client.hero([500.0, 500.0, 500.0]).id;
            for yard in [&mut server, &mut client] {
                furnish(yard, &mut Rng::with_seed(seed));
                set_off(yard, Vec3::new(25.0, -3.0, 9.0));
            }
            let (hero, mut walker) = (server.hero([0.0, REST, 0.0]).id, Walker::default());
            let mut state = *server.world.character(hero)?.state();
            for tick in 0..120 {
                let wanted = Quat::from_rotation_y(seed as f64) * Vec3::X * 4.0;
                let (request, before) = (walker.plan(wanted, tick % 50 > 30, DT)?, client.world.snapshot());
                let report = before.predict_move(own, &state, request.clone())?;
                if server.world.move_character(hero, request)?.crushed {
                    break;
                }
                walker.absorb(&report);
                server.steps(1);
                client.steps(1);
                state = report.state;
                if let Some(ground) = report.ground() {
                    let ride = Ride::new(
                        before.body(ground.body)?.pose(),
                        client.world.body(ground.body)?.pose(),
                        DT,
                    );
                    state = client.world.predict_carry(own, &state, ride)?.state;
                }
                assert_eq!(
                    state.position,
                    server.world.character(hero)?.position(),
                    "seed {seed}, tick {tick}"
                );
            }
        }
        Ok(())
    });
}

#[test]
fn a_rider_leaves_cargo_and_neighbours_alone_even_as_it_jumps() {
    anywhere(|yard| {
        for (kind, speed) in KINDS.into_iter().flat_map(|kind| [(kind, -20.0), (kind, 20.0)]) {
            let mut yard = yard();
            let (deck, cargo) =
                (yard.add(deck()), yard.add(weighing(20.0, [0.42, 0.0, -0.4], [1.2, 1.0, 0.4])));
            let mut rider = Actor::new(&mut yard, kind, [0.0; 3]);
            let mut neighbour = Actor::new(&mut yard, Kind::Walker, [-0.85, 0.0, 0.0]);
            for tick in 0..100 {
                if tick == 5 {
                    set_off(&mut yard, Vec3::X * speed);
                }
                rider.jump = tick > 10 && kind != Kind::Raw;
                rider.act(&mut yard);
                neighbour.run(&mut yard, 1);
            }
            for (body, x) in [(cargo, 0.81), (rider.body, 0.0), (neighbour.body, -0.85)] {
                assert_near(yard.sample(body).position.x - yard.sample(deck).position.x, x, 0.02);
            }
        }
        Ok(())
    });
}

#[test]
fn a_teleport_leaves_the_grounds_speed_behind() {
    anywhere(|yard| {
        for kind in KINDS {
            let mut yard = yard().with(deck()).with(fixed([-30.0, -1.0, 10.0], [30.0, 0.0, 30.0]));
            let mut actor = Actor::new(&mut yard, kind, [0.0; 3]);
            actor.run(&mut yard, 5);
            set_off(&mut yard, Vec3::X * 15.0);
            actor.run(&mut yard, 5);
            actor.teleport(&mut yard, [0.0, 3.0, 20.0]);
            assert_at(actor.after(&mut yard, 120), [0.0, kind.rest(), 20.0], 0.01);
        }
        Ok(())
    });
}

#[test]
fn a_motor_that_presses_on_a_rider_moves_it_no_more_than_on_a_parked_deck() {
    anywhere(|yard| {
        for speed in [-20.0, 0.0, 20.0] {
            let mut yard = yard();
            let deck = yard.add(deck());
            let mut rider = Actor::new(&mut yard, Kind::Walker, [0.0; 3]);
            let mut motor = Actor::new(&mut yard, Kind::Capsule, [1.0, 0.0, 0.0]);
            for tick in 0..40 {
                if tick == 5 {
                    set_off(&mut yard, Vec3::X * speed);
                }
                motor.walk = Vec3::X * if tick > 10 { -1.0 } else { 0.0 };
                motor.act(&mut yard);
                rider.run(&mut yard, 1);
            }
            assert_near(rider.place(&yard).x - yard.sample(deck).position.x, 0.0, 1e-6);
        }
        Ok(())
    });
}

#[test]
fn riders_of_two_cars_of_a_train_meet_as_on_a_parked_one() {
    anywhere(|yard| {
        for (speed, side) in [(-30.0, 1.0), (30.0, 1.0), (-30.0, -1.0), (30.0, -1.0)] {
            let mut yard = yard();
            let cars = [-3.0, 0.0].map(|z| yard.add(machine([-9.0, -0.1, z], [9.0, 0.0, z + 3.0])));
            let mut still = Actor::new(&mut yard, Kind::Walker, [0.0, 0.0, -0.05]);
            let mut passing = Actor::new(&mut yard, Kind::Walker, [2.0 * side, 0.0, 0.05]);
            for tick in 0..90 {
                if tick == 5 {
                    set_off(&mut yard, Vec3::X * speed);
                    yard.drive(cars[1], Vec3::X * (speed - side));
                }
                still.act(&mut yard);
                passing.run(&mut yard, 1);
                assert!(still.place(&yard).distance(passing.place(&yard)) > 0.8, "{speed}, tick {tick}");
            }
        }
        Ok(())
    });
}
