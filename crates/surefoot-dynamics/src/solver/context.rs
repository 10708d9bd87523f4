//! The timing of a step.

use std::f64::consts::TAU;

use surefoot_math::min;

/// A damped spring, as the factors that one substep needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softness {
    pub rate: f64,
    pub mass_scale: f64,
    pub impulse_scale: f64,
}

impl Softness {
    fn new(hertz: f64, damping_ratio: f64, h: f64) -> Self {
        let omega = TAU * hertz;
        let damping = 2.0 * damping_ratio + h * omega;
        let impulse_scale = 1.0 / (1.0 + h * omega * damping);
        Self { rate: omega / damping, mass_scale: 1.0 - impulse_scale, impulse_scale }
    }
}

/// The lengths of a step and its substeps, and how stiff they let things be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepContext {
    pub dt: f64,
    pub substeps: u32,
    pub h: f64,
    pub inverse_h: f64,
    pub contact: Softness,
    /// For contacts with what cannot yield, which must win over those that press a body into it.
    pub scenery: Softness,
    pub joint: Softness,
}

impl StepContext {
    pub fn new(dt: f64, substeps: u32) -> Self {
        /// A spring that swings in fewer than four substeps is not stable.
        const MAX_SWINGS_PER_SUBSTEP: f64 = 0.25;
        /// Stiffer than this gains nothing, and only makes overlaps pop.
        const MAX_HERTZ: f64 = 240.0;
        /// With more, or with stiffer contacts, a pyramid of 20 rows sways for seconds before it settles.
        const CONTACT_DAMPING: f64 = 5.0;
        let h = dt / f64::from(substeps);
        let hertz = min(MAX_SWINGS_PER_SUBSTEP / h, MAX_HERTZ);
        Self {
            dt,
            substeps,
            h,
            inverse_h: 1.0 / h,
            contact: Softness::new(0.5 * hertz, CONTACT_DAMPING, h),
            scenery: Softness::new(hertz, CONTACT_DAMPING, h),
            joint: Softness::new(hertz, 2.0, h),
        }
    }
}
