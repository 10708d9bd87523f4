//! Keeps a tall stack from buckling, and a light body from rocking under a heavy one.
//!
//! A load F on a face at a height r over a body's centre tips it like a spring of −F r. The contacts that resist are
//! only as stiff as the body's own inertia makes them, however much rests on it. So a body that is pressed between
//! faces, and could not turn by itself anyway, is solved with an inertia that grows with its load.

use surefoot_math::{Mat3, Vec3};

use super::algebra::inverse;
use super::bodies::{SINK, WORLD};
use super::graph::Member;
use super::{Bodies, StepContext, Touch};

/// The inertia that is added, in units of F r h². A cube under ten more turns as if it had 2.7 times its own.
const STEADINESS: f64 = 150.0;
/// Adding less than this share to the inertia is not worth the work.
const LEAST_SHARE: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
struct Load {
    net: Vec3,
    gross: f64,
    /// The sum of F r.
    tipping: f64,
}

impl Load {
    #[inline]
    fn add(&mut self, direction: Vec3, force: f64, height: f64) {
        self.net += direction * force;
        self.gross += force;
        self.tipping += force * height.abs();
    }
}

#[derive(Debug, Default)]
pub(super) struct Loads(Vec<Load>);

impl Loads {
    pub fn steady(
        &mut self,
        bodies: &mut Bodies,
        contacts: impl Iterator<Item = Member>,
        touches: &[Touch],
        context: &StepContext,
    ) {
        self.0.clear();
        self.0.resize(bodies.len(), Load::default());
        for Member { touch, slots, .. } in contacts.filter(|member| member.point_count > 2) {
            let touch = &touches[touch as usize];
            let (force, normal) =
                (f64::from(touch.forces.normal.iter().sum::<f32>()), Vec3::from(touch.normal));
            let [x, y, z, _] = touch.points[0];
            let height = normal.dot([x, y, z].into());
            self.0[slots[0] as usize].add(normal, force, height);
            if slots[1] != WORLD {
                self.0[slots[1] as usize].add(-normal, force, height + normal.dot(touch.offset.into()));
            }
        }
        for (slot, load) in
            self.0.iter().enumerate().skip(SINK as usize + 1).filter(|(_, load)| load.gross > 0.0)
        {
            let added =
                STEADINESS * context.h * context.h * load.tipping * (1.0 - load.net.length() / load.gross);
            let motion = &mut bodies.motions[slot];
            let Mat3 { x, y, z } = motion.inverse_inertia;
            if added * (x.x + y.y + z.z) > LEAST_SHARE
                && let Some(kept) = inverse(Mat3::IDENTITY + motion.inverse_inertia * added)
            {
                (motion.inverse_inertia, motion.gain.angular) =
                    (kept * motion.inverse_inertia, kept * motion.gain.angular);
                bodies.responses[slot].inverse_inertia = motion.inverse_inertia;
            }
        }
    }
}
