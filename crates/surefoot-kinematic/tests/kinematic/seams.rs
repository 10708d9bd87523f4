//! Joins between triangles, cells, voxels and bodies are never felt.

use super::fixture::*;

#[track_caller]
fn assert_glides(yard: &Yard, start: [f64; 3], walk: [f64; 3], made: [f64; 3]) {
    let track = yard.hero(start).walk(walk, 120);
    track
        .always_grounded()
        .always(|tick| tick.made.distance(Vec3::from(made) * DT) < 1e-8 && tick.normal.y > 1.0 - 1e-9);
}

#[test]
fn a_tiled_floor_and_a_panelled_wall() {
    for (mut yard, form) in each(yards(), FORMS) {
        for x in (-1..12).map(f64::from) {
            yard.add(block([x, -1.0, -0.5], [x + 1.0, 0.0, 0.4], form));
            yard.add(block([x, -1.0, 0.4], [x + 1.0, 0.0, 2.0], form));
            yard.add(block([x, 0.0, -0.2], [x + 1.0, 3.0, 0.0], form));
        }
        assert_glides(&yard, [0.0, REST, REACH], [3.0, 0.0, -1.0], [3.0, 0.0, 0.0]);
    }
}

#[test]
fn a_finely_cut_floor() {
    for (yard, walk) in each(yards(), [[4.0, 0.0, 0.0], [3.0, 0.0, 3.0], [0.3, 0.0, 0.11]]) {
        assert_glides(
            &yard.with(grid([-1.0, 0.0, -1.0], [0.1, 0.0, 0.0], [0.0, 0.0, 0.1], 100, 100)),
            [0.0, REST, 0.0],
            walk,
            walk,
        );
    }
}

#[test]
fn a_flat_height_field() {
    for yard in yards() {
        let yard = yard.with(Shape::height_field(0.5, 24, [0.0; 24 * 24]).unwrap());
        assert_glides(&yard, [1.0, REST, 1.0], [4.0, 0.0, 1.5], [4.0, 0.0, 1.5]);
    }
}

#[test]
fn voxels_and_the_borders_of_their_chunks() {
    let mut voxels = VoxelGrid::new(0.25).unwrap();
    voxels.edit(&VoxelEdit::Box([-20, -2, -20], [40, -1, 20], Voxel::Solid(0))).unwrap();
    voxels.edit(&VoxelEdit::Box([-20, 0, -2], [40, 20, -1], Voxel::Solid(0))).unwrap();
    for yard in yards() {
        assert_glides(
            &yard.with(Shape::voxels(voxels.clone())),
            [-2.0, REST, REACH],
            [4.0, 0.0, -1.0],
            [4.0, 0.0, 0.0],
        );
    }
}

#[test]
fn a_jump_along_a_mesh_wall() {
    for yard in floors() {
        let yard = yard.with(grid([1.0, 0.0, -2.0], [0.0, 0.5, 0.0], [0.0, 0.0, 0.5], 10, 12));
        let track = yard.hero([1.0 - REACH, REST, 0.0]).launch().walk([2.0, 0.0, 1.0], 50);
        track.always(|tick| !tick.grounded && near(tick.made.z, DT));
        assert_near(track.top(), REST + APEX);
    }
}

#[test]
fn either_winding_is_solid() {
    for (yard, triangle) in each(yards(), [[0, 1, 2], [2, 1, 0]]) {
        let mesh = Shape::mesh([[-5.0, 0.0, -5.0], [5.0, 0.0, -5.0], [0.0, 0.0, 5.0]], [triangle, [0, 0, 1]])
            .unwrap();
        assert_at(yard.with(mesh).hero([0.3, 3.0, 0.2]).walk([0.0; 3], 90).end(), [0.3, REST, 0.2]);
    }
}

#[test]
fn a_panelled_passage_too_narrow_for_the_skin() {
    for (mut yard, form) in each(floors(), FORMS) {
        for (x, z) in each((-1..9).map(f64::from), [-0.61, 0.41]) {
            yard.add(block([x, 0.0, z], [x + 1.0, 3.0, z + 0.2], form));
        }
        let track = yard.hero([0.0, REST, 0.0]).walk([3.0, 0.0, 0.0], 120);
        track.always_grounded().always(|tick| near(tick.made.x, 3.0 * DT) && !tick.report.crushed);
    }
}
