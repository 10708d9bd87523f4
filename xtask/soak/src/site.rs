//! A real level, and places on it to start from.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use surefoot::Vec3;
use surefoot::scene::{Level, LevelOptions};

/// Characters start on triangles whose normals rise by at least this.
const LEAST_LEVELNESS: f64 = 0.7;

pub struct Site {
    /// Absolute, so that a scene that names it runs from any folder.
    pub path: String,
    pub options: LevelOptions,
    /// In metres.
    pub level: Level,
    /// In the file's own units, unless those are past the limits.
    unscaled: Option<Level>,
    pub floors: Vec<[Vec3; 3]>,
}

impl Site {
    pub fn load(path: &Path, options: LevelOptions) -> Result<Self> {
        let level = Level::load(path, options)?;
        let corners =
            |triangle: &[u32; 3]| triangle.map(|corner| Vec3::from(level.vertices()[corner as usize]));
        let is_floor =
            |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).normalize_or_zero().y.abs() > LEAST_LEVELNESS;
        let floors: Vec<_> = level.triangles().iter().map(corners).filter(is_floor).collect();
        ensure!(!floors.is_empty(), "{} has no floor", path.display());
        let absolute = std::path::absolute(path)?;
        let path =
            absolute.to_str().with_context(|| format!("a scene cannot name {path:?}, which is not UTF-8"))?;
        let unscaled = if options.scale == 1.0 {
            Some(level.clone())
        } else {
            Level::load(&absolute, options.with_scale(1.0)).ok()
        };
        Ok(Self { path: path.to_owned(), options, level, unscaled, floors })
    }

    /// What a scene would read from the file. It first asks for the file's own units, and scales those itself.
    pub fn open(&self, options: LevelOptions) -> Result<Level> {
        let level = if options.scale == 1.0 { self.unscaled.as_ref() } else { Some(&self.level) };
        level.cloned().context("the level is too large in its own units")
    }
}
