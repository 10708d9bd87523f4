//! Finds the pairs of colliders that are near each other, and wakes the sleepers that are touched.

use std::ops::ControlFlow;

use surefoot_collision::internal::{GapFinder, Group};
use surefoot_collision::{Collider, Colliders, Mobility};
use surefoot_core::{BodyId, ColliderId};

use super::awake_set::{AwakeBody, AwakeSet};
use super::parts::Viewpoint;
use crate::body::Drive;
use crate::contact::Pair;
use crate::tolerances::{CONTACT_MARGIN, SLOP};
use crate::{Body, Dynamics};

/// A body wakes a sleeper across this gap. It is less than the contact margin, so the two then share an island.
const WAKING_GAP: f64 = 2.0 * SLOP;

#[derive(Debug, Default)]
pub(super) struct PairFinder {
    /// Sorted.
    pub pairs: Vec<Pair>,
    /// The colliders of one awake body, each with a sleeping one that is near it.
    sleepers: Vec<[ColliderId; 2]>,
    gaps: GapFinder,
}

impl PairFinder {
    /// Also fills the roster. Bodies that wake join the end of the list, and get their own turn.
    pub fn run(&mut self, dynamics: &mut Dynamics, colliders: &Colliders, roster: &mut AwakeSet, dt: f64) {
        self.pairs.clear();
        roster.clear(dynamics.bodies.slot_count());
        dynamics.awake.iter().for_each(|&id| roster.add(id, &dynamics.bodies[id], dt));
        let known = dynamics.contacts.iter().filter(|contact| contact.patch == 0).map(|contact| contact.pair);
        self.pairs.extend(known.filter(|&pair| stays(pair, colliders, roster)));

        let mut place = 0;
        while let Some(&id) = dynamics.awake.get(place) {
            for &woken in &dynamics.awake[roster.stances.len()..] {
                roster.add(woken, &dynamics.bodies[woken], dt);
            }
            let (body, AwakeBody { travel, searches, .. }) = (&dynamics.bodies[id], roster.stances[place]);
            let search = Search { dynamics, colliders, roster, id, body, travel, searches };
            body.colliders.iter().for_each(|&collider| search.around(collider, self));
            let is_tied = !body.links.is_empty();
            self.wake_touched(dynamics, colliders, travel);
            if is_tied {
                dynamics.wake_tied(id);
            }
            place += 1;
        }
        self.pairs.sort_unstable_by_key(Pair::rank);
        self.pairs.dedup();
    }

    fn wake_touched(&mut self, dynamics: &mut Dynamics, colliders: &Colliders, travel: f64) {
        self.sleepers.sort_unstable();
        for ids in self.sleepers.drain(..) {
            let [own, sleeper] = ids.map(|id| &colliders[id]);
            if dynamics.bodies[sleeper.body()].is_sleeping() {
                if !Viewpoint::new(sleeper)
                    .is_some_and(|view| view.is_near(own, travel + WAKING_GAP, &mut self.gaps))
                {
                    continue;
                }
                dynamics.wake(sleeper.body());
            }
            self.pairs.push(pair((ids[0], own), (ids[1], sleeper)));
        }
    }
}

/// Whether a pair from the last step is still one, and neither of its bodies will search for it.
#[inline]
fn stays(known: Pair, colliders: &Colliders, roster: &AwakeSet) -> bool {
    let (Some(first), Some(second)) = (colliders.try_get(known.first), colliders.try_get(known.second))
    else {
        return false;
    };
    let is_quiet = |collider: &Collider| match roster.at(roster.place(collider.body())) {
        Some(stance) => !stance.searches,
        None => matches!(collider.owner().mobility, Mobility::Static | Mobility::Kinematic),
    };
    is_quiet(first)
        && is_quiet(second)
        && first.owner().mobility == Mobility::Dynamic
        && first.body() != second.body()
        && pair((known.first, first), (known.second, second)) == known
        // Any change to a collider this near would have set the first body searching.
        && first.bounds().grown(CONTACT_MARGIN).intersects(&second.bounds())
}

/// For colliders of which at least one is dynamic.
#[inline]
fn pair(a: (ColliderId, &Collider), b: (ColliderId, &Collider)) -> Pair {
    let rank = |(id, collider): (ColliderId, &Collider)| (collider.owner().mobility != Mobility::Dynamic, id);
    let (first, second) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
    let scenery = matches!(second.1.owner().mobility, Mobility::Static | Mobility::Kinematic);
    Pair { first: first.0, scenery, second: second.0 }
}

/// The search around one awake body.
struct Search<'a> {
    dynamics: &'a Dynamics,
    colliders: &'a Colliders,
    roster: &'a AwakeSet,
    id: BodyId,
    body: &'a Body,
    travel: f64,
    searches: bool,
}

impl Search<'_> {
    fn around(&self, id: ColliderId, found: &mut PairFinder) {
        let own = &self.colliders[id];
        if own.def().sensor {
            return;
        }
        let groups: &[Group] = match (self.body.is_dynamic(), self.searches) {
            (true, true) => &Group::SOLID,
            // Characters move between steps, and tell nobody.
            (true, false) => &[Group::Characters],
            (false, _) => &[Group::Moving],
        };
        for &group in groups.iter().filter(|&&group| self.colliders.has_any(group)) {
            // Of two awake bodies the faster finds the other, which therefore travels no further than it does.
            let travel = if group == Group::Moving { 2.0 * self.travel } else { self.travel };
            let region = own.bounds().grown(CONTACT_MARGIN + travel);
            let _ = self.colliders.search(group, &region, own.def().mask, |other_id, other| {
                self.consider((id, own), (other_id, other), found);
                ControlFlow::Continue(())
            });
        }
    }

    #[inline]
    fn consider(&self, own: (ColliderId, &Collider), other: (ColliderId, &Collider), found: &mut PairFinder) {
        let (id, is_dynamic) = (other.1.body(), other.1.owner().mobility == Mobility::Dynamic);
        let awake = self.roster.at(self.roster.place(id));
        let finds_this =
            awake.is_some_and(|other| other.searches && (other.travel, self.id) >= (self.travel, id));
        if finds_this || !(is_dynamic || self.body.is_dynamic()) || !own.1.collides_with(other.1) {
            return;
        }
        let reach = CONTACT_MARGIN + self.travel + awake.map_or(0.0, |other| other.travel);
        if !own.1.bounds().grown(reach).intersects(&other.1.bounds()) || self.is_exempt(other.1) {
            return;
        }
        if !is_dynamic || awake.is_some() {
            found.pairs.push(pair(own, other));
        } else if self.dynamics.bodies.find(id).is_some_and(Body::is_sleeping) {
            found.sleepers.push([own.0, other.0]);
        }
    }

    /// Whether the other is a character that stands on this body, or is joined to it.
    #[inline]
    fn is_exempt(&self, other: &Collider) -> bool {
        let rides = |body: &Body| body.drive == Drive::Placed { passes: Some(self.id) };
        other.owner().mobility == Mobility::Character
            && self.dynamics.bodies.find(other.body()).is_some_and(rides)
            || self.dynamics.is_joined(self.body, other.body())
    }
}
