//! Turns pairs into contacts: those of the last step while a pair has barely moved, and else new ones.

use smallvec::SmallVec;
use surefoot_collision::Mobility;
use surefoot_math::{Vec3, clamp, max};

use super::collide::{Encounter, Manifolds};
use super::pair_frame::PairFrame;
use super::scene::Scene;
use super::seams::Found;
use super::viewpoint::Viewpoint;
use crate::contact::{Contact, Pair};
use crate::solver::{Support, Touch};
use crate::tolerances::CONTACT_MARGIN;

/// A new contact takes over the forces of an old one whose normal has at least this cosine to its own.
const SAME_CONTACT: f64 = 0.95;

/// Who a [`Touch`] is between.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContactEdge {
    pub contact: u32,
    /// In the awake set.
    pub places: [u32; 2],
    /// The least separation of its points.
    pub separation: f32,
    pub support: Support,
    /// Whether its second side could leave or drag the first without waking it.
    pub restless: bool,
    /// Whether its points are those of an impact to come.
    pub is_forecast: bool,
    pub is_wedged: bool,
    pub resists_rolling: bool,
}

impl ContactEdge {
    pub fn is_deep(&self) -> bool {
        self.separation < -CONTACT_MARGIN as f32
    }
}

/// The contacts of a run of pairs.
#[derive(Debug, Default)]
pub(super) struct NarrowPhase {
    pub contacts: Vec<Contact>,
    /// For each contact that has points.
    pub touches: Vec<Touch>,
    pub edges: Vec<ContactEdge>,
    manifolds: Manifolds,
    #[cfg(feature = "parallel")]
    shares: Vec<Self>,
}

/// Whether two pairs are dealt with together.
#[inline]
fn same_group(a: &Pair, b: &Pair) -> bool {
    a.first == b.first && a.scenery == b.scenery && (a.scenery || a.second == b.second)
}

impl NarrowPhase {
    /// `pairs` is sorted.
    pub fn run(&mut self, scene: Scene<'_>, pairs: &[Pair]) {
        #[cfg(feature = "parallel")]
        if pairs.len() > Self::PAIRS_PER_SHARE && rayon::current_num_threads() > 1 {
            return self.share_out(scene, pairs);
        }
        self.run_alone(scene, pairs);
    }

    /// `pairs` splits no group.
    fn run_alone(&mut self, scene: Scene<'_>, pairs: &[Pair]) {
        self.contacts.clear();
        self.touches.clear();
        self.edges.clear();
        let (Some(start), all) = (pairs.first(), &scene.dynamics.contacts[..]) else { return };
        let mut old = &all[all.partition_point(|contact| contact.pair.first < start.first)..];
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

    /// Keeps all of a group's old contacts, or none.
    #[inline]
    fn keep(&mut self, scene: Scene<'_>, group: &[Pair], old: &[Contact]) -> bool {
        let (contacts, touches) = (self.contacts.len(), self.touches.len());
        let mut old_pairs = old.chunk_by(|a, b| a.pair == b.pair);
        let kept = group.iter().all(|&pair| {
            let Some(old) = old_pairs.next().filter(|old| old[0].pair == pair) else { return false };
            let frame = PairFrame::new(scene, pair);
            let can_keep = frame.can_keep(&old[0]);
            if can_keep {
                let start = self.contacts.len();
                self.contacts.extend_from_slice(old);
                for index in start..self.contacts.len() {
                    (self.contacts[index].touching, self.contacts[index].is_trapped) = (false, false);
                    self.add_touch(&frame, index, 0.0);
                }
            }
            can_keep
        });
        if kept && old_pairs.next().is_none() {
            return true;
        }
        self.contacts.truncate(contacts);
        self.touches.truncate(touches);
        self.edges.truncate(touches);
        false
    }

    fn renew<'a>(&mut self, scene: Scene<'a>, group: &[Pair], old: &'a [Contact]) {
        let Some(view) = Viewpoint::new(&scene.colliders[group[0].first]) else { return };
        let mut encounters = SmallVec::<[Encounter<'_>; 4]>::new();
        for &pair in group {
            let rest = &old[old.partition_point(|contact| contact.pair < pair)..];
            let old = &rest[..rest.partition_point(|contact| contact.pair == pair)];
            encounters.push(Encounter::new(&view, PairFrame::new(scene, pair), old));
        }
        self.manifolds.find(scene, &view, &mut encounters);

        let found = std::mem::take(&mut self.manifolds.found);
        let mut rest = &found[..];
        for (index, encounter) in encounters.iter().enumerate() {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|found| found.pair == index));
            self.add_pair(encounter, own);
        }
        self.manifolds.found = found;
    }

    fn add_pair(&mut self, Encounter { frame, old, sweep, gap, .. }: &Encounter<'_>, found: &[Found]) {
        if found.is_empty() {
            let (axis, clearance) =
                gap.map_or((Vec3::ZERO, 0.0), |gap| (gap.normal, clamp(gap.separation, 0.0, 1.0) as f32));
            let material = old.first().map_or(0, |old| old.material);
            return self.contacts.push(Contact { clearance, ..frame.empty_contact(axis, material) });
        }
        let (start, present) = (self.contacts.len(), found.partition_point(|found| found.time == 0.0));
        let contact = |frame: &PairFrame<'_>, patch: usize| Contact {
            patch: patch as u32,
            ..frame.contact(&found[patch])
        };
        self.contacts.extend((0..present).map(|patch| contact(frame, patch)));
        old.iter().for_each(|old| hand_on(old, &mut self.contacts[start..]));
        (start..start + present).for_each(|index| self.add_touch(frame, index, 0.0));
        let Some(sweep) = sweep else { return };
        for (patch, &Found { time, .. }) in found.iter().enumerate().skip(present) {
            let then = frame.later(time, sweep.turns);
            self.contacts.push(contact(&then, patch));
            self.add_touch(&then, start + patch, time);
        }
    }

    /// `frame` is the pair after the share `time` of the step.
    #[inline(always)]
    fn add_touch(&mut self, frame: &PairFrame<'_>, index: usize, time: f64) {
        let contact = &self.contacts[index];
        if contact.points.count == 0 {
            return;
        }
        let mut touch = frame.touch(contact);
        if time > 0.0 {
            // The solver closes gaps in a straight line, and so will close these at that time.
            for point in &mut touch.points[..touch.point_count as usize] {
                point[3] = max(f64::from(point[3]) + frame.approach(touch.normal, *point) * time, 0.0) as f32;
            }
        }
        let separations = touch.points().iter().map(|point| point[3]);
        let is_driven = !frame.second.is_dynamic && frame.second.travel > 0.0;
        self.edges.push(ContactEdge {
            contact: index as u32,
            places: frame.places,
            separation: separations.fold(f32::MAX, |least, next| if next < least { next } else { least }),
            support: frame.support(),
            restless: is_driven
                || touch.belt != [0.0; 3]
                || frame.colliders[1].owner().mobility == Mobility::Character,
            is_forecast: time > 0.0,
            is_wedged: false,
            resists_rolling: frame
                .colliders
                .iter()
                .any(|collider| collider.def().material.rolling_resistance > 0.0),
        });
        self.touches.push(touch);
    }
}

