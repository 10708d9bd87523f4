use std::collections::BTreeSet;
use std::fmt;

use parry3d_f64::shape::ConvexPolyhedron;
use surefoot_core::internal::check;
use surefoot_core::{ContentHash, Error, Malformed, Reader, Result, State, Writer, limits};
use surefoot_math::{Aabb, Vec3, max};

use super::corner_lanes::CornerLanes;
use super::hull_faces::Faces;
use super::quickhull;
use crate::parry;

/// Normals whose difference is shorter than this belong to one face.
const SAME_NORMAL: f64 = 1e-12;

/// The data of a convex hull shape.
pub struct Hull {
    /// The corners from which the rest was built, which are all that a file holds.
    source: Vec<Vec3>,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// The outward normal of each face, and its distance from the origin.
    pub(crate) planes: Vec<(Vec3, f64)>,
    /// The edges at which the surface bends.
    pub(crate) edges: Vec<[Vec3; 2]>,
    pub(crate) faces: Faces,
    pub(crate) polyhedron: ConvexPolyhedron,
    pub(crate) bounds: Aabb,
    /// About the middle of the bounds.
    pub(crate) radius: f64,
    pub(crate) lanes: CornerLanes,
    pub(super) hash: ContentHash,
}

impl Hull {
    /// Drops the inner points first, so that building from a file's corners repeats the second half exactly.
    pub(super) fn around(points: &[Vec3]) -> Result<Self> {
        check_points(points, limits::MAX_HULL_POINTS)?;
        Self::from_corners(compacted(points, &mut quickhull::triangles(points)?))
    }

    fn from_corners(source: Vec<Vec3>) -> Result<Self> {
        check_points(&source, limits::MAX_HULL_VERTICES)?;
        let mut triangles = quickhull::triangles(&source)?;
        let vertices = compacted(&source, &mut triangles);
        let polyhedron = ConvexPolyhedron::from_convex_mesh(
            vertices.iter().map(|&v| parry::vector(v)).collect(),
            &triangles,
        )
        .ok_or_else(|| Error::invalid("points", "are too close together to make a hull"))?;

        let normals: Vec<Vec3> = triangles
            .iter()
            .map(|corners| corners.map(|corner| vertices[corner as usize]))
            .map(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero())
            .collect();
        let bounds = Aabb::of_points(vertices.iter().copied());
        Ok(Self {
            faces: Faces::new(&vertices, &triangles, bounds.half_extents().length()),
            planes: planes(&vertices, &normals),
            edges: edges(&vertices, &triangles, &normals),
            bounds,
            radius: vertices.iter().map(|vertex| vertex.distance(bounds.center())).fold(0.0, max),
            lanes: CornerLanes::new(&vertices),
            hash: ContentHash::of_written(|out| source.write(out)),
            source,
            vertices,
            triangles,
            polyhedron,
        })
    }

    /// The corners.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The surface, counter-clockwise from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// How far the hull reaches along a direction.
    #[inline]
    pub(crate) fn extent(&self, direction: Vec3) -> f64 {
        self.lanes.extent(direction)
    }

    /// The corner that reaches furthest.
    #[inline]
    pub(crate) fn support(&self, direction: Vec3) -> Vec3 {
        self.vertices[self.lanes.furthest(direction)]
    }

    pub(super) fn write_content(&self, out: &mut Writer) {
        self.source.write(out);
    }

    pub(super) fn read_content(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(Self::from_corners(State::read(input)?)?)
    }
}

fn check_points(points: &[Vec3], most: usize) -> Result<()> {
    check::count("points", points.len(), most)?;
    points.iter().try_for_each(|&point| check::vector("points", point, limits::MAX_SHAPE_SIZE).map(drop))
}

/// The points that the triangles use, to which the triangles are then renumbered.
fn compacted(points: &[Vec3], triangles: &mut [[u32; 3]]) -> Vec<Vec3> {
    let used = Vec::from_iter(BTreeSet::from_iter(triangles.iter().flatten().copied()));
    for corner in triangles.iter_mut().flatten() {
        *corner = used.partition_point(|index| index < corner) as u32;
    }
    used.into_iter().map(|index| points[index as usize]).collect()
}

fn extent(vertices: &[Vec3], direction: Vec3) -> f64 {
    vertices.iter().fold(f64::MIN, |furthest, vertex| max(furthest, vertex.dot(direction)))
}

fn same_normal(a: Vec3, b: Vec3) -> bool {
    (a - b).length_squared() < SAME_NORMAL * SAME_NORMAL
}

/// Each plane is laid against the furthest corner, so a sliver's poor normal never cuts into the hull.
fn planes(vertices: &[Vec3], normals: &[Vec3]) -> Vec<(Vec3, f64)> {
    let mut planes: Vec<(Vec3, f64)> = Vec::new();
    for &normal in normals {
        if normal != Vec3::ZERO && !planes.iter().any(|plane| same_normal(plane.0, normal)) {
            planes.push((normal, extent(vertices, normal)));
        }
    }
    planes
}

fn edges(vertices: &[Vec3], triangles: &[[u32; 3]], normals: &[Vec3]) -> Vec<[Vec3; 2]> {
    let mut sides: Vec<([u32; 2], usize)> = triangles
        .iter()
        .enumerate()
        .flat_map(|(face, &[a, b, c])| [(a, b), (b, c), (c, a)].map(|(a, b)| ([a.min(b), a.max(b)], face)))
        .collect();
    sides.sort_unstable();
    let bent = sides.chunks_exact(2).filter(|pair| !same_normal(normals[pair[0].1], normals[pair[1].1]));
    bent.map(|pair| pair[0].0.map(|end| vertices[end as usize])).collect()
}

impl fmt::Debug for Hull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Hull({} corners, {})", self.vertices.len(), self.hash)
    }
}
