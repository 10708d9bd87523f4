//! The wire frame of a voxel grid's surface. What is buried has no lines, and no edge is drawn twice.

use surefoot_collision::{Voxel, VoxelGrid};
use surefoot_math::Vec3;

/// Draws a solid cell's share of the edges.
pub(super) fn outline(grid: &VoxelGrid, cell: [i32; 3], draw: &mut impl FnMut(Vec3, Vec3)) {
    let is_solid = |cell| grid.get(cell) != Voxel::Empty;
    let is_covered = [0, 1, 2].map(|axis| [-1, 1].map(|side| is_solid(beside(cell, axis, side))));
    if is_covered == [[true; 2]; 3] {
        return;
    }
    let point = |corner: [i32; 3]| Vec3::from(corner.map(f64::from)) * grid.cell_size();
    for [along, u, v] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
        for [i, k] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            if is_covered[u][i] && is_covered[v][k] {
                continue;
            }
            // Four cells lie about an edge. It belongs to the first that is solid and beside one that is not.
            let corner = beside(beside(cell, u, i as i32), v, k as i32);
            let about = [[0, 0], [-1, 0], [0, -1], [-1, -1]]
                .map(|[i, k]| is_solid(beside(beside(corner, u, i), v, k)));
            let owner = (0..4).find(|&place| about[place] && !(about[place ^ 1] && about[place ^ 2]));
            if owner == Some(i + 2 * k) {
                draw(point(corner), point(beside(corner, along, 1)));
            }
        }
    }
}

fn beside(mut cell: [i32; 3], axis: usize, by: i32) -> [i32; 3] {
    cell[axis] += by;
    cell
}
