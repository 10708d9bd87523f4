use proptest::prelude::*;
use surefoot_collision::{ColliderDef, Colliders, Filter, Mobility, Mover, Owner, Shape};
use surefoot_core::{BodyId, ColliderId};
use surefoot_math::{Pose, Vec3};

use crate::fixture::*;
use crate::oracle::{PARRY_ERROR, Solid};

/// What only touches may count as a hit or as a miss, and then some nudge makes a gap.
fn is_clear(gap_after: impl Fn(Vec3) -> f64) -> bool {
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).any(|way| gap_after(way * 1e-3) > 1e-9)
}

fn are_apart(Solid(shape, pose): Solid<'_>, other: Solid<'_>) -> bool {
    is_clear(|nudge| Solid(shape, Pose::new(pose.position + nudge, pose.rotation)).distance(other))
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_ray_stops_where_it_first_meets_a_part(shape in part(), pose in pose(1.0), from in vector(4.0), to in vector(2.0)) {
        let (solid, way) = (Solid(&shape, pose), to - from);
        match level(pose, [shape.clone()]).cast_ray(from, way, all()).unwrap() {
            Some(hit) => {
                assert_near(solid.distance_to_point(hit.point), 0.0, 1e-6);
                assert_near(hit.point.distance(from + way * hit.fraction), 0.0, 1e-12);
                if hit.distance > 1e-6 {
                    // The ray came from in front of a plane that has the whole part behind it.
                    assert_near(solid.extent(hit.normal), hit.normal.dot(hit.point), 1e-6);
                    prop_assert!(hit.normal.dot(way) < 1e-3);
                }
            }
            None => prop_assert!(is_clear(|nudge| solid.distance_to_segment(from + nudge, to + nudge))),
        }
    }

    #[test]
    fn a_cast_shape_stops_on_contact(
        caster in convex_shape(), from in pose(4.0), shape in part(), pose in pose(1.0), to in vector(2.0),
    ) {
        let (solid, way) = (Solid(&shape, pose), to - from.position);
        let moved = |share: f64| Solid(&caster, Pose::new(from.position + way * share, from.rotation));
        prop_assume!(moved(0.0).distance(solid) > 0.01);
        let hit = level(pose, [shape.clone()]).cast_shape(&caster, from, way, all()).unwrap();
        if let Some(hit) = hit {
            assert_near(moved(hit.fraction).distance(solid), 0.0, 10.0 * PARRY_ERROR);
            assert_near(solid.distance_to_point(hit.point), 0.0, 10.0 * PARRY_ERROR);
            let gap = -moved(hit.fraction).extent(-hit.normal) - solid.extent(hit.normal);
            assert_near(gap, 0.0, 100.0 * PARRY_ERROR);
        } else {
            prop_assert!((1..=16).all(|step| are_apart(moved(f64::from(step) / 16.0), solid)));
        }
    }

    #[test]
    fn overlaps_agree_with_distances(asker in convex_shape(), at in pose(2.0), shape in part(), pose in pose(1.0)) {
        let (asking, solid, level) = (Solid(&asker, at), Solid(&shape, pose), level(pose, [shape.clone()]));
        let overlaps = !level.overlap_shape(&asker, at, all()).unwrap().is_empty();
        if overlaps {
            prop_assert!(asking.distance(solid) < PARRY_ERROR);
        } else {
            prop_assert!(are_apart(asking, solid));
        }
    }

    #[test]
    fn points_agree_with_distances(shape in part(), pose in pose(1.0), point in vector(2.0)) {
        let (distance, level) = (Solid(&shape, pose).distance_to_point(point), level(pose, [shape.clone()]));
        let nearest = level.nearest_point(point, 10.0, all()).unwrap().unwrap();
        assert_near(nearest.distance, distance, 1e-7);
        let is_held = !level.overlap_point(point, all()).unwrap().is_empty();
        prop_assert!(is_held == (distance == 0.0) || nearest.point.distance(point) < 1e-7);
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn no_ray_slips_through_a_seam(
        floor in floor(), pose in pose(10.0), cell in [-6..6, -6..6], along in number(1.0), seam in 0..3_usize,
        lean in prop_oneof![Just(Vec3::ZERO), vector(1.0)], height in magnitude(-1, 7),
    ) {
        let offset = [Vec3::X, Vec3::Z, Vec3::X - Vec3::Z][seam] * along;
        let (target, back) = (Vec3::new(f64::from(cell[0]), 0.0, f64::from(cell[1])) + offset, lean.with_y(1.0) * height);
        let (level, from, way) = (level(pose, floor), pose * (target + back), pose.rotation * back * -2.0);
        let hit = level.cast_ray(from, way, all()).unwrap().expect("the ray slipped through");
        assert_near(hit.point.distance(pose * target), 0.0, 1e-6);
        assert_near(hit.normal.distance(pose.rotation * Vec3::Y), 0.0, 1e-6);
        prop_assert_eq!(level.cast_ray_all(from, way, all()).unwrap()[0], hit);
    }

    #[test]
    fn a_box_dropped_on_a_floor_lands_on_it(floor in floor(), turn in rotation(), from in vector(3.0), to in vector(3.0)) {
        let (from, to, crate_) = (from.with_y(3.0), to.with_y(-1.0), Shape::cuboid([0.3, 0.4, 0.5]).unwrap());
        let hit = level(Pose::IDENTITY, floor).cast_shape(&crate_, Pose::new(from, turn), to - from, all()).unwrap();
        let landed = Solid(&crate_, Pose::new(from.lerp(to, hit.expect("the floor was missed").fraction), turn));
        assert_near(landed.extent(-Vec3::Y), 0.0, 10.0 * PARRY_ERROR);
    }

    #[test]
    fn a_place_1e9_m_out_gives_the_origin_s_bits(shape in part(), turn in rotation(), from in [-12..12, -12..12, -12..12]) {
        let answers = |origin: Vec3| {
            let (level, offset) = (level(Pose::new(origin, turn), [shape.clone()]), Vec3::from(from.map(f64::from)) / 4.0);
            let (from, caster) = (origin + offset, Shape::cuboid([0.25; 3]).unwrap());
            let hits = [
                level.cast_ray(from, -offset, all()),
                level.cast_shape(&caster, Pose::at(from), -offset, all()),
                level.cast_mover(Mover::new(from, 0.5, 0.25), -offset, all()),
                level.nearest_point(from, 9.0, all()),
            ];
            hits.map(|hit| hit.unwrap().map(|hit| (hit.fraction, hit.normal)))
        };
        prop_assert_eq!(answers(Vec3::new(1e9, -1e9, 1e9)), answers(Vec3::ZERO));
    }
}

fn ball() -> ColliderDef {
    Shape::sphere(1.0).unwrap().into()
}

fn along_x(level: &Colliders, filter: Filter<'_>) -> Vec<ColliderId> {
    let hits = level.cast_ray_all([-5.0, 0.0, 0.0], [50.0, 0.0, 0.0], filter).unwrap();
    hits.iter().map(|hit| hit.collider).collect()
}

#[test]
fn a_ray_from_inside_a_solid_hits_at_once_against_itself() {
    let solids = [
        Shape::sphere(1.0),
        Shape::cuboid([1.0; 3]),
        Shape::cylinder(1.0, 1.0),
        Shape::hull(box_corners([1.0; 3])),
    ];
    for solid in solids {
        let hit =
            level(Pose::IDENTITY, solid).cast_ray([0.1, 0.2, 0.3], [0.0, 0.0, 5.0], all()).unwrap().unwrap();
        assert_eq!((hit.fraction, hit.normal), (0.0, -Vec3::Z));
    }
}

#[test]
fn each_field_of_a_filter_leaves_out_what_it_names() {
    let (mut level, body) = (Colliders::default(), BodyId::from_bits);
    let defs =
        [ball(), ball().with_layers(2), ball().with_mask(4).with_user_data(9), ball().with_sensor(true)];
    let mut place = 0;
    let [a, b, c, sensor] = defs.map(|def| {
        place += 1;
        level
            .insert(Owner::new(body(place), Mobility::Dynamic), def.at([3.0 * place as f64, 0.0, 0.0]))
            .unwrap()
    });
    assert_eq!(along_x(&level, all()), [a, b, c]);
    assert_eq!(along_x(&level, all().with_sensors(true)), [a, b, c, sensor]);
    assert_eq!(along_x(&level, all().with_mask(2)), [b]);
    assert_eq!(along_x(&level, all().with_layers(1)), [a, b]);
    assert_eq!(along_x(&level, all().without_body(body(1))), [b, c]);
    assert_eq!(along_x(&level, all().without_bodies(&[body(1), body(3)])), [b]);
    assert_eq!(along_x(&level, all().without_colliders(&[b])), [a, c]);
    assert_eq!(along_x(&level, all().with_predicate(&|_, collider| collider.def().user_data == 9)), [c]);
}

#[test]
fn ties_go_by_key_whatever_the_order_of_creation() {
    for keys in [[1, 2, 3], [3, 1, 2], [2, 3, 1]] {
        let level = level(Pose::IDENTITY, [ball()].into_iter().chain(keys.map(|key| ball().with_key(key))));
        let (from, way, first) = (Vec3::X * -5.0, Vec3::X * 9.0, level.find(1).unwrap());
        let hits = [
            level.cast_ray(from, way, all()),
            level.cast_shape(&Shape::cuboid([0.5; 3]).unwrap(), Pose::at(from), way, all()),
            level.cast_mover(Mover::new(from, 0.5, 0.4), way, all()),
            level.nearest_point(from, 9.0, all()),
        ];
        assert_eq!(hits.map(|hit| hit.unwrap().unwrap().collider), [first; 4]);
        let held = level.overlap_point(Vec3::ZERO, all()).unwrap();
        let keys = held.iter().map(|overlap| level.get(overlap.collider).unwrap().def().key);
        assert_eq!(Vec::from_iter(keys), [Some(1), Some(2), Some(3), None]);
    }
}
