//! The passes of a substep.

use surefoot_core::internal::{Each, each_of};

use super::normals::Demand;
use super::{Batch, Narrowed, Twists, relative};
use crate::solver::lanes::{Lanes, MAX_LANES, Vector};
use crate::solver::{Pass, Softness, Spatial, StepContext};
use crate::tolerances::FIRST_TOUCH;

impl<L: Lanes> Batch<L> {
    #[inline(always)]
    pub fn run<const BOTH: bool>(
        &mut self,
        pass: Pass,
        velocities: &mut [Spatial],
        drifts: &[Narrowed],
        context: &StepContext,
        soft: Softness,
    ) {
        match (pass, self.normals.count) {
            (Pass::WarmStart, _) => {
                self.warm.iter().for_each(|slots| self.warm_start::<BOTH>(slots, velocities))
            }
            (Pass::Solve, 1) => self.solve::<BOTH, 1>(velocities, context, soft),
            (Pass::Solve, 2) => self.solve::<BOTH, 2>(velocities, context, soft),
            (Pass::Solve, _) => self.solve::<BOTH, 4>(velocities, context, soft),
            (Pass::Relax, 1) => self.relax::<BOTH, 1>(velocities, drifts, context),
            (Pass::Relax, 2) => self.relax::<BOTH, 2>(velocities, drifts, context),
            (Pass::Relax, _) => self.relax::<BOTH, 4>(velocities, drifts, context),
        }
    }

    fn warm_start<const BOTH: bool>(&self, slots: &[[u32; MAX_LANES]; 2], velocities: &mut [Spatial]) {
        let (mut changes, mut loads) = (Twists::default(), [L::splat(0.0); 3]);
        for point in &self.normals.points[..self.normals.count] {
            let [push, first, second] = loads;
            loads = [
                push + point.impulse,
                first + point.tilts[0] * point.impulse,
                second + point.tilts[1] * point.impulse,
            ];
        }
        self.turn_by_normals::<BOTH>(&mut changes.angular, loads);
        self.twist.apply::<BOTH>(&mut changes.angular, self.friction.twist_impulse);
        self.scatter::<BOTH>(
            &self.changes::<BOTH>(changes.angular, loads[0], self.friction.impulses),
            slots,
            velocities,
        );
    }

    /// Stops the points from closing more than their gaps, and pushes overlaps out like a damped spring.
    fn solve<const BOTH: bool, const N: usize>(
        &mut self,
        velocities: &mut [Spatial],
        context: &StepContext,
        soft: Softness,
    ) {
        let [zero, inverse_h, rate, leak, softened] =
            [0.0, context.inverse_h, soft.rate, soft.leak, 1.0 / (1.0 + soft.leak)]
                .each(|it| L::splat(it as f32));
        let bodies = self.gather::<BOTH>(|slot| (&velocities[slot]).into());
        let (rates, fastest, most) =
            (self.normal_rates::<BOTH>(&bodies), -self.normals.push_out, self.normals.max_impulse);
        let demands = each_of(
            #[inline(always)]
            |index| {
                let point = &self.normals.points[index];
                let gap = point.separation;
                let spring = (gap * rate).at_least(fastest) + leak * self.normals.give::<N>(index);
                let residual = -(point.rate(rates) + gap.if_above(zero, gap * inverse_h, spring));
                Demand { residual, mass: gap.if_above(zero, point.mass, point.mass * softened), most }
            },
        );
        let added = self.normals.solve::<N>(demands);
        self.solve_friction::<BOTH, N>(bodies, added, velocities);
    }

    /// Measures the gaps after the bodies have moved, and takes back the speed that pushing out gave them.
    fn relax<const BOTH: bool, const N: usize>(
        &mut self,
        velocities: &mut [Spatial],
        drifts: &[Narrowed],
        context: &StepContext,
    ) {
        let [zero, inverse_h, arrived] = [0.0, context.inverse_h as f32, FIRST_TOUCH as f32].each(L::splat);
        self.measure_gaps::<BOTH, N>(drifts);
        let bodies = self.gather::<BOTH>(|slot| (&velocities[slot]).into());
        let (rates, most) = (self.normal_rates::<BOTH>(&bodies), self.normals.max_impulse);
        let added = self.normals.solve::<N>(each_of(
            #[inline(always)]
            |index| {
                let point = &self.normals.points[index];
                Demand {
                    residual: -(point.rate(rates) + point.separation.at_least(zero) * inverse_h),
                    mass: point.mass,
                    // A point that has yet to arrive is left to the next substep, so that no impact spans two steps.
                    most: point.separation.if_above(arrived, point.impulse, most),
                }
            },
        ));
        self.solve_friction::<BOTH, N>(bodies, added, velocities);
    }

