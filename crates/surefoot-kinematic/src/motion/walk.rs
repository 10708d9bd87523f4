//! Sliding on the ground: the slide is solved in two dimensions, and lifted onto the floor.

use smallvec::SmallVec;
use surefoot_collision::Plane;
use surefoot_collision::internal::nearest_clear;
use surefoot_math::{Vec3, max, min};

use super::{LEVEL, MAX_TURNS, Motion};
use crate::SlopeSpeed;

/// A long move over uneven ground lengthens its strides rather than take more than this many.
const MAX_STRIDES: f64 = 256.0;
/// Bounds the work of a move that crosses a great many facets.
const MAX_LEGS: usize = 2048;
/// Between a wall and two facets, each facet can send the heading into the other for ever.
const MAX_LEGS_IN_PLACE: usize = 12;

/// A slide that makes less than this share of a move feels like a stall.
const FAIR_PROGRESS: f64 = 0.6;

/// The way along a floor that looks like `heading` from above.
#[inline]
pub(super) fn lifted(heading: Vec3, floor: Vec3) -> Vec3 {
    heading.with_y(-(floor.x * heading.x + floor.z * heading.z) / floor.y)
}

/// The level heading nearest to `way` that, lifted onto the floor, goes into none of the walls.
#[inline]
pub(super) fn along_walls(way: Vec3, floor: Vec3, walls: &[Vec3]) -> Vec3 {
    if walls.is_empty() {
        return way;
    }
    let foot_of = |&wall: &Vec3| {
        let normal = (wall - floor * (wall.y / floor.y)).with_y(0.0);
        (normal.length() > LEVEL).then(|| Plane::new(normal / normal.length(), 0.0))
    };
    let feet: SmallVec<[Plane; MAX_TURNS + 4]> = walls.iter().filter_map(foot_of).collect();
    nearest_clear(way, &feet).map_or(Vec3::ZERO, |(heading, _)| heading)
}

impl Motion<'_> {
    /// Follows the floor, and returns what is left to do in the air. With nothing left, the footing is true.
    pub(super) fn walk(&mut self, wish: Vec3) -> Vec3 {
        let (start, level) = (self.at, wish.with_y(0.0));
        let stride = max(self.stride(), level.length() / MAX_STRIDES);
        let (mut left, mut legs_in_place, mut keeps_to_floor) = (1.0, 0, true);
        // The share of the move that was left when the floor was last touched.
        let mut left_on_floor = 1.0;

        for _ in 0..MAX_LEGS {
            let Some(floor) = self.footing.map(|footing| footing.normal) else { break };
            let floor = if self.is_better_off_level(level, floor) { Vec3::Y } else { floor };
            keeps_to_floor &= self.footing.is_some_and(|footing| footing.normal == floor);
            let heading = along_walls(level * left, floor, &self.walls);
            if heading == Vec3::ZERO || legs_in_place == MAX_LEGS_IN_PLACE || self.walls.len() > MAX_TURNS {
                break;
            }
            let way = self.way_along(heading, floor);
            let share = if floor.y > 1.0 - LEVEL * LEVEL { 1.0 } else { min(1.0, stride / heading.length()) };
            let hit = self.advance(way * share);
            let made = share * hit.as_ref().map_or(1.0, |hit| hit.fraction);
            self.rise_along(way.y * made);
            left *= 1.0 - made;
            legs_in_place = if made > 0.0 { 0 } else { legs_in_place + 1 };

            match hit {
                None if share == 1.0 => break,
                None => {
                    self.mark_waypoint();
                    self.footing = self.settle(keeps_to_floor);
                    if self.footing.is_none() {
                        return (level * left).with_y(wish.y * left_on_floor);
                    }
                }
                Some(hit) if self.is_floor(hit.touch.normal) => {
                    self.meet(&hit.touch, way * (1.0 - made));
                    (self.footing, self.unproven_rise) = (Some(hit.touch.into()), 0.0);
                }
                Some(hit) => match self.climb(&hit.touch, level * left) {
                    Some(climbed) => (left, legs_in_place) = (left * (1.0 - climbed), 0),
                    None => {
                        self.meet(&hit.touch, way * (1.0 - made));
                        continue;
                    }
                },
            }
            left_on_floor = left;
        }

        // A jump that kept to a steep slope is still owed its height if a wall cut the run short.
        let owed = wish.y - (self.at.y - start.y);
        if wish.y > 0.0 && owed > self.near.capsule.graze {
            return Vec3::Y * min(owed, wish.y);
        }
        self.footing = self.settle(keeps_to_floor);
        if self.footing.is_some() { Vec3::ZERO } else { Vec3::Y * (min(wish.y, 0.0) * left_on_floor) }
    }

    /// Where a floor runs down into a steep bank, the crease between them may lead far off the heading although
    /// nothing blocks the move that was asked for. Then the character walks out onto the bank, and may slip there.
    #[inline]
    fn is_better_off_level(&self, way: Vec3, floor: Vec3) -> bool {
        if self.walls.is_empty() {
            return false;
        }
        let goes_well = |heading: Vec3| heading.dot(way) >= FAIR_PROGRESS * way.length_squared();
        let level = along_walls(way, Vec3::Y, &self.walls);
        goes_well(level) && level.dot(floor) > 0.0 && !goes_well(along_walls(way, floor, &self.walls))
    }

    fn way_along(&self, heading: Vec3, floor: Vec3) -> Vec3 {
        let way = lifted(heading, floor);
        match self.character.settings.slope_speed {
            SlopeSpeed::AlongSurface if way.y != 0.0 => way.normalize_or_zero() * heading.length(),
            _ => way,
        }
    }
}
