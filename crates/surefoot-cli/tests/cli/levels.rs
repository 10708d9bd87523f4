//! Levels made of square tiles, whose faults are known because they were put there.

use std::fmt::Write;

use surefoot::{Aabb, Quat, Vec3};

const WALL: f64 = 4.0;

/// A floor at height 0 with a wall around it.
#[derive(Clone)]
pub struct Yard {
    /// The height of each tile, by x and then z. A hole has none.
    tiles: Vec<Vec<Option<f64>>>,
    quads: Vec<[Vec3; 4]>,
    pub tile: f64,
    pub wall: Option<f64>,
    pub yaw: f64,
    pub origin: Vec3,
}

impl Yard {
    pub fn new(width: usize, depth: usize) -> Self {
        let tiles = vec![vec![Some(0.0); depth]; width];
        Self { tiles, quads: Vec::new(), tile: 1.0, wall: Some(WALL), yaw: 0.0, origin: Vec3::ZERO }
    }

    pub fn with(mut self, [x, z]: [usize; 2], [width, depth]: [usize; 2], height: Option<f64>) -> Self {
        self.tiles[x..x + width].iter_mut().for_each(|row| row[z..z + depth].fill(height));
        self
    }

    /// Adds a level square that faces up.
    pub fn with_deck(mut self, corner: [f64; 3], side: f64) -> Self {
        self.quads.push(square(corner.into(), side));
        self
    }

    /// Where a point, given in tiles, ends up.
    pub fn place(&self, point: impl Into<Vec3>) -> Vec3 {
        let Vec3 { x, y, z } = point.into();
        self.origin + Quat::from_rotation_y(self.yaw) * Vec3::new(x * self.tile, y, z * self.tile)
    }

    /// Whether a point is within `margin` of a box, which is given in tiles.
    pub fn is_near(&self, point: Vec3, [min, max]: [[f64; 3]; 2], margin: f64) -> bool {
        let Vec3 { x, y, z } = Quat::from_rotation_y(-self.yaw) * (point - self.origin);
        let point = Vec3::new(x / self.tile, y, z / self.tile);
        Aabb::new(min.into(), max.into()).grown(margin).contains(&Aabb::new(point, point))
    }

    pub fn obj(&self) -> String {
        let mut quads = self.quads.clone();
        let tile = |x: usize, z: usize| self.tiles.get(x).and_then(|row| row.get(z)).copied();
        for (x, z) in (0..self.tiles.len()).flat_map(|x| (0..self.tiles[0].len()).map(move |z| (x, z))) {
            let Some(y) = self.tiles[x][z] else { continue };
            let corners = square(Vec3::new(x as f64, y, z as f64), 1.0);
            quads.push(corners);
            let sides =
                [tile(x.wrapping_sub(1), z), tile(x, z + 1), tile(x + 1, z), tile(x, z.wrapping_sub(1))];
            for (index, side) in sides.into_iter().enumerate() {
                let (a, b) = (corners[index], corners[(index + 1) % 4]);
                let top = side.unwrap_or(self.wall).filter(|&top| top > y);
                quads.extend(top.map(|top| [b, a, a.with_y(top), b.with_y(top)]));
            }
        }
        let mut text = String::new();
        for quad in quads {
            for Vec3 { x, y, z } in quad.map(|corner| self.place(corner)) {
                writeln!(text, "v {x} {y} {z}").unwrap();
            }
            text += "f -4 -3 -2 -1\n";
        }
        text
    }
}

fn square(corner: Vec3, side: f64) -> [Vec3; 4] {
    [Vec3::ZERO, Vec3::Z, Vec3::X + Vec3::Z, Vec3::X].map(|offset| corner + offset * side)
}
