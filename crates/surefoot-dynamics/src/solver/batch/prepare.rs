//! Fills a batch at the start of a step, and reads it at the end.

use surefoot_core::internal::{Each, each_of};

use super::normals::{Point, inverse};
use super::{Batch, Friction, LinearRow, Spins};
use crate::contact::Forces;
use crate::solver::bodies::{Response, SINK};
use crate::solver::graph::Member;
use crate::solver::lanes::{Lanes, MAX_LANES, Vector};
use crate::solver::{Outcome, StepContext, Support, Touch, padded};
use crate::tolerances::SLOP;

/// Two loose bodies touch in a spot, whose radius is this share of its arm. Its friction against twisting is what
/// stills a barrel that rocks in a heap.
const SPOT: f64 = 0.02;

/// No point starts with an impulse that would give it more speed than this. So a light body is not shot off the ground by
/// what held up a great load that has gone.
const MAX_WARM_SPEED: f32 = 20.0;

type Touches<'a> = [&'a Touch; MAX_LANES];

/// A vector and a number of each lane's touch.
#[inline(always)]
fn load<L: Lanes>(touches: Touches<'_>, fields: impl Fn(&Touch) -> ([f32; 3], f32)) -> (Vector<L>, L) {
    let [x, y, z, number] = L::columns(|lane| {
        let ([x, y, z], number) = fields(touches[lane]);
        [x, y, z, number]
    });
    (Vector { x, y, z }, number)
}

impl<L: Lanes> Batch<L> {
    pub fn prepare(
        &mut self,
        members: &[Member],
        support: Support,
        touches: &[Touch],
        responses: &[Response],
        context: &StepContext,
    ) {
        // A spare lane repeats the first, and its results are thrown away.
        let lanes: [Member; MAX_LANES] = each_of(|lane| *members.get(lane).unwrap_or(&members[0]));
        self.read = [0, 1].each(|side| lanes.each(|member| member.slots[side]));
        self.write = self.read;
        self.write.iter_mut().for_each(|side| side[members.len()..].fill(SINK));
        if support != Support::Dynamic {
            self.write[1] = [SINK; MAX_LANES];
        }
        self.warm = Some(self.write);
        let touches = lanes.each(|member| &touches[member.touch as usize]);
        let (soft, spot) =
            if support == Support::Dynamic { (context.contact, SPOT) } else { (context.scenery, 0.0) };
        let [h, leak, spot] = [context.h, soft.leak, spot].each(|value| L::splat(value as f32));
        let fill = match (support, touches.iter().fold(1, |most, touch| touch.point_count.max(most))) {
            (Support::Static, 1) => Self::fill::<false, 1>,
            (Support::Static, 2) => Self::fill::<false, 2>,
            (Support::Static, _) => Self::fill::<false, 4>,
            (_, 1) => Self::fill::<true, 1>,
            (_, 2) => Self::fill::<true, 2>,
            (_, _) => Self::fill::<true, 4>,
        };
        fill(self, touches, responses, [h, leak, spot]);
    }

    fn fill<const BOTH: bool, const N: usize>(
        &mut self,
        touches: Touches<'_>,
        responses: &[Response],
        [h, leak, spot]: [L; 3],
    ) {
        let side = |side: usize| {
            let own = self.read[side].each(|slot| &responses[slot as usize]);
            let columns = own.each(|it| {
                [it.inverse_mass, it.inverse_inertia.x, it.inverse_inertia.y, it.inverse_inertia.z]
            });
            let [mass, x, y, z] = each_of(
                #[inline(always)]
                |index| Vector::gather(|lane| padded(columns[lane][index], 0.0)),
            );
            (mass, [x, y, z])
        };
        let (first, second) = (side(0), if BOTH { side(1) } else { Default::default() });
        let (masses, inertia) = (first.0 + second.0, [first.1, second.1]);
        self.inverse_mass = [first.0, second.0];

        let (normal, coefficient) = load::<L>(touches, |touch| (touch.normal, touch.friction));
        let (offset, max_force) = load::<L>(touches, |touch| (touch.offset, touch.max_force));
        let (belt, push_out) = load::<L>(touches, |touch| (touch.belt, touch.push_out));
        let (tangents, present) = (normal.tangents(), L::from_fn(|lane| touches[lane].point_count as f32));
        let middle = self.place_points::<N>(touches, present, normal, tangents, spot);
        let row = |direction: Vector<L>| {
            let levers = [
                middle.cross(direction),
                if BOTH { (middle + offset).cross(direction) } else { Vector::default() },
            ];
            LinearRow { direction, levers, spins: Spins::new::<BOTH>(levers, &inertia) }
        };
        let about = |axis: Vector<L>| Spins::new::<BOTH>([axis; 2], &inertia);
        (self.push, self.slides) = (row(normal), [row(tangents[0]), row(tangents[1])]);
        (self.twist, self.tilts) = (about(normal), [about(tangents[0]), about(tangents[1])]);

        let coupling = |a: &LinearRow<L>, b: &LinearRow<L>| {
            masses.times(a.direction).dot(b.direction) + a.spins.coupling::<BOTH>(b.levers)
        };
        let tilt = |a: usize, b: usize| self.tilts[a].coupling::<BOTH>([tangents[b]; 2]);
        let [first, second] = [0, 1].each(|index| self.tilts[index].coupling::<BOTH>(self.push.levers));
        let responses = [
            [coupling(&self.push, &self.push), first, second],
            [first, tilt(0, 0), tilt(0, 1)],
            [second, tilt(0, 1), tilt(1, 1)],
        ];
        let (normals, zero) = (&mut self.normals, L::splat(0.0));
        normals.factor::<N>(responses, present, leak);
        (normals.count, normals.max_impulse, normals.push_out, normals.total) =
            (N, max_force * h, push_out, zero);
        let (mut asked, mut given) = (zero, zero);
        for (point, force) in
            normals.points[..N].iter_mut().zip(L::columns(|lane| touches[lane].forces.normal))
        {
            point.impulse =
                (force * h).at_most(normals.max_impulse).at_most(point.mass * L::splat(MAX_WARM_SPEED));
            point.impulse = point.mass.if_above(zero, point.impulse, zero);
            (asked, given) = (asked + force * h, given + point.impulse);
        }
        // Friction starts from as much less as the load does.
        let h = asked.if_above(given, h * given / asked, h);

        let ([u, v], (force, twist)) =
            (&self.slides, load::<L>(touches, |it| (it.forces.friction, it.forces.twist)));
        self.friction = Friction {
            coefficient,
            belt_speeds: tangents.each(|tangent| belt.dot(tangent)),
            impulses: tangents.each(|tangent| force.dot(tangent) * h),
            mass: inverse(greater_eigenvalue(coupling(u, u), coupling(v, v), coupling(u, v))),
            twist_mass: inverse(self.twist.coupling::<BOTH>([normal; 2])),
            twist_impulse: twist * h,
        };
    }

