//! The contact kernel. A batch is a few contacts that share no dynamic body, one in each lane.
//!
//! It works in `f32` on values that are local to a pair. Friction acts at the middle of a contact's points,
//! along two tangents and about the normal.
//!
//! Where a function has the parameter `BOTH`, `false` says that every second body is the world.

use super::lanes::{Lanes, MAX_LANES, Vector};
use super::{Clock, Outcome, Softness, Touch};
use crate::contact::Forces;
use crate::tolerances::{LEAST_BOUNCE_SPEED, MAX_PUSH_OUT_SPEED, SLOP};

/// An inverse mass below this is that of something immovable, and its inverse would overflow.
const LEAST_RESPONSE: f32 = 1e-30;

/// A linear and an angular part, padded for loading: a velocity, or how far a body has moved in this step.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Twist {
    pub linear: [f32; 4],
    pub angular: [f32; 4],
}

/// A body's inverse mass along each axis, and the columns of its inverse inertia.
pub(super) type Response = [[f32; 4]; 4];

/// The twists of the two bodies in each lane.
struct Twists<L> {
    linear: [Vector<L>; 2],
    angular: [Vector<L>; 2],
}

impl<L: Lanes> Twists<L> {
    /// The linear part of the first body less that of the second.
    #[inline(always)]
    fn relative<const BOTH: bool>(&self) -> Vector<L> {
        if BOTH { self.linear[0] - self.linear[1] } else { self.linear[0] }
    }
}

/// The angular half of a row: how the bodies' spins add to its velocity, and what an impulse does to them.
#[derive(Clone, Copy, Debug, Default)]
struct Levers<L> {
    lever: [Vector<L>; 2],
    spin: [Vector<L>; 2],
}

impl<L: Lanes> Levers<L> {
    #[inline(always)]
    fn new<const BOTH: bool>(lever: [Vector<L>; 2], inverse_inertia: &[[Vector<L>; 3]; 2]) -> Self {
        let spin = |[x, y, z]: [Vector<L>; 3], lever: Vector<L>| x * lever.x + y * lever.y + z * lever.z;
        let second = if BOTH { spin(inverse_inertia[1], lever[1]) } else { Vector::default() };
        Self { lever, spin: [spin(inverse_inertia[0], lever[0]), second] }
    }

    #[inline(always)]
    fn rate<const BOTH: bool>(&self, angular: &[Vector<L>; 2]) -> L {
        let first = self.lever[0].dot(angular[0]);
        if BOTH { first - self.lever[1].dot(angular[1]) } else { first }
    }

    /// How much an impulse on `other` changes this row's velocity, through the bodies' spins.
    #[inline(always)]
    fn coupling<const BOTH: bool>(&self, other: &Self) -> L {
        let first = self.lever[0].dot(other.spin[0]);
        if BOTH { first + self.lever[1].dot(other.spin[1]) } else { first }
    }

    #[inline(always)]
    fn apply<const BOTH: bool>(&self, angular: &mut [Vector<L>; 2], impulse: L) {
        angular[0] = angular[0] + self.spin[0] * impulse;
        if BOTH {
            angular[1] = angular[1] - self.spin[1] * impulse;
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Point<L> {
    levers: Levers<L>,
    /// Zero in a lane that has fewer points.
    mass: L,
    first_separation: L,
    separation: L,
    /// In this substep.
    impulse: L,
    /// In the substeps so far.
    total: L,
    /// From the middle of the contact.
    radius: L,
    /// The speed at which it is to leave if it is hit, or 0.
    rebound: L,
    bounce_impulse: L,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tangent<L> {
    direction: Vector<L>,
    levers: Levers<L>,
    belt_speed: L,
    impulse: L,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Batch<L> {
    /// Where each side's velocity is read, and where it is written.
    pub read: [[u32; MAX_LANES]; 2],
    pub write: [[u32; MAX_LANES]; 2],
    pub bounces: bool,
    point_count: usize,
    normal: Vector<L>,
    inverse_mass: [Vector<L>; 2],
    /// What a unit impulse along the normal does to the relative velocity of the centres along it.
    linear_response: L,
    points: [Point<L>; 4],
    tangents: [Tangent<L>; 2],
    /// One mass for both tangents, so that friction is exactly against the slip.
    tangent_mass: L,
    twist: Levers<L>,
    twist_mass: L,
    twist_impulse: L,
    friction: L,
}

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
        clock: &Clock,
    ) {
        let (zero, h) = (L::splat(0.0), L::splat(clock.h as f32));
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
    pub fn outcome(&self, lane: usize, clock: &Clock) -> Outcome {
        let force = |impulse: f32| {
            // Adding zero takes the sign off a zero, which depends on what is in the other lanes.
            Some(impulse * clock.inverse_h as f32 + 0.0).filter(|force| force.is_finite()).unwrap_or(0.0)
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

/// The passes of a substep.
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
    pub fn solve<const BOTH: bool>(&mut self, velocities: &mut [Twist], clock: &Clock, soft: Softness) {
        let [zero, one, inverse_h] = [0.0, 1.0, clock.inverse_h as f32].map(L::splat);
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
    pub fn relax<const BOTH: bool>(&mut self, velocities: &mut [Twist], drifts: &[Twist], clock: &Clock) {
        let (zero, inverse_h) = (L::splat(0.0), L::splat(clock.inverse_h as f32));
        let moved = self.gather::<BOTH>(drifts);
        let centers = moved.relative::<BOTH>().dot(self.normal);
        for point in &mut self.points[..self.point_count] {
            point.separation = point.first_separation + centers + point.levers.rate::<BOTH>(&moved.angular);
        }
        let mut bodies = self.gather::<BOTH>(velocities);
        self.solve_normals::<BOTH>(&mut bodies, |point, speed| {
            let bias = point.separation.at_least(zero) * inverse_h;
            let wanted = (point.impulse - point.mass * bias - point.mass * speed).at_least(zero);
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

    #[inline(always)]
    fn gather<const BOTH: bool>(&self, twists: &[Twist]) -> Twists<L> {
        let mut bodies = Twists { linear: Default::default(), angular: Default::default() };
        for side in 0..1 + usize::from(BOTH) {
            bodies.linear[side] = Vector::gather(|lane| twists[self.read[side][lane] as usize].linear);
            bodies.angular[side] = Vector::gather(|lane| twists[self.read[side][lane] as usize].angular);
        }
        bodies
    }

    #[inline(always)]
    fn scatter<const BOTH: bool>(&self, bodies: &Twists<L>, twists: &mut [Twist]) {
        for side in 0..1 + usize::from(BOTH) {
            let (linear, angular) = (bodies.linear[side].rows(), bodies.angular[side].rows());
            for lane in 0..L::WIDTH {
                twists[self.write[side][lane] as usize] =
                    Twist { linear: linear[lane], angular: angular[lane] };
            }
        }
    }
}

/// Sets an impulse, and returns by how much it changed.
#[inline(always)]
fn replace<L: Lanes>(impulse: &mut L, new: L) -> L {
    new - std::mem::replace(impulse, new)
}
