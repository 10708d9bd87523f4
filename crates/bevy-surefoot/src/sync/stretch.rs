//! Applies a transform's scale and shear to any shape. The engine itself scales only hulls and meshes.

use std::f64::consts::{FRAC_PI_2, TAU};

use surefoot::math::sin_cos;
use surefoot::{Error, HeightField, Mat3, Result, Shape, ShapeKind, Vec3, VoxelEdit, VoxelGrid};

/// Factors that differ by less than this share are equal. It keeps the rounding of `f32` rotations and of exported
/// scales from turning a box or a ball into a hull.
const ROUNDING: f64 = 1e-5;
/// The sides of the hull that stands in for a round shape. It lies at most 1% inside an ellipsoid.
const SIDES: u32 = 32;

pub(super) fn check(stretch: Mat3) -> Result<()> {
    let volume = stretch.x.cross(stretch.y).dot(stretch.z);
    if volume.is_finite() && volume != 0.0 {
        return Ok(());
    }
    Err(Error::invalid("scale", format_args!("is {}, but must be finite and not zero", diagonal(stretch))))
}

/// The same kind of shape where there is one, and otherwise a hull.
pub(super) fn stretched(shape: &Shape, stretch: Mat3) -> Result<Shape> {
    if stretch == Mat3::IDENTITY {
        return Ok(shape.clone());
    }
    let (scale, size) = (diagonal(stretch), diagonal(stretch).abs());
    let slack = ROUNDING * size.max_element();
    let shear = (stretch - Mat3::from_diagonal(scale)).abs();
    let is_square = shear.x.max(shear.y).max(shear.z).max_element() <= slack;
    let is_round = is_square && (size.x - size.z).abs() <= slack;
    let is_even = is_round && (size.x - size.y).abs() <= slack;
    let is_upright = scale.min_element() > 0.0;
    let hull = |points: Vec<Vec3>| Shape::hull(points.into_iter().map(|point| stretch * point));

    match *shape.kind() {
        ShapeKind::Sphere { radius, .. } if is_even => Shape::sphere(radius * size.x),
        ShapeKind::Sphere { radius, .. } => hull(capsule_points(0.0, radius)),
        ShapeKind::Capsule { radius, half_height, .. } if is_even => {
            Shape::capsule(half_height * size.x, radius * size.x)
        }
        ShapeKind::Capsule { radius, half_height, .. } => hull(capsule_points(half_height, radius)),
        ShapeKind::Cylinder { radius, half_height, .. } if is_round => {
            Shape::cylinder(half_height * size.y, radius * size.x)
        }
        ShapeKind::Cylinder { radius, half_height, .. } => hull(rings(half_height, radius).collect()),
        ShapeKind::Cuboid { half_extents, .. } if is_square => {
            Shape::cuboid(Mat3::from_diagonal(size) * half_extents)
        }
        ShapeKind::Cuboid { half_extents, .. } => hull(corners(half_extents)),
        ShapeKind::Hull(_) | ShapeKind::Mesh(_) if is_square => shape.scaled(scale),
        ShapeKind::Hull(ref points) => hull(points.vertices().to_vec()),
        ShapeKind::Mesh(ref mesh) => Shape::mesh_with_materials(
            mesh.vertices().iter().map(|&vertex| stretch * vertex),
            mesh.triangles().iter().copied(),
            (0..mesh.triangles().len() as u32).map(|triangle| mesh.material(triangle)),
        ),
        ShapeKind::HeightField(ref field) if is_round && is_upright => scaled_field(field, scale),
        ShapeKind::Voxels(ref grid) if is_even && is_upright => scaled_grid(grid, scale.x),
        _ => Err(Error::invalid(
            "scale",
            format_args!("is {scale}, but a grid's cells must stay square and unmirrored"),
        )),
    }
}

fn diagonal(matrix: Mat3) -> Vec3 {
    Vec3::new(matrix.x.x, matrix.y.y, matrix.z.z)
}

fn corners(half_extents: Vec3) -> Vec<Vec3> {
    let side =
        |corner: usize, axis: usize| half_extents[axis] * if corner >> axis & 1 == 0 { -1.0 } else { 1.0 };
    (0..8).map(|corner| Vec3::new(side(corner, 0), side(corner, 1), side(corner, 2))).collect()
}

/// Two circles about y, one at each side of the origin.
fn rings(height: f64, radius: f64) -> impl Iterator<Item = Vec3> {
    (0..SIDES).flat_map(move |side| {
        let (sine, cosine) = sin_cos(TAU * f64::from(side) / f64::from(SIDES));
        [-height, height].map(|y| Vec3::new(radius * cosine, y, radius * sine))
    })
}

fn capsule_points(half_height: f64, radius: f64) -> Vec<Vec3> {
    let latitudes = (0..SIDES / 4).flat_map(|ring| {
        let (sine, cosine) = sin_cos(FRAC_PI_2 * f64::from(ring) / f64::from(SIDES / 4));
        rings(half_height + radius * sine, radius * cosine)
    });
    let pole = Vec3::Y * (half_height + radius);
    latitudes.chain([pole, -pole]).collect()
}

fn scaled_field(field: &HeightField, scale: Vec3) -> Result<Shape> {
    let (columns, rows) = (field.columns() as u32, (field.heights().len() / field.columns()) as u32);
    Shape::height_field_with_materials(
        field.cell_size() * scale.x,
        field.columns(),
        field.heights().iter().map(|height| height * scale.y),
        (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| field.material([column, row]))),
    )
}

fn scaled_grid(grid: &VoxelGrid, scale: f64) -> Result<Shape> {
    let mut scaled = VoxelGrid::new(grid.cell_size() * scale)?;
    for (place, chunk) in grid.chunks() {
        scaled.edit(&VoxelEdit::Chunk(place, chunk.clone()))?;
    }
    Ok(Shape::voxels(scaled))
}
