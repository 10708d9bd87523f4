//! What the phases of collision read.

use std::borrow::Cow;

use surefoot_collision::{Collider, Colliders, Mobility};
use surefoot_core::BodyId;

use super::awake_set::{AwakeBody, AwakeSet};
use crate::body::Drive;
use crate::{Body, Dynamics};

#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub dynamics: &'a Dynamics,
    pub colliders: &'a Colliders,
    pub awake: &'a AwakeSet,
}

impl<'a> Scene<'a> {
    /// The body of any collider, awake or not.
    #[inline(always)]
    pub fn body_of(&self, collider: &Collider) -> Cow<'a, AwakeBody> {
        match self.awake.at(self.awake.place(collider.body())) {
            Some(awake) => Cow::Borrowed(awake),
            None => Cow::Owned(match self.placed(collider) {
                Some(body) => AwakeBody { disturbed: false, ..AwakeBody::of(body, self.dynamics.last_dt) },
                None => AwakeBody::still(collider.owner().pose),
            }),
        }
    }

    /// Whether a collider of `body` can touch another.
    #[inline]
    pub fn collides(&self, (id, body): (BodyId, &Body), own: &Collider, other: &Collider) -> bool {
        other.body() != id
            && own.collides_with(other)
            && self.placed(other).is_none_or(|placed| {
                placed.drive != Drive::Placed { passes: Some(id) }
                    && self.awake.passing.binary_search(&[id, other.body()]).is_err()
            })
            && self.dynamics.passed_by(id).binary_search(&other.body()).is_err()
            && !self.dynamics.is_joined(body, other.body())
    }

    #[inline]
    fn placed(&self, collider: &Collider) -> Option<&Body> {
        let is_placed = collider.owner().mobility == Mobility::Character;
        is_placed.then(|| self.dynamics.bodies.find(collider.body())).flatten()
    }
}