#[cfg(feature = "parallel")]
impl NarrowPhase {
    /// The pairs that one thread takes at a time: about a tenth of a millisecond's work.
    const PAIRS_PER_SHARE: usize = 256;

    fn share_out(&mut self, scene: Scene<'_>, pairs: &[Pair]) {
        self.run_alone(scene, &[]);
        let count = pairs.len().div_ceil(Self::PAIRS_PER_SHARE);
        self.shares.resize_with(count.max(self.shares.len()), Self::default);
        // A share starts with the first pair of a collider, so that no group is split.
        let start = |share: usize| match pairs.get(share * Self::PAIRS_PER_SHARE) {
            Some(middle) => pairs.partition_point(|pair| pair.first < middle.first),
            None => pairs.len(),
        };
        super::threads::for_each(&mut self.shares[..count], |index, share| {
            share.run_alone(scene, &pairs[start(index)..start(index + 1)]);
        });
        for share in &self.shares[..count] {
            let start = self.contacts.len() as u32;
            self.edges.extend(
                share.edges.iter().map(|&edge| ContactEdge { contact: edge.contact + start, ..edge }),
            );
            self.contacts.extend_from_slice(&share.contacts);
            self.touches.extend_from_slice(&share.touches);
        }
    }
}

/// Gives an old contact's forces to the new one that faces most nearly the same way. Each point's force goes to
/// the nearest new point, so the load is kept even when the points are not.
fn hand_on(old: &Contact, new: &mut [Contact]) {
    let likeness = |new: &Contact| Vec3::from(new.normal).dot(old.normal.into());
    let alike = new.iter_mut().filter(|new| likeness(new) > SAME_CONTACT);
    let Some(heir) = alike.reduce(|best, next| if likeness(next) > likeness(best) { next } else { best })
    else {
        return;
    };
    heir.forces.friction.iter_mut().zip(old.forces.friction).for_each(|(sum, part)| *sum += part);
    heir.forces.twist += old.forces.twist;
    for (point, force) in old.points().iter().zip(old.forces.normal) {
        let distance =
            |index: usize| (Vec3::from(heir.points.slots[index].arm) - point.arm.into()).length_squared();
        let nearer = |best, next| if distance(next) < distance(best) { next } else { best };
        let nearest = (1..heir.points().len()).fold(0, nearer);
        heir.forces.normal[nearest] += force;
    }
}
