//! Meshes and height fields.

use proptest::prelude::*;
use surefoot_collision::{ColliderDef, Mover, Part, Shape, ShapeKind};
use surefoot_core::ErrorKind;
use surefoot_math::{Pose, Vec3};

use crate::fixture::*;

const SQUARE: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 0.0, 2.0], [2.0, 0.0, 2.0]];

/// What every kind of query finds under a point.
fn part_under(def: impl Into<ColliderDef>, x: f64, z: f64) -> (Part, u16) {
    let (level, from, down) = (level(Pose::IDENTITY, [def]), Vec3::new(x, 3.0, z), Vec3::Y * -5.0);
    let pebble = Shape::cuboid([0.1; 3]).unwrap();
    let hits = [
        level.cast_ray(from, down, all()),
        level.cast_shape(&pebble, Pose::at(from), down, all()),
        level.cast_mover(Mover::new(from, 0.1, 0.1), down, all()),
        level.nearest_point(from, 5.0, all()),
    ];
    let found = hits.map(|hit| hit.unwrap().map(|hit| (hit.part, hit.material)).unwrap());
    let overlap = level.overlap_shape(&pebble, Pose::at(from.with_y(0.0)), all()).unwrap()[0];
    let plane = level.collide_mover(Mover::new(from, 0.1, 0.1), 5.0, all()).unwrap()[0];
    assert_eq!(found, [(overlap.part, overlap.material); 4]);
    assert_eq!(found[0], (plane.part, plane.material));
    found[0]
}

#[test]
fn triangles_without_area_are_skipped_and_the_rest_keep_their_numbers() {
    let shape =
        Shape::mesh_with_materials(SQUARE, [[0, 0, 1], [0, 2, 1], [3, 3, 3], [1, 2, 3]], [5, 6, 7, 8])
            .unwrap();
    assert!(matches!(shape.kind(), ShapeKind::Mesh(mesh) if mesh.skipped_triangles() == 2));
    assert_eq!(part_under(reloaded(&shape), 0.5, 0.5), (Part::Triangle(1), 6));
    assert_eq!(part_under(shape, 1.5, 1.5), (Part::Triangle(3), 8));
}

#[test]
fn cells_and_convex_shapes_report_their_materials() {
    let field = Shape::height_field_with_materials(2.0, 4, [0.0; 12], 10..16).unwrap();
    assert_eq!(part_under(reloaded(&field), 5.5, 3.5), (Part::Cell([2, 1], 1), 15));
    assert_eq!(part_under(field, 2.5, 0.5), (Part::Cell([1, 0], 0), 11));
    let slab = ColliderDef::new(Shape::cuboid([1.0; 3]).unwrap()).with_material_index(3);
    assert_eq!(part_under(slab, 0.0, 0.0), (Part::Whole, 3));
}

#[test]
fn unsound_surfaces_are_invalid_and_name_the_field() {
    let refusals = [
        (Shape::mesh(SQUARE, [[0, 1, 4]]), "triangles"),
        (Shape::mesh(SQUARE, [[0, 1, 1]]), "triangles"),
        (Shape::mesh(SQUARE, []), "triangles"),
        (Shape::mesh([[0.0; 3], [1.0; 3], [f64::NAN; 3]], [[0, 1, 2]]), "vertices"),
        (Shape::mesh_with_materials(SQUARE, [[0, 1, 2]], [1, 2]), "materials"),
        (Shape::height_field(1.0, 0, [0.0; 4]), "heights"),
        (Shape::height_field(1.0, 4, [0.0; 4]), "heights"),
        (Shape::height_field(1.0, 2, [0.0; 5]), "heights"),
        (Shape::height_field(1.0, 2, [f64::INFINITY; 4]), "heights"),
        (Shape::height_field(0.0, 2, [0.0; 4]), "cell_size"),
        (Shape::height_field_with_materials(1.0, 2, [0.0; 4], [1, 2]), "materials"),
    ];
    for (result, field) in refusals {
        let error = result.unwrap_err();
        assert_eq!((error.kind(), error.field()), (ErrorKind::Invalid, field));
    }
}

#[test]
fn a_mesh_of_one_triangle_repeated_is_built() {
    let level = level(Pose::IDENTITY, Shape::mesh(SQUARE, vec![[0, 1, 2]; 50_000]));
    assert_eq!(level.cast_ray_all([0.5, 1.0, 0.5], [0.0, -2.0, 0.0], all()).unwrap().len(), 50_000);
}

#[test]
fn a_mesh_whose_triangles_crowd_toward_a_point_is_built() {
    let places = std::iter::successors(Some(1e9), |x| Some(x * 0.5)).take(1000);
    let vertices = places.flat_map(|x| [[x, 0.0, 0.0], [x, 1.0, 0.0], [x, 0.0, 1.0]]);
    let level =
        level(Pose::IDENTITY, Shape::mesh(vertices, (0..1000).map(|i| [3 * i, 3 * i + 1, 3 * i + 2])));
    assert_eq!(level.cast_ray_all([-1.0, 0.2, 0.2], [2e9, 0.0, 0.0], all()).unwrap().len(), 1000);
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn a_height_field_and_its_mesh_answer_as_their_loose_triangles_do(
        heights in prop::collection::vec(number(1.0), 9 * 7), pose in pose(1.0), from in vector(6.0), to in vector(4.0),
    ) {
        let vertices = Vec::from_iter((0..63).map(|i| Vec3::new(f64::from(i % 9), heights[i as usize], f64::from(i / 9))));
        let triangles = (0..54).filter(|a| a % 9 != 8).flat_map(|a| [[a, a + 9, a + 1], [a + 1, a + 9, a + 10]]);
        let loose = triangles.clone().filter_map(|corners| triangle(corners.map(|i: u32| vertices[i as usize])));
        let answers = |shapes: Vec<Shape>| {
            let (level, ball) = (level(pose, shapes), Shape::sphere(1.1).unwrap());
            let hits = [
                level.cast_ray(from, to - from, all()),
                level.cast_shape(&ball, Pose::at(from), to - from, all()),
                level.cast_mover(Mover::new(from, 0.5, 0.4), to - from, all()),
                level.nearest_point(from, 3.1, all()),
            ];
            (hits.map(|hit| hit.unwrap().map(|hit| hit.fraction)), level.overlap_shape(&ball, Pose::at(to), all()).unwrap().len())
        };
        let expected = answers(loose.collect());
        prop_assert_eq!(answers(vec![Shape::mesh(vertices, triangles).unwrap()]), expected);
        prop_assert_eq!(answers(vec![Shape::height_field(1.0, 9, heights).unwrap()]), expected);
    }
}
