use serde_json::json;

use crate::fixture::{assert_near, coordinate, finish, runner, trace, yard};

#[test]
fn events_may_stand_in_any_order_of_ticks_and_keep_file_order_within_one() {
    let lines = trace(&yard(
        r#"ticks = 3
        dt = 0.5
        event = [
            { tick = 2, character = "hero", walk = [0, 0, 8] },
            { tick = 0, every = 2, character = "hero", walk = [0, 0, 2] },
            { tick = 0, character = "hero", walk = [0, 0, 4] },
        ]"#,
    ));
    for (line, z) in lines.iter().zip([2.0, 4.0, 5.0]) {
        assert_near(coordinate(line, "hero", 2), z, 1e-9);
    }
}

#[test]
fn the_order_of_an_events_keys_makes_no_difference() {
    let run = |keys| trace(&yard(&format!("ticks = 2\nevent = [{{ tick = 0, body = 'crate', {keys} }}]")));
    let lines = run("impulse = [10, 0, 0], velocity = [0, 5, 0]");
    assert_eq!(lines, run("velocity = [0, 5, 0], impulse = [10, 0, 0]"));
    assert_near(lines[0]["bodies"]["crate"]["velocity"][0].as_f64().unwrap(), 1.0, 1e-9);
}

#[test]
fn a_repeating_event_stops_after_until() {
    let event = "{ tick = 1, every = 3, until = 7, character = 'hero', move = [0, 0, 1] }";
    let lines = trace(&yard(&format!("ticks = 12\nevent = [{event}]")));
    let z: Vec<_> = lines.iter().map(|line| coordinate(line, "hero", 2).round() as i32).collect();
    assert_eq!(z, [0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3]);
}

#[test]
fn an_exact_move_has_no_gravity_and_a_launch_sets_the_vertical_speed() {
    let lines = trace(
        r#"ticks = 3
        dt = 0.5
        gravity = [0, -2, 0]
        character = [{ name = "hero" }]
        event = [{ tick = 0, character = "hero", move = [1, 0, 0] }, { tick = 1, character = "hero", launch = 5 }]"#,
    );
    let heights: Vec<_> = lines.iter().map(|line| coordinate(line, "hero", 1)).collect();
    assert_eq!(heights, [0.0, 2.0, 3.5]);
}

#[test]
fn an_event_on_a_destroyed_object_is_refused_as_stale_and_is_no_misuse() {
    let mut runner = runner(&yard(
        r#"ticks = 3
        joint = [{ name = "pin", type = "ball", body = "crate", anchor = [5, 1, 0] }]
        event = [
            { tick = 1, body = "crate", destroy = true },
            { tick = 2, body = "crate", impulse = [1, 0, 0] },
            { tick = 2, joint = "pin", destroy = true },
        ]"#,
    ));
    let last: serde_json::Value = serde_json::from_str(&finish(&mut runner).unwrap()[2]).unwrap();
    assert_eq!(
        last["refused"],
        json!([{"body": "crate", "error": "stale"}, {"joint": "pin", "error": "stale"}])
    );
    assert_eq!(last["bodies"], json!({}));
    assert_eq!((runner.world().misuse_count(), runner.body("crate"), runner.joint("pin")), (0, None, None));
}

#[test]
fn a_late_object_is_there_from_its_tick_on_and_its_joint_comes_with_it() {
    let lines = trace(
        r#"ticks = 30
        body = [{ name = "lamp", type = "dynamic", appears = 2, shape.sphere = 0.5 }]
        joint = [{ type = "fixed", body = "lamp", anchor = [0, 0, 0] }]"#,
    );
    assert_eq!(lines.iter().position(|line| line["bodies"].get("lamp").is_some()), Some(2));
    assert_near(coordinate(&lines[29], "lamp", 1), 0.0, 0.01);
}

#[test]
fn a_constraint_for_each_step_pulls_until_it_is_destroyed() {
    let lines = trace(
        r#"ticks = 60
        gravity = [0, 0, 0]
        body = [{ name = "cart", type = "dynamic", mass = 2, shape.sphere = 0.5 }]
        constraint = [{ name = "tow", each_step = true, body = "cart", axis = [1, 0, 0], target_velocity = 9, max_force = 4 }]
        event = [{ tick = 30, constraint = "tow", destroy = true }]"#,
    );
    assert_near(lines[59]["bodies"]["cart"]["velocity"][0].as_f64().unwrap(), 1.0, 1e-4);
}

#[test]
fn a_collider_takes_its_bodys_surface_unless_it_has_its_own() {
    let mut runner = runner(
        r#"ticks = 1
        event = [{ tick = 0, collider = "b", surface = { restitution = 0.5 } }]
        [[body]]
        friction = 0.2
        layers = 6
        collider = [{ name = "a", shape.sphere = 1 }, { name = "b", friction = 0.9, shape.sphere = 1 }]"#,
    );
    runner.tick().unwrap();
    let surface = |name| {
        let def = runner.world().collider(runner.collider(name).unwrap()).unwrap().def();
        (def.material.friction, def.material.restitution, def.layers)
    };
    assert_eq!([surface("a"), surface("b")], [(0.2, 0.0, 6), (0.9, 0.5, 6)]);
}

#[test]
fn a_change_of_settings_keeps_those_that_it_leaves_out() {
    let mut runner = runner(
        r#"character = [{ name = "hero", skin = 0.05 }]
        event = [{ tick = 0, character = "hero", settings = { step_height = 0.5 } }]"#,
    );
    runner.tick().unwrap();
    let settings = *runner.world().characters().next().unwrap().1.settings();
    assert_eq!((settings.skin, settings.step_height), (0.05, 0.5));
}

#[test]
fn a_move_passes_through_what_its_options_ignore() {
    let end = |options| {
        let event = format!("{{ tick = 0, character = 'hero', move = [8, 0, 0], options = {options} }}");
        coordinate(&trace(&yard(&format!("ticks = 1\nevent = [{event}]")))[0], "hero", 0)
    };
    assert_near(end("{}"), 4.08, 1e-3);
    assert_near(end("{ ignore = ['crate'] }"), 8.0, 1e-9);
}

#[test]
fn a_disabled_character_waits_without_refusals() {
    let lines = trace(
        r#"ticks = 5
        character = [{ name = "a" }, { name = "b", type = "motor" }, { name = "c", type = "floating" }]
        event = [
            { tick = 0, character = "a", enabled = false },
            { tick = 0, character = "b", enabled = false },
            { tick = 0, character = "c", enabled = false },
        ]"#,
    );
    assert!(lines.iter().all(|line| line.get("refused").is_none()));
    assert_eq!(["a", "b", "c"].map(|name| coordinate(&lines[4], name, 1)), [0.0; 3]);
}

#[test]
fn a_general_joint_holds_its_locks_and_takes_a_drive_on_a_free_axis() {
    let lines = trace(
        r#"ticks = 60
        body = [{ name = "car", type = "dynamic", position = [0, 5, 0], shape.sphere = 0.5 }]
        joint = [{ name = "rail", type = "general", body = "car", locks = ["y", "rotation"], frames.other.position = [0, 5, 0] }]
        event = [{ tick = 0, joint = "rail", axis_drive = { axis = "z", motor = { target_velocity = 2, max_force = 1e6 } } }]"#,
    );
    let car = &lines[59]["bodies"]["car"];
    assert_near(car["position"][1].as_f64().unwrap(), 5.0, 1e-3);
    assert_near(car["velocity"][2].as_f64().unwrap(), 2.0, 1e-6);
}
