use bevy_app::prelude::*;
use bevy_ecs::component::Mutable;
use bevy_ecs::entity::{Entities, EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, CloneStrategy, ComponentSnapshotPlugin, CopyStrategy, GgrsSnapshots,
    LoadWorld, LoadWorldSystems, RollbackApp, RollbackEntityMap, RollbackFrameCount, RollbackFrameRate,
    SaveWorld, SaveWorldSystems,
};
use bevy_mesh::Mesh3d;
use bevy_time::Time;
use bevy_transform::components::Transform;

use crate::components::body::InventedKey;
use crate::components::with_components;
use crate::interpolation::{Pace, begin_tick, end_tick, settle};
use crate::prelude::*;
use crate::snapshot::rebind;

type Snapshots = GgrsSnapshots<Physics, PhysicsSnapshot>;

/// Has bevy_ggrs save, load and check the physics. Add it beside `GgrsPlugin` and `SurefootPlugin::new(GgrsSchedule)`.
///
/// It rolls back the world, every component and resource of this crate, `Transform` and `Mesh3d`, and adds
/// [`Physics::hash`] to the checksum. It also interpolates between bevy_ggrs's frames. Do not register those again.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SurefootGgrsPlugin {}

impl Plugin for SurefootGgrsPlugin {
    fn build(&self, app: &mut App) {
        macro_rules! roll_back {
            ($($Component:ident)*) => {$(roll_back::<$Component>(app);)*};
        }
        with_components!(roll_back);
        roll_back!(InventedKey Mesh3d);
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

        // Wherever the game has put bevy_ggrs in its frame, that never sees an interpolated `Transform`.
        app.insert_resource(Pace::default())
            .add_systems(SaveWorld, settle.before(SaveWorldSystems::Checksum))
            .add_systems(LoadWorld, settle.before(LoadWorldSystems::EntityResurrect))
            .add_systems(AdvanceWorld, (settle, begin_tick).chain().in_set(AdvanceWorldSystems::First))
            .add_systems(AdvanceWorld, end_tick.in_set(AdvanceWorldSystems::Last))
            .add_systems(RunFixedMainLoop, keep_pace.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop));
    }
}

/// bevy_ggrs keeps to itself how far it is towards the next frame, so this follows it from the frames that it has played.
fn keep_pace(
    mut pace: ResMut<Pace>,
    (time, rate, frame): (Res<Time>, Option<Res<RollbackFrameRate>>, Res<RollbackFrameCount>),
    mut last_frame: Local<i32>,
) {
    let due = time.delta_secs() * *rate.map_or_else(RollbackFrameRate::default, |rate| *rate) as f32;
    let played = frame.0.wrapping_sub(std::mem::replace(&mut last_frame, frame.0));
    pace.0 = (pace.0 + due - played as f32).clamp(0.0, 1.0);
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
