use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use bevy_surefoot::prelude::*;
use surefoot::{Shape, ShapeKind, Voxel, VoxelEdit, VoxelGrid};

use crate::fixture::*;

pub fn with_assets() -> Game {
    let mut game = Game::new();
    game.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default())).init_asset::<Mesh>();
    game
}

pub fn meshes(game: &mut Game) -> Mut<'_, Assets<Mesh>> {
    game.world_mut().resource_mut()
}

fn voxel() -> Shape {
    let mut grid = VoxelGrid::new(1.0).unwrap();
    grid.edit(&VoxelEdit::Cell([0; 3], Voxel::Solid(0))).unwrap();
    Shape::voxels(grid)
}

#[test]
fn child_colliders_join_the_nearest_body_and_follow_their_transforms() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::Static, at(10.0, 0.0, 0.0)));
    let arm = game.spawn((at(0.0, 1.0, 0.0).with_scale(Vec3::splat(2.0)), ChildOf(body)));
    let hand = game.spawn((Collider::sphere(0.5), at(0.0, 0.0, 1.0), ChildOf(arm)));
    game.run(1);
    assert_eq!(game.census(), [1, 1, 0]);
    assert_near(game.collider(hand).bounds().max, [11.0, 2.0, 3.0], 1e-6);

    game.edit::<Transform>(arm).translation.y = 5.0;
    game.run(1);
    assert_near(game.collider(hand).bounds().max, [11.0, 6.0, 3.0], 1e-6);

    let other = game.spawn(RigidBody::Kinematic);
    game.entity(arm).insert(ChildOf(other));
    game.run(1);
    assert_eq!(game.physics().body_entity(game.collider(hand).body()), Some(other));

    game.entity(arm).remove::<ChildOf>();
    game.run(1);
    assert_eq!(game.physics().body_entity(game.collider(hand).body()), Some(hand));
    game.entity(hand).remove::<Collider>();
    game.run(1);
    assert_eq!(game.census(), [2, 0, 0]);
}

#[test]
fn a_surface_is_the_colliders_own_or_else_its_bodys() {
    let mut game = Game::new();
    let body =
        game.spawn((RigidBody::Static, Friction(0.25), Restitution(0.5), CollisionLayers::new(2, 4), Sensor));
    let own = (Friction(2.0), ColliderDensity(8.0), SurfaceVelocity(Vec3::X), OneWay);
    let child = game.spawn((Collider::sphere(1.0), own, ChildOf(body)));
    game.run(1);
    let def = game.collider(child).def();
    assert_eq!((def.material.friction, def.material.restitution, def.material.density), (2.0, 0.5, 8.0));
    assert_eq!((def.material.surface_velocity.x, def.layers, def.mask), (1.0, 2, 4));
    assert_eq!((def.sensor, def.one_way), (false, true));

    game.entity(child).remove::<Friction>();
    game.run(1);
    assert_eq!(game.collider(child).def().material.friction, 0.25);
}

#[test]
fn every_shape_is_scaled_as_its_mesh_would_be() {
    let field = Shape::height_field(1.0, 2, [0.0, 0.0, 0.0, 1.0]).unwrap();
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let (even, round, uneven) = (Vec3::splat(2.0), vec3(2.0, 3.0, 2.0), vec3(2.0, 3.0, 4.0));
    let cases = [
        (Collider::sphere(1.0), vec![even, uneven, -even]),
        (Collider::capsule(0.5, 1.0), vec![even, round, uneven]),
        (Collider::cylinder(1.0, 2.0), vec![round, uneven]),
        (Collider::cuboid(2.0, 2.0, 2.0), vec![uneven, -uneven]),
        (Collider::convex_hull(corners), vec![uneven, -uneven]),
        (Collider::trimesh(corners, [[1, 2, 3]]), vec![uneven, -uneven]),
        (field.into(), vec![round]),
        (voxel().into(), vec![even]),
    ];
    let mut game = Game::new();
    for (collider, scales) in cases {
        let plain = collider.shape().unwrap().bounds();
        for scale in scales {
            let entity = game.spawn((collider.clone(), Transform::from_scale(scale)));
            game.run(1);
            let expected = (Vec3::from(plain.min) * scale).max(Vec3::from(plain.max) * scale);
            assert_near(game.collider(entity).bounds().max, expected.into(), 1e-6);
        }
    }
}

