//! Shapes as triangles.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use surefoot::{CHUNK_SIZE, HeightField, Shape, ShapeKind, Vec3, Voxel, VoxelChunk};

/// The most triangles or cells in one piece, which keeps a piece within what any graphics card takes.
const PIECE_SIZE: usize = 1 << 16;
/// Around a round shape, and from its equator to a pole.
const SEGMENTS: u32 = 32;
const RINGS: u32 = 8;

/// One side of a triangle, counter-clockwise as seen from outside.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// In the shape's frame.
    pub corners: [Vec3; 3],
    /// At the corners, if the surface is round.
    pub smooth: Option<[Vec3; 3]>,
    /// Its material index, where the shape has its own.
    pub material: Option<u16>,
}

impl Face {
    /// Of length 1, or 0 if the face has no area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or_zero()
    }
}

/// A piece of a shape. Equal ones have the same faces, so a dig rebuilds only its own chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry(Piece);

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    /// These triangles of a mesh, or cells of a height field, or else the whole shape.
    Of(Shape, Range<usize>),
    Chunk([i32; 3], VoxelChunk, f64),
}

type Visit<'a> = &'a mut dyn FnMut(Face);

impl Geometry {
    /// The pieces of a shape, each with a label that it keeps while others change.
    pub fn of(shape: &Shape) -> Vec<([i32; 3], Self)> {
        let count = match shape.kind() {
            ShapeKind::Voxels(grid) => {
                let piece = |at, chunk: &VoxelChunk| Self(Piece::Chunk(at, chunk.clone(), grid.cell_size()));
                return grid.chunks().map(|(at, chunk)| (at, piece(at, chunk))).collect();
            }
            ShapeKind::Mesh(mesh) => mesh.triangles().len(),
            ShapeKind::HeightField(field) => {
                (field.columns() - 1) * (field.heights().len() / field.columns() - 1)
            }
            _ => 1,
        };
        let ranges = (0..count).step_by(PIECE_SIZE).map(|first| first..count.min(first + PIECE_SIZE));
        ranges.zip(0..).map(|(range, index)| ([index, 0, 0], Self(Piece::Of(shape.clone(), range)))).collect()
    }

    /// Visits its faces. Meshes and height fields have both their sides.
    pub fn for_each_face(&self, visit: Visit<'_>) {
        let (shape, range) = match &self.0 {
            Piece::Chunk(at, chunk, size) => return voxels(*at, chunk, *size, visit),
            Piece::Of(shape, range) => (shape, range.clone()),
        };
        match shape.kind() {
            &ShapeKind::Sphere { radius, .. } => capsule(0.0, radius, visit),
            &ShapeKind::Capsule { half_height, radius, .. } => capsule(half_height, radius, visit),
            &ShapeKind::Cylinder { half_height, radius, .. } => cylinder(half_height, radius, visit),
            ShapeKind::Hull(hull) => {
                let corners =
                    hull.triangles().iter().map(|it| it.map(|index| hull.vertices()[index as usize]));
                corners.for_each(|corners| visit(Face { corners, smooth: None, material: None }));
            }
            ShapeKind::Mesh(mesh) => range.for_each(|triangle| {
                if let Some(corners) = mesh.corners(triangle as u32) {
                    both_sides(corners, mesh.material(triangle as u32), visit);
                }
            }),
            ShapeKind::HeightField(field) => range.for_each(|cell| field_cell(field, cell, visit)),
            // A box is its own bounds, and they will do for any kind that is yet to come.
            _ => sides().for_each(|side| {
                box_side(shape.bounds().center(), shape.bounds().half_extents(), side, None, visit)
            }),
        }
    }

    pub(super) fn is_mesh(&self) -> bool {
        matches!(&self.0, Piece::Of(shape, _) if matches!(shape.kind(), ShapeKind::Mesh(_)))
    }

    /// The width of the checks that suit it, in metres.
    pub fn check_size(&self) -> f64 {
        match &self.0 {
            Piece::Chunk(_, _, size) => *size,
            Piece::Of(shape, _) => shape.bounds().half_extents().max_element().min(1.0),
        }
    }
}

