//! glTF 2: counts the scene's triangles, then reads each mesh once and copies it to where it stands.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use gltf::json::accessor::Type;

use super::accessor::{self, Accessors};
use super::buffers::Buffers;
use super::builder::Builder;
use super::document::{Document, Instances};
use super::error::{LevelError, check_limit, malformed};
use super::file::Folder;
use super::level_limits::MAX_TRIANGLES;
use super::nodes::{self, Placement};
use super::primitive::{Patch, Surface};
use super::transform::Transform;

struct Mesh {
    surfaces: Vec<Surface>,
    triangles: u64,
    /// The surfaces with their materials, once they are read.
    patches: Vec<(Patch, u16)>,
}

struct Reader<'a> {
    document: &'a Document,
    accessors: Accessors<'a>,
    builder: &'a mut Builder,
    /// Saves copying and comparing a name for every primitive.
    materials: BTreeMap<Option<usize>, u16>,
}

pub(super) fn read(
    json: &str,
    binary_chunk: Option<&[u8]>,
    folder: Option<Folder<'_>>,
    builder: &mut Builder,
) -> Result<(), LevelError> {
    let document = &Document::parse(json)?;
    let placements = nodes::placements(document)?;
    let mut meshes = survey(document, &placements)?;

    let buffers = Buffers::new(document, binary_chunk, folder);
    let accessors = Accessors::new(document, &buffers);
    let mut reader = Reader { document, accessors, builder, materials: BTreeMap::new() };
    for placement in &placements {
        if let Some(mesh) = meshes.get_mut(&placement.mesh).filter(|mesh| mesh.triangles > 0) {
            reader.place(mesh, placement).map_err(|error| error.at(format!("mesh {}", placement.mesh)))?;
        }
    }
    Ok(())
}

/// Finds the meshes in use, and refuses too many triangles from the JSON alone.
fn survey(document: &Document, placements: &[Placement]) -> Result<BTreeMap<usize, Mesh>, LevelError> {
    let mut meshes = BTreeMap::new();
    let mut total = 0_u64;
    for placement in placements {
        let mesh = match meshes.entry(placement.mesh) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let primitives = document.meshes[placement.mesh].primitives.iter();
                let surfaces: Vec<Surface> = primitives
                    .filter_map(|primitive| Surface::new(document, primitive).transpose())
                    .collect::<Result<_, _>>()
                    .map_err(|error| error.at(format!("mesh {}", placement.mesh)))?;
                let triangles = surfaces.iter().map(|surface| surface.triangles).sum();
                entry.insert(Mesh { surfaces, triangles, patches: Vec::new() })
            }
        };
        total = total.saturating_add(mesh.triangles.saturating_mul(copies(document, placement.instances)?));
        check_limit("triangles", total, MAX_TRIANGLES)?;
    }
    Ok(meshes)
}

/// How many times one node shows its mesh.
fn copies(document: &Document, instances: Instances) -> Result<u64, LevelError> {
    let mut copies = None;
    for index in [instances.translation, instances.rotation, instances.scale].into_iter().flatten() {
        let count = accessor::count(document, index as usize)?;
        if count == 0 || *copies.get_or_insert(count) != count {
            return Err(malformed(format!("accessor {index} has the wrong number of instances: {count}")));
        }
    }
    Ok(copies.unwrap_or(1))
}

impl Reader<'_> {
    fn place(&mut self, mesh: &mut Mesh, placement: &Placement) -> Result<(), LevelError> {
        for surface in mesh.surfaces.drain(..) {
            mesh.patches.push((surface.read(&mut self.accessors)?, self.material(surface.material)?));
        }
        let mut open = |index: Option<u32>, wanted| {
            index.map(|index| self.accessors.open(index as usize, wanted)).transpose()
        };
        let translations = open(placement.instances.translation, Type::Vec3)?;
        let rotations = open(placement.instances.rotation, Type::Vec4)?;
        let scales = open(placement.instances.scale, Type::Vec3)?;
        for copy in 0..copies(self.document, placement.instances)? as usize {
            let local = Transform::from_parts(
                translations.as_ref().map(|all| all.get(copy)),
                rotations.as_ref().map(|all| all.get(copy)),
                scales.as_ref().map(|all| all.get(copy)),
            )?;
            let transform = placement.transform.after(&local);
            for (patch, material) in &mesh.patches {
                self.add(patch, *material, &transform)?;
            }
        }
        Ok(())
    }

    fn material(&mut self, index: Option<usize>) -> Result<u16, LevelError> {
        Ok(match self.materials.entry(index) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                *entry.insert(self.builder.material(&self.document.material_name(index))?)
            }
        })
    }

    fn add(&mut self, patch: &Patch, material: u16, transform: &Transform) -> Result<(), LevelError> {
        let first = self.builder.next_vertex();
        patch.vertices.iter().try_for_each(|&vertex| self.builder.add_vertex(transform.point(vertex)))?;
        // A mirror turns the winding round, and the format says that the front stays the front.
        let mirrors = transform.mirrors();
        for triangle in &patch.triangles {
            let [a, b, c] = triangle.map(|index| first + index);
            self.builder.add_triangle(if mirrors { [a, c, b] } else { [a, b, c] }, material);
        }
        Ok(())
    }
}
