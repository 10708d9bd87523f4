//! Scene files, level import, and the runner that plays a scene's script on a world. Games use it as
//! `surefoot::scene`, behind the feature `scene`.
//!
//! ```
//! use surefoot_scene::{Runner, Scene};
//!
//! let text = r#"
//!     body = [{ position = [0, -0.5, 0], shape = { box = [50, 0.5, 50] } }]
//!     character = [{ name = "hero", position = [0, 1, 0] }]
//!     event = [{ tick = 0, character = "hero", walk = [2, 0, 0] }]
//! "#;
//! let mut runner = Runner::new(&Scene::parse(text, "stroll.toml")?)?;
//! while !runner.is_finished() {
//!     runner.tick()?;
//! }
//! assert!(runner.character("hero").is_some_and(|hero| hero.grounded && hero.position.x > 19.0));
//! # Ok::<(), surefoot_scene::SceneError>(())
//! ```

mod error;
mod level;
mod names;
#[allow(missing_docs, reason = "reached only through `internal`")]
mod read;
mod run;
mod scene;
pub mod scene_limits;
mod script;
mod spawn;
mod trace;

pub use error::SceneError;
pub use level::{
    Level, LevelError, LevelErrorKind, LevelOptions, LevelPart, ParseUpAxisError, Selection, UpAxis,
    level_limits,
};
pub use names::Names;
pub use run::{Actor, Input, Runner, Saved};
pub use scene::Scene;
pub use script::CharacterKind;
pub use spawn::Spawn;
pub use trace::TraceLine;

/// For a binding whose language has plain objects: it reads them with the keys of a scene file.
#[doc(hidden)]
pub mod internal {
    pub use crate::level::{decode, excerpt, one_line};
    pub use crate::read::shape::selection;
    pub use crate::read::{Fault, FromValue, Node, Table, Value};
    pub use crate::run::direct::*;
}
