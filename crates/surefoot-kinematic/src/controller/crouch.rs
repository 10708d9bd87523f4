//! Crouching, which goes with any mode.

use super::Controller;
use crate::MoveReport;

impl Controller {
    /// The half height to ask for.
    pub(super) fn plan_stance(&mut self, is_held: bool) -> Option<f64> {
        let crouched = self.abilities.crouch_half_height.filter(|_| is_held);
        self.wants_to_crouch = crouched.is_some();
        crouched.or(self.standing)
    }

    pub(super) fn absorb_stance(&mut self, report: &MoveReport) {
        let before =
            report.survey.as_ref().filter(|_| self.wants_to_crouch).map(|survey| survey.half_height_before);
        self.standing = self.standing.or(before).filter(|&own| own != report.state.half_height);
    }
}
