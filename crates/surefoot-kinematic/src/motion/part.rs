//! Getting out of other characters. That is done gently, over as many moves as it takes, and never through the level.

use surefoot_collision::Mobility;
use surefoot_collision::internal::Touch;
use surefoot_math::{Quat, Vec3, max, min};

use super::carried::Passage;
use super::{Figure, Motion};

/// How fast characters that overlap draw apart, in metres a second.
pub const PARTING_SPEED: f64 = 3.0;
/// In radians. Any run of its multiples is spread evenly around the circle.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

/// The level direction in which the character with this number leaves others that are in the very same place.
pub fn parting_direction(number: u64) -> Vec3 {
    Quat::from_rotation_y(GOLDEN_ANGLE * f64::from(number as u16)) * Vec3::X
}

impl<F: Figure> Motion<'_, F> {
    #[cold]
    pub(super) fn part_from_characters(&mut self) {
        let (mut sum, mut deepest, mut own_way) = (Vec3::ZERO, 0.0, None);
        for touch in self.near.touches(self.at, -self.tolerances().overlap()) {
            if touch.source.mobility == Mobility::Character {
                let chosen = self.shares_its_axis(&touch).then(|| self.own_way_out()).flatten();
                sum -= chosen.unwrap_or(touch.normal) * touch.gap;
                (deepest, own_way) = (max(deepest, -touch.gap), own_way.or(chosen));
            }
        }
        let (start, longest) = (self.at, min(deepest, PARTING_SPEED * self.bodies.last_dt()));
        self.pass_among_characters(sum.clamp_length(longest));
        // Those whom a corner keeps in the very same place would stay there for ever.
        if let Some(way) = own_way.filter(|_| self.at.distance(start) < self.tolerances().graze) {
            self.pass_among_characters(-way * longest);
        }
        self.mark_waypoint();
    }

    fn pass_among_characters(&mut self, way: Vec3) {
        self.slide(&mut Passage::new(way, &|source| source.mobility != Mobility::Character));
    }

    fn shares_its_axis(&self, touch: &Touch) -> bool {
        let other = self.colliders[touch.source.collider].pose().position - self.character.state.position;
        let apart = (self.to_local(other) - self.at).with_y(0.0).length();
        apart < self.tolerances().graze && touch.normal.y.abs() <= 0.5
    }

    /// Its key is the same on every peer, which its id need not be.
    pub(super) fn own_way_out(&self) -> Option<Vec3> {
        let body = self.character.body()?;
        Some(parting_direction(self.bodies.key(body).unwrap_or(body.index().into())))
    }
}
