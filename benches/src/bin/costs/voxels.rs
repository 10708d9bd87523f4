use surefoot::prelude::*;
use surefoot::{CHUNK_SIZE, VoxelChunk};

use crate::{Result, medians, print_row, time};

pub fn measure() -> Result {
    let mut lands = [land([1, 1, 1])?, land([512, 64, 512].map(|cells| cells / CHUNK_SIZE))?];
    let mut count = 0;
    let edits = medians(5000, |size| {
        let (world, collider, cells) = &mut lands[size];
        count += 1;
        let cell = [(count * 37) % cells[0], (count * 11) % cells[1], (count * 101) % cells[2]];
        let edit = VoxelEdit::Cell(cell, Voxel::Solid(count as u16));
        time(|| {
            (
                world.snapshot(),
                world.edit_voxels(*collider, edit).expect("the cell is in range"),
                world.hash(),
            )
        })
    });
    print_row("a voxel edit, snapshot and hash: one chunk, then 512 × 64 × 512", "µs", edits);
    Ok(())
}

/// A world of so many chunks, each different, with its collider and its size in cells.
fn land(chunks: [i32; 3]) -> Result<(World, ColliderId, [i32; 3])> {
    let mut grid = VoxelGrid::new(1.0)?;
    for index in 0..chunks.iter().product() {
        let place = [index % chunks[0], index / chunks[0] % chunks[1], index / chunks[0] / chunks[1]];
        let chunk = VoxelChunk::from_fn(|[i, j, k]| {
            if (i + k) % CHUNK_SIZE < j { Voxel::Empty } else { Voxel::Solid(index as u16 + 1) }
        });
        grid.edit(&VoxelEdit::Chunk(place, chunk))?;
    }
    let mut world = World::default();
    let body = world.create_body(BodyDef::fixed())?;
    let collider = world.add_collider(body, Shape::voxels(grid))?;
    Ok((world, collider, chunks.map(|count| count * CHUNK_SIZE)))
}
