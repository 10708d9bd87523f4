//! A move and a ride that only read give the bits of the real ones, also under other ids and without keys.

use fastrand::Rng;
use surefoot::Ride;

use crate::hero::*;

/// All of a state but the ids. As text, since `==` takes −0.0 for 0.0.
fn bits(state: &CharacterState) -> String {
    format!("{:?} {:?}", state.position, state.ground.map(|it| (it.normal, it.point, it.velocity, it.part)))
}

/// A floor with a tilted slab, a belt, a carousel and a voxel step, which all meet near the origin.
fn pieces() -> [BodyDef; 5] {
    [
        fixed([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]),
        fixed([0.0, -0.4, 0.0], [3.0, 0.1, 3.0]).with_rotation(Quat::from_axis_angle([1.0, 0.3, 2.0], 0.13)),
        made(fixed([-3.0, 0.0, 0.0], [0.0, 0.1, 3.0]), |it| it.with_surface_velocity([0.5, 0.0, 0.0])),
        block(BodyDef::kinematic().with_angular_velocity(Vec3::Y), [0.0, 0.0, -3.0], [3.0, 0.2, 0.0]),
        voxels([-3, -1, -3], [-1, -1, -1]).at([0.0, 0.25, 0.0]),
    ]
}

#[test]
fn a_client_with_other_ids_predicts_every_kind_of_ground_and_changes_nothing() {
    anywhere(|yard| {
        let (mut server, mut client) = (yard(), yard());
        let (own, mut untrodden) =
            (client.hero([50.0, 50.0, 50.0]), Vec::from(pieces().map(|it| server.add(it))));
        pieces().into_iter().rev().for_each(|piece| _ = client.add(piece));
        let (hero, mut random, mut goal) = (server.hero([0.0, 2.0, 0.0]), Rng::with_seed(1), Vec3::ZERO);
        for tick in 0..1500 {
            if tick % 50 == 0 {
                goal = Vec3::new(8.0 * random.f64() - 4.0, 0.0, 8.0 * random.f64() - 4.0);
            }
            let stride = server.turned((goal - server.place_of(hero)).clamp_length(0.1).with_y(-0.05));
            let (state, before) = (*server.world.character(hero.id)?.state(), client.world.snapshot());
            let moved = client.world.predict_move(own.id, &state, stride)?.state;
            assert_eq!(
                bits(&moved),
                bits(&server.world.move_character(hero.id, stride)?.state),
                "at tick {tick}"
            );
            assert_eq!(client.world.hash(), before.hash());

            server.steps(1);
            client.steps(1);
            let Some(ground) = moved.ground else { continue };
            let ride =
                Ride::new(before.body(ground.body)?.pose(), client.world.body(ground.body)?.pose(), DT);
            let carried = client.world.predict_carry(own.id, &moved, ride)?;
            assert_eq!(
                bits(&carried.state),
                bits(server.world.character(hero.id)?.state()),
                "at tick {tick}"
            );
            assert_eq!(carried.turn, server.world.ground_turn(hero.id)?, "at tick {tick}");
            untrodden.retain(|&body| Some(body) != server.ground_of(hero));
        }
        assert_eq!(untrodden, []);
        Ok(())
    });
}
