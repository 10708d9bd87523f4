//! Turns pairs into contacts: those of the last step while a pair has barely moved, and else new ones.

use std::ops::ControlFlow;

use surefoot_collision::internal::{GapFinder, Manifold, Primitive};
use surefoot_collision::{Collider, Colliders, Mobility, ShapeKind};
use surefoot_math::{Mat3, Pose, Vec3, max, min};

use super::parts::Viewpoint;
use super::roster::{Roster, Stance};
use super::seams::{self, Found};
use crate::contact::{Contact, Forces, Pair, Point};
use crate::solver::{Touch, padded};
use crate::tolerances::{CONTACT_MARGIN, SLOP};

/// Points are kept until a body has moved this far on the other, in metres, or would in this step. The two
/// together leave room in the contact margin, so that no new point is missed.
const MAX_DRIFT: f64 = 1.5 * SLOP;
/// For a small body it is this share of its radius instead, so that it turns little on stale points.
const MAX_DRIFT_SHARE: f64 = 0.02;
/// A new contact takes over the forces of an old one whose normal has at least this cosine to its own.
const SAME_CONTACT: f64 = 0.95;

/// Who a [`Touch`] is between.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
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
    pub meetings: Vec<Meeting>,
    found: Vec<Found>,
    gaps: GapFinder,
}

/// What the narrow phase reads.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub colliders: &'a Colliders,
    pub roster: &'a Roster,
    /// Sorted.
    pub old: &'a [Contact],
}

/// A pair, with its colliders and bodies at hand.
struct Couple<'a> {
    pair: Pair,
    colliders: [&'a Collider; 2],
    places: [u32; 2],
    first: &'a Stance,
    second: Stance,
    /// Of the second body.
    axes: Mat3,
    /// The first body's centre and rotation in the second body's frame.
    relative: Pose,
}

impl<'a> Couple<'a> {
    #[inline]
    fn new(scene: Scene<'a>, pair: Pair) -> Self {
        let colliders = [&scene.colliders[pair.first], &scene.colliders[pair.second]];
        let places = colliders.map(|collider| scene.roster.place(collider.body()));
        let first = &scene.roster.stances[places[0] as usize];
        let second = scene.roster.at(places[1]).copied().unwrap_or(Stance::still(colliders[1].owner().pose));
        let axes = Mat3::from(second.pose.rotation);
        let center = axes.transpose_mul((first.pose.position - second.pose.position) + first.to_center);
        let relative = Pose::new(center, second.pose.rotation.inverse() * first.pose.rotation);
        Self { pair, colliders, places, first, second, axes, relative }
    }

    /// How far the first body has moved and turned on the second since a contact's points were found.
    #[inline]
    fn drift(&self, contact: &Contact) -> [Vec3; 2] {
        let turn = self.relative.rotation * contact.found_at.rotation.inverse();
        let angle = turn.xyz() * if turn.w < 0.0 { -2.0 } else { 2.0 };
        [self.relative.position - contact.found_at.position, angle]
    }

    #[inline]
    fn can_keep(&self, contact: &Contact) -> bool {
        let (first, second) = (self.first, &self.second);
        // The normal would roll along with a round second body.
        let rolls = !self.pair.scenery
            && !matches!(self.colliders[1].shape().kind(), ShapeKind::Cuboid { .. } | ShapeKind::Hull(_));
        if first.disturbed || second.disturbed || rolls || first.travel + second.travel > MAX_DRIFT {
            return false;
        }
        let [shift, turn] = self.drift(contact);
        shift.length() + turn.length() * first.radius < min(MAX_DRIFT, MAX_DRIFT_SHARE * first.radius)
    }

    fn empty_contact(&self, patch: usize, old: &[Contact]) -> Contact {
        Contact {
            pair: self.pair,
            patch: patch as u32,
            bodies: self.colliders.map(Collider::body),
            found_at: self.relative,
            normal: [0.0; 3],
            point_count: 0,
            points: Default::default(),
            forces: Forces::default(),
            material: old.first().map_or(0, |contact| contact.material),
            touching: false,
        }
    }

    /// Fills a contact from a manifold in the first collider's frame.
    fn fill(&self, contact: &mut Contact, manifold: &Manifold) {
        let local = self.colliders[0].def().local_pose;
        let axes = Mat3::from(self.relative.rotation * local.rotation);
        let origin = self.relative.rotation * local.position - self.axes.transpose_mul(self.first.to_center);
        contact.normal = (axes * manifold.normal).into();
        contact.point_count = manifold.points().len() as u8;
        for (point, found) in contact.points.iter_mut().zip(manifold.points()) {
            let arm = origin + axes * (found.position + manifold.normal * found.separation);
            *point = Point { arm: arm.into(), separation: found.separation as f32 };
        }
    }

    /// The contact as the solver wants it, with its separations brought up to date.
    #[inline]
    fn touch(&self, contact: &Contact) -> Touch {
        let ([shift, turn], normal) = (self.drift(contact), Vec3::from(contact.normal));
        let (approach, tilt) = (normal.dot(shift), normal.cross(turn));
        let mut points = [[0.0; 4]; 4];
        for (out, point) in points.iter_mut().zip(contact.points()) {
            let arm = Vec3::from(point.arm);
            *out = padded(self.axes * arm);
            out[3] = point.separation + (approach + tilt.dot(arm)) as f32;
        }
        let [own, other] = self.colliders.map(|collider| &collider.def().material);
        let belt = match own.surface_velocity == Vec3::ZERO && other.surface_velocity == Vec3::ZERO {
            true => Vec3::ZERO,
            false => self.axes * other.surface_velocity - self.first.pose.rotation * own.surface_velocity,
        };
        Touch {
            normal: padded(self.axes * normal),
            offset: padded(self.axes * self.relative.position - self.second.to_center),
            belt: padded(belt),
            points,
            point_count: contact.points().len(),
            forces: contact.forces,
            friction: (own.friction * other.friction).sqrt() as f32,
            restitution: max(own.restitution, other.restitution) as f32,
        }
    }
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
            next.meetings.iter().map(|&meeting| Meeting { contact: meeting.contact + start, ..meeting }),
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
            let couple = Couple::new(scene, pair);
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
            (couple, old) = (Couple::new(scene, pair), old_of(pair));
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
            Primitive::Sphere { radius } => {
                surefoot_math::Aabb::around(frame.to_local(Vec3::ZERO), Vec3::splat(radius))
            }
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

    #[inline]
    fn push(&mut self, couple: &Couple<'_>, contact: &Contact) {
        if contact.point_count > 0 {
            let touch = couple.touch(contact);
            let separations = touch.points[..touch.point_count].iter().map(|point| point[3]);
            let is_driven = !couple.second.is_dynamic && couple.second.travel > 0.0;
            self.meetings.push(Meeting {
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
            |index: usize| (Vec3::from(contact.points[index].arm) - point.arm.into()).length_squared();
        let nearer = |best, next| if distance(next) < distance(best) { next } else { best };
        let nearest = (1..contact.points().len()).fold(0, nearer);
        contact.forces.normal[nearest] += force;
    }
}
