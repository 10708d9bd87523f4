//! A floating character on its way from one world to another.

use serde::{Deserialize, Serialize};
use surefoot_core::internal::{Renaming, check};
use surefoot_core::{Result, State};

use super::{Floating, FloatingInput, Gait};
use crate::Support;

/// All that changes in a floating character as it runs and jumps, apart from its torso.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
pub struct Progress {
    input: FloatingInput,
    gait: Gait,
}

impl Progress {
    /// What it stands on, or stood on last.
    pub fn support(&self) -> Option<&Support> {
        self.gait.support.as_ref()
    }

    /// Gives that other ids.
    pub fn rename(&mut self, names: &mut dyn Renaming) {
        self.gait.support.iter_mut().for_each(|support| support.rename(names));
    }

    /// Refuses one that no character can have.
    pub fn check(&self) -> Result<()> {
        check::finite_state("state", self)?;
        self.input.check()?;
        self.gait.validate()
    }
}

#[doc(hidden)]
impl Floating {
    pub fn progress(&self) -> Progress {
        Progress { input: self.input, gait: self.gait }
    }

    /// It must have been checked.
    pub fn set_progress(&mut self, progress: Progress) {
        Progress { input: self.input, gait: self.gait } = progress;
    }

    pub fn rename(&mut self, names: &mut dyn Renaming) {
        (self.body, self.spheres) = (names.body(self.body), self.spheres.map(|id| names.collider(id)));
        self.gait.support.iter_mut().for_each(|support| support.rename(names));
    }
}
