//! Solves all the locks of a strained chain, bridge or tree at once.
//!
//! A joint that is solved by itself feels only its own two bodies, so light links stretch under a heavy load. Together
//! they feel the load. In the order of a search along the joints their matrix is a narrow band, whose factors L D Lᵀ
//! cost time in step with the number of joints. A net's band is wide, and its joints stay with the colours.

use surefoot_core::internal::Each;
use surefoot_math::{Vec3, min};

use super::{JointConstraint, Row};
use crate::disjoint_sets::DisjointSets;
use crate::solver::{Bodies, Pass, Spatial, StepContext};

/// The root of the mean square of a band's width, in rows, past which it costs too much.
const MAX_WIDTH: usize = 48;
const NONE: u32 = u32::MAX;

/// One locked axis.
#[derive(Clone, Copy, Debug, Default)]
struct Lock {
    joint: u32,
    /// The first lock that shares a body with it.
    first: u32,
    /// Where its row of the band starts in `factors`, less `first`.
    base: usize,
    direction: Spatial,
    /// What its own impulse does to its speed, while its joint's other locks hold.
    compliance: f64,
    /// The inverse of its pivot.
    mass: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Group {
    bodies: u32,
    joints: u32,
    is_strained: bool,
}

#[derive(Debug, Default)]
pub(super) struct DirectSolver {
    /// Those of one joint follow each other.
    locks: Vec<Lock>,
    factors: Vec<f64>,
    values: Vec<f64>,
    sets: DisjointSets,
    groups: Vec<Group>,
    /// For each body the last joint at it, and for each end of a joint the one before.
    last_at: Vec<u32>,
    before: Vec<[u32; 2]>,
    order: Vec<u32>,
    /// For each body, its first lock.
    first_at: Vec<u32>,
}

fn lock_count(joint: &JointConstraint, rows: &[Row]) -> usize {
    3 * usize::from(joint.is_pinned) + rows[joint.rows()].iter().filter(|row| row.axis.is_locked()).count()
}

/// The sides of a joint whose bodies are dynamic, with their slots.
fn ends<'a>(joint: &JointConstraint, bodies: &'a Bodies) -> impl Iterator<Item = (usize, usize)> + use<'a> {
    joint
        .slots
        .each(|slot| slot as usize)
        .into_iter()
        .enumerate()
        .filter(|&(_, slot)| bodies.responses[slot].is_dynamic)
}

impl DirectSolver {
    /// Chooses the joints, and their order.
    pub fn plan(&mut self, joints: &mut [JointConstraint], rows: &[Row], bodies: &Bodies) {
        self.locks.clear();
        self.factors.clear();
        if !joints.iter().any(|joint| joint.is_strained) {
            return;
        }
        self.group(joints, rows, bodies);
        self.first_at.clear();
        self.first_at.resize(bodies.len(), NONE);
        for start in 0..joints.len() {
            let Some((_, slot)) =
                ends(&joints[start], bodies).next().filter(|_| lock_count(&joints[start], rows) > 0)
            else {
                continue;
            };
            let group = std::mem::take(&mut self.groups[self.sets.root(slot as u32)]);
            // Each loop widens the band.
            if group.is_strained && group.joints <= group.bodies + group.bodies / 4 + 2 {
                self.search(start as u32, joints, bodies);
                if !self.lay_out(joints, rows, bodies) {
                    self.order.iter().for_each(|&joint| joints[joint as usize].is_direct = false);
                }
            }
        }
    }

    fn group(&mut self, joints: &[JointConstraint], rows: &[Row], bodies: &Bodies) {
        self.sets.reset(bodies.len());
        self.last_at.clear();
        self.last_at.resize(bodies.len(), NONE);
        self.before.resize(joints.len(), [NONE; 2]);
        let locking = || joints.iter().enumerate().filter(|(_, joint)| lock_count(joint, rows) > 0);
        for (index, joint) in locking() {
            for (side, slot) in ends(joint, bodies) {
                self.before[index][side] = std::mem::replace(&mut self.last_at[slot], index as u32);
            }
            if ends(joint, bodies).count() == 2 {
                self.sets.join(joint.slots);
            }
        }
        self.groups.clear();
        self.groups.resize(bodies.len(), Group::default());
        (0..bodies.len() as u32).for_each(|slot| self.groups[self.sets.root(slot)].bodies += 1);
        for (joint, (_, slot)) in
            locking().filter_map(|(_, joint)| Some((joint, ends(joint, bodies).next()?)))
        {
            let group = &mut self.groups[self.sets.root(slot as u32)];
            (group.joints, group.is_strained) = (group.joints + 1, group.is_strained | joint.is_strained);
        }
    }

    /// Lists the joints that are connected to one, the nearest first, and marks them.
    fn search(&mut self, start: u32, joints: &mut [JointConstraint], bodies: &Bodies) {
        self.order.clear();
        self.order.push(start);
        joints[start as usize].is_direct = true;
        let mut done = 0;
        while let Some(&current) = self.order.get(done) {
            for (_, slot) in ends(&joints[current as usize], bodies) {
                let mut next = std::mem::replace(&mut self.last_at[slot], NONE);
                while let Some(joint) = joints.get_mut(next as usize) {
                    if !std::mem::replace(&mut joint.is_direct, true) {
                        self.order.push(next);
                    }
                    next = self.before[next as usize][usize::from(joint.slots[1] as usize == slot)];
                }
            }
            done += 1;
        }
    }

