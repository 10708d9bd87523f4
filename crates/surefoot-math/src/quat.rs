use std::ops::Mul;

use serde::{Deserialize, Serialize};

use crate::{Vec3, atan2, max, sin_cos};

/// A rotation, as a unit quaternion. As an array it is `[x, y, z, w]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 4]", into = "[f64; 4]")]
pub struct Quat {
    /// The x of the axis, times the sine of half the angle.
    pub x: f64,
    /// The y of the axis, times the sine of half the angle.
    pub y: f64,
    /// The z of the axis, times the sine of half the angle.
    pub z: f64,
    /// The cosine of half the angle.
    pub w: f64,
}

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self::from_xyzw(0.0, 0.0, 0.0, 1.0);

    /// A quaternion from its components, as they are.
    #[inline]
    pub const fn from_xyzw(x: f64, y: f64, z: f64, w: f64) -> Self {
        Self { x, y, z, w }
    }

    #[inline]
    const fn from_parts(vector: Vec3, w: f64) -> Self {
        Self::from_xyzw(vector.x, vector.y, vector.z, w)
    }

    /// A right-handed turn about an axis of any length. A zero axis gives no rotation.
    pub fn from_axis_angle(axis: impl Into<Vec3>, angle: f64) -> Self {
        let (sine, cosine) = sin_cos(0.5 * angle);
        axis.into().try_normalize().map_or(Self::IDENTITY, |axis| Self::from_parts(axis * sine, cosine))
    }

    /// A turn about +x.
    pub fn from_rotation_x(angle: f64) -> Self {
        Self::from_axis_angle(Vec3::X, angle)
    }

    /// A turn about +y.
    pub fn from_rotation_y(angle: f64) -> Self {
        Self::from_axis_angle(Vec3::Y, angle)
    }

    /// A turn about +z.
    pub fn from_rotation_z(angle: f64) -> Self {
        Self::from_axis_angle(Vec3::Z, angle)
    }

    /// A turn about a vector, by its length.
    pub fn from_scaled_axis(turn: Vec3) -> Self {
        Self::from_axis_angle(turn, turn.length())
    }

    /// The shortest turn that takes one unit vector to another.
    pub fn from_rotation_arc(from: Vec3, to: Vec3) -> Self {
        // Through the halfway vector, which stays accurate for nearly opposite directions.
        let sum = from + to;
        let halfway = if sum.length_squared() > 1e-18 { sum / sum.length() } else { from.tangents()[0] };
        Self::from_parts(from.cross(halfway), from.dot(halfway)).try_normalize().unwrap_or(Self::IDENTITY)
    }

    /// The axis times the angle, the short way round.
    pub fn to_scaled_axis(self) -> Vec3 {
        let vector = if self.w < 0.0 { -self.xyz() } else { self.xyz() };
        vector.normalize_or_zero() * (2.0 * atan2(vector.length(), self.w.abs()))
    }

    /// How far this rotation turns about a unit axis, within ±π.
    pub fn twist_angle(self, axis: Vec3) -> f64 {
        let along = self.xyz().dot(axis);
        2.0 * atan2(if self.w < 0.0 { -along } else { along }, self.w.abs())
    }

    /// The components, as `[x, y, z, w]`.
    #[inline]
    pub const fn to_array(self) -> [f64; 4] {
        [self.x, self.y, self.z, self.w]
    }

    /// The vector part.
    #[inline]
    pub const fn xyz(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    /// The opposite rotation.
    #[inline]
    pub fn inverse(self) -> Self {
        Self::from_parts(-self.xyz(), self.w)
    }

    /// The dot product of the four components.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.xyz().dot(other.xyz()) + self.w * other.w
    }

    /// This quaternion at unit length, or `None` if it is zero or not finite.
    #[inline]
    pub fn try_normalize(self) -> Option<Self> {
        let shrunk = |q: Self, by: f64| Self::from_parts(q.xyz() / by, q.w / by);
        let squared = self.dot(self);
        if (1e-200..1e200).contains(&squared) {
            return Some(shrunk(self, squared.sqrt()));
        }
        let scaled = shrunk(self, max(self.xyz().abs().max_element(), self.w.abs()));
        scaled.is_finite().then(|| shrunk(scaled, scaled.dot(scaled).sqrt()))
    }

    /// The rotation at `share` of the way to `other`, the short way round.
    pub fn slerp(self, other: Self, share: f64) -> Self {
        Self::from_scaled_axis((other * self.inverse()).to_scaled_axis() * share) * self
    }

    /// Whether no component is a NaN or an infinity.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.xyz().is_finite() && self.w.is_finite()
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `a * b` turns by `b`, then by `a`.
impl Mul for Quat {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.xyz(), other.xyz());
        Self::from_parts(b * self.w + a * other.w + a.cross(b), self.w * other.w - a.dot(b))
    }
}

impl Mul<Vec3> for Quat {
    type Output = Vec3;
    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        let twice = self.xyz().cross(vector) * 2.0;
        vector + twice * self.w + self.xyz().cross(twice)
    }
}

impl From<[f64; 4]> for Quat {
    fn from([x, y, z, w]: [f64; 4]) -> Self {
        Self::from_xyzw(x, y, z, w)
    }
}

impl From<[f32; 4]> for Quat {
    fn from(components: [f32; 4]) -> Self {
        components.map(f64::from).into()
    }
}

impl From<Quat> for [f64; 4] {
    fn from(rotation: Quat) -> Self {
        rotation.to_array()
    }
}

impl From<Quat> for [f32; 4] {
    fn from(rotation: Quat) -> Self {
        rotation.to_array().map(|component| component as f32)
    }
}
