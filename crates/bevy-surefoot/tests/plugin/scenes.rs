//! Mesh scenes, as a glTF spawns them.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy_mesh::PrimitiveTopology;
use bevy_mesh::{Mesh, Mesh3d};
use bevy_surefoot::prelude::*;

use crate::colliders::{meshes, with_assets};
use crate::fixture::*;

/// A named node with its mesh on a child. Returns that child.
fn node(game: &mut Game, root: Entity, name: &'static str, mesh: impl Into<Mesh>) -> Entity {
    let (mesh, node) =
        (meshes(game).add(mesh), game.spawn((Name::new(name), at(0.0, 0.0, 0.0), ChildOf(root))));
    game.spawn((Name::new("Cube.Material"), Mesh3d(mesh), ChildOf(node)))
}

#[test]
fn a_flat_part_gets_a_hull_and_one_that_cannot_keeps_no_body_out() {
    let mut game = with_assets();
    game.spawn(floor());
    let sign = game.spawn((RigidBody::Dynamic, MeshCollider::ConvexHull, at(0.0, 2.0, 0.0)));
    let lines = Mesh::new(PrimitiveTopology::LineList, RenderAssetUsages::all());
    node(&mut game, sign, "post", Cuboid::default());
    let [decal, empty] =
        [node(&mut game, sign, "decal", Rectangle::new(1.0, 1.0)), node(&mut game, sign, "empty", lines)];
    game.run(2 * SECOND);
    assert_near(game.position(sign) * Vec3::Y, [0.0, 0.5, 0.0], 0.01);
    assert!(game.collider(decal).shape().is_convex() && game.physics().collider_id(empty).is_none());
}

#[test]
fn what_can_fall_waits_for_a_floor_whose_scene_and_mesh_come_late() {
    let mut game = with_assets();
    let level = game.spawn(RigidBody::Static);
    let scene = game.spawn((MeshCollider::Trimesh, ChildOf(level)));
    let cast = [game.spawn((Walker::default(), at(0.0, 1.5, 0.0))), game.spawn(cube(3.0, 1.5, 0.0))];
    game.run(SECOND);
    let handle = meshes(&mut game).reserve_handle();
    game.spawn((Mesh3d(handle.clone()), ChildOf(scene)));
    game.run(SECOND);
    assert!(cast.iter().all(|&it| game.physics().body(it).is_none()));

    meshes(&mut game).insert(&handle, Plane3d::new(Vec3::Y, Vec2::splat(9.0)).into()).unwrap();
    game.run(SECOND);
    assert_near(game.position(cast[0]), [0.0, STANDING, 0.0], 1e-3);
    assert_near(game.position(cast[1]), [3.0, 0.5, 0.0], 0.01);
}

#[test]
fn a_dynamic_body_waits_for_the_scene_on_its_child_and_holds_nobody_else_back() {
    let mut game = with_assets();
    let (body, other) = (game.spawn(RigidBody::Dynamic), game.spawn(cube(9.0, 0.0, 0.0)));
    let scene = game.spawn((MeshCollider::ConvexHull, ChildOf(body)));
    game.run(4);
    assert!(game.physics().body(body).is_none() && game.physics().body(other).is_some());
    node(&mut game, scene, "box", Cuboid::default());
    game.run(1);
    assert_eq!(game.body(body).colliders().len(), 1);
}

#[test]
fn a_scene_that_never_comes_is_logged_and_then_waited_for_no_more() {
    let mut game = with_assets();
    game.spawn((MeshCollider::Trimesh, Name::new("atlantis")));
    let hero = game.spawn(Walker::default());
    game.run(21 * SECOND);
    assert!(game.physics().body(hero).is_some() && errors_about("atlantis").len() == 1);
}

#[test]
fn collision_names_make_hulls_and_stand_ins() {
    let mut game = with_assets();
    let level = game.spawn((MeshCollider::Trimesh, CollisionNames));
    let parts =
        ["Wall", "Rock-convcol.001", "Crate"].map(|name| node(&mut game, level, name, Cuboid::default()));
    let convex =
        |game: &Game, part| game.physics().collider_id(part).map(|_| game.collider(part).shape().is_convex());
    game.run(1);
    let stand_in = node(&mut game, level, "UCX_Crate_01", Cuboid::default());
    game.run(1);
    assert_eq!(
        (parts.map(|it| convex(&game, it)), convex(&game, stand_in)),
        ([Some(false), Some(true), None], Some(true))
    );
    game.entity(level).remove::<CollisionNames>();
    game.run(1);
    assert_eq!(parts.map(|it| convex(&game, it)), [Some(false); 3]);
}
