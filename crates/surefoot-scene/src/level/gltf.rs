//! glTF 2: counts the scene's triangles, then reads each mesh once and copies it to where it stands.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use gltf::json::accessor::Type;

use super::accessor::{self, Accessors};
use super::buffers::Buffers;
use super::builder::{Builder, Prototype};
use super::deform::Deformer;
use super::document::{Document, Instances, Node};
use super::error::{LevelError, check_limit, malformed};
use super::file::Folder;
use super::level_limits::MAX_TRIANGLES;
use super::nodes::{self, Placement};
use super::primitive::Surface;
use super::soup::Soup;
use super::transform::Transform;

struct Mesh<'a> {
    surfaces: Vec<Surface<'a>>,
    triangles: u64,
    /// What the nodes that do not deform it share, once it is read.
    prototype: Option<Arc<Prototype>>,
}

struct Reader<'a> {
    document: &'a Document,
    accessors: Accessors<'a>,
    deformer: Deformer<'a>,
    builder: &'a mut Builder,
    /// Saves copying and comparing a name for every primitive.
    materials: BTreeMap<Option<u32>, u16>,
}

pub(super) fn read(
    json: &str,
    binary_chunk: Option<&[u8]>,
    folder: Option<Folder<'_>>,
    builder: &mut Builder,
) -> Result<(), LevelError> {
    let document = &Document::parse(json)?;
    let placements = nodes::placements(document, builder)?;
    let buffers = Buffers::new(document, binary_chunk, folder);
    let mut meshes = survey(document, &placements)?;

    let (accessors, deformer) = (Accessors::new(document, &buffers), Deformer::new(document));
    let mut reader = Reader { document, accessors, deformer, builder, materials: BTreeMap::new() };
    for placement in &placements {
        if let Some(mesh) = meshes.get_mut(&placement.mesh).filter(|mesh| mesh.triangles > 0) {
            reader.place(mesh, placement).map_err(|error| error.at(format!("mesh {}", placement.mesh)))?;
        }
    }
    Ok(())
}

/// Finds the meshes in use, and refuses too many triangles from the JSON alone.
fn survey<'a>(
    document: &'a Document,
    placements: &[Placement],
) -> Result<BTreeMap<usize, Mesh<'a>>, LevelError> {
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
                entry.insert(Mesh { surfaces, triangles, prototype: None })
            }
        };
        let instances = placement.node.map(Node::instances).unwrap_or_default();
        total = total.saturating_add(mesh.triangles.saturating_mul(copies(document, instances)?));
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

impl<'a> Reader<'a> {
    fn place(&mut self, mesh: &mut Mesh<'a>, placement: &Placement<'a>) -> Result<(), LevelError> {
        let (skin, weights) =
            placement.node.map_or((None, None), |node| (node.skin, node.weights.as_deref()));
        let is_shared = skin.is_none() && weights.is_none();
        let prototype = match mesh.prototype.clone().filter(|_| is_shared) {
            Some(prototype) => prototype,
            None => {
                let weights = weights.unwrap_or(&self.document.meshes[placement.mesh].weights);
                let soup = self.read_mesh(mesh, weights, skin.map(|skin| (skin, &placement.transform)))?;
                Arc::new(self.builder.prototype(soup))
            }
        };
        if is_shared {
            mesh.prototype = Some(prototype.clone());
        }

        // A skin has put the mesh in its place already.
        let node = if skin.is_some() { Transform::IDENTITY } else { placement.transform };
        let instances = placement.node.map(Node::instances).unwrap_or_default();
        let mut open = |index: Option<u32>, wanted| {
            index.map(|index| self.accessors.open(index as usize, wanted)).transpose()
        };
        let translations = open(instances.translation, Type::Vec3)?;
        let rotations = open(instances.rotation, Type::Vec4)?;
        let scales = open(instances.scale, Type::Vec3)?;
        for copy in 0..copies(self.document, instances)? as usize {
            let local = Transform::from_parts(
                translations.as_ref().map(|all| all.get(copy)),
                rotations.as_ref().map(|all| all.get(copy)),
                scales.as_ref().map(|all| all.get(copy)),
            )?;
            self.builder.add_instance(
                &prototype,
                &node.after(&local),
                placement.name.clone(),
                placement.group,
            )?;
        }
        Ok(())
    }

    fn read_mesh(
        &mut self,
        mesh: &Mesh<'a>,
        weights: &[f64],
        skin: Option<(u32, &Transform)>,
    ) -> Result<Soup, LevelError> {
        let mut soup = Soup::default();
        for surface in &mesh.surfaces {
            let patch = surface.read(&mut self.accessors)?;
            let mut vertices = patch.attribute("POSITION", &mut self.accessors)?.unwrap_or_default();
            self.deformer.morph(&patch, weights, &mut vertices, &mut self.accessors)?;
            if let Some(skin) = skin {
                self.deformer.skin(&patch, skin, &mut vertices, &mut self.accessors)?;
            }
            let materials = vec![self.material(surface.json.material)?; patch.triangles.len()];
            soup.append(Soup { vertices, triangles: patch.triangles, materials });
        }
        Ok(soup)
    }

    fn material(&mut self, index: Option<u32>) -> Result<u16, LevelError> {
        Ok(match self.materials.entry(index) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                *entry.insert(self.builder.material(&self.document.material_name(index))?)
            }
        })
    }
}
