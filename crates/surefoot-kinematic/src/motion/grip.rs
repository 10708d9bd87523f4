//! Going with a body that the character holds on to.
//!
//! Its velocity takes the character through the step, as momentum does. The next move makes up for what the body's
//! turning and its changes of speed have left over, so the character keeps its place on it for any length of time.

use std::ops::ControlFlow;

use surefoot_collision::internal::{Group, Source};
use surefoot_collision::{Mobility, Owner};
use surefoot_core::BodyId;
use surefoot_math::{Aabb, Vec3};

use super::{Figure, Motion};
use crate::report::Inertia;
use crate::survey::{Carrier, Orders};

/// A hold is lost where it would swing the character about its hands faster than this, in m/s.
const MAX_SWING: f64 = 3.0;

/// The carrier of one move.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    /// Unless it cannot move, or is water.
    body: Option<Owner>,
    velocity: Vec3,
    /// From the character to its place.
    pub slack: Vec3,
}

impl<F: Figure> Motion<'_, F> {
    /// Takes up the carrier that the orders name, if it is still there.
    #[inline(never)]
    pub(super) fn obey(
        &mut self,
        orders: &Orders,
        inertia: Inertia,
        momentum: &mut Option<(Vec3, f64)>,
    ) -> Option<Grip> {
        let (carrier, (velocity, dt)) =
            (orders.carrier.filter(|_| inertia != Inertia::Lost)?, momentum.as_mut()?);
        let grip = match carrier.place {
            Some(place) => self.find_grip(&carrier, place, velocity.length() * *dt)?,
            None => Grip { body: None, velocity: carrier.velocity, slack: Vec3::ZERO },
        };
        (*velocity, self.is_afloat) = (grip.velocity, true);
        self.wish += grip.slack;
        Some(grip)
    }

    /// Of the bodies nearby that have the key, it is the one whose `place` is nearest.
    fn find_grip(&self, carrier: &Carrier, place: Vec3, drifted: f64) -> Option<Grip> {
        let (position, filter) = (self.character.state.position, self.near.filter());
        let longest = self.near.mover.girth() + self.bodies.longest_travel() + drifted;
        let around = Aabb::around(
            position,
            Vec3::splat(2.0 * self.near.mover.size() + longest + self.near.mover.reach),
        );
        let mut best: Option<(Owner, Vec3)> = None;
        let _ = self.colliders.search(Group::Moving, &around, filter.mask, |id, collider| {
            let body = *collider.owner();
            let slack = (body.pose.position - position) + body.pose.rotation * place - self.to_sole();
            let is_nearer = slack.length() < best.map_or(longest, |best| best.1.length());
            let nearest = position.max(collider.bounds().min).min(collider.bounds().max);
            if body.key == carrier.body_key
                && is_nearer
                && filter.accepts(id, collider)
                && !self.would_fling(body.body, nearest)
            {
                best = Some((body, slack));
            }
            ControlFlow::Continue(())
        });
        let (body, slack) = best?;
        let velocity = self.bodies.velocity_at(body.body, position);
        Some(Grip { body: Some(body), velocity, slack: self.to_local(slack) })
    }

    /// Whether a body spins too fast to be held at a `point` of the world.
    pub(super) fn would_fling(&self, body: BodyId, point: Vec3) -> bool {
        let [hand, center] =
            [point, self.character.state.position].map(|it| self.bodies.velocity_at(body, it));
        hand.distance(center) > MAX_SWING
    }

    /// The same carrier, held from where the character is now.
    pub(super) fn renewed(&self, grip: &Grip) -> Carrier {
        let held = grip.body.map(|body| self.carrier_on(&body)).unwrap_or_default();
        Carrier { velocity: grip.velocity, ..held }
    }

    pub(super) fn carrier_of(&self, source: &Source) -> Carrier {
        self.carrier_on(self.colliders[source.collider].owner())
    }

    /// A place is that of the sole, which a change of stance does not move.
    fn to_sole(&self) -> Vec3 {
        let state = &self.character.state;
        self.character.settings.up * -(state.half_height + state.radius)
    }

    fn carrier_on(&self, body: &Owner) -> Carrier {
        if body.mobility == Mobility::Static {
            return Carrier::default();
        }
        let (origin, way) = (self.character.state.position, self.to_world(self.at));
        let place = body.pose.rotation.inverse() * ((origin - body.pose.position) + way + self.to_sole());
        Carrier {
            velocity: self.bodies.velocity_at(body.body, origin + way),
            place: Some(place),
            body_key: body.key,
        }
    }
}
