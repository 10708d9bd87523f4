use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_math::primitives::{Capsule3d, Cuboid, Cylinder, Sphere};
use bevy_mesh::{Mesh, MeshAccessError, PrimitiveTopology};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use serde::{Deserialize, Serialize};
use surefoot::{DecomposeOptions, Error, Fluid, Result, Shape, limits};

/// A shape on the nearest body, which is the entity's own or an ancestor's. With no body, it is static.
///
/// It is placed and scaled by its `Transform`, as a mesh is. Sizes are those of Bevy's primitives, which convert into
/// a collider, as does any [`Shape`]. A size that is refused is logged when the collider is to enter the world.
#[derive(Component, Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Serialize, Deserialize)]
#[require(Transform)]
pub struct Collider(#[serde(with = "sound_shape")] Result<Shape>);

/// Only a shape that was not refused can be saved.
mod sound_shape {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};
    use surefoot::Shape;

    pub fn serialize<S: Serializer>(shape: &surefoot::Result<Shape>, out: S) -> Result<S::Ok, S::Error> {
        shape.as_ref().map_err(ser::Error::custom)?.serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<surefoot::Result<Shape>, D::Error> {
        Shape::deserialize(input).map(Ok)
    }
}

/// A flat mesh gets a hull that is this share of its width thick.
const SHEET: f64 = 1e-3;

impl Collider {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self(Shape::sphere(radius.into()))
    }

    /// A box, by its whole lengths.
    pub fn cuboid(x_length: f32, y_length: f32, z_length: f32) -> Self {
        Self(Shape::cuboid(Vec3::new(x_length, y_length, z_length) / 2.0))
    }

    /// A capsule along y. Its `length` leaves out the two caps.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self(Shape::capsule(f64::from(length) / 2.0, radius.into()))
    }

    /// A cylinder along y.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self(Shape::cylinder(f64::from(height) / 2.0, radius.into()))
    }

    /// The convex hull of some points.
    pub fn convex_hull(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self(Shape::hull(points))
    }

    /// Triangles, for a static or a kinematic body.
    pub fn trimesh(
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        Self(Shape::mesh(vertices, triangles))
    }

    /// The convex hull of a mesh, or a thin one around it if it is flat. For one that may not be loaded yet, use [`MeshCollider`].
    pub fn convex_hull_from_mesh(mesh: &Mesh) -> Self {
        Self(positions(mesh).and_then(|points| {
            Shape::hull(points.iter().copied()).or_else(|error| sheet(points).ok_or(error))
        }))
    }

    /// The triangles of a mesh. For one that may not be loaded yet, use [`MeshCollider`].
    pub fn trimesh_from_mesh(mesh: &Mesh) -> Self {
        Self(positions(mesh).and_then(|points| Shape::mesh(points.iter().copied(), triangles(mesh, points)?)))
    }

    /// A few hulls in place of these triangles, which keep their hollows. Spawn each as a child of a dynamic body.
    ///
    /// It is a tool for baking: see [`Shape::decompose`].
    pub fn decompose(&self, options: DecomposeOptions) -> Result<Vec<Self>> {
        Ok(self.shape()?.decompose(options)?.into_iter().map(Self::from).collect())
    }

    /// Its shape before any scaling, or why there is none.
    pub fn shape(&self) -> Result<&Shape> {
        self.0.as_ref().map_err(Error::clone)
    }
}

fn sheet(points: &[[f32; 3]]) -> Option<Shape> {
    let points = points.iter().copied().map(surefoot::Vec3::from);
    let first = points.clone().next()?;
    let longest = |vector: &dyn Fn(surefoot::Vec3) -> surefoot::Vec3| {
        points.clone().map(|it| vector(it - first)).max_by(|a, b| a.length().total_cmp(&b.length()))
    };
    let across = longest(&|it| it)?;
    let side = longest(&|it| it.cross(across))?.try_normalize()? * (0.5 * SHEET * across.length());
    Shape::hull(points.clone().flat_map(|it| [it - side, it + side])).ok()
}

