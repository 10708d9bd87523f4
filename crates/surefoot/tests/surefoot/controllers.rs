//! Controllers and motors that the world owns, and the modes on things that move.

use MovementMode::{Air, Climb, Ground, Mantle, Slide, Swim, Wall};
use surefoot::scene::{Runner, Scene};
use surefoot::{Fluid, Ride};

use crate::hero::*;

const SHAPES: [CharacterShape; 3] = [CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box];

fn every_mode() -> Runner {
    Runner::new(&Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes/movement.toml")).unwrap())
        .unwrap()
}

impl Yard {
    pub fn walker_with(&mut self, position: [f64; 3], shape: CharacterShape, abilities: Abilities) -> Hero {
        let hero = self.hero(position);
        self.world.set_character_shape(hero.id, shape).unwrap();
        self.world.set_controller(hero.id, Controller::new(Walker::default(), abilities).unwrap()).unwrap();
        hero
    }

    /// Holds an input, and returns the modes that it goes through.
    pub fn hold(&mut self, hero: Hero, input: impl Into<ControllerInput>, ticks: usize) -> Vec<MovementMode> {
        let mut input = input.into();
        input.velocity = self.turned(input.velocity);
        self.world.set_input(hero.id, input).unwrap();
        let mut modes = Vec::from_iter((0..ticks).map(|_| {
            self.steps(1);
            self.world.character_status(hero.id).unwrap().mode
        }));
        modes.dedup();
        modes
    }
}

#[test]
fn a_snapshot_at_any_tick_of_any_mode_goes_on_to_the_same_hashes() {
    let (mut runner, mut twin, mut modes) = (every_mode(), every_mode(), Vec::new());
    let (mut saves, mut hashes) = (Vec::new(), Vec::new());
    while !runner.is_finished() {
        saves.push(runner.save().to_bytes().unwrap());
        runner.tick().unwrap();
        hashes.push(runner.world().hash());
        modes.extend(runner.characters().map(|actor| actor.mode));
    }
    for mode in [Ground, Air, Slide, Wall, Climb, Mantle, Swim] {
        assert!(modes.contains(&mode), "{mode:?}");
    }
    for (tick, save) in saves.iter().enumerate() {
        twin.restore(&surefoot::scene::Saved::from_bytes(save).unwrap()).unwrap();
        for &hash in hashes[tick..].iter().take(20) {
            twin.tick().unwrap();
            assert_eq!(twin.world().hash(), hash, "from tick {tick}");
        }
    }
}

/// The client has the level and the platforms, and of the character only what it predicts itself.
#[test]
fn a_client_predicts_every_mode_exactly() -> Result<()> {
    for name in ["climber", "sailor", "vaulter", "kicker", "crawler", "swimmer", "slider"] {
        let mut server = every_mode();
        let id = server.world().character_of(server.body(name).unwrap()).unwrap();
        let (mut controller, mut state) =
            (*server.world().controller(id)?, *server.world().character(id)?.state());
        let mut client = World::from(&server.world().snapshot());
        client.remove_controller(id)?;
        client.teleport_character(id, [0.0, 99.0, 0.0])?;
        while !server.is_finished() {
            server.tick().unwrap();
            let report = client.predict_move(id, &state, controller.plan(server.world().input(id)?, DT)?)?;
            controller.absorb(&report);
            let before = client.snapshot();
            client.step(DT, 4)?;
            state = report.state;
            if let Some(ground) = state.ground {
                let ride = Ride::new(before.body(ground.body)?.pose(), client.body(ground.body)?.pose(), DT);
                state = client.predict_carry(id, &state, ride)?.state;
            }
            let truth = (*server.world().controller(id)?, *server.world().character(id)?.state());
            assert_eq!(
                surefoot::diff(&(controller, state), &truth),
                [],
                "{name} at {}",
                server.ticks_played()
            );
        }
    }
    Ok(())
}

#[test]
fn the_step_gives_the_bits_of_a_host_that_goes_by_key() -> Result<()> {
    let keys = [7, 2, 9, 4];
    let yard = || {
        let mut yard = Yard { world: World::default(), frame: Pose::IDENTITY, dt: DT }.floored();
        yard.add(weighing(20.0, [-0.3, 0.0, -0.3], [0.3, 0.6, 0.3]));
        let places = [[2.0, REST, 0.0], [-2.0, REST, 0.1], [0.1, REST, 2.0], [0.0, REST, -2.0]];
        let heroes =
            [0, 1, 2, 3].map(|it| yard.hero_of(CharacterDef::default().at(places[it]).with_key(keys[it])).id);
        let motor = yard.add(motor_body_def(0.5, 0.4, 80.0).unwrap().at([2.0, 0.9, 2.0]));
        (yard.world, heroes, motor)
    };
    let ((mut owner, heroes, body), (mut host, ..)) = (yard(), yard());
    let (mut walkers, mut motor) = ([Walker::default(); 4], Motor::default());
    heroes.iter().try_for_each(|&hero| owner.set_controller(hero, Walker::default()))?;
    owner.set_motor(body, motor)?;
    for tick in 0..200 {
        let jump = tick % 90 > 60;
        let mut reports = Vec::new();
        for index in [1, 3, 0, 2] {
            let (hero, wanted) = (heroes[index], -host.character(heroes[index])?.position());
            owner.set_input(hero, ControllerInput::new(wanted).with_jump(jump))?;
            reports.push((hero, host.move_character(hero, walkers[index].plan(wanted, jump, DT)?)?));
            walkers[index].absorb(&reports.last().unwrap().1);
        }
        let wanted = -host.body(body)?.position();
        owner.set_input(body, ControllerInput::new(wanted).with_jump(jump))?;
        let direction = wanted / motor.config.speed();
        host.drive_motor(body, &mut motor, direction, jump, DT)?;
        owner.step(DT, 4).and(host.step(DT, 4))?;
        assert_eq!(surefoot::diff(owner.dynamics(), host.dynamics()), []);
        assert!(reports.iter().all(|(hero, report)| owner.last_move(*hero) == Some(report)));
    }
    Ok(())
}

#[test]
fn a_move_of_the_hosts_stands_in_for_the_controllers() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let hero = yard.walker_with([0.0, REST, 0.0], CharacterShape::Capsule, Abilities::default());
        yard.hold(hero, [2.0, 0.0, 0.0], 30);
        let from = yard.place_of(hero);
        yard.shift(hero, [0.0, 0.0, 1.0]);
        yard.steps(1);
        assert!(yard.world.last_move(hero.id).is_none());
        yard.steps(1);
        assert_at(yard.place_of(hero) - from, [2.0 * DT, 0.0, 1.0], 1e-6);

        yard.world.remove_controller(hero.id)?;
        assert_eq!(
            yard.world.set_input(hero.id, Vec3::X).unwrap_err().to_string(),
            "character 0 has no controller"
        );
        Ok(())
    });
}

