//! How a cargo names what stays behind, and how that is found in another world.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use surefoot_collision::Colliders;
use surefoot_collision::internal::Group;
use surefoot_core::internal::{NO_BODY, NO_COLLIDER, Renaming};
use surefoot_core::{BodyId, ColliderId, State, StateHash, hash};
use surefoot_math::{Aabb, Vec3};

use crate::Dynamics;

/// A collider, in terms that mean the same in any world. A body goes by its first collider.
#[derive(Clone, Copy, Debug, State)]
pub enum Landmark {
    #[state(tag = 0)]
    Keyed { body: u64, collider: u32 },
    #[state(tag = 1)]
    Placed { bounds: Aabb, shape: StateHash },
}

impl Landmark {
    /// The bits of an id whose index is too great for any object's.
    fn fingerprint(&self) -> u64 {
        hash(self).0 | 1 << 31
    }

    fn find(&self, dynamics: &Dynamics, colliders: &Colliders) -> Option<(BodyId, ColliderId)> {
        match *self {
            Self::Keyed { body, collider } => {
                let id = dynamics.find_body(body)?;
                Some((
                    id,
                    dynamics.bodies[id].colliders.get(collider as usize).copied().unwrap_or(NO_COLLIDER),
                ))
            }
            Self::Placed { bounds, shape } => {
                let (mut twins, middle) = (Vec::new(), Aabb::around(bounds.center(), Vec3::splat(1e-3)));
                for group in Group::SOLID {
                    let _ = colliders.search(group, &middle, u64::MAX, |id, collider| {
                        let is_twin = collider.bounds() == bounds && hash(collider.shape()) == shape;
                        twins.extend(is_twin.then_some((collider.body(), id)));
                        ControlFlow::Continue(())
                    });
                }
                twins.into_iter().min()
            }
        }
    }
}

/// From a world's ids to a cargo's.
pub struct Packing<'a> {
    pub(super) dynamics: &'a Dynamics,
    pub(super) colliders: &'a Colliders,
    pub(super) own_bodies: BTreeMap<BodyId, BodyId>,
    pub(super) own_colliders: BTreeMap<ColliderId, ColliderId>,
    pub(super) landmarks: BTreeMap<u64, Landmark>,
}

impl Packing<'_> {
    /// What a cargo calls a body that it has named already.
    pub fn known_body(&self, id: BodyId) -> Option<BodyId> {
        let named =
            || self.landmark(id, 0).map(|it| it.fingerprint()).filter(|it| self.landmarks.contains_key(it));
        self.own_bodies.get(&id).copied().or_else(|| named().map(BodyId::from_bits))
    }

    pub fn into_landmarks(self) -> Vec<Landmark> {
        self.landmarks.into_values().collect()
    }

    fn landmark(&self, body: BodyId, place: usize) -> Option<Landmark> {
        let body = self.dynamics.try_body(body)?;
        if let Some(key) = body.key {
            return Some(Landmark::Keyed { body: key, collider: place as u32 });
        }
        let collider = &self.colliders[*body.colliders.get(place)?];
        Some(Landmark::Placed { bounds: collider.bounds(), shape: hash(collider.shape()) })
    }

    fn note(&mut self, landmark: Landmark) -> u64 {
        self.landmarks.insert(landmark.fingerprint(), landmark);
        landmark.fingerprint()
    }
}

impl Renaming for Packing<'_> {
    fn body(&mut self, id: BodyId) -> BodyId {
        let own = self.own_bodies.get(&id).copied();
        own.or_else(|| self.landmark(id, 0).map(|it| BodyId::from_bits(self.note(it)))).unwrap_or(NO_BODY)
    }

    fn collider(&mut self, id: ColliderId) -> ColliderId {
        let own = self.own_colliders.get(&id).copied();
        let outside = || {
            let body = self.colliders.try_get(id)?.body();
            let place = self.dynamics.bodies[body].colliders.iter().position(|&it| it == id)?;
            self.landmark(body, place).map(|it| ColliderId::from_bits(self.note(it)))
        };
        own.or_else(outside).unwrap_or(NO_COLLIDER)
    }
}

/// From a cargo's ids to a world's. What that world lacks gets a stale id.
#[derive(Default)]
pub struct Unpacking {
    pub(super) bodies: BTreeMap<BodyId, BodyId>,
    pub(super) colliders: BTreeMap<ColliderId, ColliderId>,
}

impl Unpacking {
    pub fn new(landmarks: &[Landmark], dynamics: &Dynamics, colliders: &Colliders) -> Self {
        let mut names = Self::default();
        for landmark in landmarks {
            if let Some((body, collider)) = landmark.find(dynamics, colliders) {
                names.bodies.insert(BodyId::from_bits(landmark.fingerprint()), body);
                names.colliders.insert(ColliderId::from_bits(landmark.fingerprint()), collider);
            }
        }
        names
    }
}

impl Renaming for Unpacking {
    fn body(&mut self, id: BodyId) -> BodyId {
        self.bodies.get(&id).copied().unwrap_or(NO_BODY)
    }

    fn collider(&mut self, id: ColliderId) -> ColliderId {
        self.colliders.get(&id).copied().unwrap_or(NO_COLLIDER)
    }
}

impl crate::contact::Contact {
    /// `None` if one of the two has no other name.
    pub(super) fn renamed(mut self, names: &mut dyn Renaming) -> Option<Self> {
        (self.pair.first, self.pair.second) =
            (names.collider(self.pair.first), names.collider(self.pair.second));
        self.bodies = self.bodies.map(|id| names.body(id));
        let is_lost =
            self.bodies.contains(&NO_BODY) || [self.pair.first, self.pair.second].contains(&NO_COLLIDER);
        (!is_lost).then_some(self)
    }
}
