//! Shapes through serde. They are written as they were described, and checked again as they are rebuilt.

use std::borrow::Cow;
use std::iter::repeat_n;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use surefoot_core::{Result, limits};
use surefoot_math::Vec3;

use super::chunk_cells::CELLS;
use super::voxel_chunk::all_cells;
use super::{Hull, Shape, ShapeKind, Voxel, VoxelChunk, VoxelGrid, scale};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", deny_unknown_fields)]
enum Described<'a> {
    Sphere {
        radius: f64,
    },
    Capsule {
        half_height: f64,
        radius: f64,
    },
    Cuboid {
        half_extents: Vec3,
    },
    Cylinder {
        half_height: f64,
        radius: f64,
    },
    Hull {
        points: Cow<'a, [Vec3]>,
        scale: Option<Vec3>,
    },
    Mesh {
        vertices: Cow<'a, [Vec3]>,
        triangles: Cow<'a, [[u32; 3]]>,
        #[serde(default)]
        materials: Cow<'a, [u16]>,
        scale: Option<Vec3>,
    },
    HeightField {
        cell_size: f64,
        columns: usize,
        heights: Cow<'a, [f64]>,
        #[serde(default)]
        materials: Cow<'a, [u16]>,
    },
    Voxels {
        cell_size: f64,
        chunks: Vec<([i32; 3], VoxelChunk)>,
    },
}

impl<'a> Described<'a> {
    fn of(shape: &'a Shape) -> Self {
        let given = |scale: Vec3| (scale != scale::ONE).then_some(scale);
        match shape.kind() {
            &ShapeKind::Sphere { radius } => Self::Sphere { radius },
            &ShapeKind::Capsule { half_height, radius } => Self::Capsule { half_height, radius },
            &ShapeKind::Cuboid { half_extents } => Self::Cuboid { half_extents },
            &ShapeKind::Cylinder { half_height, radius } => Self::Cylinder { half_height, radius },
            ShapeKind::Hull(hull) => Self::Hull { points: hull.corners().into(), scale: given(hull.scale()) },
            ShapeKind::Mesh(mesh) => {
                let ((vertices, triangles, materials), scale) = (mesh.lists(), given(mesh.scale()));
                Self::Mesh {
                    vertices: vertices.into(),
                    triangles: triangles.into(),
                    materials: materials.into(),
                    scale,
                }
            }
            ShapeKind::HeightField(field) => Self::HeightField {
                cell_size: field.cell_size(),
                columns: field.columns(),
                heights: field.heights().into(),
                materials: field.materials.as_slice().into(),
            },
            ShapeKind::Voxels(grid) => Self::Voxels {
                cell_size: grid.cell_size(),
                chunks: grid.chunks().map(|(place, chunk)| (place, chunk.clone())).collect(),
            },
        }
    }

    fn build(self) -> Result<Shape> {
        let scaled =
            |shape: Shape, scale: Option<Vec3>| scale.map_or(Ok(shape.clone()), |it| shape.scaled(it));
        match self {
            Self::Sphere { radius } => Shape::sphere(radius),
            Self::Capsule { half_height, radius } => Shape::capsule(half_height, radius),
            Self::Cuboid { half_extents } => Shape::cuboid(half_extents),
            Self::Cylinder { half_height, radius } => Shape::cylinder(half_height, radius),
            // A hull of a hull's corners may drop one, and would then have another hash.
            Self::Hull { points, scale } if points.len() <= limits::MAX_HULL_VERTICES => {
                scaled(Shape(ShapeKind::Hull(Hull::from_corners(points.into_owned())?.into())), scale)
            }
            Self::Hull { points, scale } => scaled(Shape::hull(points.into_owned())?, scale),
            Self::Mesh { vertices, triangles, materials, scale } => scaled(
                Shape::mesh_with_materials(
                    vertices.into_owned(),
                    triangles.into_owned(),
                    materials.into_owned(),
                )?,
                scale,
            ),
            Self::HeightField { cell_size, columns, heights, materials } => {
                Shape::height_field_with_materials(
                    cell_size,
                    columns,
                    heights.into_owned(),
                    materials.into_owned(),
                )
            }
            Self::Voxels { cell_size, chunks } => {
                let mut grid = VoxelGrid::new(cell_size)?;
                for (place, chunk) in chunks {
                    grid.put_chunk(place, chunk)?;
                }
                Ok(Shape::voxels(grid))
            }
        }
    }
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Described::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Described::deserialize(deserializer)?.build().map_err(D::Error::custom)
    }
}

/// As runs of equal cells, x fastest. A run is short, so that a few bytes cannot ask for much work.
impl Serialize for VoxelChunk {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut runs: Vec<(u8, Voxel)> = Vec::new();
        for voxel in all_cells().map(|cell| self.get(cell)) {
            match runs.last_mut() {
                Some((count, last)) if *last == voxel && *count < u8::MAX => *count += 1,
                _ => runs.push((1, voxel)),
            }
        }
        runs.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for VoxelChunk {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let runs = Vec::<(u8, Voxel)>::deserialize(deserializer)?;
        let count: u64 = runs.iter().map(|run| u64::from(run.0)).sum();
        if count != CELLS as u64 {
            return Err(D::Error::custom(format_args!("a voxel chunk has {count} cells, but needs {CELLS}")));
        }
        let mut cells = runs.into_iter().flat_map(|(count, voxel)| repeat_n(voxel, count.into()));
        Ok(Self::from_fn(|_| cells.next().unwrap_or_default()))
    }
}
