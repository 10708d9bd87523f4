//! Static geometry of any shape, as faces and as something to cast rays at.

use surefoot_collision::{CHUNK_SIZE, Collider, Colliders, Filter, Hit, Mobility, Part, ShapeKind};
use surefoot_math::{Aabb, Vec3};

/// The rays along each side of a shape that has no triangles to tell where its top is.
const SOUNDINGS: u32 = 5;

/// A triangle, or a patch of the top of another shape.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub middle: Vec3,
    /// Along its normal, and as long as its area is large.
    pub area: Vec3,
}

pub(super) struct Ground<'a> {
    colliders: &'a Colliders,
    top: f64,
}

impl<'a> Ground<'a> {
    pub fn new(colliders: &'a Colliders) -> Self {
        let bounds = solids(colliders).fold(Aabb::EMPTY, |all, it| all.union(&it.bounds()));
        Self { colliders, top: bounds.max.y + 1.0 }
    }

    pub fn faces(&self) -> Vec<Face> {
        let mut faces = Vec::new();
        for collider in solids(self.colliders) {
            match collider.shape().kind() {
                ShapeKind::Mesh(mesh) => {
                    let triangles = (0..mesh.triangles().len() as u32).filter_map(|it| corners(collider, it));
                    let face =
                        |[a, b, c]: [Vec3; 3]| Face { middle: (a + b + c) / 3.0, area: area([a, b, c]) };
                    faces.extend(triangles.map(face));
                }
                ShapeKind::Voxels(grid) => {
                    let size = f64::from(CHUNK_SIZE) * grid.cell_size();
                    for (place, _) in grid.chunks() {
                        let low = Vec3::from(place.map(f64::from)) * size;
                        self.sound(
                            Aabb::new(low, low + Vec3::splat(size)).transformed(collider.pose()),
                            &mut faces,
                        );
                    }
                }
                _ => self.sound(collider.bounds(), &mut faces),
            }
        }
        faces
    }

    /// Finds the top of what is in a box.
    fn sound(&self, bounds: Aabb, faces: &mut Vec<Face>) {
        let cell = (bounds.max - bounds.min) / f64::from(SOUNDINGS);
        let clearance = Vec3::Y * (0.01 * cell.length());
        for (i, k) in (0..SOUNDINGS).flat_map(|i| (0..SOUNDINGS).map(move |k| (i, k))) {
            let offset = Vec3::new((f64::from(i) + 0.5) * cell.x, 0.0, (f64::from(k) + 0.5) * cell.z);
            let (from, down) =
                (bounds.min.with_y(bounds.max.y) + offset, Vec3::Y * (bounds.min.y - bounds.max.y));
            let hit = self.ray(from + clearance, down - clearance * 2.0);
            faces.extend(hit.map(|hit| Face { middle: hit.point, area: hit.normal * (cell.x * cell.z) }));
        }
    }

    pub fn ray(&self, from: Vec3, along: Vec3) -> Option<Hit> {
        ray(self.colliders, from, along)
    }

    pub fn over(&self, point: Vec3) -> Option<Hit> {
        (point.y < self.top).then(|| self.ray(point, Vec3::Y * (self.top - point.y)))?
    }

    /// Whether a ray met the back of a triangle, as it does from inside a solid that was modelled with care.
    pub fn is_back(&self, hit: &Hit) -> bool {
        self.triangle(hit).is_some_and(|corners| area(corners).dot(hit.normal) < 0.0)
    }

    /// The width of the triangle that a ray met, or 0.
    pub fn width(&self, hit: &Hit) -> f64 {
        self.triangle(hit).map_or(0.0, |corners| 2.0 * Aabb::of_points(corners).half_extents().max_element())
    }

    fn triangle(&self, hit: &Hit) -> Option<[Vec3; 3]> {
        let Part::Triangle(triangle) = hit.part else { return None };
        corners(self.colliders.get(hit.collider).ok()?, triangle)
    }
}

/// A ray that the engine refuses starts or ends too far out to meet a level.
pub(super) fn ray(colliders: &Colliders, from: Vec3, along: Vec3) -> Option<Hit> {
    colliders.cast_ray(from, along, Filter::default().with_predicate(&|_, it| is_static(it))).ok().flatten()
}

fn is_static(collider: &Collider) -> bool {
    collider.owner().mobility == Mobility::Static
}

fn solids(colliders: &Colliders) -> impl Iterator<Item = &Collider> {
    colliders.iter().map(|(_, it)| it).filter(|it| is_static(it) && it.is_enabled() && !it.def().sensor)
}

fn corners(collider: &Collider, triangle: u32) -> Option<[Vec3; 3]> {
    let ShapeKind::Mesh(mesh) = collider.shape().kind() else { return None };
    Some(mesh.corners(triangle)?.map(|corner| collider.pose() * corner))
}

fn area([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a) * 0.5
}
