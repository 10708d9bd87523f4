use std::ops::{Add, Mul, Sub};

use crate::{Quat, Vec3};

/// A 3 × 3 matrix, stored by columns: a rotation or an inertia tensor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mat3 {
    /// Where +x goes.
    pub x: Vec3,
    /// Where +y goes.
    pub y: Vec3,
    /// Where +z goes.
    pub z: Vec3,
}

impl Mat3 {
    /// All zeros.
    pub const ZERO: Self = Self::from_columns(Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
    /// The matrix that changes nothing.
    pub const IDENTITY: Self = Self::from_columns(Vec3::X, Vec3::Y, Vec3::Z);

    /// A matrix from its columns.
    #[inline]
    pub const fn from_columns(x: Vec3, y: Vec3, z: Vec3) -> Self {
        Self { x, y, z }
    }

    /// The matrix that scales each axis by a component of `diagonal`.
    #[inline]
    pub const fn from_diagonal(diagonal: Vec3) -> Self {
        let Vec3 { x, y, z } = diagonal;
        Self::from_columns(Vec3::new(x, 0.0, 0.0), Vec3::new(0.0, y, 0.0), Vec3::new(0.0, 0.0, z))
    }

    /// The outer product: `a` times the transpose of `b`.
    #[inline]
    pub fn outer(a: Vec3, b: Vec3) -> Self {
        Self::from_columns(a * b.x, a * b.y, a * b.z)
    }

    /// The matrix with rows and columns exchanged.
    #[inline]
    pub const fn transpose(&self) -> Self {
        let Self { x, y, z } = *self;
        Self::from_columns(Vec3::new(x.x, y.x, z.x), Vec3::new(x.y, y.y, z.y), Vec3::new(x.z, y.z, z.z))
    }

    /// The transpose times a vector, which undoes a rotation.
    #[inline]
    pub fn transpose_mul(&self, vector: Vec3) -> Vec3 {
        Vec3::new(self.x.dot(vector), self.y.dot(vector), self.z.dot(vector))
    }

    /// The magnitude of each element.
    #[inline]
    pub fn abs(&self) -> Self {
        Self::from_columns(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// The inverse, or `None` if it is not finite.
    pub fn try_inverse(&self) -> Option<Self> {
        let rows = Self::from_columns(self.y.cross(self.z), self.z.cross(self.x), self.x.cross(self.y));
        let inverse = rows.transpose() * (1.0 / self.x.dot(rows.x));
        (inverse.x.is_finite() && inverse.y.is_finite() && inverse.z.is_finite()).then_some(inverse)
    }
}

impl From<Quat> for Mat3 {
    #[inline]
    fn from(Quat { x, y, z, w }: Quat) -> Self {
        let (x2, y2, z2) = (x + x, y + y, z + z);
        Self::from_columns(
            Vec3::new(1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2),
            Vec3::new(x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2),
            Vec3::new(x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2)),
        )
    }
}

impl Mul<Vec3> for Mat3 {
    type Output = Vec3;
    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }
}

impl Mul for Mat3 {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::from_columns(self * other.x, self * other.y, self * other.z)
    }
}

impl Mul<f64> for Mat3 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::from_columns(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl Add for Mat3 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::from_columns(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Mat3 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_columns(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}
