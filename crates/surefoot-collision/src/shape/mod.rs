//! Immutable geometry, built once and shared.

mod cell_range;
mod chunk_cells;
mod chunk_tree;
mod corner_lanes;
mod decompose;
mod described;
mod height_field;
mod height_pyramid;
mod hull;
mod hull_faces;
mod mesh;
mod quickhull;
mod region;
pub(crate) mod scale;
mod state;
mod voxel_chunk;
mod voxel_grid;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use decompose::DecomposeOptions;
pub use height_field::HeightField;
pub use hull::Hull;
pub(crate) use hull_faces::Edge;
pub use mesh::Mesh;
pub use region::{Ball, Corridor, Padded, Region};
use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Result, State, limits};
use surefoot_math::{Aabb, Vec3};
pub use voxel_chunk::{CHUNK_SIZE, Voxel, VoxelChunk};
pub use voxel_grid::{VoxelEdit, VoxelGrid};

use crate::convex::Primitive;

/// Checked geometry. A clone is cheap, and shares the original's memory.
///
/// Meshes, height fields and voxel grids go on static and kinematic bodies, the rest on any. To make a mesh
/// dynamic, [`decompose`](Self::decompose) it.
#[derive(Clone, Debug)]
pub struct Shape(ShapeKind);

/// What a [`Shape`] is. Capsules and cylinders lie along y.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ShapeKind {
    /// A ball around the origin.
    #[non_exhaustive]
    Sphere {
        /// In metres.
        radius: f64,
    },
    /// A segment grown by a radius.
    #[non_exhaustive]
    Capsule {
        /// In metres.
        radius: f64,
        /// Half the length of the core segment.
        half_height: f64,
    },
    /// A box around the origin.
    #[non_exhaustive]
    Cuboid {
        /// Half the size along each axis.
        half_extents: Vec3,
    },
    /// A cylinder around the origin.
    #[non_exhaustive]
    Cylinder {
        /// In metres.
        radius: f64,
        /// Half the distance between the caps.
        half_height: f64,
    },
    /// A convex hull.
    Hull(Arc<Hull>),
    /// Triangles, solid from both sides.
    Mesh(Arc<Mesh>),
    /// A grid of heights.
    HeightField(Arc<HeightField>),
    /// A sparse grid of cubes.
    Voxels(Arc<VoxelGrid>),
}

/// Which convex part of a shape was met.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, State,
)]
#[non_exhaustive]
pub enum Part {
    /// All of a convex shape.
    #[default]
    #[state(tag = 0)]
    Whole,
    /// A triangle of a mesh, by the caller's numbering.
    #[state(tag = 1)]
    Triangle(u32),
    /// A height field's cell, as its indices along x and z, and which of its two triangles, 0 or 1.
    #[state(tag = 2)]
    Cell([u32; 2], u8),
    /// A voxel, by its coordinates.
    #[state(tag = 3)]
    Voxel([i32; 3]),
}

fn size(field: &'static str, value: f64) -> Result<f64> {
    check::within(
        field,
        check::positive(field, value, f64::MAX)?,
        limits::MIN_SHAPE_SIZE,
        limits::MAX_SHAPE_SIZE,
    )
}

impl Shape {
    /// A ball.
    pub fn sphere(radius: f64) -> Result<Self> {
        Ok(Self(ShapeKind::Sphere { radius: size("radius", radius)? }))
    }

    /// A capsule along y. `half_height` is half of its core segment, and may be zero.
    pub fn capsule(half_height: f64, radius: f64) -> Result<Self> {
        // A character's capsule may be thinner than other shapes.
        let radius = check::positive("radius", radius, limits::MAX_SHAPE_SIZE)?;
        let half_height = check::non_negative("half_height", half_height, limits::MAX_SHAPE_SIZE)?;
        Ok(Self(ShapeKind::Capsule { radius, half_height }))
    }

    /// A box.
    pub fn cuboid(half_extents: impl Into<Vec3>) -> Result<Self> {
        let half_extents = half_extents.into();
        for half_extent in half_extents.to_array() {
            size("half_extents", half_extent)?;
        }
        Ok(Self(ShapeKind::Cuboid { half_extents }))
    }

    /// A cylinder along y.
    pub fn cylinder(half_height: f64, radius: f64) -> Result<Self> {
        Ok(Self(ShapeKind::Cylinder {
            radius: size("radius", radius)?,
            half_height: size("half_height", half_height)?,
        }))
    }

    /// The convex hull of some points, which must not all lie in one plane.
    pub fn hull(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self> {
        let points: Vec<Vec3> =
            points.into_iter().take(limits::MAX_HULL_POINTS + 1).map(Into::into).collect();
        Ok(Self(ShapeKind::Hull(Arc::new(Hull::around(&points)?))))
    }

    /// A triangle mesh, solid from both sides. Triangles without area are skipped and counted.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl Into<Vec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self> {
        Self::mesh_with_materials(vertices, triangles, [])
    }

    /// A mesh with a material index for each triangle.
    pub fn mesh_with_materials(
        vertices: impl IntoIterator<Item = impl Into<Vec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
        materials: impl IntoIterator<Item = u16>,
    ) -> Result<Self> {
        let mesh =
            Mesh::new(bounded(vertices.into_iter().map(Into::into)), bounded(triangles), bounded(materials))?;
        Ok(Self(ShapeKind::Mesh(Arc::new(mesh))))
    }

