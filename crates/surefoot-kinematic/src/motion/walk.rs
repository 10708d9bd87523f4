//! Sliding on the ground: the slide is solved in two dimensions, and lifted onto the floor.

use std::ops::ControlFlow::{self, Break, Continue};

use surefoot_collision::Plane;
use surefoot_collision::internal::{Touch, nearest_clear};
use surefoot_math::{Vec3, max, min};

use super::slide::{Leg, Planes, Slide};
use super::{FAIR_PROGRESS, Figure, LEVEL, MAX_TURNS, Motion};
use crate::SlopeSpeed;

/// A long move over uneven ground lengthens its strides rather than take more than this many.
const MAX_STRIDES: f64 = 256.0;
/// Bounds the work of a move that crosses a great many facets.
const MAX_LEGS: usize = 2048;
/// Between a wall and two facets, each facet can send the heading into the other for ever.
const MAX_LEGS_IN_PLACE: usize = 12;

/// The way along a floor that looks like `heading` from above.
#[inline]
pub(super) fn lifted(heading: Vec3, floor: Vec3) -> Vec3 {
    heading.with_y(-(floor.x * heading.x + floor.z * heading.z) / floor.y)
}

/// The level heading nearest to `way` that, lifted onto the floor, goes into none of the walls.
#[inline]
pub(super) fn along_walls(way: Vec3, floor: Vec3, walls: &[Vec3]) -> Vec3 {
    if walls.is_empty() { way } else { along_their_feet(way, floor, walls) }
}

#[inline(never)]
fn along_their_feet(way: Vec3, floor: Vec3, walls: &[Vec3]) -> Vec3 {
    let foot_of = |&wall: &Vec3| {
        let normal = (wall - floor * (wall.y / floor.y)).with_y(0.0);
        (normal.length() > LEVEL).then(|| Plane::new(normal / normal.length(), 0.0))
    };
    let feet: Planes = walls.iter().filter_map(foot_of).collect();
    nearest_clear(way, &feet).map_or(Vec3::ZERO, |(heading, _)| heading)
}

struct Walk {
    /// The whole move, as seen from above.
    level: Vec3,
    stride: f64,
    legs: usize,
    legs_in_place: usize,
    /// Whether every leg has followed the floor, and none has gone out onto a bank.
    keeps_to_floor: bool,
    /// The share of the move that was left when the floor was last touched.
    left_on_floor: f64,
    /// The last nose that it met and could not climb.
    refused: Option<Touch>,
}

impl Slide for Walk {
    #[inline]
    fn steer(&mut self, motion: &mut Motion<'_, impl Figure>, left: f64) -> Option<Leg> {
        let underfoot = motion.footing?.normal;
        let floor = if motion.is_better_off_level(self.level, underfoot) { Vec3::Y } else { underfoot };
        self.keeps_to_floor &= floor == underfoot;
        let heading = along_walls(self.level * left, floor, &motion.walls);
        let is_stuck = self.legs_in_place == MAX_LEGS_IN_PLACE || motion.walls.len() > MAX_TURNS;
        if heading == Vec3::ZERO || is_stuck || self.legs == MAX_LEGS {
            return None;
        }
        let share =
            if floor.y > 1.0 - LEVEL * LEVEL { 1.0 } else { min(1.0, self.stride / heading.length()) };
        Some(Leg { way: motion.way_along(heading, floor), share })
    }

    #[inline]
    fn react(
        &mut self,
        motion: &mut Motion<'_, impl Figure>,
        leg: Leg,
        hit: Option<&Touch>,
        left: &mut f64,
    ) -> ControlFlow<()> {
        motion.unproven_rise += max(leg.way.y * leg.share, 0.0);
        self.legs += 1;
        self.legs_in_place = if leg.share > 0.0 { 0 } else { self.legs_in_place + 1 };
        match hit {
            None if leg.share == 1.0 => return Break(()),
            None => {
                motion.mark_waypoint();
                motion.footing = motion.settle(self.keeps_to_floor);
                if motion.footing.is_none() {
                    return Break(());
                }
            }
            Some(touch) if motion.is_floor(touch.normal) => {
                motion.meet(touch, leg.unspent());
                motion.took_a_step = motion.took_a_step || motion.is_nose(motion.at, &(*touch).into());
                (motion.footing, motion.unproven_rise) = (Some((*touch).into()), 0.0);
            }
            Some(touch) => {
                let way = self.level * *left;
                let climbed = motion.climb(touch, way).or_else(|| {
                    motion.meet(touch, leg.unspent());
                    let nose =
                        std::mem::replace(&mut self.refused, (touch.normal.y > LEVEL).then_some(*touch));
                    motion.climb_again(&nose?, way)
                });
                let Some(climbed) = climbed else { return Continue(()) };
                (*left, self.legs_in_place) = (*left * (1.0 - climbed), 0);
            }
        }
        self.left_on_floor = *left;
        Continue(())
    }
}

impl<F: Figure> Motion<'_, F> {
    /// Follows the floor, and returns what is left to do in the air. With nothing left, the footing is true.
    pub(super) fn walk(&mut self, wish: Vec3) -> Vec3 {
        let (start, level) = (self.at, wish.with_y(0.0));
        let stride = max(self.stride(), level.length() / MAX_STRIDES);
        let mut walk = Walk {
            level,
            stride,
            legs: 0,
            legs_in_place: 0,
            keeps_to_floor: true,
            left_on_floor: 1.0,
            refused: None,
        };
        let left = self.slide(&mut walk);
        let Walk { keeps_to_floor, left_on_floor, .. } = walk;
        if self.footing.is_none() {
            return (level * left).with_y(wish.y * left_on_floor);
        }

        // A jump that kept to a steep slope is still owed its height if a wall cut the run short.
        let owed = wish.y - (self.at.y - start.y);
        if wish.y > 0.0 && owed > self.tolerances().graze {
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
