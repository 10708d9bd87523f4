//! Level import, on small files that the tests write themselves.

use std::collections::BTreeSet;
use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use surefoot_scene::LevelErrorKind::{self, Empty, Io, Limit, Malformed, Options, Unsupported};
use surefoot_scene::{Level, LevelError, LevelOptions, UpAxis, level_limits};
use tempfile::tempdir;

const CORNERS: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n";
const FLOOR: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nusemtl stone\nf 1 2 3 4\n";

fn try_read(bytes: impl AsRef<[u8]>) -> Result<Level, LevelError> {
    Level::from_bytes(bytes.as_ref(), LevelOptions::default())
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Level {
    try_read(bytes).unwrap()
}

#[track_caller]
fn assert_refused(result: Result<Level, LevelError>, kind: LevelErrorKind, words: &str) {
    let error = result.unwrap_err();
    let line = error.to_string();
    assert!(line.contains(words) && !line.contains(['\n', '\r']), "wanted {words:?} in one line: {line}");
    assert_eq!(error.kind(), kind, "{line}");
}

/// Twice the area of each triangle as seen from +z, negative for those that face away.
fn facing(level: &Level) -> Vec<f64> {
    let turn = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| level.vertices()[index as usize]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    level.triangles().iter().map(turn).collect()
}

fn face(outline: &[[i32; 2]]) -> String {
    let vertices: String = outline.iter().map(|[x, y]| format!("v {x} {y} 0\n")).collect();
    let indices: String = (1..=outline.len()).map(|index| format!(" {index}")).collect();
    format!("{vertices}f{indices}\n")
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A glTF of one 2 × 1 rectangle that faces +z. Accessor 0 has its positions and accessor 1 its indices.
#[derive(Clone)]
struct Gltf {
    json: Value,
    buffer: Vec<u8>,
}

impl Gltf {
    fn new() -> Self {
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

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.buffer.len().into();
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "type": kind, "componentType": component, "count": count}),
        )
    }

    /// Moves the third corner to z = 5.
    fn with_sparse_corner(mut self) -> Self {
        let (indices, values) = (self.view(&[2]), self.view(&floats(&[2.0, 1.0, 5.0])));
        let indices = json!({"bufferView": indices, "componentType": 5121});
        self.with(
            "/accessors/0/sparse",
            json!({"count": 1, "indices": indices, "values": {"bufferView": values}}),
        )
    }

    fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        self.json.pointer_mut(parent).unwrap()[key] = value.into();
        self
    }

    fn with_primitive(self, key: &str, value: impl Into<Value>) -> Self {
        self.with(&format!("/meshes/0/primitives/0/{key}"), value)
    }

    fn with_uri(&self, uri: &str) -> String {
        self.clone().with("/buffers/0/uri", uri).json.to_string()
    }

    fn embedded(&self) -> String {
        self.with_uri(&format!("data:application/octet-stream;base64,{}", STANDARD.encode(&self.buffer)))
    }

    fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }
}

#[test]
fn scale_and_z_up_map_the_vertices() {
    let options = LevelOptions::default().with_scale(2.0).with_up(UpAxis::Z);
    let level = Level::from_bytes(b"v 1 2 3\nv 0 0 0\nv 1 0 0\nf 1 2 3", options).unwrap();
    assert_eq!(level.vertices()[0], [2.0, 6.0, -4.0]);
    assert_eq!(level.vertices()[1].map(f64::to_bits), [0; 3]);
}

#[test]
fn a_bad_scale_is_refused() {
    let scaled = |scale| Level::from_bytes(FLOOR.as_bytes(), LevelOptions::default().with_scale(scale));
    for scale in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_refused(scaled(scale), Options, "scale is");
    }
    assert_refused(scaled(1e300), Limit, "at scale 1e300");
}

