//! The contact kernel. A batch is a few contacts that share no dynamic body, one in each lane.
//!
//! It works in `f32` on values that are local to a pair. A contact has six rows at the middle of its points: the push
//! along the normal, two tilts, two slides and the twist. Each point is a mix of the push and the tilts.
//!
//! Where a function has the parameter `BOTH`, `false` says that every second body is the world.

mod normals;
mod passes;
mod prepare;

use normals::Normals;
use surefoot_core::internal::Each;

use super::bodies::SINK;
use super::lanes::{Lanes, MAX_LANES, Vector};
use super::{Spatial, padded};

/// A [`Spatial`] in `f32`, padded for loading.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Narrowed([[f32; 4]; 2]);

impl From<&Spatial> for Narrowed {
    #[inline(always)]
    fn from(Spatial { linear, angular }: &Spatial) -> Self {
        Self([padded(*linear, angular.x as f32), [angular.y as f32, angular.z as f32, 0.0, 0.0]])
    }
}

/// The velocities or the drifts of the two bodies in each lane.
#[derive(Clone, Copy, Default)]
struct Twists<L> {
    linear: [Vector<L>; 2],
    angular: [Vector<L>; 2],
}

/// The first of two, less the second.
#[inline(always)]
fn relative<const BOTH: bool, L: Lanes>(sides: &[Vector<L>; 2]) -> Vector<L> {
    if BOTH { sides[0] - sides[1] } else { sides[0] }
}

/// What a unit impulse on a row does to each body's spin.
#[derive(Clone, Copy, Debug, Default)]
struct Spins<L>([Vector<L>; 2]);

impl<L: Lanes> Spins<L> {
    #[inline(always)]
    fn new<const BOTH: bool>(levers: [Vector<L>; 2], inverse_inertia: &[[Vector<L>; 3]; 2]) -> Self {
        let spin = |[x, y, z]: [Vector<L>; 3], lever: Vector<L>| x * lever.x + y * lever.y + z * lever.z;
        let second = if BOTH { spin(inverse_inertia[1], levers[1]) } else { Vector::default() };
        Self([spin(inverse_inertia[0], levers[0]), second])
    }

    /// How much that changes the velocity of a row with these levers.
    #[inline(always)]
    fn coupling<const BOTH: bool>(&self, levers: [Vector<L>; 2]) -> L {
        let first = levers[0].dot(self.0[0]);
        if BOTH { first + levers[1].dot(self.0[1]) } else { first }
    }

    #[inline(always)]
    fn apply<const BOTH: bool>(&self, angular: &mut [Vector<L>; 2], impulse: L) {
        angular[0] = angular[0] + self.0[0] * impulse;
        if BOTH {
            angular[1] = angular[1] - self.0[1] * impulse;
        }
    }
}

/// A row along a direction, at the middle of the contact.
#[derive(Clone, Copy, Debug, Default)]
struct LinearRow<L> {
    direction: Vector<L>,
    levers: [Vector<L>; 2],
    spins: Spins<L>,
}

impl<L: Lanes> LinearRow<L> {
    #[inline(always)]
    fn rate<const BOTH: bool>(&self, bodies: &Twists<L>) -> L {
        let first =
            self.direction.dot(relative::<BOTH, L>(&bodies.linear)) + self.levers[0].dot(bodies.angular[0]);
        if BOTH { first - self.levers[1].dot(bodies.angular[1]) } else { first }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Friction<L> {
    coefficient: L,
    belt_speeds: [L; 2],
    impulses: [L; 2],
    /// One mass for both slides, so that friction is exactly against the slip.
    mass: L,
    twist_mass: L,
    twist_impulse: L,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Batch<L> {
    /// Where each side's velocity is read, and where its change is added.
    read: [[u32; MAX_LANES]; 2],
    write: [[u32; MAX_LANES]; 2],
    /// Where a warm start adds it, if anywhere.
    warm: Option<[[u32; MAX_LANES]; 2]>,
    inverse_mass: [Vector<L>; 2],
    push: LinearRow<L>,
    slides: [LinearRow<L>; 2],
    /// About the directions of the slides.
    tilts: [Spins<L>; 2],
    twist: Spins<L>,
    normals: Normals<L>,
    friction: Friction<L>,
}

impl<L: Lanes> Batch<L> {
    /// From now on, a warm start passes over the bodies that get theirs in another way.
    pub fn leave_warm_start(&mut self, is_covered: impl Fn(u32) -> bool) {
        let slots = self.write.each(|side| side.each(|slot| if is_covered(slot) { SINK } else { slot }));
        self.warm = (slots != [[SINK; MAX_LANES]; 2]).then_some(slots);
    }

    #[inline(always)]
    fn gather<const BOTH: bool>(&self, at: impl Fn(usize) -> Narrowed) -> Twists<L> {
        let mut bodies = Twists::default();
        for side in 0..1 + usize::from(BOTH) {
            let lanes = self.read[side].each(
                #[inline(always)]
                |slot| at(slot as usize),
            );
            let [x, y, z, about_x] = L::columns(|lane| lanes[lane].0[0]);
            let [about_y, about_z, ..] = L::columns(|lane| lanes[lane].0[1]);
            bodies.linear[side] = Vector { x, y, z };
            bodies.angular[side] = Vector { x: about_x, y: about_y, z: about_z };
        }
        bodies
    }

    #[inline(always)]
    fn scatter<const BOTH: bool>(
        &self,
        changes: &Twists<L>,
        slots: &[[u32; MAX_LANES]; 2],
        velocities: &mut [Spatial],
    ) {
        for side in 0..1 + usize::from(BOTH) {
            let (linear, angular) = (changes.linear[side], changes.angular[side]);
            let first = L::rows([linear.x, linear.y, linear.z, angular.x]);
            let second = L::rows([angular.y, angular.z, angular.y, angular.z]);
            for lane in 0..L::WIDTH {
                let ([x, y, z, about_x], [about_y, about_z, ..]) = (first[lane], second[lane]);
                let velocity = &mut velocities[slots[side][lane] as usize];
                velocity.linear += [x, y, z].into();
                velocity.angular += [about_x, about_y, about_z].into();
            }
        }
    }
}
