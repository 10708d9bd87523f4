//! A scaled shape against one that was built from scaled points.

use proptest::prelude::*;
use surefoot_collision::internal::MassProperties;
use surefoot_collision::{Hit, Mover, Shape, ShapeKind};
use surefoot_core::{Blocks, ErrorKind, Reader, State, Writer, diff};
use surefoot_math::{Pose, Vec3};

use crate::fixture::*;

fn scale() -> impl Strategy<Value = Vec3> {
    let factor = || (prop_oneof![0.1..4.0_f64, Just(1.0)], any::<bool>());
    prop::array::uniform3(factor())
        .prop_map(|all: [(f64, bool); 3]| all.map(|(size, flip)| if flip { -size } else { size }).into())
}

fn cube() -> Shape {
    Shape::hull(box_corners([1.0; 3])).unwrap()
}

fn soup(points: &[Vec3], scale: Vec3) -> Option<Shape> {
    let count = points.len() as u32 / 3;
    let triangles = (0..count).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
    Shape::mesh_with_materials(points.iter().map(|&point| point * scale), triangles, 0..count as u16).ok()
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn a_scaled_mesh_answers_as_one_of_scaled_vertices(
        points in prop::collection::vec(vector(2.0), 30..90),
        scale in scale(),
        at in pose(1.0),
        (from, way) in (vector(4.0), vector(8.0)),
        probe in convex_shape(),
    ) {
        let scaled = soup(&points, Vec3::splat(1.0)).unwrap().scaled(scale).unwrap();
        let answers = |shape: Shape| {
            let ShapeKind::Mesh(mesh) = shape.kind() else { panic!("{shape:?} is no mesh") };
            let (level, mover) = (level(at, [shape.clone()]), Mover::new(from, 0.5, 0.3));
            (
                (shape.bounds(), mesh.vertices().to_vec(), mesh.corners(3), mesh.skipped_triangles()),
                level.cast_ray(from, way, all()).unwrap(),
                level.cast_ray_all(from, way, all()).unwrap(),
                level.cast_shape(&probe, Pose::at(from), way, all()).unwrap(),
                level.overlap_shape(&probe, Pose::at(from), all()).unwrap(),
                level.nearest_point(from, 20.0, all()).unwrap(),
                level.cast_mover(mover, way, all()).unwrap(),
                level.collide_mover(mover, 0.5, all()).unwrap(),
            )
        };
        prop_assert_eq!(answers(reloaded(&scaled)), answers(soup(&points, scale).unwrap()));
    }

    #[test]
    fn a_scaled_hull_answers_as_one_of_scaled_points(
        points in prop::collection::vec(prop::array::uniform3(-1.0..1.0).prop_map(Vec3::from), 6..30),
        scale in scale(),
        way in direction(),
    ) {
        let scaled = reloaded(&Shape::hull(points.iter().copied()).unwrap().scaled(scale).unwrap());
        let built = Shape::hull(points.iter().map(|&point| point * scale)).unwrap();
        prop_assert_eq!(scaled.bounds(), built.bounds());
        let [a, b] = [&scaled, &built].map(|shape| MassProperties::of(shape).unwrap());
        assert_near(a.mass, b.mass, 1e-9);
        let inertia = a.inertia - b.inertia;
        for gap in [a.center - b.center, inertia.x, inertia.y, inertia.z] {
            assert_near(gap.length(), 0.0, 1e-9);
        }

        let (from, back) = (b.center + way * 20.0, way * -20.0);
        let distances = |shape: Shape| {
            let level = level(Pose::IDENTITY, [shape]);
            let hits = [
                level.cast_ray(from, back, all()),
                level.nearest_point(from, 30.0, all()),
                level.cast_mover(Mover::new(from, 0.5, 0.3), back, all()),
                level.cast_shape(&cube(), Pose::at(from), back, all()),
            ];
            hits.map(|hit| hit.unwrap().map(|hit: Hit| hit.distance).unwrap())
        };
        let tolerances = [1e-9, 1e-9, 1e-6, 1e-3];
        for ((found, wanted), tolerance) in distances(scaled).into_iter().zip(distances(built)).zip(tolerances) {
            assert_near(found, wanted, tolerance);
        }
    }
}

#[test]
fn scales_multiply_and_tell_shapes_apart_but_share_one_block() {
    for source in [cube(), grid_mesh(2, 1.0)] {
        let twice = source.scaled([2.0; 3]).unwrap();
        assert_eq!(twice.scaled([2.0, -1.0, 0.5]).unwrap(), source.scaled([4.0, -2.0, 1.0]).unwrap());
        assert_eq!(twice.scaled([0.5; 3]).unwrap(), source);
        assert_ne!(twice, source);
        assert!(format!("{:?}", diff(&twice, &source)).contains("scale"));
        assert!(Blocks::of(&twice).hashes().eq(Blocks::of(&source).hashes()));
    }
}

#[test]
fn a_triangle_that_a_scale_flattens_is_skipped() {
    let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ZERO, Vec3::X, Vec3::Z];
    let shape = soup(&points, Vec3::splat(1.0)).unwrap().scaled([1.0, 1e-200, 1.0]).unwrap();
    assert!(matches!(shape.kind(), ShapeKind::Mesh(mesh) if mesh.skipped_triangles() == 1));
    let hit = level(Pose::IDENTITY, [shape]).nearest_point([0.5, 0.0, -1.0], 2.0, all()).unwrap().unwrap();
    assert_eq!((hit.material, hit.distance), (1, 1.0));
}

#[test]
fn a_bad_scale_is_refused_from_a_caller_and_from_a_file() {
    use ErrorKind::{Invalid, Limit};
    for source in [cube(), grid_mesh(2, 1.0)] {
        let mut out = Writer::new();
        source.scaled([2.0, 1.0, 1.0]).unwrap().write(&mut out);
        let (bytes, blocks) = (out.take_bytes(), out.take_blocks());
        let place = bytes.windows(8).position(|window| window == 2f64.to_le_bytes()).unwrap();
        let read = |x: f64| {
            let mut bytes = bytes.clone();
            bytes[place..place + 8].copy_from_slice(&x.to_le_bytes());
            Reader::new(&bytes).with_blocks(&blocks).whole::<Shape>()
        };
        assert!(read(-3.0).is_ok() && read(1.0).is_err());
        for (x, kind) in
            [(0.0, Invalid), (f64::NAN, Invalid), (f64::INFINITY, Invalid), (-1e300, Limit), (1e-30, Limit)]
        {
            let error = source.scaled([x, 1.0, 1.0]).unwrap_err();
            assert_eq!((error.kind(), error.field()), (kind, "scale"), "{x}");
            assert!(read(x).is_err(), "{x}");
        }
    }
    assert_eq!(Shape::sphere(1.0).unwrap().scaled([2.0; 3]).unwrap_err().kind(), Invalid);
}
