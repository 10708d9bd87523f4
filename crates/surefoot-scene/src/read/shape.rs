//! Shapes, and edits to voxels.

use surefoot_collision::{CHUNK_SIZE, DecomposeOptions, Shape, Voxel, VoxelChunk, VoxelEdit, VoxelGrid};
use surefoot_math::Vec3;

use super::sources::Sources;
use super::table::fields;
use super::value::FromValue;
use super::{OpenLevel, Result, Table, Value};
use crate::{LevelOptions, Selection};

const FORMS: [&str; 9] =
    ["box", "sphere", "capsule", "cylinder", "hull", "mesh", "heightfield", "voxels", "file"];

/// The shape of one collider.
pub(crate) fn read(value: Value<'_>, open: OpenLevel<'_>) -> Result<Shape> {
    let several = |value: Value<'_>, key| {
        value.fault(format_args!("`{key}` makes several colliders, so it cannot change the shape of one"))
    };
    if let Some(decompose) = decomposing(value) {
        return Err(several(decompose, "decompose"));
    }
    let pieces = <[Shape; 1]>::try_from(read_pieces(value, open, &mut Sources::default())?);
    pieces.map(|[shape]| shape).map_err(|_| several(value, "collision_names"))
}

/// A shape's key `decompose`, unless that is false.
pub(crate) fn decomposing(shape: Value<'_>) -> Option<Value<'_>> {
    shape.peek("decompose").filter(|value| !matches!(value.read::<bool>(), Ok(false)))
}

/// One shape, or the hulls into which it is decomposed.
pub(super) fn read_pieces(
    value: Value<'_>,
    open: OpenLevel<'_>,
    sources: &mut Sources,
) -> Result<Vec<Shape>> {
    if let Some(shape) = value.node.shape() {
        return Ok(vec![shape.clone()]);
    }
    value.table(|table| {
        let Some(form) = table.at_most_one(&FORMS)? else { return Err(table.missing(&FORMS)) };
        let shape = match form.key {
            "box" => form.accept(Shape::cuboid(form.read::<Vec3>()?)),
            "sphere" => form.accept(Shape::sphere(form.read()?)),
            "capsule" => form.table(|table| round(table, Shape::capsule)),
            "cylinder" => form.table(|table| round(table, Shape::cylinder)),
            "heightfield" => form.table(height_field),
            "voxels" => form.table(voxels),
            _ => return prop(table, form, open, sources),
        };
        Ok(vec![shape?])
    })
}

/// A hull, a mesh or a file. It is scaled last, so that all its sizes share one source and one decomposition.
fn prop(
    table: &mut Table<'_>,
    form: Value<'_>,
    open: OpenLevel<'_>,
    sources: &mut Sources,
) -> Result<Vec<Shape>> {
    let Scale(mut scale) = table.get("scale")?.unwrap_or(Scale(Vec3::splat(1.0)));
    let decomposition = match table.value("decompose") {
        Some(value) if value.is_table() => Some((value, value.table(decompose_options)?)),
        Some(value) => value.read::<bool>()?.then(|| (value, DecomposeOptions::default())),
        None => None,
    };
    let shapes = match form.key {
        "hull" => vec![form.accept(Shape::hull(form.read::<Vec<Vec3>>()?))?],
        "mesh" => vec![form.table(mesh)?],
        _ => level(table, form, open, &mut scale)?,
    };
    let mut pieces = Vec::new();
    for shape in shapes {
        let source = sources.shared(shape);
        // The hulls of a file are in place already.
        match decomposition.filter(|_| form.key != "file" || !source.is_convex()) {
            Some((value, options)) => pieces.extend(value.accept(sources.decomposed(&source, options))?),
            None => pieces.push(source),
        }
    }
    if scale == Vec3::splat(1.0) {
        return Ok(pieces);
    }
    table.accept(pieces.iter().map(|piece| piece.scaled(scale)).collect())
}

/// A file whose own units are past the limits can be read only at its scale, which that uses up.
fn level(
    table: &mut Table<'_>,
    form: Value<'_>,
    open: OpenLevel<'_>,
    scale: &mut Vec3,
) -> Result<Vec<Shape>> {
    let (file, options) = (form.read()?, fields!(table, LevelOptions::default(), LevelOptions { up }));
    let selection = selection(table)?;
    table.refuse_unknown_keys()?;
    let shape = open(file, options, &selection).or_else(|cause| {
        let shrinks_evenly = *scale == Vec3::splat(scale.x) && scale.x > 0.0 && scale.x < 1.0;
        let factor = std::mem::replace(scale, Vec3::splat(1.0)).x;
        if shrinks_evenly { open(file, options.with_scale(factor), &selection) } else { Err(cause) }
    });
    shape.map_err(|cause| form.fault(cause))
}

/// The keys that choose the parts of a level. One pattern needs no list.
pub fn selection(table: &mut Table<'_>) -> Result<Selection> {
    let mut patterns = |key| match table.value(key) {
        Some(list) if list.is_list() => list.read::<Vec<&str>>(),
        other => other.map(|one| one.read()).into_iter().collect(),
    };
    let selection =
        Selection::default().with_include(patterns("include")?).with_exclude(patterns("exclude")?);
    Ok(fields!(table, selection, Selection { collision_names }))
}

fn decompose_options(table: &mut Table<'_>) -> Result<DecomposeOptions> {
    Ok(fields!(table, DecomposeOptions::default(), DecomposeOptions { max_hulls, resolution, concavity }))
}

/// A factor for each axis, or one for all.
struct Scale(Vec3);

impl FromValue<'_> for Scale {
    fn from_value(value: Value<'_>) -> Result<Self> {
        if value.is_list() {
            return value.read().map(Self);
        }
        let factor = value.read().map_err(|_| value.expected("a finite number, or a list of 3"))?;
        Ok(Self(Vec3::splat(factor)))
    }
}

