//! Levels, and random values that often line up exactly, as those of real levels do.

use std::f64::consts::{FRAC_PI_2, PI};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot_collision::{ColliderDef, Colliders, Filter, Owner, Shape, Voxel, VoxelEdit, VoxelGrid};
use surefoot_core::{Reader, State, Writer};
use surefoot_math::{Pose, Quat, Vec3};

/// `rounds` times the default number of cases, and the same ones in every run.
pub fn seeded(rounds: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    let cases = rounds * default.cases;
    ProptestConfig {
        cases,
        max_global_rejects: 8 * cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..default
    }
}

pub fn all() -> Filter<'static> {
    Filter::default()
}

pub fn number(most: f64) -> impl Strategy<Value = f64> + Clone {
    prop_oneof![2 => -most..most, 1 => (-4..=4).prop_map(move |step| f64::from(step) * most / 4.0)]
}

pub fn vector(most: f64) -> impl Strategy<Value = Vec3> + Clone {
    prop::array::uniform3(number(most)).prop_map(Vec3::from)
}

pub fn direction() -> impl Strategy<Value = Vec3> + Clone {
    vector(1.0).prop_map(|way| way.try_normalize().unwrap_or(Vec3::Y))
}

pub fn length() -> impl Strategy<Value = f64> + Clone {
    prop_oneof![0.05..1.5, Just(0.5), Just(1.0)]
}

/// From `10^least` to `10^most`, evenly in the exponent.
pub fn magnitude(least: i32, most: i32) -> impl Strategy<Value = f64> + Clone {
    (1.0..10.0, least..most).prop_map(|(digits, exponent)| format!("{digits}e{exponent}").parse().unwrap())
}

pub fn rotation() -> impl Strategy<Value = Quat> + Clone {
    prop_oneof![
        Just(Quat::IDENTITY),
        (-PI..PI).prop_map(Quat::from_rotation_y),
        (0..3_usize).prop_map(|axis| Quat::from_axis_angle(Vec3::AXES[axis], FRAC_PI_2)),
        (direction(), magnitude(-15, -2)).prop_map(|(axis, angle)| Quat::from_axis_angle(axis, angle)),
        (direction(), -PI..PI).prop_map(|(axis, angle)| Quat::from_axis_angle(axis, angle)),
    ]
}

pub fn pose(most: f64) -> impl Strategy<Value = Pose> + Clone {
    (vector(most), rotation()).prop_map(|(position, rotation)| Pose::new(position, rotation))
}

pub fn box_corners(half_extents: impl Into<Vec3>) -> Vec<Vec3> {
    let Vec3 { x, y, z } = half_extents.into();
    [-x, x]
        .into_iter()
        .flat_map(|x| [-y, y].into_iter().flat_map(move |y| [-z, z].map(|z| Vec3::new(x, y, z))))
        .collect()
}

pub fn convex_shape() -> impl Strategy<Value = Shape> + Clone {
    let half_extents = || prop::array::uniform3(length());
    prop_oneof![
        length().prop_map(|radius| Shape::sphere(radius).unwrap()),
        (length(), length()).prop_map(|(half_height, radius)| Shape::capsule(half_height, radius).unwrap()),
        (length(), length()).prop_map(|(half_height, radius)| Shape::cylinder(half_height, radius).unwrap()),
        half_extents().prop_map(|half| Shape::cuboid(half).unwrap()),
        (half_extents(), rotation())
            .prop_map(|(half, turn)| Shape::hull(box_corners(half).into_iter().map(|at| turn * at)).unwrap()),
        prop::collection::vec(vector(1.0), 4..12).prop_filter_map("flat", |points| Shape::hull(points).ok()),
    ]
}

pub fn triangle(corners: [Vec3; 3]) -> Option<Shape> {
    Shape::mesh(corners, [[0, 1, 2]]).ok()
}

/// A shape of one convex part.
pub fn part() -> impl Strategy<Value = Shape> + Clone {
    prop_oneof![3 => convex_shape(), 1 => prop::array::uniform3(vector(2.0)).prop_filter_map("no area", triangle)]
}

pub fn level(pose: Pose, defs: impl IntoIterator<Item = impl Into<ColliderDef>>) -> Colliders {
    let mut level = Colliders::default();
    defs.into_iter().for_each(|def| _ = level.insert(Owner::default().with_pose(pose), def).unwrap());
    level
}

/// Squares of side `size` at y = 0, `cells` of them each way from the origin.
pub fn grid_mesh(cells: u32, size: f64) -> Shape {
    let side = 2 * cells + 1;
    let along = |index: u32| (f64::from(index) - f64::from(cells)) * size;
    let vertices = (0..side * side).map(|index| [along(index % side), 0.0, along(index / side)]);
    let first_corners = (0..side * (side - 1)).filter(|index| index % side != side - 1);
    let triangles = first_corners.flat_map(|a| [[a, a + side, a + 1], [a + 1, a + side, a + side + 1]]);
    Shape::mesh(vertices, triangles).unwrap()
}

pub fn grid_of(edits: impl IntoIterator<Item = VoxelEdit>) -> VoxelGrid {
    let mut grid = VoxelGrid::new(1.0).unwrap();
    edits.into_iter().for_each(|edit| _ = grid.edit(&edit).unwrap());
    grid
}

/// The same floor at y = 0, at least 8 m each way: whole, and cut at every metre in every way there is.
pub fn floor() -> impl Strategy<Value = Vec<ColliderDef>> + Clone {
    let under = |shape: Shape| ColliderDef::new(shape).at([0.0, -0.5, 0.0]);
    let tiles = |shape: Shape| {
        let place = |index: i32| [f64::from(index % 16) - 7.5, -0.5, f64::from(index / 16) - 7.5];
        (0..256).map(|index| ColliderDef::new(shape.clone()).at(place(index))).collect()
    };
    let floors: Vec<Vec<ColliderDef>> = vec![
        vec![under(Shape::cuboid([50.0, 0.5, 50.0]).unwrap())],
        vec![under(Shape::cylinder(0.5, 50.0).unwrap())],
        vec![under(Shape::hull(box_corners([50.0, 0.5, 50.0])).unwrap())],
        vec![grid_mesh(1, 50.0).into()],
        vec![grid_mesh(8, 1.0).into()],
        vec![ColliderDef::new(Shape::height_field(1.0, 17, [0.0; 289]).unwrap()).at([-8.0, 0.0, -8.0])],
        vec![Shape::voxels(grid_of([VoxelEdit::Box([-8, -2, -8], [7, -1, 7], Voxel::Solid(0))])).into()],
        tiles(Shape::cuboid([0.5; 3]).unwrap()),
        tiles(Shape::hull(box_corners([0.5; 3])).unwrap()),
    ];
    prop::sample::select(floors)
}

/// Through bytes and back.
pub fn reloaded<T: State>(value: &T) -> T {
    let mut out = Writer::new();
    value.write(&mut out);
    Reader::new(&out.take_bytes()).with_blocks(&out.take_blocks()).whole().unwrap()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found:?} is not within {tolerance:?} of {expected:?}");
}
