//! What a blocked move does to a dynamic body.

use surefoot_collision::Mobility;
use surefoot_collision::internal::Touch;
use surefoot_core::internal::is_litter;
use surefoot_math::{Vec3, clamp, max, min};

use super::{Figure, Motion};
use crate::SurfaceKind;
use crate::report::Hold;

/// What a blocked move gives a body, in the world's frame.
pub(super) struct Push {
    pub point: Vec3,
    pub impulse: Vec3,
    /// What that adds to the point's velocity along the impulse.
    pub gain: Vec3,
    pub is_litter: bool,
}

impl<F: Figure> Motion<'_, F> {
    /// The push on the body that blocked `unspent`.
    pub(super) fn push(&mut self, touch: &Touch, unspent: Vec3) -> Option<Push> {
        let (settings, body) = (&self.character.settings, touch.source.body);
        if !self.may_push || touch.source.mobility != Mobility::Dynamic || self.is_floor(touch.normal) {
            return None;
        }
        // Pushing its own raft would drive it along.
        if self.footing.is_some() && self.character.ground().is_some_and(|ground| ground.body == body) {
            return None;
        }
        let (mass, center) = self
            .bodies
            .mass_and_center(body)
            .filter(|body| body.0 <= settings.push_max_mass_ratio * settings.mass)?;
        let origin = self.character.state.position;
        let point = self.point_nearest_height(touch, self.to_local(center - origin).y);
        let (point, direction) = (origin + self.to_world(point), self.to_world(-touch.normal));

        // Uncut, a can of 10 g would leave at 267 m/s.
        let own_speed = -self.wish.dot(touch.normal) / self.bodies.last_dt();
        let receding = (self.bodies.velocity_at(body, point) - self.frame_velocity).dot(direction);
        let inverse_mass = self.bodies.inverse_mass_at(body, point, direction);
        let most = max(own_speed - receding, 0.0) / inverse_mass;
        let is_litter = is_litter(mass, settings.mass) && inverse_mass > 0.0;
        let blocked = settings.mass * (max(self.lean.dot(direction), 0.0) - unspent.dot(touch.normal));
        let strength = if is_litter && touch.normal.y < 0.0 { most } else { max(min(most, blocked), 0.0) };
        Some(Push {
            point,
            impulse: direction * strength,
            gain: direction * (strength * inverse_mass),
            is_litter,
        })
    }

    pub(super) fn has_met_only_litter(&self) -> bool {
        self.contacts.iter().all(|contact| contact.kind == SurfaceKind::Floor || contact.hold == Hold::Litter)
    }

    /// On a line of contact, the point nearest to `height`. Pushed at its foot, a crate would rear up.
    fn point_nearest_height(&mut self, touch: &Touch, height: f64) -> Vec3 {
        // A crate that rocks by this much still touches along its whole side.
        let tolerance = 0.25 * self.character.skin();
        let touches = self.near.touches(self.at, tolerance);
        let Some(same) = touches.iter().find(|other| other.source == touch.source) else {
            return touch.point;
        };
        let half_height = self.near.mover.core.half_extents().y;
        let on_axis = self.at.with_y(clamp(height, self.at.y - half_height, self.at.y + half_height));
        let point = self.near.pieces()[same.piece].convex.proximity(on_axis, 0.0).point;
        let is_touched =
            self.toward_core(self.at, point).length() <= self.near.mover.reach + same.gap + tolerance;
        if is_touched { point } else { touch.point }
    }
}
