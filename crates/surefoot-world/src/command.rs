use surefoot_character3d::{FloatingChange, FloatingDef};
use surefoot_collision::{ColliderDef, VoxelEdit};
use surefoot_core::{BodyId, CharacterId, ColliderId, ConstraintId, FloatingId, JointId, Result, State};
use surefoot_dynamics::{BodyChange, BodyDef, ConstraintDef, JointChange, JointDef};
use surefoot_kinematic::{CharacterDef, CharacterSettings, CharacterState, Move};
use surefoot_math::Vec3;

use crate::World;

/// Declares each command beside the method that it stands for. Recordings store a command's place in this
/// list, so new ones go at the end.
macro_rules! commands {
    ($($Variant:ident($($argument:ident: $Type:ty),*) => $method:ident,)*) => {
        /// One change to a [`World`], as a value: what a recording holds. Each stands for the method of its
        /// name, with that method's arguments.
        #[derive(Clone, Debug, PartialEq, State)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a box would cost each move an allocation")]
        pub enum Command {$(
            #[doc = concat!("[`World::", stringify!($method), "`].")]
            #[non_exhaustive]
            $Variant {$(
                #[doc = concat!("The method's `", stringify!($argument), "`.")]
                $argument: $Type,
            )*},
        )*}

        impl Command {
            /// The [`name`](Self::name) of every kind of command.
            pub const NAMES: &[&str] = &[$(stringify!($method)),*];

            /// The name of the method that it stands for.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$Variant { .. } => stringify!($method),)*
                }
            }
        }

        impl World {
            /// Calls the method that a command stands for.
            pub fn apply(&mut self, command: &Command) -> Result<()> {
                match command.clone() {
                    $(Command::$Variant { $($argument),* } => self.$method($($argument),*).map(drop),)*
                }
            }
        }
    };
}

commands! {
    Step(dt: f64, substeps: u32) => step,
    SetGravity(gravity: Vec3) => set_gravity,
    CreateBody(def: BodyDef) => create_body,
    DestroyBody(body: BodyId) => destroy_body,
    ChangeBody(body: BodyId, change: BodyChange) => change_body,
    AddCollider(body: BodyId, def: ColliderDef) => add_collider,
    ReplaceCollider(collider: ColliderId, def: ColliderDef) => replace_collider,
    RemoveCollider(collider: ColliderId) => remove_collider,
    EditVoxels(collider: ColliderId, edit: VoxelEdit) => edit_voxels,
    CreateConstraint(def: ConstraintDef) => create_constraint,
    SetConstraint(constraint: ConstraintId, def: ConstraintDef) => set_constraint,
    DestroyConstraint(constraint: ConstraintId) => destroy_constraint,
    AddStepConstraint(def: ConstraintDef) => add_step_constraint,
    CreateJoint(def: JointDef) => create_joint,
    ChangeJoint(joint: JointId, change: JointChange) => change_joint,
    DestroyJoint(joint: JointId) => destroy_joint,
    CreateCharacter(def: CharacterDef) => create_character,
    DestroyCharacter(character: CharacterId) => destroy_character,
    MoveCharacter(character: CharacterId, request: Move) => move_character,
    TeleportCharacter(character: CharacterId, position: Vec3) => teleport_character,
    SetStance(character: CharacterId, half_height: f64, radius: f64) => set_stance,
    SetCharacterSettings(character: CharacterId, settings: CharacterSettings) => set_character_settings,
    SetCharacterState(character: CharacterId, state: CharacterState) => set_character_state,
    SetCharacterEnabled(character: CharacterId, enabled: bool) => set_character_enabled,
    CreateFloating(def: FloatingDef) => create_floating,
    DestroyFloating(floating: FloatingId) => destroy_floating,
    ChangeFloating(floating: FloatingId, change: FloatingChange) => change_floating,
}
