//! A kinematic character shoves light bodies, and is never shoved back.

use crate::hero::*;

/// From the origin, a move that a face at x = 1 cuts short by 0.1 m.
const INTO_THE_FACE: Vec3 = Vec3::new(1.0 - REACH + 0.1, 0.0, 0.0);

fn slab(mass: f64) -> BodyDef {
    weighing(mass, [1.0, -1.0, -1.0], [2.0, 1.0, 1.0])
}

fn cube(mass: f64) -> BodyDef {
    weighing(mass, [1.0, 0.0, -0.5], [2.0, 1.0, 0.5])
}

#[test]
fn the_impulse_is_mass_times_lost_distance_up_to_the_mass_ratio() {
    anywhere(|yard| {
        for (mass, ratio, speed) in
            [(100.0, 2.0, 0.08), (160.0, 2.0, 0.05), (161.0, 2.0, 0.0), (100.0, 0.0, 0.0)]
        {
            let mut yard = yard().weightless();
            let body = yard.add(slab(mass));
            let hero = yard.hero_of(CharacterDef::default().with_push_max_mass_ratio(ratio));
            assert_eq!(yard.shift(hero, INTO_THE_FACE).contacts()[0].push.is_some(), speed > 0.0);
            yard.steps(1);
            assert_at(yard.sample(body).velocity, [speed, 0.0, 0.0], 1e-5);
        }
        Ok(())
    });
}

#[test]
fn the_impulse_acts_at_the_contact_point() {
    anywhere(|yard| {
        let mut yard = yard().weightless();
        let (body, hero) =
            (yard.add(weighing(100.0, [1.0, -2.0, -0.5], [2.0, 2.0, 2.5])), yard.hero([0.0; 3]));
        yard.shift(hero, INTO_THE_FACE);
        yard.steps(1);
        assert_at(yard.world.body(body)?.angular_velocity(), [0.0, -8.0 / (100.0 * 10.0 / 12.0), 0.0], 1e-4);
        Ok(())
    });
}

#[test]
fn on_a_line_of_contact_it_pushes_nearest_the_height_of_the_centre_of_mass() {
    anywhere(|yard| {
        for (center, height) in [(0.2, 0.2), (-0.4, -0.4), (1.5, 0.5), (-1.5, -0.5)] {
            let mut yard = yard().weightless();
            yard.add(weighing(100.0, [1.0, center - 3.0, -1.0], [2.0, center + 3.0, 1.0]));
            let hero = yard.hero([0.0; 3]);
            let point = yard.shift(hero, INTO_THE_FACE).contacts()[0].point;
            assert_at(yard.frame.to_local(point), [1.0, height, 0.0], 1e-6);
        }
        Ok(())
    });
}

#[test]
fn the_impulse_is_cut_to_the_speed_of_the_move_and_never_below_zero() {
    anywhere(|yard| {
        for (rate, before, after) in [(60, 0.0, 6.0), (30, 0.0, 3.0), (60, 4.0, 6.0), (60, 9.0, 9.0)] {
            let mut yard = yard().weightless().at_rate(rate);
            if rate != 60 {
                yard.steps(1);
            }
            let can = yard.add(slab(0.01).with_velocity([before, 0.0, 0.0]));
            let hero = yard.hero([1.0 - REACH - 0.05, 0.0, 0.0]);
            yard.shift(hero, [0.1, 0.0, 0.0]);
            assert_at(yard.sample(can).velocity, [after, 0.0, 0.0], 1e-5);
        }
        Ok(())
    });
}

#[test]
fn a_move_can_leave_the_push_out() {
    anywhere(|yard| {
        let mut yard = yard().weightless();
        let (body, hero) = (yard.add(slab(10.0)), yard.hero([0.0; 3]));
        assert!(
            yard.world
                .move_character(hero.id, Move::by(yard.turned(INTO_THE_FACE)).with_push(false))?
                .hit_wall
        );
        assert_eq!(yard.sample(body).velocity, Vec3::ZERO);
        Ok(())
    });
}

#[test]
fn a_steady_push_at_4_m_s_slides_about_54_kg() {
    anywhere(|yard| {
        for (mass, slides) in [(48.0, true), (60.0, false)] {
            let mut yard = yard().floored();
            let body = yard.add(weighing(mass, [1.0, 0.0, -2.0], [3.0, 1.2, 2.0]));
            let mut hero = yard.hero([0.0, REST, 0.0]).walking([4.0, 0.0, 0.0]);
            yard.run(&mut hero, 240);
            let slid = yard.sample(body).position.x - 2.0;
            assert_eq!(slid > 0.5, slides, "{mass} kg slid {slid} m");
        }
        Ok(())
    });
}

#[test]
fn light_things_are_not_launched() {
    anywhere(|yard| {
        for mass in [0.01, 1.0, 10.0] {
            let mut yard = yard().floored();
            let (body, mut hero) =
                (yard.add(cube(mass)), yard.hero([0.0, REST, 0.0]).walking([2.0, 0.0, 0.0]));
            for _ in 0..180 {
                yard.run(&mut hero, 1);
                let speed = yard.sample(body).velocity.length();
                assert!(speed < 2.6, "{mass} kg reached {speed} m/s");
            }
            assert!(yard.sample(body).position.x > 2.5);
        }
        Ok(())
    });
}

#[test]
fn a_push_wakes_a_sleeper() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let (body, mut hero) = (yard.add(cube(5.0)), yard.hero([0.0, REST, 0.0]));
        yard.run(&mut hero, 300);
        assert!(yard.world.body(body)?.is_sleeping());
        yard.run(&mut hero.walking([3.0, 0.0, 0.0]), 120);
        assert!(yard.sample(body).position.x > 2.5);
        Ok(())
    });
}

