//! The six scenes.

use std::f64::consts::SQRT_2;

use crate::random::Random;
use crate::scatter::Field;
use crate::settings::{HALF_HEIGHT, RADIUS, SKIN};
use crate::{Block, Description, Ground, Mesh, Timed};

const SEED: u64 = 0x5eed;
/// Ground past the border, so that nothing walks or is pushed off the edge.
const VERGE: f64 = 8.0;
/// How far above the hills things start, so that a slope does not cut into them.
const DROP: f64 = 0.25;
/// Makes a crate of 25 kg. At the usual 1000 it would be too heavy for a walking character to slide.
const CRATE_DENSITY: f64 = 200.0;

/// A benchmark scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Scene {
    /// 1,000 characters that ignore each other, on a mesh of 256 × 256 cells.
    Terrain,
    /// The same characters among 2,000 static boxes.
    Blocks,
    /// 10,000 characters that block each other, among the same boxes.
    Crowd,
    /// 16 characters that push 200 dynamic boxes about the terrain.
    Match,
    /// The match, saved and restored at every tick.
    Rewind,
    /// A pile of 1,000 dynamic boxes.
    Pile,
}

/// Factors on what a scene holds. A factor on something that the scene lacks changes nothing.
///
/// Where things take up room, the field grows with their number, so that it gets no more crowded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    /// On the number of characters.
    pub characters: f64,
    /// On the number of triangles. The terrain gets wider, not finer.
    pub triangles: f64,
    /// On the number of boxes. The pile gets wider, not taller.
    pub bodies: f64,
}

impl Size {
    /// The size that published times are for.
    pub const STANDARD: Self = Self::uniform(1.0);

    /// One factor on everything.
    pub const fn uniform(factor: f64) -> Self {
        Self { characters: factor, triangles: factor, bodies: factor }
    }

    /// The factor on the area of a field where both characters and boxes need room.
    fn shared_area(self) -> f64 {
        libm::fmax(self.characters, self.bodies)
    }
}

impl Scene {
    /// Every scene, in the order of the tables.
    pub const ALL: [Self; 6] =
        [Self::Terrain, Self::Blocks, Self::Crowd, Self::Match, Self::Rewind, Self::Pile];

    /// Its name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Terrain => "terrain",
            Self::Blocks => "blocks",
            Self::Crowd => "crowd",
            Self::Match => "match",
            Self::Rewind => "rewind",
            Self::Pile => "pile",
        }
    }

    /// Builds the scene, to the same bits on every call and every machine.
    pub fn describe(self, size: Size) -> Description {
        match self {
            Self::Terrain => terrain(size),
            Self::Blocks => blocks(size),
            Self::Crowd => crowd(size),
            Self::Match => game(size),
            Self::Rewind => Description { timed: Timed::Rewind, ..game(size) },
            Self::Pile => pile(size),
        }
    }
}

fn terrain(size: Size) -> Description {
    let cells = terrain_cells(size, VERGE);
    let border = f64::from(cells) / 2.0 - VERGE;
    let mut random = Random::new(SEED);
    // Characters that ignore each other may share a place, so any number fits.
    let field = Field::new(border);
    let characters = (0..count(1000, size.characters)).map(|_| on_hills(field.point(&mut random))).collect();
    Description { mesh: Some(hills(cells)), ground: Ground::Hills, characters, border, ..empty(Timed::Move) }
}

fn blocks(size: Size) -> Description {
    let mut random = Random::new(SEED);
    let (scene, field) = yard(size.bodies, size, &mut random);
    let characters =
        (0..count(1000, size.characters)).map(|_| on_floor(field.find(RADIUS, &mut random))).collect();
    Description { characters, ..scene }
}

fn crowd(size: Size) -> Description {
    let mut random = Random::new(SEED);
    let (scene, mut field) = yard(size.shared_area(), size, &mut random);
    let characters =
        (0..count(10_000, size.characters)).map(|_| on_floor(field.place(RADIUS, &mut random))).collect();
    Description { characters, characters_block: true, ticks: 60, timed: Timed::Tick, ..scene }
}

fn game(size: Size) -> Description {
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
        mesh: Some(hills(terrain_cells(size, border))),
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

fn pile(size: Size) -> Description {
    const PITCH: f64 = 1.1;
    let side = count(10, size.bodies.sqrt());
    let border = f64::from(side) * PITCH / 2.0;
    let mut blocks = vec![floor(border)];
    for layer in 0..10 {
        let shift = if layer % 2 == 1 { 0.3 } else { 0.0 };
        let along = |index: u32| f64::from(index) * PITCH - border + shift;
        blocks.extend(grid(side).map(|(i, k)| Block {
            half_extents: [0.5; 3],
            position: [along(i), 0.5 + f64::from(layer) * PITCH, along(k)],
            yaw: 0.0,
            dynamic: true,
        }));
    }
    Description { blocks, border, ticks: 300, ..empty(Timed::Step) }
}

fn empty(timed: Timed) -> Description {
    Description {
        mesh: None,
        blocks: Vec::new(),
        density: 1000.0,
        characters: Vec::new(),
        characters_block: false,
        characters_push: false,
        border: 0.0,
        ground: Ground::Flat,
        seed: SEED + 1,
        ticks: 600,
        timed,
    }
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

fn floor(border: f64) -> Block {
    let half = border + VERGE;
    Block { half_extents: [half, 0.5, half], position: [0.0, -0.5, 0.0], yaw: 0.0, dynamic: false }
}

/// The cells along a side of the terrain: never too few to hold a field that reaches to `border`.
fn terrain_cells(size: Size, border: f64) -> u32 {
    2 * count(128, size.triangles.sqrt()).max((border + VERGE).ceil() as u32)
}

/// A square of 1 m cells about the origin.
fn hills(cells: u32) -> Mesh {
    let row = cells + 1;
    let vertices = grid(row).map(|(i, k)| {
        let [x, z] = [i, k].map(|index| f64::from(index) - f64::from(cells) / 2.0);
        [x, Ground::Hills.height(x, z), z]
    });
    let triangles = grid(cells).flat_map(|(i, k)| {
        let corner = k * row + i;
        [[corner, corner + row, corner + 1], [corner + 1, corner + row, corner + row + 1]]
    });
    Mesh { vertices: vertices.collect(), triangles: triangles.collect() }
}

fn on_floor([x, z]: [f64; 2]) -> [f64; 3] {
    [x, HALF_HEIGHT + RADIUS + 2.0 * SKIN, z]
}

fn on_hills([x, z]: [f64; 2]) -> [f64; 3] {
    [x, Ground::Hills.height(x, z) + HALF_HEIGHT + RADIUS + DROP, z]
}

fn grid(side: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..side).flat_map(move |k| (0..side).map(move |i| (i, k)))
}

fn count(standard: u32, factor: f64) -> u32 {
    ((f64::from(standard) * factor).round() as u32).max(1)
}
