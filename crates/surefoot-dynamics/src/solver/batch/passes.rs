//! The passes of a substep.

use super::{Batch, Point, Tangent, Twist, Twists};
use crate::solver::lanes::{Lanes, Vector};
use crate::solver::{Softness, StepContext};
use crate::tolerances::{FIRST_TOUCH, MAX_PUSH_OUT_SPEED};

impl<L: Lanes> Batch<L> {
    /// Applies the last substep's impulses.
    pub fn warm_start<const BOTH: bool>(&mut self, velocities: &mut [Twist]) {
        let (mut bodies, mut load) = (self.gather::<BOTH>(velocities), L::splat(0.0));
        for point in &self.points[..self.point_count] {
            point.levers.apply::<BOTH>(&mut bodies.angular, point.impulse);
            load += point.impulse;
        }
        let [u, v] = &self.tangents;
        u.levers.apply::<BOTH>(&mut bodies.angular, u.impulse);
        v.levers.apply::<BOTH>(&mut bodies.angular, v.impulse);
        self.twist.apply::<BOTH>(&mut bodies.angular, self.twist_impulse);
        self.push::<BOTH>(
            &mut bodies,
            self.normal * load + u.direction * u.impulse + v.direction * v.impulse,
        );
        self.scatter::<BOTH>(&bodies, velocities);
    }

    /// Stops the points from closing more than their gaps, and pushes overlaps out like a damped spring.
    pub fn solve<const BOTH: bool>(
        &mut self,
        velocities: &mut [Twist],
        context: &StepContext,
        soft: Softness,
    ) {
        let [zero, one, inverse_h] = [0.0, 1.0, context.inverse_h as f32].map(L::splat);
        let [rate, mass_scale, impulse_scale, fastest] =
            [soft.rate * soft.mass_scale, soft.mass_scale, soft.impulse_scale, -MAX_PUSH_OUT_SPEED]
                .map(|value| L::splat(value as f32));
        let mut bodies = self.gather::<BOTH>(velocities);
        self.solve_normals::<BOTH>(&mut bodies, |point, speed| {
            let gap = point.separation;
            let bias = gap.if_above(zero, gap * inverse_h, (gap * rate).at_least(fastest));
            let kept = point.impulse * gap.if_above(zero, one, one - impulse_scale);
            let wanted = kept - point.mass * bias - point.mass * gap.if_above(zero, one, mass_scale) * speed;
            replace(&mut point.impulse, wanted.at_least(zero))
        });
        self.solve_friction::<BOTH>(&mut bodies);
        self.scatter::<BOTH>(&bodies, velocities);
    }

    /// Measures the gaps after the bodies have moved, and takes back the speed that pushing out gave them.
    pub fn relax<const BOTH: bool>(
        &mut self,
        velocities: &mut [Twist],
        drifts: &[Twist],
        context: &StepContext,
    ) {
        let [zero, inverse_h, arrived] = [0.0, context.inverse_h as f32, FIRST_TOUCH as f32].map(L::splat);
        let moved = self.gather::<BOTH>(drifts);
        let centers = moved.relative::<BOTH>().dot(self.normal);
        for point in &mut self.points[..self.point_count] {
            point.separation = point.first_separation + centers + point.levers.rate::<BOTH>(&moved.angular);
        }
        let mut bodies = self.gather::<BOTH>(velocities);
        self.solve_normals::<BOTH>(&mut bodies, |point, speed| {
            let bias = point.separation.at_least(zero) * inverse_h;
            let wanted = (point.impulse - point.mass * bias - point.mass * speed).at_least(zero);
            // A point that has yet to arrive is left to the next substep, so that no impact spans two steps.
            let wanted =
                wanted.at_most(point.separation.if_above(arrived, point.impulse, L::splat(f32::MAX)));
            point.total += wanted;
            replace(&mut point.impulse, wanted)
        });
        self.solve_friction::<BOTH>(&mut bodies);
        self.scatter::<BOTH>(&bodies, velocities);
    }

    /// Gives the points that were hit in this step their speed of rebound.
    pub fn bounce<const BOTH: bool>(&mut self, velocities: &mut [Twist]) {
        let (mut bodies, zero) = (self.gather::<BOTH>(velocities), L::splat(0.0));
        self.solve_normals::<BOTH>(&mut bodies, |point, speed| {
            let wanted = (point.bounce_impulse + point.mass * (point.rebound - speed)).at_least(zero);
            replace(
                &mut point.bounce_impulse,
                point.rebound.at_most(point.total).if_above(zero, wanted, zero),
            )
        });
        self.scatter::<BOTH>(&bodies, velocities);
    }

    /// `correct` gets each point with the speed at which it parts, and returns an impulse to add.
    #[inline(always)]
    fn solve_normals<const BOTH: bool>(
        &mut self,
        bodies: &mut Twists<L>,
        correct: impl Fn(&mut Point<L>, L) -> L,
    ) {
        let (mut centers, mut added) = (bodies.relative::<BOTH>().dot(self.normal), L::splat(0.0));
        for point in &mut self.points[..self.point_count] {
            let change = correct(point, centers + point.levers.rate::<BOTH>(&bodies.angular));
            point.levers.apply::<BOTH>(&mut bodies.angular, change);
            centers += self.linear_response * change;
            added += change;
        }
        self.push::<BOTH>(bodies, self.normal * added);
    }

    #[inline(always)]
    fn solve_friction<const BOTH: bool>(&mut self, bodies: &mut Twists<L>) {
        let (mut load, mut moment) = (L::splat(0.0), L::splat(0.0));
        for point in &self.points[..self.point_count] {
            (load, moment) = (load + point.impulse, moment + point.impulse * point.radius);
        }
        let limit = self.friction * moment;
        let wanted = self.twist_impulse - self.twist_mass * self.twist.rate::<BOTH>(&bodies.angular);
        let change = replace(&mut self.twist_impulse, wanted.at_least(-limit).at_most(limit));
        self.twist.apply::<BOTH>(&mut bodies.angular, change);

        let (centers, [u, v]) = (bodies.relative::<BOTH>(), &mut self.tangents);
        let wanted = |tangent: &Tangent<L>| {
            let slip = centers.dot(tangent.direction) + tangent.levers.rate::<BOTH>(&bodies.angular);
            tangent.impulse - self.tangent_mass * (slip - tangent.belt_speed)
        };
        let (along_u, along_v, limit) = (wanted(u), wanted(v), self.friction * load);
        let length = (along_u * along_u + along_v * along_v).sqrt();
        let share = length.if_above(limit, limit / length, L::splat(1.0));
        let changes = [replace(&mut u.impulse, along_u * share), replace(&mut v.impulse, along_v * share)];
        u.levers.apply::<BOTH>(&mut bodies.angular, changes[0]);
        v.levers.apply::<BOTH>(&mut bodies.angular, changes[1]);
        let impulse = u.direction * changes[0] + v.direction * changes[1];
        self.push::<BOTH>(bodies, impulse);
    }

    #[inline(always)]
    fn push<const BOTH: bool>(&self, bodies: &mut Twists<L>, impulse: Vector<L>) {
        bodies.linear[0] = bodies.linear[0] + self.inverse_mass[0].times(impulse);
        if BOTH {
            bodies.linear[1] = bodies.linear[1] - self.inverse_mass[1].times(impulse);
        }
    }
}

/// Sets an impulse, and returns by how much it changed.
#[inline(always)]
fn replace<L: Lanes>(impulse: &mut L, new: L) -> L {
    new - std::mem::replace(impulse, new)
}