#[test]
fn the_up_axis_reads_back_as_it_prints() {
    for axis in [UpAxis::Y, UpAxis::Z] {
        assert_eq!(axis.to_string().parse(), Ok(axis));
        assert_eq!(serde_json::from_value::<UpAxis>(axis.to_string().into()).unwrap(), axis);
    }
    assert_eq!("x".parse::<UpAxis>().unwrap_err().to_string(), r#"up is "x", but must be "y" or "z""#);
}

#[test]
fn the_encoding_makes_no_difference() {
    for text in [FLOOR.to_owned(), Gltf::new().embedded()] {
        for encoded in [text.clone(), format!("\u{feff}{text}")] {
            assert_eq!(read(&encoded), read(&text));
            for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_eq!(read(encoded.encode_utf16().flat_map(unit).collect::<Vec<_>>()), read(&text));
            }
        }
    }
}

#[test]
fn line_ends_tabs_comments_and_continuations_make_no_difference() {
    let changes = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        (" ", "\t"),
        ("\n", " \n\n\t "),
        ("\n", " # a note\n"),
        ("0\n", "0#note\n"),
        ("\n", "\n# from C:\\levels\\\n"),
        ("\n", "\nmtllib C:\\levels\\\n"),
        ("\n", "\n\u{feff}"),
        ("\n", " # \0\n"),
        (" ", " \\\n"),
        (" 2", "\\\r\n2"),
    ];
    for (from, to) in changes {
        assert_eq!(read(FLOOR.replace(from, to)), read(FLOOR), "{to:?}");
    }
}

#[test]
fn every_form_of_index_gives_the_same_face() {
    let plain = read(format!("{CORNERS}f 1 2 3\n"));
    for indices in ["1/1 2/2 3/3", "1//9 2//9 3//9", "1/1/1 2/2/2 3/3/3", "-4 -3 -2"] {
        assert_eq!(read(format!("{CORNERS}f {indices}\n")), plain);
    }
    assert_eq!(read(format!("f 1 2 3\n{CORNERS}")), plain);
}

#[test]
fn colours_normals_lines_and_points_in_an_obj_are_ignored() {
    let coloured = FLOOR.replace(" 0\n", " 0 1 0.5 0 1\n");
    assert_eq!(read(format!("{coloured}v 9 9 9\nvn -nan(ind)\nvt 1\nl 1 2 5\np 5\nf 1 5\n")), read(FLOOR));
}

#[test]
fn obj_materials_need_no_library() {
    let names: [&[u8]; 5] = [b"caf\xe9", b"caf\xe8", b"Material #25", b"unused\nusemtl ice", b"caf\xe9"];
    let mut text = format!("mtllib missing.mtl\n{CORNERS}f 1 2 3\n").into_bytes();
    for name in names {
        text.extend([b"g part\nusemtl ", name, b"\nf 1 2 3\n"].concat());
    }
    let level = read(text);
    assert_eq!(level.material_names(), ["", "café", "cafè", "Material #25", "ice"]);
    assert_eq!(level.materials(), [0, 1, 2, 3, 4, 1]);
}

#[test]
fn a_concave_face_is_covered_exactly_from_any_first_corner_in_either_winding() {
    let stairs = [[0, 0], [1, 0], [3, 0], [3, 3], [2, 3], [2, 2], [1, 2], [1, 1], [0, 1]];
    let dart = [[0, 0], [3, 1], [6, 0], [3, 3]];
    for mut outline in [stairs.to_vec(), dart.to_vec()] {
        for side in [1.0, -1.0] {
            for _ in 0..outline.len() {
                let level = read(face(&outline));
                assert_eq!((level.triangles().len(), level.area()), (outline.len() - 2, 6.0));
                assert!(facing(&level).iter().all(|turn| turn * side > 0.0), "{outline:?}");
                outline.rotate_left(1);
            }
            outline.reverse();
        }
    }
}

#[test]
fn corners_in_a_straight_run_keep_their_edges() {
    let level = read(face(&[[0, 0], [1, 0], [2, 0], [3, 0], [3, 1], [3, 2], [0, 2], [0, 1]]));
    let edges: BTreeSet<_> =
        level.triangles().iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert!((0..8).all(|corner| edges.contains(&(corner, (corner + 1) % 8))));
    assert_eq!((level.triangles().len(), level.area()), (6, 6.0));
}

