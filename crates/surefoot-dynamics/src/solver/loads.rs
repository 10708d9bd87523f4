//! Keeps a tall stack from buckling, and a light body from giving way under a heavy one.
//!
//! A contact is only as stiff as its lighter body's own inertia makes it, however much rests on that. So a body that its
//! load holds fast anyway is solved as if it were harder to move:
//!
//! - A load F on a face at a height r over its centre tips it like a spring of −F r. If it is pressed between faces, its
//!   inertia grows with that.
//! - If it lies on what cannot yield, under something far heavier, its mass grows with that. Momentum is not kept
//!   there in any case.

use surefoot_core::internal::Each;
use surefoot_math::{Mat3, Vec3};

use super::algebra::inverse;
use super::bodies::SINK;
use super::graph::Member;
use super::{Bodies, StepContext, Touch};

/// The inertia that is added, in units of F r h². A cube under ten more turns as if it had 2.7 times its own.
const STEADINESS: f64 = 150.0;
/// Adding less than this share to the inertia is not worth the work.
const LEAST_SHARE: f64 = 0.1;
/// A body that is pinned to the ground has at least this share of the mass on it. One that followed the force would
/// pump the two into bouncing.
const MASS_SHARE: f64 = 1.0 / 16.0;
/// It is pinned if its load's cosine to the ground's normal is below this.
const PINNED: f64 = -0.7;

#[derive(Clone, Copy, Debug, Default)]
struct Load {
    /// Of the forces on its faces.
    net: Vec3,
    gross: f64,
    /// The sum of F r.
    tipping: f64,
    /// The mass that its heaviest load asks of it, and the way in which that presses.
    burden: (f64, Vec3),
    /// The sum of the forces from what cannot yield.
    ground: Vec3,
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
    pub fn clear(&mut self, bodies: usize) {
        self.0.clear();
        self.0.resize(bodies, Load::default());
    }

    /// By its forces in the last step.
    #[inline]
    pub fn add(&mut self, bodies: &Bodies, Member { slots, point_count, .. }: Member, touch: &Touch) {
        let slots = slots.each(|slot| slot as usize);
        let inverse_masses = slots.each(|slot| bodies.responses[slot].inverse_mass.max_element());
        let (light, is_ground) =
            (usize::from(inverse_masses[1] > inverse_masses[0]), !bodies.responses[slots[1]].is_dynamic);
        let is_lopsided = !is_ground && inverse_masses[1 - light] < MASS_SHARE * inverse_masses[light];
        if point_count <= 2 && !is_lopsided && !is_ground {
            return;
        }
        let (force, normal) = (f64::from(touch.forces.normal.iter().sum::<f32>()), Vec3::from(touch.normal));
        if is_ground {
            self.0[slots[0]].ground += normal * force;
        }
        if is_lopsided && force > 0.0 && inverse_masses[1 - light] > 0.0 {
            let (load, mass) = (&mut self.0[slots[light]], MASS_SHARE / inverse_masses[1 - light]);
            if mass > load.burden.0 {
                load.burden = (mass, if light == 0 { normal } else { -normal });
            }
        }
        let [x, y, z, _] = touch.points[0];
        let height = normal.dot([x, y, z].into());
        if point_count > 2 || is_lopsided && light == 0 {
            self.0[slots[0]].add(normal, force, height);
        }
        if !is_ground && (point_count > 2 || light == 1) {
            self.0[slots[1]].add(-normal, force, height + normal.dot(touch.offset.into()));
        }
    }

    pub fn steady(&self, bodies: &mut Bodies, context: &StepContext) {
        for (slot, load) in
            self.0.iter().enumerate().skip(SINK as usize + 1).filter(|(_, load)| load.gross > 0.0)
        {
            let (response, motion) = (&mut bodies.responses[slot], &mut bodies.motions[slot]);
            let heavier = load.burden.0 * response.inverse_mass.max_element();
            if heavier > 1.0 && load.ground.dot(load.burden.1) < PINNED * load.ground.length() {
                (response.inverse_mass, motion.gain) =
                    (response.inverse_mass / heavier, motion.gain.scaled(1.0 / heavier));
                response.inverse_inertia = response.inverse_inertia * (1.0 / heavier);
                motion.inverse_inertia = response.inverse_inertia;
            }
            let added =
                STEADINESS * context.h * context.h * load.tipping * (1.0 - load.net.length() / load.gross);
            let Mat3 { x, y, z } = response.inverse_inertia;
            if added * (x.x + y.y + z.z) > LEAST_SHARE
                && let Some(kept) = inverse(Mat3::IDENTITY + response.inverse_inertia * added)
            {
                (response.inverse_inertia, motion.gain.angular) =
                    (kept * response.inverse_inertia, kept * motion.gain.angular);
                motion.inverse_inertia = response.inverse_inertia;
            }
        }
    }
}
