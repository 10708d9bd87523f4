//! Bounces, each at its own moment within a substep.
//!
//! A bounce is the impulse that would just stop the points that arrive, times 1 + e. That never adds energy. One bounce
//! may set off the next, so a blow runs through a row of balls.

use surefoot_math::{Vec3, clamp, max, min};

use super::graph::Member;
use super::{Bodies, Spatial, StepContext, Touch, rotation_by};
use crate::tolerances::{FIRST_TOUCH, LEAST_BOUNCE_SPEED};

/// A blow gets through at least this many bodies in a substep. What is left then is absorbed.
const MAX_SWEEPS: usize = 32;
/// Enough for the four corners of a box that lands flat to leave equally fast.
const ITERATIONS: usize = 16;
/// A point this near, in metres, has arrived. It is wider than the gap at which the relax pass would stop it.
const ARRIVED: f64 = 2.0 * FIRST_TOUCH;

/// The contacts that can bounce, each with the impulse that bouncing has given it.
#[derive(Debug, Default)]
pub(super) struct Bounces(Vec<(Member, f64)>);

impl Bounces {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, member: Member) {
        self.0.push((member, 0.0));
    }

    /// Returns whether anything bounced.
    pub fn resolve(&mut self, bodies: &mut Bodies, touches: &[Touch], context: &StepContext) -> bool {
        for sweep in 0..MAX_SWEEPS {
            let mut is_settled = true;
            for (member, total) in &mut self.0 {
                if let Some(impulse) =
                    bounce(bodies, member.slots, &touches[member.touch as usize], context.h)
                {
                    *total += impulse;
                    is_settled = false;
                }
            }
            if is_settled {
                return sweep > 0;
            }
        }
        true
    }

    pub fn impulses(&self) -> impl Iterator<Item = (usize, f32)> {
        self.0.iter().map(|&(member, impulse)| (member.touch as usize, impulse as f32))
    }
}

#[derive(Clone, Copy, Default)]
struct Point {
    /// A unit impulse along the normal there, as it acts at the first body's centre.
    push: Spatial,
    arm: Vec3,
    gap: f64,
    /// The speed at which the gap closes.
    approach: f64,
}

/// Bounces a contact if it is hit in this substep, and returns the impulse.
fn bounce(bodies: &mut Bodies, slots: [u32; 2], touch: &Touch, h: f64) -> Option<f64> {
    let (normal, arms) = (Vec3::from(touch.normal), [Vec3::ZERO, touch.offset.into()]);
    let [velocity, drift] =
        [&bodies.velocities, &bodies.drifts].map(|column| Bodies::relative(column, slots, &arms));
    let mut points = [Point::default(); 4];
    for (point, &[x, y, z, separation]) in points.iter_mut().zip(touch.points()) {
        let arm = Vec3::from([x, y, z]);
        let push = Spatial { linear: normal, angular: arm.cross(normal) };
        *point =
            Point { push, arm, gap: f64::from(separation) + push.dot(drift), approach: -push.dot(velocity) };
    }
    let points = &points[..touch.points().len()];
    let hits =
        points.iter().filter(|it| it.approach > LEAST_BOUNCE_SPEED && it.gap - it.approach * h < ARRIVED);
    let first = hits.min_by(|a, b| (a.gap / a.approach).total_cmp(&(b.gap / b.approach)))?;
    let time = clamp(first.gap / first.approach, 0.0, h);

    let (stop, arm) = stopping_impulse(bodies, slots, &arms, points, time)?;
    // A substep moves at its mean speed. Gravity has given a little more or less by the moment of the hit.
    let [own, other] = slots.map(|slot| bodies.motions[slot as usize].gain.linear);
    let timing = 1.0 + normal.dot(other - own) * (time / h - 0.5) / first.approach;
    let size = stop * (1.0 + f64::from(touch.restitution)) * clamp(timing, 0.75, 1.25);

    let (before, arms) = (slots.map(|slot| bodies.velocities[slot as usize]), [arm, arm + arms[1]]);
    bodies.apply(slots, &arms, Spatial { linear: normal * size, angular: Vec3::ZERO });
    let slip = (Bodies::relative(&bodies.velocities, slots, &arms).linear - touch.belt.into()).across(normal);
    let against = Spatial { linear: -slip.normalize_or_zero(), angular: Vec3::ZERO };
    let grip = slip.length() / against.dot(bodies.response(slots, &arms, against));
    bodies.apply(slots, &arms, against.scaled(clamp(grip, 0.0, f64::from(touch.friction) * size)));

    // The substep will move them at their new speed throughout, though they had the old one until the hit.
    for (slot, before) in slots.map(|slot| slot as usize).into_iter().zip(before) {
        let lead = before.plus(bodies.velocities[slot], -1.0).scaled(time);
        bodies.drifts[slot] = bodies.drifts[slot].plus(lead, 1.0);
        bodies.turns[slot] = bodies.turns[slot].map(|turn| rotation_by(lead.angular) * turn);
    }
    Some(size)
}

/// The impulse that stops all the points which have arrived by `time`, and the arm at which it acts.
fn stopping_impulse(
    bodies: &Bodies,
    slots: [u32; 2],
    arms: &[Vec3; 2],
    points: &[Point],
    time: f64,
) -> Option<(f64, Vec3)> {
    let gap_then = |point: &Point| point.gap - point.approach * time;
    let furthest = max(points.iter().map(gap_then).fold(f64::MAX, min), 0.0) + ARRIVED;
    let (mut impulses, mut change) = ([0.0; 4], Spatial::default());
    for _ in 0..if points.len() == 1 { 1 } else { ITERATIONS } {
        for (point, impulse) in
            points.iter().zip(&mut impulses).filter(|(point, _)| gap_then(point) <= furthest)
        {
            let response = bodies.response(slots, arms, point.push);
            let more = max((point.approach - point.push.dot(change)) / point.push.dot(response), -*impulse);
            *impulse += more;
            change = change.plus(response, more);
        }
    }
    let total: f64 = impulses.iter().sum();
    let moment =
        points.iter().zip(impulses).fold(Vec3::ZERO, |sum, (point, impulse)| sum + point.arm * impulse);
    (total > 0.0 && total.is_finite()).then(|| (total, moment / total))
}
