//! The benchmark scenes, and what it takes to time Surefoot and Rapier on them.
//!
//! A [`Scene`] builds a [`Description`], which is plain data. A [`Run`] hands that to an [`Engine`], steers
//! the characters with a [`Host`] and times the ticks. [`compare`] plays two runs side by side.

mod check;
mod comparison;
mod description;
mod engine;
mod host;
mod random;
mod rapier_engine;
mod run;
mod scatter;
mod scene;
mod surefoot_engine;

pub use check::Fault;
pub use comparison::{Comparison, Failure, compare};
pub use description::{Block, Description, Ground, Mesh, Timed, settings};
pub use engine::{Engine, Moved};
pub use host::Host;
pub use rapier_engine::{RapierEngine, RapierSnapshot};
pub use run::{Measurement, Run};
pub use scene::{Scene, Size};
pub use surefoot_engine::SurefootEngine;
