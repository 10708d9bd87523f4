//! One joint. Its locked axes are solved as a block, and then its motor and its limits.
//!
//! With u for the velocity of the first frame past the second and R for what an impulse does to u, the locks J give
//!
//! ```text
//! impulse = −Jᵀ (J R Jᵀ)⁻¹ J (u + rate × error)
//! ```
//!
//! A pin's three axes are inverted as one matrix. Every other row is reduced by those before it, which factors the rest.

use std::ops::Range;

use surefoot_core::internal::{Each, each_of};
use surefoot_core::limits;
use surefoot_math::{Mat3, Quat, Vec3, clamp, max, min};

use super::Anchors;
use super::rows::{Frames, Row};
use crate::joint::{Coordinate, Goal};
use crate::solver::algebra::inverse;
use crate::solver::bodies::Response;
use crate::solver::{Bodies, Pass, Spatial, StepContext};

/// A row left with less than this share of its response repeats earlier ones, and would only amplify rounding.
const REDUNDANT: f64 = 1e-10;
/// A joint whose load would move its bodies this far in a substep, in metres, gives way visibly when it is
/// solved by itself. It counts as strained until that falls to half.
const STRAIN: f64 = 0.004;
/// A turn counts as the move of a point this far out, in metres.
const STRAIN_ARM: f64 = 0.2;

/// A limit that is nearer than this, in metres or radians, is solved however slowly it is approached.
const NEAR_LIMIT: f64 = 0.01;

/// With this, a mass that is kept is within about a tenth of the true one.
const STALE_MASS: f64 = 0.01;

#[derive(Clone, Debug)]
pub(super) struct JointConstraint {
    pub slots: [u32; 2],
    rows: Range<u32>,
    /// From each centre of mass to where the joint acts.
    pub arms: [Vec3; 2],
    pub arm_lengths: [f64; 2],
    /// Zero without a pin.
    pub pin_mass: Mat3,
    /// How far the locked axes are from where they should be.
    pub error: Spatial,
    /// What the locks give the first body in a substep.
    pub lock: Spatial,
    /// What all of it has given in the substeps so far.
    pub total: Spatial,
    /// Its pose motor's index.
    pub pose: Option<u32>,
    pub is_pinned: bool,
    pub is_strained: bool,
    /// Whether its locks are left to the direct solver.
    pub is_direct: bool,
}

impl JointConstraint {
    pub fn new(
        anchors: &Anchors,
        is_pinned: bool,
        rows: Range<u32>,
        lock: Spatial,
        is_strained: bool,
    ) -> Self {
        let (Anchors { slots, arms, .. }, error) = (*anchors, Spatial::default());
        Self {
            slots,
            rows,
            arms,
            arm_lengths: arms.each(Vec3::length),
            pin_mass: Mat3::ZERO,
            error,
            lock,
            total: Spatial::default(),
            pose: None,
            is_pinned,
            is_strained,
            is_direct: false,
        }
    }

    #[inline(always)]
    pub fn is_only_a_pin(&self) -> bool {
        self.is_pinned && self.rows.is_empty() && self.pose.is_none()
    }

    #[inline]
    pub fn rows(&self) -> Range<usize> {
        self.rows.start as usize..self.rows.end as usize
    }

    pub fn judge_strain(&mut self, bodies: &Bodies, context: &StepContext) {
        let give = bodies.response(self.slots, &self.arms, self.lock).scaled(context.h);
        let most = if self.is_strained { 0.5 * STRAIN } else { STRAIN };
        self.is_strained =
            give.linear.length_squared() + (give.angular * STRAIN_ARM).length_squared() > most * most;
    }

