//! The translation nearest to a wish that clears a set of planes, by an active set.
//!
//! At most three planes hold the answer. While any plane is broken, the worst one joins those that hold the best point
//! so far, and the answer for these four is found by trial. So no point is returned that has not been checked.

use smallvec::SmallVec;
use surefoot_math::{Vec3, max, min};

use super::Plane;

/// Relative rounding in a dot product, with room to spare.
const ROUNDING: f64 = 1e-13;
/// Two normals whose sine is below this are parallel.
const PARALLEL: f64 = 1e-9;
/// How deep, as a share of a wish's longest axis, a move along one of two such planes can go into the other.
const PARALLEL_DEPTH: f64 = 2.0 * PARALLEL;
/// Few planes join more than once. These rounds are for those that take turns.
const SPARE_ROUNDS: usize = 32;

/// The point nearest to the wish that lies on each of some planes.
#[derive(Clone, Copy)]
struct Candidate {
    point: Vec3,
    /// The point on those planes that is nearest to the origin.
    foot: Vec3,
    holding: [Option<usize>; 3],
    /// An orthonormal basis of their normals, filled up with zeros.
    axes: [Vec3; 3],
}

impl Candidate {
    /// On one plane alone.
    #[inline]
    fn new(index: usize, plane: &Plane, wish: Vec3) -> Self {
        Self {
            point: wish + plane.normal * depth(plane, wish),
            foot: plane.normal * -plane.separation,
            holding: [Some(index), None, None],
            axes: [plane.normal, Vec3::ZERO, Vec3::ZERO],
        }
    }

    /// The part of a vector that none of its planes resists. It is taken twice, as nearly parallel normals leave
    /// rounding that is large beside their difference.
    fn free(&self, vector: Vec3) -> Vec3 {
        let axes = &self.axes[..self.holding.iter().flatten().count()];
        axes.iter().chain(axes).fold(vector, |rest, &axis| rest.across(axis))
    }

    /// With one more plane, unless that is parallel to what it has.
    fn on(mut self, index: usize, plane: &Plane, wish: Vec3) -> Option<Self> {
        let slot = self.holding.iter().position(Option::is_none)?;
        let free = self.free(plane.normal);
        let sine = Some(free.length()).filter(|&sine| sine >= PARALLEL)?;
        (self.holding[slot], self.axes[slot]) = (Some(index), free / sine);
        // Found from the origin, as the wish's own rounding would be magnified by a sharp crease.
        self.foot += self.axes[slot] * (depth(plane, self.foot) / sine);
        self.point = self.foot + self.free(wish);
        Some(self)
    }

    #[inline]
    fn breaks(&self, plane: &Plane, allowed: Allowance) -> bool {
        let depth = depth(plane, self.point);
        depth > max(allowed.any, ROUNDING * self.foot.abs().max_element())
            && (depth > allowed.parallel || self.free(plane.normal).length() >= PARALLEL)
    }

    #[inline]
    fn worst_broken(&self, planes: &[Plane], allowed: Allowance) -> Option<usize> {
        let (mut worst, mut deepest) = (None, allowed.any);
        for (index, plane) in planes.iter().enumerate() {
            if depth(plane, self.point) > deepest && self.breaks(plane, allowed) {
                (worst, deepest) = (Some(index), depth(plane, self.point));
            }
        }
        worst
    }
}

/// How deep a point may be in any plane, and in one that is parallel to those that hold it.
#[derive(Clone, Copy)]
struct Allowance {
    any: f64,
    parallel: f64,
}

/// The nearest translation that clears every plane, and the planes, three at most, that hold it there.
/// `None` if the planes leave no room.
#[inline]
pub fn nearest_clear(wish: Vec3, planes: &[Plane]) -> Option<(Vec3, [Option<usize>; 3])> {
    let scale = planes.iter().fold(wish.abs().max_element(), |scale, plane| max(scale, -plane.separation));
    let (point, holding) = match planes {
        [] => (wish, [None; 3]),
        [only] if depth(only, wish) <= ROUNDING * scale => (wish, [None; 3]),
        [only] => (wish + only.normal * depth(only, wish), [Some(0), None, None]),
        _ => solve(wish, planes, scale).map(|best| (best.point, best.holding))?,
    };
    // What is left of a wish that was wholly blocked is rounding, and points anywhere.
    Some((if point.abs().max_element() <= ROUNDING * scale { Vec3::ZERO } else { point }, holding))
}

fn solve(wish: Vec3, planes: &[Plane], scale: f64) -> Option<Candidate> {
    let mut best = Candidate { point: wish, foot: Vec3::ZERO, holding: [None; 3], axes: [Vec3::ZERO; 3] };
    let mut allowed = Allowance { any: ROUNDING * scale, parallel: PARALLEL_DEPTH * scale };
    for _ in 0..SPARE_ROUNDS + 4 * planes.len() {
        let Some(worst) = best.worst_broken(planes, allowed) else { return Some(best) };
        let alone = Candidate::new(worst, &planes[worst], wish);
        if best.holding[0].is_none() {
            best = alone;
            continue;
        }
        let next = nearest_on(alone, &best.holding, wish, planes, allowed)?;
        // Each round should lead further from the wish. One that comes back is among planes too alike to tell apart.
        if (next.point - wish).length_squared() < (best.point - wish).length_squared() {
            allowed.any = min(16.0 * allowed.any, allowed.parallel);
        }
        best = next;
    }
    None
}

/// The nearest point that is on the planes of `candidate` and clears the `others`.
fn nearest_on(
    candidate: Candidate,
    others: &[Option<usize>; 3],
    wish: Vec3,
    planes: &[Plane],
    allowed: Allowance,
) -> Option<Candidate> {
    let mut broken =
        others.iter().flatten().filter(|&&other| candidate.breaks(&planes[other], allowed)).peekable();
    if broken.peek().is_none() {
        return Some(candidate);
    }
    // The answer lies on one of those that are broken.
    let on = |&other: &usize| {
        nearest_on(candidate.on(other, &planes[other], wish)?, others, wish, planes, allowed)
    };
    broken.filter_map(on).min_by(|a, b| a.point.distance(wish).total_cmp(&b.point.distance(wish)))
}

#[inline]
fn depth(plane: &Plane, at: Vec3) -> f64 {
    -(plane.normal.dot(at) + plane.separation)
}

/// If surfaces with these normals together resist a unit `push` as one would whose normal makes a cosine of at
/// least `least_cos` with it, that one's normal. So two steep faces are a floor, or a ceiling.
pub fn holding_normal(push: Vec3, normals: impl IntoIterator<Item = Vec3>, least_cos: f64) -> Option<Vec3> {
    let planes: SmallVec<[Plane; 16]> = normals.into_iter().map(|normal| Plane::new(normal, 0.0)).collect();
    let reaction = nearest_clear(push, &planes).unwrap_or_default().0 - push;
    // The reaction's length is the cosine of the angle at which it would slide on.
    reaction.try_normalize().filter(|_| reaction.length() >= least_cos)
}

/// The least slack up to `most` that is `enough`, to a billionth of `most`. More slack must never be worse.
pub fn least_slack(most: f64, mut enough: impl FnMut(f64) -> bool) -> f64 {
    if enough(0.0) {
        return 0.0;
    }
    let (mut low, mut high) = (0.0, most);
    for _ in 0..30 {
        let middle = 0.5 * (low + high);
        *(if enough(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}
