use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use parry3d_f64::shape::ConvexPolyhedron;
use surefoot_core::internal::check;
use surefoot_core::{ContentHash, Error, Malformed, Reader, Result, State, Writer, limits};
use surefoot_math::{Aabb, Vec3, max};

use super::corner_lanes::CornerLanes;
use super::hull_faces::Faces;
use super::{quickhull, scale};
use crate::parry;

/// Normals whose difference is shorter than this belong to one face.
const SAME_NORMAL: f64 = 1e-12;

/// The data of a convex hull shape.
pub struct Hull {
    origin: Origin,
    /// A scaled hull works this out when it is first needed, so that scenery which nothing comes near stays small.
    surface: OnceLock<Surface>,
    pub(crate) bounds: Aabb,
    /// About the middle of the bounds.
    pub(crate) radius: f64,
    /// Of the unscaled corners.
    pub(super) hash: ContentHash,
}

/// What the rest is built from, which is all that a file holds.
enum Origin {
    Corners(Vec<Vec3>),
    /// The source is not scaled itself.
    Scaled {
        source: Arc<Hull>,
        scale: Vec3,
    },
}

/// A hull's boundary, in each of the forms that queries and contacts need.
pub(crate) struct Surface {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// The outward normal of each face, and its distance from the origin.
    pub planes: Vec<(Vec3, f64)>,
    /// The edges at which the surface bends.
    pub edges: Vec<[Vec3; 2]>,
    pub faces: Faces,
    pub polyhedron: ConvexPolyhedron,
    pub lanes: CornerLanes,
}

impl Surface {
    fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>, polyhedron: ConvexPolyhedron) -> Self {
        let normals: Vec<Vec3> = triangles
            .iter()
            .map(|corners| corners.map(|corner| vertices[corner as usize]))
            .map(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero())
            .collect();
        let size = Aabb::of_points(vertices.iter().copied()).half_extents().length();
        Self {
            faces: Faces::new(&vertices, &triangles, size),
            planes: planes(&vertices, &normals),
            edges: edges(&vertices, &triangles, &normals),
            lanes: CornerLanes::new(&vertices),
            vertices,
            triangles,
            polyhedron,
        }
    }

    /// A scale keeps a hull convex, so the same triangles serve, turned over if it mirrors.
    fn scaled(&self, scale: Vec3) -> Self {
        let mirrors = scale.to_array().iter().filter(|&&factor| factor < 0.0).count() % 2 == 1;
        let triangles = self.triangles.iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] });
        let polyhedron = self.polyhedron.clone().scaled(parry::vector(scale));
        let polyhedron = polyhedron.expect("parry scales every polyhedron");
        Self::new(scale::points(&self.vertices, scale), triangles.collect(), polyhedron)
    }
}

impl Hull {
    /// Drops the inner points first, so that building from a file's corners repeats the second half exactly.
    pub(super) fn around(points: &[Vec3]) -> Result<Self> {
        check_points(points, limits::MAX_HULL_POINTS)?;
        Self::from_corners(compacted(points, &mut quickhull::triangles(points)?))
    }

    pub(super) fn from_corners(source: Vec<Vec3>) -> Result<Self> {
        check_points(&source, limits::MAX_HULL_VERTICES)?;
        let mut triangles = quickhull::triangles(&source)?;
        let vertices = compacted(&source, &mut triangles);
        let polyhedron = ConvexPolyhedron::from_convex_mesh(
            vertices.iter().map(|&v| parry::vector(v)).collect(),
            &triangles,
        )
        .ok_or_else(|| Error::invalid("points", "are too close together to make a hull"))?;
        let hash = ContentHash::of_written(|out| source.write(out));
        let hull = Self::without_surface(Origin::Corners(source), &vertices, hash);
        Ok(Self { surface: Surface::new(vertices, triangles, polyhedron).into(), ..hull })
    }

    fn without_surface(origin: Origin, vertices: &[Vec3], hash: ContentHash) -> Self {
        let bounds = Aabb::of_points(vertices.iter().copied());
        let radius = vertices.iter().map(|vertex| vertex.distance(bounds.center())).fold(0.0, max);
        Self { origin, surface: OnceLock::new(), bounds, radius, hash }
    }

    /// Its source at another scale.
    pub(super) fn at_scale(self: &Arc<Self>, scale: Vec3) -> Result<Arc<Self>> {
        let source = match &self.origin {
            Origin::Corners(_) => self,
            Origin::Scaled { source, .. } => source,
        };
        if scale == scale::ONE {
            return Ok(source.clone());
        }
        let bounds = scale::checked_bounds(&source.bounds, scale)?;
        let vertices = scale::points(source.vertices(), scale);
        if bounds.half_extents().min_element() < limits::MIN_SHAPE_SIZE || quickhull::is_flat(&vertices) {
            return Err(Error::limit("scale", format_args!("is {scale}, which leaves the hull too thin")));
        }
        let origin = Origin::Scaled { source: source.clone(), scale };
        Ok(Arc::new(Self::without_surface(origin, &vertices, source.hash)))
    }

    #[inline]
    pub(crate) fn surface(&self) -> &Surface {
        self.surface.get_or_init(|| match &self.origin {
            Origin::Scaled { source, scale } => source.surface().scaled(*scale),
            Origin::Corners(_) => unreachable!("an unscaled hull is made with its surface"),
        })
    }

    /// The factors by which it was [scaled](crate::Shape::scaled), or ones. All else that it tells includes them.
    pub fn scale(&self) -> Vec3 {
        match self.origin {
            Origin::Corners(_) => scale::ONE,
            Origin::Scaled { scale, .. } => scale,
        }
    }

    /// The corners.
    #[inline]
    pub fn vertices(&self) -> &[Vec3] {
        &self.surface().vertices
    }

    /// The surface, counter-clockwise from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.surface().triangles
    }

    /// How far the hull reaches along a direction.
    #[inline]
    pub(crate) fn extent(&self, direction: Vec3) -> f64 {
        self.surface().lanes.extent(direction)
    }

    /// The corner that reaches furthest.
    #[inline]
    pub(crate) fn support(&self, direction: Vec3) -> Vec3 {
        let surface = self.surface();
        surface.vertices[surface.lanes.furthest(direction)]
    }

    /// What it was built from, before any scale.
    pub(super) fn corners(&self) -> &[Vec3] {
        match &self.origin {
            Origin::Corners(corners) => corners,
            Origin::Scaled { source, .. } => source.corners(),
        }
    }

    pub(super) fn write_content(&self, out: &mut Writer) {
        match &self.origin {
            Origin::Corners(corners) => corners.write(out),
            Origin::Scaled { source, .. } => source.write_content(out),
        }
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
        match &self.origin {
            Origin::Corners(_) => write!(f, "Hull({} corners, {})", self.vertices().len(), self.hash),
            Origin::Scaled { source, scale } => write!(f, "{source:?} × {scale}"),
        }
    }
}
