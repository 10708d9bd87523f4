use proptest::prelude::*;
use surefoot_collision::{
    ColliderDef, Colliders, Mover, Owner, Plane, Shape, clip_mover_velocity, solve_mover,
};
use surefoot_core::{ErrorKind, Reader, State, Writer, hash};
use surefoot_math::{Aabb, Pose, Quat, Vec3};

use crate::fixture::*;

/// Finite numbers at and around every limit.
fn extreme() -> impl Strategy<Value = f64> + Clone {
    prop::sample::select(
        &[0.0, 5e-324, 1e-300, 1e-160, 1e-20, 1e-6, 0.5, 1.0, 3.0, 1e4, 1e10, 1e15, 1e18][..],
    )
}

fn extreme_vector() -> impl Strategy<Value = Vec3> + Clone {
    let signed = (extreme(), any::<bool>()).prop_map(|(size, negative)| if negative { -size } else { size });
    prop::array::uniform3(signed).prop_map(Vec3::from)
}

fn extreme_shape() -> impl Strategy<Value = Shape> {
    (0..7, extreme_vector(), prop::array::uniform4(extreme_vector())).prop_filter_map(
        "refused",
        |(kind, size, points)| {
            let size = size.abs();
            match kind {
                0 => Shape::sphere(size.x),
                1 => Shape::capsule(size.x, size.y),
                2 => Shape::cylinder(size.x, size.y),
                3 => Shape::cuboid(size),
                4 => Shape::hull(points),
                5 => Shape::height_field(size.x, 2, points.map(|point| point.y)),
                _ => Shape::mesh(points, [[0, 1, 2], [1, 2, 3]]),
            }
            .ok()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { max_local_rejects: u32::MAX, ..seeded(16) })]

    #[test]
    fn extreme_queries_are_refused_or_give_sound_numbers(
        shape in extreme_shape(), caster in extreme_shape(), turn in rotation(),
        [from, way, up] in prop::array::uniform3(extreme_vector()), half_height in extreme(), radius in extreme(),
    ) {
        let (level, mover) = (level(Pose::new(Vec3::ZERO, turn), [shape]), Mover::new(from, half_height, radius).with_up(up));
        let hits = [
            level.cast_ray(from, way, all()),
            level.cast_shape(&caster, Pose::at(from), way, all()),
            level.cast_mover(mover, way, all()),
            level.nearest_point(from, radius, all()),
        ];
        for hit in hits.into_iter().flatten().flatten() {
            prop_assert!(hit.point.is_finite() && hit.distance.is_finite() && (0.0..=1.0).contains(&hit.fraction), "{hit:?}");
            assert_near(hit.normal.length(), 1.0, 1e-9);
        }
        for plane in level.collide_mover(mover, radius, all()).into_iter().flatten() {
            prop_assert!(plane.point.is_finite() && plane.separation.is_finite(), "{plane:?}");
            assert_near(plane.normal.length(), 1.0, 1e-9);
        }
        prop_assert!(level.overlap_shape(&caster, Pose::at(from), all()).map_or(true, |found| found.len() <= 2));
    }

    #[test]
    fn extreme_planes_give_a_finite_translation(
        wish in extreme_vector(), planes in prop::collection::vec((extreme_vector(), extreme_vector()), 0..5),
    ) {
        let plane = |(way, room): (Vec3, Vec3)| Some(Plane::new(way.try_normalize()?, room.x));
        let solution = solve_mover(wish, &Vec::from_iter(planes.into_iter().filter_map(plane))).unwrap();
        prop_assert!(solution.translation.is_finite() && solution.overlap.is_finite());
    }

    #[test]
    fn changed_bytes_are_refused_or_give_a_level_that_answers(
        shapes in prop::collection::vec(part(), 1..3), changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..3),
    ) {
        let mut out = Writer::new();
        level(Pose::IDENTITY, shapes).write(&mut out);
        let (mut bytes, blocks) = (out.take_bytes(), out.take_blocks());
        changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        if let Ok(mut level) = Reader::new(&bytes).with_blocks(&blocks).whole::<Colliders>() {
            let hit = level.cast_mover(Mover::new([0.0, 5.0, 0.0], 0.5, 0.4), [0.0, -9.0, 0.0], all()).unwrap();
            prop_assert!(hit.is_none_or(|hit| hit.point.is_finite() && level.remove(hit.collider).is_ok()));
            prop_assert_eq!(hash(&reloaded(&level)), hash(&level));
        }
    }
}

