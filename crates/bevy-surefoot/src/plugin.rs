use bevy_app::prelude::*;
use bevy_asset::AssetEvent;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_math::Vec3;
use bevy_mesh::Mesh;
use bevy_reflect::prelude::*;

use crate::components::with_components;
use crate::refusals::RefusalLog;
use crate::{
    CharacterHit, CollisionEnd, CollisionStart, Physics, SensorEnter, SensorExit, interpolation, step, sync,
    writeback,
};

/// Runs the physics. It needs Bevy's `TimePlugin`, which `MinimalPlugins` and `DefaultPlugins` both have.
#[derive(Clone, Debug)]
pub struct SurefootPlugin {
    schedule: InternedScheduleLabel,
}

impl SurefootPlugin {
    /// Runs one tick each time that `schedule` runs, as long as `Time`'s delta there.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

/// Ticks in `FixedPostUpdate`, and so after the game's systems in `FixedUpdate`.
impl Default for SurefootPlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

impl Plugin for SurefootPlugin {
    fn build(&self, app: &mut App) {
        use PhysicsSystems::{Step, Sync, Writeback};

        macro_rules! register {
            ($($Type:ident)*) => {$(app.register_type::<crate::$Type>();)*};
        }
        with_components!(register);
        register!(Gravity SubstepCount);

        app.init_resource::<Physics>()
            .init_resource::<Gravity>()
            .init_resource::<SubstepCount>()
            .init_resource::<RefusalLog>()
            .init_resource::<sync::MeshShapes>()
            .add_message::<CollisionStart>()
            .add_message::<CollisionEnd>()
            .add_message::<crate::JointBroken>()
            .add_message::<SensorEnter>()
            .add_message::<SensorExit>()
            .add_message::<CharacterHit>()
            .configure_sets(self.schedule, (Sync, Step, Writeback).chain())
            .add_systems(self.schedule, sync::sync.in_set(Sync))
            .add_systems(self.schedule, step::step.in_set(Step))
            .add_systems(
                self.schedule,
                (writeback::write_back, interpolation::note_step).chain().in_set(Writeback),
            )
            .add_systems(
                PreUpdate,
                sync::forget_changed_meshes.run_if(resource_exists::<Messages<AssetEvent<Mesh>>>),
            )
            .add_plugins(interpolation::plugin);
    }
}

/// The parts of a tick, in their order. To pause the physics, give all three a run condition.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Brings the world in line with the components. Queries see what was spawned, changed or despawned after this.
    Sync,
    /// Applies forces, moves characters, steps the world and writes the messages.
    Step,
    /// Writes `Transform`s and velocities.
    Writeback,
}

/// The acceleration of dynamic bodies, 9.81 m/s² along −y by default. A [`Walker`](crate::Walker) has its own.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default, Clone)]
pub struct Gravity(pub Vec3);

impl Default for Gravity {
    fn default() -> Self {
        Self(Vec3::new(0.0, -9.81, 0.0))
    }
}

/// The substeps in a step, from 1 to 64 and 4 by default. More make stacks and joints stiffer.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default, Clone)]
pub struct SubstepCount(pub u32);

impl Default for SubstepCount {
    fn default() -> Self {
        Self(4)
    }
}
