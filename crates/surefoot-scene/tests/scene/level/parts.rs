//! A level's parts, and choosing among them.

use std::sync::Arc;

use serde_json::json;
use surefoot_collision::{Shape, ShapeKind};
use surefoot_math::{Aabb, Vec3};
use surefoot_scene::{LevelPart, Runner, Scene, Selection, UpAxis};

use super::*;

/// An OBJ with a tetrahedron of 1 m for each name, 2 m apart. Its last face is of the material `leaf`.
fn props(names: &[&str]) -> String {
    let prop = |(x, name)| {
        let vertices = format!("v {x} 0 0\nv {} 0 0\nv {x} 1 0\nv {x} 0 1", x + 1);
        format!(
            "o {name}\n{vertices}\ng inner\nusemtl bark\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nusemtl leaf\nf -3 -2 -1\n"
        )
    };
    (0..).step_by(2).zip(names).map(prop).collect()
}

fn names(level: &Level) -> Vec<&str> {
    level.parts().iter().map(LevelPart::name).collect()
}

#[test]
fn an_obj_has_its_objects_or_else_its_groups() {
    assert_eq!(names(&read(props(&["Box #1", "Tree", "Box #1"]))), ["Box #1", "Tree"]);
    let grouped = read(format!("g default\n{CORNERS}g left\nf 1 2 3\ng right\nf 1 3 4\ng left\nf 2 3 4\n"));
    assert_eq!((names(&grouped), grouped.parts()[0].triangle_count()), (vec!["left", "right"], 2));
    assert_eq!(names(&read(FLOOR)), [""]);
}

#[test]
fn each_part_at_its_pose_is_where_the_whole_level_has_it() {
    let turn = [0.1, 0.5, -0.3, 0.8];
    let nodes = json!([
        {"name": "turned", "mesh": 0, "translation": [1, 2, 3], "rotation": turn},
        {"name": "mirrored", "mesh": 0, "rotation": turn, "scale": [2, -3, 1]},
        {"name": "flattened", "mesh": 0, "scale": [2, 1, 0]},
        {"name": "sheared", "scale": [4, 1, 1], "children": [4]},
        {"mesh": 0, "rotation": turn},
    ]);
    let file = Gltf::new().with("/nodes", nodes).with("/scenes/0/nodes", [0, 1, 2, 3]).glb();
    let level = Level::from_bytes(&file, LevelOptions::default().with_scale(0.5).with_up(UpAxis::Z)).unwrap();
    assert_eq!(names(&level), ["turned", "mirrored", "flattened", "sheared"]);
    for (part, whole) in level.parts().iter().zip(level.vertices().chunks(4)) {
        let ShapeKind::Mesh(mesh) = part.shape().unwrap().kind().clone() else { panic!() };
        let placed = (0..2).flat_map(|triangle| mesh.corners(triangle).unwrap()).map(|it| part.pose() * it);
        let (own, whole) = (Aabb::of_points(placed), Aabb::of_points(whole.iter().copied().map(Vec3::from)));
        assert!(own.min.distance(whole.min) + own.max.distance(whole.max) < 1e-12, "{}", part.name());
    }
    let ShapeKind::Mesh(mirrored) = level.parts()[1].shape().unwrap().kind().clone() else { panic!() };
    assert!(mirrored.scale().abs().distance(Vec3::new(2.0, 1.0, 3.0)) < 1e-12, "it scales the shared mesh");
}

#[test]
fn instances_share_one_shape() {
    let nodes = json!([{"mesh": 0}, {"mesh": 0, "translation": [9, 0, 0], "rotation": [0, 0.6, 0, 0.8]}]);
    let level = read(Gltf::new().with("/nodes", nodes).with("/scenes/0/nodes", [0, 1]).glb());
    let shapes = [0, 1].map(|index| level.parts()[index].shape().unwrap());
    assert!(
        matches!((shapes[0].kind(), shapes[1].kind()), (ShapeKind::Mesh(a), ShapeKind::Mesh(b)) if Arc::ptr_eq(a, b))
    );
    assert_eq!(names(&level), ["node_0", "node_1"]);
}

