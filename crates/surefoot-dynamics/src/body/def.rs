use std::ops::BitOr;

use serde::{Deserialize, Serialize};
use surefoot_collision::{ColliderDef, Mobility, Shape};
use surefoot_core::internal::check;
use surefoot_core::{Error, Result, State, limits};
use surefoot_math::{Pose, Quat, Vec3};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, State)]
#[non_exhaustive]
pub enum BodyType {
    /// Nothing does, short of a teleport.
    #[default]
    #[state(tag = 0)]
    Static,
    /// Its velocity or its target does, and nothing can stop it.
    #[state(tag = 1)]
    Kinematic,
    /// Gravity, forces, contacts and constraints do.
    #[state(tag = 2)]
    Dynamic,
}

impl BodyType {
    pub(crate) fn mobility(self) -> Mobility {
        match self {
            Self::Static => Mobility::Static,
            Self::Kinematic => Mobility::Kinematic,
            Self::Dynamic => Mobility::Dynamic,
        }
    }

    /// Only a convex shape has an inside, and so a mass.
    pub(crate) fn check_shape(self, shape: &Shape) -> Result<()> {
        if self == Self::Dynamic && !shape.is_convex() {
            return Err(Error::invalid("shape", "is not convex, so it cannot be on a dynamic body"));
        }
        Ok(())
    }
}

/// The world axes along and about which a dynamic body cannot move, or the axes that a general joint holds. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, State)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Locks {
    /// Along x, y and z.
    pub translation: [bool; 3],
    /// About x, y and z.
    pub rotation: [bool; 3],
}

impl Locks {
    /// Free to move in every way.
    pub const NONE: Self = Self::new([false; 3], [false; 3]);
    /// No movement along x.
    pub const TRANSLATION_X: Self = Self::new([true, false, false], [false; 3]);
    /// No movement along y.
    pub const TRANSLATION_Y: Self = Self::new([false, true, false], [false; 3]);
    /// No movement along z.
    pub const TRANSLATION_Z: Self = Self::new([false, false, true], [false; 3]);
    /// It only turns.
    pub const TRANSLATION: Self = Self::new([true; 3], [false; 3]);
    /// No turning about x.
    pub const ROTATION_X: Self = Self::new([false; 3], [true, false, false]);
    /// No turning about y.
    pub const ROTATION_Y: Self = Self::new([false; 3], [false, true, false]);
    /// No turning about z.
    pub const ROTATION_Z: Self = Self::new([false; 3], [false, false, true]);
    /// It never turns.
    pub const ROTATION: Self = Self::new([false; 3], [true; 3]);
    /// It does not move at all.
    pub const ALL: Self = Self::new([true; 3], [true; 3]);

    /// Locks along and about x, y and z.
    pub const fn new(translation: [bool; 3], rotation: [bool; 3]) -> Self {
        Self { translation, rotation }
    }
}

impl BitOr for Locks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let either = |a: [bool; 3], b: [bool; 3]| [a[0] | b[0], a[1] | b[1], a[2] | b[2]];
        Self::new(either(self.translation, other.translation), either(self.rotation, other.rotation))
    }
}

/// Describes a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BodyDef {
    /// What moves it.
    pub body_type: BodyType,
    /// Where its origin is, and how it is turned.
    pub pose: Pose,
    /// Of its centre of mass, in metres a second. A static body has none.
    pub velocity: Vec3,
    /// In radians a second, about the world's axes.
    pub angular_velocity: Vec3,
    /// In kilograms. By default it follows from the colliders' densities, or is 1 if they give none.
    pub mass: Option<f64>,
    /// The rate at which its velocity dies away, per second. 0 by default.
    pub linear_damping: f64,
    /// The rate at which its spin dies away, per second. 0 by default, at which a ball rolls for ever.
    pub angular_damping: f64,
    /// A factor on gravity, 1 by default.
    pub gravity_scale: f64,
    /// The ways in which it cannot move, none by default.
    pub locks: Locks,
    /// Whether it may fall asleep at rest, as by default. If not, it keeps all that it touches awake.
    pub can_sleep: bool,
    /// Whether it is simulated and seen, as by default.
    pub enabled: bool,
    /// The host's own number.
    pub user_data: u64,
    /// A number that no other body has, which finds this one on any peer.
    pub key: Option<u64>,
    /// Its shapes.
    pub colliders: Vec<ColliderDef>,
    /// In its own frame, in place of the one that follows from its colliders. The inertia about it stays as they give it.
    #[state(since = 2)]
    pub center_of_mass: Option<Vec3>,
}

