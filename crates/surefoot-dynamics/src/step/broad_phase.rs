//! Finds the pairs of colliders that may meet in this step, and wakes the sleepers that are touched.

use std::cell::Cell;
use std::ops::ControlFlow;

use surefoot_collision::internal::{Corridor, Gap, Group, Region};
use surefoot_collision::{Collider, Colliders, Mobility};
use surefoot_core::{BodyId, ColliderId};
use surefoot_math::{max, min};

use super::awake_set::{AwakeBody, AwakeSet};
use super::scene::Scene;
use super::time_of_impact::RelativeSweep;
use super::viewpoint::Viewpoint;
use crate::contact::Pair;
use crate::tolerances::{CONTACT_MARGIN, MAX_STRAY, SLOP};
use crate::{Body, Dynamics};

/// A body wakes a sleeper across this gap. It is less than the contact margin, so the two then share an island.
const WAKING_GAP: f64 = 2.0 * SLOP;

#[derive(Debug, Default)]
pub(super) struct BroadPhase {
    /// Sorted.
    pub pairs: Vec<Pair>,
    /// The colliders of one awake body, each with a sleeping one that is near it.
    sleepers: Vec<[ColliderId; 2]>,
}

impl BroadPhase {
    /// Also fills the awake set. Bodies that wake join the end of the list, and get their own turn.
    pub fn run(&mut self, dynamics: &mut Dynamics, colliders: &Colliders, awake: &mut AwakeSet, dt: f64) {
        self.pairs.clear();
        awake.clear(dynamics.bodies.slot_count());
        dynamics.awake.iter().for_each(|&id| awake.add(id, &dynamics.bodies[id], dt));
        let known = dynamics.contacts.iter().filter(|contact| contact.patch == 0).map(|contact| contact.pair);
        self.pairs.extend(known.filter(|&pair| stays(pair, colliders, awake)));

        let mut place = 0;
        while let Some(&id) = dynamics.awake.get(place) {
            for &woken in &dynamics.awake[awake.len()..] {
                awake.add(woken, &dynamics.bodies[woken], dt);
            }
            let (body, scene) = (&dynamics.bodies[id], Scene { dynamics, colliders, awake });
            let search = Search { scene, id, body, motion: &awake.bodies[place] };
            body.colliders.iter().for_each(|&collider| search.around(collider, self));
            let is_linked = !body.links.is_empty();
            self.wake_touched(dynamics, colliders, awake);
            if is_linked {
                dynamics.wake_linked(id);
            }
            place += 1;
        }
        self.pairs.sort_unstable_by_key(Pair::rank);
        self.pairs.dedup();
        dynamics.sort_contacts();
    }

    fn wake_touched(&mut self, dynamics: &mut Dynamics, colliders: &Colliders, awake: &AwakeSet) {
        self.sleepers.sort_unstable();
        for ids in self.sleepers.drain(..) {
            let [own, sleeper] = ids.map(|id| &colliders[id]);
            if dynamics.bodies[sleeper.body()].is_sleeping() {
                if !will_touch(Scene { dynamics, colliders, awake }, sleeper, own) {
                    continue;
                }
                dynamics.wake(sleeper.body());
            }
            self.pairs.push(pair((ids[0], own), (ids[1], sleeper)));
        }
    }
}

fn will_touch(scene: Scene<'_>, sleeper: &Collider, other: &Collider) -> bool {
    let Some(view) = Viewpoint::new(sleeper) else { return false };
    let asleep = AwakeBody::of(&scene.dynamics.bodies[sleeper.body()], 0.0);
    let sweep = RelativeSweep::new(&view, other, [&asleep, &scene.body_of(other)]);
    let flow = sweep.for_each_part(&view, other, WAKING_GAP, |seen| {
        let gap = Gap::between(&view.convex, &seen.convex, WAKING_GAP + sweep.travel, None);
        let impact = sweep.impact(&view.convex, &seen.convex, gap, WAKING_GAP);
        impact.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    });
    flow.is_break()
}

