use std::f64::consts::PI;

use surefoot::{BodyDef, Filter, Shape, Vec3, Voxel, VoxelEdit, VoxelGrid, World};
use surefoot_playground::Button::*;
use surefoot_playground::Kind;
use surefoot_playground::picture::{self, Face, Geometry, Painter, PropId};

use crate::fixture::*;

fn faces(shape: &Shape) -> Vec<Face> {
    let mut faces = Vec::new();
    Geometry::of(shape).iter().for_each(|(_, piece)| piece.for_each_face(&mut |face| faces.push(face)));
    faces
}

#[test]
fn the_faces_of_a_solid_enclose_its_volume() {
    let mut grid = VoxelGrid::new(0.5).unwrap();
    grid.edit(&VoxelEdit::Box([-2, 0, 14], [1, 1, 17], Voxel::Solid(1))).unwrap();
    let solids = [
        (Shape::cuboid([1.0, 2.0, 3.0]), 48.0),
        (Shape::sphere(2.0), 32.0 / 3.0 * PI),
        (Shape::capsule(2.0, 1.0), 16.0 / 3.0 * PI),
        (Shape::cylinder(2.0, 1.0), 4.0 * PI),
        (Shape::hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]), 1.0 / 6.0),
        (Ok(Shape::voxels(grid)), 4.0),
    ];
    for (shape, volume) in solids {
        let shape = shape.unwrap();
        let cones = faces(&shape).into_iter().map(|Face { corners: [a, b, c], .. }| a.dot(b.cross(c)) / 6.0);
        // Flat faces cut a little off a round shape.
        let share = cones.sum::<f64>() / volume;
        assert!((0.98..1.0 + 1e-9).contains(&share), "{shape:?}: {share}");
    }
}

#[test]
fn a_sheet_is_drawn_from_both_sides_where_the_engine_has_it() {
    // More cells than one piece holds.
    let heights = (0..300 * 240).map(|index| f64::from(index * 7 % 11));
    let field = Shape::height_field(2.0, 300, heights.collect::<Vec<_>>()).unwrap();
    let mesh = Shape::mesh([Vec3::ZERO, Vec3::X, Vec3::new(0.0, 1.0, 1.0)], [[0, 1, 2]]).unwrap();
    for (shape, triangles) in [(field, 2 * 299 * 239), (mesh, 1)] {
        let (mut world, faces) = (World::default(), faces(&shape));
        world.create_body(BodyDef::fixed().with_shape(shape)).unwrap();
        assert_eq!(faces.len(), 2 * triangles);
        assert_eq!(faces.iter().filter(|face| face.normal().y > 0.0).count(), triangles);
        for Face { corners: [a, b, c], .. } in faces.into_iter().step_by(997) {
            assert!(world.nearest_point((a + b + c) / 3.0, 1e-6, Filter::default()).unwrap().is_some());
        }
    }
}

#[test]
fn frames_between_ticks_move_evenly() {
    let source = yard("");
    let mut session = playing(&source, Kind::Kinematic);
    session.hold(&[Forward], 60);
    session.press(Forward);
    let (collider, mut painter) =
        (session.view().body(session.hero().body).unwrap().colliders()[0], Painter::default());
    let mut drawn_z = || {
        session.advance(1.0 / 144.0);
        let props = painter.props(&session, 1.0 / 144.0);
        props.iter().find(|prop| prop.id == PropId::Piece(collider, [0; 3])).unwrap().pose.position.z
    };
    let places: Vec<f64> = (0..30).map(|_| drawn_z()).collect();
    assert!(places.windows(2).all(|pair| (pair[0] - pair[1] - 4.8 / 144.0).abs() < 1e-9), "{places:?}");
}

#[test]
fn debug_lines_come_and_go() {
    let source = yard("");
    let mut session = playing(&source, Kind::Floating);
    for is_on in [false, true, false] {
        assert_eq!(!picture::lines(&session).is_empty(), is_on);
        session.hold(&[DebugLines], 1);
    }
}
