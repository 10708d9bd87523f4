//! Shapes, colliders, queries and the mover toolkit. It needs no solver.
//!
//! ```
//! use surefoot_collision::{ColliderDef, Colliders, Filter, Owner, Shape};
//!
//! let mut level = Colliders::default();
//! let floor = level.insert(Owner::default(), ColliderDef::new(Shape::cuboid([50.0, 0.5, 50.0])?))?;
//!
//! let hit = level.cast_ray([0.0, 2.5, 0.0], [0.0, -4.0, 0.0], Filter::default())?.expect("floor below");
//! assert_eq!((hit.collider, hit.distance), (floor, 2.0));
//! # Ok::<(), surefoot_core::Error>(())
//! ```

mod collider;
mod colliders;
#[allow(missing_docs, reason = "reached only through `internal`")]
mod convex;
mod filter;
mod fluid;
#[allow(missing_docs, reason = "reached only through `internal`")]
mod manifold;
#[allow(missing_docs, reason = "reached only through `internal`")]
mod mass;
mod mover;
mod names;
mod parry;
mod query;
mod scenery;
mod shape;
mod tree;
mod wide_tree;

pub use collider::{Collider, ColliderDef, Material, Mobility, Owner};
pub use colliders::Colliders;
pub use filter::Filter;
pub use fluid::{Fluid, FluidSample};
pub use mover::{Mover, MoverPlane, MoverSolution, Plane, clip_mover_velocity, solve_mover};
pub use names::CollisionName;
pub use query::{Hit, Overlap};
pub use shape::{
    CHUNK_SIZE, DecomposeOptions, HeightField, Hull, Mesh, Part, Shape, ShapeKind, Voxel, VoxelChunk,
    VoxelEdit, VoxelGrid,
};
pub use surefoot_core::{BodyId, ColliderId, Error, ErrorKind, Result};
pub use surefoot_math::{Aabb, Pose, Quat, Vec3};

/// For Surefoot's own crates. Nothing here is stable.
#[doc(hidden)]
pub mod internal {
    pub use crate::colliders::Group;
    pub use crate::convex::{Convex, Frame, Primitive, Proximity};
    pub use crate::manifold::{Gap, Manifold, ManifoldPoint};
    pub use crate::mass::MassProperties;
    pub use crate::mover::neighborhood::{Neighborhood, Piece, Source, Touch, Touches};
    pub use crate::mover::planes::{holding_normal, least_slack, nearest_clear};
    pub use crate::mover::shape::{Core, Segment, Solid};
    pub use crate::mover::sweep::{Probe, SweepHit};
    pub use crate::mover::tolerances::Tolerances;
    pub use crate::mover::workspace::{MoverWorkspace, WorkspacePool};
    pub use crate::shape::{Ball, Corridor, Padded, Region};
}