#[test]
fn one_call_steers_and_one_reads_every_kind_on_a_moving_deck() {
    anywhere(|yard| {
        let mut yard = yard();
        let deck = yard.add(deck().with_velocity([0.0, 0.0, 1.0]));
        let walker = yard.walker_with([-4.0, REST, -3.0], CharacterShape::Capsule, Abilities::default());
        let motor = yard.add(motor_body_def(0.5, 0.4, 80.0)?.at([-4.0, 0.9, 0.0]));
        yard.world.set_motor(motor, Motor::default())?;
        let floating =
            yard.world.create_floating(FloatingDef::default().at(yard.placed([-4.0, 1.15, 2.0])))?;
        let mut raw = yard.hero([-4.0, REST, 4.0]).walking([2.0, 0.0, 0.0]);
        let steered: [surefoot::AnyCharacter; 3] = [walker.id.into(), motor.into(), floating.into()];
        steered.iter().try_for_each(|&id| yard.world.set_input(id, yard.turned([2.0, 0.0, 0.0])))?;
        yard.run(&mut raw, 120);
        for id in steered.into_iter().chain([raw.id.into()]) {
            let status = yard.world.character_status(id)?;
            assert_at(status.velocity, yard.turned([2.0, 0.0, 1.0]), 0.01);
            assert_eq!((status.mode, status.ground.map(|ground| ground.body)), (Ground, Some(deck)));
        }
        Ok(())
    });
}

#[test]
fn a_ladder_on_a_turning_ship_holds_it_and_leads_to_the_top() {
    anywhere(|yard| {
        for shape in SHAPES {
            let mut yard = yard();
            let mast = ColliderDef::new(Shape::cuboid([2.0, 2.0, 2.0])?).at([3.0, 2.05, 0.0]).with_layers(3);
            let ship = yard.add(deck().with_collider(mast));
            let hero = yard.walker_with([0.0, REST, 0.0], shape, Abilities::default().with_climb_layers(2));
            assert_eq!(yard.hold(hero, [2.0, 0.0, 0.0], 60), [Ground, Climb]);
            let on_ship = |yard: &Yard| {
                yard.world.body(ship).unwrap().pose().to_local(yard.placed(yard.place_of(hero)))
            };
            let held = on_ship(&yard);
            yard.drive(ship, [20.0, 1.0, -8.0]);
            // A box does not turn with it.
            let turn = if shape == CharacterShape::Box { 0.0 } else { 0.1 };
            yard.world.set_angular_velocity(ship, [0.0, turn, 0.0])?;
            assert_eq!(yard.hold(hero, Vec3::ZERO, 200), [Climb]);
            assert_at(on_ship(&yard), held, 1e-3);
            // Its sole keeps its place.
            yard.world.set_stance(hero.id, 0.2, 0.4)?;
            assert_eq!(yard.hold(hero, Vec3::ZERO, 2), [Climb]);
            assert_at(on_ship(&yard), held - Vec3::Y * 0.3, 1e-3);
            yard.world.set_stance(hero.id, 0.5, 0.4)?;
            assert_eq!(yard.hold(hero, [2.0, 0.0, 0.0], 150), [Climb, Ground]);
            assert_near(on_ship(&yard).y, 4.05 + REST, 1e-3);
        }
        Ok(())
    });
}