#[test]
fn degenerate_faces_keep_their_triangle_count() {
    let repeated = [[0, 0], [2, 0], [2, 0], [2, 2], [0, 2], [0, 0]];
    let spike = [[0, 0], [2, 0], [5, 0], [2, 0], [2, 2], [0, 2]];
    let line = [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]];
    for (outline, area) in [(repeated, 4.0), (spike, 4.0), (line, 0.0)] {
        let level = read(face(&outline));
        assert_eq!((level.triangles().len(), level.area()), (4, area));
    }
}

#[test]
fn a_fault_in_an_obj_is_named_with_its_line() {
    let faults = [
        ("f 1 2 9\n", "line 5: a face uses vertex 9, but the file has 4"),
        ("f 0 1 2\n", "line 5: a face uses vertex 0"),
        ("f -1 -2 -5\n", "line 5: a face uses vertex -5"),
        ("f 1 2 /3\n", "line 5: `/3` is not a vertex index"),
        ("v nan 0 0\nf 1 2 5\n", "line 5: a coordinate is NaN"),
        ("v 1,5 0 0\n", "line 5: `1,5` is not a number"),
        ("v 1 2\n", "line 5: a vertex needs three"),
        ("v 1 2", "line 5: the file is cut short"),
        ("f 1 2 3\nf 1 3", "line 6: the file is cut short"),
    ];
    for (lines, words) in faults {
        assert_refused(try_read(format!("{CORNERS}{lines}")), Malformed, words);
    }
}

#[test]
fn a_file_without_triangles_is_refused() {
    let lines = Gltf::new().with_primitive("mode", 1).embedded();
    for text in ["", "# nothing\n", CORNERS, r#"{"asset": {"version": "2.0"}}"#, &lines] {
        assert_refused(try_read(text), Empty, "no triangles");
    }
}

