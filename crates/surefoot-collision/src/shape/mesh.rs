use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy, BvhNode, TraversalAction};
use surefoot_core::internal::check;
use surefoot_core::{ContentHash, Error, Malformed, Reader, Result, State, Writer, limits};
use surefoot_math::{Aabb, Vec3, max};

use super::{Part, Region, check_materials, scale};
use crate::convex::Primitive;
use crate::parry;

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
    /// The triangles that have area. The tree's leaves are places in this list.
    solid: Vec<u32>,
    tree: Bvh,
    bounds: Aabb,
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
        let leaves = solid.iter().map(|&index| Aabb::of_points(corners(index)));
        let bounds = leaves.clone().fold(Aabb::EMPTY, |all, leaf| all.union(&leaf));
        let leaves = leaves.map(|leaf| {
            parry3d_f64::bounding_volume::Aabb::new(parry::vector(leaf.min), parry::vector(leaf.max))
        });
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves.enumerate());

        let source = Arc::new(Source { vertices, triangles, materials, solid, tree, bounds });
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
            bounds: scale::checked_bounds(&self.source.bounds, scale)?,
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

    #[inline]
    fn corners_of(&self, triangle: u32) -> [Vec3; 3] {
        let Source { vertices, triangles, .. } = &*self.source;
        let [a, b, c] = triangles[triangle as usize].map(|corner| vertices[corner as usize]);
        self.scale.map_or([a, b, c], |scale| [a * scale, b * scale, c * scale])
    }

    /// The corners of a triangle that has area in the source, unless the scale leaves it none.
    #[inline]
    fn solid_corners(&self, triangle: u32) -> Option<[Vec3; 3]> {
        Some(self.corners_of(triangle)).filter(|&corners| self.scale.is_none() || has_area(corners))
    }

    pub(super) fn solid_triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.source.solid.iter().filter_map(|&triangle| self.solid_corners(triangle))
    }

    #[inline]
    fn bounds_of(&self, node: &BvhNode) -> Aabb {
        let bounds = Aabb::new(parry::from_vector(node.mins()), parry::from_vector(node.maxs()));
        self.scale.map_or(bounds, |scale| scale::bounds(&bounds, scale))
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

    #[inline]
    pub(super) fn for_each_part<'a, R: Region>(
        &self,
        region: &R,
        visit: &mut impl FnMut(Part, Option<u16>, Primitive<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut visit_leaf = |leaf: u32| {
            let index = self.source.solid[leaf as usize];
            let Some(corners) = self.solid_corners(index) else { return ControlFlow::Continue(()) };
            visit(Part::Triangle(index), Some(self.material(index)), Primitive::Triangle(corners))
        };
        if R::SHRINKS {
            return self.search_nearest_first(region, visit_leaf);
        }
        let mut flow = ControlFlow::Continue(());
        self.source.tree.traverse(|node| {
            if !region.reaches(&self.bounds_of(node)) {
                return TraversalAction::Prune;
            }
            if let Some(leaf) = node.leaf_data() {
                flow = visit_leaf(leaf);
            }
            if flow.is_break() { TraversalAction::EarlyExit } else { TraversalAction::Continue }
        });
        flow
    }

    /// Parry's search for the best leaf goes into the cheaper child first. No leaf is given a cost, which leaves
    /// all pruning, and so all ties, to the region.
    fn search_nearest_first(
        &self,
        region: &impl Region,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        const PRUNED: f64 = f64::MAX;
        let (flow, visit) = (Cell::new(ControlFlow::Continue(())), RefCell::new(visit));
        let node_cost = |node: &BvhNode, _| {
            let bounds = self.bounds_of(node);
            if flow.get().is_continue() && region.reaches(&bounds) {
                region.remoteness(&bounds)
            } else {
                PRUNED
            }
        };
        self.source.tree.find_best(PRUNED, node_cost, |leaf, _| {
            if flow.get().is_continue() {
                flow.set(visit.borrow_mut()(leaf));
            }
            None::<f64>
        });
        flow.get()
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
