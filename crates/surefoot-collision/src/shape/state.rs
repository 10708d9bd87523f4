//! Shapes in hashes and files. They are stored as they were described, and checked again as they are rebuilt.

use std::sync::Arc;

use surefoot_core::{Diff, Malformed, Reader, State, Writer, hash};
use surefoot_math::Vec3;

use super::{HeightField, Hull, Mesh, Shape, ShapeKind, VoxelGrid};

#[derive(State)]
enum Header {
    #[state(tag = 0)]
    Sphere { radius: f64 },
    #[state(tag = 1)]
    Capsule { radius: f64, half_height: f64 },
    #[state(tag = 2)]
    Cuboid { half_extents: Vec3 },
    #[state(tag = 3)]
    Cylinder { radius: f64, half_height: f64 },
    #[state(tag = 4)]
    Hull,
    #[state(tag = 5)]
    Mesh,
    #[state(tag = 6)]
    HeightField,
    #[state(tag = 7)]
    Voxels,
}

impl Shape {
    fn header(&self) -> Header {
        match self.0 {
            ShapeKind::Sphere { radius } => Header::Sphere { radius },
            ShapeKind::Capsule { radius, half_height } => Header::Capsule { radius, half_height },
            ShapeKind::Cuboid { half_extents } => Header::Cuboid { half_extents },
            ShapeKind::Cylinder { radius, half_height } => Header::Cylinder { radius, half_height },
            ShapeKind::Hull(_) => Header::Hull,
            ShapeKind::Mesh(_) => Header::Mesh,
            ShapeKind::HeightField(_) => Header::HeightField,
            ShapeKind::Voxels(_) => Header::Voxels,
        }
    }
}

impl State for Shape {
    fn write(&self, out: &mut Writer) {
        self.header().write(out);
        match &self.0 {
            ShapeKind::Hull(hull) => out.block(hull.hash, |out| hull.write_content(out)),
            ShapeKind::Mesh(mesh) => out.block(mesh.hash, |out| mesh.write_content(out)),
            ShapeKind::HeightField(field) => out.block(field.hash, |out| field.write_content(out)),
            ShapeKind::Voxels(grid) => grid.as_ref().write(out),
            _ => {}
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(match Header::read(input)? {
            Header::Sphere { radius } => Self::sphere(radius)?,
            Header::Capsule { radius, half_height } => Self::capsule(half_height, radius)?,
            Header::Cuboid { half_extents } => Self::cuboid(half_extents)?,
            Header::Cylinder { radius, half_height } => Self::cylinder(half_height, radius)?,
            Header::Hull => {
                Self(ShapeKind::Hull(input.block(|block| Hull::read_content(block).map(Arc::new))?))
            }
            Header::Mesh => {
                Self(ShapeKind::Mesh(input.block(|block| Mesh::read_content(block).map(Arc::new))?))
            }
            Header::HeightField => Self(ShapeKind::HeightField(
                input.block(|block| HeightField::read_content(block).map(Arc::new))?,
            )),
            Header::Voxels => Self::voxels(VoxelGrid::read(input)?),
        })
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        match (&self.0, &other.0) {
            (ShapeKind::Hull(a), ShapeKind::Hull(b)) => diff.field("hull", &a.hash, &b.hash),
            (ShapeKind::Mesh(a), ShapeKind::Mesh(b)) => diff.field("mesh", &a.hash, &b.hash),
            (ShapeKind::HeightField(a), ShapeKind::HeightField(b)) => diff.field("heights", &a.hash, &b.hash),
            (ShapeKind::Voxels(a), ShapeKind::Voxels(b)) => a.as_ref().diff(b, diff),
            _ => self.header().diff(&other.header(), diff),
        }
    }
}

/// Shapes are equal when their content is.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        hash(self) == hash(other)
    }
}