/// Whether a pair from the last step is still one, and neither of its bodies will search for it.
#[inline]
fn stays(known: Pair, colliders: &Colliders, awake: &AwakeSet) -> bool {
    let (Some(first), Some(second)) = (colliders.try_get(known.first), colliders.try_get(known.second))
    else {
        return false;
    };
    let is_quiet = |collider: &Collider| match awake.at(awake.place(collider.body())) {
        Some(body) => !body.searches,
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
    let rank = |(id, collider): (ColliderId, &Collider)| {
        (collider.owner().mobility != Mobility::Dynamic, Pair::precedence(collider.owner().key, id))
    };
    let (first, second) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
    let scenery = matches!(second.1.owner().mobility, Mobility::Static | Mobility::Kinematic);
    Pair { first: first.0, scenery, second: second.0 }
}

/// The search around one awake body.
struct Search<'a> {
    scene: Scene<'a>,
    id: BodyId,
    body: &'a Body,
    motion: &'a AwakeBody,
}

impl Search<'_> {
    fn around(&self, id: ColliderId, found: &mut BroadPhase) {
        let (colliders, &AwakeBody { shift, swing, travel, searches, is_dynamic, .. }) =
            (self.scene.colliders, self.motion);
        let own = &colliders[id];
        if own.def().sensor {
            return;
        }
        let groups: &[Group] = match (is_dynamic, searches) {
            (true, true) => &Group::SOLID,
            // Characters move between steps, and tell nobody.
            (true, false) => &[Group::Characters],
            (false, _) => &[Group::Moving],
        };
        for &group in groups.iter().filter(|&&group| colliders.has_any(group)) {
            // Of two awake bodies the faster finds the other, which therefore travels no further than it does.
            let their_travel = match group {
                Group::Moving => max(min(travel, self.scene.awake.greatest_travels[1]), MAX_STRAY),
                _ => 0.0,
            };
            let region = own.bounds().grown(CONTACT_MARGIN + swing + their_travel).swept(shift);
            let _ = colliders.search(group, &region, own.def().mask, |other_id, other| {
                self.consider((id, own), (other_id, other), found);
                ControlFlow::Continue(())
            });
        }
    }

    #[inline]
    fn consider(&self, own: (ColliderId, &Collider), other: (ColliderId, &Collider), found: &mut BroadPhase) {
        let (id, is_dynamic) = (other.1.body(), other.1.owner().mobility == Mobility::Dynamic);
        let awake = self.scene.awake.at(self.scene.awake.place(id));
        let finds_this =
            awake.is_some_and(|other| other.searches && (other.travel, self.id) >= (self.motion.travel, id));
        if finds_this
            || !(is_dynamic || self.motion.is_dynamic)
            || !self.may_meet(own.1, other.1, awake)
            || !self.scene.collides((self.id, self.body), own.1, other.1)
        {
            return;
        }
        if !is_dynamic || awake.is_some() {
            found.pairs.push(pair(own, other));
        } else if self.scene.dynamics.bodies.find(id).is_some_and(Body::is_sleeping) {
            found.sleepers.push([own.0, other.0]);
        }
    }

    #[inline]
    fn may_meet(&self, own: &Collider, other: &Collider, awake: Option<&AwakeBody>) -> bool {
        /// Along a path longer than this, in metres, one box around all of it holds too much.
        const LONG_PATH: f64 = 0.5;
        let AwakeBody { shift, swing, .. } = *self.motion;
        let (path, swing) = awake.map_or((shift, swing), |other| (shift - other.shift, swing + other.swing));
        let start = own.bounds().grown(CONTACT_MARGIN + swing);
        start.swept(path).intersects(&other.bounds())
            && (path.length_squared() < LONG_PATH * LONG_PATH
                || Corridor::new(start, path, &Cell::new(1.0)).reaches(&other.bounds()))
    }
}
