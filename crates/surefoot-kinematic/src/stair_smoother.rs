//! A camera's height on stairs.

use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Result, State, limits};
use surefoot_math::{Vec3, clamp, max};

use crate::MoveReport;

/// The eye lags by this far along the ground, in metres. It is more than a tread, so a flight becomes a ramp.
const LAG: f64 = 0.45;
/// A character that has stopped still catches up as if it went at this many metres a second.
const LEAST_PACE: f64 = 1.0;
/// One step moves the eye from its place by no more than this, in metres, whatever the character's size.
const MAX_OFFSET: f64 = 10.0;

/// Spreads the height that a character gains and loses on steps over the ground that it covers, so that a camera goes up
/// a flight as up a ramp. On slopes and in jumps it adds nothing.
///
/// ```
/// # use surefoot_collision::Colliders;
/// # use surefoot_kinematic::*;
/// # let (level, mut hero) = (Colliders::default(), Character::new(CharacterDef::default())?);
/// let (mut smoother, up) = (StairSmoother::default(), hero.settings().up);
/// let report = hero.move_by(&level, &NoBodies, [0.05, -0.01, 0.0])?;
/// smoother.absorb(&report, up, 1.0 / 60.0)?;
/// let eye = hero.position() + up * (0.7 + smoother.offset());
/// # Ok::<(), surefoot_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
pub struct StairSmoother {
    /// The height that is owed passes through these in turn. One alone would leave a ripple at each step.
    owed: [f64; 3],
}

impl StairSmoother {
    /// Takes in a move that stood for `dt` seconds.
    pub fn absorb(&mut self, report: &MoveReport, up: impl Into<Vec3>, dt: f64) -> Result<()> {
        let level =
            (report.displacement - report.drift()).across(check::direction("up", up.into())?).length();
        let way = max(level, LEAST_PACE * check::positive("dt", dt, limits::MAX_DT)?);
        let share = way / (way + LAG / self.owed.len() as f64);
        let mut passed = clamp(report.stepped - report.snapped, -MAX_OFFSET, MAX_OFFSET);
        for owed in &mut self.owed {
            *owed += passed;
            passed = *owed * share;
            *owed -= passed;
        }
        Ok(())
    }

    /// What to add to the eye's height, in metres. It is negative on the way up.
    pub fn offset(&self) -> f64 {
        -self.owed.iter().sum::<f64>()
    }
}
