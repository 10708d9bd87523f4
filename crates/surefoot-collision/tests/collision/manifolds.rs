//! The pruned searches for a separating axis, against trying every axis.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot_collision::internal::{Convex, Frame, Gap, Manifold, Primitive};
use surefoot_collision::{Pose, Quat, Shape, Vec3};
use surefoot_math::{max, min};

fn vector(size: f64) -> impl Strategy<Value = Vec3> {
    proptest::array::uniform3(-size..size).prop_map(Vec3::from)
}

fn solid() -> impl Strategy<Value = Shape> {
    prop_oneof![
        3 => proptest::collection::vec(vector(0.5), 5..24).prop_filter_map("flat", |points| Shape::hull(points).ok()),
        1 => vector(0.4).prop_map(|half| Shape::cuboid(half.abs() + Vec3::splat(0.02)).unwrap()),
    ]
}

/// Its faces' normals, and the directions of its edges.
fn features(part: &Convex) -> [Vec<Vec3>; 2] {
    let of_triangles = |triangles: Vec<[Vec3; 3]>| {
        let edges = triangles.iter().flat_map(|&[a, b, c]| [b - a, c - b, a - c]).collect();
        [triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a)).collect(), edges]
    };
    match part {
        Convex::Triangle { corners, .. } => of_triangles(vec![*corners]),
        Convex::Cuboid { frame: Frame { axes, .. }, .. } => [(); 2].map(|()| vec![axes.x, axes.y, axes.z]),
        Convex::Hull { frame, hull } => {
            let place =
                |corners: &[u32; 3]| corners.map(|corner| frame.to_parent(hull.vertices()[corner as usize]));
            of_triangles(hull.triangles().iter().map(place).collect())
        }
        _ => unreachable!(),
    }
}

fn widest_gap(first: &Convex, second: &Convex) -> Gap {
    let ([own_faces, own_edges], [faces, edges]) = (features(first), features(second));
    let crossings = own_edges.iter().flat_map(|own| edges.iter().map(|edge| own.cross(*edge)));
    let axes = own_faces.into_iter().chain(faces).chain(crossings).filter_map(Vec3::try_normalize);
    let gaps = axes.flat_map(|axis| [axis, -axis]).map(|axis| Gap::along(first, second, axis));
    gaps.max_by(|a, b| a.separation.total_cmp(&b.separation)).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::with_cases(1500) })]

    #[test]
    fn an_overlap_is_found_at_its_depth(
        first in solid(),
        second in proptest::option::weighted(0.7, solid()),
        corners in proptest::array::uniform3(vector(0.8)),
        (place, turn) in (vector(0.4), vector(3.0)),
        depth in 0.001..0.1_f64,
        hint in proptest::option::of(vector(0.3)),
    ) {
        let first = first.primitive().unwrap().placed(&Frame::IDENTITY);
        let second = second.as_ref().map_or(Primitive::Triangle(corners), |shape| shape.primitive().unwrap());
        let at = |place: Vec3| second.placed(&Pose::new(place, Quat::from_scaled_axis(turn)).into());
        let start = widest_gap(&first, &at(place));
        let second = at(place + start.normal * (start.separation + depth));
        let wanted = widest_gap(&first, &second);
        prop_assume!(wanted.separation < -1e-3);

        let gap = Gap::between(&first, &second, 0.02, hint.and_then(|off| (wanted.normal + off).try_normalize()));
        prop_assert!((gap.separation - wanted.separation).abs() < 5e-4, "{gap:?} for {wanted:?}");
        let manifold = Manifold::across(&gap, &first, &second, 0.02).unwrap();
        let deepest = manifold.points().iter().map(|point| point.separation).fold(f64::MAX, min);
        prop_assert!((deepest - wanted.separation).abs() < max(1e-3, -0.05 * wanted.separation), "{manifold:?} for {wanted:?}");
    }
}