    /// A height field in rows of `columns` heights. Height `i` of row `k` is y at x = `i·cell_size`,
    /// z = `k·cell_size`. Like a mesh, it is a surface with nothing under it.
    pub fn height_field(
        cell_size: f64,
        columns: usize,
        heights: impl IntoIterator<Item = f64>,
    ) -> Result<Self> {
        Self::height_field_with_materials(cell_size, columns, heights, [])
    }

    /// A height field with a material index for each cell, in rows of `columns - 1`.
    pub fn height_field_with_materials(
        cell_size: f64,
        columns: usize,
        heights: impl IntoIterator<Item = f64>,
        materials: impl IntoIterator<Item = u16>,
    ) -> Result<Self> {
        let field = HeightField::new(cell_size, columns, bounded(heights), bounded(materials))?;
        Ok(Self(ShapeKind::HeightField(Arc::new(field))))
    }

    /// A grid of voxels. Each collider that has it can be edited on its own afterwards.
    pub fn voxels(grid: VoxelGrid) -> Self {
        Self(ShapeKind::Voxels(Arc::new(grid)))
    }

    /// What the shape is, with its measures or its data.
    #[inline]
    pub fn kind(&self) -> &ShapeKind {
        &self.0
    }

    /// Whether the shape is convex, and so can go on a dynamic body or be cast.
    pub fn is_convex(&self) -> bool {
        self.primitive().is_some()
    }

    /// A box that holds the shape, in its own frame.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let around = |half_extents: Vec3| Aabb::new(-half_extents, half_extents);
        match &self.0 {
            &ShapeKind::Sphere { radius } => around(Vec3::splat(radius)),
            &ShapeKind::Capsule { radius, half_height } => {
                around(Vec3::new(radius, radius + half_height, radius))
            }
            &ShapeKind::Cuboid { half_extents } => around(half_extents),
            &ShapeKind::Cylinder { radius, half_height } => around(Vec3::new(radius, half_height, radius)),
            ShapeKind::Hull(hull) => hull.bounds,
            ShapeKind::Mesh(mesh) => mesh.bounds,
            ShapeKind::HeightField(field) => field.bounds,
            ShapeKind::Voxels(grid) => grid.bounds(),
        }
    }

    /// No point is further than this from the middle of its bounds.
    #[doc(hidden)]
    #[inline]
    pub fn radius(&self) -> f64 {
        match &self.0 {
            &ShapeKind::Sphere { radius } => radius,
            &ShapeKind::Capsule { radius, half_height } => radius + half_height,
            &ShapeKind::Cylinder { radius, half_height } => {
                (radius * radius + half_height * half_height).sqrt()
            }
            ShapeKind::Hull(hull) => hull.radius,
            _ => self.bounds().half_extents().length(),
        }
    }

    /// The shape as one convex part, if it is one.
    #[doc(hidden)]
    #[inline]
    pub fn primitive(&self) -> Option<Primitive<'_>> {
        Some(match &self.0 {
            &ShapeKind::Sphere { radius } => Primitive::Sphere { radius },
            &ShapeKind::Capsule { radius, half_height } => Primitive::Capsule { radius, half_height },
            &ShapeKind::Cuboid { half_extents } => Primitive::Cuboid { center: Vec3::ZERO, half_extents },
            &ShapeKind::Cylinder { radius, half_height } => Primitive::Cylinder { radius, half_height },
            ShapeKind::Hull(hull) => Primitive::Hull(hull),
            ShapeKind::Mesh(_) | ShapeKind::HeightField(_) | ShapeKind::Voxels(_) => return None,
        })
    }

    /// Visits each convex part that `region` may reach, in the shape's frame and in no fixed order.
    /// A convex shape is always visited, and has no material index of its own.
    #[doc(hidden)]
    #[inline]
    pub fn for_each_part<'a>(
        &'a self,
        region: &impl Region,
        mut visit: impl FnMut(Part, Option<u16>, Primitive<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match &self.0 {
            ShapeKind::Mesh(mesh) => mesh.for_each_triangle(region, |index, corners| {
                visit(Part::Triangle(index), Some(mesh.material(index)), Primitive::Triangle(corners))
            }),
            ShapeKind::HeightField(field) => field.for_each_part(region, &mut visit),
            ShapeKind::Voxels(grid) => grid.for_each_part(region, &mut visit),
            _ => self.primitive().map_or(ControlFlow::Continue(()), |whole| visit(Part::Whole, None, whole)),
        }
    }

    pub(crate) fn voxels_mut(&mut self) -> Option<&mut VoxelGrid> {
        match &mut self.0 {
            ShapeKind::Voxels(grid) => Some(Arc::make_mut(grid)),
            _ => None,
        }
    }

    /// Becomes a sphere, if it shares any memory.
    pub(crate) fn drop_geometry(&mut self) {
        if let ShapeKind::Hull(_) | ShapeKind::Mesh(_) | ShapeKind::HeightField(_) | ShapeKind::Voxels(_) =
            self.0
        {
            self.0 = ShapeKind::Sphere { radius: 1.0 };
        }
    }
}

/// Collects just enough to tell that a list is past the limit.
fn bounded<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().take(limits::MAX_TRIANGLES + 1).collect()
}

/// A list of material indices is empty, or has one for each of `count` parts.
fn check_materials(materials: &[u16], count: usize, parts: &str) -> Result<()> {
    if materials.is_empty() || materials.len() == count {
        return Ok(());
    }
    let problem = format!("has {} entries, but there are {count} {parts}", materials.len());
    Err(surefoot_core::Error::invalid("materials", problem))
}
