//! Skins and morph targets, at rest.

use serde_json::json;

use super::*;

fn shifted(x: f32) -> [f32; 16] {
    [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, 0., 0., 1.]
}

/// The left corners are bound to one joint, and the right ones half to each of two, the second through a second set.
fn skinned() -> Gltf {
    let mut gltf = Gltf::new();
    let binds = gltf.accessor("MAT4", 5126, 2, &floats([shifted(0.0), shifted(-2.0)].as_flattened()));
    let [first, second] =
        [0, 1].map(|joint| gltf.accessor("VEC4", 5121, 4, [[joint, 0, 0, 0]; 4].as_flattened()));
    let [own, shared] = [[200, 100, 100, 200], [0, 100, 100, 0]]
        .map(|weights| gltf.accessor("VEC4", 5121, 4, weights.map(|it| [it, 0, 0, 0]).as_flattened()));
    let nodes = json!([
        {"mesh": 0, "skin": 0, "translation": [50, 0, 0]},
        {"translation": [0, 0, 1], "children": [2]},
        {"translation": [2, 0, 6]},
    ]);
    let attributes =
        json!({"POSITION": 0, "JOINTS_0": first, "WEIGHTS_0": own, "JOINTS_1": second, "WEIGHTS_1": shared});
    let skins = json!([{"joints": [1, 2], "inverseBindMatrices": binds}]);
    gltf.with("/nodes", nodes).with("/skins", skins).with_primitive("attributes", attributes)
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let level = read(skinned().glb());
    assert_eq!(level.vertices(), [[0., 0., 1.], [2., 0., 4.], [2., 1., 4.], [0., 1., 1.]]);
    assert_eq!(level.parts()[0].pose(), surefoot_math::Pose::IDENTITY);
}

#[test]
fn a_broken_skin_is_named() {
    assert_refused(try_read(skinned().with("/skins/0/joints", [1]).glb()), Malformed, "joint 1 is used");
    assert_refused(
        try_read(skinned().with("/skins/0/joints", [1, 2, 2]).glb()),
        Malformed,
        "fewer inverse bind",
    );
    assert_refused(try_read(skinned().with("/nodes/2/children", [1]).glb()), Malformed, "cycle");
}

#[test]
fn morph_targets_take_the_weights_of_the_node_or_else_of_the_mesh() {
    let mut gltf = Gltf::new();
    let raise = gltf.accessor("VEC3", 5126, 4, &floats([[0., 0., 8.]; 4].as_flattened()));
    let gltf = gltf.with_primitive("targets", json!([{"NORMAL": 0}, {"POSITION": raise}]));
    assert_eq!(read(gltf.glb()).bounds().1[2], 0.0);

    let nodes = json!([{"mesh": 0}, {"mesh": 0, "weights": [0, -1]}, {"mesh": 0}]);
    let gltf =
        gltf.with("/meshes/0/weights", [1.0, 0.25]).with("/nodes", nodes).with("/scenes/0/nodes", [0, 1, 2]);
    assert_eq!(
        Vec::from_iter(read(gltf.glb()).vertices().iter().step_by(4).map(|it| it[2])),
        [2.0, -8.0, 2.0]
    );
}
