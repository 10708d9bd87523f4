//! The lanes beside the plain tests of each region, box by box.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::shape::{Ball, Corridor, Padded, Region};

/// Whole numbers, so that many boxes and ways just touch, and some are flat.
fn vector() -> impl Strategy<Value = Vec3> {
    let part = || prop_oneof![(-4..5).prop_map(f64::from), -4.0..4.0];
    [part(), part(), part()].prop_map(Vec3::from)
}

fn power(least: i32, most: i32) -> impl Strategy<Value = f64> {
    prop_oneof![Just(1.0), (least..=most).prop_map(|exponent| format!("1e{exponent}").parse().unwrap())]
}

fn misses(tree: &WideTree, boxes: &[Aabb], scale: Vec3, region: &impl Region) -> usize {
    let mut is_found = vec![false; boxes.len()];
    let _ = region.search(tree, Some(scale), |item| {
        assert!(!std::mem::replace(&mut is_found[item as usize], true));
        ControlFlow::Continue(())
    });
    let is_due = |bounds| region.reaches(&crate::shape::scale::bounds(bounds, scale));
    boxes.iter().zip(is_found).filter(|&(bounds, is_found)| is_due(bounds) && !is_found).count()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_search_misses_a_box_that_its_region_reaches(
        pairs in prop::collection::vec((vector(), vector()), 1..60),
        (size, far, long, wide) in (power(-6, 9), power(0, 9), power(-3, 9), power(-9, 9)),
        (shift, at, way, half) in (vector(), vector(), vector(), vector()),
        scale in prop_oneof![Just(Vec3::splat(1.0)), vector().prop_map(|it| it.map(|part| part + 0.37))],
    ) {
        let place = |point: Vec3| point * size + shift * far;
        let boxes = Vec::from_iter(pairs.iter().map(|&(a, b)| Aabb::of_points([place(a), place(a + b * 0.25)])));
        let tree = WideTree::new((0..).zip(boxes.iter().copied()));
        let (center, way, reach) = (place(at) * scale, way * size * long, Cell::new(size * wide));
        let core = Aabb::around(center, half.abs() * (0.1 * size * wide));
        let start = Aabb::new(core.min - way * 0.5, core.max - way * 0.5);
        prop_assert_eq!(misses(&tree, &boxes, scale, &core), 0);
        prop_assert_eq!(misses(&tree, &boxes, scale, &Padded { core, radius: size * long }), 0);
        prop_assert_eq!(misses(&tree, &boxes, scale, &Ball::new(center, &reach)), 0);
        prop_assert_eq!(misses(&tree, &boxes, scale, &Corridor::new(start, way, &Cell::new(1.0))), 0);
    }
}
