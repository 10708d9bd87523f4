//! Getting out of what the character overlaps.
//!
//! Each nearby piece gives a plane that it lies wholly behind, and the push is the shortest that clears them
//! all. So it never goes through another surface.

use smallvec::SmallVec;
use surefoot_collision::internal::{Source, Touch, least_slack, nearest_clear};
use surefoot_collision::{Mobility, Plane};
use surefoot_math::{Vec3, max, min};

use super::{Figure, Motion, PARTING_SPEED};
use crate::{Bodies, Character};

/// Planes are tangents, so a deep or a curved overlap takes a few rounds.
const MAX_ROUNDS: usize = 8;
/// A push may be this many times as long as the overlap is deep, as out of a corner of 6°. Planes that are more
/// nearly parallel leave no room, rather than squirt the character out sideways.
const MAX_LEVERAGE: f64 = 20.0;
/// Where there is no room, an overlap this much deeper than the least possible is left alone, so the character rests.
const SQUEEZE_ALLOWANCE: f64 = 1.02;

type Planes = SmallVec<[Plane; 16]>;

pub(super) fn is_static(touch: &Touch) -> bool {
    touch.source.mobility == Mobility::Static
}

/// What a character leaves at once. All else it leaves no faster than that could shove it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Recovery {
    /// Everything, since it may have been put where it is.
    Arrival,
    /// What stands still, and so has been put where it is.
    Ordinary,
    /// Only static geometry. It has been in the rest for a while, and would be thrown when a way out comes in reach.
    AfterCrush,
}

/// The depth of the deepest overlaps that are more than a sweep may leave.
#[derive(Default)]
struct Overlaps {
    solid: Option<f64>,
    character: bool,
}

impl<F: Figure> Motion<'_, F> {
    /// Whether overlapping this moves the character at once.
    fn is_pushed_by(character: &Character, bodies: &dyn Bodies, source: &Source) -> bool {
        match source.mobility {
            _ if source.one_way => false,
            Mobility::Character => false,
            Mobility::Dynamic => character.is_firm(bodies, source.body),
            _ => true,
        }
    }

    #[inline(always)]
    fn overlaps(&mut self) -> Overlaps {
        let mut found = Overlaps::default();
        self.near.for_each_touch(self.at, -self.tolerances().overlap(), |touch| {
            found.character |= touch.source.mobility == Mobility::Character;
            if Self::is_pushed_by(self.character, self.bodies, &touch.source) {
                found.solid = Some(max(-touch.gap, found.solid.unwrap_or_default()));
            }
        });
        found
    }

    #[inline]
    pub(super) fn recover(&mut self) {
        let found = self.overlaps();
        if found.solid.is_some() {
            self.leave_solids();
        }
        if found.character {
            self.part_from_characters();
        }
    }

    #[cold]
    fn leave_solids(&mut self) {
        self.escape();
        let longest = self.longest_recovery();
        let depth = self.push_out(longest);
        self.mark_waypoint();
        self.crushed |= self.is_crushing(depth);
        // In a passage narrower than the skin needs, the seams of its walls must still only be grazed.
        if depth < self.character.skin() {
            self.near.mover.squeeze = depth;
        }
    }

    pub(super) fn is_crushing(&self, depth: f64) -> bool {
        depth > self.character.skin() + self.tolerances().graze
    }

    fn longest_recovery(&mut self) -> f64 {
        if self.recovery == Recovery::Arrival {
            return f64::MAX;
        }
        let Self { character, bodies, recovery, .. } = *self;
        let mut touches = self.near.touches(self.at, -self.tolerances().overlap());
        touches.retain(|touch| Self::is_pushed_by(character, bodies, &touch.source));
        let is_left_slowly = |touch: &Touch| match touch.source.mobility {
            Mobility::Static => false,
            Mobility::Dynamic => true,
            _ => recovery == Recovery::AfterCrush || bodies.pose_before_step(touch.source.body).is_some(),
        };
        let reach = |touch: &Touch| {
            if !is_left_slowly(touch) {
                return MAX_LEVERAGE * -touch.gap;
            }
            let point = character.position() + self.to_world(touch.point);
            let closing = bodies.velocity_at(touch.source.body, point) - self.frame_velocity;
            (closing.length() + PARTING_SPEED) * bodies.last_dt()
        };
        if touches.iter().any(is_left_slowly) { touches.iter().map(reach).fold(0.0, max) } else { f64::MAX }
    }

    /// Goes no further than `left`. Returns the depth of the overlap that it has not undone.
    pub(super) fn push_out(&mut self, mut left: f64) -> f64 {
        for _ in 0..MAX_ROUNDS {
            let Some(depth) = self.overlaps().solid else { return 0.0 };
            let longest = min(min(MAX_LEVERAGE * depth, self.near.mover.girth()), left);
            let mut touches = self.near.touches(self.at, longest);
            touches.retain(|touch| Self::is_pushed_by(self.character, self.bodies, &touch.source));
            self.near.drop_hidden(&mut touches, |front, behind| is_static(front) || !is_static(behind));
            let push = shortest_push(&touches, depth).clamp_length(longest);
            if push.length() < self.tolerances().rounding() {
                break;
            }
            self.at += push;
            left = max(left - push.length(), 0.0);
        }
        self.overlaps().solid.unwrap_or_default()
    }
}

/// Where the planes conflict, those of what moves give way first, and the static ones only to each other.
fn shortest_push(touches: &[Touch], depth: f64) -> Vec3 {
    let with_slack = |static_slack: f64, moving_slack: f64| {
        let eased = |touch: &Touch| {
            Plane::new(touch.normal, touch.gap + if is_static(touch) { static_slack } else { moving_slack })
        };
        let planes: Planes = touches.iter().map(eased).collect();
        // Measured against the whole depth, a squeezed character would slide far for a little more room, in every move.
        let gain = planes.iter().map(|plane| -plane.separation).fold(0.0, max);
        nearest_clear(Vec3::ZERO, &planes)
            .map(|(push, _)| push)
            .filter(|push| push.length() <= MAX_LEVERAGE * gain)
    };
    let unbounded = max(2.0 * MAX_LEVERAGE * depth, f64::MIN_POSITIVE);
    let static_slack = SQUEEZE_ALLOWANCE * least_slack(depth, |slack| with_slack(slack, unbounded).is_some());
    let moving_slack =
        SQUEEZE_ALLOWANCE * least_slack(unbounded, |slack| with_slack(static_slack, slack).is_some());
    with_slack(static_slack, moving_slack).unwrap_or_default()
}
