use std::collections::BTreeMap;

use proptest::prelude::*;
use surefoot_collision::{CHUNK_SIZE, Colliders, Owner, Part, Shape, Voxel, VoxelChunk, VoxelEdit};
use surefoot_core::{ErrorKind, diff, hash, limits};
use surefoot_math::{Pose, Vec3};

use crate::fixture::*;

fn cells(min: [i32; 3], max: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (min[0]..=max[0])
        .flat_map(move |i| (min[1]..=max[1]).flat_map(move |j| (min[2]..=max[2]).map(move |k| [i, j, k])))
}

fn edit() -> impl Strategy<Value = VoxelEdit> {
    let cell = || prop::array::uniform3(-18..4);
    let voxel = || prop_oneof![Just(Voxel::Empty), (0..3_u16).prop_map(Voxel::Solid)];
    let sparse = |voxel| {
        VoxelChunk::from_fn(|[i, j, k]| if (i + 3 * j + 5 * k) % 61 == 0 { voxel } else { Voxel::Empty })
    };
    prop_oneof![
        (cell(), voxel()).prop_map(|(cell, voxel)| VoxelEdit::Cell(cell, voxel)),
        (cell(), 0..5, voxel()).prop_map(|(min, size, voxel)| VoxelEdit::Box(
            min,
            min.map(|i| i + size),
            voxel
        )),
        (prop::array::uniform3(-1..1), voxel())
            .prop_map(move |(place, voxel)| VoxelEdit::Chunk(place, sparse(voxel))),
    ]
}

/// The solid cells that the edits leave.
fn model(edits: &[VoxelEdit]) -> BTreeMap<[i32; 3], u16> {
    let mut model = BTreeMap::new();
    let mut set = |cell, voxel| match voxel {
        Voxel::Solid(material) => _ = model.insert(cell, material),
        _ => _ = model.remove(&cell),
    };
    for edit in edits {
        match edit {
            &VoxelEdit::Cell(cell, voxel) => set(cell, voxel),
            &VoxelEdit::Box(min, max, voxel) => cells(min, max).for_each(|cell| set(cell, voxel)),
            VoxelEdit::Chunk(place, chunk) => cells([0; 3], [CHUNK_SIZE - 1; 3]).for_each(|cell| {
                set([0, 1, 2].map(|axis| place[axis] * CHUNK_SIZE + cell[axis]), chunk.get(cell))
            }),
            other => panic!("{other:?} has no model"),
        }
    }
    model
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn queries_find_just_the_cells_that_edits_leave(edits in prop::collection::vec(edit(), 0..10), pose in pose(5.0)) {
        let mut level = Colliders::default();
        let id = level.insert(Owner::default().with_pose(pose), Shape::voxels(grid_of([]))).unwrap();
        let (before, hash_before) = (level.clone(), hash(&level));
        edits.iter().for_each(|edit| _ = level.edit_voxels(id, edit).unwrap());

        let everywhere = Shape::sphere(99.0).unwrap();
        let found = |level: &Colliders| {
            let overlaps = level.overlap_shape(&everywhere, Pose::IDENTITY, all()).unwrap();
            Vec::from_iter(overlaps.iter().map(|overlap| (overlap.part, overlap.material)))
        };
        let expected = Vec::from_iter(model(&edits).into_iter().map(|(cell, material)| (Part::Voxel(cell), material)));
        prop_assert_eq!(&found(&level), &expected);
        prop_assert_eq!(&found(&reloaded(&level)), &expected);
        prop_assert_eq!((found(&before), hash(&before)), (vec![], hash_before));

        for &cell in model(&edits).keys().step_by(20) {
            let center = pose * (Vec3::from(cell.map(f64::from)) + Vec3::splat(0.5));
            let hits = level.cast_ray_all(center + Vec3::new(41.0, 29.0, 17.0), [-41.0, -29.0, -17.0], all()).unwrap();
            prop_assert_eq!(hits.last().map(|hit| hit.part), Some(Part::Voxel(cell)));
        }
    }

    #[test]
    fn a_grid_is_its_content_whatever_edits_made_it(edits in prop::collection::vec(edit(), 0..6)) {
        let one_by_one = model(&edits).into_iter().rev().map(|(cell, material)| VoxelEdit::Cell(cell, Voxel::Solid(material)));
        let [a, b] = [grid_of(one_by_one), grid_of(edits)].map(Shape::voxels);
        prop_assert_eq!((hash(&a), a.bounds(), diff(&a, &b)), (hash(&b), b.bounds(), vec![]));
    }
}

#[test]
fn a_difference_names_the_cell() {
    let [a, b] = [1, 2].map(|material| grid_of([VoxelEdit::Cell([-1, 0, 17], Voxel::Solid(material))]));
    assert_ne!(hash(&a), hash(&b));
    assert!(diff(&a, &b)[0].field.starts_with("chunk[-1, 0, 1][15, 0, 1]"));
}

#[test]
fn the_furthest_cells_are_saved_and_found() {
    let ends = [-limits::MAX_VOXEL_COORDINATE, limits::MAX_VOXEL_COORDINATE];
    let grid = reloaded(&grid_of(ends.map(|end| VoxelEdit::Cell([end; 3], Voxel::Solid(1)))));
    let level = level(Pose::IDENTITY, [Shape::voxels(grid)]);
    for end in ends {
        let hit = level.cast_ray(Vec3::ZERO, Vec3::splat(2.0 * f64::from(end)), all()).unwrap();
        assert_eq!(hit.unwrap().part, Part::Voxel([end; 3]));
    }
}

#[test]
fn a_refused_edit_changes_nothing() {
    let solid = Voxel::Solid(0);
    let mut grid = grid_of([VoxelEdit::Box([-20; 3], [20; 3], solid)]);
    let before = hash(&grid);
    for (edit, kind) in [
        (VoxelEdit::Cell([0, i32::MIN, 0], solid), ErrorKind::Limit),
        (VoxelEdit::Cell([limits::MAX_VOXEL_COORDINATE + 1; 3], solid), ErrorKind::Limit),
        (VoxelEdit::Box([1; 3], [0; 3], solid), ErrorKind::Invalid),
        (VoxelEdit::Box([-9999; 3], [9999; 3], solid), ErrorKind::Limit),
        (VoxelEdit::Chunk([i32::MAX; 3], VoxelChunk::default()), ErrorKind::Limit),
    ] {
        assert_eq!((grid.edit(&edit).unwrap_err().kind(), hash(&grid)), (kind, before));
    }
}
