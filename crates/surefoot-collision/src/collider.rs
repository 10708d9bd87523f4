//! A shape in a place, and what it is made of.

use serde::{Deserialize, Serialize};
use surefoot_core::internal::{CloneFields, Scrub, check};
use surefoot_core::{BodyId, Result, State, limits};
use surefoot_math::{Aabb, Pose, Quat, Vec3, max};

use crate::{Fluid, Shape, ShapeKind};

/// How a surface behaves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Material {
    /// Coulomb friction, 0.6 by default. A pair takes the geometric mean of its two.
    pub friction: f64,
    /// The share of its speed that a bounce keeps, from 0, the default, to 1. A pair takes the larger.
    pub restitution: f64,
    /// In kilograms a cubic metre, 1000 by default. At 0 the collider adds no mass.
    pub density: f64,
    /// How fast the surface runs, as on a conveyor belt, in the body's frame.
    #[state(sparse)]
    pub surface_velocity: Vec3,
    /// The material index that hits report on a convex shape. Triangles, cells and voxels have their own.
    pub index: u16,
    /// A torque of up to this × the normal force × the radius opposes the rolling of a sphere, a capsule or a cylinder.
    /// 0 by default, and about 0.1 on grass. A pair takes the larger.
    #[state(since = 2)]
    pub rolling_resistance: f64,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            friction: 0.6,
            restitution: 0.0,
            density: 1000.0,
            surface_velocity: Vec3::ZERO,
            index: 0,
            rolling_resistance: 0.0,
        }
    }
}

impl Material {
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        check::non_negative("friction", self.friction, limits::MAX_FRICTION)?;
        check::non_negative("rolling_resistance", self.rolling_resistance, limits::MAX_FRICTION)?;
        check::share("restitution", self.restitution)?;
        check::non_negative("density", self.density, limits::MAX_DENSITY)?;
        check::vector("surface_velocity", self.surface_velocity, limits::MAX_SPEED).map(drop)
    }
}

/// Describes a collider. A [`Shape`] converts into one with the defaults.
#[derive(CloneFields, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ColliderDef {
    /// Its geometry.
    pub shape: Shape,
    /// Where it sits in its body's frame.
    #[state(sparse)]
    #[serde(default)]
    pub local_pose: Pose,
    /// How its surface behaves.
    #[serde(default)]
    pub material: Material,
    /// The layers that it is on, 1 by default. Two things collide when each one's `layers` meets the other's `mask`.
    #[serde(default = "first_layer")]
    pub layers: u64,
    /// The layers that it collides with, all by default.
    #[serde(default = "every_layer")]
    pub mask: u64,
    /// Whether it only reports overlaps, and blocks nothing.
    #[serde(default)]
    pub sensor: bool,
    /// Whether it blocks only what comes down onto it, along its body's +y.
    #[serde(default)]
    pub one_way: bool,
    /// The host's own number.
    #[serde(default)]
    pub user_data: u64,
    /// A number that no other collider has. It finds this one on any peer, and breaks ties before the id does.
    pub key: Option<u64>,
    /// Makes a box a body of water, and so a sensor too.
    #[state(since = 2)]
    pub fluid: Option<Box<Fluid>>,
    /// Whether it is a soft character's.
    #[doc(hidden)]
    #[state(since = 2)]
    #[serde(default)]
    pub soft: bool,
}

fn first_layer() -> u64 {
    1
}

fn every_layer() -> u64 {
    u64::MAX
}

impl ColliderDef {
    /// A solid collider at its body's origin, with the default material.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            local_pose: Pose::IDENTITY,
            material: Material::default(),
            layers: first_layer(),
            mask: every_layer(),
            sensor: false,
            one_way: false,
            user_data: 0,
            key: None,
            fluid: None,
            soft: false,
        }
    }

    /// Sets where it sits in its body's frame.
    pub fn at(mut self, position: impl Into<Vec3>) -> Self {
        self.local_pose.position = position.into();
        self
    }

    /// Sets how it is turned in its body's frame.
    pub fn with_rotation(mut self, rotation: impl Into<Quat>) -> Self {
        self.local_pose.rotation = rotation.into();
        self
    }

    /// Makes it a body of water. Its shape must be a box.
    #[must_use]
    pub fn with_fluid(self, fluid: Fluid) -> Self {
        Self { fluid: Some(Box::new(fluid)), sensor: true, ..self }
    }

    surefoot_core::setters! {
        with_material => material: Material,
        with_friction => material.friction: f64,
        with_restitution => material.restitution: f64,
        with_density => material.density: f64,
        with_surface_velocity => material.surface_velocity: into Vec3,
        with_material_index => material.index: u16,
        with_rolling_resistance => material.rolling_resistance: f64,
        with_layers => layers: u64,
        with_mask => mask: u64,
        with_sensor => sensor: bool,
        with_one_way => one_way: bool,
        with_user_data => user_data: u64,
        with_key => key: some u64,
    }

    /// This definition with a unit rotation, if every field is sound.
    #[doc(hidden)]
    pub fn checked(mut self) -> Result<Self> {
        check::vector("local_pose.position", self.local_pose.position, limits::MAX_SHAPE_SIZE)?;
        self.local_pose.rotation = check::rotation("local_pose.rotation", self.local_pose.rotation)?;
        self.material.check()?;
        self.fluid.iter().try_for_each(|fluid| fluid.check(&self.shape))?;
        self.sensor |= self.fluid.is_some();
        Ok(self)
    }
}

