use std::collections::BTreeMap;

use proptest::prelude::*;
use surefoot_collision::{CHUNK_SIZE, Colliders, Owner, Part, Shape, Voxel, VoxelChunk, VoxelEdit};
use surefoot_core::{ContentHash, ErrorKind, State, Writer, diff, hash, limits};
use surefoot_math::{Aabb, Pose, Vec3};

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
    fn the_bounds_hold_just_the_chunks_that_are_left(
        changes in prop::collection::vec((prop::array::uniform3(-3..3), 0..CHUNK_SIZE, any::<bool>()), 1..60),
        spread in prop_oneof![Just(1), Just(37), Just(300_000)],
    ) {
        let cell = |chunk: [i32; 3], offset: i32| chunk.map(|index| index * spread * CHUNK_SIZE + offset);
        let fills = changes.iter().map(|&(chunk, offset, _)| VoxelEdit::Cell(cell(chunk, offset), Voxel::Solid(0)));
        let clears = changes.iter().filter(|change| change.2).map(|&(chunk, offset, _)| VoxelEdit::Cell(cell(chunk, offset), Voxel::Empty));
        let edits = Vec::from_iter(fills.chain(clears));
        let left = Vec::from_iter(model(&edits).into_keys());
        let shape = Shape::voxels(grid_of(edits));

        let corner = |cell: [i32; 3], by: i32| Vec3::from(cell.map(|index| f64::from((index.div_euclid(CHUNK_SIZE) + by) * CHUNK_SIZE)));
        let corners = left.iter().flat_map(|&cell| [corner(cell, 0), corner(cell, 1)]);
        prop_assert_eq!(shape.bounds(), if left.is_empty() { Aabb::default() } else { Aabb::of_points(corners) });
        let mut found = Vec::new();
        let _ = shape.for_each_part(&shape.bounds(), |part, _, _| {
            found.push(part);
            std::ops::ControlFlow::Continue(())
        });
        found.sort();
        prop_assert_eq!(found, Vec::from_iter(left.into_iter().map(Part::Voxel)));
    }

    #[test]
    fn a_chunk_is_stored_as_a_bit_and_a_material_for_every_cell(
        changes in prop::collection::vec(([0..16, 0..3, 13..16], prop::option::of(0..3_u16)), 0..200),
    ) {
        let (mut chunk, mut solid, mut materials) = (VoxelChunk::default(), [0_u8; 512], [0_u16; 4096]);
        for (cell @ [i, j, k], material) in changes {
            chunk.set(cell, material.map_or(Voxel::Empty, Voxel::Solid)).unwrap();
            let place = (i + 16 * j + 256 * k) as usize;
            solid[place / 8] = solid[place / 8] & !(1 << (place % 8)) | u8::from(material.is_some()) << (place % 8);
            materials[place] = material.unwrap_or(0);
        }
        let mut bytes = [&solid[..], &[u8::from(materials != [0; 4096])]].concat();
        bytes.extend(materials.iter().flat_map(|material| material.to_le_bytes()).take(8192 * usize::from(bytes[512])));
        let mut out = Writer::new();
        chunk.write(&mut out);
        prop_assert_eq!(out.take_bytes(), ContentHash::of(&bytes).to_bytes());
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
