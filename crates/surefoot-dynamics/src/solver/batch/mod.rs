//! The contact kernel. A batch is a few contacts that share no dynamic body, one in each lane.
//!
//! It works in `f32` on values that are local to a pair. Friction acts at the middle of a contact's points,
//! along two tangents and about the normal.
//!
//! Where a function has the parameter `BOTH`, `false` says that every second body is the world.

mod passes;
mod prepare;

use super::lanes::{Lanes, MAX_LANES, Vector};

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

impl<L: Lanes> Batch<L> {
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
