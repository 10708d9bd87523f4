//! What a blocked move does to a dynamic body.

use surefoot_collision::Mobility;
use surefoot_collision::internal::Touch;
use surefoot_math::{Vec3, clamp, max, min};

use super::Motion;

impl Motion<'_> {
    /// The point at which the body that blocked `unspent` is pushed, and the impulse in the world's frame.
    pub(super) fn push(&mut self, touch: &Touch, unspent: Vec3) -> Option<(Vec3, Vec3)> {
        let (settings, body) = (&self.character.settings, touch.source.body);
        if !self.may_push || touch.source.mobility != Mobility::Dynamic || self.is_floor(touch.normal) {
            return None;
        }
        // Pushing its own raft would drive it along, and a second push would be cut by a speed that is out of date.
        let is_ground =
            self.footing.is_some() && self.character.ground().is_some_and(|ground| ground.body == body);
        if is_ground || self.contacts.iter().any(|contact| contact.body == body && contact.push.is_some()) {
            return None;
        }
        let (_, center) = self
            .bodies
            .mass_and_center(body)
            .filter(|body| body.0 <= settings.push_max_mass_ratio * settings.mass)?;
        let origin = self.character.state.position;
        let point = self.point_nearest_height(touch, self.to_local(center - origin).y);
        let (in_world, direction) = (origin + self.to_world(point), self.to_world(-touch.normal));

        // Uncut, a can of 10 g would leave at 267 m/s.
        let own_speed = -self.wish.dot(touch.normal) / self.bodies.last_dt();
        let ground_velocity = self.character.ground().map_or(Vec3::ZERO, |ground| ground.velocity);
        let receding = (self.bodies.velocity_at(body, in_world) - ground_velocity).dot(direction);
        let most = max(own_speed - receding, 0.0) / self.bodies.inverse_mass_at(body, in_world, direction);
        Some((point, direction * max(min(most, settings.mass * -unspent.dot(touch.normal)), 0.0)))
    }

    /// On a line of contact, the point nearest to `height`. Pushed at its foot, a crate would rear up.
    fn point_nearest_height(&mut self, touch: &Touch, height: f64) -> Vec3 {
        let capsule = self.near.capsule;
        // A crate that rocks by this much still touches along its whole side.
        let tolerance = 0.25 * self.character.skin();
        let touches = self.near.touches(self.at, tolerance);
        let Some(same) = touches.iter().find(|other| other.source == touch.source) else {
            return touch.point;
        };
        let on_core = |height: f64| {
            self.at.with_y(clamp(height, self.at.y - capsule.half_height, self.at.y + capsule.half_height))
        };
        let point = self.near.pieces()[same.piece].convex.proximity(on_core(height), 0.0).point;
        if point.distance(on_core(point.y)) <= capsule.reach + same.gap + tolerance {
            point
        } else {
            touch.point
        }
    }
}
