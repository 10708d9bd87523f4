//! Characters in a level: the generated building, or a file.

use std::path::Path;

use surefoot::Vec3;
use surefoot::scene::LevelOptions;

use super::{SEED, Size, building, count, empty, floor};
use crate::random::Random;
use crate::referee::Surface;
use crate::settings::{HALF_HEIGHT, MAX_SLOPE_ANGLE, RADIUS, SKIN};
use crate::{Block, Description, Ground, Mesh, Timed};

const CHARACTERS: u32 = 200;
/// The most square metres that a triangle counts for, so that a backdrop does not draw everyone off the level.
const MOST_WEIGHT: f64 = 25.0;
/// The tries for each character, after which a level counts as having no room.
const TRIES: usize = 100;
/// The widest level, in metres. Jolt takes no shape that is much larger.
const MOST_SPAN: f64 = 3000.0;
/// How far under a file's lowest point the floor lies that catches those who walk off it.
const CELLAR: f64 = 1.0;

/// A mesh, and places on it where a character fits.
#[derive(Clone, Debug)]
pub struct Level {
    mesh: Mesh,
    floor: Option<Block>,
    border: f64,
    starts: Vec<[f64; 3]>,
}

/// Why a file cannot stand in for the building.
#[derive(Debug, thiserror::Error)]
pub enum LevelError {
    /// It is no level.
    #[error(transparent)]
    Unreadable(#[from] surefoot::scene::LevelError),
    /// It spans so many metres.
    #[error("the level spans {0:.0} m, but may span {MOST_SPAN} m at most; its unit must be the metre")]
    TooLarge(f64),
    /// No character fits on it.
    #[error("the level has too little floor that faces +y and has room for a character")]
    NoRoom,
}

impl Level {
    /// Reads an OBJ or glTF file, in metres with +y up, and moves it to the origin, where `f32` is at its best.
    pub fn load(path: &Path) -> Result<Self, LevelError> {
        let file = surefoot::scene::Level::load(path, LevelOptions::default())?;
        let [low, high] = <[_; 2]>::from(file.bounds()).map(Vec3::from);
        let span = high - low;
        let longest = span.to_array().into_iter().fold(0.0, libm::fmax);
        if longest > MOST_SPAN {
            return Err(LevelError::TooLarge(longest));
        }
        let origin = low + Vec3::new(span.x / 2.0, -CELLAR, span.z / 2.0);
        let vertices = file.vertices().iter().map(|&vertex| (Vec3::from(vertex) - origin).into()).collect();
        let mesh = Mesh { vertices, triangles: file.triangles().to_vec() };
        let border = libm::fmax(span.x, span.z) / 2.0;
        Ok(Self {
            starts: starts(&mesh).ok_or(LevelError::NoRoom)?,
            mesh,
            floor: Some(floor(border)),
            border,
        })
    }

    pub(super) fn building() -> Self {
        let mesh = building::mesh();
        Self {
            starts: starts(&mesh).expect("the building has room"),
            mesh,
            floor: None,
            border: f64::INFINITY,
        }
    }

    /// The characters ignore each other, so they may share a start.
    pub(super) fn populate(&self, size: Size) -> Description {
        let characters =
            self.starts.iter().copied().cycle().take(count(CHARACTERS, size.characters) as usize);
        Description {
            mesh: Some(self.mesh.clone()),
            blocks: self.floor.into_iter().collect(),
            ground: Ground::Storeys,
            characters: characters.collect(),
            border: self.border,
            ..empty(Timed::Move)
        }
    }
}

/// Seeded centres of capsules that stand clear of the mesh, just above its walkable triangles.
fn starts(mesh: &Mesh) -> Option<Vec<[f64; 3]>> {
    let mut total = 0.0;
    let mut floors = Vec::new();
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|corner| Vec3::from(mesh.vertices[corner as usize]));
        let normal = (b - a).cross(c - a);
        let upright = normal.y / normal.length();
        if upright > libm::cos(MAX_SLOPE_ANGLE) {
            total += libm::fmin(normal.length() / 2.0, MOST_WEIGHT);
            floors.push((total, [a, b, c], upright));
        }
    }
    let surface = Surface::new(mesh);
    let mut random = Random::new(SEED);
    let candidates = (0..TRIES * CHARACTERS as usize).map_while(|_| {
        let pick = random.between(0.0, total);
        let &(_, [a, b, c], upright) = floors.get(floors.partition_point(|floor| floor.0 < pick))?;
        let (out, across) = (random.between(0.0, 1.0).sqrt(), random.between(0.0, 1.0));
        let foot = a + (b - a + (c - b) * across) * out;
        Some(foot + Vec3::Y * (HALF_HEIGHT + (RADIUS + 2.0 * SKIN) / upright))
    });
    let clear = candidates.filter(|&centre| surface.has_room_at(centre));
    let starts: Vec<_> = clear.map(Into::into).take(CHARACTERS as usize).collect();
    (starts.len() == CHARACTERS as usize).then_some(starts)
}
