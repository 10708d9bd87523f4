//! Who stands on each body, so that an edit finds its riders without looking at every character.

use surefoot_core::{BodyId, ColliderId};

use crate::View;
use crate::owners::{BodyOwner, BodyTable};

/// What an edit did to a body, or to one of its colliders, as ground.
#[derive(Clone, Copy, Debug)]
pub(crate) enum GroundChange {
    None,
    Gone(Option<ColliderId>),
    /// It may or may not still hold its riders.
    Altered(Option<ColliderId>),
}

impl GroundChange {
    /// Whether it concerns those who stand on this one of the body's colliders.
    pub fn affects(self, ground: ColliderId) -> bool {
        matches!(self, Self::Gone(only) | Self::Altered(only) if only.is_none_or(|only| only == ground))
    }
}

/// A body's place in the doubly linked list of its ground's riders, and the head of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RiderLinks {
    ground: Option<BodyId>,
    previous: Option<BodyId>,
    next: Option<BodyId>,
    first_rider: Option<BodyId>,
}

pub(crate) type Riders = BodyTable<RiderLinks>;

impl Riders {
    /// In an order that depends on the past, and so must decide nothing.
    pub fn on(&self, ground: BodyId) -> impl Iterator<Item = BodyId> {
        std::iter::successors(self.get(ground).first_rider, |&rider| self.get(rider).next)
    }

    fn unlink(&mut self, rider: BodyId) {
        let RiderLinks { ground: Some(ground), previous, next, .. } = self.get(rider) else { return };
        match previous {
            Some(previous) => self.update(previous, |links| links.next = next),
            None => self.update(ground, |links| links.first_rider = next),
        }
        if let Some(next) = next {
            self.update(next, |links| links.previous = previous);
        }
        self.update(rider, |links| links.ground = None);
    }

    fn link(&mut self, rider: BodyId, ground: BodyId) {
        let next = self.get(ground).first_rider;
        self.update(ground, |links| links.first_rider = Some(rider));
        if let Some(next) = next {
            self.update(next, |links| links.previous = Some(rider));
        }
        self.update(rider, |links| (links.ground, links.previous, links.next) = (Some(ground), None, next));
    }
}

impl View {
    /// Notes what the character that owns `rider` stands on now.
    pub(crate) fn note_ground(&mut self, rider: BodyId, ground: Option<BodyId>) {
        if self.riders.get(rider).ground != ground {
            self.riders.unlink(rider);
            // A file may name ground that is gone.
            if let Some(ground) = ground.filter(|&ground| self.dynamics.try_body(ground).is_some()) {
                self.riders.link(rider, ground);
            }
        }
    }

    pub(crate) fn tell_riders(&mut self, ground: BodyId, change: GroundChange) {
        if matches!(change, GroundChange::None) {
            return;
        }
        let mut owners = Vec::from_iter(self.riders.on(ground).map(|rider| self.owners.get(rider)));
        owners.sort_unstable();
        for owner in owners {
            match owner {
                BodyOwner::Character(id) => self.tell_character(id, change),
                BodyOwner::Floating(id) => self.tell_floating(id, change),
                BodyOwner::None => unreachable!("only characters ride"),
            }
        }
    }
}
