//! What kinematic characters do to the bodies in a step: they weigh on some, and give way to others.

use surefoot_collision::internal::MoverWorkspace;
use surefoot_collision::{Collider, Filter, Mobility};
use surefoot_core::internal::{SharedList, check};
use surefoot_core::{BodyId, Malformed, limits};
use surefoot_dynamics::internal::Burden;
use surefoot_dynamics::{Body, BodyChange};
use surefoot_kinematic::{Character, CharacterShape, Ground};
use surefoot_math::{Vec3, max, min};

use super::SolverBodies;
use super::carry::MAX_STACK;
use super::pilot::{Rank, rank};
use crate::View;

/// A burden that moves this far, in metres, wakes the body that it stands on.
const RESTLESS: f64 = 1e-3;

/// Those of the last step, by body. A sleeper wakes when its own change.
pub(crate) type Burdens = SharedList<Burden>;

#[derive(Debug, Default)]
pub(crate) struct ContactWorkspace {
    /// With the rank of the character, so that their sum does not depend on ids.
    ranked: Vec<(Burden, Rank)>,
    burdens: Vec<Burden>,
    yielding: Vec<surefoot_core::CharacterId>,
    /// No character gives way to a lighter body than this.
    pub least_yielded_to: Option<f64>,
    /// Each dynamic body that a character gives way to, with that character's body.
    pub passing: Vec<[BodyId; 2]>,
    /// The bodies of the characters that are pinned, each with its own velocity.
    pinned: Vec<(BodyId, Vec3)>,
}

impl View {
    /// Finds who weighs on what, and who gives way.
    pub(crate) fn list_contacts(&mut self, workspace: &mut ContactWorkspace) {
        let ContactWorkspace { ranked, burdens, yielding, least_yielded_to, .. } = workspace;
        *least_yielded_to = None;
        for (id, entry) in self.characters.iter().filter(|(_, entry)| entry.enabled) {
            let settings = entry.character.contact_settings();
            if settings.presses_ground {
                let key = self.dynamics.try_body(entry.body()).and_then(Body::key);
                ranked.extend(self.burden_of(&entry.character).map(|burden| (burden, rank(key))));
            }
            if let Some(mass) = settings.yields_to_mass {
                *least_yielded_to = Some(least_yielded_to.map_or(mass, |least| min(least, mass)));
                yielding.push(id);
            }
        }
        ranked.sort_unstable_by_key(|&(burden, rank)| (burden.body, rank));
        burdens.clear();
        burdens.extend(ranked.drain(..).map(|(burden, _)| burden));
        if !(burdens.is_empty() && self.burdens.is_empty()) {
            self.change_burdens(burdens);
        }
    }

    /// One that stands on others weighs on what the lowest of them stands on.
    fn burden_of(&self, character: &Character) -> Option<Burden> {
        let below = |it: &&Character| Some(&self.characters[self.character_of(it.ground()?.body)?].character);
        let standing =
            std::iter::successors(Some(character), below).filter_map(|it| Some((it, it.ground()?)));
        let (lowest, ground) = standing.take(MAX_STACK).last()?;
        let is_dynamic = self.colliders.try_get(ground.collider)?.owner().mobility == Mobility::Dynamic;
        let point = || self.middle_of_sole(lowest, ground).unwrap_or(ground.point);
        is_dynamic.then(|| Burden { body: ground.body, mass: character.settings().mass, point: point() })
    }

    /// A flat foot touches with its highest corner, and weighing there would rock the ground from corner to corner.
    fn middle_of_sole(&self, character: &Character, ground: &Ground) -> Option<Vec3> {
        if character.shape() == CharacterShape::Capsule {
            return None;
        }
        let arm = (character.position() - ground.point).across(character.settings().up);
        let is_ground = |_, collider: &Collider| collider.body() == ground.body;
        let (filter, middle) = (Filter::default().with_predicate(&is_ground), ground.point + arm);
        Some(self.colliders.nearest_point(middle, arm.length(), filter).ok()??.point)
    }

    fn change_burdens(&mut self, new: &mut Vec<Burden>) {
        let on = |list: &[Burden], body| {
            list.partition_point(|it| it.body < body)..list.partition_point(|it| it.body <= body)
        };
        for index in 0..self.burdens.len() + new.len() {
            let body = self.burdens.get(index).unwrap_or_else(|| &new[index - self.burdens.len()]).body;
            if !self.dynamics.try_body(body).is_some_and(Body::is_sleeping) {
                continue;
            }
            let (before, now) = (&self.burdens[on(&self.burdens, body)], on(new, body));
            let is_kept =
                |(a, b): (&Burden, &Burden)| a.mass == b.mass && a.point.distance(b.point) < RESTLESS;
            if before.len() == now.len() && before.iter().zip(&new[now.clone()]).all(is_kept) {
                // So that a slow creep adds up.
                new[now].copy_from_slice(before);
            } else {
                let _ = self.dynamics.change_body(&mut self.colliders, body, BodyChange::Wake);
            }
        }
        self.burdens.replace(new);
    }

    /// Tells the solver to pass those who have room to give way. Their next moves find what has run into them.
    pub(crate) fn brace_characters(
        &mut self,
        workspace: &mut ContactWorkspace,
        movers: &mut MoverWorkspace,
        dt: f64,
    ) {
        let ContactWorkspace { yielding, passing, pinned, least_yielded_to, .. } = workspace;
        passing.clear();
        let Some(least) = *least_yielded_to else { return };
        let awake = self.dynamics.awake_bodies().iter().filter_map(|&id| self.dynamics.try_body(id));
        let travels = awake.filter(|body| body.mass() >= least).map(|body| body.velocity().length() * dt);
        let travel = travels.fold(self.machines.longest_travel(), max);
        for id in yielding.drain(..) {
            let (entry, world) = (&self.characters[id], (&self.colliders, &SolverBodies(self) as _));
            let retreat = entry
                .character
                .brace(movers, world, (dt, travel), &mut |heavy| passing.push([heavy, entry.body()]));
            pinned.extend(retreat.map(|velocity| (entry.body(), velocity)));
        }
        passing.sort_unstable();
        self.swap_pinned_velocities(pinned);
    }

    pub(crate) fn unbrace_characters(&mut self, workspace: &mut ContactWorkspace) {
        self.swap_pinned_velocities(&mut workspace.pinned);
        workspace.pinned.clear();
    }

    fn swap_pinned_velocities(&mut self, pinned: &mut [(BodyId, Vec3)]) {
        pinned
            .iter_mut()
            .for_each(|(body, velocity)| *velocity = self.dynamics.replace_placed_velocity(*body, *velocity));
    }

    pub(crate) fn load_burdens(&self) -> Result<(), Malformed> {
        for burden in self.burdens.iter() {
            check::mass("mass", burden.mass)?;
            check::vector("point", burden.point, limits::MAX_TRANSLATION)?;
        }
        Malformed::unless(self.burdens.is_sorted_by_key(|burden| burden.body), "burdens are out of order")
    }
}
