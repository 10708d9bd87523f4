//! meshopt and Draco.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute,
};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{encode_index_buffer, encode_vertex_buffer};
use serde_json::json;

use super::*;

const POSITIONS: [f32; 12] = [0., 0., 0., 2., 0., 0., 2., 1., 0., 0., 1., 0.];
const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

pub fn meshopt() -> Gltf {
    let (mut gltf, workspace) = (Gltf::new(), &mut Workspace::default());
    let vertices = encode_vertex_buffer(&floats(&POSITIONS), 4, 12, Default::default(), workspace).unwrap();
    let indices = encode_index_buffer(&INDICES, Default::default(), workspace).unwrap();
    gltf.push("buffers", json!({"byteLength": 48}));
    for (view, (bytes, mode, count, stride)) in
        [(vertices, "ATTRIBUTES", 4, 12), (indices, "TRIANGLES", 6, 2)].into_iter().enumerate()
    {
        let source = gltf.view(&bytes);
        let mut json = gltf.json["bufferViews"][source].clone();
        (json["mode"], json["count"], json["byteStride"]) = (mode.into(), count.into(), stride.into());
        gltf.json["bufferViews"][view] = json!({"buffer": 1, "byteLength": count * stride, "extensions": {"EXT_meshopt_compression": json}});
    }
    gltf.with("/accessors/1/componentType", 5123).with("/extensionsRequired", ["EXT_meshopt_compression"])
}

pub fn draco() -> Gltf {
    let (mut mesh, mut positions) = (Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().write(0, &floats(&POSITIONS));
    mesh.add_attribute(positions);
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&INDICES);
    let (mut encoder, mut bytes, mut gltf) = (MeshEncoder::new(), EncoderBuffer::new(), Gltf::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut bytes).unwrap();

    let extension = json!({"bufferView": gltf.view(bytes.data()), "attributes": {"POSITION": 0}});
    gltf.with_primitive("extensions", json!({"KHR_draco_mesh_compression": extension}))
        .with("/accessors/0/bufferView", ())
        .with("/accessors/1/bufferView", ())
        .with("/extensionsRequired", ["KHR_draco_mesh_compression"])
}

#[test]
fn both_are_read_whether_they_are_required_or_only_used() {
    for gltf in [meshopt(), draco()] {
        for level in [read(gltf.glb()), read(gltf.with("/extensionsRequired", json!([])).glb())] {
            assert_eq!((facing(&level), level.bounds()), (vec![2.0; 2], ([0.0; 3], [2.0, 1.0, 0.0])));
        }
    }
}

#[test]
fn a_plain_copy_comes_first() {
    let gltf = draco().with("/accessors/0/bufferView", 0).with("/accessors/1/bufferView", 1);
    assert_eq!(read(gltf.with("/bufferViews/2/byteLength", 3).glb()), read(Gltf::new().glb()));
}

#[test]
fn what_would_decompress_past_a_limit_is_refused() {
    let huge = meshopt().with("/bufferViews/0/extensions/EXT_meshopt_compression/count", 100_000_000);
    assert_refused(try_read(huge.glb()), Limit, "too many bytes after decompression");
    assert_refused(try_read(draco().with("/accessors/1/count", 3).glb()), Limit, "more than its accessors");
}

#[test]
fn cut_data_is_named() {
    let cut = meshopt().with("/bufferViews/0/extensions/EXT_meshopt_compression/byteLength", 9);
    assert_refused(try_read(cut.glb()), Malformed, "buffer view 0: its meshopt data is damaged");
    assert_refused(
        try_read(draco().with("/bufferViews/2/byteLength", 20).glb()),
        Malformed,
        "Draco data is damaged",
    );
}
