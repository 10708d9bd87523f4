//! Turns pairs into contacts: those of the last step while a pair has barely moved, and else new ones.

use std::ops::ControlFlow;

use surefoot_collision::internal::{GapFinder, Manifold, Primitive};
use surefoot_collision::{Collider, Colliders, Mobility};
use surefoot_math::{Aabb, Vec3};

use super::awake_set::AwakeSet;
use super::pair_frame::PairFrame;
use super::parts::Viewpoint;
use super::seams::{self, Found};
use crate::contact::{Contact, Forces, Pair};
use crate::solver::Touch;
use crate::tolerances::CONTACT_MARGIN;

/// A new contact takes over the forces of an old one whose normal has at least this cosine to its own.
const SAME_CONTACT: f64 = 0.95;

/// Who a [`Touch`] is between.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContactEdge {
    pub contact: u32,
    /// In the roster.
    pub places: [u32; 2],
    /// The least separation of its points.
    pub separation: f32,
    /// Whether its second side could leave or drag the first without waking it.
    pub restless: bool,
}

/// The contacts of a run of pairs.
#[derive(Debug, Default)]
pub(super) struct Narrow {
    pub contacts: Vec<Contact>,
    pub touches: Vec<Touch>,
    pub meetings: Vec<ContactEdge>,
    found: Vec<Found>,
    gaps: GapFinder,
}

/// What the narrow phase reads.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub colliders: &'a Colliders,
    pub roster: &'a AwakeSet,
    /// Sorted.
    pub old: &'a [Contact],
}

/// Whether two pairs are dealt with together.
#[inline]
pub(super) fn same_group(a: &Pair, b: &Pair) -> bool {
    a.first == b.first && a.scenery == b.scenery && (a.scenery || a.second == b.second)
}

impl Narrow {
    /// `pairs` is sorted, and splits no group.
    pub fn run(&mut self, scene: Scene<'_>, pairs: &[Pair]) {
        self.contacts.clear();
        self.touches.clear();
        self.meetings.clear();
        let Some(start) = pairs.first() else { return };
        let mut old = &scene.old[scene.old.partition_point(|contact| contact.pair.first < start.first)..];
        for group in pairs.chunk_by(same_group) {
            let is_own = |contact: &Contact| same_group(&contact.pair, &group[0]);
            let passed = old.iter().take_while(|contact| !is_own(contact) && contact.pair < group[0]).count();
            let own;
            (own, old) =
                old[passed..].split_at(old[passed..].iter().take_while(|contact| is_own(contact)).count());
            if !self.keep(scene, group, own) {
                self.renew(scene, group, own);
            }
        }
    }

    /// Takes on the contacts of a run that comes after this one.
    #[cfg(feature = "parallel")]
    pub fn append(&mut self, next: &Self) {
        let start = self.contacts.len() as u32;
        self.meetings.extend(
            next.meetings.iter().map(|&meeting| ContactEdge { contact: meeting.contact + start, ..meeting }),
        );
        self.contacts.extend_from_slice(&next.contacts);
        self.touches.extend_from_slice(&next.touches);
    }

    /// Keeps all of a group's old contacts, or none.
    #[inline]
    fn keep(&mut self, scene: Scene<'_>, group: &[Pair], old: &[Contact]) -> bool {
        let (contacts, touches) = (self.contacts.len(), self.touches.len());
        let mut old_pairs = old.chunk_by(|a, b| a.pair == b.pair);
        let kept = group.iter().all(|&pair| {
            let Some(old) = old_pairs.next().filter(|old| old[0].pair == pair) else { return false };
            let couple = PairFrame::new(scene, pair);
            let can_keep = couple.can_keep(&old[0]);
            if can_keep {
                old.iter().for_each(|contact| self.push(&couple, contact));
            }
            can_keep
        });
        if kept && old_pairs.next().is_none() {
            return true;
        }
        self.contacts.truncate(contacts);
        self.touches.truncate(touches);
        self.meetings.truncate(touches);
        false
    }

