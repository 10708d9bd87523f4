//! [`World`] owns Surefoot's layers and applies commands to them. Games use it through the `surefoot` crate.

mod any_character;
mod arrival;
mod bodies;
mod characters;
mod command;
mod constraints;
mod debug;
mod floating;
mod hit_boxes;
mod interpolation;
mod machines;
mod motor;
mod object_state;
mod owners;
mod parcel;
mod queries;
mod recording;
mod riders;
mod sensors;
mod snapshot;
mod step;
mod view;
mod water;
mod world;

pub use any_character::{AnyCharacter, CharacterStatus};
pub use command::Command;
pub use debug::{DebugKind, DebugLine, DebugOptions};
pub use hit_boxes::{HitBox, Shot};
pub use object_state::ObjectState;
pub use parcel::Parcel;
pub use recording::{History, Recording, Replay, SIMULATION_REVISION};
pub use sensors::{SensorEvent, SensorPhase};
pub use snapshot::Snapshot;
pub use view::View;
pub use world::World;
