//! Refuses a step that has too many pairs, before it changes anything.

use std::ops::ControlFlow;

use surefoot_collision::internal::Group;
use surefoot_collision::{Colliders, Mobility};
use surefoot_core::{Error, Result, limits};

use crate::{Body, Dynamics};

impl Dynamics {
    /// Refuses a world in which the bounds of awake bodies overlap in more than `MAX_PAIRS` pairs.
    #[doc(hidden)]
    pub fn check_pairs(&self, colliders: &Colliders) -> Result<()> {
        // Counting all of them would cost as much as finding them. The last step's, with those of the bodies that have
        // been put somewhere since, show whether that is needed.
        if colliders.len().saturating_mul(colliders.len()) / 2 > limits::MAX_PAIRS
            && self.has_too_many_pairs(colliders, self.contacts.len(), |body| body.disturbed)
            && self.has_too_many_pairs(colliders, 0, |_| true)
        {
            let problem = format_args!(
                "of colliders that overlap are more than {}: part or remove the bodies that are in one place",
                limits::MAX_PAIRS
            );
            return Err(Error::limit("pairs", problem));
        }
        Ok(())
    }

    fn has_too_many_pairs(
        &self,
        colliders: &Colliders,
        mut count: usize,
        is_counted: impl Fn(&Body) -> bool,
    ) -> bool {
        let bodies = self
            .awake
            .iter()
            .map(|&id| &self.bodies[id])
            .filter(|body| body.is_dynamic() && is_counted(body));
        let solids =
            bodies.flat_map(|body| &body.colliders).map(|&id| &colliders[id]).filter(|own| !own.def().sensor);
        for (own, group) in solids.flat_map(|own| Group::SOLID.map(|group| (own, group))) {
            let _ = colliders.search(group, &own.bounds(), own.def().mask, |_, other| {
                let counts_it = other.owner().mobility == Mobility::Dynamic
                    && other.body() < own.body()
                    && self.bodies.find(other.body()).is_some_and(|body| body.is_awake() && is_counted(body));
                count += usize::from(other.body() != own.body() && !counts_it && own.collides_with(other));
                ControlFlow::Continue(())
            });
            if count > limits::MAX_PAIRS {
                break;
            }
        }
        count > limits::MAX_PAIRS
    }
}
