//! What an OBJ may hold.

use std::collections::BTreeSet;

use super::*;

#[test]
fn the_encoding_makes_no_difference() {
    for text in [FLOOR.to_owned(), Gltf::new().embedded()] {
        for encoded in [text.clone(), format!("\u{feff}{text}")] {
            assert_eq!(read(&encoded), read(&text));
            assert_eq!(read(format!("{encoded}\x1a\0\0")), read(&text));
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
        ("v 1 2\0\0\0\x003 4\n", "line 5: `2"),
        ("v 1 2\n", "line 5: a vertex needs three"),
        ("v 1 2", "line 5: the file is cut short"),
        ("f 1 2 3\nf 1 3", "line 6: the file is cut short"),
    ];
    for (lines, words) in faults {
        assert_refused(try_read(format!("{CORNERS}{lines}")), Malformed, words);
    }
}
