//! Every length that a move treats as nothing, and what each prevents. All follow from the mover's size.

use surefoot_math::min;

/// The graze as a share of the girth: 10 µm for a person. It is well above the rounding of a place 1e9 m out.
const GRAZE_SHARE: f64 = 2.5e-5;

#[derive(Clone, Copy, Debug)]
pub struct Tolerances {
    pub(super) girth: f64,
    /// A piece that a sweep would enter by less than this is no hit, so a flush seam is never felt.
    pub graze: f64,
}

impl Tolerances {
    /// For a mover that stops `girth` from its axis, of which `skin` is a gap. It never grazes through the gap.
    #[inline]
    pub fn new(girth: f64, skin: f64) -> Self {
        Self { girth, graze: min(GRAZE_SHARE * girth, 0.25 * skin) }
    }

    /// A gap below this is closed, which ends Newton's steps.
    #[inline]
    pub fn closed(&self) -> f64 {
        1e-9 * self.girth
    }

    /// Two ways to measure one distance differ by less, so a quick test never drops what the exact one keeps.
    #[inline]
    pub fn rounding(&self) -> f64 {
        0.125 * self.graze
    }

    /// A shallower overlap is left alone, so a mover at rest is not recovered in every move.
    #[inline]
    pub fn overlap(&self) -> f64 {
        0.25 * self.graze
    }

    /// A piece that stays within this of the skin can be no hit, and need not be measured.
    #[inline]
    pub fn passing(&self) -> f64 {
        0.5 * self.graze
    }

    /// A piece this near is touched, so ground that a sweep stopped at, or grazed, is found again.
    #[inline]
    pub fn touch(&self) -> f64 {
        2.0 * self.graze
    }

    /// Heights this close are the same, so a riser of exactly the step height is climbed.
    #[inline]
    pub fn height(&self) -> f64 {
        4.0 * self.graze
    }

    /// The radius of a ray, so that none falls through a crack between two triangles.
    #[inline]
    pub fn ray(&self) -> f64 {
        16.0 * self.graze
    }

    /// The floor is nearly always this near, and so short a look for it rules out most pieces at a glance.
    #[inline]
    pub fn first_look(&self) -> f64 {
        0.02 * self.girth
    }
}
