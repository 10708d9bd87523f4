//! Poses and velocities in whole quanta.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Result, limits};
use surefoot_dynamics::BodyState;
use surefoot_math::{Pose, Quat, Vec3, clamp};

/// A velocity's quantum is so many of a pose's in a second.
const RATE: f64 = 10.0;

/// How finely what a client does not predict is sent. Velocities go in steps of ten of these a second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Precision {
    /// The most by which a position is off, in metres: 1 mm by default, and from 1 µm to 1 m.
    pub position: f64,
    /// The most by which a rotation is off, in radians: 0.1° by default, and from 1e-6 to 0.1.
    pub angle: f64,
}

impl Default for Precision {
    fn default() -> Self {
        Self { position: 1e-3, angle: PI / 1800.0 }
    }
}

impl Precision {
    surefoot_core::setters! {
        with_position => position: f64,
        with_angle => angle: f64,
    }

    pub(crate) fn checked(self) -> Result<Self> {
        check::within("precision.position", self.position, 1e-6, 1.0)?;
        check::within("precision.angle", self.angle, 1e-6, 0.1).map(|_| self)
    }

    fn quanta(self) -> [f64; 4] {
        [self.position, self.angle, RATE * self.position, RATE * self.angle]
    }
}

/// A position, a rotation as a scaled axis, a velocity and a spin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Motion {
    pub vectors: [[i64; 3]; 4],
    pub asleep: bool,
}

impl Motion {
    pub fn of(state: &BodyState, precision: Precision) -> Self {
        let BodyState { pose, velocity, angular_velocity, asleep, .. } = *state;
        let (vectors, quanta) =
            ([pose.position, pose.rotation.to_scaled_axis(), velocity, angular_velocity], precision.quanta());
        let whole =
            |index: usize| (vectors[index] / quanta[index]).to_array().map(|count| count.round() as i64);
        Self { vectors: std::array::from_fn(whole), asleep }
    }

    /// It is sound whatever the numbers are: rounding can take a speed just past its limit.
    pub fn state(&self, precision: Precision) -> BodyState {
        let most = [limits::MAX_POSITION, 2.0 * PI, limits::MAX_SPEED, limits::MAX_ANGULAR_SPEED];
        let [position, turn, velocity, spin] = std::array::from_fn(|index| {
            let number =
                |count: i64| clamp(count as f64 * precision.quanta()[index], -most[index], most[index]);
            Vec3::from(self.vectors[index].map(number))
        });
        let state = BodyState::default().with_pose(Pose::new(position, Quat::from_scaled_axis(turn)));
        state.with_velocity(velocity).with_angular_velocity(spin).with_asleep(self.asleep)
    }

    /// Each vector that differs from a baseline's, as its index and the difference.
    #[inline]
    pub fn changes_from<'a>(&'a self, baseline: &'a Self) -> impl Iterator<Item = (usize, [i64; 3])> + 'a {
        let change = |index: usize| {
            std::array::from_fn(|axis| self.vectors[index][axis].wrapping_sub(baseline.vectors[index][axis]))
        };
        (0..4).map(move |index| (index, change(index))).filter(|(_, [x, y, z])| x | y | z != 0)
    }
}