#[test]
fn a_number_that_is_not_finite_is_invalid_and_one_too_large_is_past_a_limit() {
    let ball = Shape::sphere(1.0).unwrap();
    let mut level = level(Pose::IDENTITY, [ball.clone()]);
    let (id, before, mover) =
        (level.iter().next().unwrap().0, hash(&level), Mover::new(Vec3::ZERO, 0.5, 0.4));
    for (bad, kind) in
        [(f64::NAN, ErrorKind::Invalid), (f64::INFINITY, ErrorKind::Invalid), (1e19, ErrorKind::Limit)]
    {
        let (vector, def) = (Vec3::new(0.0, bad, 0.0), ColliderDef::new(ball.clone()));
        let refusals = [
            Shape::sphere(bad).err(),
            Shape::capsule(bad, 1.0).err(),
            Shape::cylinder(1.0, bad).err(),
            Shape::cuboid([1.0, bad, 1.0]).err(),
            Shape::hull(box_corners([1.0, bad, 1.0])).err(),
            level.insert(Owner::default(), def.clone().at(vector)).err(),
            level.replace(id, def.with_friction(bad)).err(),
            level.set_body_pose(id, Pose::at(vector)).err(),
            level.cast_ray(vector, Vec3::X, all()).err(),
            level.cast_ray_all(Vec3::X, vector, all()).err(),
            level.cast_shape(&ball, Pose::IDENTITY, vector, all()).err(),
            level.overlap_shape(&ball, Pose::at(vector), all()).err(),
            level.overlap_point(vector, all()).err(),
            level.nearest_point(Vec3::X, bad, all()).err(),
            level.cast_mover(mover, vector, all()).err(),
            level.cast_mover(Mover::new(Vec3::ZERO, 0.5, bad), Vec3::X, all()).err(),
            level.collide_mover(mover, bad, all()).err(),
            solve_mover(vector, &[Plane::new(Vec3::Y, 0.0)]).err(),
            solve_mover(Vec3::X, &[Plane::new(Vec3::Y, bad)]).err(),
        ];
        for (index, refusal) in refusals.into_iter().enumerate() {
            assert_eq!(refusal.map(|error| error.kind()), Some(kind), "call {index} with {bad}");
        }
    }
    assert_eq!(hash(&level), before);
}

#[test]
fn senseless_arguments_are_invalid_and_named() {
    let (level, ball) = (Colliders::default(), Shape::sphere(1.0).unwrap());
    let refusals = [
        (level.cast_shape(&grid_mesh(1, 1.0), Pose::IDENTITY, Vec3::X, all()).err(), "shape"),
        (level.overlap_shape(&ball, Pose::new(Vec3::ZERO, Quat::from([0.0; 4])), all()).err(), "rotation"),
        (level.overlap_bounds(Aabb::new(Vec3::X, Vec3::ZERO), all()).err(), "bounds"),
        (level.collide_mover(Mover::new(Vec3::ZERO, 0.5, 0.4).with_up(Vec3::ZERO), 0.0, all()).err(), "up"),
        (solve_mover(Vec3::X, &[Plane::new(Vec3::ZERO, 0.0)]).err(), "normal"),
        (clip_mover_velocity(Vec3::X, &[Plane::new(Vec3::Y, 0.0)], &[]).err(), "pushed"),
    ];
    for (refusal, field) in refusals {
        assert_eq!(refusal.map(|error| (error.kind(), error.field())), Some((ErrorKind::Invalid, field)));
    }
}
