//! What kinematic characters, which are not solved, ask of one step.

use surefoot_core::{BodyId, State, limits};
use surefoot_math::{Vec3, min};

use super::awake_set::{ABSENT, AwakeSet};
use crate::Dynamics;
use crate::link::Ends;

/// A mass that stands on a dynamic body.
#[derive(Clone, Copy, Debug, PartialEq, State)]
pub struct Burden {
    pub body: BodyId,
    pub mass: f64,
    pub point: Vec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Guests<'a> {
    /// Sorted by body.
    pub burdens: &'a [Burden],
    /// Dynamic bodies, each with a character's body that gives way to it. They are sorted.
    pub passing: &'a [[BodyId; 2]],
}

/// A body that has taken on its burdens for the length of a solve, and what it was before.
#[derive(Clone, Copy, Debug)]
pub(super) struct Laden {
    body: BodyId,
    own: crate::body::MassData,
}

impl Dynamics {
    /// A burden adds its mass as well as its weight, or it would shoot a light body away.
    pub(super) fn take_on(&mut self, burdens: &[Burden], awake: &mut AwakeSet) {
        for burdens in burdens.chunk_by(|a, b| a.body == b.body) {
            let id = burdens[0].body;
            if awake.place(id) == ABSENT {
                continue;
            }
            let body = &mut self.bodies[id];
            let own = body.mass_data;
            for &Burden { mass, point, .. } in burdens {
                body.mass_data.mass = min(body.mass_data.mass + mass, limits::MAX_MASS);
                body.force += self.gravity * (mass * (1.0 - body.gravity_scale));
                body.torque += body.arm_to(point).cross(self.gravity * mass);
            }
            body.mass_data.inverse_inertia = own.inverse_inertia * (own.mass / body.mass_data.mass);
            awake.laden.push(Laden { body: id, own });
        }
    }

    pub(super) fn set_down(&mut self, awake: &mut AwakeSet) {
        awake.laden.drain(..).for_each(|Laden { body, own }| self.bodies[body].mass_data = own);
    }

    /// A spring is given by its frequency, so a burden would stiffen it. This factor on that lets it sag instead.
    pub(super) fn softening(&self, ends: Ends, laden: &[Laden]) -> f64 {
        let (mut now, mut before) = (0.0, 0.0);
        for id in ends.iter().filter(|&id| self.bodies[id].is_dynamic()) {
            let mass = self.bodies[id].mass();
            now += 1.0 / mass;
            before +=
                1.0 / laden.binary_search_by_key(&id, |it| it.body).map_or(mass, |at| laden[at].own.mass);
        }
        (now / before).sqrt()
    }
}
