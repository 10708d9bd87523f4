//! Characters that are made in each other, or in the level.

use super::*;

#[test]
fn twenty_made_at_one_point_part_gently_and_in_every_direction() {
    anywhere(|yard| {
        for kind in KINDS {
            let mut yard = yard().floored();
            let mut crowd = [(); 20].map(|()| Actor::new(&mut yard, kind, [0.0; 3]));
            let mut places = crowd.map(|actor| actor.place(&yard));
            for _ in 0..180 {
                crowd.iter_mut().for_each(|actor| actor.act(&mut yard));
                yard.steps(1);
                let before = std::mem::replace(&mut places, crowd.map(|actor| actor.place(&yard)));
                assert!(
                    before.iter().zip(places).all(|(from, to)| from.distance(to) <= 5.0 * DT),
                    "{kind:?}"
                );
            }
            for (index, place) in places.iter().enumerate() {
                assert_near(place.y, kind.rest(), 0.02);
                assert!(places[..index].iter().all(|other| other.distance(*place) > 0.78), "{kind:?}");
            }
            for side in [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z] {
                assert!(places.iter().any(|place| place.dot(side) > 1.0), "{kind:?}");
            }
        }
        Ok(())
    });
}

#[test]
fn twenty_made_in_a_corner_leave_it() {
    anywhere(|yard| {
        let mut yard = yard().with(meshed(fixed([-20.0, 0.0, -20.0], [0.45, 3.0, 0.45])));
        let mut crowd = [(); 20].map(|()| yard.hero([0.0, REST, 0.0]));
        yard.run_all(&mut crowd, 180);
        let places = crowd.map(|hero| yard.place_of(hero));
        for (index, place) in places.iter().enumerate() {
            assert!(place.x < 0.031 && place.z < 0.031, "{place}");
            assert!(places[..index].iter().all(|other| other.distance(*place) > 0.78), "{place}");
        }
        Ok(())
    });
}

#[test]
fn one_made_half_way_into_a_wall_is_beside_it_after_a_tick() {
    anywhere(|yard| {
        for kind in KINDS {
            let mut yard = yard().floored().with(meshed(fixed([0.1, 0.0, -9.0], [9.0, 9.0, 9.0])));
            assert_at(
                Actor::new(&mut yard, kind, [0.0; 3]).after(&mut yard, 1),
                [-0.31, kind.rest(), 0.0],
                0.011,
            );
        }
        Ok(())
    });
}

#[test]
fn one_made_inside_the_level_leaves_by_the_nearest_way_that_has_room() {
    anywhere(|yard| {
        for kind in KINDS {
            let mut buried = yard().with(voxels([-5, -5, -5], [5, -1, 5]));
            let mut actor = Actor::new(&mut buried, kind, [1.0, -1.0 - kind.rest(), 0.0]);
            assert_at(actor.after(&mut buried, 120), [1.0, kind.rest(), 0.0], 0.02);

            let walls = [fixed([-1.0, 0.0, -9.0], [0.5, 9.0, 9.0]), fixed([0.8, 0.0, -9.0], [9.0, 9.0, 9.0])];
            let mut walled = walls.into_iter().fold(yard().floored(), Yard::with);
            let mut actor = Actor::new(&mut walled, kind, [0.0; 3]);
            assert_at(actor.after(&mut walled, 120), [-1.42, kind.rest(), 0.0], 0.03);

            let walls = [fixed([0.0, 0.0, -9.0], [5.0, 9.0, 9.0]), fixed([-9.0, 0.0, 0.0], [9.0, 9.0, 5.0])];
            let mut cornered = walls.into_iter().fold(yard().floored(), Yard::with);
            let mut actor = Actor::new(&mut cornered, kind, [0.2, 0.0, 0.1]);
            assert_at(actor.after(&mut cornered, 120), [-0.42, kind.rest(), -0.42], 0.03);
        }
        Ok(())
    });
}
