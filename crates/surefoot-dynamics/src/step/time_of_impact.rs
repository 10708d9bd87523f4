//! When a convex collider first meets a part of another, while both bodies move and turn.
//!
//! A plane that parts the two proves that they are apart for as long as it does. So time goes on to where that plane
//! fails, and there a better one is sought. If there is none, they have met.

use std::cell::Cell;
use std::ops::ControlFlow;

use surefoot_collision::Collider;
use surefoot_collision::internal::{Convex, Corridor, Frame, Gap};
use surefoot_math::{Mat3, Vec3, max, min};

use super::awake_set::{AwakeBody, swing};
use super::viewpoint::{Seen, Viewpoint};
use crate::solver::rotation_by;
use crate::tolerances::{CONTACT_MARGIN, LONG_PATH, SLOP};

const MAX_PLANES: usize = 20;
/// A plane is tried after each turn of this many radians. Between two tries a corner strays under 1% of its arm.
const SLICE_ANGLE: f64 = 0.25;
const MIN_SLICE: f64 = 1.0 / 64.0;
const MAX_ROOT_ITERATIONS: usize = 40;

/// A body's motion through the step.
#[derive(Clone, Copy, Debug)]
struct Sweep {
    center: Vec3,
    shift: Vec3,
    turn: Vec3,
}

impl Sweep {
    #[inline]
    fn frame_at(&self, time: f64) -> Frame {
        let axes =
            if self.turn == Vec3::ZERO { Mat3::IDENTITY } else { rotation_by(self.turn * time).into() };
        Frame { origin: self.shift * time + (self.center - axes * self.center), axes }
    }
}

/// The motions of a viewpoint's body and of another, in the viewpoint's frame. Time runs from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct RelativeSweep {
    sides: [Sweep; 2],
    /// The turns that matter to the two colliders, about the world's axes.
    pub turns: [Vec3; 2],
    /// The straight line that the viewpoint takes past the other.
    pub path: Vec3,
    /// How far any point of the viewpoint leaves that line.
    spread: f64,
    /// How far the gap between the two can close.
    pub travel: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    pub time: f64,
    /// As the viewpoint sees it then.
    pub gap: Gap,
}

impl RelativeSweep {
    pub fn new(view: &Viewpoint<'_>, other: &Collider, [first, second]: [&AwakeBody; 2]) -> Self {
        let to_view = Mat3::from(view.collider.pose().rotation.inverse());
        let turns = [first.visible_turn(view.collider), second.visible_turn(other)];
        let center = first.to_center - first.pose.rotation * view.collider.def().local_pose.position;
        let (offset, shift) = (first.offset_from(second), first.shift - second.shift);
        let sides = [
            Sweep { center: to_view * center, shift: to_view * shift, turn: to_view * turns[0] },
            Sweep { center: to_view * (center - offset), shift: Vec3::ZERO, turn: to_view * turns[1] },
        ];
        let path = sides[1].frame_at(1.0).to_local(sides[0].center + sides[0].shift) - sides[0].center;
        let angle = min(turns[1].length(), 4.0);
        let bow = 0.25 * angle * (shift.length() + 0.5 * angle * offset.length());
        let spread = swing(turns[0] - turns[1], first.radius) * (1.0 + angle) + bow;
        let apart = shift.length() + swing(turns[0], first.radius) + swing(turns[1], second.radius);
        Self { sides, turns, path, spread, travel: min(path.length() + spread, apart) }
    }

    /// Takes the other's parts from where the viewpoint sees them now to where it will.
    #[inline]
    pub fn frame_at(&self, time: f64) -> Frame {
        self.sides[0].frame_at(time).inverse().place(&self.sides[1].frame_at(time))
    }

    /// Visits the parts of the other that may come within `margin`, in no fixed order.
    pub fn for_each_part(
        &self,
        view: &Viewpoint<'_>,
        other: &Collider,
        margin: f64,
        visit: impl FnMut(Seen) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (frame, whole) = (view.frame_of(other), Cell::new(1.0));
        let start = view.bounds_in(&frame).grown(margin + self.spread);
        let path = frame.axes.transpose_mul(self.path);
        match path.length_squared() < LONG_PATH * LONG_PATH {
            true => Viewpoint::for_each_part(other, &frame, &start.swept(path), visit),
            false => Viewpoint::for_each_part(other, &frame, &Corridor::new(start, path, &whole), visit),
        }
    }

    /// When the gap to a part first closes from `start` to `target`, which is not zero.
    pub fn impact(&self, first: &Convex, part: &Convex, start: Gap, target: f64) -> Option<Impact> {
        if start.separation - self.travel > target {
            return None;
        }
        let tolerance = min(0.1 * SLOP, 0.1 * target.abs());
        let angle = self.turns[0].length() + self.turns[1].length();
        let slice = if angle > SLICE_ANGLE { max(SLICE_ANGLE / angle, MIN_SLICE) } else { 1.0 };
        let (mut impact, mut axes) = (Impact { time: 0.0, gap: start }, Mat3::IDENTITY);
        for _ in 0..MAX_PLANES {
            let Impact { time, gap: Gap { normal, separation, .. } } = impact;
            if separation <= target + 2.0 * tolerance {
                break;
            }
            // The plane may turn with either body, and counts as the one that does better.
            let theirs = axes.transpose_mul(normal);
            let clearance = |time: f64| {
                let at = self.frame_at(time);
                let along = |normal: Vec3| {
                    -first.extent(-normal)
                        - part.extent(at.axes.transpose_mul(normal))
                        - at.origin.dot(normal)
                };
                let own = along(normal);
                (if angle > 0.0 { max(own, along(at.axes * theirs)) } else { own }) - target
            };
            let time = first_root(clearance, (time, separation - target), slice, tolerance)?;
            let at = self.frame_at(time);
            let gap =
                Gap::between(first, &part.placed(&at), self.travel + CONTACT_MARGIN, Some(at.axes * theirs));
            (impact, axes) = (Impact { time, gap }, at.axes);
        }
        (impact.gap.separation <= max(target, 0.0) + CONTACT_MARGIN).then_some(impact)
    }
}

/// The first time up to 1 at which a function comes down to zero, from a time at which it has a value above that.
fn first_root(
    value_at: impl Fn(f64) -> f64,
    mut above: (f64, f64),
    slice: f64,
    tolerance: f64,
) -> Option<f64> {
    let mut below = loop {
        let time = min(above.0 + slice, 1.0);
        match value_at(time) {
            value if value < 0.0 => break (time, value),
            value if time < 1.0 => above = (time, value),
            _ => return None,
        }
    };
    for iteration in 0..MAX_ROOT_ITERATIONS {
        // Secants are quick, and halving is sure.
        let share = if iteration % 2 == 0 { above.1 / (above.1 - below.1) } else { 0.5 };
        let time = above.0 + (below.0 - above.0) * share;
        let value = value_at(time);
        if value.abs() <= tolerance {
            return Some(time);
        }
        *(if value > 0.0 { &mut above } else { &mut below }) = (time, value);
    }
    Some(above.0)
}
