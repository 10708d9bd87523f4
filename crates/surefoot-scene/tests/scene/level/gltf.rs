//! What a glTF or GLB may hold.

use serde_json::{Value, json};

use super::*;

#[test]
fn missing_images_and_required_texture_extensions_do_not_stop_a_load() {
    let mut gltf = Gltf::new()
        .with(
            "/extensionsRequired",
            json!(["KHR_texture_transform", "EXT_texture_webp", "KHR_materials_unlit"]),
        )
        .with("/images", json!([{"uri": "gone.png"}]))
        .with("/textures", json!([{}]))
        .with("/materials", json!([{"name": "ice", "normalTexture": {"index": 7}}]))
        .with("/accessors/0/extras", "a note")
        .with_primitive("material", 0);
    gltf.push("buffers", json!({"uri": "animations.bin", "byteLength": 4}));
    assert_eq!(read(gltf.embedded()).material_names(), ["ice"]);
    assert_eq!(read(gltf.with_primitive("material", 3).glb()).material_names(), ["material_3"]);
}

#[test]
fn a_required_extension_stops_a_load_only_if_it_may_bear_on_geometry() {
    let requiring = |name: &str| try_read(Gltf::new().with("/extensionsRequired", [name]).glb());
    assert!(
        ["KHR_interactivity", "KHR_physics_rigid_bodies", "MSFT_lod"]
            .into_iter()
            .all(|it| requiring(it).is_ok())
    );
    assert_refused(requiring("EXT_odd"), Unsupported, "EXT_odd");
}

#[test]
fn an_accessor_without_a_view_holds_zeros() {
    assert_eq!(read(Gltf::new().with("/accessors/0/bufferView", ()).glb()).vertices(), [[0.0; 3]; 4]);
}

#[test]
fn an_unknown_chunk_is_skipped() {
    let mut glb = Gltf::new().glb();
    let after_json = glb.windows(4).position(|it| it == b"BIN\0").unwrap() - 4;
    glb.splice(after_json..after_json, *b"\x04\0\0\0NOTEtext");
    let length = glb.len() as u32;
    glb[8..12].copy_from_slice(&length.to_le_bytes());
    assert_eq!(read(glb).area(), 2.0);
}

#[test]
fn an_empty_default_scene_says_which_has_the_geometry() {
    let gltf = Gltf::new().with("/scenes", json!([{"name": "Menu"}, {"name": "Town", "nodes": [0]}]));
    assert_refused(
        try_read(gltf.glb()),
        Empty,
        "scene 0 (`Menu`), has no triangles; scene 1 (`Town`) has the geometry",
    );
}