    /// Gives the listed joints their rows of the band, the furthest first, unless it is too wide.
    fn lay_out(&mut self, joints: &[JointConstraint], rows: &[Row], bodies: &Bodies) -> bool {
        let (start, mut size, mut work) = (self.locks.len(), self.factors.len(), 0_u64);
        for &index in self.order.iter().rev() {
            let (joint, mut first) = (&joints[index as usize], self.locks.len() as u32);
            for (_, slot) in ends(joint, bodies) {
                self.first_at[slot] = self.first_at[slot].min(self.locks.len() as u32);
                first = first.min(self.first_at[slot]);
            }
            for _ in 0..lock_count(joint, rows) {
                let width = self.locks.len() - first as usize;
                self.locks.push(Lock {
                    joint: index,
                    first,
                    base: size.wrapping_sub(first as usize),
                    ..Lock::default()
                });
                (size, work) = (size.saturating_add(width), work.saturating_add((width as u64).pow(2)));
            }
        }
        let is_narrow = work <= (MAX_WIDTH * MAX_WIDTH) as u64 * (self.locks.len() - start) as u64;
        if is_narrow {
            self.factors.resize(size, 0.0)
        } else {
            self.locks.truncate(start)
        }
        is_narrow
    }

    pub fn factor(
        &mut self,
        joints: &[JointConstraint],
        rows: &[Row],
        bodies: &Bodies,
        context: &StepContext,
    ) {
        for own in self.locks.chunk_by_mut(|a, b| a.joint == b.joint) {
            let joint = &joints[own[0].joint as usize];
            let pin = (0..3).filter(|_| joint.is_pinned).map(|axis| {
                let linear = Vec3::AXES[axis];
                (Spatial { linear, angular: Vec3::ZERO }, (joint.pin_mass * linear)[axis])
            });
            let axes = pin.chain(rows[joint.rows()].iter().map(|row| (row.direction, row.mass)));
            for (lock, (direction, mass)) in own.iter_mut().zip(axes) {
                (lock.direction, lock.compliance) =
                    (direction, if mass > 0.0 { 1.0 / mass } else { f64::MAX });
            }
        }
        for index in 0..self.locks.len() {
            let Lock { joint, first, base, direction, .. } = self.locks[index];
            let joint = &joints[joint as usize];
            let effects = [(0, 1.0), (1, -1.0)].each(|(side, sign)| {
                bodies.responses[joint.slots[side] as usize].to(direction, joint.arms[side]).scaled(sign)
            });
            let coupling = |other: &Lock| {
                let theirs = &joints[other.joint as usize];
                let [a, b] = theirs.slots.each(|slot| joint.slots.iter().position(|&own| own == slot));
                let moved = [a, b].each(|side| side.map_or(Spatial::default(), |side| effects[side]));
                other.direction.dot(Bodies::relative(&moved, [0, 1], &theirs.arms))
            };
            let (first, response) = (first as usize, coupling(&self.locks[index]));
            // The row holds L D at first, which is what the later entries need.
            for column in first..index {
                let other = &self.locks[column];
                let shared = first.max(other.first as usize)..column;
                let known: f64 = shared
                    .map(|k| self.factors[base.wrapping_add(k)] * self.factors[other.base.wrapping_add(k)])
                    .sum();
                self.factors[base.wrapping_add(column)] = coupling(other) - known;
            }
            let compliance = min(self.locks[index].compliance, response);
            let mut pivot = response + compliance * context.direct.leak;
            for column in first..index {
                let entry = &mut self.factors[base.wrapping_add(column)];
                pivot -= *entry * *entry * self.locks[column].mass;
                *entry *= self.locks[column].mass;
            }
            let mass = Some(1.0 / pivot).filter(|mass| pivot > 0.0 && mass.is_finite()).unwrap_or(0.0);
            (self.locks[index].compliance, self.locks[index].mass) = (compliance, mass);
        }
    }

    pub fn solve(
        &mut self,
        joints: &mut [JointConstraint],
        bodies: &mut Bodies,
        pass: Pass,
        context: &StepContext,
    ) {
        let band = |lock: &Lock, index: usize| {
            &self.factors[lock.base.wrapping_add(lock.first as usize)..lock.base.wrapping_add(index)]
        };
        self.values.clear();
        for (index, lock) in self.locks.iter().enumerate() {
            let (joint, soft) = (&joints[lock.joint as usize], context.direct);
            let mut velocity = Bodies::relative(&bodies.velocities, joint.slots, &joint.arms);
            if pass == Pass::Solve {
                velocity =
                    velocity.plus(joint.error, soft.rate).plus(joint.lock, soft.leak * lock.compliance);
            }
            let known: f64 =
                band(lock, index).iter().zip(&self.values[lock.first as usize..]).map(|(a, b)| a * b).sum();
            self.values.push(-lock.direction.dot(velocity) - known);
        }
        self.values.iter_mut().zip(&self.locks).for_each(|(value, lock)| *value *= lock.mass);
        for (index, lock) in self.locks.iter().enumerate().rev() {
            let size = self.values[index];
            let earlier = self.values[lock.first as usize..].iter_mut();
            earlier.zip(band(lock, index)).for_each(|(value, factor)| *value -= factor * size);
            let joint = &mut joints[lock.joint as usize];
            joint.lock = joint.lock.plus(lock.direction, size);
            bodies.apply(joint.slots, &joint.arms, lock.direction.scaled(size));
        }
    }
}
