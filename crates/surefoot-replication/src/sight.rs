use std::fmt;

use surefoot_core::internal::check;
use surefoot_math::{Aabb, Vec3};

type Predicate<'a> = &'a (dyn Fn(u64, &Aabb) -> bool + 'a);

/// What one client may see. Anything else has no bearing on its messages.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    eye: Vec3,
    range: f64,
    predicate: Option<Predicate<'a>>,
}

impl<'a> Sight<'a> {
    /// Everything, from a place. What is near that goes first when a message is full.
    pub fn around(eye: impl Into<Vec3>) -> Self {
        Self { eye: eye.into(), range: f64::MAX, predicate: None }
    }

    /// Only what has some of its bounding box within so many metres.
    #[must_use]
    pub fn within(self, range: f64) -> Self {
        Self { range, ..self }
    }

    /// Only what passes a test, which gets an object's key and its bounding box, or that of one of its voxel chunks.
    #[must_use]
    pub fn with_predicate(self, predicate: Predicate<'a>) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    pub(crate) fn check(&self) -> surefoot_core::Result<()> {
        check::position("eye", self.eye)?;
        check::that("range", self.range, self.range >= 0.0, "0 or more").map(drop)
    }

    /// How fast something gains priority, from 2 at the eye to 1 far off. `None` if it is not seen.
    #[inline]
    pub(crate) fn urgency(&self, key: u64, bounds: &Aabb) -> Option<f64> {
        /// The distance in metres at which it is 1.5.
        const NEAR: f64 = 10.0;
        let squared = (self.eye.max(bounds.min).min(bounds.max) - self.eye).length_squared();
        let is_seen =
            squared <= self.range * self.range && self.predicate.is_none_or(|test| test(key, bounds));
        is_seen.then(|| 1.0 + NEAR * NEAR / (NEAR * NEAR + squared))
    }
}

impl fmt::Debug for Sight<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sight").field("eye", &self.eye).field("range", &self.range).finish_non_exhaustive()
    }
}
