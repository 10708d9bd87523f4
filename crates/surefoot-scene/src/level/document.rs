//! The parts of a glTF's JSON that bear on geometry.
//!
//! The root of the gltf crate is not used: it refuses a file for faults in textures and animations, and it
//! rounds transforms to f32, which moves a node 10 km out by half a millimetre.

use gltf::json::buffer::View;
use gltf::json::mesh::Primitive;
use gltf::json::{Accessor, Buffer};
use serde::Deserialize;
use serde_json::Value;

use super::error::{LevelError, check_limit, excerpt, malformed, unsupported};
use super::level_limits::{MAX_JSON_CONTAINERS, MAX_JSON_VALUES};

/// An extension with one of these in its name cannot move a triangle.
const HARMLESS: [&str; 9] =
    ["material", "texture", "image", "technique", "light", "animation", "audio", "xmp", "_node_"];
const SUPPORTED: [&str; 2] = ["KHR_mesh_quantization", "EXT_mesh_gpu_instancing"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    asset: Option<Asset>,
    extensions_required: Vec<String>,
    extensions_used: Vec<String>,
    materials: Vec<Material>,
    pub(super) scene: Option<u32>,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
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

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub(super) nodes: Vec<u32>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    #[serde(default)]
    pub(super) primitives: Vec<Primitive>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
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
        refuse_compression(&document.extensions_required)?;
        let is_known =
            |name: &str| SUPPORTED.contains(&name) || HARMLESS.iter().any(|part| name.contains(part));
        if let Some(name) = document.extensions_required.iter().find(|name| !is_known(name)) {
            return Err(unsupported(format!(
                "it requires the extension `{}`, which is not read",
                excerpt(name)
            )));
        }
        Ok(document)
    }

    /// The error for data that is not there. Optional compression is the cause if it left no plain copy.
    pub(super) fn absent(&self, cause: &str) -> LevelError {
        refuse_compression(&self.extensions_used).err().unwrap_or_else(|| malformed(cause))
    }

    /// The name of a material, even of one that the file fails to list.
    pub(super) fn material_name(&self, index: Option<usize>) -> String {
        let Some(index) = index else { return String::new() };
        let name = self.materials.get(index).and_then(|material| material.name.clone());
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

fn refuse_compression(extensions: &[String]) -> Result<(), LevelError> {
    for name in extensions {
        let method = match name.as_str() {
            "KHR_draco_mesh_compression" => "Draco",
            "EXT_meshopt_compression" | "KHR_meshopt_compression" => "meshopt",
            _ => continue,
        };
        return Err(unsupported(format!("{method} compression ({name}) is not read; export without it")));
    }
    Ok(())
}