    #[inline(always)]
    pub fn aim(
        &mut self,
        anchors: &Anchors,
        rows: &mut [Row],
        bodies: &mut Bodies,
        context: &StepContext,
        has_moved: bool,
    ) {
        let slots = self.slots.each(|slot| slot as usize);
        let turns = slots.each(|slot| bodies.turns[slot].unwrap_or(Quat::IDENTITY));
        self.arms = [turns[0] * anchors.arms[0], turns[1] * anchors.arms[1]];
        let moved = |side: usize| bodies.drifts[slots[side]].linear + (self.arms[side] - anchors.arms[side]);
        let gap = anchors.gap.map_or(Vec3::ZERO, |gap| gap + (moved(0) - moved(1)));
        // Both bodies are pushed at one point, which keeps their angular momentum.
        self.arms[1] += gap;

        let held = std::mem::take(&mut self.lock);
        self.error = Spatial::default();
        if self.is_pinned {
            (self.error.linear, self.lock.linear) = (gap, held.linear);
            let responses = slots.each(|slot| &bodies.responses[slot]);
            if !(has_moved && self.is_only_a_pin() && self.pin_mass_holds(responses, turns)) {
                self.pin_mass = pin_mass(responses, &self.arms);
            }
        }
        if !rows.is_empty() {
            let frames = Frames::new(gap, [0, 1].each(|side| turns[side] * anchors.rotations[side]));
            for index in 0..rows.len() {
                let (earlier, [row, ..]) = rows.split_at_mut(index) else { continue };
                self.aim_row(row, earlier, &frames, bodies);
                if let Goal::Lock(wanted) = row.axis.goal {
                    self.error =
                        self.error.plus(row.direction, frames.position(row.axis.coordinate) - wanted);
                    self.lock = self
                        .lock
                        .plus(row.direction, row.direction.dot(held) / row.direction.dot(row.direction));
                }
            }
            self.steady_rope(rows, gap, bodies, context);
        }
    }

    /// Whether the bodies have turned too little in this step to matter. A small body on a long arm may turn very little.
    #[inline(always)]
    fn pin_mass_holds(&self, responses: [&Response; 2], turns: [Quat; 2]) -> bool {
        let [first, second] = each_of(
            #[inline(always)]
            |side| {
                let Mat3 { x, y, z } = &responses[side].inverse_inertia;
                turns[side].xyz().length_squared()
                    * (x.x + y.y + z.z)
                    * self.arm_lengths[side]
                    * self.arm_lengths[side]
            },
        );
        let least = (responses[0].inverse_mass + responses[1].inverse_mass).min_element();
        !(responses[0].has_changed || responses[1].has_changed) && first + second < STALE_MASS * least
    }

    #[inline(always)]
    fn aim_row(&self, row: &mut Row, earlier: &[Row], frames: &Frames, bodies: &Bodies) {
        // An axis's spring, motor and limits follow each other, and share what they measure.
        let twin = earlier
            .last()
            .filter(|twin| !twin.axis.is_locked() && twin.axis.coordinate == row.axis.coordinate);
        row.direction = twin.map_or_else(|| frames.direction(row.axis.coordinate), |twin| twin.direction);
        if let Some(twin) = twin.filter(|twin| twin.axis.limits.is_some()) {
            (row.position, row.room) = (twin.position, twin.room);
        } else if row.axis.limits.is_some() || matches!(row.axis.goal, Goal::Spring { .. }) {
            let [least, greatest] = row.axis.limits.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
            row.position = frames.position(row.axis.coordinate);
            row.room = [row.position - least, greatest - row.position];
        }
        row.is_reduced = false;
        if row.impulse != 0.0 || !matches!(row.axis.goal, Goal::LowerLimit | Goal::UpperLimit) {
            self.reduce(row, earlier, bodies);
        }
    }

    fn reduce(&self, row: &mut Row, earlier: &[Row], bodies: &Bodies) {
        let effect = bodies.response(self.slots, &self.arms, row.direction);
        row.reduced =
            Spatial { linear: row.direction.linear - self.pin_mass * effect.linear, ..row.direction };
        for lock in earlier.iter().filter(|row| row.axis.is_locked()) {
            row.reduced = row.reduced.plus(lock.reduced, -lock.mass * lock.reduced.dot(effect));
        }
        let (response, alone) = (row.reduced.dot(effect), row.direction.dot(effect));
        row.mass = Some(1.0 / response)
            .filter(|mass| response > REDUNDANT * alone && mass.is_finite())
            .unwrap_or(0.0);
        row.is_reduced = true;
        if row.mass == 0.0 {
            row.impulse = 0.0;
        }
    }

