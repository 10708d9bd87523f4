use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// A floor of 20 m, far from the origin.
const YARD: &str = "v 500 9 0\nv 500 9 20\nv 520 9 20\nv 520 9 0\nf 1 2 3 4\n";

fn compare(folder: &Path, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_compare"))
        .current_dir(folder)
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

fn refusal(files: &[(&str, &str)], arguments: &str) -> String {
    let output = compare(folder_with(files).path(), arguments);
    assert!(!output.status.success() && output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn bad_arguments_are_refused_with_their_cause_before_anything_is_timed() {
    let wall = "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n";
    let in_millimetres = "v 0 0 0\nv 0 0 9000\nv 9000 0 0\nf 1 2 3\n";
    let files = [("wall.obj", wall), ("large.obj", in_millimetres), ("page.md", "# Bare\n")];
    for (arguments, cause) in [
        ("swamp", "terrain, blocks, crowd, match, rewind, pile"),
        ("--peers all", "cargo xtask bench --peers all"),
        ("--level gone.obj", "gone.obj"),
        ("--level wall.obj", "too little floor"),
        ("--level large.obj", "spans 9000 m"),
        ("--table page.md", "<!-- figures -->"),
    ] {
        let message = refusal(&files, arguments);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn a_level_is_timed_into_json_a_page_and_a_chart() {
    let page = "Before\n<!-- figures -->\nstale\n<!-- end of figures -->\nAfter\n";
    let folder = folder_with(&[("yard.obj", YARD), ("page.md", page)]);
    let output =
        compare(folder.path(), "rays --level yard.obj --runs 1 --json --table page.md --chart chart.svg");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    let keys =
        |value: &Value| value.as_object().unwrap().keys().cloned().collect::<std::collections::BTreeSet<_>>();
    assert!(
        keys(&json).iter().eq(["rays"]) && keys(&json["rays"]).iter().eq(["rapier_us", "surefoot_us"]),
        "{json}"
    );

    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let page = read("page.md");
    assert!(
        page.starts_with("Before\n<!-- figures -->\n") && page.ends_with("<!-- end of figures -->\nAfter\n")
    );
    assert!(page.contains("| `rays` |") && !page.contains("stale"), "{page}");
    assert!(read("chart.svg").contains(">rays<"));
}
