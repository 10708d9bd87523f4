//! Getting out of what the capsule overlaps.
//!
//! Each nearby piece gives a plane that it lies wholly behind, and the push is the shortest that clears them
//! all. So it never goes through another surface.

use smallvec::SmallVec;
use surefoot_collision::internal::{Source, Touch, Touches, least_slack, nearest_clear};
use surefoot_collision::{Mobility, Plane};
use surefoot_math::{Vec3, max, min};

use super::Motion;
use crate::Character;

/// Planes are tangents, so a deep or a curved overlap takes a few rounds.
const MAX_ROUNDS: usize = 8;
/// A push may be this many times as long as the overlap is deep, as out of a corner of 6°. Planes that are more
/// nearly parallel leave no room, rather than squirt the capsule out sideways.
const MAX_LEVERAGE: f64 = 20.0;
/// Where there is no room, an overlap this much deeper than the least possible is left alone, so the capsule rests.
const SQUEEZE_ALLOWANCE: f64 = 1.02;

type Planes = SmallVec<[Plane; 16]>;

pub(super) fn is_static(touch: &Touch) -> bool {
    touch.source.mobility == Mobility::Static
}

impl Motion<'_> {
    /// Whether overlapping this moves the character.
    fn is_pushed_by(character: &Character, source: &Source) -> bool {
        let is_ground = || character.ground().is_some_and(|ground| ground.body == source.body);
        !source.one_way && (source.mobility != Mobility::Dynamic || is_ground())
    }

    pub(super) fn pushing_touches(&mut self, margin: f64) -> Touches {
        let mut touches = self.near.touches(self.at, margin);
        touches.retain(|touch| Self::is_pushed_by(self.character, &touch.source));
        touches
    }

    /// The depth of the deepest overlap that is more than a sweep may leave, if there is one.
    #[inline]
    fn overlap(&mut self) -> Option<f64> {
        let mut depth = None;
        self.near.for_each_touch(self.at, -0.25 * self.near.capsule.graze, |touch| {
            if Self::is_pushed_by(self.character, &touch.source) {
                depth = Some(max(-touch.gap, depth.unwrap_or_default()));
            }
        });
        depth
    }

    #[inline]
    pub(super) fn recover(&mut self) {
        if self.overlap().is_some() {
            self.push_out();
        }
    }

    #[cold]
    fn push_out(&mut self) {
        let (reach, graze, skin) = (self.near.capsule.reach, self.near.capsule.graze, self.character.skin());
        self.escape();
        for _ in 0..MAX_ROUNDS {
            let Some(depth) = self.overlap() else { break };
            let longest = min(MAX_LEVERAGE * depth, reach);
            let mut touches = self.pushing_touches(longest);
            self.near.drop_hidden(&mut touches, |front, behind| is_static(front) || !is_static(behind));
            let push = shortest_push(&touches, depth).clamp_length(longest);
            if push.length() < 0.125 * graze {
                break;
            }
            self.at += push;
        }
        self.mark_waypoint();

        if let Some(depth) = self.overlap() {
            self.crushed = depth > skin + graze;
            // In a passage narrower than the skin needs, the seams of its walls must still only be grazed.
            if depth < skin {
                self.near.capsule.squeeze = depth;
            }
        }
    }
}

/// Where the planes conflict, those of what moves give way first, and the static ones only to each other.
fn shortest_push(touches: &[Touch], depth: f64) -> Vec3 {
    let with_slack = |static_slack: f64, moving_slack: f64| {
        let eased = |touch: &Touch| {
            Plane::new(touch.normal, touch.gap + if is_static(touch) { static_slack } else { moving_slack })
        };
        let planes: Planes = touches.iter().map(eased).collect();
        nearest_clear(Vec3::ZERO, &planes)
            .map(|(push, _)| push)
            .filter(|push| push.length() <= MAX_LEVERAGE * depth)
    };
    let unbounded = max(2.0 * MAX_LEVERAGE * depth, f64::MIN_POSITIVE);
    let static_slack = SQUEEZE_ALLOWANCE * least_slack(depth, |slack| with_slack(slack, unbounded).is_some());
    let moving_slack =
        SQUEEZE_ALLOWANCE * least_slack(unbounded, |slack| with_slack(static_slack, slack).is_some());
    with_slack(static_slack, moving_slack).unwrap_or_default()
}