    /// Sets where each point is, and returns the middle of those that are nearest to touching.
    #[inline(always)]
    fn place_points<const N: usize>(
        &mut self,
        touches: Touches<'_>,
        present: L,
        normal: Vector<L>,
        tangents: [Vector<L>; 2],
        spot: L,
    ) -> Vector<L> {
        let [zero, one, far] = [0.0, 1.0, 1e30].each(L::splat);
        let points: [_; N] = each_of(
            #[inline(always)]
            |index| {
                let [x, y, z, separation] = L::columns(|lane| touches[lane].points[index]);
                (
                    Vector { x, y, z },
                    separation,
                    present.if_above(L::splat(index as f32), separation, far).at_least(zero),
                )
            },
        );
        let nearest = points.iter().fold(far, |nearest, point| nearest.at_most(point.2));
        let (mut sum, mut weights) = (Vector::default(), zero);
        for &(arm, _, gap) in &points {
            let weight = (one - (gap - nearest) * L::splat(1.0 / SLOP as f32)).at_least(zero);
            (sum, weights) = (sum + arm * weight, weights + weight);
        }
        let middle = sum * (one / weights);
        let least = middle.dot(middle) * spot * spot;
        for (point, (arm, separation, _)) in self.normals.points.iter_mut().zip(points) {
            let lever = (arm - middle).cross(normal);
            let (tilts, radius) =
                (tangents.each(|tangent| lever.dot(tangent)), lever.dot(lever).at_least(least).sqrt());
            *point = Point { tilts, radius, first_separation: separation, separation, ..*point };
        }
        middle
    }

    /// What the contact in each lane did in this step.
    #[inline(always)]
    pub fn for_each_outcome(
        &self,
        members: &[Member],
        context: &StepContext,
        visit: &mut impl FnMut(usize, Outcome),
    ) {
        let (zero, inverse_h, most) = (L::splat(0.0), L::splat(context.inverse_h as f32), L::splat(f32::MAX));
        // Adding zero takes the sign off a zero, which depends on what is in the other lanes.
        let finite = |value: L| most.if_above(value.at_least(-value), value + zero, zero);
        let forces = |impulses: [L; 4]| L::rows(impulses.each(|impulse| finite(impulse * inverse_h)));
        let Vector { x, y, z } = self.slides[0].direction * self.friction.impulses[0]
            + self.slides[1].direction * self.friction.impulses[1];
        let normals = &self.normals;
        let normal = forces(each_of(|i| if i < normals.count { normals.points[i].impulse } else { zero }));
        let (friction, total) = (forces([x, y, z, self.friction.twist_impulse]), finite(normals.total));
        for (lane, member) in members.iter().enumerate() {
            let [x, y, z, twist] = friction[lane];
            let forces = Forces { normal: normal[lane], friction: [x, y, z], twist };
            visit(member.touch as usize, Outcome { forces, impulse: total.lane(lane) });
        }
    }
}

/// Of a symmetric 2 × 2 response. With that for both directions, neither overshoots.
#[inline(always)]
fn greater_eigenvalue<L: Lanes>(uu: L, vv: L, uv: L) -> L {
    // In shares of the sum, whose square could underflow.
    let (share, half) = (inverse(uu + vv), L::splat(0.5));
    let (unequal, mixed) = ((uu - vv) * half * share, uv * share);
    (uu + vv) * (half + (unequal * unequal + mixed * mixed).sqrt())
}