#[test]
fn another_format_is_refused() {
    assert_refused(try_read(b"Kaydara FBX Binary  \0\x1a\nv x\n"), Unsupported, "not an OBJ, glTF or GLB");
    assert_refused(try_read("solid cube\nfacet normal 0 0 1\n"), Unsupported, "not an OBJ, glTF or GLB");
    assert_refused(try_read("version https://git-lfs.github.com/spec/v1\n"), Unsupported, "Git LFS");
    assert_refused(try_read(r#"{"name": "level"}"#), Unsupported, "not glTF");
    assert_refused(try_read(r#"{"nodes": {}, "asset": {"version": "1.0"}}"#), Unsupported, "glTF 1.0");
}

#[test]
fn the_content_decides_the_format_whatever_the_name() {
    let folder = tempdir().unwrap();
    for name in ["LEVEL.GLB", "level.obj", "level"] {
        let path = folder.path().join(name);
        fs::write(&path, Gltf::new().glb()).unwrap();
        assert_eq!(Level::load(path, LevelOptions::default()).unwrap(), read(Gltf::new().embedded()));
    }
}

#[test]
fn a_missing_file_or_a_folder_is_named_in_one_line() {
    let folder = tempdir().unwrap();
    let load = |name| Level::load(folder.path().join(name), LevelOptions::default());
    assert_refused(load("gone.obj"), Io, "gone.obj: the file is missing");
    assert_refused(load("two\nlines.obj"), Io, "two\\nlines.obj");
    assert_refused(load("."), Io, "a folder");
}

#[cfg(unix)]
#[test]
fn a_special_file_is_refused_unopened() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("s.obj");
    let _socket = std::os::unix::net::UnixListener::bind(&path).unwrap();
    assert_refused(Level::load(path, LevelOptions::default()), Io, "not a regular file");
}

#[cfg(target_os = "linux")]
#[test]
fn paths_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;

    let (gltf, folder) = (Gltf::new(), tempdir().unwrap());
    let path = |name: &[u8]| folder.path().join(std::ffi::OsStr::from_bytes(name));
    fs::write(path(b"\xe9.bin"), &gltf.buffer).unwrap();
    for uri in ["%E9.bin", "é.bin"] {
        let latin1: Vec<u8> = gltf.with_uri(uri).chars().map(|character| character as u8).collect();
        fs::write(path(b"\xe9.gltf"), latin1).unwrap();
        assert_eq!(Level::load(path(b"\xe9.gltf"), LevelOptions::default()).unwrap().area(), 2.0);
    }
}

#[test]
fn buffer_files_are_found_beside_the_gltf_or_named() {
    let (gltf, folder) = (Gltf::new(), tempdir().unwrap());
    fs::create_dir(folder.path().join("my data")).unwrap();
    fs::write(folder.path().join("my data/a.bin"), &gltf.buffer).unwrap();
    fs::write(folder.path().join("50%25.bin"), &gltf.buffer).unwrap();
    fs::write(folder.path().join("cut.bin"), &gltf.buffer[..9]).unwrap();
    let load = |uri| {
        let path = folder.path().join("level.gltf");
        fs::write(&path, gltf.with_uri(uri)).unwrap();
        Level::load(path, LevelOptions::default())
    };
    for uri in ["my%20data/a.bin", "my data/a.bin", "my data\\a.bin", "50%25.bin"] {
        assert_eq!(load(uri).unwrap(), read(gltf.glb()));
    }
    assert_refused(load("gone.bin"), Io, "buffer `gone.bin`: the file is missing");
    assert_refused(load("cut.bin"), Malformed, "buffer `cut.bin`: it is cut short");
    assert_refused(try_read(gltf.with_uri("a.bin")), Io, "separate file");
}

#[test]
fn network_uris_and_absolute_paths_are_refused() {
    for uri in ["https://level.invalid/a.bin", "//level.invalid/a.bin", "/a.bin", "%2Fa.bin", "C:\\a.bin"] {
        assert_refused(try_read(Gltf::new().with_uri(uri)), Unsupported, "give a relative path");
    }
}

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
fn compression_is_refused_unless_there_is_a_plain_copy() {
    for (name, words) in [("KHR_draco_mesh_compression", "Draco"), ("EXT_meshopt_compression", "meshopt")] {
        assert_refused(try_read(Gltf::new().with("/extensionsRequired", [name]).glb()), Unsupported, words);
        let optional = Gltf::new().with("/extensionsUsed", [name]);
        assert_eq!(read(optional.glb()).area(), 2.0);
        assert_refused(try_read(optional.with("/accessors/0/bufferView", ()).glb()), Unsupported, words);
    }
    assert_refused(
        try_read(Gltf::new().with("/extensionsRequired", ["EXT_odd"]).glb()),
        Unsupported,
        "EXT_odd",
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

#[test]
fn an_oversized_file_is_refused_unread() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("huge.obj");
    fs::File::create(&path).unwrap().set_len(level_limits::MAX_FILE_BYTES + 1).unwrap();
    assert_refused(Level::load(path, LevelOptions::default()), Limit, "too many bytes");
}

#[test]
fn a_small_gltf_that_describes_a_huge_level_is_refused() {
    assert_refused(
        try_read(Gltf::new().with("/accessors/1/count", u64::MAX).glb()),
        Limit,
        "too many elements",
    );
    let repeated = Gltf::new()
        .with("/accessors/1/count", 300_000)
        .with("/nodes", vec![json!({"mesh": 0}); 1000])
        .with("/scenes", json!([]));
    assert_refused(try_read(repeated.glb()), Limit, "too many triangles");
    let nodes = "{},".repeat(level_limits::MAX_JSON_CONTAINERS as usize);
    assert_refused(try_read(format!(r#"{{"nodes": [{nodes}{{}}]}}"#)), Limit, "too many JSON objects");
}

#[test]
fn a_face_may_have_corners_up_to_the_limit() {
    let limit = level_limits::MAX_FACE_CORNERS as i32;
    let parabola = |corners| face(&(0..corners).map(|x| [x, x * x]).collect::<Vec<_>>());
    assert_eq!(read(parabola(limit)).triangles().len(), limit as usize - 2);
    assert_refused(try_read(parabola(limit + 1)), Limit, "too many corners");
}

#[test]
fn a_level_may_have_materials_up_to_the_limit() {
    let faces: String =
        (0..level_limits::MAX_MATERIALS).map(|id| format!("usemtl m{id}\nf 1 2 3\n")).collect();
    assert_eq!(read(format!("{CORNERS}{faces}")).materials().last(), Some(&u16::MAX));
    assert_refused(try_read(format!("{CORNERS}f 1 2 3\n{faces}")), Limit, "too many materials");
}

/// Xorshift, so that a failure repeats on every machine.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound as u64) as usize
    }
}

fn assert_sound_or_refused(bytes: &[u8]) {
    match try_read(bytes) {
        Ok(level) => {
            assert!(level.area().is_finite());
            assert!(level.triangles().as_flattened().iter().all(|&i| (i as usize) < level.vertices().len()));
            assert!(level.materials().iter().all(|&id| usize::from(id) < level.material_names().len()));
            assert_eq!(level.materials().len(), level.triangles().len());
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error}"),
    }
}

#[test]
fn damaged_bytes_never_cause_a_panic() {
    const LIKELY: &[u8] = b"0123456789-e./\\# \n\0\xffvf";
    let gltf = Gltf::new().with_sparse_corner();
    let concave = face(&[[0, 0], [3, 0], [3, 3], [2, 3], [2, 2], [1, 2], [1, 1], [0, 1]]);
    let mut random = Random(1);
    for original in [FLOOR.into(), concave.into_bytes(), gltf.embedded().into_bytes(), gltf.glb()] {
        for _ in 0..5000 {
            let mut bytes = original.clone();
            for _ in 0..=random.below(3) {
                let (at, likely) = (random.below(bytes.len()), LIKELY[random.below(LIKELY.len())]);
                match random.below(4) {
                    0 => bytes[at] = random.below(256) as u8,
                    1 => bytes[at] = likely,
                    2 => bytes.insert(at, likely),
                    _ => _ = bytes.remove(at),
                }
            }
            assert_sound_or_refused(&bytes);
        }
    }
}

#[test]
fn wrong_numbers_in_a_gltf_never_cause_a_panic() {
    fn scramble(value: &mut Value, random: &mut Random) {
        const NUMBERS: [u64; 14] =
            [0, 1, 2, 3, 4, 5, 6, 47, 5120, 5123, 5125, (1 << 32) - 1, 1 << 32, u64::MAX];
        match value {
            Value::Number(_) if random.below(16) == 0 => *value = NUMBERS[random.below(NUMBERS.len())].into(),
            Value::Array(items) => items.iter_mut().for_each(|item| scramble(item, random)),
            Value::Object(items) => items.values_mut().for_each(|item| scramble(item, random)),
            _ => {}
        }
    }
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 0}}});
    let original = Gltf::new()
        .with_sparse_corner()
        .with("/nodes/0/extensions", instancing)
        .with("/accessors/0/byteOffset", 0)
        .with("/bufferViews/0/byteStride", 12)
        .with_primitive("mode", 4);
    let mut random = Random(2);
    for _ in 0..5000 {
        let mut gltf = original.clone();
        scramble(&mut gltf.json, &mut random);
        assert_sound_or_refused(&gltf.glb());
    }
}

#[test]
fn tangled_faces_always_give_two_triangles_fewer_than_corners() {
    let mut random = Random(3);
    for _ in 0..2000 {
        let corners = 3 + random.below(100);
        let outline: Vec<_> = (0..corners).map(|_| [0; 2].map(|_| random.below(6) as i32)).collect();
        assert_eq!(read(face(&outline)).triangles().len(), corners - 2);
    }
}
