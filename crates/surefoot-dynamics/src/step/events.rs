//! Tells which pairs began and ceased to touch.

use surefoot_math::{Vec3, min};

use super::narrow_phase::NarrowPhase;
use crate::contact::Contact;
use crate::tolerances::{FIRST_TOUCH, SLOP};
use crate::{ContactEvent, ContactPhase, Dynamics};

impl Dynamics {
    /// Marks the new contacts that touch, and compares them with the last step's. `impulses` goes with the
    /// touches. It must run before the bodies move, since the points are relative to them.
    pub(super) fn report_contacts(
        &self,
        narrow: &mut NarrowPhase,
        impulses: &[f32],
        events: &mut Vec<ContactEvent>,
    ) {
        events.clear();
        let mut old = self
            .contacts
            .chunk_by(|a, b| a.pair == b.pair)
            .filter(|pair| pair.iter().any(|it| it.touching))
            .peekable();
        let mut solved = narrow.edges.iter().zip(impulses);
        for contacts in narrow.contacts.chunk_by_mut(|a, b| a.pair == b.pair) {
            let pair = contacts[0].pair;
            while let Some(gone) = old.next_if(|old| old[0].pair < pair) {
                events.push(self.event(ContactPhase::Ended, gone, 0.0));
            }
            let before = old.next_if(|old| old[0].pair == pair);
            let gap = if before.is_some() { SLOP } else { FIRST_TOUCH } as f32;
            let (mut touching, mut total) = (false, 0.0);
            let with_points = contacts.iter_mut().filter(|contact| contact.points.count > 0);
            for (contact, (edge, &impulse)) in with_points.zip(&mut solved) {
                contact.touching = impulse > 0.0 || edge.separation < gap;
                touching |= contact.touching;
                total += if impulse.is_finite() { f64::from(impulse) } else { 0.0 };
            }
            match (before, touching) {
                (None, true) => events.push(self.event(ContactPhase::Began, contacts, total)),
                (Some(before), false) => events.push(self.event(ContactPhase::Ended, before, 0.0)),
                _ => {}
            }
        }
        events.extend(old.map(|gone| self.event(ContactPhase::Ended, gone, 0.0)));
    }

    /// For the contacts of one pair, of which at least one touches.
    fn event(&self, phase: ContactPhase, contacts: &[Contact], impulse: f64) -> ContactEvent {
        let contact = contacts.iter().find(|contact| contact.touching).unwrap_or(&contacts[0]);
        let nearest = contact.points().iter().map(|point| f64::from(point.separation)).fold(f64::MAX, min);
        let (mut point, mut normal) = (Vec3::ZERO, Vec3::ZERO);
        if let [Some(_), Some(second)] = contact.bodies.map(|id| self.bodies.find(id)) {
            let near = contact.points().iter().filter(|point| f64::from(point.separation) <= nearest + SLOP);
            for (index, near) in near.enumerate() {
                let arm = Vec3::from(near.arm) - Vec3::from(contact.normal) * f64::from(near.separation);
                point = point.lerp(second.pose * (contact.found_at.position + arm), 1.0 / (index + 1) as f64);
                normal = (second.pose.rotation * Vec3::from(contact.normal)).normalize_or_zero();
            }
        }
        let (colliders, Contact { bodies, material, .. }) =
            ([contact.pair.first, contact.pair.second], *contact);
        ContactEvent { phase, colliders, bodies, point, normal, material, impulse }
    }
}
