//! Hulls in place of a mesh: they fill what it fills, and leave its hollows.

use std::f64::consts::{PI, TAU};

use surefoot_collision::internal::MassProperties;
use surefoot_collision::{DecomposeOptions, Shape, ShapeKind};
use surefoot_core::{ErrorKind, limits};
use surefoot_math::{Pose, Vec3, sin_cos};

use crate::fixture::*;

const CUP: [[f64; 2]; 6] = [[0.0, 0.0], [0.6, 0.0], [0.6, 0.8], [0.45, 0.8], [0.45, 0.15], [0.0, 0.15]];

fn around_y(radius: f64, y: f64, turns: f64) -> Vec3 {
    let (sine, cosine) = sin_cos(TAU * turns);
    Vec3::new(radius * cosine, y, radius * sine)
}

/// An outline of radii and heights, spun about y.
fn lathed(outline: &[[f64; 2]], sides: u32) -> Shape {
    let ring = |&[radius, y]: &[f64; 2]| {
        (0..sides).map(move |side| around_y(radius, y, (f64::from(side) + 0.5) / f64::from(sides)))
    };
    let triangles = (0..(outline.len() as u32 - 1) * sides).flat_map(|a| {
        let b = a - a % sides + (a + 1) % sides;
        [[a, b, b + sides], [a, b + sides, a + sides]]
    });
    Shape::mesh(outline.iter().flat_map(ring), triangles).unwrap()
}

fn volume(hulls: &[Shape]) -> f64 {
    hulls.iter().map(|hull| MassProperties::of(hull).unwrap().mass).sum()
}

fn holds(hulls: &[Shape], point: impl Into<Vec3>) -> bool {
    !level(Pose::IDENTITY, hulls.iter().cloned()).overlap_point(point, all()).unwrap().is_empty()
}

#[test]
fn a_cup_keeps_its_hollow_its_walls_and_its_volume() {
    let hulls = lathed(&CUP, 24).decompose(DecomposeOptions::default()).unwrap();
    for turns in (0..50).map(|step| f64::from(step) / 50.0) {
        for (radius, y, solid) in
            [(0.53, 0.4, true), (0.3, 0.07, true), (0.35, 0.4, false), (0.62, 0.4, false)]
        {
            assert_eq!(holds(&hulls, around_y(radius, y, turns)), solid, "{radius} m out, {y} m up");
        }
    }
    let wanted = PI * (0.6 * 0.6 * 0.8 - 0.45 * 0.45 * 0.65);
    assert_near(volume(&hulls), wanted, 0.15 * wanted);
}

#[test]
fn a_hoop_keeps_its_hole_with_as_few_hulls_as_are_allowed() {
    let hoop = lathed(&[[0.9, 0.0], [1.0, 0.0], [1.0, 0.1], [0.9, 0.1], [0.9, 0.0]], 32);
    for most in [4, 7, 16] {
        let hulls = hoop.decompose(DecomposeOptions::default().with_max_hulls(most)).unwrap();
        assert!(hulls.len() <= most as usize, "{} hulls", hulls.len());
        assert!(!holds(&hulls, [0.0, 0.05, 0.0]) && holds(&hulls, around_y(0.95, 0.05, 0.1)));
    }
}

#[test]
fn a_table_of_overlapping_boxes_is_clear_underneath() {
    let legs = box_corners([0.7, 0.0, 0.4]).into_iter().map(|at| (at.with_y(0.37), [0.04, 0.37, 0.04]));
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (middle, half) in legs.chain([(Vec3::Y * 0.75, [0.8, 0.03, 0.5])]) {
        let block = Shape::hull(box_corners(half).into_iter().map(|corner| corner + middle)).unwrap();
        let ShapeKind::Hull(block) = block.kind() else { unreachable!() };
        triangles.extend(block.triangles().iter().map(|it| it.map(|corner| corner + vertices.len() as u32)));
        vertices.extend_from_slice(block.vertices());
    }
    let hulls = Shape::mesh(vertices, triangles).unwrap().decompose(DecomposeOptions::default()).unwrap();
    assert!([[0.0, 0.75, 0.0], [0.7, 0.1, 0.4], [-0.7, 0.1, -0.4]].into_iter().all(|at| holds(&hulls, at)));
    assert!([[0.0, 0.4, 0.0], [0.7, 0.3, 0.0], [0.0, 0.3, 0.4]].into_iter().all(|at| !holds(&hulls, at)));
}

#[test]
fn a_box_of_any_size_stays_one_box_and_a_sheet_gains_thickness() {
    let coarse = DecomposeOptions::default().with_resolution(17);
    let block = lathed(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], 4);
    for size in [1e-3, 1.0, -1e6_f64] {
        let hulls = block.scaled([size; 3]).unwrap().decompose(coarse).unwrap();
        assert_eq!(hulls.len(), 1);
        assert_near(volume(&hulls) / (size * size * size).abs(), 2.0, 1e-9);
    }
    let hulls = grid_mesh(4, 2.0).decompose(coarse).unwrap();
    assert_near(volume(&hulls), 16.25 * 16.25 * 0.25, 1e-6);
}

#[test]
fn bad_input_and_too_much_work_are_refused() {
    use ErrorKind::{Invalid, Limit};
    let (cup, options) = (lathed(&CUP, 4), DecomposeOptions::default());
    let slants = |count| Shape::mesh(Vec3::AXES, vec![[0, 1, 2]; count]).unwrap();
    let refusals = [
        (Shape::sphere(1.0).unwrap().decompose(options), Invalid, "decompose"),
        (cup.scaled([1e-4; 3]).unwrap().decompose(options), Limit, "decompose"),
        (cup.decompose(options.with_max_hulls(0)), Limit, "max_hulls"),
        (cup.decompose(options.with_resolution(129)), Limit, "resolution"),
        (cup.decompose(options.with_concavity(f64::NAN)), Invalid, "concavity"),
        (slants(1000).decompose(options), Limit, "resolution"),
        (grid_mesh(180, 1.0).decompose(options), Limit, "triangles"),
    ];
    const { assert!(8 * 180 * 180 > limits::MAX_DECOMPOSED_TRIANGLES) };
    for (result, kind, field) in refusals {
        assert_eq!(result.map_err(|error| (error.kind(), error.field())), Err((kind, field)));
    }
}
