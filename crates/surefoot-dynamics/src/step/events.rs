//! Tells which pairs began and ceased to touch.

use surefoot_math::Vec3;

use super::narrow::ContactEdge;
use crate::contact::Contact;
use crate::tolerances::{FIRST_TOUCH, SLOP};
use crate::{ContactEvent, ContactPhase, Dynamics};

impl Dynamics {
    /// Marks the `new` contacts that touch, and compares them with the last step's. `impulses` goes with
    /// `meetings`. It must run before the bodies move, since the points are relative to them.
    pub(super) fn report_contacts(
        &self,
        new: &mut [Contact],
        meetings: &[ContactEdge],
        impulses: &[f32],
        events: &mut Vec<ContactEvent>,
    ) {
        let mut old = self
            .contacts
            .chunk_by(|a, b| a.pair == b.pair)
            .filter(|pair| pair.iter().any(|it| it.touching))
            .peekable();
        let mut solved = meetings.iter().zip(impulses);
        for contacts in new.chunk_by_mut(|a, b| a.pair == b.pair) {
            let pair = contacts[0].pair;
            while let Some(gone) = old.next_if(|old| old[0].pair < pair) {
                events.push(self.event(ContactPhase::Ended, gone, 0.0));
            }
            let before = old.next_if(|old| old[0].pair == pair);
            let gap = if before.is_some() { SLOP } else { FIRST_TOUCH } as f32;
            let (mut touching, mut total) = (false, 0.0);
            let with_points = contacts.iter_mut().filter(|contact| contact.points.count > 0);
            for (contact, (meeting, &impulse)) in with_points.zip(&mut solved) {
                contact.touching = impulse > 0.0 || meeting.separation < gap;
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
        let separations = contact.points().iter().map(|point| f64::from(point.separation));
        let nearest = separations.clone().fold(f64::MAX, surefoot_math::min);
        let (mut point, mut normal, mut count) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        for (near, separation) in
            self.points_of(contact).zip(separations).filter(|(_, gap)| *gap <= nearest + SLOP)
        {
            count += 1.0;
            (point, normal) = (point.lerp(near.point - near.normal * separation, 1.0 / count), near.normal);
        }
        let (colliders, Contact { bodies, material, .. }) =
            ([contact.pair.first, contact.pair.second], *contact);
        ContactEvent { phase, colliders, bodies, point, normal, material, impulse }
    }
}
