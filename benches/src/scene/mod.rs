//! The scenes, and the ground that they share.

mod bodies;
mod building;
mod characters;
mod joints;
mod level;
mod rays;
mod scatter;

pub use level::{Level, LevelError};

use crate::{Block, Description, Ground, Mesh, Timed};

const SEED: u64 = 0x5eed;
/// Ground past the border, so that nothing walks or is pushed off the edge.
const VERGE: f64 = 8.0;
/// How far above the hills things start, so that a slope does not cut into them.
const DROP: f64 = 0.25;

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
    /// 200 characters on the terrain's surface with cells of 0.1 m.
    Dense,
    /// 200 characters in a building of three storeys.
    Rooms,
    /// 512 hulls of 16 points, dropped into a bin.
    Hulls,
    /// 512 cylinders, dropped into that bin.
    Barrels,
    /// 1,024 boxes on the terrain.
    Crates,
    /// 256 hulls on the terrain's surface with cells of 0.5 m.
    Rubble,
    /// 40 × 40 spheres on ball joints, hung from one edge.
    Net,
    /// 64 ragdolls, dropped on the terrain.
    Ragdolls,
    /// Rays from head height in the building.
    Rays,
    /// Rays from head height among the static boxes.
    #[value(name = "rays_blocks")]
    RaysBlocks,
}

/// Factors on what a scene holds. A factor on something that the scene lacks changes nothing.
///
/// Where things take up room, the field grows with their number, so that it gets no more crowded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    /// On the number of characters, and of rays.
    pub characters: f64,
    /// On the number of triangles. The terrain gets wider, not finer.
    pub triangles: f64,
    /// On the number of bodies. A heap gets wider, not taller.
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
    pub const ALL: [Self; 16] = [
        Self::Terrain,
        Self::Blocks,
        Self::Crowd,
        Self::Match,
        Self::Rewind,
        Self::Pile,
        Self::Dense,
        Self::Rooms,
        Self::Hulls,
        Self::Barrels,
        Self::Crates,
        Self::Rubble,
        Self::Net,
        Self::Ragdolls,
        Self::Rays,
        Self::RaysBlocks,
    ];

    /// Its name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Terrain => "terrain",
            Self::Blocks => "blocks",
            Self::Crowd => "crowd",
            Self::Match => "match",
            Self::Rewind => "rewind",
            Self::Pile => "pile",
            Self::Dense => "dense",
            Self::Rooms => "rooms",
            Self::Hulls => "hulls",
            Self::Barrels => "barrels",
            Self::Crates => "crates",
            Self::Rubble => "rubble",
            Self::Net => "net",
            Self::Ragdolls => "ragdolls",
            Self::Rays => "rays",
            Self::RaysBlocks => "rays_blocks",
        }
    }

    /// Builds the scene, to the same bits on every call and every machine.
    pub fn describe(self, size: Size) -> Description {
        self.describe_in(None, size)
    }

    /// The same, with a level in place of the building in the scenes that have one.
    pub fn describe_in(self, level: Option<&Level>, size: Size) -> Description {
        let rooms = || level.map_or_else(|| Level::building().populate(size), |level| level.populate(size));
        match self {
            Self::Terrain => characters::terrain(size),
            Self::Blocks => characters::blocks(size),
            Self::Crowd => characters::crowd(size),
            Self::Match => characters::game(size),
            Self::Rewind => Description { timed: Timed::Rewind, ..characters::game(size) },
            Self::Pile => bodies::pile(size),
            Self::Dense => characters::dense(size),
            Self::Rooms => rooms(),
            Self::Hulls => bodies::hulls(size),
            Self::Barrels => bodies::barrels(size),
            Self::Crates => bodies::crates(size),
            Self::Rubble => bodies::rubble(size),
            Self::Net => joints::net(size),
            Self::Ragdolls => joints::ragdolls(size),
            Self::Rays => rays::from_heads(rooms(), size),
            Self::RaysBlocks => rays::from_heads(characters::blocks(size), size),
        }
    }
}

fn empty(timed: Timed) -> Description {
    Description {
        mesh: None,
        blocks: Vec::new(),
        bodies: Vec::new(),
        joints: Vec::new(),
        rays: Vec::new(),
        must_stand: false,
        fence: f64::INFINITY,
        density: 1000.0,
        characters: Vec::new(),
        characters_block: false,
        characters_push: false,
        border: 0.0,
        ground: Ground::Flat,
        seed: SEED + 1,
        ticks: if timed == Timed::Step { 300 } else { 600 },
        timed,
    }
}

fn floor(border: f64) -> Block {
    let half = border + VERGE;
    Block { half_extents: [half, 0.5, half], position: [0.0, -0.5, 0.0], yaw: 0.0, dynamic: false }
}

/// The terrain, for bodies that start within `half_side` of its middle and may roll some way.
fn on_terrain(size: Size, half_side: f64) -> Description {
    let mesh = hills(terrain_cells(size, half_side), 1.0);
    Description { mesh: Some(mesh), ground: Ground::Hills, fence: half_side + VERGE, ..empty(Timed::Step) }
}

/// The cells along a side of the terrain: never too few to hold a field that reaches to `border`.
fn terrain_cells(size: Size, border: f64) -> u32 {
    2 * count(128, size.triangles.sqrt()).max((border + VERGE).ceil() as u32)
}

/// A square of cells about the origin.
fn hills(cells: u32, cell_size: f64) -> Mesh {
    let row = cells + 1;
    let vertices = grid(row).map(|(i, k)| {
        let [x, z] = [i, k].map(|index| (f64::from(index) - f64::from(cells) / 2.0) * cell_size);
        [x, Ground::Hills.height(x, z), z]
    });
    let triangles = grid(cells).flat_map(|(i, k)| {
        let corner = k * row + i;
        [[corner, corner + row, corner + 1], [corner + 1, corner + row, corner + row + 1]]
    });
    Mesh { vertices: vertices.collect(), triangles: triangles.collect() }
}

fn grid(side: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..side).flat_map(move |k| (0..side).map(move |i| (i, k)))
}

/// The x and z of `side` × `side` places about the origin.
fn lattice(side: u32, pitch: f64) -> impl Iterator<Item = [f64; 2]> {
    grid(side).map(move |(i, k)| [i, k].map(|index| (f64::from(index) - f64::from(side - 1) / 2.0) * pitch))
}

fn count(standard: u32, factor: f64) -> u32 {
    ((f64::from(standard) * factor).round() as u32).max(1)
}
