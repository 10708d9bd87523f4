use surefoot_benches::settings::{RADIUS, SKIN};
use surefoot_benches::{Block, Description, Scene, Size};

/// Triangles, static boxes, dynamic bodies and characters.
fn counts(scene: Scene, size: Size) -> [usize; 4] {
    let description = scene.describe(size);
    let (fixed, dynamic) = (description.static_bodies().count(), description.dynamic_bodies().count());
    let Description { mesh, characters, .. } = description;
    [mesh.map_or(0, |mesh| mesh.triangles.len()), fixed, dynamic, characters.len()]
}

#[test]
fn the_standard_scenes_hold_what_is_documented() {
    let of = |scene| counts(scene, Size::STANDARD);
    assert_eq!(of(Scene::Terrain), [131_072, 0, 0, 1000]);
    assert_eq!(of(Scene::Blocks), [0, 2001, 0, 1000]);
    assert_eq!(of(Scene::Crowd), [0, 2001, 0, 10_000]);
    assert_eq!(of(Scene::Match), [131_072, 0, 200, 16]);
    assert_eq!(of(Scene::Rewind), of(Scene::Match));
    assert_eq!(of(Scene::Pile), [0, 1, 1000, 0]);
    assert_eq!(of(Scene::Dense), [320_000, 0, 0, 200]);
    assert!(matches!(of(Scene::Rooms), [9000..11_000, 0, 0, 200]), "{:?}", of(Scene::Rooms));
    assert_eq!(of(Scene::Hulls), [0, 5, 512, 0]);
    assert_eq!(of(Scene::Barrels), of(Scene::Hulls));
    assert_eq!(of(Scene::Crates), [131_072, 0, 1024, 0]);
    assert_eq!(of(Scene::Rubble)[1..], [0, 256, 0]);
    assert_eq!(of(Scene::Net), [0, 1, 1600, 0]);
    assert_eq!(of(Scene::Ragdolls), [131_072, 0, 64 * 11, 0]);
}

#[test]
fn the_building_is_peopled_on_every_storey_and_shows_no_ray_a_back_face() {
    let starts = Scene::Rooms.describe(Size::STANDARD).characters;
    let on_storey = |storey| starts.iter().filter(|start| (start[1] / 3.0) as u32 == storey).count();
    assert!((0..3).all(|storey| on_storey(storey) > 40) && on_storey(3) == 0);
    let rays = Scene::Rays.describe(Size { characters: 0.1, ..Size::STANDARD }).rays;
    assert_eq!(rays.iter().filter(|ray| ray.meets_back_face).count(), 0);
}

#[test]
fn each_factor_scales_its_own_count() {
    let one = Size::STANDARD;
    assert_eq!(counts(Scene::Crowd, Size { characters: 10.0, ..one }), [0, 2001, 0, 100_000]);
    assert_eq!(counts(Scene::Terrain, Size { triangles: 4.0, ..one }), [4 * 131_072, 0, 0, 1000]);
    assert_eq!(counts(Scene::Match, Size { bodies: 10.0, ..one }), [131_072, 0, 2000, 16]);
    assert_eq!(counts(Scene::Pile, Size { bodies: 4.0, ..one }), [0, 1, 4000, 0]);
}

#[test]
fn a_scene_is_the_same_every_time() {
    for scene in Scene::ALL {
        assert!(scene.describe(Size::uniform(0.1)) == scene.describe(Size::uniform(0.1)), "{scene:?}");
    }
}

#[test]
fn characters_start_clear_of_boxes_and_of_those_that_block_them() {
    for scene in [Scene::Blocks, Scene::Crowd, Scene::Match] {
        let description = scene.describe(Size::uniform(0.2));
        let is_floor = |block: &&Block| block.half_extents[0] > description.border;
        for (index, &[x, _, z]) in description.characters.iter().enumerate() {
            assert!(x.abs() <= description.border && z.abs() <= description.border);
            for block in description.blocks.iter().filter(|block| !is_floor(block)) {
                assert!(block.distance_from_above(x, z) > RADIUS + SKIN, "{scene:?} {index}");
            }
            let is_clear = |other: &[f64; 3]| libm::hypot(other[0] - x, other[2] - z) > 2.0 * RADIUS + SKIN;
            assert!(!description.characters_block || description.characters[..index].iter().all(is_clear));
        }
    }
}

#[test]
fn a_positive_yaw_turns_x_towards_minus_z() {
    let yaw = std::f64::consts::FRAC_PI_4;
    let plank = Block { half_extents: [2.0, 0.1, 0.1], position: [0.0; 3], yaw, dynamic: false };
    assert_eq!(plank.distance_from_above(1.0, -1.0), 0.0);
    assert!(plank.distance_from_above(1.0, 1.0) > 1.0);
}
