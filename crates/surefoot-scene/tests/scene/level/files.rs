//! Telling the format, and finding a level and its buffers on disk.

use std::fs;

use tempfile::tempdir;

use super::*;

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
    for uri in
        ["my%20data/a.bin", "my data/a.bin", "my data\\a.bin", "50%25.bin", "my%20data/a.bin?v=12:30#top"]
    {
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
