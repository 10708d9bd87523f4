use std::ops::ControlFlow;

use proptest::prelude::*;
use surefoot_collision::Shape;
use surefoot_collision::internal::Proximity;
use surefoot_math::{Pose, Vec3, max};

use crate::fixture::*;
use crate::oracle::{PARRY_ERROR, Solid};

fn proximity(Solid(shape, pose): Solid<'_>, center: Vec3, half_height: f64) -> Proximity {
    let mut found = None;
    let _ = shape.for_each_part(&shape.bounds(), |_, _, part| {
        found = Some(part.placed(&pose.into()).proximity(center, half_height));
        ControlFlow::Break(())
    });
    found.unwrap()
}

/// Holds an answer against a search along the core, and its plane against the part's own extent.
fn check(solid: Solid<'_>, center: Vec3, half_height: f64, tolerance: f64) {
    let (near, half) = (proximity(solid, center, half_height), Vec3::Y * half_height);
    let expected = solid.distance_to_segment(center - half, center + half);
    assert_near(near.normal.length(), 1.0, 1e-12);
    if expected > 1e-4 {
        assert_near(near.distance, expected, tolerance);
        assert_near(solid.distance_to_point(near.point), 0.0, tolerance);
    } else {
        assert!(near.distance < expected + 1e-5, "{near:?} misses a core that is {expected} off");
    }
    // Clear or not, moving by the answer leaves the whole core in front of the whole part.
    let lowest = near.normal.dot(center) - near.normal.y.abs() * half_height;
    // The preference for low points leans the normal, the more the nearer the core is.
    let lean = 1e-9 + 1e-11 / max(expected, 1e-7);
    let length = 2.0 * (solid.0.bounds().half_extents().length() + half_height);
    assert_near(lowest - solid.extent(near.normal), near.distance, tolerance + lean * length);
}

fn half_height() -> impl Strategy<Value = f64> {
    prop_oneof![1 => Just(0.0), 4 => length()]
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_part_agrees_with_a_search(shape in part(), pose in pose(1.0), center in vector(2.0), half in half_height()) {
        check(Solid(&shape, pose), center, half, 1e-7);
    }

    #[test]
    fn every_part_agrees_with_parry(shape in part(), pose in pose(1.0), center in vector(4.0), half in length()) {
        let (solid, capsule) = (Solid(&shape, pose), Shape::capsule(half, 0.01).unwrap());
        let gap = proximity(solid, center, half).distance - 0.01;
        prop_assume!(gap > 0.0);
        assert_near(gap, solid.distance(Solid(&capsule, Pose::at(center))), PARRY_ERROR);
    }

    #[test]
    fn a_core_that_barely_touches_is_measured_alike(
        shape in part(), pose in pose(1.0), center in vector(4.0), half in half_height(),
        gap in prop_oneof![Just(0.0), magnitude(-13, -2), magnitude(-13, -2).prop_map(|gap| -gap)],
    ) {
        let near = proximity(Solid(&shape, pose), center, half);
        check(Solid(&shape, pose), center - near.normal * (near.distance - gap), half, 1e-7);
    }

    #[test]
    fn slivers_are_measured(
        [a, b, aside] in prop::array::uniform3(vector(2.0)), along in number(2.0), width in magnitude(-11, -3),
        center in vector(2.0), half in half_height(),
    ) {
        if let Some(sliver) = triangle([a, b, a.lerp(b, along) + aside * width]) {
            check(Solid(&sliver, Pose::IDENTITY), center, half, 1e-4);
        }
    }

    #[test]
    fn thin_hulls_are_measured(
        points in prop::collection::vec(vector(2.0), 4..12), thickness in magnitude(-7, -2), turn in rotation(),
        center in vector(2.0), half in half_height(),
    ) {
        if let Ok(hull) = Shape::hull(points.iter().map(|point| turn * point.with_y(point.y * thickness))) {
            check(Solid(&hull, Pose::IDENTITY), center, half, 1e-7);
        }
    }

    #[test]
    fn a_huge_face_is_as_near_as_its_plane(
        size in magnitude(2, 9), turn in rotation(), over in vector(0.3), half in half_height(), gap in length(),
    ) {
        let (normal, corners) = (turn * Vec3::Y, box_corners([size; 3]).into_iter().map(|corner| turn * corner));
        let face = [[-size, size, -size], [-size, size, 2.0 * size], [2.0 * size, size, -size]];
        let center = turn * (over * size).with_y(size) + normal * (gap + normal.y.abs() * half);
        for (shape, pose) in [
            (Shape::cuboid([size; 3]).unwrap(), Pose::new(Vec3::ZERO, turn)),
            (Shape::cylinder(size, size).unwrap(), Pose::new(Vec3::ZERO, turn)),
            (Shape::hull(corners).unwrap(), Pose::IDENTITY),
            (triangle(face.map(|corner| turn * Vec3::from(corner))).unwrap(), Pose::IDENTITY),
        ] {
            let near = proximity(Solid(&shape, pose), center, half);
            assert_near(near.distance, gap, 1e-8 + 1e-14 * size);
            assert_near(near.normal.distance(normal), 0.0, 1e-8 + 1e-13 * size);
        }
    }
}

#[test]
fn along_a_wall_the_nearest_point_is_the_lowest() {
    let face = [[1.0, -9.0, -9.0], [1.0, -9.0, 9.0], [1.0, 9.0, 0.0]].map(Vec3::from);
    let walls = [
        Shape::cuboid([1.0, 9.0, 9.0]),
        Shape::cylinder(9.0, 1.0),
        Shape::capsule(9.0, 1.0),
        Shape::hull(box_corners([1.0, 9.0, 9.0])),
    ];
    for wall in walls.into_iter().map(Result::unwrap).chain(triangle(face)) {
        let near = proximity(Solid(&wall, Pose::IDENTITY), Vec3::new(2.0, 0.0, 0.0), 0.5);
        assert_eq!(
            (near.distance, near.normal, near.point),
            (1.0, Vec3::X, Vec3::new(1.0, -0.5, 0.0)),
            "{wall:?}"
        );
    }
}
