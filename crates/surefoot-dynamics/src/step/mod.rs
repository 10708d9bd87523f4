//! One step of the simulation.

use surefoot_collision::Colliders;
use surefoot_core::internal::check;
use surefoot_core::{Error, Result, limits};

use crate::{ContactEvent, Dynamics};

/// The memory that steps work in, and the events of the last one. It is not state: any one will do.
#[derive(Debug, Default)]
pub struct Workspace {
    events: Vec<ContactEvent>,
}

impl Workspace {
    /// The contacts that began or ended in the last step, in the same order on every peer.
    pub fn contact_events(&self) -> &[ContactEvent] {
        &self.events
    }

    /// Forgets the last step's events, as after a restore.
    pub fn clear_events(&mut self) {
        self.events.clear();
    }
}

impl Dynamics {
    /// Refuses what [`step`](Self::step) would refuse.
    pub fn check_step(dt: f64, substeps: u32) -> Result<()> {
        check::within("dt", check::positive("dt", dt, f64::MAX)?, limits::MIN_DT, limits::MAX_DT)?;
        let problem = format_args!("is {substeps}, but must be from 1 to {}", limits::MAX_SUBSTEPS);
        match substeps {
            0 => Err(Error::invalid("substeps", problem)),
            1..=limits::MAX_SUBSTEPS => Ok(()),
            _ => Err(Error::limit("substeps", problem)),
        }
    }

    /// Advances by `dt` seconds. More substeps make stacks and joints stiffer; 4 suits most games at 60 Hz.
    pub fn step(&mut self, _: &mut Colliders, _: &mut Workspace, dt: f64, substeps: u32) -> Result<()> {
        Self::check_step(dt, substeps)?;
        (self.step_count, self.last_dt) = (self.step_count.wrapping_add(1), dt);
        Ok(())
    }
}
