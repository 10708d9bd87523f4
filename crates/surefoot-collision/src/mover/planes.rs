//! The translation nearest to a wish that clears a set of planes: Seidel's incremental method, which is exact.

use surefoot_math::{Vec3, max};

use super::Plane;

/// Relative rounding in a dot product, with room to spare.
const ROUNDING: f64 = 1e-13;
/// Two normals whose sine is below this are parallel.
const PARALLEL: f64 = 1e-9;
/// How deep, as a share of a wish's longest axis, a move along one of two such planes can go into the other.
const PARALLEL_DEPTH: f64 = 2.0 * PARALLEL;
/// A plane that meets a crease at a greater sine than this turns no rounding into a long move along it.
const WELL_ACROSS: f64 = 1e-3;

/// The nearest translation that clears every plane, and the planes, three at most, that hold it there.
/// `None` if the planes leave no room.
pub fn nearest_clear(wish: Vec3, planes: &[Plane]) -> Option<(Vec3, [Option<usize>; 3])> {
    let scale = planes.iter().fold(wish.abs().max_element(), |scale, plane| max(scale, -plane.separation));
    let tolerance = ROUNDING * scale;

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
                if first.normal.dot(second.normal) < 0.0 && depth(second, best) > PARALLEL_DEPTH * scale {
                    return None;
                }
                continue;
            }
            // Found from the origin, as the wish's own rounding would be magnified by a sharp crease.
            let (foot, crease) =
                (first.normal * -first.separation, first.normal.cross(across).normalize_or_zero());
            let start =
                foot + across * (depth(second, foot) / across.length_squared()) + crease * crease.dot(wish);
            let (end, third) = along_crease(start, crease, across, &planes[..j], scale)?;
            (best, holding) = (end, [Some(i), Some(j), third]);
        }
    }
    // What is left of a wish that was wholly blocked is rounding, and points anywhere.
    Some((if best.abs().max_element() <= tolerance { Vec3::ZERO } else { best }, holding))
}

#[inline]
fn depth(plane: &Plane, at: Vec3) -> f64 {
    -(plane.normal.dot(at) + plane.separation)
}

/// The nearest point to `start` along the unit vector `crease` that clears `planes`, and the one that holds it there.
/// `across` is what the normals of the crease's own two planes differ by.
fn along_crease(
    start: Vec3,
    crease: Vec3,
    across: Vec3,
    planes: &[Plane],
    scale: f64,
) -> Option<(Vec3, Option<usize>)> {
    let tolerance = ROUNDING * scale;
    // The sharper a crease, the less certain its place. Planes that were taken as parallel must stay let off.
    let allowed = |plane: &Plane| {
        let magnified = tolerance * (1.0 + plane.normal.dot(across).abs() / across.length_squared());
        max(magnified, PARALLEL_DEPTH * scale)
    };
    let (mut best, mut direction, mut holding) = (start, 0.0, None);
    for (index, plane) in planes.iter().enumerate() {
        let (needed, rate) = (depth(plane, best), plane.normal.dot(crease));
        let is_easy_to_clear = rate.abs() > WELL_ACROSS && rate * direction >= 0.0;
        if needed > tolerance && (is_easy_to_clear || needed > allowed(plane)) {
            if rate.abs() < PARALLEL || rate * direction < 0.0 {
                return None;
            }
            (best, direction, holding) = (best + crease * (needed / rate), rate, Some(index));
        }
    }
    planes.iter().all(|plane| depth(plane, best) <= allowed(plane)).then_some((best, holding))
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
