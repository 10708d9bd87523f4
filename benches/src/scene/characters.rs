//! Characters in the open.

use std::f64::consts::SQRT_2;

use super::scatter::Field;
use super::{DROP, SEED, Size, VERGE, count, empty, floor, hills, terrain_cells};
use crate::random::Random;
use crate::settings::{HALF_HEIGHT, RADIUS, SKIN};
use crate::{Block, Description, Ground, Timed};

/// Makes a crate of 25 kg. At the usual 1000 it would be too heavy for a walking character to slide.
const CRATE_DENSITY: f64 = 200.0;

pub(super) fn terrain(size: Size) -> Description {
    let cells = terrain_cells(size, VERGE);
    let border = f64::from(cells) / 2.0 - VERGE;
    let mut random = Random::new(SEED);
    // Characters that ignore each other may share a place, so any number fits.
    let field = Field::new(border);
    let characters = (0..count(1000, size.characters)).map(|_| on_hills(field.point(&mut random))).collect();
    Description {
        mesh: Some(hills(cells, 1.0)),
        ground: Ground::Hills,
        characters,
        border,
        ..empty(Timed::Move)
    }
}

pub(super) fn blocks(size: Size) -> Description {
    let mut random = Random::new(SEED);
    let (scene, field) = yard(size.bodies, size, &mut random);
    let characters =
        (0..count(1000, size.characters)).map(|_| on_floor(field.find(RADIUS, &mut random))).collect();
    Description { characters, ..scene }
}

pub(super) fn crowd(size: Size) -> Description {
    let mut random = Random::new(SEED);
    let (scene, mut field) = yard(size.shared_area(), size, &mut random);
    let characters =
        (0..count(10_000, size.characters)).map(|_| on_floor(field.place(RADIUS, &mut random))).collect();
    Description { characters, characters_block: true, ticks: 60, timed: Timed::Tick, ..scene }
}

pub(super) fn game(size: Size) -> Description {
    const HALF: f64 = 0.25;
    let border = 15.0 * size.shared_area().sqrt();
    let mut random = Random::new(SEED);
    let mut field = Field::new(border);
    let characters =
        (0..count(16, size.characters)).map(|_| on_hills(field.place(RADIUS, &mut random))).collect();
    let crates = (0..count(200, size.bodies)).map(|_| {
        let [x, z] = field.place(HALF * SQRT_2, &mut random);
        let position = [x, Ground::Hills.height(x, z) + HALF + DROP, z];
        Block { half_extents: [HALF; 3], position, yaw: random.angle(), dynamic: true }
    });
    Description {
        mesh: Some(hills(terrain_cells(size, border), 1.0)),
        ground: Ground::Hills,
        blocks: crates.collect(),
        density: CRATE_DENSITY,
        characters,
        characters_block: true,
        characters_push: true,
        border,
        ..empty(Timed::Tick)
    }
}

pub(super) fn dense(size: Size) -> Description {
    const CELL: f64 = 0.1;
    let cells = count(400, size.triangles.sqrt());
    // A capsule's width is verge enough where nothing pushes.
    let border = f64::from(cells) * CELL / 2.0 - 2.0 * RADIUS;
    let mut random = Random::new(SEED);
    let field = Field::new(border);
    let characters = (0..count(200, size.characters)).map(|_| on_hills(field.point(&mut random))).collect();
    let mesh = Some(hills(cells, CELL));
    // A move here takes Rapier most of a millisecond.
    Description { mesh, ground: Ground::Hills, characters, border, ticks: 120, ..empty(Timed::Move) }
}

/// A floor strewn with static boxes, on `area` times the standard field.
fn yard(area: f64, size: Size, random: &mut Random) -> (Description, Field) {
    const HEIGHTS: [f64; 4] = [0.15, 0.3, 0.6, 2.0];
    let border = 100.0 * area.sqrt();
    let mut field = Field::new(border);
    let mut blocks = vec![floor(border)];
    for _ in 0..count(2000, size.bodies) {
        let [x, z] = field.point(random);
        let half_height = HEIGHTS[random.below(4) as usize] / 2.0;
        let half_extents = [random.between(0.25, 2.0), half_height, random.between(0.25, 2.0)];
        let block =
            Block { half_extents, position: [x, half_height, z], yaw: random.angle(), dynamic: false };
        field.occupy(block);
        blocks.push(block);
    }
    (Description { blocks, border, ..empty(Timed::Move) }, field)
}

fn on_floor([x, z]: [f64; 2]) -> [f64; 3] {
    [x, HALF_HEIGHT + RADIUS + 2.0 * SKIN, z]
}

fn on_hills([x, z]: [f64; 2]) -> [f64; 3] {
    [x, Ground::Hills.height(x, z) + HALF_HEIGHT + RADIUS + DROP, z]
}
