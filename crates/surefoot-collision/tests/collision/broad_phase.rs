use proptest::prelude::*;
use proptest::sample::Index;
use surefoot_collision::{ColliderDef, Colliders, Mobility, Owner, Shape};
use surefoot_core::{BodyId, ErrorKind, diff, hash};
use surefoot_math::{Aabb, Pose, Vec3};

use crate::fixture::*;

fn change(level: &mut Colliders, (action, which, pose, shape): (u8, Index, Pose, Shape)) {
    let mobility = [Mobility::Static, Mobility::Dynamic, Mobility::Character][which.index(3)];
    let def = ColliderDef::new(shape).with_layers(1 << which.index(4)).with_sensor(which.index(7) == 0);
    let chosen =
        level.iter().nth(which.index(level.len().max(1))).map(|(id, collider)| (id, collider.owner().pose));
    match (action, chosen) {
        (0, Some((id, _))) => level.remove(id),
        (1, Some((id, _))) => level.set_body_pose(id, pose),
        (2, Some((id, old))) => {
            level.set_body_pose(id, Pose::new(old.position + pose.position / 50.0, pose.rotation))
        }
        (3, Some((id, _))) => level.set_enabled(id, pose.position.x > 0.0),
        (4, Some((id, _))) => level.set_mobility(id, mobility),
        (5, Some((id, _))) => level.replace(id, def),
        _ => level.insert(Owner::new(BodyId::from_bits(0), mobility).with_pose(pose), def).map(drop),
    }
    .unwrap();
}

fn assert_matches_brute_force(level: &Colliders, center: Vec3) {
    let (bounds, filter) =
        (Aabb::around(center, Vec3::splat(4.0)), all().with_mask(7).with_sensors(center.x > 0.0));
    let seen = level.iter().filter(|(id, collider)| collider.is_enabled() && filter.accepts(*id, collider));
    let mut expected: Vec<_> =
        seen.filter(|(_, collider)| collider.bounds().intersects(&bounds)).map(|(id, _)| id).collect();
    expected.sort();
    assert_eq!(level.overlap_bounds(bounds, filter).unwrap(), expected);
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn queries_see_every_change_and_clones_see_none(
        changes in prop::collection::vec((0..10_u8, any::<Index>(), pose(8.0), convex_shape()), 1..120),
    ) {
        let (mut level, mut saved) = (Colliders::default(), Colliders::default());
        let mut saved_hash = hash(&saved);
        for (count, next) in changes.into_iter().enumerate() {
            let center = next.2.position;
            change(&mut level, next);
            if count % 17 == 0 {
                saved.clone_from(&level);
                saved_hash = hash(&level);
            } else if count % 41 == 0 {
                level.clone_from(&saved);
            }
            assert_matches_brute_force(&level, center);
            assert_matches_brute_force(&saved, center);
            prop_assert_eq!(hash(&saved), saved_hash);
        }

        // A reloaded level has another tree, which must make no difference.
        let copy = reloaded(&level);
        prop_assert_eq!((hash(&copy), diff(&copy, &level)), (hash(&level), vec![]));
        for (_, collider) in level.iter() {
            let (from, way) = (Vec3::splat(9.0), collider.pose().position - Vec3::splat(9.0));
            let hits = level.cast_ray_all(from, way, all()).unwrap();
            prop_assert_eq!(copy.cast_ray(from, way, all()).unwrap(), hits.first().copied());
            let mut batch = vec![None];
            copy.cast_rays(&[(from, way); 2], &mut batch, all()).unwrap();
            prop_assert_eq!(batch, [hits.first().copied(); 2]);
        }
    }
}

#[test]
fn a_removed_collider_is_stale_and_frees_its_key() {
    let def = ColliderDef::new(Shape::sphere(1.0).unwrap()).with_key(5);
    let mut level = level(Pose::IDENTITY, [def.clone()]);
    let old = level.find(5).unwrap();
    assert_eq!(level.insert(Owner::default(), def.clone()).unwrap_err().kind(), ErrorKind::Invalid);
    level.remove(old).unwrap();
    let new = level.insert(Owner::default(), def).unwrap();
    assert_eq!(level.remove(old).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(reloaded(&level).find(5), Some(new));
}

#[test]
fn thousands_of_colliders_in_one_spot_or_one_row_are_all_found() {
    for spacing in [0.0, 1.0] {
        let ball = ColliderDef::new(Shape::sphere(0.4).unwrap());
        let level =
            level(Pose::IDENTITY, (0..5000).map(|i| ball.clone().at([f64::from(i) * spacing, 0.0, 0.0])));
        assert_eq!(level.cast_ray_all([-1.0, 0.0, 0.0], [1e4, 0.0, 0.0], all()).unwrap().len(), 5000);
    }
}

#[test]
fn casts_find_the_same_once_the_scenery_has_a_tree_of_its_own_and_see_each_change_to_it() {
    let place = |index: i32| Vec3::new(f64::from(index % 10) * 3.0, 0.0, f64::from(index / 10) * 3.0);
    let mut level = level(
        Pose::IDENTITY,
        (0..100).map(|index| ColliderDef::new(Shape::sphere(1.0).unwrap()).at(place(index))),
    );
    let rays =
        Vec::from_iter((0..100).map(|index| (place(index) + Vec3::Y * 4.0, Vec3::new(3.3, -5.0, 0.1) * 2.0)));
    let cast = |level: &Colliders| {
        Vec::from_iter(rays.iter().map(|&(from, way)| level.cast_ray(from, way, all()).unwrap()))
    };
    let first = cast(&level);
    assert!((0..5).all(|_| cast(&level) == first));

    let (before, gone) = (level.clone(), first[0].unwrap().collider);
    level.remove(gone).unwrap();
    let added =
        level.insert(Owner::default(), ColliderDef::new(Shape::sphere(1.0).unwrap()).at(rays[50].0)).unwrap();
    for _ in 0..5 {
        assert_eq!((cast(&level)[0], cast(&level)[50].unwrap().collider), (None, added));
        assert_eq!(cast(&before), first);
    }
}