fn both_sides([a, b, c]: [Vec3; 3], material: u16, visit: Visit<'_>) {
    for corners in [[a, b, c], [a, c, b]] {
        visit(Face { corners, smooth: None, material: Some(material) });
    }
}

/// Cut along the same diagonal as the engine cuts it.
fn field_cell(field: &HeightField, cell: usize, visit: Visit<'_>) {
    let (i, k, size) = (cell % (field.columns() - 1), cell / (field.columns() - 1), field.cell_size());
    let point = |i, k| Vec3::new(i as f64 * size, field.heights()[k * field.columns() + i], k as f64 * size);
    for corner in [point(i, k), point(i + 1, k + 1)] {
        both_sides([corner, point(i, k + 1), point(i + 1, k)], field.material([i as u32, k as u32]), visit);
    }
}

/// An axis and a sign.
fn sides() -> impl Iterator<Item = (usize, i32)> {
    (0..3).flat_map(|axis| [(axis, 1), (axis, -1)])
}

fn box_side(centre: Vec3, half: Vec3, (axis, sign): (usize, i32), material: Option<u16>, visit: Visit<'_>) {
    let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * half[(axis + turn) % 3]);
    let (middle, u) = (centre + out * f64::from(sign), u * f64::from(sign));
    for corners in [[-u - v, u - v, u + v], [-u - v, u + v, v - u]] {
        visit(Face { corners: corners.map(|corner| middle + corner), smooth: None, material });
    }
}

fn voxels(at: [i32; 3], chunk: &VoxelChunk, size: f64, visit: Visit<'_>) {
    for index in 0..CHUNK_SIZE.pow(3) {
        let cell = [0, 1, 2].map(|axis| index / CHUNK_SIZE.pow(axis) % CHUNK_SIZE);
        let Voxel::Solid(material) = chunk.get(cell) else { continue };
        let centre = Vec3::from([0, 1, 2].map(|axis| f64::from(at[axis] * CHUNK_SIZE + cell[axis]) + 0.5));
        for (axis, sign) in sides() {
            let mut neighbour = cell;
            neighbour[axis] += sign;
            if chunk.get(neighbour) == Voxel::Empty {
                box_side(centre * size, Vec3::splat(size / 2.0), (axis, sign), Some(material), visit);
            }
        }
    }
}

fn capsule(half_height: f64, radius: f64, visit: Visit<'_>) {
    let ring = |latitude: f64, y: f64| {
        let normal = Vec3::new(latitude.cos(), latitude.sin(), 0.0);
        (normal * radius + Vec3::Y * y, normal)
    };
    let latitudes = || (0..=RINGS).map(|ring| f64::from(ring) / f64::from(RINGS) * FRAC_PI_2);
    let lower = latitudes().map(|latitude| ring(latitude - FRAC_PI_2, -half_height));
    lathe(&lower.chain(latitudes().map(|latitude| ring(latitude, half_height))).collect::<Vec<_>>(), visit);
}

fn cylinder(half_height: f64, radius: f64, visit: Visit<'_>) {
    let (top, rim) = (Vec3::Y * half_height, Vec3::X * radius);
    for (from, to, normal) in
        [(-top, rim - top, -Vec3::Y), (rim - top, rim + top, Vec3::X), (rim + top, top, Vec3::Y)]
    {
        lathe(&[(from, normal), (to, normal)], visit);
    }
}

/// Spins an outline of points and their normals, which runs upwards in the xy plane, about y.
fn lathe(outline: &[(Vec3, Vec3)], visit: Visit<'_>) {
    let spun = |flat: Vec3, segment: u32| {
        let (sin, cos) = (f64::from(segment) / f64::from(SEGMENTS) * TAU).sin_cos();
        Vec3::new(flat.x * cos, flat.y, -flat.x * sin)
    };
    for (band, this) in outline.windows(2).flat_map(|band| (0..SEGMENTS).map(move |segment| (band, segment)))
    {
        let next = this + 1;
        for triangle in [[(0, this), (0, next), (1, next)], [(0, this), (1, next), (1, this)]] {
            let corners = triangle.map(|(row, segment)| spun(band[row].0, segment));
            let normals = triangle.map(|(row, segment)| spun(band[row].1, segment));
            visit(Face { corners, smooth: Some(normals), material: None });
        }
    }
}
