//! Quickhull on exact predicates. Parry's fails on thin shapes, and calls trigonometry that differs by target.

use std::collections::BTreeSet;

use robust::{Coord3D, orient3d};
use surefoot_core::{Error, Result, limits};
use surefoot_math::Vec3;

/// Points that stray from a plane by less than this share of their spread are flat.
const FLATTEST: f64 = 1e-9;

struct Face {
    corners: [u32; 3],
    /// Points in front of this face. Each point outside the hull is on one face's list.
    outside: Vec<u32>,
}

impl Face {
    /// The point furthest in front.
    fn apex(&self, points: &[Vec3]) -> u32 {
        greatest(points, self.outside.iter().copied(), |point| height(points, self.corners, point))
    }
}

/// How far in front of a counter-clockwise face a point is, times twice the face's area. The sign is exact.
fn height(points: &[Vec3], corners: [u32; 3], point: u32) -> f64 {
    let [a, b, c, d] = [corners[0], corners[1], corners[2], point].map(|index| {
        let Vec3 { x, y, z } = points[index as usize];
        Coord3D { x, y, z }
    });
    -orient3d(a, b, c, d)
}

/// Of points that tie, as those of one face or edge do, the furthest from the origin is a corner.
fn greatest(points: &[Vec3], candidates: impl Iterator<Item = u32>, measure: impl Fn(u32) -> f64) -> u32 {
    let outward = |index: u32| points[index as usize].length_squared();
    let measured = candidates.map(|index| (measure(index), index));
    let best =
        measured.max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| outward(a.1).total_cmp(&outward(b.1))));
    best.map_or(0, |(_, index)| index)
}

/// A large tetrahedron among the points, as its faces.
fn first_faces(points: &[Vec3]) -> Option<[[u32; 3]; 4]> {
    let first = *points.get(3).and(points.first())?;
    let (all, at) = (0..points.len() as u32, |index: u32| points[index as usize]);
    let a = greatest(points, all.clone(), |i| at(i).distance(first));
    let b = greatest(points, all.clone(), |i| at(i).distance(at(a)));
    let spanned = |i: u32| (at(b) - at(a)).cross(at(i) - at(a)).length();
    let c = greatest(points, all.clone(), spanned);
    let d = greatest(points, all, |i| height(points, [a, b, c], i).abs());

    let (spread, volume) = (at(a).distance(at(b)), height(points, [a, b, c], d));
    let (b, c, area) = if volume > 0.0 { (c, b, spanned(c)) } else { (b, c, spanned(c)) };
    let solid = area > FLATTEST * spread * spread && volume.abs() > FLATTEST * spread * area;
    solid.then_some([[a, b, c], [b, a, d], [c, b, d], [a, c, d]])
}

pub(super) fn is_flat(points: &[Vec3]) -> bool {
    first_faces(points).is_none()
}

/// The hull's triangles, counter-clockwise from outside, as indices into `points`.
pub(super) fn triangles(points: &[Vec3]) -> Result<Vec<[u32; 3]>> {
    let mut faces = tetrahedron(points)?;
    while let Some(face) = faces.iter().find(|face| !face.outside.is_empty()) {
        if corner_count(&faces) >= limits::MAX_HULL_VERTICES {
            let problem = format!("have a hull of more than {} corners", limits::MAX_HULL_VERTICES);
            return Err(Error::limit("points", problem));
        }
        let apex = face.apex(points);
        add_corner(&mut faces, points, apex);
    }
    Ok(faces.into_iter().map(|face| face.corners).collect())
}

/// Up to `most` of the hull's corners: each time the one that adds most volume, unless it is within `tolerance`.
pub(super) fn main_corners(points: &[Vec3], most: usize, tolerance: f64) -> Result<Vec<Vec3>> {
    let mut faces = tetrahedron(points)?;
    while corner_count(&faces) < most {
        let gains = faces.iter().filter(|face| !face.outside.is_empty()).filter_map(|face| {
            let (apex, [a, b, c]) = (face.apex(points), face.corners.map(|corner| points[corner as usize]));
            let gain = height(points, face.corners, apex);
            (gain > tolerance * (b - a).cross(c - a).length()).then_some((gain, apex))
        });
        let Some((_, apex)) = gains.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        add_corner(&mut faces, points, apex);
    }
    let corners = BTreeSet::from_iter(faces.iter().flat_map(|face| face.corners));
    Ok(corners.into_iter().map(|corner| points[corner as usize]).collect())
}

fn tetrahedron(points: &[Vec3]) -> Result<Vec<Face>> {
    let first = first_faces(points)
        .ok_or_else(|| Error::invalid("points", "lie in one plane, so their hull is flat"))?;
    let mut faces = Vec::new();
    add_faces(&mut faces, points, first, (0..points.len() as u32).collect());
    Ok(faces)
}

/// A closed surface has two triangles for each corner, less four.
fn corner_count(faces: &[Face]) -> usize {
    faces.len() / 2 + 2
}

/// Replaces the faces that `apex` sees with a fan from it to their horizon.
fn add_corner(faces: &mut Vec<Face>, points: &[Vec3], apex: u32) {
    let (mut edges, mut orphans) = (BTreeSet::new(), Vec::new());
    for seen in faces.extract_if(.., |face| height(points, face.corners, apex) > 0.0) {
        let [a, b, c] = seen.corners;
        edges.extend([(a, b), (b, c), (c, a)]);
        orphans.extend(seen.outside);
    }
    let horizon = edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a)));
    add_faces(faces, points, horizon.map(|&(a, b)| [a, b, apex]), orphans);
}

fn add_faces(
    faces: &mut Vec<Face>,
    points: &[Vec3],
    new: impl IntoIterator<Item = [u32; 3]>,
    mut orphans: Vec<u32>,
) {
    for corners in new {
        let outside = orphans.extract_if(.., |&mut point| height(points, corners, point) > 0.0).collect();
        faces.push(Face { corners, outside });
    }
}
