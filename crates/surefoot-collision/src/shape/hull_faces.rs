//! A hull's surface as polygons and the edges between them, which is what contacts are found on.

use smallvec::SmallVec;
use surefoot_math::{Vec3, atan2, max, min};

/// Corners within this share of a hull's size from a plane are on one face, even if they came from `f32`.
const COPLANAR_SHARE: f64 = 1e-5;

/// Where two faces meet. It runs counter-clockwise around the first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub ends: [u16; 2],
    pub faces: [u16; 2],
    /// No point is further from the edge than this many times its height over the nearer of the two faces.
    pub sharpness: f64,
}

pub(crate) struct Faces {
    /// The outward normal of each face, and its distance from the origin.
    pub planes: Vec<(Vec3, f64)>,
    /// Each face's corners, in order.
    pub corners: Vec<SmallVec<[u16; 8]>>,
    pub edges: Vec<Edge>,
    /// The faces at each corner.
    pub around: Vec<SmallVec<[u16; 8]>>,
    /// Of a ball that fits inside.
    pub inner_radius: f64,
}

impl Faces {
    /// For a closed surface, counter-clockwise from outside, that is about `size` across.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]], size: f64) -> Self {
        let surface = Surface::new(vertices, triangles);
        let (face_of, normals) = surface.merge_coplanar(COPLANAR_SHARE * size);
        let reach = |normal: Vec3| vertices.iter().fold(f64::MIN, |far, vertex| max(far, vertex.dot(normal)));
        let planes = Vec::from_iter(normals.iter().map(|&normal| (normal, reach(normal))));

        let (mut corners, mut around) =
            (vec![SmallVec::new(); planes.len()], vec![SmallVec::new(); vertices.len()]);
        let mut edges = Vec::new();
        for &([start, end], triangle) in &surface.sides {
            let faces = [triangle, surface.across([start, end])].map(|triangle| face_of[triangle]);
            if faces[0] != faces[1] {
                corners[usize::from(faces[0])].push(start as u16);
                around[start as usize].push(faces[0]);
            }
            if faces[0] < faces[1] {
                let between = normals[usize::from(faces[0])] + normals[usize::from(faces[1])];
                edges.push(Edge {
                    ends: [start as u16, end as u16],
                    faces,
                    sharpness: 2.0 / between.length(),
                });
            }
        }
        corners.iter_mut().zip(&normals).for_each(|(ring, &normal)| sort_around(ring, normal, vertices));
        let middle = vertices.iter().fold(Vec3::ZERO, |sum, &vertex| sum + vertex) / vertices.len() as f64;
        let inner_radius =
            planes.iter().fold(f64::MAX, |least, (normal, offset)| min(least, offset - normal.dot(middle)));
        Self { planes, corners, edges, around, inner_radius }
    }
}

fn sort_around(ring: &mut [u16], normal: Vec3, vertices: &[Vec3]) {
    let at = |corner: u16| vertices[usize::from(corner)];
    let middle = ring.iter().fold(Vec3::ZERO, |sum, &corner| sum + at(corner)) / ring.len() as f64;
    let [u, v] = normal.tangents();
    let angle = |&corner: &u16| atan2((at(corner) - middle).dot(v), (at(corner) - middle).dot(u));
    ring.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
}

struct Surface<'a> {
    vertices: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    /// Each side of each triangle, sorted.
    sides: Vec<([u32; 2], usize)>,
}

impl<'a> Surface<'a> {
    fn new(vertices: &'a [Vec3], triangles: &'a [[u32; 3]]) -> Self {
        let sides = triangles
            .iter()
            .enumerate()
            .flat_map(|(index, &corners)| sides_of(corners).map(|it| (it, index)));
        let mut sides = Vec::from_iter(sides);
        sides.sort_unstable();
        Self { vertices, triangles, sides }
    }

    /// The triangle on the other side of an edge.
    fn across(&self, [start, end]: [u32; 2]) -> usize {
        self.sides[self.sides.partition_point(|side| side.0 < [end, start])].1
    }

    fn points(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|corner| self.vertices[corner as usize])
    }

    /// Each triangle's face, and each face's normal. Faces grow from their largest triangle, whose normal is surest.
    fn merge_coplanar(&self, tolerance: f64) -> (Vec<u16>, Vec<Vec3>) {
        let area = |triangle: usize| {
            let [a, b, c] = self.points(triangle);
            (b - a).cross(c - a)
        };
        let mut seeds = Vec::from_iter(0..self.triangles.len());
        seeds.sort_by(|&a, &b| area(b).length_squared().total_cmp(&area(a).length_squared()));
        let (mut face_of, mut normals) = (vec![None; seeds.len()], Vec::new());
        for seed in seeds {
            if face_of[seed].is_some() {
                continue;
            }
            let (normal, origin) = (area(seed).try_normalize().unwrap_or(Vec3::Y), self.points(seed)[0]);
            // The far side of a hull that is thinner than the tolerance is another face.
            let is_on_it = |triangle: usize| {
                area(triangle).dot(normal) >= 0.5 * area(triangle).length()
                    && self
                        .points(triangle)
                        .iter()
                        .all(|&point| (point - origin).dot(normal).abs() <= tolerance)
            };
            let mut waiting = vec![seed];
            while let Some(triangle) = waiting.pop() {
                face_of[triangle] = Some(normals.len() as u16);
                let neighbors = sides_of(self.triangles[triangle]).map(|side| self.across(side));
                waiting
                    .extend(neighbors.into_iter().filter(|&next| face_of[next].is_none() && is_on_it(next)));
            }
            normals.push(normal);
        }
        (face_of.into_iter().flatten().collect(), normals)
    }
}

fn sides_of([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
