//! The impulses along the normal at a contact's points, solved as one block.
//!
//! Each point wants `residual = −(speed + bias) − leak × K impulses` to be zero, where K is how the points'
//! impulses change each other's speeds. Solving them all at once treats them alike, so a box that lands flat does not
//! tip. Where that would make a point pull, they are solved one after another.

use surefoot_core::internal::{Each, each_of};

use crate::solver::lanes::Lanes;

/// An inverse mass below this is that of something immovable, and its inverse would overflow.
const LEAST_RESPONSE: f32 = 1e-30;

#[inline(always)]
pub(super) fn inverse<L: Lanes>(response: L) -> L {
    response.if_above(L::splat(LEAST_RESPONSE), L::splat(1.0) / response, L::splat(0.0))
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point<L> {
    /// How much of each tilt it has.
    pub tilts: [L; 2],
    /// Zero in a lane that has fewer points.
    pub mass: L,
    pub first_separation: L,
    pub separation: L,
    /// In this substep.
    pub impulse: L,
    /// From the middle of the contact.
    pub radius: L,
}

impl<L: Lanes> Point<L> {
    /// Its part of the rates of the push and the two tilts.
    #[inline(always)]
    pub fn rate(&self, [push, first, second]: [L; 3]) -> L {
        push + self.tilts[0] * first + self.tilts[1] * second
    }
}

/// What a point asks for in one pass.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand<L> {
    pub residual: L,
    /// Its mass, less what softness takes.
    pub mass: L,
    pub most: L,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Normals<L> {
    /// The most that any lane has.
    pub count: usize,
    pub points: [Point<L>; 4],
    /// The lower half of K, row by row.
    coupling: [L; 10],
    /// The factors L D Lᵀ of K with its leak, in the same places, and the inverse of D on the diagonal.
    factors: [L; 10],
    pub max_impulse: L,
    pub push_out: L,
    /// Of all the points, in the substeps so far.
    pub total: L,
}

const fn place(row: usize, column: usize) -> usize {
    row * (row + 1) / 2 + column
}

impl<L: Lanes> Normals<L> {
    /// `responses` holds what an impulse on each of the push and the tilts does to the rates of all three. `present` is
    /// how many points each lane has.
    #[inline(always)]
    pub fn factor<const N: usize>(&mut self, responses: [[L; 3]; 3], present: L, leak: L) {
        let (zero, mut pivots) = (L::splat(0.0), [L::splat(0.0); N]);
        for row in 0..N {
            let rates = responses.each(|response| self.points[row].rate(response));
            for column in 0..=row {
                let coupling = present.if_above(L::splat(row as f32), self.points[column].rate(rates), zero);
                self.coupling[place(row, column)] = coupling;
                let mut rest = if column == row { coupling + coupling * leak } else { coupling };
                for (earlier, &pivot) in pivots[..column].iter().enumerate() {
                    rest = rest
                        - self.factors[place(row, earlier)] * pivot * self.factors[place(column, earlier)];
                }
                if column == row {
                    (pivots[row], self.factors[place(row, row)]) = (rest, inverse(rest));
                    self.points[row].mass = inverse(coupling);
                } else {
                    self.factors[place(row, column)] = rest * self.factors[place(column, column)];
                }
            }
        }
    }

    /// The speed that all the impulses give a point, and a little more of its own, which spreads a load evenly.
    #[inline(always)]
    pub fn give<const N: usize>(&self, index: usize) -> L {
        let own = L::splat(0.2);
        let of = |other: usize| {
            self.coupling[place(index.max(other), index.min(other))] * self.points[other].impulse
        };
        (0..N).fold(of(index) * own, |sum, other| sum + of(other))
    }

    /// Gives the points new impulses, and returns what that adds to the push and the two tilts.
    #[inline(always)]
    pub fn solve<const N: usize>(&mut self, demands: [Demand<L>; N]) -> [L; 3] {
        let zero = L::splat(0.0);
        let changes = if N == 1 { self.one_by_one(&demands) } else { self.either_way(&demands) };
        let mut added = [zero; 3];
        for (point, change) in self.points.iter_mut().zip(changes) {
            point.impulse += change;
            added =
                [added[0] + change, added[1] + point.tilts[0] * change, added[2] + point.tilts[1] * change];
        }
        added
    }

    #[inline(always)]
    fn either_way<const N: usize>(&self, demands: &[Demand<L>; N]) -> [L; N] {
        let (zero, together) = (L::splat(0.0), self.all_at_once(demands.each(|demand| demand.residual)));
        // A lone point has the same answer in any batch.
        let mut slack = self.points[1].mass.if_above(zero, zero, L::splat(-1.0));
        for i in 0..N {
            let impulse = self.points[i].impulse + together[i];
            slack = slack.at_most(impulse).at_most(demands[i].most - impulse);
        }
        if !slack.any_negative() {
            return together;
        }
        let singly = self.one_by_one(demands);
        each_of(|i| zero.if_above(slack, singly[i], together[i]))
    }

    #[inline(always)]
    fn one_by_one<const N: usize>(&self, demands: &[Demand<L>; N]) -> [L; N] {
        let mut changes = [L::splat(0.0); N];
        for (i, &Demand { mut residual, mass, most }) in demands.iter().enumerate() {
            for (earlier, &change) in changes[..i].iter().enumerate() {
                residual = residual - self.coupling[place(i, earlier)] * change;
            }
            let impulse = self.points[i].impulse;
            changes[i] = (residual * mass).at_most(most - impulse).at_least(-impulse);
        }
        changes
    }

    #[inline(always)]
    fn all_at_once<const N: usize>(&self, mut values: [L; N]) -> [L; N] {
        for row in 0..N {
            for column in 0..row {
                values[row] = values[row] - self.factors[place(row, column)] * values[column];
            }
        }
        for column in (0..N).rev() {
            values[column] = values[column] * self.factors[place(column, column)];
            for row in column + 1..N {
                values[column] = values[column] - self.factors[place(row, column)] * values[row];
            }
        }
        values
    }
}
