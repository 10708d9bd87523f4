use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use surefoot_core::internal::check;
use surefoot_core::{ContentHash, Error, Malformed, Reader, Result, State, Writer, limits};
use surefoot_math::{Aabb, Vec3, max};

use super::{Region, check_materials, scale};
use crate::wide_tree::WideTree;

/// A triangle narrower than this share of its length has no normal that can be trusted.
const THINNEST: f64 = 1e-11;

/// The data of a mesh shape.
pub struct Mesh {
    source: Arc<Source>,
    scale: Option<Vec3>,
    /// Made only for a caller who asks for them. The engine scales corners as it meets them.
    scaled_vertices: OnceLock<Vec<Vec3>>,
    pub(super) bounds: Aabb,
    /// Of the source.
    pub(super) hash: ContentHash,
}

/// What a mesh shares with its scaled copies.
struct Source {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    materials: Vec<u16>,
    /// Over the triangles that have area.
    tree: WideTree,
}

impl Source {
    #[inline(always)]
    fn corners(&self, triangle: u32) -> [Vec3; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }
}

impl Mesh {
    pub(super) fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>, materials: Vec<u16>) -> Result<Self> {
        check::count("vertices", vertices.len(), limits::MAX_TRIANGLES)?;
        check::count("triangles", triangles.len(), limits::MAX_TRIANGLES)?;
        check_materials(&materials, triangles.len(), "triangles")?;
        for &vertex in &vertices {
            check::vector("vertices", vertex, limits::MAX_SHAPE_SIZE)?;
        }
        if let Some(place) =
            triangles.iter().position(|corners| corners.iter().any(|&i| i as usize >= vertices.len()))
        {
            let problem =
                format!("has {:?} at {place}, but there are {} vertices", triangles[place], vertices.len());
            return Err(Error::invalid("triangles", problem));
        }

        let corners = |index: u32| triangles[index as usize].map(|corner| vertices[corner as usize]);
        let solid: Vec<u32> = (0..triangles.len() as u32).filter(|&index| has_area(corners(index))).collect();
        if solid.is_empty() {
            return Err(Error::invalid("triangles", "has no triangle with any area"));
        }
        let tree = WideTree::new(solid.iter().map(|&index| (index, Aabb::of_points(corners(index)))));
        let bounds = *tree.bounds();

        let source = Arc::new(Source { vertices, triangles, materials, tree });
        let mut mesh = Self {
            source,
            scale: None,
            scaled_vertices: OnceLock::new(),
            bounds,
            hash: ContentHash::default(),
        };
        mesh.hash = ContentHash::of_written(|out| mesh.write_content(out));
        Ok(mesh)
    }

    /// Its source at another scale.
    pub(super) fn at_scale(&self, scale: Vec3) -> Result<Self> {
        let mesh = Self {
            source: self.source.clone(),
            scale: (scale != scale::ONE).then_some(scale),
            scaled_vertices: OnceLock::new(),
            bounds: scale::checked_bounds(self.source.tree.bounds(), scale)?,
            hash: self.hash,
        };
        if mesh.solid_triangles().next().is_none() {
            return Err(Error::limit("scale", format_args!("is {scale}, which leaves no triangle any area")));
        }
        Ok(mesh)
    }

    /// The factors by which it was [scaled](crate::Shape::scaled), or ones. All else that it tells includes them.
    pub fn scale(&self) -> Vec3 {
        self.scale.unwrap_or(scale::ONE)
    }

    /// The vertices, as given. A scaled mesh makes a list of its own at the first call, which
    /// [`corners`](Self::corners) avoids.
    pub fn vertices(&self) -> &[Vec3] {
        match self.scale {
            Some(scale) => self.scaled_vertices.get_or_init(|| scale::points(&self.source.vertices, scale)),
            None => &self.source.vertices,
        }
    }

    /// The corners of a triangle, if there is one of that number.
    pub fn corners(&self, triangle: u32) -> Option<[Vec3; 3]> {
        ((triangle as usize) < self.source.triangles.len()).then(|| self.corners_of(triangle))
    }

    #[inline(always)]
    fn corners_of(&self, triangle: u32) -> [Vec3; 3] {
        let [a, b, c] = self.source.corners(triangle);
        self.scale.map_or([a, b, c], |scale| [a * scale, b * scale, c * scale])
    }

    /// The corners of a triangle that has area in the source, unless the scale leaves it none.
    #[inline(always)]
    fn solid_corners(&self, triangle: u32) -> Option<[Vec3; 3]> {
        Some(self.corners_of(triangle)).filter(|&corners| self.scale.is_none() || has_area(corners))
    }

    pub(super) fn solid_triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let all = (0..self.source.triangles.len() as u32)
            .filter(|&triangle| has_area(self.source.corners(triangle)));
        all.filter_map(|triangle| self.solid_corners(triangle))
    }

    /// The triangles, as given, skipped ones included.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.source.triangles
    }

    /// The material index of a triangle: 0 if none were given.
    #[inline]
    pub fn material(&self, triangle: u32) -> u16 {
        self.source.materials.get(triangle as usize).copied().unwrap_or_default()
    }

    /// How many triangles have no area, and so collide with nothing.
    pub fn skipped_triangles(&self) -> usize {
        self.source.triangles.len() - self.solid_triangles().count()
    }

    /// Visits the triangles whose bounds a region reaches. One that shrinks may get a few more.
    #[inline(always)]
    pub(crate) fn for_each_triangle<R: Region>(
        &self,
        region: &R,
        mut visit: impl FnMut(u32, [Vec3; 3]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        region.search(
            &self.source.tree,
            self.scale,
            #[inline(always)]
            |index| match self.solid_corners(index) {
                Some([a, b, c])
                    if R::SHRINKS || region.reaches(&Aabb::new(a.min(b).min(c), a.max(b).max(c))) =>
                {
                    visit(index, [a, b, c])
                }
                _ => ControlFlow::Continue(()),
            },
        )
    }

    /// Its vertices before any scale, its triangles and their materials, as they were given.
    pub(super) fn lists(&self) -> (&[Vec3], &[[u32; 3]], &[u16]) {
        (&self.source.vertices, &self.source.triangles, &self.source.materials)
    }

    pub(super) fn write_content(&self, out: &mut Writer) {
        self.source.vertices.write(out);
        self.source.triangles.write(out);
        self.source.materials.write(out);
    }

    pub(super) fn read_content(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(Self::new(State::read(input)?, State::read(input)?, State::read(input)?)?)
    }
}

fn has_area([a, b, c]: [Vec3; 3]) -> bool {
    let longest_squared =
        max(max((b - a).length_squared(), (c - a).length_squared()), (c - b).length_squared());
    (b - a).cross(c - a).length() > THINNEST * longest_squared
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles, {})", self.triangles().len(), self.hash)?;
        self.scale.map_or(Ok(()), |scale| write!(f, " × {scale}"))
    }
}
