//! Shapes that are built once, and their data for a renderer.

use js_sys::{Float64Array, Int32Array, Object, Uint16Array, Uint32Array};
use surefoot::scene::internal;
use surefoot::{CHUNK_SIZE, HeightField, ShapeKind, Vec3, Voxel, VoxelGrid};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::handle::classes;
use crate::input::{arg, read};
use crate::output::{object, out};
use crate::ts;

/// Checked geometry. It stands wherever a definition takes a `shape`, and all that use it share its memory.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Shape(surefoot::Shape);

classes!(Shape);

impl From<surefoot::Shape> for Shape {
    fn from(shape: surefoot::Shape) -> Self {
        Self(shape)
    }
}

impl From<Shape> for surefoot::Shape {
    fn from(shape: Shape) -> Self {
        shape.0
    }
}

pub fn read_shape(shape: &JsValue) -> Result<surefoot::Shape> {
    crate::input::read_with("shape", shape, internal::read_shape)
}

#[wasm_bindgen]
impl Shape {
    /// Builds a shape from its definition.
    #[wasm_bindgen(constructor)]
    pub fn new(def: ts::ShapeDef) -> Result<Self> {
        read_shape(&def).map(Self)
    }

    /// A hull or a mesh, stretched along its axes. It shares this one's memory.
    pub fn scaled(&self, scale: ts::ScaleLike) -> Result<Self> {
        let scale = if scale.as_f64().is_some() { Vec3::splat(arg!(scale)) } else { read("scale", &scale)? };
        Ok(Self(self.0.scaled(scale)?))
    }

    pub fn bounds(&self) -> Result<ts::Bounds> {
        out(self.0.bounds())
    }

    /// A copy of its measures or its data, for a renderer.
    pub fn geometry(&self) -> Result<ts::Geometry> {
        out(match self.0.kind() {
            &ShapeKind::Sphere { radius, .. } => object!(() => r#type: "sphere", radius: radius),
            &ShapeKind::Capsule { half_height, radius, .. } => round("capsule", half_height, radius),
            &ShapeKind::Cylinder { half_height, radius, .. } => round("cylinder", half_height, radius),
            ShapeKind::Hull(hull) => triangles("hull", hull.vertices(), hull.triangles(), &[]),
            ShapeKind::Mesh(mesh) => {
                let materials: Vec<_> =
                    (0..mesh.triangles().len() as u32).map(|it| mesh.material(it)).collect();
                triangles("mesh", mesh.vertices(), mesh.triangles(), &materials)
            }
            ShapeKind::HeightField(field) => height_field(field),
            ShapeKind::Voxels(grid) => voxels(grid),
            _ => object!(() => r#type: "box", half_extents: self.0.bounds().half_extents()),
        })
    }
}

fn round(kind: &str, half_height: f64, radius: f64) -> Object {
    object!(() => r#type: kind, half_height: half_height, radius: radius)
}

fn triangles(kind: &str, vertices: &[Vec3], triangles: &[[u32; 3]], materials: &[u16]) -> Object {
    let vertices: Vec<_> = vertices.iter().flat_map(|vertex| vertex.to_array()).collect();
    object!(() =>
        r#type: kind,
        vertices: JsValue::from(Float64Array::from(&vertices[..])),
        triangles: JsValue::from(Uint32Array::from(triangles.as_flattened())),
        materials: JsValue::from(Uint16Array::from(materials)),
    )
}

/// Each cell is cut along the same diagonal as the engine cuts it.
fn height_field(field: &HeightField) -> Object {
    let (columns, size) = (field.columns() as u32, field.cell_size());
    let vertex =
        |(&y, at): (&f64, u32)| Vec3::new(f64::from(at % columns) * size, y, f64::from(at / columns) * size);
    let vertices: Vec<_> = field.heights().iter().zip(0..).map(vertex).collect();
    let cells = (0..vertices.len() as u32 - columns).filter(|at| at % columns < columns - 1);
    let halves =
        cells.clone().flat_map(|at| [at, at + columns + 1].map(|corner| [corner, at + columns, at + 1]));
    let upward = halves.map(|[a, b, c]| if a < b { [a, b, c] } else { [a, c, b] });
    let materials = cells.flat_map(|at| [field.material([at % columns, at / columns]); 2]);
    triangles("heightfield", &vertices, &Vec::from_iter(upward), &Vec::from_iter(materials))
}

/// The cells that can be seen, since a solid grid has a thousand times as many.
fn voxels(grid: &VoxelGrid) -> Object {
    let (mut cells, mut materials) = (Vec::new(), Vec::new());
    for (place, chunk) in grid.chunks() {
        for index in 0..CHUNK_SIZE.pow(3) {
            let inner = [0, 1, 2].map(|axis| index / CHUNK_SIZE.pow(axis) % CHUNK_SIZE);
            let Voxel::Solid(material) = chunk.get(inner) else { continue };
            let cell = [0, 1, 2].map(|axis| place[axis] * CHUNK_SIZE + inner[axis]);
            let is_open = |axis: usize, side: i32| {
                grid.get(std::array::from_fn(|it| cell[it] + if it == axis { side } else { 0 }))
                    == Voxel::Empty
            };
            if (0..3).any(|axis| is_open(axis, -1) || is_open(axis, 1)) {
                cells.extend(cell);
                materials.push(material);
            }
        }
    }
    object!(() =>
        r#type: "voxels",
        size: grid.cell_size(),
        cells: JsValue::from(Int32Array::from(&cells[..])),
        materials: JsValue::from(Uint16Array::from(&materials[..])),
    )
}