impl From<Shape> for ColliderDef {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}

/// What moves a collider. When a character is squeezed, static geometry wins over all the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, State)]
#[non_exhaustive]
pub enum Mobility {
    /// Nothing does.
    #[default]
    #[state(tag = 0)]
    Static,
    /// The host does, and it shoves characters.
    #[state(tag = 1)]
    Kinematic,
    /// A solver does, and it does not shove kinematic characters.
    #[state(tag = 2)]
    Dynamic,
    /// It is a kinematic character's own shape.
    #[state(tag = 3)]
    Character,
}

/// The body that a collider belongs to. A `World` fills this in; a host that uses collision alone numbers its
/// own bodies. The default is a static body 0 at the origin.
#[derive(Clone, Copy, Debug, PartialEq, State)]
#[non_exhaustive]
pub struct Owner {
    /// The id that hits report and filters leave out.
    pub body: BodyId,
    /// Where the body is.
    pub pose: Pose,
    /// What moves it.
    pub mobility: Mobility,
    /// The body's key, which breaks ties before the collider's does.
    pub key: Option<u64>,
}

impl Owner {
    /// A body at the origin.
    pub fn new(body: BodyId, mobility: Mobility) -> Self {
        Self { body, pose: Pose::IDENTITY, mobility, key: None }
    }

    surefoot_core::setters! {
        with_pose => pose: Pose,
        with_key => key: some u64,
    }
}

impl Default for Owner {
    fn default() -> Self {
        Self::new(BodyId::from_bits(0), Mobility::Static)
    }
}

/// A collider as it is now.
#[derive(CloneFields, Debug, State)]
pub struct Collider {
    pub(crate) owner: Owner,
    pub(crate) def: ColliderDef,
    pub(crate) enabled: bool,
    #[state(skip)]
    pub(crate) pose: Pose,
    #[state(skip)]
    pub(crate) bounds: Aabb,
    /// Its leaf in the broad phase, while it is enabled.
    #[state(skip)]
    pub(crate) leaf: Option<u32>,
}

impl Collider {
    /// Its shape, material, filter bits and flags.
    #[inline]
    pub fn def(&self) -> &ColliderDef {
        &self.def
    }

    /// Its geometry.
    #[inline]
    pub fn shape(&self) -> &Shape {
        &self.def.shape
    }

    /// The body that it belongs to.
    #[inline]
    pub fn body(&self) -> BodyId {
        self.owner.body
    }

    /// Its body's id, pose, mobility and key.
    #[inline]
    pub fn owner(&self) -> &Owner {
        &self.owner
    }

    /// Where it is in the world.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// A box that holds it in the world.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Whether it collides and is seen by queries.
    #[inline]
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Whether the layers and masks of the two let them collide.
    #[inline]
    pub fn collides_with(&self, other: &Self) -> bool {
        self.def.layers & other.def.mask != 0 && other.def.layers & self.def.mask != 0
    }

    /// Works out the cached pose and bounds.
    #[inline]
    pub(crate) fn place(&mut self) {
        /// What a square root makes of the last bit of 1.
        const ROUNDING: f64 = 3e-8;
        let (body, local) = (self.owner.pose, self.def.local_pose);
        self.pose = if local == Pose::IDENTITY { body } else { body * local };
        self.bounds = match *self.def.shape.kind() {
            ShapeKind::Sphere { radius } => Aabb::around(self.pose.position, Vec3::splat(radius)),
            ShapeKind::Capsule { radius, half_height } => {
                let half = (self.pose.rotation * Vec3::new(0.0, half_height, 0.0)).abs();
                Aabb::around(self.pose.position, half + Vec3::splat(radius))
            }
            ShapeKind::Cylinder { radius, half_height } => {
                let axis = self.pose.rotation * Vec3::Y;
                let rim = (axis * axis).map(|squared| max(1.0 - squared, 0.0).sqrt() + ROUNDING);
                Aabb::around(self.pose.position, axis.abs() * half_height + rim * radius)
            }
            ShapeKind::Hull(ref hull) => {
                let turned = hull.bounds.transformed(self.pose);
                let ball = Aabb::around(turned.center(), Vec3::splat(hull.radius * (1.0 + ROUNDING)));
                Aabb::new(turned.min.max(ball.min), turned.max.min(ball.max))
            }
            _ => self.def.shape.bounds().transformed(self.pose),
        };
    }
}

impl Scrub for Collider {
    fn scrub(&mut self) {
        self.def.shape.drop_geometry();
    }
}
