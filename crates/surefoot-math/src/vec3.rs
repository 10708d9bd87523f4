use std::fmt;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use crate::{max, min};

/// A point or a direction. It converts to and from arrays, and is serialised as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 3]", into = "[f64; 3]")]
pub struct Vec3 {
    /// The first component.
    pub x: f64,
    /// The second component, which points up by default.
    pub y: f64,
    /// The third component.
    pub z: f64,
}

impl Vec3 {
    /// All zeros.
    pub const ZERO: Self = Self::splat(0.0);
    /// The unit vector along x.
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    /// The unit vector along y.
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    /// The unit vector along z.
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);
    /// The three unit vectors, in order.
    pub const AXES: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// A vector from its components.
    #[inline]
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// A vector with three equal components.
    #[inline]
    pub const fn splat(value: f64) -> Self {
        Self::new(value, value, value)
    }

    /// The components, in order.
    #[inline]
    pub const fn to_array(self) -> [f64; 3] {
        [self.x, self.y, self.z]
    }

    /// This vector with another y.
    #[inline]
    pub const fn with_y(self, y: f64) -> Self {
        Self::new(self.x, y, self.z)
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The right-handed cross product.
    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The square of the length.
    #[inline]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    /// The length.
    #[inline]
    pub fn length(self) -> f64 {
        self.length_squared().sqrt()
    }

    /// The distance to another point.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The unit vector in this direction, or `None` if this one is zero or not finite.
    #[inline]
    pub fn try_normalize(self) -> Option<Self> {
        let squared = self.length_squared();
        if (1e-200..1e200).contains(&squared) {
            return Some(self / squared.sqrt());
        }
        // The square has under- or overflowed, or is about to.
        let scaled = self / self.abs().max_element();
        scaled.is_finite().then(|| scaled / scaled.length())
    }

    /// The unit vector in this direction, or zero if there is none.
    #[inline]
    pub fn normalize_or_zero(self) -> Self {
        self.try_normalize().unwrap_or(Self::ZERO)
    }

    /// This vector, shortened to `limit` if it is longer.
    #[inline]
    pub fn clamp_length(self, limit: f64) -> Self {
        if self.length_squared() > limit * limit { self.normalize_or_zero() * limit } else { self }
    }

    /// The part of this vector that lies across the unit vector `normal`.
    #[inline]
    pub fn across(self, normal: Self) -> Self {
        self - normal * self.dot(normal)
    }

    /// Two unit vectors that make a right-handed frame with this unit vector as its third axis.
    pub fn tangents(self) -> [Self; 2] {
        let other = if self.x.abs() < 0.7 { Self::X } else { Self::Y };
        let first = other.across(self).normalize_or_zero();
        [first, self.cross(first)]
    }

    /// The point at `share` of the way to `other`.
    #[inline]
    pub fn lerp(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// The result of `change` on each component.
    #[inline]
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self::new(change(self.x), change(self.y), change(self.z))
    }

    /// The magnitude of each component.
    #[inline]
    pub fn abs(self) -> Self {
        self.map(f64::abs)
    }

    /// The lesser of each pair of components.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self::new(min(self.x, other.x), min(self.y, other.y), min(self.z, other.z))
    }

    /// The greater of each pair of components.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self::new(max(self.x, other.x), max(self.y, other.y), max(self.z, other.z))
    }

    /// The least component.
    #[inline]
    pub fn min_element(self) -> f64 {
        min(min(self.x, self.y), self.z)
    }

    /// The greatest component.
    #[inline]
    pub fn max_element(self) -> f64 {
        max(max(self.x, self.y), self.z)
    }

    /// Whether no component is a NaN or an infinity.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite() && self.z.is_finite()
    }
}

macro_rules! by_component {
    ($($Trait:ident $method:ident $op:tt),*) => {$(
        impl $Trait for Vec3 {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x $op other.x, self.y $op other.y, self.z $op other.z)
            }
        }
    )*};
}
by_component!(Add add +, Sub sub -, Mul mul *, Div div /);

impl Mul<f64> for Vec3 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        self * Self::splat(factor)
    }
}

impl Mul<Vec3> for f64 {
    type Output = Vec3;
    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        vector * self
    }
}

impl Div<f64> for Vec3 {
    type Output = Self;
    #[inline]
    fn div(self, divisor: f64) -> Self {
        self / Self::splat(divisor)
    }
}

impl Neg for Vec3 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl AddAssign for Vec3 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec3 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign<f64> for Vec3 {
    #[inline]
    fn mul_assign(&mut self, factor: f64) {
        *self = *self * factor;
    }
}

/// Panics past axis 2, as an array would.
impl Index<usize> for Vec3 {
    type Output = f64;
    #[inline]
    fn index(&self, axis: usize) -> &f64 {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl IndexMut<usize> for Vec3 {
    #[inline]
    fn index_mut(&mut self, axis: usize) -> &mut f64 {
        [&mut self.x, &mut self.y, &mut self.z][axis]
    }
}

impl From<[f64; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl From<[f32; 3]> for Vec3 {
    #[inline]
    fn from(components: [f32; 3]) -> Self {
        components.map(f64::from).into()
    }
}

impl From<Vec3> for [f64; 3] {
    #[inline]
    fn from(vector: Vec3) -> Self {
        vector.to_array()
    }
}

impl From<Vec3> for [f32; 3] {
    #[inline]
    fn from(vector: Vec3) -> Self {
        vector.to_array().map(|component| component as f32)
    }
}

/// Prints `(x, y, z)`. A precision such as `{:.2}` applies to each component.
impl fmt::Display for Vec3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { x, y, z } = self;
        match f.precision() {
            Some(digits) => write!(f, "({x:.digits$}, {y:.digits$}, {z:.digits$})"),
            None => write!(f, "({x:?}, {y:?}, {z:?})"),
        }
    }
}
