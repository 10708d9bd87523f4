//! A deterministic 3D physics engine built around characters.
//!
//! ```
//! use surefoot::prelude::*;
//!
//! let mut world = World::default();
//! world.create_body(BodyDef::fixed().at([0.0, -0.5, 0.0]).with_shape(Shape::cuboid([50.0, 0.5, 50.0])?))?;
//! let hero = world.create_walker(CharacterDef::default().at([0.0, 1.0, 0.0]))?;
//!
//! let saved = world.snapshot();
//! world.set_input(hero, [2.0, 0.0, 0.0])?;
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0, 4)?;
//! }
//! assert!(world.character(hero)?.is_grounded());
//! world.restore(&saved);
//! assert_eq!(world.hash(), saved.hash());
//! # Ok::<(), surefoot::Error>(())
//! ```
//!
//! Every change goes through [`World`], and all that only reads is on [`View`]. Units are metres, seconds,
//! kilograms and radians.
//!
//! | feature | adds |
//! |---|---|
//! | `parallel` | batches of moves and the solver on rayon's threads, with the same bits |
//! | `replication` | the module `replication`: messages from a server to its clients |
//! | `scene` | the module `scene`: scene files, level import and the script runner |
//! | `glam-030` to `glam-033`, `mint-05`, `nalgebra-035` | conversions for those crates' vectors and rotations |

pub use surefoot_character3d::{
    Floating, FloatingChange, FloatingDef, FloatingInput, FloatingSettings, Motor, MotorBody, MotorConfig,
    MotorGround, MotorPush, Support, capsule_ground_contact, motor_acceleration, motor_body_def,
    sphere_ground_contact,
};
pub use surefoot_collision::{
    CHUNK_SIZE, Collider, ColliderDef, Colliders, CollisionName, DecomposeOptions, Filter, Fluid,
    FluidSample, HeightField, Hit, Hull, Material, Mesh, Mobility, Mover, MoverPlane, MoverSolution, Overlap,
    Owner, Part, Plane, Shape, ShapeKind, Voxel, VoxelChunk, VoxelEdit, VoxelGrid, clip_mover_velocity,
    solve_mover,
};
pub use surefoot_core::{
    Blocks, BodyId, CharacterId, ColliderId, ConstraintId, ContentHash, Diff, Difference, Error, ErrorKind,
    FORMAT_VERSION, FloatingId, JointId, JumpAction, JumpInput, JumpTimer, JumpTiming, Malformed, Reader,
    Result, StateHash, Writer, diff, hash, limits,
};
pub use surefoot_derive::FacadeState as State;
pub use surefoot_dynamics::{
    AxisDrive, Body, BodyChange, BodyDef, BodyState, BodyType, Constraint, ConstraintDef, ConstraintKind,
    ContactEvent, ContactPhase, ContactPoint, Dynamics, Joint, JointAxis, JointBreak, JointChange, JointDef,
    JointFrames, JointKind, JointMotor, JointReading, JointSpring, Locks, SpringTarget, Workspace,
};
pub use surefoot_journal::{
    Checkpoint, Divergence, FileError, JournalOptions, Keyframe, MemorySink, Moment, ReplayError,
    TickNotHeld, first_difference,
};
pub use surefoot_kinematic::{
    Abilities, Bodies, Carried, Character, CharacterDef, CharacterSettings, CharacterShape, CharacterState,
    Contact, ContactSettings, Controller, ControllerInput, Ground, Move, MoveReport, MovementMode, NoBodies,
    Ride, SlopeSpeed, StairSmoother, SurfaceKind, Walker, WalkerSettings,
};
pub use surefoot_math as math;
pub use surefoot_math::{Aabb, Mat3, Pose, Quat, Vec3};
#[cfg(feature = "replication")]
pub use surefoot_replication as replication;
#[cfg(feature = "scene")]
pub use surefoot_scene as scene;
pub use surefoot_world::{
    AnyCharacter, CharacterStatus, Command, DebugKind, DebugLine, DebugOptions, History, HitBox, ObjectState,
    Parcel, Recording, Replay, SIMULATION_REVISION, SensorEvent, SensorPhase, Shot, Snapshot, View, World,
};

// A glob gives way to the derive macro above, which needs no dependency but this crate, and so brings the trait alone.
pub use self::state::*;
mod state {
    pub use surefoot_core::State;
}

/// The names that most games use.
pub mod prelude {
    pub use crate::{
        Abilities, BodyChange, BodyDef, BodyId, BodyType, CharacterDef, CharacterId, CharacterSettings,
        CharacterShape, CharacterState, ColliderDef, ColliderId, ConstraintDef, ConstraintId,
        ContactSettings, Controller, ControllerInput, ErrorKind, Filter, FloatingChange, FloatingDef,
        FloatingId, FloatingInput, FloatingSettings, History, JointDef, JointId, Locks, Motor, MotorConfig,
        Move, MoveReport, MovementMode, Mover, Pose, Quat, SensorPhase, Shape, Snapshot, Vec3, View, Voxel,
        VoxelEdit, VoxelGrid, Walker, WalkerSettings, World, motor_body_def,
    };
}
