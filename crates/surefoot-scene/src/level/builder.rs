//! Collects what a reader finds, applies the options, and upholds the promises of `Level`.

use std::collections::BTreeMap;

use super::error::{LevelError, LevelErrorKind, check_limit, malformed};
use super::level_limits::{MAX_COORDINATE, MAX_MATERIALS};
use super::{Level, LevelOptions, UpAxis};

pub(super) struct Builder {
    options: LevelOptions,
    level: Level,
    material_ids: BTreeMap<String, u16>,
}

impl Builder {
    pub(super) fn new(options: LevelOptions) -> Result<Self, LevelError> {
        if !(options.scale.is_finite() && options.scale > 0.0) {
            let cause = format!("scale is {:?}, but must be finite and above 0", options.scale);
            return Err(LevelError::new(LevelErrorKind::Options, cause));
        }
        let level = Level { vertices: vec![], triangles: vec![], materials: vec![], material_names: vec![] };
        Ok(Self { options, level, material_ids: BTreeMap::new() })
    }

    /// The index that the next vertex gets. Readers check the triangle limit first, so it fits.
    pub(super) fn next_vertex(&self) -> u32 {
        self.level.vertices.len() as u32
    }

    pub(super) fn add_vertex(&mut self, vertex: [f64; 3]) -> Result<(), LevelError> {
        vertex.into_iter().try_for_each(check_coordinate)?;
        let scale = self.options.scale;
        let [x, y, z] = vertex.map(|value| value * scale);
        let vertex = match self.options.up {
            UpAxis::Y => [x, y, z],
            UpAxis::Z => [x, z, -y],
        };
        vertex.into_iter().try_for_each(check_coordinate).map_err(|e| e.at(format!("at scale {scale:?}")))?;
        // Adding zero turns −0 into 0, so that equal positions have equal bits.
        self.level.vertices.push(vertex.map(|value| value + 0.0));
        Ok(())
    }

    pub(super) fn add_triangle(&mut self, triangle: [u32; 3], material: u16) {
        self.level.triangles.push(triangle);
        self.level.materials.push(material);
    }

    /// The id of the material with this name, which is new if the name is.
    pub(super) fn material(&mut self, name: &str) -> Result<u16, LevelError> {
        if let Some(&id) = self.material_ids.get(name) {
            return Ok(id);
        }
        let id = self.material_ids.len();
        check_limit("materials", id as u64 + 1, MAX_MATERIALS)?;
        self.material_ids.insert(name.to_owned(), id as u16);
        self.level.material_names.push(name.to_owned());
        Ok(id as u16)
    }

    pub(super) fn finish(self) -> Result<Level, LevelError> {
        if self.level.triangles.is_empty() {
            return Err(LevelError::new(LevelErrorKind::Empty, "the file has no triangles"));
        }
        Ok(self.level)
    }
}

pub(super) fn check_coordinate(value: f64) -> Result<(), LevelError> {
    if !value.is_finite() {
        return Err(malformed(format!("a coordinate is {value}, but must be finite")));
    }
    if value.abs() > MAX_COORDINATE {
        let cause = format!("a coordinate is {value:e}, and the limit is ±{MAX_COORDINATE:e}");
        return Err(LevelError::new(LevelErrorKind::Limit, cause));
    }
    Ok(())
}
