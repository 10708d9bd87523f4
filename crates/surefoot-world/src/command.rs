use serde::{Deserialize, Serialize};
use surefoot_character3d::{FloatingChange, FloatingDef, Motor};
use surefoot_collision::{ColliderDef, VoxelEdit};
use surefoot_core::{BodyId, CharacterId, ColliderId, ConstraintId, FloatingId, JointId, Result, State};
use surefoot_dynamics::{BodyChange, BodyDef, ConstraintDef, JointChange, JointDef};
use surefoot_kinematic::{
    CharacterDef, CharacterSettings, CharacterShape, CharacterState, ContactSettings, Controller,
    ControllerInput, Move,
};
use surefoot_math::Vec3;

use crate::{AnyCharacter, HitBox, ObjectState, Parcel, World};

/// Declares each command with the tag that recordings store, and the method that it stands for.
macro_rules! commands {
    ($($tag:literal: $Variant:ident($($argument:ident: $Type:ty),*) => $method:ident,)*) => {
        /// One change to a [`World`], as a value: what a recording holds. Each stands for the method of its
        /// name, with that method's arguments.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, State)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a box would cost each move an allocation")]
        pub enum Command {$(
            #[doc = concat!("[`World::", stringify!($method), "`].")]
            #[state(tag = $tag)]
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
    0: Step(dt: f64, substeps: u32) => step,
    1: SetGravity(gravity: Vec3) => set_gravity,
    2: CreateBody(def: BodyDef) => create_body,
    3: DestroyBody(body: BodyId) => destroy_body,
    4: ChangeBody(body: BodyId, change: BodyChange) => change_body,
    5: AddCollider(body: BodyId, def: ColliderDef) => add_collider,
    6: ReplaceCollider(collider: ColliderId, def: ColliderDef) => replace_collider,
    7: RemoveCollider(collider: ColliderId) => remove_collider,
    8: EditVoxels(collider: ColliderId, edit: VoxelEdit) => edit_voxels,
    9: CreateConstraint(def: ConstraintDef) => create_constraint,
    10: SetConstraint(constraint: ConstraintId, def: ConstraintDef) => set_constraint,
    11: DestroyConstraint(constraint: ConstraintId) => destroy_constraint,
    12: AddStepConstraint(def: ConstraintDef) => add_step_constraint,
    13: CreateJoint(def: JointDef) => create_joint,
    14: ChangeJoint(joint: JointId, change: JointChange) => change_joint,
    15: DestroyJoint(joint: JointId) => destroy_joint,
    16: CreateCharacter(def: CharacterDef) => create_character,
    17: DestroyCharacter(character: CharacterId) => destroy_character,
    18: MoveCharacter(character: CharacterId, request: Move) => move_character,
    19: TeleportCharacter(character: CharacterId, position: Vec3) => teleport_character,
    20: SetStance(character: CharacterId, half_height: f64, radius: f64) => set_stance,
    21: SetCharacterSettings(character: CharacterId, settings: CharacterSettings) => set_character_settings,
    22: SetCharacterState(character: CharacterId, state: CharacterState) => set_character_state,
    23: SetCharacterEnabled(character: CharacterId, enabled: bool) => set_character_enabled,
    24: CreateFloating(def: FloatingDef) => create_floating,
    25: DestroyFloating(floating: FloatingId) => destroy_floating,
    26: ChangeFloating(floating: FloatingId, change: FloatingChange) => change_floating,
    27: SetIgnored(body: BodyId, others: Vec<BodyId>) => set_ignored,
    28: SetController(character: CharacterId, controller: Controller) => set_controller,
    29: RemoveController(character: CharacterId) => remove_controller,
    30: SetMoveOptions(character: CharacterId, options: Move) => set_move_options,
    31: SetMotor(body: BodyId, motor: Motor) => set_motor,
    32: RemoveMotor(body: BodyId) => remove_motor,
    33: SetInput(character: AnyCharacter, input: ControllerInput) => set_input,
    34: SetCharacterShape(character: CharacterId, shape: CharacterShape) => set_character_shape,
    35: SetContactSettings(character: CharacterId, settings: ContactSettings) => set_contact_settings,
    36: SetObjectState(object: AnyCharacter, state: ObjectState) => set_object_state,
    37: SetHitBoxes(object: AnyCharacter, boxes: Vec<HitBox>) => set_hit_boxes,
    38: PutIn(parcel: Parcel) => put_in,
}
