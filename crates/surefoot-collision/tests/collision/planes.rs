use proptest::prelude::*;
use surefoot_collision::{Plane, clip_mover_velocity, solve_mover};
use surefoot_math::{Vec3, max};

use crate::fixture::*;

fn depth(planes: &[Plane], at: Vec3) -> f64 {
    planes.iter().map(|plane| -(plane.normal.dot(at) + plane.separation)).fold(0.0, max)
}

/// The point nearest to `wish` that is on all of the planes, by Gram-Schmidt.
fn on_all(wish: Vec3, planes: &[Plane]) -> Option<Vec3> {
    let (mut point, mut taken) = (wish, Vec::new());
    for plane in planes {
        let free = taken.iter().chain(&taken).fold(plane.normal, |way, &axis| way.across(axis));
        if free.length() < 1e-7 {
            return None;
        }
        point -= free * ((plane.normal.dot(point) + plane.separation) / free.length_squared());
        taken.push(free.normalize_or_zero());
    }
    Some(point)
}

/// The nearest clear point of those that any three planes or fewer hold.
fn exhaustive(wish: Vec3, planes: &[Plane]) -> Option<Vec3> {
    let sets = (0..1_u32 << planes.len()).filter(|set| set.count_ones() <= 3);
    let members =
        |set: u32| Vec::from_iter((0..planes.len()).filter(|i| set >> i & 1 == 1).map(|i| planes[i]));
    let clear = sets.filter_map(|set| on_all(wish, &members(set))).filter(|&at| depth(planes, at) < 1e-14);
    clear.min_by(|a, b| a.distance(wish).total_cmp(&b.distance(wish)))
}

/// Some are copies of the one before, or its opposites, turned by next to nothing.
fn planes(separation: impl Strategy<Value = f64>) -> impl Strategy<Value = Vec<Plane>> {
    prop::collection::vec((direction(), separation, 0..6, magnitude(-16, -2)), 0..8).prop_map(|parts| {
        let mut last = Vec3::Y;
        let plane = |(normal, separation, kind, turn): (Vec3, f64, i32, f64)| {
            last = match kind {
                0 => (last + normal * turn).normalize_or_zero(),
                1 => (normal * turn - last).normalize_or_zero(),
                _ => normal,
            };
            Plane::new(last, separation)
        };
        parts.into_iter().map(plane).collect()
    })
}

fn room() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), 0.0..1.0]
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn from_a_clear_start_the_solution_is_the_nearest_clear_point(wish in vector(2.0), planes in planes(room())) {
        let solution = solve_mover(wish, &planes).unwrap();
        prop_assert_eq!(solution.overlap, 0.0);
        assert_near(depth(&planes, solution.translation), 0.0, 1e-8);
        prop_assert!(solution.translation.distance(wish) <= exhaustive(wish, &planes).unwrap_or_default().distance(wish) + 1e-6);
        for (plane, _) in planes.iter().zip(solution.pushed).filter(|(_, pushed)| *pushed) {
            assert_near(plane.normal.dot(solution.translation) + plane.separation, 0.0, 1e-8);
        }
    }

    #[test]
    fn overlapped_planes_are_cleared_as_far_as_there_is_room(wish in vector(2.0), planes in planes(number(1.0))) {
        let solution = solve_mover(wish, &planes).unwrap();
        let scale = 1.0 + solution.translation.length();
        assert_near(depth(&planes, solution.translation), solution.overlap, 1e-8 * scale);
        if solution.overlap > 1e-6 {
            let eased = planes.iter().map(|plane| Plane::new(plane.normal, plane.separation + solution.overlap - 1e-6));
            prop_assert_eq!(exhaustive(wish, &Vec::from_iter(eased)).filter(|at| at.length() < 100.0), None);
        } else if let Some(best) = exhaustive(wish, &planes) {
            prop_assert!(solution.translation.distance(wish) <= best.distance(wish) + 1e-6 * scale);
        }
    }

    #[test]
    fn a_clipped_velocity_goes_into_no_plane_that_pushed(velocity in vector(2.0), planes in planes(Just(0.0))) {
        let solution = solve_mover(velocity, &planes).unwrap();
        let clipped = clip_mover_velocity(velocity, &planes, &solution.pushed).unwrap();
        let pushing = planes.iter().zip(&solution.pushed).filter(|(_, pushed)| **pushed).map(|(plane, _)| *plane);
        assert_near(depth(&Vec::from_iter(pushing), clipped), 0.0, 1e-8);
        assert_near(clipped.dot(velocity - clipped), 0.0, 1e-6);
        prop_assert_eq!(clip_mover_velocity(velocity, &planes, &vec![false; planes.len()]).unwrap(), velocity);
    }
}

#[test]
fn a_squeeze_shares_the_overlap_and_still_slides() {
    let solution =
        solve_mover([1.0, 0.0, 0.5], &[Plane::new(Vec3::X, -0.3), Plane::new(-Vec3::X, 0.1)]).unwrap();
    assert_near(solution.overlap, 0.1, 1e-9);
    assert_near(solution.translation.distance(Vec3::new(0.2, 0.0, 0.5)), 0.0, 1e-9);
}

#[test]
fn planes_that_all_but_coincide_or_face_each_other_are_cleared() {
    let overlapped = [
        ([-0.581604797508299, -0.7946824223210543, 0.17382665839643835], -0.31924378095249334),
        ([-0.581636417356742, -0.7947045279017922, 0.1736196743943604], 0.0),
        ([0.5816314073220291, 0.7947096955658317, -0.17361280422324557], 0.8454837453309599),
        ([-0.6332761073226519, 0.6763409697255283, 0.37619710866113915], 0.0),
        ([0.6332761075955536, -0.6763409686106678, -0.3761971102060838], -0.239116975462577),
    ];
    let planes = overlapped.map(|(normal, separation)| Plane::new(normal, separation));
    let solution = solve_mover([0.0, 0.0, 2.0], &planes).unwrap();
    assert_near(depth(&planes, solution.translation), solution.overlap, 1e-8);

    let sliver = [
        ([0.8676626366181164, -0.4971534461480668, 0.0], 0.0),
        ([-0.8676626382515178, 0.4971534432973544, 1.2622063187560799e-9], 0.0),
        ([0.9246938926654873, 0.04486882902857807, -0.378058187384895], 0.0),
        ([0.688734854102864, 0.6952179130453736, 0.2057093924076923], 0.12323914943243186),
    ];
    let planes = sliver.map(|(normal, separation)| Plane::new(normal, separation));
    let wish = Vec3::new(-0.5916908856824605, 0.7836217390999858, -0.4583808337993225);
    let found = solve_mover(wish, &planes).unwrap().translation;
    assert_near(depth(&planes, found), 0.0, 1e-8);
    assert!(found.distance(wish) <= exhaustive(wish, &planes).unwrap().distance(wish) + 1e-6);
}