#[test]
fn nested_nodes_compose_in_full_precision() {
    let nodes = json!([
        {"translation": [1_000_000.125_5, 0, 0], "children": [1]},
        {"rotation": [0, 0, 0.707, 0.707], "scale": [3, 1, 1], "children": [2]},
        {"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 7, 1], "mesh": 0},
        {"mesh": 0, "name": "not in the scene"},
    ]);
    let bounds = read(Gltf::new().with("/nodes", nodes).glb()).bounds();
    assert_eq!(bounds, ([1_000_000.125_5 - 1.0, 3.0, 7.0], [1_000_000.125_5, 9.0, 7.0]));
}

#[test]
fn a_mirrored_node_keeps_its_front() {
    assert_eq!(facing(&read(Gltf::new().with("/nodes/0/scale", [-1, 1, 1]).glb())), [2.0, 2.0]);
}

#[test]
fn a_file_without_scenes_or_nodes_shows_its_meshes() {
    let gltf = Gltf::new().with("/scenes", json!([]));
    assert_eq!(read(gltf.glb()).area(), 2.0);
    assert_eq!(read(gltf.with("/nodes", json!([])).glb()).area(), 2.0);
}

#[test]
fn a_long_chain_of_nodes_loads() {
    let mut nodes: Vec<Value> = (1..20_000).map(|child| json!({"children": [child]})).collect();
    nodes.push(json!({"mesh": 0}));
    assert_eq!(read(Gltf::new().with("/nodes", nodes).glb()).area(), 2.0);
}

#[test]
fn instances_each_get_a_copy() {
    let mut gltf = Gltf::new();
    let places = gltf.accessor("VEC3", 5126, 2, &floats(&[0., 0., 1., 0., 0., 4.]));
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    let level = read(gltf.with("/nodes/0/extensions", instancing).glb());
    assert_eq!((level.area(), level.bounds()), (4.0, ([0.0, 0.0, 1.0], [2.0, 1.0, 4.0])));
}

#[test]
fn strips_and_fans_wind_one_way() {
    let mut strip = Gltf::new();
    let indices = strip.accessor("SCALAR", 5123, 4, &[0, 0, 1, 0, 3, 0, 2, 0]);
    let strip = strip.with_primitive("mode", 5).with_primitive("indices", indices);
    let fan = Gltf::new().with_primitive("mode", 6).with_primitive("indices", ());
    for gltf in [strip, fan] {
        assert_eq!(facing(&read(gltf.glb())), [2.0, 2.0]);
    }
}

#[test]
fn a_sparse_accessor_replaces_its_elements() {
    let gltf = Gltf::new().with_sparse_corner();
    assert_eq!(read(gltf.glb()).vertices()[1..3], [[2.0, 0.0, 0.0], [2.0, 1.0, 5.0]]);
    let over_zeros = gltf.with("/accessors/0/bufferView", ());
    assert_eq!(read(over_zeros.glb()).vertices()[1..3], [[0.0; 3], [2.0, 1.0, 5.0]]);
}

#[test]
fn quantized_positions_are_widened() {
    let mut gltf = Gltf::new();
    let padded: [i16; 16] = [-32768, 0, 0, 9, 32767, 0, 0, 9, 32767, 32767, 0, 9, 0, 32767, 0, 9];
    let positions = gltf.accessor("VEC3", 5122, 4, padded.map(i16::to_le_bytes).as_flattened());
    let gltf = gltf
        .with("/extensionsRequired", ["KHR_mesh_quantization"])
        .with("/bufferViews/2/byteStride", 8)
        .with_primitive("attributes/POSITION", positions);
    assert_eq!(read(gltf.glb()).bounds(), ([-32768.0, 0.0, 0.0], [32767.0, 32767.0, 0.0]));
    let normalized = gltf.with("/accessors/2/normalized", true);
    assert_eq!(read(normalized.glb()).bounds(), ([-1.0, 0.0, 0.0], [1.0, 1.0, 0.0]));
}

#[test]
fn a_fault_in_a_gltf_is_named() {
    let faults = [
        ("/scene", json!(4), "scene 4 is used"),
        ("/nodes/0/mesh", json!(4), "mesh 4 is used"),
        ("/nodes/0/children", json!([4]), "node 4 is used"),
        ("/nodes/0/children", json!([0]), "cycle"),
        ("/scenes/0/nodes", json!([0, 0]), "two parents"),
        ("/nodes/0/rotation", json!([0, 0, 0, 0]), "quaternion"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(4), "accessor 4 is used"),
        ("/accessors/0/count", json!(3), "uses vertex 3"),
        ("/accessors/0/count", json!(5), "an accessor ends at byte 60"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "an accessor ends at"),
        ("/accessors/1/componentType", json!(5126), "wrong type"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "buffer view 0 ends at"),
        ("/bufferViews/0/byteStride", json!(4), "stride"),
    ];
    for (pointer, value, words) in faults {
        assert_refused(try_read(Gltf::new().with(pointer, value).glb()), Malformed, words);
    }
    let mut gltf = Gltf::new();
    gltf.buffer[..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(try_read(gltf.glb()), Malformed, "NaN");
}

#[test]
fn integers_may_be_written_with_a_point() {
    let gltf = Gltf::new().with("/nodes/0/mesh", 0.0).with("/accessors/0/componentType", 5126.0);
    assert_eq!(read(gltf.glb()), read(Gltf::new().glb()));
    assert_refused(try_read(gltf.with("/nodes/0/mesh", 0.5).glb()), Malformed, "not valid glTF");
}

#[test]
fn a_number_that_json_lacks_is_named() {
    for (number, words) in [("NaN", "is NaN"), ("-Infinity", "is Infinity")] {
        assert_refused(
            try_read(format!(r#"{{"nodes": [{{"scale": [1, {number}, 1]}}]}}"#)),
            Malformed,
            words,
        );
    }
}

#[test]
fn a_gltf_cut_anywhere_is_called_cut() {
    for bytes in [Gltf::new().glb(), Gltf::new().embedded().into_bytes()] {
        for length in 4..bytes.len() {
            assert_refused(try_read(&bytes[..length]), Malformed, "cut short");
        }
    }
}
