//! Reads a scene and its levels into memory, for builds that have no file system.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use surefoot::scene::{Level, LevelOptions, Scene};
use surefoot_probe::Source;

pub fn source(path: &Path) -> Result<Source> {
    // This first, as it has the limits and the best messages.
    Scene::load(path)?;
    let (name, text) = (path.display().to_string(), String::from_utf8_lossy(&fs::read(path)?).into_owned());
    let levels = RefCell::new(BTreeMap::new());
    Scene::parse_with(&text, &name, |file, options| {
        let bytes = level_bytes(&path.parent().unwrap_or(path).join(file))?;
        let level = Level::from_bytes(&bytes, options)?;
        levels.borrow_mut().insert(file.to_owned(), bytes);
        anyhow::Ok(level)
    })?;
    Ok(Source { name, text, levels: levels.into_inner() })
}

/// The file itself, unless it is a glTF whose buffers are in other files.
fn level_bytes(path: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    if Level::from_bytes(&bytes, LevelOptions::default()).is_ok() {
        return Ok(bytes);
    }
    Ok(as_obj(&Level::load(path, LevelOptions::default())?).into_bytes())
}

fn as_obj(level: &Level) -> String {
    let vertices = level.vertices().iter().map(|[x, y, z]| format!("v {x:?} {y:?} {z:?}\n"));
    let faces = level.triangles().iter().zip(level.materials());
    let faces =
        faces.map(|([a, b, c], material)| format!("usemtl m{material}\nf {} {} {}\n", a + 1, b + 1, c + 1));
    vertices.chain(faces).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_written_as_obj_keeps_its_bits() {
        let read = |text: &str| Level::from_bytes(text.as_bytes(), LevelOptions::default()).unwrap();
        let level =
            read("v 0.1 0 1e-7\nv 4 0 0\nv 4 0.3333333333333333 0\nv 0 4 0\nf 1 2 3\nusemtl ice\nf 1 3 4\n");
        let copy = read(&as_obj(&level));
        assert_eq!(copy.shape().unwrap(), level.shape().unwrap());
    }
}
