//! Walk with W, A, S and D, and jump with the space bar.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;

const FERRY_DOCK: Vec3 = Vec3::new(3.5, 1.1, 0.0);

#[derive(Component)]
struct Ferry;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, SurefootPlugin::default()))
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, (steer, sail))
        .run()
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let [grass, stone, wood, paint, coat] =
        [(0.3, 0.45, 0.3), (0.75, 0.75, 0.7), (0.7, 0.5, 0.25), (0.2, 0.45, 0.8), (0.9, 0.25, 0.2)]
            .map(|(red, green, blue)| MeshMaterial3d(materials.add(Color::srgb(red, green, blue))));
    let cube = (Mesh3d(meshes.add(Cuboid::default())), Collider::from(Cuboid::default()));
    let block = |place: Vec3, size: Vec3| (cube.clone(), Transform::from_translation(place).with_scale(size));

    commands.spawn((block(vec3(0.0, -0.5, 0.0), vec3(30.0, 1.0, 20.0)), grass));
    for step in 0..6 {
        let (x, height) = (0.6 * step as f32 - 1.3, 0.2 * (step + 1) as f32);
        commands.spawn((block(vec3(x, height / 2.0, 0.0), vec3(0.6, height, 3.0)), stone.clone()));
    }
    for level in 0..3 {
        let place = vec3(-4.0, 0.3 + 0.6 * level as f32, -2.5);
        commands.spawn((block(place, Vec3::splat(0.6)), RigidBody::Dynamic, Mass(10.0), wood.clone()));
    }
    commands.spawn((block(FERRY_DOCK, vec3(3.0, 0.2, 3.0)), RigidBody::Kinematic, Ferry, paint));
    let capsule = Mesh3d(meshes.add(Capsule3d::new(0.4, 1.0)));
    commands.spawn((Walker::default(), Transform::from_xyz(-4.0, 1.0, 0.0), capsule, coat));

    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y, Vec3::Y);
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() },
        from(-3.0, 8.0, 4.0),
    ));
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted, from(-2.0, 5.0, 11.0)));
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut input: Single<&mut CharacterInput>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let direction = vec3(axis(KeyCode::KeyA, KeyCode::KeyD), 0.0, axis(KeyCode::KeyW, KeyCode::KeyS));
    input.velocity = 4.0 * direction.normalize_or_zero();
    input.jump = keys.pressed(KeyCode::Space);
}

/// A kinematic body travels to its `Transform`, and takes its riders along.
fn sail(time: Res<Time>, mut ferry: Single<&mut Transform, With<Ferry>>) {
    ferry.translation = FERRY_DOCK + Vec3::X * (1.0 - ops::cos(0.6 * time.elapsed_secs()));
}
