//! A level as something to walk on and to cast rays at.

use anyhow::Result;
use surefoot::math::min;
use surefoot::scene::Level;
use surefoot::{Aabb, ColliderDef, Colliders, Filter, Hit, Owner, Part, Vec3};

/// A square of a grid seen from above, by its indices along x and z.
pub type Column = [i64; 2];

/// The eight columns around one, those that share a side with it first.
pub const AROUND: [Column; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

pub fn beside(column: Column, offset: Column) -> Column {
    [column[0] + offset[0], column[1] + offset[1]]
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub origin: Vec3,
    pub cell: f64,
}

impl Grid {
    pub fn column(&self, point: Vec3) -> Column {
        let cells = (point - self.origin) / self.cell;
        [cells.x.floor() as i64, cells.z.floor() as i64]
    }

    pub fn middle(&self, [x, z]: Column, y: f64) -> Vec3 {
        (self.origin + Vec3::new(x as f64 + 0.5, 0.0, z as f64 + 0.5) * self.cell).with_y(y)
    }
}

#[derive(Clone, Copy)]
pub struct Triangle(pub [Vec3; 3]);

impl Triangle {
    /// Points to the side from which the corners run anticlockwise, and is as long as the area is large.
    pub fn area_vector(&self) -> Vec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a) * 0.5
    }
}

pub struct Terrain {
    level: Level,
    pub colliders: Colliders,
    pub bounds: Aabb,
}

impl Terrain {
    pub fn new(level: Level) -> Result<Self> {
        let (mut colliders, (min, max)) = (Colliders::default(), level.bounds());
        colliders.insert(Owner::default(), ColliderDef::new(level.shape()?))?;
        Ok(Self { level, colliders, bounds: Aabb::new(min.into(), max.into()) })
    }

    pub fn triangles(&self) -> impl ExactSizeIterator<Item = Triangle> {
        (0..self.level.triangles().len()).map(|index| self.triangle(index))
    }

    fn triangle(&self, index: usize) -> Triangle {
        Triangle(self.level.triangles()[index].map(|corner| self.level.vertices()[corner as usize].into()))
    }

    fn triangle_hit(&self, hit: &Hit) -> Triangle {
        let Part::Triangle(index) = hit.part else { unreachable!("a level is one mesh") };
        self.triangle(index as usize)
    }

    /// Whether a ray met the back of a triangle, as it does from inside a solid that was modelled with care.
    pub fn is_back(&self, hit: &Hit) -> bool {
        self.triangle_hit(hit).area_vector().dot(hit.normal) < 0.0
    }

    /// A ray that the engine refuses starts or ends too far out to meet a level.
    pub fn ray(&self, from: Vec3, along: Vec3) -> Option<Hit> {
        self.colliders.cast_ray(from, along, Filter::default()).ok().flatten()
    }

    pub fn under(&self, point: Vec3) -> Option<Hit> {
        // From far above, the level would be lost in the rounding.
        let (point, end) = (point.with_y(min(point.y, self.bounds.max.y + 1.0)), self.bounds.min.y - 1.0);
        (point.y > end).then(|| self.ray(point, Vec3::Y * (end - point.y)))?
    }

    pub fn over(&self, point: Vec3) -> Option<Hit> {
        let end = self.bounds.max.y + 1.0;
        (point.y < end).then(|| self.ray(point, Vec3::Y * (end - point.y)))?
    }
}
