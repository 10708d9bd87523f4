//! A level as something to walk on and to cast rays at.

use anyhow::Result;
use surefoot::math::min;
use surefoot::scene::Level;
use surefoot::{
    Aabb, ColliderDef, ColliderId, Colliders, Filter, Hit, Owner, Part, Pose, Shape, ShapeKind, Vec3,
};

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

    /// The area of the part that is over or under a box, as seen from above.
    pub fn area_within(&self, bounds: Aabb) -> f64 {
        let (half, mut outline) =
            (bounds.half_extents(), Vec::from(self.0.map(|corner| corner - bounds.center())));
        let edges = |outline: &[Vec3]| {
            Vec::from_iter(outline.iter().copied().zip(outline.iter().copied().cycle().skip(1)))
        };
        for side in [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z] {
            let depth = |point: Vec3| half.dot(side).abs() - point.dot(side);
            let cut = |(a, b): (Vec3, Vec3)| {
                let crossing = ((depth(a) < 0.0) != (depth(b) < 0.0))
                    .then(|| a + (b - a) * (depth(a) / (depth(a) - depth(b))));
                (depth(a) >= 0.0).then_some(a).into_iter().chain(crossing)
            };
            outline = edges(&outline).into_iter().flat_map(cut).collect();
        }
        0.5 * edges(&outline).into_iter().map(|(a, b)| a.cross(b).y).sum::<f64>().abs()
    }
}

pub struct Terrain {
    pub colliders: Colliders,
    pub bounds: Aabb,
}

impl Terrain {
    /// Each level with its layers. The colliders are those that a scene makes of them, in the same order.
    pub fn new(levels: &[(Level, u64)]) -> Result<Self> {
        let (mut colliders, mut bounds) = (Colliders::default(), Aabb::EMPTY);
        for (level, layers) in levels {
            let (min, max) = level.bounds();
            bounds = bounds.union(&Aabb::new(min.into(), max.into()));
            for shape in level.shapes()? {
                colliders.insert(Owner::default(), ColliderDef::new(shape).with_layers(*layers))?;
            }
        }
        Ok(Self { colliders, bounds })
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.colliders.iter().flat_map(|(_, collider)| {
            let (vertices, triangles) = match collider.shape().kind() {
                ShapeKind::Mesh(mesh) => (mesh.vertices(), mesh.triangles()),
                ShapeKind::Hull(hull) => (hull.vertices(), hull.triangles()),
                _ => (&[][..], &[][..]),
            };
            triangles.iter().map(|corners| Triangle(corners.map(|corner| vertices[corner as usize])))
        })
    }

    /// Those that meet a box, unless a hull does too.
    pub fn triangles_in(&self, bounds: Aabb) -> Option<Vec<Triangle>> {
        let (shape, pose) = (Shape::cuboid(bounds.half_extents()).ok()?, Pose::at(bounds.center()));
        let overlaps = self.colliders.overlap_shape(&shape, pose, Filter::default()).ok()?;
        overlaps.iter().map(|overlap| self.triangle(overlap.collider, overlap.part)).collect()
    }

    fn triangle(&self, collider: ColliderId, part: Part) -> Option<Triangle> {
        match (self.colliders.get(collider).ok()?.shape().kind(), part) {
            (ShapeKind::Mesh(mesh), Part::Triangle(index)) => mesh.corners(index).map(Triangle),
            _ => None,
        }
    }

    /// Whether a ray met the back of a triangle, as it does from inside a solid that was modelled with care.
    pub fn is_back(&self, hit: &Hit) -> bool {
        self.triangle(hit.collider, hit.part)
            .is_some_and(|triangle| triangle.area_vector().dot(hit.normal) < 0.0)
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
