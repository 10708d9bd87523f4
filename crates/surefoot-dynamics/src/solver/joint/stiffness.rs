//! Keeps a taut chain from shaking itself apart.
//!
//! A force F at an arm r resists a body's turning like a spring of |F| |r|, which the joints' rows do not see. On a
//! light link under a great load that spring swings faster than a substep can follow. Tournier and others name the term
//! in "Stable Constrained Dynamics" (2015). As Andrews, Teichmann and Kry do (2017), this damps only the excess.
//!
//! A swing that is stable can still be a quiver that never ends. That is damped by the second, so alike at every rate.

use surefoot_core::internal::Each;
use surefoot_math::{Mat3, Vec3, max, min};

use super::JointConstraint;
use crate::solver::algebra::inverse;
use crate::solver::bodies::Response;
use crate::solver::{Bodies, StepContext};

/// The most that the square of a swing's angular frequency, times h², may be. A lone spring is stable up to 4.
pub(super) const STABLE: f64 = 0.5;

/// A swing that is faster than this, in radians a second, is seen only as a quiver,
const QUIVER: f64 = 30.0;
/// and the excess gets this damping ratio. At 1 a load can still be whipped by its links, by more at short steps.
const DAMPING_RATIO: f64 = 2.0;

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
            let swing = load.swing(&response, joints, bodies, context.h);
            if let Some(swing) = swing.filter(|_| has_moved) {
                swing.damp(&mut bodies.velocities[slot].angular, context.h);
            }
            let kept = swing.and_then(|swing| swing.share_kept(&response, load.stiffness));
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
    /// None, if it is slow enough to be left alone.
    #[inline]
    fn swing(&self, response: &Mat3, joints: &[JointConstraint], bodies: &Bodies, h: f64) -> Option<Swing> {
        let (trace, least) =
            (response.x.x + response.y.y + response.z.z, min(STABLE, QUIVER * QUIVER * h * h));
        if self.stiffness * trace <= least {
            return None;
        }
        let (joint, side) = (&joints[self.joint.0], self.joint.1);
        let axis = joint.arms[side].normalize_or_zero();
        let rate = self.stiffness / (2.0 / (trace - axis.dot(*response * axis)) + held(joint, side, bodies));
        (rate > least).then_some(Swing { axis, rate })
    }
}

/// How a body rocks under the pull of its joints.
#[derive(Clone, Copy)]
struct Swing {
    /// Turning about this is free.
    axis: Vec3,
    /// The square of its angular frequency, times h².
    rate: f64,
}

impl Swing {
    fn damp(&self, spin: &mut Vec3, h: f64) {
        let damping = 2.0 * DAMPING_RATIO * max(self.rate.sqrt() - QUIVER * h, 0.0);
        *spin -= spin.across(self.axis) * (damping / (1.0 + damping));
    }

    /// (I + added)⁻¹ I, for the inertia I of a body that needs any added.
    #[inline]
    fn share_kept(&self, response: &Mat3, stiffness: f64) -> Option<Mat3> {
        if self.rate <= STABLE {
            return None;
        }
        let across = Mat3::IDENTITY - Mat3::outer(self.axis, self.axis);
        inverse(Mat3::IDENTITY + *response * (across * (stiffness * (1.0 / STABLE - 1.0 / self.rate))))
    }
}
