//! Putting islands to sleep and waking them.
//!
//! A sleeping island is a ring of bodies, each with a chain of its contacts. Both live in shared pages, so a
//! step, a snapshot and a hash never visit them.

use std::fmt;
use std::ops::ControlFlow;

use smallvec::SmallVec;
use surefoot_collision::internal::Group;
use surefoot_collision::{Colliders, Mobility};
use surefoot_core::internal::ArenaId;
use surefoot_core::{BodyId, State};
use surefoot_math::{Aabb, Vec3};

use crate::Dynamics;
use crate::contact::Contact;
use crate::tolerances::{CONTACT_MARGIN, MAX_STRAY};

/// A sleeping body's place in its island.
#[derive(Clone, Copy, Debug, State)]
pub(crate) struct IslandLink {
    pub next: BodyId,
    pub contacts: Option<RestingId>,
}

#[derive(Clone, Copy, Debug, State)]
pub(crate) struct RestingContact {
    pub contact: Contact,
    pub next: Option<RestingId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
pub(crate) struct RestingId {
    index: u32,
    generation: u32,
}

impl ArenaId for RestingId {
    const NOUN: &'static str = "resting contact";

    fn from_parts(index: u32, generation: u32) -> Self {
        Self { index, generation }
    }

    fn parts(self) -> (u32, u32) {
        (self.index, self.generation)
    }
}

impl fmt::Display for RestingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Self::NOUN, self.index)
    }
}

impl Dynamics {
    /// Wakes a living body's island, and starts the body's time at rest anew.
    pub(crate) fn wake(&mut self, mut id: BodyId) {
        if !self.bodies[id].is_dynamic() {
            return;
        }
        loop {
            let body = &mut self.bodies[id];
            (body.rest_time, body.strayed) = (0.0, MAX_STRAY);
            let Some(IslandLink { next, mut contacts }) = body.island.take() else { return };
            self.sleepers -= 1;
            self.awake.push(id);
            while let Some(resting) = contacts.and_then(|resting| self.resting.remove(resting).ok()) {
                self.contacts.make_mut().push(resting.contact);
                contacts = resting.next;
            }
            id = next;
        }
    }

    /// Wakes a body whose contacts must be found anew.
    pub(crate) fn unsettle(&mut self, id: BodyId) {
        if self.bodies[id].is_dynamic() {
            self.wake(id);
            self.bodies[id].disturbed = true;
        }
    }

    /// Unsettles the bodies that may have a contact within `bounds`.
    pub(crate) fn wake_near(&mut self, colliders: &Colliders, bounds: Aabb) {
        let mut near = SmallVec::<[BodyId; 32]>::new();
        let region = bounds.grown(2.0 * CONTACT_MARGIN);
        let _ = colliders.search(Group::Moving, &region, u64::MAX, |_, collider| {
            if collider.owner().mobility == Mobility::Dynamic && self.bodies.find(collider.body()).is_some() {
                near.push(collider.body());
            }
            ControlFlow::Continue(())
        });
        near.sort_unstable();
        near.into_iter().for_each(|id| self.unsettle(id));
    }

    /// Wakes a body, all that is near it and all that is tied to it.
    pub(crate) fn disturb(&mut self, colliders: &Colliders, id: BodyId) {
        self.unsettle(id);
        for index in 0..self.bodies[id].colliders.len() {
            let collider = &colliders[self.bodies[id].colliders[index]];
            if !collider.def().sensor || collider.def().fluid.is_some() {
                self.wake_near(colliders, collider.bounds());
            }
        }
        for index in 0..self.bodies[id].links.len() {
            self.wake_ends(self.ends(self.bodies[id].links[index]));
        }
    }

    pub(crate) fn wake_in_moving_water(&mut self, colliders: &Colliders) {
        if colliders.fluid_count() == 0 {
            return;
        }
        let machines = self.awake.iter().map(|&id| &self.bodies[id]).filter(|body| !body.is_dynamic());
        let waters = machines
            .flat_map(|body| &body.colliders)
            .map(|&id| &colliders[id])
            .filter(|it| it.def().fluid.is_some());
        let bounds: SmallVec<[Aabb; 4]> = waters.map(|water| water.bounds()).collect();
        bounds.into_iter().for_each(|bounds| self.wake_near(colliders, bounds));
    }

    /// Puts one body to sleep as an island of its own.
    pub(crate) fn force_sleep(&mut self, id: BodyId) {
        let body = &self.bodies[id];
        if body.is_dynamic() && body.is_awake() && body.can_sleep {
            // What touches it has to find it again, to wake it.
            for contact in self.contacts.iter().filter(|contact| contact.bodies.contains(&id)) {
                for other in contact.bodies {
                    if self.bodies.find(other).is_some_and(|body| body.is_dynamic()) {
                        self.bodies[other].strayed = MAX_STRAY;
                    }
                }
            }
            self.put_to_sleep(id, id);
            self.shelve_sleepers();
        }
    }

    /// Stops an awake body and links it into a ring. [`shelve_sleepers`](Self::shelve_sleepers) must follow.
    pub(crate) fn put_to_sleep(&mut self, id: BodyId, next: BodyId) {
        let body = &mut self.bodies[id];
        body.set_velocities(Vec3::ZERO, Vec3::ZERO);
        (body.force, body.torque) = (Vec3::ZERO, Vec3::ZERO);
        body.island = Some(IslandLink { next, contacts: None });
        self.sleepers += 1;
    }

    /// Takes what has stopped out of the lists that a step walks.
    pub(crate) fn shelve_sleepers(&mut self) {
        let Self { bodies, awake, contacts, resting, .. } = self;
        awake.retain(|&id| bodies[id].is_awake());
        contacts.make_mut().retain(|&contact| {
            let asleep = |id: &BodyId| bodies.find(*id).is_some_and(|body| body.is_sleeping());
            let Some(owner) = contact.bodies.into_iter().find(asleep) else { return true };
            if let Some(island) = bodies[owner].island.as_mut().filter(|_| contact.points.count > 0) {
                island.contacts = Some(resting.insert(RestingContact { contact, next: island.contacts }));
            }
            false
        });
    }
}
