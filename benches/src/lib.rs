//! The benchmark scenes, and what it takes to time Surefoot and its peers on them.
//!
//! A [`Scene`] builds a [`Description`], which is plain data. A [`Run`] hands that to an [`Engine`], steers
//! the characters with a [`Host`] and times the ticks. [`compare`] plays several runs side by side, and [`command()`]
//! reports on that. The peers that need a C++ compiler are in `peers/`, which is a workspace of its own.

mod check;
mod command;
mod comparison;
mod description;
mod engine;
mod host;
mod quality;
mod random;
mod rapier_engine;
mod referee;
mod run;
mod scene;
mod surefoot_engine;

pub use check::Fault;
pub use command::command;
pub use comparison::{Comparison, Contender, Entry, Failure, compare};
pub use description::{
    Block, Body, Description, Ground, Joint, JointKind, Mesh, Ray, Solid, Timed, settings,
};
pub use engine::{Engine, Moved};
pub use host::Host;
pub use quality::{Deviation, Quality};
pub use rapier_engine::{RapierEngine, RapierSnapshot};
pub use run::{Measurement, Run};
pub use scene::{Level, LevelError, Scene, Size};
pub use surefoot_engine::SurefootEngine;