#[test]
fn a_crate_is_not_driven_through_a_wall() {
    anywhere(|yard| {
        let mut yard = yard().floored().with(meshed(fixed([4.0, 0.0, -5.0], [4.1, 3.0, 5.0])));
        let wide = weighing(10.0, [1.0, 0.0, -2.0], [2.0, 1.0, 2.0]);
        let body = yard.add(made(wide, |collider| collider.with_friction(0.2)));
        let mut hero = yard.hero([0.0, REST, 0.0]).walking([3.0, 0.0, 0.0]);
        assert_near(yard.run(&mut hero, 400).x, 3.0 - REACH, 0.03);
        assert_near(yard.sample(body).position.x, 3.5, 0.02);
        Ok(())
    });
}

#[test]
fn standing_on_a_crate_adds_no_energy() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let body = yard.add(weighing(2.0, [-0.25, 0.0, -0.25], [0.25, 0.5, 0.25]));
        let mut hero = yard.hero([0.2, 3.0, 0.0]);
        for _ in 0..400 {
            yard.run(&mut hero, 1);
            assert_at(yard.sample(body).position, [0.0, 0.25, 0.0], 0.02);
        }
        assert_at(yard.place_of(hero), [0.2, 0.5 + REST, 0.0], 0.02);
        Ok(())
    });
}

#[test]
fn bodies_bounce_off_it() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let body = yard.add(ball(0.2, 50.0).at([-2.0, 1.2, 0.0]).with_velocity([10.0, 0.0, 0.0]));
        let mut hero = yard.hero([0.0, REST, 0.0]);
        for _ in 0..60 {
            assert_at(yard.run(&mut hero, 1), [0.0, REST, 0.0], 1e-6);
            assert!(yard.sample(body).position.x < -0.5);
        }
        Ok(())
    });
}

#[test]
fn a_body_asleep_on_its_head_falls_when_it_walks_away() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let hat = weighing(1.0, [-0.3, 1.82, -0.3], [0.3, 2.0, 0.3]).with_locks(Locks::ROTATION);
        let (hat, mut hero) = (yard.add(hat), yard.hero([0.0, REST, 0.0]));
        yard.run(&mut hero, 120);
        assert_near(yard.sample(hat).position.y, 1.91, 0.01);
        yard.world.teleport_character(hero.id, yard.placed([5.0, REST, 0.0]))?;
        yard.run(&mut hero, 120);
        assert_near(yard.sample(hat).position.y, 0.09, 0.01);
        Ok(())
    });
}

#[test]
fn it_pushes_a_hinged_door_open() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let door = yard.add(weighing(20.0, [2.0, 0.05, -0.8], [2.06, 2.1, 0.6]));
        let hinge = JointDef::hinge(door, yard.placed([2.03, 1.0, -0.8]), Vec3::Y).with_limits(0.0, 1.7);
        let hinge = yard.world.create_joint(hinge.with_motor(0.0, 5.0))?;
        let mut hero = yard.hero([0.0, REST, 0.0]).walking([2.0, 0.0, 0.0]);
        assert!(yard.run(&mut hero, 240).x > 5.0);
        let reading = yard.world.read_joint(hinge)?;
        assert!((1.0..1.71).contains(&reading.angle), "it opened by {}", reading.angle);
        assert_at(reading.anchor, reading.other_anchor, 1e-3);
        Ok(())
    });
}

#[test]
fn it_crosses_a_rope_bridge() {
    anywhere(|yard| {
        let mut yard = yard().with(fixed([-4.0, -1.0, -2.0], [0.0, 0.0, 2.0]));
        let far_bank = yard.add(fixed([6.0, -1.0, -2.0], [30.0, 0.0, 2.0]));
        let mut planks = Vec::new();
        for x in (0..10).map(|index| 0.6 * f64::from(index)) {
            let plank = yard.add(weighing(10.0, [x + 0.04, -0.08, -0.8], [x + 0.56, 0.0, 0.8]));
            let mut rope = JointDef::hinge(plank, yard.placed([x, -0.04, 0.0]), yard.turned(Vec3::Z));
            rope.other = planks.last().copied();
            yard.world.create_joint(rope)?;
            planks.push(plank);
        }
        yard.world.create_joint(JointDef::hinge(
            planks[9],
            yard.placed([6.0, -0.04, 0.0]),
            yard.turned(Vec3::Z),
        ))?;

        let (mut hero, mut trodden) = (yard.hero([-2.0, REST, 0.0]).walking([3.0, 0.0, 0.0]), Vec::new());
        for _ in 0..200 {
            yard.run(&mut hero, 1);
            trodden.push(yard.ground_of(hero).expect("it stays on its feet"));
        }
        assert!(planks.iter().all(|plank| trodden.contains(plank)));
        assert_eq!(trodden[199], far_bank);
        assert!(yard.place_of(hero).x > 7.9, "a plank held it up");
        Ok(())
    });
}

#[test]
fn a_walker_does_not_lurch_when_what_it_leans_on_is_gone() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let load = yard.add(weighing(150.0, [1.0, 0.0, -1.0], [3.0, 1.0, 1.0]));
        let hero = yard.walker_with([0.0, REST, 0.0], CharacterShape::Capsule, Abilities::default());
        yard.hold(hero, [8.0, 0.0, 0.0], 30);
        let (start, speed) =
            (yard.place_of(hero), yard.world.controller(hero.id)?.walker().velocity().length());
        assert!(speed < 4.0);
        yard.world.destroy_body(load)?;
        yard.hold(hero, [8.0, 0.0, 0.0], 1);
        assert_near(yard.place_of(hero).distance(start) / DT, speed + 40.0 * DT, 1e-4);
        Ok(())
    });
}
