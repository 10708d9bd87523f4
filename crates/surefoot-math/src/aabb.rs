use crate::{Mat3, Pose, Vec3};

/// A box whose faces lie along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Aabb {
    /// The box that holds nothing, and that a union leaves out.
    pub const EMPTY: Self = Self::new(Vec3::splat(f64::INFINITY), Vec3::splat(f64::NEG_INFINITY));

    /// A box from its corners.
    #[inline]
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// A box from its centre and half extents.
    #[inline]
    pub fn around(center: Vec3, half_extents: Vec3) -> Self {
        Self::new(center - half_extents, center + half_extents)
    }

    /// The least box that holds the points.
    #[inline]
    pub fn of_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self::new(point, point)))
    }

    /// The centre.
    #[inline]
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Half the size along each axis.
    #[inline]
    pub fn half_extents(&self) -> Vec3 {
        (self.max - self.min) * 0.5
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// This box with every face moved out by `margin`.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self::new(self.min - Vec3::splat(margin), self.max + Vec3::splat(margin))
    }

    /// The least box that holds this one all along a translation.
    #[inline]
    pub fn swept(&self, translation: Vec3) -> Self {
        Self::new(self.min + translation.min(Vec3::ZERO), self.max + translation.max(Vec3::ZERO))
    }

    /// The least box that holds this one when it is placed at `pose`.
    #[inline]
    pub fn transformed(&self, pose: Pose) -> Self {
        let axes = Mat3::from(pose.rotation);
        Self::around(axes * self.center() + pose.position, axes.abs() * self.half_extents())
    }

    /// Whether the two overlap or touch.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        all_at_most(self.min, other.max) & all_at_most(other.min, self.max)
    }

    /// Whether `other` lies wholly inside.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        all_at_most(self.min, other.min) & all_at_most(other.max, self.max)
    }

    /// The square of the shortest distance between the two.
    #[inline]
    pub fn distance_squared(&self, other: &Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(Vec3::ZERO).length_squared()
    }
}

/// Without short circuits: these comparisons are too random to predict.
#[inline]
fn all_at_most(a: Vec3, b: Vec3) -> bool {
    (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z)
}