fn round(table: &mut Table<'_>, build: fn(f64, f64) -> surefoot_core::Result<Shape>) -> Result<Shape> {
    let shape = build(table.require("half_height")?, table.require("radius")?);
    table.accept(shape)
}

fn mesh(table: &mut Table<'_>) -> Result<Shape> {
    let vertices: Vec<Vec3> = table.require("vertices")?;
    let triangles: Vec<[u32; 3]> = table.require("triangles")?;
    let materials: Vec<u16> = table.get("materials")?.unwrap_or_default();
    table.accept(Shape::mesh_with_materials(vertices, triangles, materials))
}

fn height_field(table: &mut Table<'_>) -> Result<Shape> {
    let cell = table.require("cell")?;
    let (columns, heights) = rows::<f64>(table.require("heights")?)?;
    let materials = table.value("materials").map(rows::<u16>).transpose()?.unwrap_or_default().1;
    table.accept(Shape::height_field_with_materials(cell, columns, heights, materials))
}

/// The length of the rows, which must be alike, and their items one after another.
fn rows<'a, T: FromValue<'a>>(value: Value<'a>) -> Result<(usize, Vec<T>)> {
    let (mut columns, mut items) = (None, Vec::new());
    for row in value.read::<Vec<Value<'a>>>()? {
        let numbers: Vec<T> = row.read()?;
        let first = *columns.get_or_insert(numbers.len());
        if numbers.len() != first {
            return Err(row.expected(format_args!("{first} numbers in each row, as in the first")));
        }
        items.extend(numbers);
    }
    Ok((columns.unwrap_or(0), items))
}

fn voxels(table: &mut Table<'_>) -> Result<Shape> {
    let size: Value<'_> = table.require("size")?;
    let mut grid = size.accept(VoxelGrid::new(size.read()?))?;
    for value in table.tables("boxes")? {
        value.accept(grid.edit(&value.table(voxel_box)?))?;
    }
    let solid = solid(table)?;
    for cell in table.get::<Vec<Value<'_>>>("solid")?.unwrap_or_default() {
        cell.accept(grid.edit(&VoxelEdit::Cell(cell.read()?, solid)))?;
    }
    Ok(Shape::voxels(grid))
}

fn solid(table: &mut Table<'_>) -> Result<Voxel> {
    Ok(Voxel::Solid(table.get("material")?.unwrap_or(0)))
}

fn filling(table: &mut Table<'_>) -> Result<Voxel> {
    let solid = solid(table)?;
    Ok(if table.get("solid")?.unwrap_or(true) { solid } else { Voxel::Empty })
}

pub(super) fn voxel_cell(table: &mut Table<'_>) -> Result<VoxelEdit> {
    Ok(VoxelEdit::Cell(table.require("cell")?, filling(table)?))
}

pub(super) fn voxel_box(table: &mut Table<'_>) -> Result<VoxelEdit> {
    Ok(VoxelEdit::Box(table.require("from")?, table.require("to")?, filling(table)?))
}

pub(super) fn voxel_chunk(table: &mut Table<'_>) -> Result<VoxelEdit> {
    let (place, solid) = (table.require("chunk")?, solid(table)?);
    let mut chunk = VoxelChunk::from_fn(|_| Voxel::Empty);
    for value in table.get::<Vec<Value<'_>>>("solid")?.unwrap_or_default() {
        let cell: [i32; 3] = value.read()?;
        if !cell.iter().all(|index| (0..CHUNK_SIZE).contains(index)) {
            let last = CHUNK_SIZE - 1;
            return Err(
                value.fault(format_args!("{cell:?} is outside a chunk, whose cells go from 0 to {last}"))
            );
        }
        value.accept(chunk.set(cell, solid))?;
    }
    Ok(VoxelEdit::Chunk(place, chunk))
}
