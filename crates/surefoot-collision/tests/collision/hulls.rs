use std::collections::BTreeSet;

use proptest::prelude::*;
use surefoot_collision::{Hull, Shape, ShapeKind};
use surefoot_core::{ErrorKind, limits};
use surefoot_math::{Pose, Vec3, sin_cos};

use crate::fixture::*;
use crate::oracle::Solid;

fn hull(shape: &Shape) -> &Hull {
    let ShapeKind::Hull(hull) = shape.kind() else { panic!("{shape:?} is no hull") };
    hull
}

fn assert_wraps(points: &[Vec3]) {
    let shape = Shape::hull(points.iter().copied()).unwrap();
    let (built, size) = (hull(&shape), shape.bounds().half_extents().length());
    let edges = BTreeSet::from_iter(built.triangles().iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]));
    assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "the surface is open");
    assert_eq!(
        (edges.len(), built.triangles().len()),
        (3 * built.triangles().len(), 2 * built.vertices().len() - 4)
    );
    assert!(built.vertices().iter().all(|corner| points.contains(corner)));

    let level = level(Pose::IDENTITY, [shape.clone()]);
    for &point in points {
        assert_near(level.nearest_point(point, size, all()).unwrap().unwrap().distance, 0.0, 1e-7 * size);
    }
    let copy = reloaded(&shape);
    assert_eq!((hull(&copy).vertices(), hull(&copy).triangles()), (built.vertices(), built.triangles()));
    assert_eq!(copy, shape);
}

fn lattice(side: i32) -> Vec<Vec3> {
    (0..side.pow(3))
        .map(|i| Vec3::from([i % side, i / side % side, i / side / side].map(f64::from)))
        .collect()
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn plates_and_needles_of_any_size_are_wrapped(
        mut points in prop::collection::vec(vector(1.0), 0..40), size in magnitude(-5, 8),
        thickness in magnitude(-7, 0), is_needle: bool, turn in rotation(),
    ) {
        points.extend([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]);
        let width = if is_needle { thickness } else { 1.0 };
        let squashed = points.iter().map(|at| turn * Vec3::new(at.x, at.y * thickness, at.z * width) * size);
        assert_wraps(&Vec::from_iter(squashed));
    }

    #[test]
    fn repeated_and_coplanar_points_are_wrapped(
        points in Just([lattice(4), lattice(4)].concat()).prop_shuffle(), turn in rotation(), way in direction(),
    ) {
        let points = Vec::from_iter(points.iter().map(|&point| turn * (point - Vec3::splat(1.5))));
        assert_wraps(&points);
        let (shape, cube) = (Shape::hull(points).unwrap(), Shape::cuboid([1.5; 3]).unwrap());
        let nearest = level(Pose::IDENTITY, [shape]).nearest_point(way * 3.0, 9.0, all()).unwrap().unwrap();
        assert_near(nearest.distance, Solid(&cube, Pose::new(Vec3::ZERO, turn)).distance_to_point(way * 3.0), 1e-9);
    }

    #[test]
    fn a_lattice_keeps_only_its_corners(points in Just(lattice(4)).prop_shuffle()) {
        prop_assert_eq!(hull(&Shape::hull(points).unwrap()).vertices().len(), 8);
    }

    #[test]
    fn flat_points_are_invalid(points in prop::collection::vec(vector(1.0), 0..20), pose in pose(9.0)) {
        let error = Shape::hull(points.iter().map(|point| pose * point.with_y(0.0))).unwrap_err();
        prop_assert_eq!(error.kind(), ErrorKind::Invalid);
    }
}

/// Points that are all corners.
fn spiral(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |index| {
        let (y, (sin, cos)) = ((2 * index + 1) as f64 / count as f64 - 1.0, sin_cos(2.4 * index as f64));
        (Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt()).with_y(y)
    })
}

#[test]
fn the_limits_on_points_and_corners_are_exact() {
    let most = limits::MAX_HULL_VERTICES;
    assert_eq!(hull(&Shape::hull(spiral(most)).unwrap()).vertices().len(), most);
    assert_eq!(Shape::hull(spiral(most + 1)).unwrap_err().kind(), ErrorKind::Limit);

    let endless = || box_corners([1.0; 3]).into_iter().cycle();
    assert_eq!(hull(&Shape::hull(endless().take(limits::MAX_HULL_POINTS)).unwrap()).vertices().len(), 8);
    assert_eq!(Shape::hull(endless()).unwrap_err().kind(), ErrorKind::Limit);
}
