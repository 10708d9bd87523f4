//! Shapes in hashes and files. They are stored as they were described, and checked again as they are rebuilt.

use std::sync::Arc;

use surefoot_core::{Diff, Malformed, Reader, State, Writer, hash};
use surefoot_math::Vec3;

use super::{HeightField, Hull, Mesh, Shape, ShapeKind, VoxelGrid, scale};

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
    #[state(tag = 8)]
    ScaledHull { scale: Vec3 },
    #[state(tag = 9)]
    ScaledMesh { scale: Vec3 },
}

impl Shape {
    fn header(&self) -> Header {
        match self.0 {
            ShapeKind::Sphere { radius } => Header::Sphere { radius },
            ShapeKind::Capsule { radius, half_height } => Header::Capsule { radius, half_height },
            ShapeKind::Cuboid { half_extents } => Header::Cuboid { half_extents },
            ShapeKind::Cylinder { radius, half_height } => Header::Cylinder { radius, half_height },
            ShapeKind::Hull(ref hull) if hull.scale() == scale::ONE => Header::Hull,
            ShapeKind::Hull(ref hull) => Header::ScaledHull { scale: hull.scale() },
            ShapeKind::Mesh(ref mesh) if mesh.scale() == scale::ONE => Header::Mesh,
            ShapeKind::Mesh(ref mesh) => Header::ScaledMesh { scale: mesh.scale() },
            ShapeKind::HeightField(_) => Header::HeightField,
            ShapeKind::Voxels(_) => Header::Voxels,
        }
    }

    fn read_hull(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(Self(ShapeKind::Hull(input.block(|block| Hull::read_content(block).map(Arc::new))?)))
    }

    fn read_mesh(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok(Self(ShapeKind::Mesh(input.block(|block| Mesh::read_content(block).map(Arc::new))?)))
    }

    fn at_stored_scale(self, scale: Vec3) -> Result<Self, Malformed> {
        // It would be written back as another kind.
        Malformed::unless(scale != scale::ONE, "a scaled shape has a scale of 1")?;
        Ok(self.scaled(scale)?)
    }
}

impl State for Shape {
    fn write(&self, out: &mut Writer) {
        self.header().write(out);
        match &self.0 {
            ShapeKind::Hull(hull) => {
                out.built_block(hull.hash, |out| hull.write_content(out), || hull.at_scale(scale::ONE).ok())
            }
            ShapeKind::Mesh(mesh) => {
                let unscaled = || match mesh.scale() == scale::ONE {
                    true => Some(mesh.clone()),
                    false => mesh.at_scale(scale::ONE).ok().map(Arc::new),
                };
                out.built_block(mesh.hash, |out| mesh.write_content(out), unscaled);
            }
            ShapeKind::HeightField(field) => {
                out.built_block(field.hash, |out| field.write_content(out), || Some(field.clone()))
            }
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
            Header::Hull => Self::read_hull(input)?,
            Header::Mesh => Self::read_mesh(input)?,
            Header::ScaledHull { scale } => Self::read_hull(input)?.at_stored_scale(scale)?,
            Header::ScaledMesh { scale } => Self::read_mesh(input)?.at_stored_scale(scale)?,
            Header::HeightField => Self(ShapeKind::HeightField(
                input.block(|block| HeightField::read_content(block).map(Arc::new))?,
            )),
            Header::Voxels => Self::voxels(VoxelGrid::read(input)?),
        })
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        match (&self.0, &other.0) {
            (ShapeKind::Hull(a), ShapeKind::Hull(b)) => {
                diff.field("hull", &a.hash, &b.hash);
                diff.field("scale", &a.scale(), &b.scale());
            }
            (ShapeKind::Mesh(a), ShapeKind::Mesh(b)) => {
                diff.field("mesh", &a.hash, &b.hash);
                diff.field("scale", &a.scale(), &b.scale());
            }
            (ShapeKind::HeightField(a), ShapeKind::HeightField(b)) => diff.field("heights", &a.hash, &b.hash),
            (ShapeKind::Voxels(a), ShapeKind::Voxels(b)) => a.as_ref().diff(b, diff),
            _ => self.header().diff(&other.header(), diff),
        }
    }
}

/// Shapes are equal when their content is.
impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        use ShapeKind::{Capsule, Cuboid, Sphere};
        // The commonest are quicker to compare than to hash.
        match (self.kind(), other.kind()) {
            (Sphere { radius: a }, Sphere { radius: b }) => a == b,
            (Cuboid { half_extents: a }, Cuboid { half_extents: b }) => a == b,
            (Capsule { radius: a, half_height: b }, Capsule { radius: c, half_height: d }) => {
                (a, b) == (c, d)
            }
            _ => hash(self) == hash(other),
        }
    }
}
