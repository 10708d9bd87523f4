//! Machines pass through nobody, and push nobody through the level.

use super::*;

#[test]
fn no_machine_of_any_speed_or_thickness_puts_a_character_beyond_static_geometry() {
    anywhere(|yard| {
        for (seed, kind) in (0..40).flat_map(|seed| KINDS.map(|kind| (seed, kind))) {
            let random = &mut Rng::with_seed(seed);
            let half =
                Vec3::new(between(random, 0.6, 3.0), between(random, 1.0, 2.0), between(random, 0.6, 3.0));
            let (low, high) = ([-half.x, 0.0, -half.z], [half.x, 2.0 * half.y, half.z]);
            let mut yard = yard().with(meshed(fixed(low, high)));
            for _ in 0..random.u8(1..4) {
                let aim = match random.usize(0..9) {
                    axis @ 0..6 => Vec3::AXES[axis / 2] * if axis % 2 == 0 { 1.0 } else { -1.0 },
                    _ => Vec3::from([(); 3].map(|()| between(random, -1.0, 1.0))).normalize_or_zero(),
                };
                let (thickness, speed) =
                    ([0.005, 0.05, 2.0][random.usize(0..3)], [3.0, 10.0, 40.0, 300.0][random.usize(0..4)]);
                let plate = BodyDef::kinematic().with_shape(Shape::cuboid([5.0, thickness, 5.0])?);
                let plate = plate
                    .with_rotation(Quat::from_rotation_arc(Vec3::Y, aim))
                    .at(Vec3::Y * half.y - aim * (3.0 + thickness));
                let spin =
                    if random.u8(0..4) == 0 { Vec3::X * between(random, -9.0, 9.0) } else { Vec3::ZERO };
                yard.add(plate.with_velocity(aim * speed).with_angular_velocity(spin));
            }
            let mut actor = Actor::new(&mut yard, kind, [0.0; 3]);
            actor.walk = Vec3::new(between(random, -3.0, 3.0), 0.0, between(random, -3.0, 3.0));
            for tick in 0..150 {
                actor.jump = tick % 30 > 20;
                let room = half - (actor.after(&mut yard, 1) - Vec3::Y * half.y).abs();
                let least = if SWEPT.contains(&kind) { 0.4 } else { 0.0 };
                assert!(room.min_element() > least, "seed {seed}, {kind:?}, tick {tick}: {room}");
            }
        }
        Ok(())
    });
}

#[test]
fn a_thin_wall_shoves_at_any_speed() {
    anywhere(|yard| {
        for (kind, speed) in KINDS.into_iter().flat_map(|kind| [2.0, 30.0, 200.0].map(|speed| (kind, speed)))
        {
            let mut yard = yard().floored();
            let wall =
                yard.add(machine([-1.01, 0.0, -5.0], [-1.0, 4.0, 5.0]).with_velocity([speed, 0.0, 0.0]));
            let mut actor = Actor::new(&mut yard, kind, [0.0; 3]);
            actor.run(&mut yard, (360.0 / speed) as usize + 1);
            yard.drive(wall, Vec3::ZERO);
            let ahead = actor.after(&mut yard, 1).x - yard.sample(wall).position.x;
            assert!(ahead > 0.3, "{kind:?} at {speed} m/s is {ahead} m ahead");
        }
        Ok(())
    });
}

#[test]
fn a_machine_owes_nothing_to_one_who_arrives_behind_it() {
    anywhere(|yard| {
        let mut yard = yard()
            .floored()
            .with(machine([-1.1, 0.0, -5.0], [-1.0, 4.0, 5.0]).with_velocity([120.0, 0.0, 0.0]));
        let mut actor = Actor::new(&mut yard, Kind::Raw, [0.0, 0.0, 9.0]);
        actor.run(&mut yard, 1);
        actor.teleport(&mut yard, [0.0, REST, 0.0]);
        assert_at(actor.after(&mut yard, 2), [0.0, REST, 0.0], 1e-6);
        Ok(())
    });
}

