use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use surefoot::scene::{Level, Scene, SceneError};

/// A scene with all that it needs from the file system.
#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    /// What errors call the scene.
    pub name: String,
    /// The scene file.
    pub text: String,
    /// The content of each level file, under the path by which the scene names it.
    pub levels: BTreeMap<String, Vec<u8>>,
}

impl Source {
    /// Reads the scene and imports its levels, so that these are audited too.
    pub fn parse(&self) -> Result<Scene, SceneError> {
        Scene::parse_with(&self.text, &self.name, |file, options| {
            Level::from_bytes(self.levels.get(file).map_or(&[], Vec::as_slice), options)
        })
    }
}
