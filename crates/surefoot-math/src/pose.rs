use std::ops::Mul;

use serde::{Deserialize, Serialize};

use crate::{Quat, Vec3};

/// A place and an orientation. `pose * point` takes a point from the pose's own frame to its parent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where the frame's origin is.
    pub position: Vec3,
    /// How the frame is turned.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin and not turned.
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY };

    /// A pose from its parts.
    #[inline]
    pub fn new(position: impl Into<Vec3>, rotation: impl Into<Quat>) -> Self {
        Self { position: position.into(), rotation: rotation.into() }
    }

    /// A pose that is not turned.
    #[inline]
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// The pose that undoes this one.
    #[inline]
    pub fn inverse(self) -> Self {
        Self::IDENTITY.relative_to(self)
    }

    /// A point of the parent's frame, in this one.
    #[inline]
    pub fn to_local(self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position)
    }

    /// This pose as seen from `frame`. It subtracts before it turns, so two poses that are near each other
    /// lose no precision by being far from the origin.
    #[inline]
    pub fn relative_to(self, frame: Self) -> Self {
        Self::new(frame.to_local(self.position), frame.rotation.inverse() * self.rotation)
    }

    /// The pose at `share` of the way to `other`, for drawing between two ticks.
    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self::new(self.position.lerp(other.position, share), self.rotation.slerp(other.rotation, share))
    }
}

impl Mul<Vec3> for Pose {
    type Output = Vec3;
    #[inline]
    fn mul(self, point: Vec3) -> Vec3 {
        self.rotation * point + self.position
    }
}

impl Mul for Pose {
    type Output = Self;
    #[inline]
    fn mul(self, child: Self) -> Self {
        Self::new(self * child.position, self.rotation * child.rotation)
    }
}
