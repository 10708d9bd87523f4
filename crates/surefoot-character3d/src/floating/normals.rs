//! The ground normals of the last moments, so that a jump at the foot of a slope still goes straight up.

use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Result, State};
use surefoot_math::{Vec3, min};

use crate::support::check_floor_normal;

const SLOTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
struct Sample {
    normal: Vec3,
    /// In seconds.
    age: f64,
}

/// A ring buffer. Each slot keeps the most upward normal of one slice of the window, so the same few slots
/// span any window at any tick rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
pub(super) struct RecentNormals {
    slots: [Option<Sample>; SLOTS],
    newest: u8,
    /// The seconds left until the newest slot's slice ends.
    slice_left: f64,
}

impl RecentNormals {
    /// Takes in one tick, and forgets what is older than `window` seconds.
    pub fn tick(&mut self, normal: Option<Vec3>, window: f64, dt: f64) {
        for slot in &mut self.slots {
            *slot = slot
                .map(|sample| Sample { age: sample.age + dt, ..sample })
                .filter(|sample| sample.age <= window);
        }
        let slice = window / (SLOTS - 1) as f64;
        self.slice_left = min(self.slice_left, slice) - dt;
        if self.slice_left <= 0.0 {
            (self.newest, self.slice_left) = (self.newest.wrapping_add(1), slice);
            self.slots[usize::from(self.newest) % SLOTS] = None;
        }
        let slot = &mut self.slots[usize::from(self.newest) % SLOTS];
        if let Some(normal) = normal.filter(|normal| slot.is_none_or(|sample| normal.y >= sample.normal.y)) {
            *slot = Some(Sample { normal, age: 0.0 });
        }
    }

    /// The most upward of them and `latest`.
    pub fn most_upward(&self, latest: Vec3) -> Vec3 {
        self.slots
            .iter()
            .flatten()
            .fold(latest, |best, sample| if sample.normal.y > best.y { sample.normal } else { best })
    }

    pub fn validate(&self) -> Result<()> {
        check::non_negative("slice_left", self.slice_left, f64::MAX)?;
        self.slots.iter().flatten().try_for_each(|sample| {
            check::non_negative("age", sample.age, f64::MAX)?;
            check_floor_normal(sample.normal)
        })
    }
}
