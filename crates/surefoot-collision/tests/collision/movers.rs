use proptest::prelude::*;
use surefoot_collision::{ColliderDef, Mover, Shape};
use surefoot_math::{Pose, Quat, Vec3};

use crate::fixture::*;
use crate::oracle::{PARRY_ERROR, Solid};

const HALF_HEIGHT: f64 = 0.5;
const RADIUS: f64 = 0.4;

/// A person whose foot is at `foot`, on a floor that stands at `pose`.
fn person(pose: Pose, foot: Vec3) -> Mover {
    let center = pose * (foot + Vec3::Y * (HALF_HEIGHT + RADIUS));
    Mover::new(center, HALF_HEIGHT, RADIUS).with_up(pose.rotation * Vec3::Y)
}

/// Near the origin, or 1e9 m out.
fn place() -> impl Strategy<Value = Pose> {
    prop_oneof![pose(10.0), pose(1e9)]
}

/// The rounding of a place 1e9 m out, with room to spare.
const FAR_ROUNDING: f64 = 1e-6;

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_cast_that_starts_clear_stops_where_parry_s_does(
        shape in part(), place in pose(1.0), from in pose(4.0), to in vector(2.0), reach in magnitude(0, 3),
        half_height in length(), radius in length(),
    ) {
        let (solid, half, way) = (Solid(&shape, place), from.rotation * Vec3::Y * half_height, (to - from.position) * reach);
        let gap_at = |share: f64| {
            let center = from.position + way * share;
            solid.distance_to_segment(center - half, center + half) - radius
        };
        prop_assume!(gap_at(0.0) > 1e-3);
        let mover = Mover::new(from.position, half_height, radius).with_up(half);
        let hit = level(place, [shape.clone()]).cast_mover(mover, way, all()).unwrap();
        if let Some(hit) = hit {
            assert_near(gap_at(hit.fraction), 0.0, 1e-7);
            assert_near(solid.distance_to_point(hit.point), 0.0, 1e-7);
            prop_assert!(hit.normal.dot(way) < 0.0);
        }
        // A thinner capsule cannot get further than parry says, which leaves out what is only grazed.
        let thinner = Shape::capsule(half_height, radius - 10.0 * PARRY_ERROR).unwrap();
        if let Some(share) = Solid(&thinner, from).cast(way, solid).filter(|&share| gap_at(share) < -PARRY_ERROR) {
            prop_assert!(hit.is_some_and(|hit| hit.fraction < share), "{hit:?} against {share}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn a_move_along_a_floor_feels_no_seam(floor in floor(), pose in place(), from in vector(6.0), to in vector(6.0)) {
        let way = pose.rotation * (to - from).with_y(0.0);
        let hit = level(pose, floor).cast_mover(person(pose, from.with_y(0.0)), way, all()).unwrap();
        prop_assert_eq!(hit, None);
    }

    #[test]
    fn a_move_into_a_floor_stops_on_it(
        floor in floor(), pose in place(), from in vector(6.0), to in vector(6.0),
        height in prop_oneof![Just(0.0), length()], depth in magnitude(-4, 0),
    ) {
        let (from, to) = (from.with_y(height), to.with_y(-depth));
        let hit = level(pose, floor).cast_mover(person(pose, from), pose.rotation * (to - from), all()).unwrap();
        let hit = hit.expect("the floor was missed");
        // On a cut floor, the first piece may be left behind before it is more than grazed.
        assert_near(from.lerp(to, hit.fraction).y, 0.0, 2.5e-5 * RADIUS + FAR_ROUNDING);
        assert_near((pose.rotation.inverse() * hit.normal).y, 1.0, 1e-4);
    }

    #[test]
    fn a_floor_gives_one_plane_however_it_is_cut(floor in floor(), pose in place(), foot in vector(6.0), gap in number(0.3)) {
        let planes = level(pose, floor).collide_mover(person(pose, foot.with_y(gap)), 0.5, all()).unwrap();
        prop_assert_eq!(planes.len(), 1, "{:?}", planes);
        assert_near(planes[0].separation, gap, FAR_ROUNDING);
        assert_near(planes[0].normal.distance(pose.rotation * Vec3::Y), 0.0, 1e-5);
    }

    #[test]
    fn a_cast_of_any_length_finds_the_floor(floor in floor(), height in magnitude(0, 9), beyond in magnitude(1, 9)) {
        let (mover, way) = (person(Pose::IDENTITY, Vec3::new(0.3, height, 0.6)), Vec3::Y * (-height * beyond));
        let hit = level(Pose::IDENTITY, floor).cast_mover(mover, way, all()).unwrap().expect("the floor was missed");
        assert_near(hit.distance, height, 1e-8 + 1e-14 * height);
    }
}

#[test]
fn a_corner_of_one_mesh_gives_a_plane_for_each_surface() {
    let corners = [[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [0.0, 9.0, 0.0], [0.0, 0.0, 9.0]];
    let room = level(Pose::IDENTITY, Shape::mesh(corners, [[0, 1, 2], [0, 1, 3], [0, 2, 3]]));
    let planes = room.collide_mover(person(Pose::IDENTITY, Vec3::new(0.45, 0.0, 0.3)), 0.1, all()).unwrap();
    assert_eq!(Vec::from_iter(planes.iter().map(|plane| plane.normal)), [Vec3::Z, Vec3::Y, Vec3::X]);
    planes.iter().zip([-0.1, 0.0, 0.05]).for_each(|(plane, gap)| assert_near(plane.separation, gap, 1e-12));
}

#[test]
fn what_is_overlapped_blocks_only_a_closer_approach() {
    let level = level(Pose::IDENTITY, [grid_mesh(1, 50.0)]);
    let cast =
        |way: [f64; 3]| level.cast_mover(person(Pose::IDENTITY, Vec3::new(9.0, -0.1, 9.0)), way, all());
    let fractions = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, -1e-3, 0.0]]
        .map(|way| cast(way).unwrap().map(|hit| hit.fraction));
    assert_eq!(fractions, [None, None, Some(0.0)]);
}

#[test]
fn a_one_way_platform_blocks_only_from_above_its_own_body() {
    let pose = Pose::new([3.0, 4.0, 5.0], Quat::from_rotation_z(0.4));
    let level = level(pose, [ColliderDef::new(grid_mesh(2, 1.0)).with_one_way(true)]);
    let blocks = |height: f64, rise: f64| {
        let way = pose.rotation * Vec3::Y * rise;
        level.cast_mover(person(pose, Vec3::Y * height), way, all()).unwrap().is_some()
    };
    assert_eq!(
        [blocks(1.0, -2.0), blocks(0.0, -1.0), blocks(-0.1, -1.0), blocks(-3.0, 4.0)],
        [true, true, false, false]
    );
}

#[test]
fn a_long_cast_from_below_a_one_way_platform_passes_it() {
    let platform =
        ColliderDef::new(grid_mesh(1, 100.0)).with_rotation(Quat::from_rotation_z(0.1)).with_one_way(true);
    let mover = person(Pose::IDENTITY, Vec3::Y * -3.0);
    assert_eq!(level(Pose::IDENTITY, [platform]).cast_mover(mover, [-90.0, 0.0, 0.0], all()).unwrap(), None);
}
