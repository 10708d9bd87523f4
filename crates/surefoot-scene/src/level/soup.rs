//! Triangles with their vertices and materials.

use surefoot_collision::Shape;
use surefoot_math::Vec3;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Soup {
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub materials: Vec<u16>,
}

impl Soup {
    /// The surface of a hull, or nothing for another shape.
    pub fn of_hull(shape: &Shape, material: u16) -> Option<Self> {
        let surefoot_collision::ShapeKind::Hull(hull) = shape.kind() else { return None };
        let (vertices, triangles) =
            (hull.vertices().iter().map(|it| it.to_array()).collect(), hull.triangles().to_vec());
        Some(Self { vertices, materials: vec![material; triangles.len()], triangles })
    }

    /// Some of the triangles, with only the vertices that they use.
    pub fn subset(&self, chosen: impl IntoIterator<Item = usize>) -> Self {
        let (mut triangles, materials): (Vec<_>, _) =
            chosen.into_iter().map(|index| (self.triangles[index], self.materials[index])).unzip();
        let vertices =
            renumber(&mut triangles).into_iter().map(|index| self.vertices[index as usize]).collect();
        Self { vertices, triangles, materials }
    }

    pub fn append(&mut self, other: Self) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(other.vertices);
        self.triangles.extend(other.triangles.into_iter().map(|corners| corners.map(|index| first + index)));
        self.materials.extend(other.materials);
    }

    /// A mirror turns the winding round, and the front must stay the front.
    pub fn mapped(&self, place: impl Fn([f64; 3]) -> [f64; 3], mirrors: bool) -> Self {
        Self {
            vertices: self.vertices.iter().copied().map(place).collect(),
            triangles: self
                .triangles
                .iter()
                .map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] })
                .collect(),
            materials: self.materials.clone(),
        }
    }

    pub fn mesh(&self) -> surefoot_core::Result<Shape> {
        let Self { vertices, triangles, materials } = self;
        Shape::mesh_with_materials(
            vertices.iter().copied(),
            triangles.iter().copied(),
            materials.iter().copied(),
        )
    }

    /// What is flat has no hull, and one with too many corners is refused, so those stay meshes.
    pub fn hull_or_mesh(&self) -> surefoot_core::Result<Shape> {
        Shape::hull(self.vertices.iter().copied().map(Vec3::from)).or_else(|_| self.mesh())
    }
}

/// Has the corners count through only the vertices that they use, and returns those, in order.
pub(super) fn renumber(triangles: &mut [[u32; 3]]) -> Vec<u32> {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    for index in triangles.as_flattened_mut() {
        *index = used.partition_point(|other| other < index) as u32;
    }
    used
}