    fn renew(&mut self, scene: Scene<'_>, group: &[Pair], old: &[Contact]) {
        let Some(view) = Viewpoint::new(&scene.colliders[group[0].first]) else { return };
        let old_of = |pair: Pair| {
            let rest = &old[old.partition_point(|contact| contact.pair < pair)..];
            &rest[..rest.partition_point(|contact| contact.pair == pair)]
        };
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        for (index, &pair) in group.iter().enumerate() {
            let resting = old_of(pair).iter().any(|contact| contact.touching);
            self.collide(scene, &view, (index, pair), resting, &mut found);
        }
        seams::smooth(&view, &mut found);

        let mut rest = &found[..];
        for (index, &pair) in group.iter().enumerate() {
            let (couple, old, own);
            (couple, old) = (PairFrame::new(scene, pair), old_of(pair));
            (own, rest) = rest.split_at(rest.partition_point(|found| found.pair == index));
            if own.is_empty() {
                self.push(&couple, &couple.empty_contact(0, old));
            }
            for (patch, found) in own.iter().enumerate() {
                let mut contact = couple.empty_contact(patch, old);
                couple.fill(&mut contact, &found.manifold);
                contact.material = found.seen.material;
                inherit(&mut contact, old);
                self.push(&couple, &contact);
            }
        }
        self.found = found;
    }

    /// Finds a manifold for each part of a pair's second collider that is near the first.
    fn collide(
        &mut self,
        scene: Scene<'_>,
        view: &Viewpoint<'_>,
        (index, pair): (usize, Pair),
        resting: bool,
        found: &mut Vec<Found>,
    ) {
        let other = &scene.colliders[pair.second];
        let travel = |collider: &Collider| {
            scene.roster.at(scene.roster.place(collider.body())).map_or(0.0, |it| it.travel)
        };
        let (margin, frame) = (CONTACT_MARGIN + travel(view.collider) + travel(other), view.frame_of(other));
        let bounds = match view.primitive {
            Primitive::Sphere { radius } => Aabb::around(frame.to_local(Vec3::ZERO), Vec3::splat(radius)),
            _ => view.bounds_in(&frame),
        };
        let _ = Viewpoint::for_each_part(other, &frame, &bounds.grown(margin), |seen| {
            if let Some(manifold) = Manifold::between(&mut self.gaps, &view.convex, &seen.convex, margin)
                && view.is_blocked_by(other, &seen.convex, manifold.normal, resting)
            {
                found.push(Found { pair: index, seen, manifold, is_dropped: false });
            }
            ControlFlow::Continue(())
        });
    }

    #[inline(always)]
    fn push(&mut self, couple: &PairFrame<'_>, contact: &Contact) {
        if contact.points.count > 0 {
            let touch = couple.touch(contact);
            let separations = touch.points[..touch.point_count].iter().map(|point| point[3]);
            let is_driven = !couple.second.is_dynamic && couple.second.travel > 0.0;
            self.meetings.push(ContactEdge {
                contact: self.contacts.len() as u32,
                places: couple.places,
                separation: separations.fold(f32::MAX, |least, next| if next < least { next } else { least }),
                restless: is_driven
                    || touch.belt != [0.0; 4]
                    || couple.colliders[1].owner().mobility == Mobility::Character,
            });
            self.touches.push(touch);
        }
        self.contacts.push(Contact { touching: false, ..*contact });
    }
}

/// Starts a new contact from the old one that faces most nearly the same way. Each old point's force goes to
/// the nearest new point, so the load is kept even when the points are not.
fn inherit(contact: &mut Contact, old: &[Contact]) {
    let normal = Vec3::from(contact.normal);
    let likeness = |old: &Contact| Vec3::from(old.normal).dot(normal);
    let alike = old.iter().filter(|old| likeness(old) > SAME_CONTACT);
    let Some(old) = alike.reduce(|best, next| if likeness(next) > likeness(best) { next } else { best })
    else {
        return;
    };
    contact.forces = Forces { normal: [0.0; 4], ..old.forces };
    for (point, force) in old.points().iter().zip(old.forces.normal) {
        let distance =
            |index: usize| (Vec3::from(contact.points.slots[index].arm) - point.arm.into()).length_squared();
        let nearer = |best, next| if distance(next) < distance(best) { next } else { best };
        let nearest = (1..contact.points().len()).fold(0, nearer);
        contact.forces.normal[nearest] += force;
    }
}