#[test]
fn it_mantles_onto_a_lift_on_its_way_up_or_down() {
    anywhere(|yard| {
        for (shape, speed) in SHAPES.into_iter().flat_map(|shape| [(shape, 1.0), (shape, -0.5)]) {
            let mut yard = yard().floored();
            let top = 2.0 - 0.4 * speed;
            let lift = yard.add(block(
                BodyDef::kinematic().with_velocity(Vec3::Y * speed),
                [0.7, -4.0, -3.0],
                [9.0, top, 3.0],
            ));
            let hero =
                yard.walker_with([0.0, REST, 0.0], shape, Abilities::default().with_mantle_height(1.0));
            yard.hold(hero, [2.0, 0.0, 0.0], 10);
            assert_eq!(
                yard.hold(hero, ControllerInput::new([2.0, 0.0, 0.0]).with_jump(true), 80),
                [Air, Mantle, Ground]
            );
            assert_eq!(yard.ground_of(hero), Some(lift));
        }
        Ok(())
    });
}

#[test]
fn a_swimmer_goes_with_a_current_in_a_tank_that_travels() {
    anywhere(|yard| {
        let mut yard = yard();
        let tank = block(
            BodyDef::kinematic().with_velocity([5.0, 0.0, 0.0]),
            [-30.0, -9.0, -30.0],
            [30.0, 0.0, 30.0],
        );
        yard.add(made(tank, |it| it.with_fluid(Fluid::default().with_flow([0.0, 0.0, 1.0]))));
        let hero = yard.walker_with(
            [0.0, -2.0, 0.0],
            CharacterShape::Capsule,
            Abilities::default().with_swim_speed(2.0),
        );
        assert_eq!(yard.hold(hero, [-1.0, 0.0, 0.0], 120), [Swim]);
        assert_at(yard.world.character_status(hero.id)?.velocity, yard.turned([4.0, 0.0, 1.0]), 1e-3);
        Ok(())
    });
}

#[test]
fn it_mantles_onto_a_drum_that_turns_but_not_one_that_would_fling_it() {
    anywhere(|yard| {
        for (spin, mantles) in [(0.5, true), (20.0, false)] {
            let drum = BodyDef::kinematic().with_shape(Shape::cylinder(1.0, 0.5)?).at([1.2, 1.0, 0.0]);
            let mut yard = yard().floored().with(drum.with_angular_velocity(Vec3::Y * spin));
            let abilities = Abilities::default().with_mantle_height(1.6);
            let hero = yard.walker_with([0.0, REST, 0.0], CharacterShape::Capsule, abilities);
            yard.hold(hero, [2.0, 0.0, 0.0], 5);
            let modes = yard.hold(hero, ControllerInput::new([2.0, 0.0, 0.0]).with_jump(true), 40);
            assert_eq!(modes.contains(&Mantle), mantles, "{spin}");
        }
        Ok(())
    });
}

#[test]
fn a_teleport_or_the_loss_of_its_wall_ends_a_climb_or_a_mantle() {
    anywhere(|yard| {
        for (mode, is_teleported) in [(Climb, true), (Climb, false), (Mantle, true), (Mantle, false)] {
            let mut yard = yard().floored();
            let wall = yard.add(made(fixed([REACH, 0.0, -3.0], [9.0, 2.2, 3.0]), |it| it.with_layers(3)));
            let abilities = Abilities::default()
                .with_mantle_height(1.5)
                .with_climb_layers(if mode == Climb { 2 } else { 0 });
            let hero = yard.walker_with([0.0, 1.8, 0.0], CharacterShape::Capsule, abilities);
            assert_eq!(yard.hold(hero, [2.0, 0.0, 0.0], 5).last(), Some(&mode));
            match is_teleported {
                true => yard.world.teleport_character(hero.id, yard.placed([-5.0, 3.0, 0.0]))?,
                false => yard.world.destroy_body(wall)?,
            }
            let from = yard.place_of(hero);
            assert_eq!(yard.hold(hero, Vec3::ZERO, 20), [Air], "{mode}, {is_teleported}");
            assert!(yard.place_of(hero).y < from.y + 0.2, "{mode}");
        }
        Ok(())
    });
}
