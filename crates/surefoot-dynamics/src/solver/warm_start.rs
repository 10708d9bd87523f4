//! Repeats what contacts did to a body in the last substep, without going through them.
//!
//! A contact acts along the same lines throughout a step. So for a body that nothing else acts on, all of its contacts'
//! impulses add up to the change in its velocity over the last substep.

use super::{Bodies, Spatial};

#[derive(Debug, Default)]
pub(super) struct Repeats {
    /// For each slot, whether only contacts that cannot bounce or resist rolling act on it.
    is_plain: Vec<bool>,
    /// Its velocity before the last warm start, and then the change from that.
    changes: Vec<Spatial>,
}

impl Repeats {
    pub fn clear(&mut self) {
        self.is_plain.clear();
    }

    #[inline]
    pub fn exclude(&mut self, slots: [u32; 2], bodies: usize) {
        self.is_plain.resize(bodies, true);
        slots.into_iter().for_each(|slot| self.is_plain[slot as usize] = false);
    }

    pub fn begin(&mut self, bodies: &Bodies) {
        self.is_plain.resize(bodies.len(), true);
        self.changes.resize(bodies.len(), Spatial::default());
    }

    #[inline]
    pub fn covers(&self, slot: u32) -> bool {
        self.is_plain[slot as usize]
    }

    /// Before a substep's forces act.
    pub fn measure(&mut self, bodies: &Bodies) {
        self.changes
            .iter_mut()
            .zip(&bodies.velocities)
            .for_each(|(before, now)| *before = now.plus(*before, -1.0));
    }

    /// After they have. In the first substep there is nothing to repeat.
    pub fn apply(&mut self, bodies: &mut Bodies, is_first: bool) {
        for ((velocity, change), &is_plain) in
            bodies.velocities.iter_mut().zip(&mut self.changes).zip(&self.is_plain)
        {
            let change = std::mem::replace(change, *velocity);
            if is_plain && !is_first {
                *velocity = velocity.plus(change, 1.0);
            }
        }
    }
}