    /// Whether a limit that bears no load would be more than half reached in this substep.
    #[inline(always)]
    fn nears(&self, limit: &Row, bodies: &Bodies, h: f64) -> bool {
        let way = h * limit.direction.dot(Bodies::relative(&bodies.velocities, self.slots, &self.arms));
        if matches!(limit.axis.goal, Goal::LowerLimit) {
            limit.room[0] < max(-2.0 * way, NEAR_LIMIT)
        } else {
            limit.room[1] < max(2.0 * way, NEAR_LIMIT)
        }
    }

    /// All that a ball joint without drives does in a pass.
    #[inline(always)]
    pub fn solve_pin(&mut self, bodies: &mut Bodies, pass: Pass, context: &StepContext) {
        if pass == Pass::WarmStart {
            return bodies.push_apart(self.slots, &self.arms, self.lock.linear);
        }
        if !self.is_direct {
            let (velocity, soft) =
                (Bodies::relative(&bodies.velocities, self.slots, &self.arms).linear, context.joint);
            let impulse = match pass {
                Pass::Solve => {
                    (self.pin_mass * (velocity + self.error.linear * soft.rate)
                        + self.lock.linear * soft.leak)
                        * (-1.0 / (1.0 + soft.leak))
                }
                _ => -(self.pin_mass * velocity),
            };
            self.lock.linear += impulse;
            bodies.push_apart(self.slots, &self.arms, impulse);
        }
        if pass == Pass::Relax {
            self.total.linear += self.lock.linear;
        }
    }

    /// Tension T makes a rod or a rope of length L a spring of T / L from side to side. Where that is too stiff for a
    /// substep, this damps the excess. See [`GeometricStiffness`](super::GeometricStiffness).
    fn steady_rope(&self, rows: &[Row], gap: Vec3, bodies: &mut Bodies, context: &StepContext) {
        if rows[0].axis.coordinate != Coordinate::Distance {
            return;
        }
        let along = rows[0].direction;
        let tension = -(self.lock.dot(along) + rows.iter().map(|row| row.impulse).sum::<f64>());
        let sideways =
            Bodies::relative(&bodies.velocities, self.slots, &self.arms).linear.across(along.linear);
        let against = Spatial { linear: -sideways.normalize_or_zero(), angular: Vec3::ZERO };
        let response = against.dot(bodies.response(self.slots, &self.arms, against));
        let stiffness = tension * context.h * response / gap.length();
        if stiffness > super::stiffness::STABLE {
            let share = 1.0 - super::stiffness::STABLE / stiffness;
            bodies.apply(self.slots, &self.arms, against.scaled(0.5 * share * sideways.length() / response));
        }
    }

    #[inline(always)]
    pub fn warm_start(&self, rows: &[Row], bodies: &mut Bodies) {
        let impulse = rows.iter().fold(self.lock, |sum, row| sum.plus(row.direction, row.impulse));
        bodies.apply(self.slots, &self.arms, impulse);
    }

    #[inline(always)]
    pub fn solve(&mut self, rows: &mut [Row], bodies: &mut Bodies, pass: Pass, context: &StepContext) {
        let (locks, drives) = rows.split_at_mut(rows.iter().take_while(|row| row.axis.is_locked()).count());
        if !self.is_direct && (self.is_pinned || !locks.is_empty()) {
            let (mut velocity, soft) =
                (Bodies::relative(&bodies.velocities, self.slots, &self.arms), context.joint);
            if pass == Pass::Solve {
                velocity = velocity.plus(self.error, soft.rate);
            }
            let mut impulse = Spatial { linear: -(self.pin_mass * velocity.linear), angular: Vec3::ZERO };
            for row in &*locks {
                impulse = impulse.plus(row.reduced, -row.mass * row.reduced.dot(velocity));
            }
            if pass == Pass::Solve {
                impulse = impulse.plus(self.lock, -soft.leak).scaled(1.0 / (1.0 + soft.leak));
            }
            self.lock = self.lock.plus(impulse, 1.0);
            bodies.apply(self.slots, &self.arms, impulse);
        }
        for row in drives.iter_mut() {
            if !row.is_reduced && self.nears(row, bodies, context.h) {
                self.reduce(row, locks, bodies);
            }
            if row.is_reduced {
                self.drive(row, bodies, pass, context);
            }
        }
        if pass == Pass::Relax {
            self.total = drives
                .iter()
                .fold(self.total.plus(self.lock, 1.0), |sum, row| sum.plus(row.direction, row.impulse));
        }
    }

