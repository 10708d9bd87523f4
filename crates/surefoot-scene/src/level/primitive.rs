//! The triangles of one glTF primitive.

use std::rc::Rc;

use gltf::json::accessor::Type;

use super::accessor::{self, Accessor, Accessors};
use super::document::{Document, Draco, Primitive};
use super::error::{LevelError, malformed};
use super::soup::renumber;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// A primitive that has triangles, before any buffer is read.
pub(super) struct Surface<'a> {
    pub json: &'a Primitive,
    positions: usize,
    /// Compressed data may hold fewer.
    pub triangles: u64,
}

/// A surface's triangles, with only the vertices that they use.
pub(super) struct Patch<'a> {
    pub json: &'a Primitive,
    pub triangles: Vec<[u32; 3]>,
    /// The primitive's number for each vertex.
    used: Vec<u32>,
    draco: Option<(&'a Draco, draco_core::Mesh)>,
}

impl<'a> Surface<'a> {
    /// Gives nothing for points, lines and primitives without positions.
    pub fn new(document: &Document, json: &'a Primitive) -> Result<Option<Self>, LevelError> {
        let positions = match (json.mode.unwrap_or(TRIANGLES), json.attributes.get("POSITION")) {
            (TRIANGLES..=FAN, Some(&positions)) => positions as usize,
            (..=FAN, _) => return Ok(None),
            _ => return Err(malformed("a primitive's mode must be from 0 to 6")),
        };
        let corners = accessor::count(document, json.indices.map_or(positions, |it| it as usize))?;
        let triangles =
            if json.mode.unwrap_or(TRIANGLES) == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) };
        Ok((triangles > 0).then_some(Self { json, positions, triangles }))
    }

    pub fn read(&self, accessors: &mut Accessors<'a>) -> Result<Patch<'a>, LevelError> {
        let (json, points) = (self.json, accessor::count(accessors.document, self.positions)?);
        // A file may have a plain copy as well, which is more exact.
        let is_plain = |index: usize| accessors.document.accessors[index].buffer_view.is_some();
        let has_plain_copy = is_plain(self.positions) && json.indices.is_none_or(|it| is_plain(it as usize));
        let draco = json.extensions.draco.as_ref().filter(|_| !has_plain_copy);
        let decode =
            |draco: &Draco| accessors.buffers.draco(draco, points.max(3 * self.triangles), self.triangles);
        let draco = draco.map(|draco| Ok((draco, decode(draco)?))).transpose()?;

        let mut triangles: Vec<_> = match &draco {
            Some((_, mesh)) => mesh.faces().iter().map(|face| face.map(|corner| corner.0)).collect(),
            None => {
                let indices =
                    json.indices.map(|index| accessors.open(index as usize, Type::Scalar)).transpose()?;
                let vertex_at =
                    |corner| indices.as_ref().map_or(corner as u32, |all| all.get::<1>(corner)[0] as u32);
                (0..self.triangles as usize).map(|triangle| self.corners(triangle).map(vertex_at)).collect()
            }
        };
        // Many primitives may each use a little of one long accessor. Copying it whole would multiply it.
        Ok(Patch { json, used: renumber(&mut triangles), triangles, draco })
    }

    fn corners(&self, triangle: usize) -> [usize; 3] {
        match self.json.mode {
            Some(STRIP) => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Some(FAN) => [triangle + 1, triangle + 2, 0],
            _ => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
        }
    }
}

impl<'a> Patch<'a> {
    /// The value of an attribute at each vertex, if the primitive has it.
    pub fn attribute<const N: usize>(
        &self,
        name: &str,
        accessors: &mut Accessors<'a>,
    ) -> Result<Option<Vec<[f64; N]>>, LevelError> {
        let Some(&index) = self.json.attributes.get(name) else { return Ok(None) };
        let wanted = if N == 3 { Type::Vec3 } else { Type::Vec4 };
        let compressed =
            self.draco.as_ref().and_then(|(json, mesh)| Some((*json.attributes.get(name)?, mesh)));
        let accessor = match compressed {
            Some((id, mesh)) => Rc::new(accessors.decoded(index as usize, wanted, mesh, id)?),
            None if self.draco.is_some() && name == "POSITION" => {
                return Err(malformed("its Draco data has no positions"));
            }
            None => accessors.open(index as usize, wanted)?,
        };
        self.gather(&accessor).map(Some)
    }

    pub fn gather<const N: usize>(&self, accessor: &Accessor<'_>) -> Result<Vec<[f64; N]>, LevelError> {
        if let Some(index) = self.used.last().filter(|&&index| index as usize >= accessor.count()) {
            let count = accessor.count();
            return Err(malformed(format!("a triangle uses vertex {index}, but its primitive has {count}")));
        }
        Ok(self.used.iter().map(|&index| accessor.get(index as usize)).collect())
    }
}
