//! Arithmetic on several contacts at once, with the same bits as on one at a time.
//!
//! It has only what IEEE defines exactly: no fused multiply, no reciprocal estimate and no native minimum.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use wide::f32x4;

/// The most lanes that any [`Lanes`] has.
pub(crate) const MAX_LANES: usize = 4;

pub(crate) trait Lanes:
    Copy
    + Default
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
{
    const WIDTH: usize;

    fn splat(value: f32) -> Self;
    fn from_fn(value: impl Fn(usize) -> f32) -> Self;
    fn lane(&self, index: usize) -> f32;
    fn sqrt(self) -> Self;
    /// `then` where `self` is greater than `other`, and elsewhere `otherwise`.
    fn if_above(self, other: Self, then: Self, otherwise: Self) -> Self;
    fn any_negative(self) -> bool;
    /// Turns a row of four numbers for each lane into four columns.
    fn columns(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4];
    fn rows(columns: [Self; 4]) -> [[f32; 4]; MAX_LANES];

    #[inline(always)]
    fn at_least(self, low: Self) -> Self {
        self.if_above(low, self, low)
    }

    #[inline(always)]
    fn at_most(self, high: Self) -> Self {
        high.if_above(self, self, high)
    }
}

impl Lanes for f32x4 {
    const WIDTH: usize = 4;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        Self::from([value(0), value(1), value(2), value(3)])
    }

    #[inline(always)]
    fn lane(&self, index: usize) -> f32 {
        self.as_array()[index]
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self::sqrt(self)
    }

    #[inline(always)]
    fn if_above(self, other: Self, then: Self, otherwise: Self) -> Self {
        self.simd_gt(other).select(then, otherwise)
    }

    #[inline(always)]
    fn any_negative(self) -> bool {
        self.simd_lt(Self::ZERO).any()
    }

    #[inline(always)]
    fn columns(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        Self::transpose([row(0).into(), row(1).into(), row(2).into(), row(3).into()])
    }

    #[inline(always)]
    fn rows(columns: [Self; 4]) -> [[f32; 4]; MAX_LANES] {
        let [a, b, c, d] = Self::transpose(columns);
        [a.to_array(), b.to_array(), c.to_array(), d.to_array()]
    }
}

/// The plain kernel, against which a test holds the wide one.
impl Lanes for f32 {
    const WIDTH: usize = 1;

    fn splat(value: f32) -> Self {
        value
    }

    fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        value(0)
    }

    fn lane(&self, _: usize) -> f32 {
        *self
    }

    fn sqrt(self) -> Self {
        Self::sqrt(self)
    }

    fn if_above(self, other: Self, then: Self, otherwise: Self) -> Self {
        if self > other { then } else { otherwise }
    }

    fn any_negative(self) -> bool {
        self < 0.0
    }

    fn columns(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        row(0)
    }

    fn rows(columns: [Self; 4]) -> [[f32; 4]; MAX_LANES] {
        [columns; MAX_LANES]
    }
}

/// A vector in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vector<L> {
    pub x: L,
    pub y: L,
    pub z: L,
}

impl<L: Lanes> Vector<L> {
    #[inline(always)]
    pub fn gather(row: impl Fn(usize) -> [f32; 4]) -> Self {
        let [x, y, z, _] = L::columns(row);
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }

    /// Two unit vectors across this unit vector and each other.
    #[inline(always)]
    pub fn tangents(self) -> [Self; 2] {
        let (Self { x, y, z }, one) = (self, L::splat(1.0));
        let sign = z.if_above(L::splat(0.0), one, -one);
        let scale = -one / (sign + z);
        let shear = x * y * scale;
        [
            Self { x: one + sign * x * x * scale, y: sign * shear, z: -sign * x },
            Self { x: shear, y: sign + y * y * scale, z: -y },
        ]
    }
}

impl<L: Lanes> Add for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<L: Lanes> Sub for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<L: Lanes> Mul<L> for Vector<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}