    /// Solves a spring, a motor or a limit.
    fn drive(&mut self, row: &mut Row, bodies: &mut Bodies, pass: Pass, context: &StepContext) {
        let soft = context.joint;
        // The fastest that it may approach a limit, which is a speed away from one that it has passed.
        let allowed = |room: f64| match pass {
            Pass::Solve if room < 0.0 => room * soft.rate,
            _ => max(room, 0.0) * context.inverse_h,
        };
        let leak = |room: f64| if pass == Pass::Solve && room < 0.0 { soft.leak } else { 0.0 };
        let [back, ahead] = row.room;
        let (target, leak, forces) = match row.axis.goal {
            // A motor that drove into a limit would only load it.
            Goal::Motor { speed, forces } => (min(max(speed, -allowed(back)), allowed(ahead)), 0.0, forces),
            Goal::LowerLimit => (-allowed(back), leak(back), [0.0, limits::MAX_FORCE]),
            Goal::UpperLimit => (allowed(ahead), leak(ahead), [-limits::MAX_FORCE, 0.0]),
            // Its impulse is a force over the substep, which is not for relaxing to take back.
            Goal::Spring { spring, target } if pass == Pass::Solve => {
                let [of_speed, of_error] = spring.factors(context.h);
                let speed = row.reduced.dot(Bodies::relative(&bodies.velocities, self.slots, &self.arms));
                let wanted = row.impulse * of_speed
                    - row.mass * (speed * of_speed + (row.position - target) * of_error);
                return self.set_impulse(row, wanted, [-spring.max_force, spring.max_force], bodies, context);
            }
            Goal::Spring { .. } | Goal::Lock(_) => return,
        };
        let speed = row.reduced.dot(Bodies::relative(&bodies.velocities, self.slots, &self.arms));
        self.set_impulse(
            row,
            (row.impulse + row.mass * (target - speed)) / (1.0 + leak),
            forces,
            bodies,
            context,
        );
        if pass == Pass::Relax {
            row.total += row.impulse;
        }
    }

    #[inline]
    fn set_impulse(
        &mut self,
        row: &mut Row,
        wanted: f64,
        forces: [f64; 2],
        bodies: &mut Bodies,
        context: &StepContext,
    ) {
        let change = clamp(wanted, forces[0] * context.h, forces[1] * context.h) - row.impulse;
        if row.mass > 0.0 && change != 0.0 {
            row.impulse += change;
            self.lock = self.lock.plus(row.reduced.plus(row.direction, -1.0), change);
            bodies.apply(self.slots, &self.arms, row.reduced.scaled(change));
        }
    }
}

/// The inverse of what an impulse at a pin does to the velocity there. An axis that neither body can move along has
/// no mass.
#[inline]
pub(in crate::solver) fn pin_mass(responses: [&Response; 2], arms: &[Vec3; 2]) -> Mat3 {
    let turning = |side: usize| {
        let (Vec3 { x, y, z }, inertia) = (arms[side], &responses[side].inverse_inertia);
        let spins =
            [inertia.y * z - inertia.z * y, inertia.z * x - inertia.x * z, inertia.x * y - inertia.y * x];
        let [x, y, z] = spins.each(|spin| spin.cross(arms[side]));
        Mat3::from_columns(x, y, z)
    };
    let inverse_mass = responses[0].inverse_mass + responses[1].inverse_mass;
    let response = Mat3::from_diagonal(inverse_mass) + turning(0) + turning(1);
    if inverse_mass.min_element() > 0.0 {
        return inverse(response).unwrap_or(Mat3::ZERO);
    }
    mass_of(response)
}

/// The inverse of a response K along the axes on which it responds, and zero along the rest: (K + εI)⁻¹ K (K + εI)⁻¹.
pub(super) fn mass_of(response: Mat3) -> Mat3 {
    let padded = response + Mat3::IDENTITY * (1e-6 * (response.x.x + response.y.y + response.z.z));
    inverse(padded).map_or(Mat3::ZERO, |padded| padded * response * padded)
}
