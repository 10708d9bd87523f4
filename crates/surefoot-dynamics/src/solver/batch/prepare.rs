//! Fills a batch at the start of a step, and reads it at the end.

use super::{Batch, Levers, Point, Response, Tangent, Twist};
use crate::contact::Forces;
use crate::solver::lanes::{Lanes, MAX_LANES, Vector};
use crate::solver::{Outcome, StepContext, Touch};
use crate::tolerances::{LEAST_BOUNCE_SPEED, SLOP};

/// An inverse mass below this is that of something immovable, and its inverse would overflow.
const LEAST_RESPONSE: f32 = 1e-30;

#[inline(always)]
fn inverse<L: Lanes>(response: L) -> L {
    response.if_above(L::splat(LEAST_RESPONSE), L::splat(1.0) / response, L::splat(0.0))
}

impl<L: Lanes> Batch<L> {
    /// Fills in all but `read` and `write`, which are set already.
    pub fn prepare<const BOTH: bool>(
        &mut self,
        touches: [&Touch; MAX_LANES],
        responses: &[Response],
        velocities: &[Twist],
        context: &StepContext,
    ) {
        let (zero, h) = (L::splat(0.0), L::splat(context.h as f32));
        let column = |side: usize, column: usize| match side == 0 || BOTH {
            true => Vector::gather(|lane| responses[self.read[side][lane] as usize][column]),
            false => Vector::default(),
        };
        let inertia =
            [[column(0, 1), column(0, 2), column(0, 3)], [column(1, 1), column(1, 2), column(1, 3)]];
        self.inverse_mass = [column(0, 0), column(1, 0)];
        let both_masses = self.inverse_mass[0] + self.inverse_mass[1];
        let normal = Vector::gather(|lane| touches[lane].normal);
        let offset = Vector::gather(|lane| touches[lane].offset);
        let levers = |arm: Vector<L>, axis: Vector<L>| {
            let second = if BOTH { (arm + offset).cross(axis) } else { Vector::default() };
            Levers::new::<BOTH>([arm.cross(axis), second], &inertia)
        };
        self.normal = normal;
        self.linear_response = both_masses.times(normal).dot(normal);
        self.friction = L::from_fn(|lane| touches[lane].friction);
        self.point_count = touches.iter().map(|touch| touch.point_count).fold(0, usize::max);

        let count = L::from_fn(|lane| touches[lane].point_count as f32);
        let forces = L::columns(|lane| touches[lane].forces.normal);
        let mut arms = [Vector::default(); 4];
        for (index, point) in self.points[..self.point_count].iter_mut().enumerate() {
            let [x, y, z, separation] = L::columns(|lane| touches[lane].points[index]);
            let if_present = |value| count.if_above(L::splat(index as f32), value, zero);
            arms[index] = Vector { x, y, z };
            point.levers = levers(arms[index], normal);
            point.mass =
                if_present(inverse(self.linear_response + point.levers.coupling::<BOTH>(&point.levers)));
            (point.first_separation, point.separation) = (separation, separation);
            (point.impulse, point.total) = (point.mass.if_above(zero, forces[index] * h, zero), zero);
        }

        let middle = self.find_middle(&arms);
        let belt = Vector::gather(|lane| touches[lane].belt);
        let [x, y, z, twist] = L::columns(|lane| {
            let Forces { friction: [x, y, z], twist, .. } = touches[lane].forces;
            [x, y, z, twist]
        });
        for (tangent, direction) in self.tangents.iter_mut().zip(normal.tangents()) {
            let (belt_speed, impulse) = (belt.dot(direction), Vector { x, y, z }.dot(direction) * h);
            *tangent = Tangent { direction, levers: levers(middle, direction), belt_speed, impulse };
        }
        self.tangent_mass = inverse(self.greatest_tangent_response::<BOTH>(both_masses));
        self.twist = Levers::new::<BOTH>([normal; 2], &inertia);
        (self.twist_mass, self.twist_impulse) =
            (inverse(self.twist.coupling::<BOTH>(&self.twist)), twist * h);

        self.bounces = touches.iter().any(|touch| touch.restitution > 0.0);
        if self.bounces {
            self.aim_bounces::<BOTH>(L::from_fn(|lane| touches[lane].restitution), velocities);
        }
    }