fn positions(mesh: &Mesh) -> Result<&[[f32; 3]]> {
    let problem = match mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map(|values| values.as_float3()) {
        Ok(Some(positions)) => return Ok(positions),
        Err(MeshAccessError::ExtractedToRenderWorld) => {
            "is kept only for rendering; add MAIN_WORLD to its asset_usage"
        }
        _ => "has no positions",
    };
    Err(Error::invalid("mesh", problem))
}

fn triangles(mesh: &Mesh, positions: &[[f32; 3]]) -> Result<Vec<[u32; 3]>> {
    let stride = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => 3,
        PrimitiveTopology::TriangleStrip => 1,
        other => {
            return Err(Error::invalid("mesh", format_args!("is a {other:?}, but must be of triangles")));
        }
    };
    let corners: Vec<u32> = match mesh.try_indices() {
        Ok(indices) => indices.iter().map(|index| index as u32).collect(),
        Err(_) => (0..positions.len() as u32).collect(),
    };
    // The engine's triangles are solid from both sides, so a strip's winding does not matter.
    let triangles = corners.windows(3).step_by(stride).map(|corners| [corners[0], corners[1], corners[2]]);
    Ok(triangles.take(limits::MAX_TRIANGLES + 1).collect())
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self(Ok(shape))
    }
}

impl From<Sphere> for Collider {
    fn from(sphere: Sphere) -> Self {
        Self::sphere(sphere.radius)
    }
}

impl From<Cuboid> for Collider {
    fn from(cuboid: Cuboid) -> Self {
        Self(Shape::cuboid(cuboid.half_size))
    }
}

impl From<Capsule3d> for Collider {
    fn from(capsule: Capsule3d) -> Self {
        Self::capsule(capsule.radius, 2.0 * capsule.half_length)
    }
}

impl From<Cylinder> for Collider {
    fn from(cylinder: Cylinder) -> Self {
        Self::cylinder(cylinder.radius, 2.0 * cylinder.half_height)
    }
}

/// Makes a collider of each `Mesh3d` on this entity and its descendants, unless that has a [`Collider`].
///
/// Each enters the world once its mesh is loaded, and follows changes to it. Put this on the root of a glTF scene,
/// and the components of a surface beside it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[non_exhaustive]
pub enum MeshCollider {
    /// The mesh's triangles, for a static or a kinematic body.
    #[default]
    Trimesh,
    /// The mesh's convex hull, for any body.
    ConvexHull,
}

/// Beside a [`MeshCollider`], has the names in its scene make hulls and stand-ins, as [`surefoot::CollisionName`] tells.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(MeshCollider)]
pub struct CollisionNames;

/// A surface's friction, which is 0.6 without this. A pair takes the geometric mean of its two.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone)]
pub struct Friction(pub f32);

/// The share of its speed that a bounce keeps, which is 0 without this. A pair takes the larger.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct Restitution(pub f32);

/// How hard a surface opposes rolling, which is 0 without this and about 0.1 on grass. A pair takes the larger.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct RollingResistance(pub f32);

/// Makes a box a body of water, whose own +y face is the surface. It reports as a [`Sensor`] does.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Default, Clone, Serialize, Deserialize)]
pub struct Water(pub Fluid);

/// In kilograms a cubic metre, and 1000 without this.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone)]
pub struct ColliderDensity(pub f32);

/// How fast a surface runs, as on a conveyor belt, in its body's frame.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct SurfaceVelocity(pub Vec3);

/// Two things collide when each one's `layers` meets the other's `mask`. On a character, it overrides the settings.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct CollisionLayers {
    /// The layers that it is on, one to a bit. 1 by default.
    pub layers: u64,
    /// The layers that it collides with, all by default.
    pub mask: u64,
}

impl CollisionLayers {
    /// On `layers`, and colliding with `mask`.
    pub const fn new(layers: u64, mask: u64) -> Self {
        Self { layers, mask }
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::new(1, u64::MAX)
    }
}

/// Has a collider block nothing, and report [`SensorEnter`](crate::SensorEnter) and [`SensorExit`](crate::SensorExit).
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct Sensor;

/// Has a collider block only what comes down onto it, along its body's +y.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct OneWay;
