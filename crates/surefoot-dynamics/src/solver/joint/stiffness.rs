//! Keeps a taut chain from shaking itself apart.
//!
//! A force F at an arm r resists a body's turning like a spring of |F| |r|, which the joints' rows do not see. On a
//! light link under a great load that spring swings faster than a substep can follow. Tournier and others name the term
//! in "Stable Constrained Dynamics" (2015). As Andrews, Teichmann and Kry do (2017), this damps only the excess.

use surefoot_core::internal::Each;
use surefoot_math::Mat3;

use super::JointConstraint;
use crate::solver::algebra::inverse;
use crate::solver::bodies::Response;
use crate::solver::{Bodies, StepContext};

/// The most that the square of a swing's angular frequency, times h², may be. A lone spring is stable up to 4.
pub(super) const STABLE: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default)]
struct Load {
    /// The sum of the springs on a body, times h².
    stiffness: f64,
    greatest: f64,
    /// The joint of the stiffest, and which side of it this body is. Turning about that arm is free.
    joint: (usize, usize),
}

#[derive(Debug, Default)]
pub(super) struct GeometricStiffness(Vec<Load>);

impl GeometricStiffness {
    /// Sets the response of each jointed body as it is turned now, with the inertia that keeps it stable. Once the
    /// bodies have moved, that inertia also takes its share of their spin.
    pub fn apply(
        &mut self,
        joints: &[JointConstraint],
        bodies: &mut Bodies,
        context: &StepContext,
        has_moved: bool,
    ) {
        self.0.clear();
        self.0.resize(bodies.len(), Load::default());
        for (index, joint) in joints.iter().enumerate() {
            let force = joint.lock.linear.length() * context.h;
            for side in 0..2 {
                let (load, spring) =
                    (&mut self.0[joint.slots[side] as usize], force * joint.arm_lengths[side]);
                load.stiffness += spring;
                if spring > load.greatest {
                    (load.greatest, load.joint) = (spring, (index, side));
                }
            }
        }
        for (slot, load) in self.0.iter().enumerate() {
            let Response { inverse_inertia, is_dynamic, has_changed, is_isotropic, .. } =
                bodies.responses[slot];
            let Some(turn) = bodies.turns[slot].filter(|_| is_dynamic) else { continue };
            let mut response =
                if has_changed { bodies.motions[slot].inverse_inertia } else { inverse_inertia };
            let has_turned = has_moved && !is_isotropic;
            if has_turned {
                let axes = Mat3::from(turn);
                response = axes * response * axes.transpose();
            }
            let kept = load.share_kept(&response, joints, bodies);
            if let Some(kept) = kept {
                response = kept * response;
                if has_moved {
                    bodies.velocities[slot].angular = kept * bodies.velocities[slot].angular;
                }
            }
            bodies.responses[slot].inverse_inertia = response;
            bodies.responses[slot].has_changed |= has_turned || kept.is_some();
        }
    }
}

/// The inertia that a body gains from a joint to something far heavier, about which it can only swing as a whole.
fn held(joint: &JointConstraint, side: usize, bodies: &Bodies) -> f64 {
    /// A neighbour that gives way this many times less counts for half. One like itself may zigzag along.
    const FAR: f64 = 10.0;
    let [own, other] = [side, 1 - side].each(|side| joint.slots[side] as usize);
    let Mat3 { x, y, z } = bodies.motions[other].inverse_inertia;
    let [own, other] = [own, other].each(|slot| bodies.responses[slot].inverse_mass.max_element());
    let give = other + (x.x + y.y + z.z) * joint.arms[1 - side].length_squared();
    joint.arms[side].length_squared() / (own + FAR * give)
}

impl Load {
    /// (I + added)⁻¹ I, for the inertia I of a body that needs any added.
    #[inline]
    fn share_kept(&self, response: &Mat3, joints: &[JointConstraint], bodies: &Bodies) -> Option<Mat3> {
        let trace = response.x.x + response.y.y + response.z.z;
        if self.stiffness * trace <= STABLE {
            return None;
        }
        let axis = joints[self.joint.0].arms[self.joint.1].normalize_or_zero();
        let swing = self.stiffness
            / (2.0 / (trace - axis.dot(*response * axis))
                + held(&joints[self.joint.0], self.joint.1, bodies));
        if swing <= STABLE {
            return None;
        }
        let added =
            (Mat3::IDENTITY - Mat3::outer(axis, axis)) * (self.stiffness * (1.0 / STABLE - 1.0 / swing));
        inverse(Mat3::IDENTITY + *response * added)
    }
}
