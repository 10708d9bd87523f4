//! The program, up to where it would open its window.

use std::fs;
use std::path::Path;
use std::process::Command;

use surefoot_playground::Session;

use crate::fixture::*;

/// Runs without a display, and must fail with one line.
fn complaint(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(PROGRAM);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let output = command.args(arguments).current_dir(folder).output().unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), text.lines().count()), (Some(2), 1), "{arguments:?}: {text}");
    text
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_points_to_the_command() {
    assert_eq!(
        complaint(tempfile::tempdir().unwrap().path(), &[]),
        "error: cannot open a window: there is no display; `surefoot run SCENE` plays a scene without one\n"
    );
}

#[test]
fn bad_input_gets_one_line_that_names_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let mut recording = fs::read(Session::new(&arena()).unwrap().save_into(folder.path())).unwrap();
    recording[200] ^= 1;
    let files: [(&str, &[u8]); 6] = [
        ("typo.toml", b"[[body]]\nshape.sphere = 1\nfricton = 1"),
        ("floor.toml", FLOOR.as_bytes()),
        ("wall.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"),
        ("empty.glb", b""),
        ("notes.txt", b"these are some notes about a level"),
        ("damaged.rec", &recording),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let cases: [(&[&str], &str); 12] = [
        (&["typo.toml"], "typo.toml: line 3: unknown key `fricton`"),
        (&["wall.obj"], "wall.obj: it has no floor"),
        (&["empty.glb"], "empty.glb: "),
        (&["notes.txt"], "a scene's name ends in .toml"),
        (&["damaged.rec"], "damaged.rec: the file is damaged"),
        (&["two\nlines.rec"], "lines.rec: "),
        (&["wall.obj", "--scale", "-1"], "scale"),
        (&["floor.toml", "--up", "z"], "--scale and --up are for a level"),
        (&["playground-1.rec", "--spawn", "0,0,0"], "--spawn is for a scene or a level"),
        (&["--spawn", "1,nan,2"], "three numbers"),
        (&["--spawn", "-1e300,0,0"], "cannot spawn: "),
        (&["--fly"], "'--fly'"),
    ];
    for (arguments, cause) in cases {
        let line = complaint(folder.path(), arguments);
        assert!(line.contains(cause), "{arguments:?}: {line}");
    }
}
