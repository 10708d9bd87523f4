//! What a move tells its caller: the surfaces that it met, its path and its ground, all in the world's frame.

use surefoot_collision::Mobility;
use surefoot_collision::internal::{Group, Source, Touch};
use surefoot_core::Result;
use surefoot_core::internal::check;
use surefoot_math::Vec3;

use super::push::Push;
use super::{Figure, Footing, Motion};
use crate::report::{Contacts, Hold, Inertia, STEEPEST_BANK, Waypoints};
use crate::survey::Survey;
use crate::{CharacterState, Contact, Ground, MoveReport, SurfaceKind};

impl<F: Figure> Motion<'_, F> {
    pub(super) fn mark_waypoint(&mut self) {
        if self.colliders.has_any(Group::Sensors) {
            self.waypoints.push(self.character.state.position + self.to_world(self.at));
        }
    }

    /// Notes a surface that blocked `unspent`.
    pub(super) fn meet(&mut self, touch: &Touch, unspent: Vec3) {
        self.mark_waypoint();
        if !self.is_floor(touch.normal) {
            self.walls.push(touch.normal);
        }
        let push = self.push(touch, unspent);
        self.note_contact(touch, push);
    }

    pub(super) fn note_contact(&mut self, touch: &Touch, push: Option<Push>) {
        let kind = if self.is_floor(touch.normal) {
            SurfaceKind::Floor
        } else if self.is_floor(-touch.normal) {
            SurfaceKind::Ceiling
        } else {
            SurfaceKind::Wall
        };
        if kind == SurfaceKind::Floor && self.contacts.iter().any(|contact| contact.kind == kind) {
            return;
        }
        let Source { collider, body, part, material, mobility, .. } = touch.source;
        let point =
            push.as_ref().map_or(self.character.state.position + self.to_world(touch.point), |it| it.point);
        let velocity =
            if mobility == Mobility::Static { Vec3::ZERO } else { self.bodies.velocity_at(body, point) };
        // In the air a shove's speed lasts for one step. Unless each contact renews it, it comes in every other one.
        let is_swept = mobility == Mobility::Dynamic
            && self.footing.is_none()
            && self.character.yields_to(self.bodies, body);
        let hold = match &push {
            _ if is_swept && !self.crushed => Hold::Shoves,
            Some(push) if push.is_litter => Hold::Litter,
            Some(_) => Hold::Yields,
            None if mobility == Mobility::Kinematic && !self.crushed => Hold::Shoves,
            None => Hold::Blocks,
        };
        self.hit_ceiling |= kind == SurfaceKind::Ceiling && hold != Hold::Litter;
        // A second push would be cut by a speed that is out of date.
        let is_first = self.contacts.iter().all(|contact| contact.body != body || contact.push.is_none());
        let (push, gain) = push.filter(|_| is_first).map(|push| (push.impulse, push.gain)).unzip();
        let (normal, velocity) = (self.to_world(touch.normal), velocity + gain.unwrap_or_default());
        let is_bank = kind == SurfaceKind::Wall
            && touch.normal.y > STEEPEST_BANK
            && mobility != Mobility::Character
            && self.is_face(|source| *source == touch.source, touch.normal);
        self.contacts.push(Contact {
            collider,
            body,
            part,
            material,
            point,
            normal,
            kind,
            velocity,
            push,
            hold,
            is_bank,
        });
    }

    #[inline]
    pub(super) fn report(
        &mut self,
        (drift, drift_velocity): (Vec3, Vec3),
        inertia: Inertia,
        survey: Option<&Survey>,
    ) -> Result<MoveReport> {
        let displacement = self.to_world(self.at);
        let position = self.character.state.position + displacement;
        check::position("the end of the move", position)?;
        let ground = self.footing.and_then(|footing| self.ground(&footing));
        // Built in the caller's place, since it is large. Moving the lists would copy their whole capacity.
        let mut report = Ok(MoveReport {
            state: CharacterState { position, ground, ..self.character.state },
            displacement,
            hit_wall: self.contacts.iter().any(|contact| contact.kind == SurfaceKind::Wall),
            hit_ceiling: self.hit_ceiling,
            crushed: self.crushed,
            stepped: self.stepped,
            snapped: self.snapped,
            contacts: Contacts::new(),
            waypoints: Waypoints::new(),
            searched: self.near.searched(),
            drift,
            drift_velocity,
            inertia,
            pins: Vec::new(),
            shove_count: 0,
            survey: None,
        });
        if let Ok(report) = &mut report {
            if !(self.contacts.is_empty() && self.waypoints.is_empty()) {
                report.contacts.extend_from_slice(&self.contacts);
                report.waypoints.extend_from_slice(&self.waypoints);
            }
            if let Some(survey) = survey {
                report.survey = Some(*survey);
            }
        }
        report
    }

    #[inline]
    pub(super) fn ground(&self, footing: &Footing) -> Option<Ground> {
        let Source { collider, body, part, material, mobility, .. } = footing.source?;
        let (normal, point) =
            (self.to_world(footing.normal), self.character.state.position + self.to_world(footing.point));
        let (owner, belt) =
            (self.colliders[collider].owner(), self.colliders[collider].def().material.surface_velocity);
        let mut velocity =
            if mobility == Mobility::Static { Vec3::ZERO } else { self.bodies.velocity_at(body, point) };
        if belt != Vec3::ZERO {
            velocity += (owner.pose.rotation * belt).across(normal);
        }
        Some(Ground { normal, point, velocity, body, body_key: owner.key, collider, part, material })
    }

    /// The displacement made, in the world, and the places at which it turned.
    pub fn into_path(self) -> (Vec3, Waypoints) {
        (self.to_world(self.at), self.waypoints)
    }
}
