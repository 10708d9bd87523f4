use bevy_app::prelude::*;
use bevy_ecs::component::Mutable;
use bevy_ecs::entity::{Entities, EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    CloneStrategy, ComponentSnapshotPlugin, CopyStrategy, GgrsSnapshots, LoadWorld, LoadWorldSystems,
    RollbackApp, RollbackEntityMap, RollbackFrameCount, SaveWorld, SaveWorldSystems,
};
use bevy_mesh::Mesh3d;
use bevy_transform::components::Transform;

use crate::prelude::*;
use crate::snapshot::rebind;

type Snapshots = GgrsSnapshots<Physics, PhysicsSnapshot>;

/// Has bevy_ggrs save, load and check the physics. Add it beside `GgrsPlugin` and `SurefootPlugin::new(GgrsSchedule)`.
///
/// It rolls back the world, every component and resource of this crate, `Transform` and `Mesh3d`, and adds
/// [`Physics::hash`] to the checksum. Do not register those again.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SurefootGgrsPlugin {}

impl Plugin for SurefootGgrsPlugin {
    fn build(&self, app: &mut App) {
        macro_rules! roll_back {
            ($($Component:ty),*) => {$(roll_back::<$Component>(app);)*};
        }
        roll_back!(PhysicsKey, RigidBody, Teleport, LinearVelocity, AngularVelocity, Mass, LinearDamping);
        roll_back!(
            AngularDamping,
            GravityScale,
            LockedAxes,
            SleepingDisabled,
            ExternalForce,
            ExternalImpulse
        );
        roll_back!(Collider, MeshCollider, Friction, Restitution, ColliderDensity, SurfaceVelocity);
        roll_back!(CenterOfMass, IgnoredBodies, RollingResistance, Water);
        roll_back!(CollisionLayers, Sensor, OneWay, Joint, NoInterpolation, Mesh3d);
        roll_back!(
            KinematicCharacter,
            Walker,
            WalkerAbilities,
            CharacterMove,
            MotorCharacter,
            FloatingCharacter,
            CharacterInput
        );
        if !app.is_plugin_added::<ComponentSnapshotPlugin<CopyStrategy<Transform>>>() {
            roll_back::<Transform>(app);
        }
        let save = (Snapshots::sync_depth, Snapshots::discard_old_snapshots, save).chain();
        app.rollback_resource_with_copy::<Gravity>()
            .rollback_resource_with_copy::<SubstepCount>()
            .checksum_resource::<Physics>(|physics| physics.hash().0)
            .init_resource::<Snapshots>()
            .add_systems(SaveWorld, save.in_set(SaveWorldSystems::Snapshot))
            // The saved components come second, as they may hold edits that the physics had yet to see.
            .add_systems(LoadWorld, load.after(LoadWorldSystems::EntityFlush).before(LoadWorldSystems::Data))
            .add_systems(LoadWorld, (rebind, mend_joints).in_set(LoadWorldSystems::Mapping));
    }
}

fn roll_back<C: Component<Mutability = Mutable> + Clone>(app: &mut App) {
    if !app.is_plugin_added::<ComponentSnapshotPlugin<CloneStrategy<C>>>() {
        app.rollback_component_with_clone::<C>();
    }
}

fn save(mut snapshots: ResMut<Snapshots>, frame: Res<RollbackFrameCount>, physics: Res<Physics>) {
    snapshots.push(frame.0, physics.snapshot());
}

fn load(world: &mut World) {
    let frame = world.resource::<RollbackFrameCount>().0;
    let snapshot = world.resource_mut::<Snapshots>().rollback(frame).get().clone();
    snapshot.restore(world);
}

/// Points joints and lists at the bodies that were spawned again. bevy_ggrs's own mapping skips a joint that was itself spawned
/// again, and its pairs run either way, so the living entity of each is taken.
fn mend_joints(
    map: Res<RollbackEntityMap>,
    entities: &Entities,
    mut joints: Query<&mut Joint>,
    mut lists: Query<&mut IgnoredBodies>,
) {
    let pairs = map.iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let mut heirs: EntityHashMap<Entity> =
        pairs.filter(|&(gone, _)| !entities.contains_spawned(gone)).collect();
    for mut joint in &mut joints {
        joint.body.map_entities(&mut heirs);
        joint.other.map_entities(&mut heirs);
    }
    lists.iter_mut().for_each(|mut list| list.0.map_entities(&mut heirs));
}
