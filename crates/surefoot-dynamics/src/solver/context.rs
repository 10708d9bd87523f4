//! The timing of a step, and how stiff it lets things be.

use surefoot_math::max;

/// A constraint that yields like a damped spring. In each substep of length h it solves
///
/// ```text
/// speed + rate × error + leak × impulse / mass = 0
/// ```
///
/// so under a steady load its stiffness is mass × rate / (leak × h).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softness {
    pub rate: f64,
    pub leak: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StepContext {
    pub dt: f64,
    pub substeps: u32,
    pub h: f64,
    pub inverse_h: f64,
    /// Between dynamic bodies. Two passes a substep are worth a spring of 2 × mass / h². One that is stiffer than that
    /// answers late, and rocks a tall stack until it falls.
    pub contact: Softness,
    /// With what cannot yield. It is far stiffer, and so wins over whatever presses a body into it.
    pub scenery: Softness,
    pub joint: Softness,
    /// For joints that are solved all at once.
    pub direct: Softness,
}

impl StepContext {
    pub fn new(dt: f64, substeps: u32) -> Self {
        /// Correcting errors in less time than this, in seconds, gains nothing and only makes overlaps pop.
        const QUICKEST: f64 = 1e-3;
        let h = dt / f64::from(substeps);
        // `share` of an error is undone in a substep.
        let softness = |share: f64, leak: f64| Softness { rate: share / max(h, QUICKEST), leak };
        Self {
            dt,
            substeps,
            h,
            inverse_h: 1.0 / h,
            contact: softness(0.1, 0.08),
            scenery: softness(0.15, 0.01),
            joint: softness(0.28, 0.114),
            direct: softness(0.2, 0.001),
        }
    }
}