#[test]
fn patterns_choose_by_part_and_by_material() {
    let text = props(&["Wall", "Tree.001", "Tree.002", "Sign[1]"]);
    let choose = |include, exclude| {
        Level::from_bytes(
            text.as_bytes(),
            LevelOptions::default().with_include(include).with_exclude(exclude),
        )
    };
    let summary =
        |level: Level| (names(&level).join(" "), level.triangles().len(), level.parts()[0].triangle_count());
    assert_eq!(
        summary(choose(&["Tree.00[2-9]", "Sign[1]"], &[]).unwrap()),
        ("Tree.002 Sign[1]".into(), 8, 4)
    );
    assert_eq!(summary(choose(&["Tree*"], &["le?f"]).unwrap()), ("Tree.001 Tree.002".into(), 6, 3));
    assert_eq!(choose(&["leaf"], &[]).unwrap().materials(), [1; 4]);
    assert_eq!(choose(&["Wall"], &[]).unwrap().bounds().1, [1.0; 3]);
    assert_refused(
        choose(&[], &["wall"]),
        Options,
        "exclude `wall` matches no part and no material; the nearest name is `Wall`",
    );
    assert_refused(choose(&["Wall"], &["*"]), Empty, "leave no triangles");
}

#[test]
fn a_pattern_on_a_node_takes_all_that_is_under_it() {
    let nodes = json!([{"name": "Foliage", "children": [1]}, {"children": [2]}, {"name": "Fern", "mesh": 0}, {"name": "Wall", "mesh": 0}]);
    let level = read(Gltf::new().with("/nodes", nodes).with("/scenes/0/nodes", [0, 3]).glb());
    assert_eq!(names(&level.select(&Selection::default().with_exclude(["Foliage"])).unwrap()), ["Wall"]);
}

#[test]
fn names_make_hulls_and_stand_ins_only_when_asked() {
    let all = [
        "Floor-col",
        "Rock-convcol.001",
        "Pit-ConvColOnly",
        "Crate",
        "UCX_Crate_01",
        "UCX_Crate_02",
        "Crate.001",
        "Lamp",
    ];
    let level = read(props(&all));
    assert!(names(&level) == all && !level.parts().iter().any(LevelPart::is_hull));

    let conventions = Selection::default().with_collision_names(true);
    let chosen = level.select(&conventions).unwrap();
    let of_kind = |hull| {
        Vec::from_iter(
            chosen.parts().iter().filter(|it| it.shape().unwrap().is_convex() == hull).map(LevelPart::name),
        )
    };
    assert_eq!(of_kind(true), ["Rock-convcol.001", "Pit-ConvColOnly", "UCX_Crate_01", "UCX_Crate_02"]);
    assert_eq!(of_kind(false), ["Floor-col", "Crate.001", "Lamp"]);
    assert_eq!(
        Vec::from_iter(chosen.shapes().unwrap().iter().map(Shape::is_convex)),
        [false, true, true, true, true]
    );
    assert_eq!(
        names(&level.select(&conventions.with_include(["Crate"])).unwrap()),
        ["UCX_Crate_01", "UCX_Crate_02"]
    );
}

#[test]
fn a_flat_part_stays_a_mesh() {
    let options = LevelOptions::default().with_collision_names(true);
    let level = Level::from_bytes(format!("o Rug-convcol\n{FLOOR}").as_bytes(), options).unwrap();
    assert_eq!((level.parts()[0].is_hull(), level.area()), (false, 2.0));
}

#[test]
fn a_scene_reads_a_file_once_and_makes_a_prop_of_a_part() {
    let (text, reads) = (props(&["Floor", "Grass", "Door-convcol"]), std::cell::Cell::new(0));
    let parse = |bodies: &str| {
        Scene::parse_with(bodies, "yard", |_, options| {
            reads.set(reads.get() + 1);
            Level::from_bytes(text.as_bytes(), options)
        })
    };
    let scene = parse(
        r#"body = [
            { shape = { file = "a.obj", exclude = ["Grass", "Door*"] } },
            { name = "door", type = "dynamic", shape = { file = "a.obj", include = "Door*", collision_names = true } },
        ]"#,
    );
    let runner = Runner::new(&scene.unwrap()).unwrap();
    let door = runner.world().body(runner.body("door").unwrap()).unwrap();
    assert!(door.center_of_mass().distance(Vec3::new(4.25, 0.25, 0.25)) < 1e-9 && reads.get() == 1);

    let error = parse("[[body]]\nshape = { file = 'a.obj', exclude = 'Gras' }").unwrap_err().to_string();
    assert!(
        error.starts_with("yard: line 2: a.obj: exclude `Gras`") && error.ends_with("`Grass`"),
        "{error}"
    );
}
