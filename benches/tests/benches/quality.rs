use surefoot::{Pose, Vec3};
use surefoot_benches::{Description, Quality, Scene, Size};

fn start(description: &Description) -> Vec<Pose> {
    description.dynamic_bodies().map(|body| body.pose).collect()
}

fn lowered(mut poses: Vec<Pose>, body: usize, by: f64) -> Vec<Pose> {
    poses[body].position -= Vec3::Y * by;
    poses
}

#[test]
fn every_scene_starts_with_its_bodies_apart_and_its_joints_closed() {
    for scene in Scene::ALL {
        let description = scene.describe(Size::uniform(0.1));
        if let Some(quality) = Quality::of(&description, &[start(&description)]) {
            assert!(quality.overlap.worst < 1e-9, "{scene:?}: {quality:?}");
            assert!(quality.joint_gap.is_none_or(|gap| gap.worst < 1e-9), "{scene:?}: {quality:?}");
        }
    }
}

#[test]
fn the_overlap_is_how_far_a_box_is_in_the_floor() {
    let pile = Scene::Pile.describe(Size::uniform(0.05));
    let samples = [0.01, 0.04, 0.02].map(|depth| lowered(start(&pile), 0, depth));
    let overlap = Quality::of(&pile, &samples).unwrap().overlap;
    assert!((overlap.end - 0.02).abs() < 1e-6 && (overlap.worst - 0.04).abs() < 1e-6, "{overlap:?}");
}

#[test]
fn a_mesh_counts_towards_the_overlap() {
    let crates = Scene::Crates.describe(Size::uniform(0.01));
    let overlap = Quality::of(&crates, &[lowered(start(&crates), 0, 0.6)]).unwrap().overlap;
    // It began 0.5 m above the ground under its middle, and the slope adds to the rest.
    assert!((0.08..0.4).contains(&overlap.end), "{overlap:?}");
}

#[test]
fn the_joint_gap_is_how_far_a_sphere_is_out_of_the_net() {
    let net = Scene::Net.describe(Size::uniform(0.01));
    let gap = Quality::of(&net, &[lowered(start(&net), 5, 0.03)]).unwrap().joint_gap.unwrap();
    assert!((gap.end - 0.03).abs() < 1e-9, "{gap:?}");
}
