//! The triangles of one glTF primitive.

use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessor::{self, Accessors};
use super::document::Document;
use super::error::{LevelError, malformed};

/// A primitive that has triangles, before any buffer is read.
pub(super) struct Surface {
    mode: Mode,
    positions: usize,
    indices: Option<usize>,
    pub(super) material: Option<usize>,
    pub(super) triangles: u64,
}

/// A surface's triangles, with only the vertices that they use.
pub(super) struct Patch {
    pub(super) vertices: Vec<[f64; 3]>,
    pub(super) triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// Gives nothing for points, lines and primitives without positions.
    pub(super) fn new(document: &Document, primitive: &Primitive) -> Result<Option<Self>, LevelError> {
        let mode = match primitive.mode {
            Checked::Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
            Checked::Valid(_) => return Ok(None),
            Checked::Invalid => return Err(malformed("a primitive's mode must be from 0 to 6")),
        };
        let Some(positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else {
            return Ok(None);
        };
        let (positions, indices) = (positions.value(), primitive.indices.map(|index| index.value()));
        let corners = accessor::count(document, indices.unwrap_or(positions))?;
        let triangles = if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
        let material = primitive.material.map(|index| index.value());
        Ok((triangles > 0).then_some(Self { mode, positions, indices, material, triangles }))
    }

    pub(super) fn read(&self, accessors: &mut Accessors) -> Result<Patch, LevelError> {
        let positions = accessors.open(self.positions, Type::Vec3)?;
        let indices = self.indices.map(|index| accessors.open(index, Type::Scalar)).transpose()?;
        let vertex_at = |corner| indices.as_ref().map_or(corner as u32, |all| all.get::<1>(corner)[0] as u32);
        let mut triangles: Vec<[u32; 3]> =
            (0..self.triangles as usize).map(|triangle| self.corners(triangle).map(vertex_at)).collect();

        // Many primitives may each use a little of one long accessor. Copying it whole would multiply it.
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        if let Some(index) = used.last().filter(|&&index| index as usize >= positions.count()) {
            let count = positions.count();
            return Err(malformed(format!("a triangle uses vertex {index}, but its primitive has {count}")));
        }
        for index in triangles.as_flattened_mut() {
            *index = used.partition_point(|other| other < index) as u32;
        }
        Ok(Patch { vertices: used.iter().map(|&index| positions.get(index as usize)).collect(), triangles })
    }

    fn corners(&self, triangle: usize) -> [usize; 3] {
        match self.mode {
            Mode::TriangleStrip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Mode::TriangleFan => [triangle + 1, triangle + 2, 0],
            _ => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
        }
    }
}