#[test]
fn a_turned_box_under_an_uneven_scale_stays_a_box_or_shears() {
    let mut game = Game::new();
    let parent = game.spawn(Transform::from_scale(vec3(3.0, 1.0, 1.0)));
    let [square, skew] = [FRAC_PI_2, FRAC_PI_4].map(|angle| {
        let turn = Transform::from_rotation(Quat::from_rotation_y(angle));
        game.spawn((Collider::cuboid(2.0, 2.0, 2.0), turn, ChildOf(parent)))
    });
    game.run(1);
    assert!(matches!(game.collider(square).shape().kind(), ShapeKind::Cuboid { .. }));
    assert_near(game.collider(square).bounds().max, [3.0, 1.0, 1.0], 1e-5);

    let collider = game.collider(skew);
    let ShapeKind::Hull(hull) = collider.shape().kind() else { panic!("a sheared box is a hull") };
    let tips = hull.vertices().iter().map(|&vertex| Vec3::from(collider.pose() * vertex));
    assert_near(tips.reduce(Vec3::max).unwrap(), [3.0 * SQRT_2, 1.0, SQRT_2], 1e-5);
}

#[test]
fn voxel_edits_outlive_a_change_of_surface() {
    let mut game = Game::new();
    let terrain = game.spawn(Collider::from(voxel()));
    game.run(1);
    let mut physics = game.world_mut().resource_mut::<Physics>();
    let id = physics.collider_id(terrain).unwrap();
    physics.world_mut().edit_voxels(id, VoxelEdit::Cell([4, 0, 0], Voxel::Solid(0))).unwrap();
    game.entity(terrain).insert(Friction(0.0));
    game.run(1);
    assert_eq!(game.physics().world().overlap_point([4.5, 0.5, 0.5], default()).unwrap().len(), 1);
}

#[test]
fn a_mesh_gives_its_triangles_with_or_without_indices() {
    let count = |mesh: &Mesh| match Collider::trimesh_from_mesh(mesh).shape().map(Shape::kind) {
        Ok(ShapeKind::Mesh(mesh)) => Ok(mesh.triangles().len()),
        other => Err(other.unwrap_err().to_string()),
    };
    let zigzag: Vec<_> = (0..6).map(|i| vec3(i as f32, 0.0, (i % 2) as f32)).collect();
    let empty = |topology| Mesh::new(topology, RenderAssetUsages::all());
    let bare = |topology| empty(topology).with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, zigzag.clone());
    assert_eq!(count(&Cuboid::default().into()), Ok(12));
    assert_eq!(count(&bare(PrimitiveTopology::TriangleList)), Ok(2));
    assert_eq!(count(&bare(PrimitiveTopology::TriangleStrip)), Ok(4));
    assert_eq!(
        count(&bare(PrimitiveTopology::LineList)),
        Err("mesh is a LineList, but must be of triangles".into())
    );
    assert_eq!(count(&empty(PrimitiveTopology::TriangleList)), Err("mesh has no positions".into()));
}

#[test]
fn a_dynamic_body_waits_for_meshes_that_are_spawned_and_loaded_late() {
    let mut game = with_assets();
    game.spawn(floor());
    let body = game.spawn((RigidBody::Dynamic, MeshCollider::ConvexHull, at(0.0, 2.0, 0.0)));
    game.run(4);
    let handle = meshes(&mut game).reserve_handle();
    game.spawn((Mesh3d(handle.clone()), ChildOf(body)));
    game.run(4);
    assert_eq!(game.census(), [1, 1, 0]);

    meshes(&mut game).insert(&handle, Cuboid::default().into()).unwrap();
    game.run(SECOND);
    assert_near(game.position(body) * Vec3::Y, [0.0, 0.5, 0.0], 1e-3);
}

#[test]
fn a_scenes_colliders_follow_its_meshes() {
    let mut game = with_assets();
    let level = game.spawn((MeshCollider::Trimesh, Friction(0.125)));
    let node = game.spawn((at(0.0, 1.0, 0.0), ChildOf(level)));
    game.run(2);
    let handle = meshes(&mut game).add(Cuboid::default());
    let wall = game.spawn((Mesh3d(handle.clone()), ChildOf(node)));
    game.spawn(Mesh3d(handle.clone()));
    game.run(1);
    assert_eq!(game.census(), [1, 1, 0]);
    assert_eq!(game.collider(wall).def().material.friction, 0.125);

    meshes(&mut game).insert(&handle, Cuboid::from_length(4.0).into()).unwrap();
    game.run(2);
    assert_near(game.collider(wall).bounds().max, [2.0, 3.0, 2.0], 1e-6);

    game.entity(level).remove::<MeshCollider>();
    game.run(1);
    assert_eq!(game.census(), [0; 3]);
}
