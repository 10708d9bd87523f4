//! The parts of a glTF's JSON that bear on geometry.
//!
//! The root of the gltf crate is not used: it refuses a file for faults in textures and animations, and it
//! rounds transforms to f32, which moves a node 10 km out by half a millimetre.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::{Accessor, Buffer};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::error::{LevelError, check_limit, excerpt, malformed, unsupported};
use super::level_limits::{MAX_JSON_CONTAINERS, MAX_JSON_VALUES};

/// An extension with one of these in its name cannot move a triangle.
const HARMLESS: &str = "material texture image technique light animation audio sound xmp _node_ interactiv behavior \
    physics implicit_shapes collider collision camera environment sky _lod metadata _features outline VRM";
const SUPPORTED: [&str; 5] = [
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_draco_mesh_compression",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    asset: Option<Asset>,
    extensions_required: Vec<String>,
    materials: Vec<Material>,
    pub(super) scene: Option<u32>,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    #[serde(deserialize_with = "or_default")]
    pub(super) skins: Vec<Skin>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<View>,
    pub(super) buffers: Vec<Buffer>,
}

#[derive(Deserialize)]
struct Asset {
    version: Option<Value>,
}

#[derive(Deserialize)]
struct Material {
    name: Option<String>,
}

/// One that is empty or is no text is none.
#[derive(Default)]
pub(super) struct Name(Option<Arc<str>>);

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub(super) name: Name,
    pub(super) nodes: Vec<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub(super) name: Name,
    pub(super) primitives: Vec<Primitive>,
    #[serde(deserialize_with = "or_default")]
    pub(super) weights: Vec<f64>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub(super) attributes: BTreeMap<String, u32>,
    pub(super) indices: Option<u32>,
    pub(super) material: Option<u32>,
    pub(super) mode: Option<u32>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) targets: Vec<MorphTarget>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) extensions: PrimitiveExtensions,
}

#[derive(Deserialize)]
pub(super) struct MorphTarget {
    #[serde(rename = "POSITION")]
    pub(super) positions: Option<u32>,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub(super) draco: Option<Draco>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub(super) buffer_view: u32,
    /// The id that each has in the compressed mesh.
    pub(super) attributes: BTreeMap<String, u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    pub(super) joints: Vec<u32>,
    pub(super) inverse_bind_matrices: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub(super) buffer: u32,
    pub(super) byte_offset: Option<u64>,
    pub(super) byte_length: u64,
    pub(super) byte_stride: Option<u32>,
    #[serde(default, deserialize_with = "or_default")]
    pub(super) extensions: ViewExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct ViewExtensions {
    #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
    pub(super) meshopt: Option<Box<Meshopt>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meshopt {
    pub(super) buffer: u32,
    pub(super) byte_offset: Option<u64>,
    pub(super) byte_length: u64,
    pub(super) byte_stride: u32,
    pub(super) count: u32,
    pub(super) mode: String,
    pub(super) filter: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Name,
    pub(super) skin: Option<u32>,
    pub(super) weights: Option<Box<[f64]>>,
    pub(super) children: Vec<u32>,
    pub(super) mesh: Option<u32>,
    pub(super) matrix: Option<Box<[f64; 16]>>,
    pub(super) translation: Option<[f64; 3]>,
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    extensions: Option<NodeExtensions>,
}

#[derive(Deserialize)]
struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Instancing>,
}

#[derive(Deserialize)]
struct Instancing {
    attributes: Instances,
}

/// The accessors that place the copies of a node's mesh.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Instances {
    pub(super) translation: Option<u32>,
    pub(super) rotation: Option<u32>,
    pub(super) scale: Option<u32>,
}

/// Some exporters write null for what is absent.
fn or_default<'de, D: Deserializer<'de>, T: Default + Deserialize<'de>>(json: D) -> Result<T, D::Error> {
    Option::deserialize(json).map(Option::unwrap_or_default)
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Ok(Self(Value::deserialize(json)?.as_str().filter(|name| !name.is_empty()).map(Arc::from)))
    }
}