    /// Where friction acts: among the points that are nearest to touching. Sets each point's radius.
    #[inline(always)]
    fn find_middle(&mut self, arms: &[Vector<L>; 4]) -> Vector<L> {
        let (zero, one, points) = (L::splat(0.0), L::splat(1.0), &mut self.points[..self.point_count]);
        let gap =
            |point: &Point<L>| point.mass.if_above(zero, point.separation, L::splat(1e30)).at_least(zero);
        let nearest = points.iter().fold(L::splat(1e30), |nearest, point| nearest.at_most(gap(point)));
        let (mut sum, mut weights) = (Vector::default(), zero);
        for (point, &arm) in points.iter().zip(arms) {
            let weight = (one - (gap(point) - nearest) * L::splat(1.0 / SLOP as f32)).at_least(zero);
            (sum, weights) = (sum + arm * weight, weights + weight);
        }
        let middle = sum * (one / weights);
        for (point, &arm) in points.iter_mut().zip(arms) {
            point.radius = (arm - middle).dot(arm - middle).sqrt();
        }
        middle
    }

    /// The larger eigenvalue of the tangents' response, with which no direction overshoots.
    #[inline(always)]
    fn greatest_tangent_response<const BOTH: bool>(&self, both_masses: Vector<L>) -> L {
        let response = |a: &Tangent<L>, b: &Tangent<L>| {
            both_masses.times(a.direction).dot(b.direction) + a.levers.coupling::<BOTH>(&b.levers)
        };
        let ([u, v], half) = (&self.tangents, L::splat(0.5));
        let (uu, vv) = (response(u, u), response(v, v));
        // In shares of the sum, whose square could underflow.
        let share = inverse(uu + vv);
        let (unequal, mixed) = ((uu - vv) * half * share, response(u, v) * share);
        (uu + vv) * (half + (unequal * unequal + mixed * mixed).sqrt())
    }

    fn aim_bounces<const BOTH: bool>(&mut self, restitution: L, velocities: &[Twist]) {
        let (bodies, zero) = (self.gather::<BOTH>(velocities), L::splat(0.0));
        let centers = bodies.relative::<BOTH>().dot(self.normal);
        for point in &mut self.points[..self.point_count] {
            let approach = -(centers + point.levers.rate::<BOTH>(&bodies.angular));
            point.rebound =
                approach.if_above(L::splat(LEAST_BOUNCE_SPEED as f32), approach * restitution, zero);
            point.bounce_impulse = zero;
        }
    }

    /// What the contact in a lane did in this step.
    pub fn outcome(&self, lane: usize, context: &StepContext) -> Outcome {
        let force = |impulse: f32| {
            // Adding zero takes the sign off a zero, which depends on what is in the other lanes.
            Some(impulse * context.inverse_h as f32 + 0.0).filter(|force| force.is_finite()).unwrap_or(0.0)
        };
        let mut outcome = Outcome::default();
        for (point, normal) in self.points[..self.point_count].iter().zip(&mut outcome.forces.normal) {
            *normal = force(point.impulse.lane(lane));
            let bounce = if self.bounces { point.bounce_impulse.lane(lane) } else { 0.0 };
            outcome.impulse += point.total.lane(lane) + bounce;
        }
        let [u, v] = &self.tangents;
        let Vector { x, y, z } = u.direction * u.impulse + v.direction * v.impulse;
        outcome.forces.friction = [x, y, z].map(|part| force(part.lane(lane)));
        outcome.forces.twist = force(self.twist_impulse.lane(lane));
        outcome
    }
}