#[test]
fn a_crushed_character_stands_where_it_stood_once_the_machine_draws_back() {
    let press = (machine([-3.0, 2.0, -3.0], [3.0, 2.02, 3.0]), -Vec3::Y * 1.8);
    let door = (machine([-0.44, 0.0, -3.0], [-0.42, 2.1, 3.0]), Vec3::X * 0.75);
    let lift = (machine([-3.0, -0.02, -3.0], [3.0, 0.0, 3.0]), Vec3::Y * 2.0);
    anywhere(|yard| {
        for (kind, ticks) in SWEPT.into_iter().flat_map(|kind| [(kind, 2), (kind, 60)]) {
            for (body, stroke) in [&press, &door, &lift] {
                let floor = if stroke.y > 0.0 { -5.0 } else { 0.0 };
                let mut yard = yard().with(meshed(fixed([-9.0, floor, -9.0], [0.42, 2.2, 9.0])));
                let (body, mut actor) = (yard.add(body.clone()), Actor::new(&mut yard, kind, [0.0; 3]));
                actor.run(&mut yard, 2);
                for (way, is_crushed) in [(1.0, true), (-1.0, false)] {
                    yard.drive(body, *stroke * (way / (ticks as f64 * DT)));
                    actor.run(&mut yard, ticks);
                    yard.drive(body, Vec3::ZERO);
                    actor.run(&mut yard, 60);
                    assert_eq!(actor.crushed, is_crushed, "{kind:?}, {stroke} in {ticks} ticks");
                    yard.world.restore(&Snapshot::from_bytes(&yard.world.to_bytes().unwrap()).unwrap());
                }
                assert_at(actor.place(&yard), [0.0, REST, 0.0], 1e-3);
            }
        }
        Ok(())
    });
}

#[test]
fn a_rising_one_way_lift_catches_a_fall() {
    anywhere(|yard| {
        for (kind, speed) in KINDS.into_iter().flat_map(|kind| [(kind, 4.0), (kind, 40.0)]) {
            let mut yard = yard();
            let lift = yard.add(one_way(deck()).with_velocity([0.0, speed, 0.0]));
            let end = Actor::new(&mut yard, kind, [0.0, 1.4, 0.0]).after(&mut yard, 120);
            assert_near(end.y - yard.sample(lift).position.y - 0.05, kind.rest(), 0.03);
        }
        Ok(())
    });
}

#[test]
fn nobody_hangs_from_a_one_way_shelf() {
    anywhere(|yard| {
        for (kind, height) in KINDS.into_iter().flat_map(|kind| [(kind, 2.0), (kind, 2.4)]) {
            let mut yard =
                yard().floored().with(one_way(fixed([-3.0, height - 0.1, -3.0], [3.0, height, 3.0])));
            let mut actor = Actor::new(&mut yard, kind, [0.0; 3]);
            actor.run(&mut yard, 5);
            actor.jump = true;
            assert_near(actor.after(&mut yard, 120).y, kind.rest(), 0.02);
        }
        Ok(())
    });
}

#[test]
fn a_wall_that_leans_back_shoves_along_the_floor() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let plough = machine([-2.0, -1.0, -3.0], [-1.0, 3.0, 3.0]).with_rotation(Quat::from_rotation_z(0.25));
        let plough = yard.add(plough);
        let mut walker = Actor::new(&mut yard, Kind::Walker, [0.0; 3]);
        yard.drive(plough, [1.0, 0.0, 0.0]);
        for _ in 0..120 {
            assert_near(walker.after(&mut yard, 1).y, REST, 1e-4);
            assert!(walker.is_grounded(&yard));
        }
        assert!(walker.place(&yard).x > 1.0);
        Ok(())
    });
}

#[test]
fn a_character_that_walks_out_of_a_crush_is_not_thrown_when_the_edge_comes_in_reach() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let press = yard.add(machine([-3.0, 2.0, -3.0], [3.0, 3.0, 3.0]));
        let mut hero = Actor::new(&mut yard, Kind::Raw, [0.0; 3]);
        // It is put in place, and so pins nobody.
        hero.run(&mut yard, 2);
        let low = Pose::new(yard.placed([0.0, 2.0, 0.0]), yard.frame.rotation);
        yard.world.change_body(press, BodyChange::Teleport(low))?;
        hero.walk = Vec3::X;
        let track = hero.run(&mut yard, 240);
        let longest = track.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, surefoot::math::max);
        assert!(longest < 4.1 * DT && track[239].x > 4.0, "{longest}");
        Ok(())
    });
}
