use std::fmt;

use surefoot_core::{BodyId, ColliderId};

use crate::Collider;

type Predicate<'a> = &'a (dyn Fn(ColliderId, &Collider) -> bool + 'a);

/// Which colliders a query sees. By default, every one that is not a sensor.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Filter<'a> {
    /// A collider must be on one of these layers.
    pub mask: u64,
    /// If set, a collider's own mask must also meet these layers, as when two things collide.
    pub layers: Option<u64>,
    /// Whether sensors count.
    pub sensors: bool,
    /// A body to leave out, often the asker's own.
    pub ignored_body: Option<BodyId>,
    /// More bodies to leave out.
    pub ignored_bodies: &'a [BodyId],
    /// Colliders to leave out.
    pub ignored_colliders: &'a [ColliderId],
    /// A last test. It is called in no fixed order, so it must not depend on its own earlier calls.
    pub predicate: Option<Predicate<'a>>,
    /// Whether soft characters are left out.
    #[doc(hidden)]
    pub soft: bool,
}

impl Default for Filter<'_> {
    #[inline]
    fn default() -> Self {
        Self {
            mask: u64::MAX,
            layers: None,
            sensors: false,
            ignored_body: None,
            ignored_bodies: &[],
            ignored_colliders: &[],
            predicate: None,
            soft: false,
        }
    }
}

impl<'a> Filter<'a> {
    surefoot_core::setters! {
        with_mask => mask: u64,
        with_layers => layers: some u64,
        with_sensors => sensors: bool,
        without_body => ignored_body: some BodyId,
        without_bodies => ignored_bodies: &'a [BodyId],
        without_colliders => ignored_colliders: &'a [ColliderId],
        with_predicate => predicate: some Predicate<'a>,
    }

    /// Whether a query with this filter sees a collider.
    #[inline]
    pub fn accepts(&self, id: ColliderId, collider: &Collider) -> bool {
        let (def, body) = (collider.def(), collider.body());
        def.layers & self.mask != 0
            && self.layers.is_none_or(|layers| layers & def.mask != 0)
            && (self.sensors || !def.sensor)
            && !(self.soft && def.soft)
            && self.ignored_body != Some(body)
            && !self.ignored_bodies.contains(&body)
            && !self.ignored_colliders.contains(&id)
            && self.predicate.is_none_or(|predicate| predicate(id, collider))
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter")
            .field("mask", &self.mask)
            .field("sensors", &self.sensors)
            .finish_non_exhaustive()
    }
}
