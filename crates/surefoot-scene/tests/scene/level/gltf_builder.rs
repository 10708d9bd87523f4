//! Writes small glTF and GLB files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A glTF of one 2 × 1 rectangle that faces +z. Accessor 0 has its positions and accessor 1 its indices.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.accessor("VEC3", 5126, 4, &floats(&[0., 0., 0., 2., 0., 0., 2., 1., 0., 0., 1., 0.]));
        gltf.accessor("SCALAR", 5121, 6, &[0, 1, 2, 0, 2, 3]);
        gltf
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": count}),
        )
    }

    /// Moves the third corner to z = 5.
    pub fn with_sparse_corner(mut self) -> Self {
        let (indices, values) = (self.view(&[2]), self.view(&floats(&[2.0, 1.0, 5.0])));
        let indices = json!({"bufferView": indices, "componentType": 5121});
        self.with(
            "/accessors/0/sparse",
            json!({"count": 1, "indices": indices, "values": {"bufferView": values}}),
        )
    }

    pub fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value.into();
        self
    }

    pub fn with_primitive(self, key: &str, value: impl Into<Value>) -> Self {
        self.with(&format!("/meshes/0/primitives/0/{key}"), value)
    }

    pub fn with_uri(&self, uri: &str) -> String {
        self.clone().with("/buffers/0/uri", uri).json.to_string()
    }

    pub fn embedded(&self) -> String {
        self.with_uri(&format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.buffer)))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}