impl BodyDef {
    /// A body at the origin, at rest, with no colliders.
    pub fn new(body_type: BodyType) -> Self {
        Self {
            body_type,
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            mass: None,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            locks: Locks::NONE,
            can_sleep: true,
            enabled: true,
            user_data: 0,
            key: None,
            colliders: Vec::new(),
            center_of_mass: None,
        }
    }

    /// A static body.
    pub fn fixed() -> Self {
        Self::new(BodyType::Static)
    }

    /// A kinematic body.
    pub fn kinematic() -> Self {
        Self::new(BodyType::Kinematic)
    }

    /// A dynamic body.
    pub fn dynamic() -> Self {
        Self::new(BodyType::Dynamic)
    }

    /// Sets where its origin is.
    #[must_use]
    pub fn at(mut self, position: impl Into<Vec3>) -> Self {
        self.pose.position = position.into();
        self
    }

    /// Sets how it is turned.
    #[must_use]
    pub fn with_rotation(mut self, rotation: impl Into<Quat>) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    /// Sets its centre of mass, in its own frame.
    #[must_use]
    pub fn with_center_of_mass(self, center: impl Into<Vec3>) -> Self {
        Self { center_of_mass: Some(center.into()), ..self }
    }

    /// Adds a collider with the default material.
    #[must_use]
    pub fn with_shape(self, shape: Shape) -> Self {
        self.with_collider(shape)
    }

    /// Adds a collider.
    #[must_use]
    pub fn with_collider(mut self, collider: impl Into<ColliderDef>) -> Self {
        self.colliders.push(collider.into());
        self
    }

    surefoot_core::setters! {
        with_pose => pose: Pose,
        with_velocity => velocity: into Vec3,
        with_angular_velocity => angular_velocity: into Vec3,
        with_mass => mass: some f64,
        with_linear_damping => linear_damping: f64,
        with_angular_damping => angular_damping: f64,
        with_gravity_scale => gravity_scale: f64,
        with_locks => locks: Locks,
        with_can_sleep => can_sleep: bool,
        with_enabled => enabled: bool,
        with_user_data => user_data: u64,
        with_key => key: some u64,
    }

    /// This definition with unit rotations, if every field is sound.
    #[doc(hidden)]
    pub fn checked(mut self) -> Result<Self> {
        self.pose = check::pose(self.pose)?;
        check_velocity(self.velocity)?;
        check_angular_velocity(self.angular_velocity)?;
        check_mass(self.mass)?;
        check_center(self.center_of_mass)?;
        check_damping(self.linear_damping, self.angular_damping)?;
        check_gravity_scale(self.gravity_scale)?;
        for collider in &mut self.colliders {
            *collider = collider.clone().checked()?;
            self.body_type.check_shape(&collider.shape)?;
        }
        Ok(self)
    }
}

impl Default for BodyDef {
    fn default() -> Self {
        Self::fixed()
    }
}

pub(crate) fn check_velocity(velocity: Vec3) -> Result<()> {
    check::vector("velocity", velocity, limits::MAX_SPEED).map(drop)
}

pub(crate) fn check_angular_velocity(velocity: Vec3) -> Result<()> {
    check::vector("angular_velocity", velocity, limits::MAX_ANGULAR_SPEED).map(drop)
}

pub(crate) fn check_mass(mass: Option<f64>) -> Result<()> {
    mass.map_or(Ok(()), |mass| check::mass("mass", mass).map(drop))
}

pub(crate) fn check_center(center: Option<Vec3>) -> Result<()> {
    check::vector("center_of_mass", center.unwrap_or_default(), limits::MAX_SHAPE_SIZE).map(drop)
}

pub(crate) fn check_damping(linear: f64, angular: f64) -> Result<()> {
    check::non_negative("linear_damping", linear, limits::MAX_DAMPING)?;
    check::non_negative("angular_damping", angular, limits::MAX_DAMPING).map(drop)
}

pub(crate) fn check_gravity_scale(scale: f64) -> Result<()> {
    check::within("gravity_scale", scale, -limits::MAX_GRAVITY_SCALE, limits::MAX_GRAVITY_SCALE).map(drop)
}