impl Name {
    pub(super) fn get(&self) -> Option<Arc<str>> {
        self.0.clone()
    }
}

impl Node {
    pub(super) fn instances(&self) -> Instances {
        let instancing = self.extensions.as_ref().and_then(|extensions| extensions.instancing.as_ref());
        instancing.map(|instancing| instancing.attributes).unwrap_or_default()
    }
}

impl Document {
    pub(super) fn parse(json: &str) -> Result<Self, LevelError> {
        check_size(json)?;
        let document: Self = serde_json::from_str(json)
            .or_else(|error| parse_loosely(json).ok_or_else(|| explain(json, &error)))?;
        let Some(asset) = &document.asset else {
            return Err(unsupported("it is JSON but not glTF: it has no `asset`"));
        };
        asset.check_version()?;
        let is_known = |name: &str| {
            SUPPORTED.contains(&name) || HARMLESS.split_whitespace().any(|part| name.contains(part))
        };
        if let Some(name) = document.extensions_required.iter().find(|name| !is_known(name)) {
            return Err(unsupported(format!(
                "it requires the extension `{}`, which is not read",
                excerpt(name)
            )));
        }
        Ok(document)
    }

    /// Whether its compressed buffer views may have no plain copy.
    pub(super) fn requires_meshopt(&self) -> bool {
        self.extensions_required.iter().any(|name| name.contains("meshopt"))
    }

    /// The name of a material, even of one that the file fails to list.
    pub(super) fn material_name(&self, index: Option<u32>) -> String {
        let Some(index) = index else { return String::new() };
        let name = self.materials.get(index as usize).and_then(|material| material.name.clone());
        name.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("material_{index}"))
    }
}

impl Asset {
    fn check_version(&self) -> Result<(), LevelError> {
        let Some(version) = &self.version else { return Ok(()) };
        let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
        if version.split('.').next() != Some("2") {
            return Err(unsupported(format!("it is glTF {}, and only version 2 is read", excerpt(&version))));
        }
        Ok(())
    }
}

/// Follows an index into one of the document's lists.
pub(super) fn lookup<'a, T>(list: &'a [T], what: &str, index: usize) -> Result<&'a T, LevelError> {
    list.get(index)
        .ok_or_else(|| malformed(format!("{what} {index} is used, but the file has {}", list.len())))
}

/// Parsed, a value takes many times the room of its text. Counting punctuation bounds that beforehand.
fn check_size(json: &str) -> Result<(), LevelError> {
    let containers = json.bytes().filter(|byte| matches!(byte, b'{' | b'[')).count();
    check_limit("JSON objects and arrays", containers as u64, MAX_JSON_CONTAINERS)?;
    check_limit("JSON values", json.bytes().filter(|&byte| byte == b',').count() as u64, MAX_JSON_VALUES)
}

/// The format lets an integer be written as `3.0`. That is rare, so only a failed file pays for it.
fn parse_loosely(json: &str) -> Option<Document> {
    fn restore_integers(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(restore_integers),
            Value::Object(items) => items.values_mut().for_each(restore_integers),
            _ => {
                if let Some(number) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                    *value = (number as u32).into();
                }
            }
        }
    }
    let mut value = serde_json::from_str(json).ok()?;
    restore_integers(&mut value);
    serde_json::from_value(value).ok()
}

fn explain(json: &str, error: &serde_json::Error) -> LevelError {
    #[derive(Deserialize)]
    struct Header {
        asset: Asset,
    }

    if error.is_eof() {
        return malformed(format!("the file is cut short: its JSON stops at line {}", error.line()));
    }
    let line = json.lines().nth(error.line().saturating_sub(1));
    let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..)).unwrap_or("");
    if let Some(word) = ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word)) {
        return malformed(format!("line {}: a number is {word}, but must be finite", error.line()));
    }
    // Version 1 has maps where version 2 has lists, and its version says more than that mismatch.
    let version =
        serde_json::from_str::<Header>(json).ok().and_then(|header| header.asset.check_version().err());
    version
        .unwrap_or_else(|| malformed(format!("its JSON is not valid glTF: {}", excerpt(&error.to_string()))))
}
