//! The wire frame of a convex part.

use std::f64::consts::PI;

use surefoot_collision::internal::Primitive;
use surefoot_math::{Vec3, sin_cos};

const SEGMENTS_IN_HALF_TURN: u32 = 8;

pub(super) fn outline(part: Primitive<'_>, draw: &mut impl FnMut(Vec3, Vec3)) {
    match part {
        Primitive::Triangle([a, b, c]) => {
            [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| draw(from, to))
        }
        Primitive::Sphere { radius } => round(radius, 0.0, true, draw),
        Primitive::Capsule { radius, half_height } => round(radius, half_height, true, draw),
        Primitive::Cylinder { radius, half_height } => round(radius, half_height, false, draw),
        Primitive::Cuboid { center, half_extents } => {
            let corner = |bits: u8| {
                center
                    + Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })) * half_extents
            };
            for bits in 0..8 {
                [1, 2, 4]
                    .into_iter()
                    .filter(|bit| bits & bit == 0)
                    .for_each(|bit| draw(corner(bits), corner(bits | bit)));
            }
        }
        Primitive::Hull(hull) => {
            // Each edge runs one way in one of its triangles, and the other way in the other.
            let edges = hull
                .triangles()
                .iter()
                .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
                .filter(|(a, b)| a < b);
            edges.for_each(|(a, b)| draw(hull.vertices()[a as usize], hull.vertices()[b as usize]));
        }
    }
}

/// Two rings joined by four sides, with or without domes.
fn round(radius: f64, half_height: f64, domed: bool, draw: &mut impl FnMut(Vec3, Vec3)) {
    let (x, y, z) = (Vec3::X * radius, Vec3::Y * radius, Vec3::Z * radius);
    for side in [1.0, -1.0] {
        let center = Vec3::Y * (side * half_height);
        let arcs = [(x, z), (x, -z), (x, y * side), (z, y * side)];
        for &(start, middle) in &arcs[..if domed { 4 } else { 2 }] {
            let point = |index: u32| {
                let (sine, cosine) = sin_cos(PI * f64::from(index) / f64::from(SEGMENTS_IN_HALF_TURN));
                center + start * cosine + middle * sine
            };
            (0..SEGMENTS_IN_HALF_TURN).for_each(|index| draw(point(index), point(index + 1)));
        }
    }
    if half_height > 0.0 {
        [x, -x, z, -z].into_iter().for_each(|side| draw(side.with_y(-half_height), side.with_y(half_height)));
    }
}
