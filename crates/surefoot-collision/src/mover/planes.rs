//! The translation nearest to a wish that clears a set of planes: Seidel's incremental method, which is exact.

use surefoot_math::{Vec3, max};

use super::Plane;

/// Relative rounding in a dot product, with room to spare.
const ROUNDING: f64 = 1e-13;
/// Two normals whose sine is below this are parallel.
const PARALLEL: f64 = 1e-9;
/// A plane that meets a crease at a greater sine than this turns no rounding into a long move along it.
const WELL_ACROSS: f64 = 1e-3;

/// The nearest translation that clears every plane, and the planes, three at most, that hold it there.
/// `None` if the planes leave no room.
pub fn nearest_clear(wish: Vec3, planes: &[Plane]) -> Option<(Vec3, [Option<usize>; 3])> {
    let scale = planes.iter().fold(wish.abs().max_element(), |scale, plane| max(scale, -plane.separation));
    let tolerance = ROUNDING * scale;
    let depth = |plane: &Plane, at: Vec3| -(plane.normal.dot(at) + plane.separation);

    // Whenever the best so far breaks a plane, the new best lies on that plane.
    let (mut best, mut holding) = (wish, [None; 3]);
    for (i, first) in planes.iter().enumerate() {
        if depth(first, best) <= tolerance {
            continue;
        }
        (best, holding) = (wish + first.normal * depth(first, wish), [Some(i), None, None]);
        for (j, second) in planes[..i].iter().enumerate() {
            if depth(second, best) <= tolerance {
                continue;
            }
            // Twice, as nearly parallel normals leave rounding that is large beside their difference.
            let across = second.normal.across(first.normal).across(first.normal);
            if across.length_squared() < PARALLEL * PARALLEL {
                if first.normal.dot(second.normal) < 0.0 && depth(second, best) > PARALLEL * scale {
                    return None;
                }
                continue;
            }
            // Found from the origin, as the wish's own rounding would be magnified by a sharp crease.
            let (foot, crease) =
                (first.normal * -first.separation, first.normal.cross(across).normalize_or_zero());
            best =
                foot + across * (depth(second, foot) / across.length_squared()) + crease * crease.dot(wish);
            holding = [Some(i), Some(j), None];
            // No move along the crease helps a plane that is parallel to it, so that one is let off as above.
            let allowed = |third: &Plane| {
                let is_parallel = third.normal.dot(crease).abs() < PARALLEL;
                let magnified = tolerance * (1.0 + third.normal.dot(across).abs() / across.length_squared());
                max(magnified, if is_parallel { PARALLEL * scale } else { 0.0 })
            };
            let mut direction = 0.0;
            for (k, third) in planes[..j].iter().enumerate() {
                let (needed, rate) = (depth(third, best), third.normal.dot(crease));
                // What is allowed is for doubtful cases. A plane that stands well across the crease is just cleared.
                let is_easy = rate.abs() > WELL_ACROSS && rate * direction >= 0.0;
                if needed > if is_easy { tolerance } else { allowed(third) } {
                    if rate.abs() < PARALLEL || rate * direction < 0.0 {
                        return None;
                    }
                    (best, direction, holding[2]) = (best + crease * (needed / rate), rate, Some(k));
                }
            }
            if planes[..j].iter().any(|third| depth(third, best) > 4.0 * allowed(third)) {
                return None;
            }
        }
    }
    // What is left of a wish that was wholly blocked is rounding, and points anywhere.
    Some((if best.abs().max_element() <= tolerance { Vec3::ZERO } else { best }, holding))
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
