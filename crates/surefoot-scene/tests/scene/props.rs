//! Scaled and decomposed shapes.

use std::cell::Cell;

use surefoot_scene::{Level, Runner, Scene};

use crate::fixture::{assert_near, coordinate, trace, try_trace, yard};

/// An open box, 2 m square and 1 m high, of sheets without thickness.
const TRAY: &str = "mesh = { vertices = [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1], \
    [-1, 1, -1], [1, 1, -1], [1, 1, 1], [-1, 1, 1]], triangles = [[0, 1, 2], [0, 2, 3], [0, 1, 5], [0, 5, 4], \
    [1, 2, 6], [1, 6, 5], [2, 3, 7], [2, 7, 6], [3, 0, 4], [3, 4, 7]] }";

fn far_corners(obj: &str, shapes: &[&str]) -> (Vec<[f64; 3]>, u32) {
    let (text, opened) =
        (shapes.iter().map(|keys| format!("[[body]]\nshape = {{ file = 'a', {keys} }}\n")), Cell::new(0));
    let scene = Scene::parse_with(&text.collect::<String>(), "test.toml", |_, options| {
        opened.set(opened.get() + 1);
        Level::from_bytes(obj.as_bytes(), options)
    });
    let runner = Runner::new(&scene.unwrap()).unwrap();
    let corners = runner.world().colliders().iter().map(|(_, it)| it.shape().bounds().max.to_array());
    (corners.collect(), opened.get())
}

#[test]
fn a_file_is_read_once_for_all_its_scales_which_apply_after_up() {
    let shapes = ["up = 'z'", "up = 'z', scale = 2", "up = 'z', scale = [1, 10, -1]"];
    let wanted = vec![[1.0, 3.0, 0.0], [2.0, 6.0, 0.0], [1.0, 30.0, 2.0]];
    assert_eq!(far_corners("v 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 2 3\n", &shapes), (wanted, 1));
}

#[test]
fn a_file_in_units_past_the_limits_is_read_at_its_scale() {
    let (corners, _) = far_corners("v 1e12 0 0\nv 0 1e12 0\nv 0 0 1e12\nf 1 2 3\n", &["scale = 1e-12"]);
    assert_near(corners[0][0], 1.0, 1e-12);
}

#[test]
fn a_decomposed_tray_is_dynamic_and_holds_a_ball() {
    let shape = format!("shape = {{ {TRAY}, scale = [-1, 0.5, 1], decompose = {{ resolution = 32 }} }}");
    for shape in [shape.clone(), format!("[[body.collider]]\n{shape}")] {
        let tray = format!("[[body]]\nname = 'tray'\ntype = 'dynamic'\nposition = [-5, 0.2, 0]\n{shape}");
        let ball = "[[body]]\nname = 'ball'\ntype = 'dynamic'\nposition = [-5, 1, 0]\nvelocity = [1.5, 0, 0]";
        let end = trace(&yard(&format!("ticks = 120\n{tray}\n{ball}\nshape.sphere = 0.1"))).pop().unwrap();
        assert_near(coordinate(&end, "tray", 1), 0.0, 0.02);
        assert_near(coordinate(&end, "ball", 1), 0.15, 0.08);
        assert_near(coordinate(&end, "ball", 0), -5.0, 0.95);
    }
}

#[test]
fn a_refusal_names_the_key_and_its_range() {
    let body = |keys: &str| format!("[[body]]\nshape = {{ {TRAY}, {keys} }}");
    let several = format!("shape = {{ {TRAY}, decompose = true }}");
    let scenes = [
        (
            body("scale = [1, 0, 1]"),
            "scale is (1.0, 0.0, 1.0), but must be finite and not zero on every axis",
        ),
        (body("scale = 'big'"), "`scale` needs a finite number, or a list of 3"),
        (body("scale = 1e11"), "past the limit of 10000000000.0"),
        (body("decompose = 1"), "`decompose` needs true or false"),
        (body("decompose = { max_hulls = 2 }"), "max_hulls is 2.0, outside the limits of 4.0 to 256.0"),
        (format!("[[body]]\n[[body.collider]]\nkey = 1\n{several}"), "cannot share a `key`"),
        (
            format!(
                "[[body]]\n[[body.collider]]\nname = 'a'\nshape.sphere = 1\n[[event]]\ntick = 0\ncollider = 'a'\n{several}"
            ),
            "cannot change the shape of one",
        ),
    ];
    for (scene, wanted) in scenes {
        let error = try_trace(&scene).unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
}
