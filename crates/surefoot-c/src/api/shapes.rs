//! Shapes

use engine::{Voxel, VoxelEdit, VoxelGrid};

use super::prelude::*;

/// Checked geometry, which never changes. All that use it share its memory, so destroy it whenever you like.
pub struct Shape(pub(crate) engine::Shape);

/// Three indices into a list of vertices.
#[repr(C)]
pub struct Triangle {
    pub(crate) a: u32,
    pub(crate) b: u32,
    pub(crate) c: u32,
}

/// Cells to fill or to clear. It includes both corners.
#[repr(C)]
pub struct VoxelBox {
    from: Cell,
    to: Cell,
    /// From 0 to 65,535, or −1 to clear.
    material: i32,
}

impl VoxelBox {
    pub fn edit(&self) -> Result<VoxelEdit> {
        Ok(VoxelEdit::Box(self.from.get(), self.to.get(), voxel(self.material)?))
    }
}

pub fn voxel(material: i32) -> Result<Voxel> {
    match u16::try_from(material) {
        Ok(material) => Ok(Voxel::Solid(material)),
        Err(_) if material == -1 => Ok(Voxel::Empty),
        Err(_) => Err(Failure::invalid(format_args!("material must be from -1 to 65535, not {material}"))),
    }
}

mirror! {
    #[of(engine::DecomposeOptions = engine::DecomposeOptions::default())]
    pub struct DecomposeOptions {
        #[init(sf_init_decompose_options)] head: Head,
        max_hulls: u32,
        resolution: u32,
        concavity: f64,
    }
}

fn create(shape: New<Shape>, build: impl FnOnce() -> Result<engine::Shape>) -> Status {
    call(|| shape.create("shape", || build().map(Shape)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_box(half_extents: Vec3, shape: New<Shape>) -> Status {
    create(shape, || Ok(engine::Shape::cuboid(half_extents.get())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_sphere(radius: f64, shape: New<Shape>) -> Status {
    create(shape, || Ok(engine::Shape::sphere(radius)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_capsule(half_height: f64, radius: f64, shape: New<Shape>) -> Status {
    create(shape, || Ok(engine::Shape::capsule(half_height, radius)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_cylinder(half_height: f64, radius: f64, shape: New<Shape>) -> Status {
    create(shape, || Ok(engine::Shape::cylinder(half_height, radius)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_hull(points: List<Vec3>, point_count: Length, shape: New<Shape>) -> Status {
    create(shape, || Ok(engine::Shape::hull(points.get("points", point_count)?.iter().map(|it| it.get()))?))
}

/// Triangles that are solid from both sides. It has no materials, or one for each triangle.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_mesh(
    vertices: List<Vec3>,
    vertex_count: Length,
    triangles: List<Triangle>,
    triangle_count: Length,
    materials: List<u16>,
    material_count: Length,
    shape: New<Shape>,
) -> Status {
    create(shape, || {
        let vertices = vertices.get("vertices", vertex_count)?.iter().map(|it| it.get());
        let triangles = triangles.get("triangles", triangle_count)?.iter().map(|it| [it.a, it.b, it.c]);
        Ok(match materials.get("materials", material_count)? {
            [] => engine::Shape::mesh(vertices, triangles),
            materials => engine::Shape::mesh_with_materials(vertices, triangles, materials.iter().copied()),
        }?)
    })
}

/// `heights[k * columns + i]` is y at x = i · cell_size, z = k · cell_size. It has no materials, or one for each cell.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_height_field(
    cell_size: f64,
    columns: usize,
    heights: List<f64>,
    height_count: Length,
    materials: List<u16>,
    material_count: Length,
    shape: New<Shape>,
) -> Status {
    create(shape, || {
        let heights = heights.get("heights", height_count)?.iter().copied();
        Ok(match materials.get("materials", material_count)? {
            [] => engine::Shape::height_field(cell_size, columns, heights),
            given => {
                engine::Shape::height_field_with_materials(cell_size, columns, heights, given.iter().copied())
            }
        }?)
    })
}

/// A grid in which cell i spans i · cell_size to (i + 1) · cell_size, with these boxes filled or cleared in order.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_voxels(
    cell_size: f64,
    boxes: List<VoxelBox>,
    box_count: Length,
    shape: New<Shape>,
) -> Status {
    create(shape, || {
        let mut grid = VoxelGrid::new(cell_size)?;
        for cells in boxes.get("boxes", box_count)? {
            grid.edit(&cells.edit()?)?;
        }
        Ok(engine::Shape::voxels(grid))
    })
}

/// A hull or a mesh, stretched along its axes. It shares the source's memory.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_scaled(source: In<Shape>, scale: Vec3, shape: New<Shape>) -> Status {
    create(shape, || Ok(source.get("source")?.0.scaled(scale.get())?))
}

/// A few hulls in place of a mesh, so that a body can be dynamic. You own each. The buffer must hold `max_hulls`.
/// Another machine may find other hulls.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_create_hulls(
    source: In<Shape>,
    options: Optional<DecomposeOptions>,
    hulls: Buffer<Option<Box<Shape>>>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    call(|| {
        let options: engine::DecomposeOptions = options.take("options")?;
        hulls.fill_within(capacity, count, options.max_hulls as usize, || {
            Ok(source.get("source")?.0.decompose(options)?.into_iter().map(|hull| Some(Shape(hull).into())))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_destroy(shape: Option<Box<Shape>>) {
    destroy(shape);
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_get_bounds(shape: In<Shape>, bounds: Out<Aabb>) -> Status {
    call(|| bounds.fill("bounds", || Ok(Aabb::of(&shape.get("shape")?.0.bounds()))))
}
