use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::Value;

use crate::fixture::{Desk, STROLL, TRIANGLE};

#[test]
fn without_arguments_the_hero_finishes_the_course_twice_alike() {
    let out = Desk::with(&[]).output("");
    let checkpoints = out.lines().filter(|line| line.contains(" s  ")).count();
    assert_eq!(checkpoints, 8, "{out}");
    assert!(out.contains("The hashes agree at every tick.") && out.contains("What to try next"), "{out}");
}

#[test]
fn summaries_and_errors() {
    let desk = Desk::with(&[("stroll.toml", STROLL), ("typo.toml", &STROLL.replace("walk", "wlak"))]);
    assert_snapshot!(desk.transcript(&[
        "run stroll.toml",
        "run stroll.toml --trace a.jsonl --record a.rec",
        "run typo.toml --trace -",
        "run stroll.toml --record -",
        "run",
        "run stroll.toml --trce -",
        "run stroll.toml --trace b --record ./b",
    ]));
}

#[test]
fn a_trace_is_json_lines_and_nothing_else() {
    let desk = Desk::with(&[("stroll.toml", STROLL)]);
    let out = desk.output("run stroll.toml --trace -");
    let ticks =
        out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["tick"].as_u64().unwrap());
    assert!(ticks.eq(0..60));
    desk.output("run stroll.toml --trace a.jsonl");
    assert_eq!(fs::read_to_string(desk.path("a.jsonl")).unwrap(), out);
}

#[test]
fn an_output_never_replaces_an_input() {
    let scene = "ticks = 1\nbody = [{ shape.file = 'level.obj' }]";
    let desk = Desk::with(&[("scene.toml", scene), ("level.obj", TRIANGLE)]);
    fs::hard_link(desk.path("scene.toml"), desk.path("link")).unwrap();
    desk.output("run scene.toml --record a.rec");
    let contents = || ["scene.toml", "level.obj", "a.rec"].map(|name| fs::read(desk.path(name)).unwrap());
    let before = contents();
    for arguments in [
        "run scene.toml --trace ./scene.toml",
        "run scene.toml --record link",
        "run scene.toml --record level.obj",
        "replay a.rec --trace a.rec",
    ] {
        let outcome = desk.run(arguments);
        assert!(outcome.code == 2 && outcome.err.contains("is an input"), "{arguments}: {}", outcome.err);
    }
    assert!(contents() == before);
}

#[test]
fn a_scene_that_cannot_start_leaves_earlier_outputs_alone() {
    let scene = "character = [{ key = 1 }, { key = 1 }]";
    let desk = Desk::with(&[("bad.toml", scene), ("a.jsonl", "kept"), ("a.rec", "kept")]);
    assert_eq!(desk.run("run bad.toml --trace a.jsonl --record a.rec").code, 2);
    assert_eq!(["a.jsonl", "a.rec"].map(|name| fs::read_to_string(desk.path(name)).unwrap()), ["kept"; 2]);
}

#[test]
fn a_missing_file_is_named_in_one_line() {
    for arguments in ["run gone", "inspect gone", "replay gone", "diff gone gone"] {
        let outcome = Desk::with(&[]).run(arguments);
        assert_eq!((outcome.code, outcome.out.as_str(), outcome.err.lines().count()), (2, "", 1));
        assert!(outcome.err.starts_with("error: gone: "), "{}", outcome.err);
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_the_recording_is_still_whole() {
    let desk = Desk::with(&[("long.toml", &STROLL.replace("ticks = 60", "ticks = 5000"))]);
    let mut command = desk.command("run long.toml --trace - --record a.rec");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
    assert!(desk.output("replay a.rec").contains("5,000 ticks"));
}

#[test]
fn an_event_past_the_last_tick_is_warned_of() {
    let outcome = Desk::with(&[("a.toml", &STROLL.replace("tick = 20", "tick = 60"))]).run("run a.toml");
    assert_eq!(outcome.code, 0);
    assert!(
        outcome.err.starts_with("warning: a.toml: line 6: the event at tick 60 is not reached"),
        "{}",
        outcome.err
    );
}
