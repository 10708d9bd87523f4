use insta::assert_snapshot;
use serde_json::json;

use crate::fixture::{coordinate, runner, trace, try_trace, yard};

/// Hashes change with every revision of the simulation.
fn without_hash(line: &str) -> String {
    let (before, after) = line.split_once(r#""hash":""#).unwrap();
    assert!(after[..16].bytes().all(|digit| digit.is_ascii_hexdigit()));
    format!(r#"{before}"hash":"…{}"#, &after[16..])
}

#[test]
fn a_trace_has_every_part() {
    let lines = try_trace(
        r#"ticks = 3
        dt = 0.5
        gravity = [0, 0, 0]
        body = [
            { name = "floor", position = [0, -1, 0], shape.box = [8, 1, 2] },
            { position = [0, 2.5, 0], shape.box = [8, 0.5, 2] },
            { name = "gate", position = [2, 0, 0], sensor = true, shape.box = [0.25, 2, 2] },
            { name = "lift", type = "kinematic", position = [0, 8, 0], velocity = [0, 1, 0], shape.sphere = 1 },
        ]
        character = [
            { name = "hero", position = [0, 0.875, 0], radius = 0.5, half_height = 0.25, skin = 0.125 },
            { name = "ball", type = "motor", position = [0, 0, 8] },
        ]
        event = [
            { tick = 0, character = "hero", walk = [4, 0, 0] },
            { tick = 1, character = "hero", stance = { half_height = 1 } },
            { tick = 2, body = "lift", destroy = true },
        ]"#,
    );
    assert_snapshot!(lines.unwrap().iter().map(|line| without_hash(line) + "\n").collect::<String>());
}

#[test]
fn numbers_read_back_to_the_same_bits() {
    let mut runner = runner(&yard("event = [{ tick = 0, character = 'hero', walk = [1e-7, 0, 0.123] }]"));
    for _ in 0..50 {
        runner.tick().unwrap();
        let line = serde_json::from_str(&runner.trace().to_string()).unwrap();
        let position = runner.character("hero").unwrap().position.to_array();
        assert_eq!(
            [0, 1, 2].map(|axis| coordinate(&line, "hero", axis).to_bits()),
            position.map(f64::to_bits)
        );
    }
}

#[test]
fn names_stay_text() {
    let lines = trace(
        r#"ticks = 1
        body = [{ name = "007", position = [0, -1.92, 0], shape.box = [1, 1, 1] }]
        character = [{ name = "a \"b\"\n\\ ð" }]"#,
    );
    assert_eq!(lines[0]["characters"]["a \"b\"\n\\ ð"]["ground_body"], "007");
}

#[test]
fn a_visitor_that_is_destroyed_leaves_under_its_name() {
    let lines = trace(
        r#"ticks = 2
        body = [{ name = "gate", sensor = true, shape.sphere = 5 }]
        character = [{ name = "hero" }]
        event = [{ tick = 1, character = "hero", destroy = true }]"#,
    );
    assert_eq!(lines[1]["sensors"], json!([{"sensor": "gate", "visitor": "hero", "event": "exit"}]));
}
