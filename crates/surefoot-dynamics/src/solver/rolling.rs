//! Rolling resistance: a bounded torque against one body's rolling on another.
//!
//! It goes before the contacts in each pass, and reckons with the grip that their friction will then give.

use surefoot_math::{Mat3, Vec3};

use super::joint::{about_pin, pin_mass};
use super::{Bodies, Spatial, Touch};

#[derive(Debug)]
struct Roller {
    slots: [u32; 2],
    arms: [Vec3; 2],
    /// Keeps the part of a torque that is about the axes on which it rolls.
    axes: Mat3,
    answer: Mat3,
    inertia: Mat3,
    max_impulse: f64,
    impulse: Vec3,
}

#[derive(Debug, Default)]
pub(super) struct Rollers(Vec<Roller>);

impl Rollers {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// `lever` is the torque for each newton of the load, which is that of the last step.
    pub fn add(&mut self, bodies: &Bodies, slots: [u32; 2], touch: &Touch, axes: Mat3, lever: f64, h: f64) {
        let (mut load, mut moment) = (0.0, Vec3::ZERO);
        for (&[x, y, z, _], force) in touch.points().iter().zip(touch.forces.normal.map(f64::from)) {
            (load, moment) = (load + force, moment + Vec3::from([x, y, z]) * force);
        }
        if load > 0.0 {
            let arms = [moment / load, moment / load + touch.offset.into()];
            let grip = pin_mass(slots.map(|slot| &bodies.responses[slot as usize]), &arms);
            let [answer, inertia] = about_pin(bodies, slots, &arms, &grip);
            self.0.push(Roller {
                slots,
                arms,
                axes,
                answer,
                inertia,
                max_impulse: lever * load * h,
                impulse: Vec3::ZERO,
            });
        }
    }

    pub fn warm_start(&self, bodies: &mut Bodies) {
        self.0.iter().for_each(|roller| roller.turn(bodies, roller.impulse));
    }

    pub fn solve(&mut self, bodies: &mut Bodies) {
        for roller in &mut self.0 {
            let velocity = Bodies::relative(&bodies.velocities, roller.slots, &roller.arms);
            let spin = roller.axes * (velocity.angular + roller.answer.transpose_mul(velocity.linear));
            let wanted =
                (roller.impulse - roller.axes * (roller.inertia * spin)).clamp_length(roller.max_impulse);
            roller.turn(bodies, wanted - roller.impulse);
            roller.impulse = wanted;
        }
    }
}

impl Roller {
    fn turn(&self, bodies: &mut Bodies, angular: Vec3) {
        bodies.apply(self.slots, &self.arms, Spatial { linear: Vec3::ZERO, angular });
    }
}
