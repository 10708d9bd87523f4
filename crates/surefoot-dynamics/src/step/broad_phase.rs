//! Finds the pairs of colliders that may meet in this step, and wakes the sleepers that are touched.

use std::cell::Cell;
use std::ops::ControlFlow;

use surefoot_collision::internal::{Corridor, Gap, Region};
use surefoot_collision::{Collider, Colliders, Mobility};
use surefoot_core::ColliderId;
use surefoot_math::clamp;

use super::awake_set::{ABSENT, AwakeBody, AwakeSet};
use super::packets::{Packets, Party};
use super::scene::Scene;
use super::time_of_impact::RelativeSweep;
use super::viewpoint::Viewpoint;
use crate::contact::Pair;
use crate::tolerances::{CONTACT_MARGIN, LONG_PATH, SLOP};
use crate::{Body, Dynamics};

/// A body wakes a sleeper across this gap. It is less than the contact margin, so the two then share an island.
const WAKING_GAP: f64 = 2.0 * SLOP;

#[derive(Debug, Default)]
pub(super) struct BroadPhase {
    /// Sorted.
    pub pairs: Vec<Pair>,
    /// The colliders of awake bodies, each with a sleeping one that is near it.
    sleepers: Vec<[ColliderId; 2]>,
    packets: Packets,
}

impl BroadPhase {
    /// Also fills the awake set. Bodies that wake join the end of the list, and get their own turn.
    pub fn run(&mut self, dynamics: &mut Dynamics, colliders: &Colliders, awake: &mut AwakeSet, dt: f64) {
        self.pairs.clear();
        awake.clear(dynamics.bodies.slot_count());
        dynamics.awake.iter().for_each(|&id| awake.add(id, &dynamics.bodies[id], dt));
        for known in dynamics.contacts.iter().filter(|contact| contact.patch == 0) {
            if stays(known.pair, colliders, awake) {
                self.pairs.push(known.pair);
            }
        }

        let mut searched = 0;
        while searched < awake.len() {
            let (wave, scene) = (searched..awake.len(), Scene { dynamics, colliders, awake });
            let known_sleepers = self.sleepers.len();
            self.packets.search(scene, wave.clone(), |own, other| {
                if is_own_find(scene, own, other) {
                    match other.is_dynamic && other.place == ABSENT {
                        true => self.sleepers.push([own.id, other.id]),
                        false => self.pairs.push(pair([own.id, other.id], colliders)),
                    }
                }
            });
            wake_touched(&mut self.sleepers[known_sleepers..], dynamics, colliders, awake);
            if dynamics.sleepers > 0 && !(dynamics.joints.is_empty() && dynamics.constraints.is_empty()) {
                wave.clone().for_each(|place| dynamics.wake_linked(awake.ids[place], awake));
            }
            dynamics.awake[wave.end..].iter().for_each(|&id| awake.add(id, &dynamics.bodies[id], dt));
            searched = wave.end;
        }
        let woken = self.sleepers.drain(..).filter(|ids| awake.place(colliders[ids[1]].body()) != ABSENT);
        self.pairs.extend(woken.map(|ids| pair(ids, colliders)));
        self.pairs.sort_unstable_by_key(Pair::rank);
        self.pairs.dedup();
        dynamics.sort_contacts();
    }
}

fn wake_touched(
    sleepers: &mut [[ColliderId; 2]],
    dynamics: &mut Dynamics,
    colliders: &Colliders,
    awake: &AwakeSet,
) {
    sleepers.sort_unstable();
    for [own, sleeper] in sleepers.iter().map(|ids| ids.map(|id| &colliders[id])) {
        let is_sleeping = dynamics.bodies.find(sleeper.body()).is_some_and(Body::is_sleeping);
        if is_sleeping && will_touch(Scene { dynamics, colliders, awake }, sleeper, own) {
            dynamics.wake(sleeper.body());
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
        && oriented((known.first, first), (known.second, second)) == known
        // Any change to a collider this near would have set the first body searching.
        && first.bounds().grown(CONTACT_MARGIN).intersects(&second.bounds())
}

/// For colliders of which at least one is dynamic.
#[inline]
fn pair([a, b]: [ColliderId; 2], colliders: &Colliders) -> Pair {
    oriented((a, &colliders[a]), (b, &colliders[b]))
}

#[inline]
fn oriented(a: (ColliderId, &Collider), b: (ColliderId, &Collider)) -> Pair {
    let rank = |(id, collider): (ColliderId, &Collider)| {
        (collider.owner().mobility != Mobility::Dynamic, Pair::precedence(collider.owner().key, id))
    };
    let (first, second) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
    let scenery = matches!(second.1.owner().mobility, Mobility::Static | Mobility::Kinematic);
    Pair { first: first.0, scenery, second: second.0 }
}

/// Whether the two may meet, and it is for the first to say so.
#[inline]
fn is_own_find(scene: Scene<'_>, own: &Party, other: &Party) -> bool {
    let (motion, theirs) = (&scene.awake.bodies[own.place as usize], scene.awake.at(other.place));
    let finds_this =
        theirs.is_some_and(|it| it.searches && (it.travel, own.body) >= (motion.travel, other.body));
    !finds_this && (own.is_dynamic || other.is_dynamic) && may_meet([own, other], motion, theirs) && {
        let body = (own.body, &scene.dynamics.bodies[own.body]);
        scene.collides(body, &scene.colliders[own.id], &scene.colliders[other.id])
    }
}

#[inline]
fn may_meet([own, other]: [&Party; 2], motion: &AwakeBody, theirs: Option<&AwakeBody>) -> bool {
    let (mut path, mut swing) = (motion.shift, motion.swing);
    if let Some(theirs) = theirs {
        (path, swing) = (path - theirs.shift, swing + theirs.swing);
        // However they turn, each stays in its ball.
        let (offset, reach) = (motion.offset_from(theirs), motion.radius + theirs.radius + CONTACT_MARGIN);
        let nearest = offset + path * clamp(-offset.dot(path) / path.length_squared(), 0.0, 1.0);
        if nearest.length_squared() > reach * reach {
            return false;
        }
    }
    let start = own.bounds.grown(CONTACT_MARGIN + swing);
    start.swept(path).intersects(&other.bounds)
        && (path.length_squared() < LONG_PATH * LONG_PATH
            || Corridor::new(start, path, &Cell::new(1.0)).reaches(&other.bounds))
}
