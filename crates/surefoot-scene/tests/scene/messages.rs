//! What a wrong scene is told.

use insta::assert_snapshot;

use crate::fixture::{YARD, try_trace};

/// Each scene, with the error under the line that it names.
fn errors(scenes: &[impl AsRef<str>]) -> String {
    let explain = |text: &str| {
        let error = try_trace(text).expect_err(text);
        let line = text.lines().nth(error.line().unwrap() - 1).unwrap();
        format!("{}\n    {error}\n", line.trim())
    };
    scenes.iter().map(|text| explain(text.as_ref())).collect()
}

fn events(events: &[&str]) -> String {
    let scene = |keys: &&str| format!("{YARD}\n[[event]]\n{}", keys.replace("; ", "\n"));
    errors(&events.iter().map(scene).collect::<Vec<_>>())
}

#[test]
fn misspelt_keys() {
    assert_snapshot!(errors(&[
        "tick = 5",
        "[[bodies]]\nname = 'a'\n[[event]]\ntick = 0\nbody = 'a'\ndestroy = true",
        "[body]\nshape.sphere = 1",
        "[[body]]\nshape.sphere = 1\nfricton = 0.2",
        "[[body]]\nname = 'a'\nshpae.sphere = 1",
        "[[body]]\nshape = { spher = 1 }",
        "[[body]]\nshape = { capsule = { radius = 1, half_heigth = 1 } }",
        "[[body]]\nshape = { sphere = 1, scale = 2 }",
        "[[character]]\nStep_Height = 1",
        "[[character]]\ntype = 'motor'\nmax_slope_angle = 1",
        "[[event]]\ntick = 0\ncharcter = 'a'\nwalk = [1, 0, 0]",
        "\"a\\nb\" = 1",
    ]));
}

#[test]
fn values_of_the_wrong_form() {
    assert_snapshot!(errors(&[
        "ticks = 1\nticks = 2",
        "# Nothing else.",
        "dt = 1/60",
        "dt = '0.1'",
        "dt = nan",
        "ticks = -1",
        "ticks = 1.5",
        "ticks = 100_000_001",
        "gravity = [0, -9.81]",
        "[[body]]\nname = 'a'",
        "[[body]]\ntype = 'Dynamic'\nshape.sphere = 1",
        "[[body]]\nshape = { sphere = 1, box = [1, 1, 1] }",
        "[[body]]\nshape.heightfield = { cell = 1, heights = [\n[0, 0],\n[0],\n] }",
        "[[body]]\nshape = { file = 'town.glb' }",
        "[[body]]\nname = 'a'\nshape.sphere = 1\n[[character]]\nname = 'a'",
    ]));
}

#[test]
fn values_that_the_world_refuses() {
    assert_snapshot!(errors(&[
        "ticks = 1\ndt = 0",
        "ticks = 1\nsubsteps = 65",
        "[[body]]\nshape.sphere = -1",
        "[[body]]\nshape.sphere = 1\nfriction = -1",
        "[[body]]\nshape.sphere = 1\nrotation = [0, 0, 0, 0]",
        "[[body]]\nshape.sphere = 1\ntype = 'dynamic'\nmass = 0",
        "[[body]]\nshape.mesh = { vertices = [[0, 0, 0]], triangles = [[0, 1, 2]] }",
        "[[body]]\ntype = 'dynamic'\nshape.voxels = { size = 1 }",
        "[[body]]\nshape.sphere = 1\nkey = 4\n[[character]]\nappears = 9\nkey = 4",
        "[[character]]\nradius = 0.3\nskin = 0",
        "[[character]]\ntype = 'motor'\nspeed = -1",
        "[[character]]\ntype = 'floating'\njump_cut = 2",
        "[[character]]\nname = 'a'\n[[joint]]\nbody = 'a'\ntype = 'ball'\nanchor = [0, 0, 0]\nlimits = [2, 1]",
        "[[character]]\nname = 'a'\n[[constraint]]\nbody = 'a'\nother = 'a'\naxis = [1, 0, 0]",
    ]));
}

#[test]
fn wrong_events() {
    assert_snapshot!(events(&[
        "character = 'hero'; walk = [1, 0, 0]",
        "tick = 0; character = 'hero'",
        "tick = 0; walk = [1, 0, 0]",
        "tick = 0; character = 'hreo'; walk = [1, 0, 0]",
        "tick = 0; body = 'hero'; destroy = true",
        "tick = 0; character = 'hero'; body = 'crate'; destroy = true",
        "tick = 0; character = 'hero'; jump = true",
        "tick = 0; body = 'floor'; impulse = [1, 0, 0]",
        "tick = 0; body = 'crate'; gravity = [1, 0, 0]",
        "tick = 0; every = 0; body = 'crate'; sleep = true",
        "tick = 0; until = 5; body = 'crate'; sleep = true",
        "tick = 1; character = 'late'; destroy = true; [[character]]; name = 'late'; appears = 2",
        "tick = 3; body = 'crate'; velocity = [1e9, 0, 0]",
        "tick = 3; body = 'crate'; voxel = { cell = [0, 0, 0] }",
        "tick = 3; character = 'hero'; stance = { half_height = 11 }",
        "tick = 3; character = 'hero'; move = [0, 1e17, 0]",
    ]));
}
