use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_mesh::Mesh;
use bevy_surefoot::prelude::*;

use crate::fixture::*;

/// Along +x: a character, a sensor, a ball that is a body's child, and a mesh on layer 2.
fn in_a_row(ask: impl FnOnce(SpatialQuery, [Entity; 5])) {
    let mut game = Game::new();
    let hero = game.spawn((KinematicCharacter::default(), at(2.0, 0.0, 0.0)));
    let sensor = game.spawn((Collider::sphere(0.5), Sensor, at(4.0, 0.0, 0.0)));
    let body = game.spawn((RigidBody::Static, at(6.0, 0.0, 0.0)));
    let ball = game.spawn((Collider::sphere(0.5), ChildOf(body)));
    let mesh = Collider::trimesh_from_mesh(&Mesh::from(Cuboid::default()));
    let mesh = game.spawn((mesh, CollisionLayers::new(2, u64::MAX), at(8.0, 0.0, 0.0)));
    game.run(1);
    let mut state = SystemState::<SpatialQuery>::new(game.world_mut());
    ask(state.get(game.world()).unwrap(), [hero, sensor, body, ball, mesh]);
}

#[test]
fn a_ray_meets_what_its_filter_lets_it() {
    in_a_row(|query, [hero, sensor, body, ball, mesh]| {
        let first = |filter: SpatialFilter| {
            let hit = query.cast_ray(Vec3::ZERO, Dir3::X, f32::INFINITY, &filter).unwrap().unwrap();
            (hit.collider, hit.body, hit.distance)
        };
        let all = SpatialFilter::default;
        assert_eq!(first(all()), (hero, hero, 1.6));
        assert_eq!(first(all().without(hero)), (ball, body, 5.5));
        assert_eq!(first(all().without(hero).with_sensors(true)), (sensor, sensor, 3.5));
        assert_eq!(first(all().without(hero).without(body)), (mesh, mesh, 7.5));
        assert_eq!(first(all().with_mask(2)), (mesh, mesh, 7.5));

        let hits = query.cast_ray_all(Vec3::ZERO, Dir3::X, 7.0, &all()).unwrap();
        assert_eq!(hits.iter().map(|hit| hit.collider).collect::<Vec<_>>(), [hero, ball]);
    });
}

#[test]
fn shapes_and_points_find_entities() {
    in_a_row(|query, [.., ball, mesh]| {
        let (all, probe) = (SpatialFilter::default(), Collider::sphere(1.0));
        let hit =
            query.cast_shape(&probe, vec3(8.0, 5.0, 0.0), Dir3::NEG_Y, f32::MAX, &all).unwrap().unwrap();
        assert!(hit.collider == mesh && (hit.distance - 3.5).abs() < 1e-4, "{hit:?}");
        let overlaps = query.overlap_shape(&probe, Vec3::X * 7.0, &all).unwrap();
        let found = |entity| overlaps.iter().filter(|overlap| overlap.collider == entity).count();
        assert_eq!((overlaps.len(), found(ball), found(mesh)), (2, 1, 1));
        assert_eq!(query.overlap_point(Vec3::X * 6.0, &all).unwrap()[0].collider, ball);
        let nearest = query.nearest_point(vec3(6.0, 1.0, 0.0), 2.0, &all).unwrap().unwrap();
        assert_eq!((nearest.collider, nearest.distance), (ball, 0.5));
    });
}

#[test]
fn a_bad_query_names_its_fault() {
    in_a_row(|query, _| {
        let all = SpatialFilter::default();
        assert_eq!(query.cast_ray(Vec3::NAN, Dir3::X, 1.0, &all).unwrap_err().field(), "origin");
        assert_eq!(query.cast_ray(Vec3::ZERO, Dir3::X, f32::NAN, &all).unwrap_err().field(), "max_distance");
        assert_eq!(
            query.overlap_shape(&Collider::sphere(-1.0), Vec3::ZERO, &all).unwrap_err().field(),
            "radius"
        );
    });
}