    #[inline(always)]
    pub fn end_substep(&mut self) {
        let normals = &mut self.normals;
        normals.points[..normals.count].iter().for_each(|point| normals.total += point.impulse);
    }

    #[inline(always)]
    pub fn measure_gaps<const BOTH: bool, const N: usize>(&mut self, drifts: &[Narrowed]) {
        let moved = self.normal_rates::<BOTH>(&self.gather::<BOTH>(|slot| drifts[slot]));
        for point in &mut self.normals.points[..N] {
            point.separation = point.first_separation + point.rate(moved);
        }
    }

    /// The rates of the push and the two tilts.
    #[inline(always)]
    fn normal_rates<const BOTH: bool>(&self, bodies: &Twists<L>) -> [L; 3] {
        let spin = relative::<BOTH, L>(&bodies.angular);
        [
            self.push.rate::<BOTH>(bodies),
            self.slides[0].direction.dot(spin),
            self.slides[1].direction.dot(spin),
        ]
    }

    #[inline(always)]
    fn turn_by_normals<const BOTH: bool>(&self, angular: &mut [Vector<L>; 2], [push, first, second]: [L; 3]) {
        self.push.spins.apply::<BOTH>(angular, push);
        self.tilts[0].apply::<BOTH>(angular, first);
        self.tilts[1].apply::<BOTH>(angular, second);
    }

    /// Ends a pass that has `added` to the normals.
    #[inline(always)]
    fn solve_friction<const BOTH: bool, const N: usize>(
        &mut self,
        mut bodies: Twists<L>,
        added: [L; 3],
        velocities: &mut [Spatial],
    ) {
        let (mut load, mut moment, mut spins) = (L::splat(0.0), L::splat(0.0), [Vector::default(); 2]);
        for point in &self.normals.points[..N] {
            (load, moment) = (load + point.impulse, moment + point.impulse * point.radius);
        }
        self.turn_by_normals::<BOTH>(&mut spins, added);
        let friction = &mut self.friction;

        let spin = relative::<BOTH, L>(&bodies.angular) + relative::<BOTH, L>(&spins);
        let wanted = friction.twist_impulse - friction.twist_mass * self.push.direction.dot(spin);
        let limit = friction.coefficient * moment;
        self.twist.apply::<BOTH>(
            &mut spins,
            replace(&mut friction.twist_impulse, wanted.at_least(-limit).at_most(limit)),
        );

        bodies.angular = [bodies.angular[0] + spins[0], bodies.angular[1] + spins[1]];
        let wanted = |index: usize| {
            let slip = self.slides[index].rate::<BOTH>(&bodies) - friction.belt_speeds[index];
            friction.impulses[index] - friction.mass * slip
        };
        let (first, second, limit) = (wanted(0), wanted(1), friction.coefficient * load);
        let length = (first * first + second * second).sqrt();
        let share = length.if_above(limit, limit / length, L::splat(1.0));
        let slides = [
            replace(&mut friction.impulses[0], first * share),
            replace(&mut friction.impulses[1], second * share),
        ];
        self.scatter::<BOTH>(&self.changes::<BOTH>(spins, added[0], slides), &self.write, velocities);
    }

    /// The changes of spin so far, with the linear part of the push, and all of the slides.
    #[inline(always)]
    fn changes<const BOTH: bool>(&self, mut angular: [Vector<L>; 2], push: L, slides: [L; 2]) -> Twists<L> {
        let [first, second] = &self.slides;
        first.spins.apply::<BOTH>(&mut angular, slides[0]);
        second.spins.apply::<BOTH>(&mut angular, slides[1]);
        let impulse = self.push.direction * push + first.direction * slides[0] + second.direction * slides[1];
        let linear =
            [self.inverse_mass[0].times(impulse), Vector::default() - self.inverse_mass[1].times(impulse)];
        Twists { linear, angular }
    }
}

/// Sets an impulse, and returns by how much it changed.
#[inline(always)]
fn replace<L: Lanes>(impulse: &mut L, new: L) -> L {
    new - std::mem::replace(impulse, new)
}
