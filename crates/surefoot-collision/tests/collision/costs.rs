//! What voxels cost in memory.

use surefoot_collision::{Voxel, VoxelChunk, VoxelEdit, VoxelGrid};

use crate::fixture::*;

/// The most bytes that were in use at once while a grid was made.
fn peak(make: impl FnOnce() -> VoxelGrid) -> u64 {
    allocation_counter::measure(|| drop(make())).bytes_max
}

#[test]
fn a_thin_slab_along_any_axis_takes_under_a_byte_a_cell() {
    for axis in 0..3 {
        let mut far = [1020; 3];
        far[axis] = 3;
        let bytes = peak(|| grid_of([VoxelEdit::Box([3; 3], far, Voxel::Solid(7))]));
        assert!(bytes < 1018 * 1018, "{bytes} bytes across axis {axis}");
    }
}

#[test]
fn chunks_that_share_nothing_take_memory_in_step_with_their_cells() {
    let layers = |count: i32| {
        let chunk = |index: i32| {
            let material = |i: i32, k: i32| Voxel::Solid((index + i + k) as u16);
            VoxelChunk::from_fn(|[i, j, k]| if j < count { material(i, k) } else { Voxel::Empty })
        };
        peak(|| grid_of((0..256).map(|index| VoxelEdit::Chunk([index % 16, 0, index / 16], chunk(index)))))
            / 256
    };
    for count in [1, 4, 16] {
        let bytes = layers(count);
        // The bits and the hash, the index of the materials, and the chunk's place in the grid come to 1 kB.
        assert!(bytes < 1100 + 2 * 256 * count as u64, "{bytes} bytes for a chunk of {count} layers");
    }
}
