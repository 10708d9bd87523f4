use std::fmt;
use std::ops::ControlFlow;

use surefoot_core::internal::check;
use surefoot_core::{ContentHash, Error, Malformed, Reader, Result, State, Writer, limits};
use surefoot_math::{Aabb, Vec3};

use super::cell_range::CellRange;
use super::height_pyramid::HeightPyramid;
use super::{Part, Region, check_materials, size};
use crate::convex::Primitive;

/// The data of a height field shape.
pub struct HeightField {
    cell_size: f64,
    columns: u32,
    heights: Vec<f64>,
    pub(super) materials: Vec<u16>,
    pyramid: HeightPyramid,
    pub(super) bounds: Aabb,
    pub(super) hash: ContentHash,
}

impl HeightField {
    pub(super) fn new(
        cell_size: f64,
        columns: usize,
        heights: Vec<f64>,
        materials: Vec<u16>,
    ) -> Result<Self> {
        size("cell_size", cell_size)?;
        let count = check::count("heights", heights.len(), limits::MAX_TRIANGLES)?;
        if columns < 2 || count / columns < 2 || !count.is_multiple_of(columns) {
            let problem = format!(
                "has {count} entries in rows of {columns}, but needs 2 or more whole rows of 2 or more"
            );
            return Err(Error::invalid("heights", problem));
        }
        let rows = count / columns;
        check_materials(&materials, (columns - 1) * (rows - 1), "cells")?;
        let far_corner = Vec3::new((columns - 1) as f64, 0.0, (rows - 1) as f64) * cell_size;
        for &height in &heights {
            check::within("heights", height, -limits::MAX_SHAPE_SIZE, limits::MAX_SHAPE_SIZE)?;
        }
        check::within("cell_size times the cells", far_corner.max_element(), 0.0, limits::MAX_SHAPE_SIZE)?;
        let bounds = Aabb::of_points(heights.iter().map(|&height| Vec3::Y * height)).swept(far_corner);

        let mut field = Self {
            cell_size,
            columns: columns as u32,
            pyramid: HeightPyramid::new(&heights, columns),
            heights,
            materials,
            bounds,
            hash: ContentHash::default(),
        };
        field.hash = ContentHash::of_written(|out| field.write_content(out));
        Ok(field)
    }

    /// The distance between neighbouring heights.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// How many heights each row has, along x.
    pub fn columns(&self) -> usize {
        self.columns as usize
    }

    /// The heights, row after row.
    pub fn heights(&self) -> &[f64] {
        &self.heights
    }

    /// The material index of a cell: 0 if none were given.
    pub fn material(&self, [i, k]: [u32; 2]) -> u16 {
        let place = u64::from(k) * u64::from(self.columns - 1) + u64::from(i);
        usize::try_from(place).ok().and_then(|place| self.materials.get(place)).copied().unwrap_or_default()
    }

    fn point(&self, i: u32, k: u32) -> Vec3 {
        let height = self.heights[(k * self.columns + i) as usize];
        Vec3::new(f64::from(i) * self.cell_size, height, f64::from(k) * self.cell_size)
    }

    pub(super) fn for_each_part<'a>(
        &self,
        region: &impl Region,
        visit: &mut impl FnMut(Part, Option<u16>, Primitive<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let rows = self.heights.len() / self.columns();
        let all = CellRange { min: [0; 3], max: [self.columns as i32 - 2, 0, rows as i32 - 2] };
        let mut near = CellRange::touching(&region.bounds(), self.cell_size);
        (near.min[1], near.max[1]) = (0, 0);
        let Some(near) = near.intersection(all) else { return ControlFlow::Continue(()) };

        let bounds_of = |cells: CellRange| {
            let (flat, [low, high]) = (cells.bounds(self.cell_size), self.pyramid.span(cells));
            Aabb::new(flat.min.with_y(low), flat.max.with_y(high))
        };
        near.descend(region, &bounds_of, &mut |[i, _, k]| {
            let (i, k) = (i as u32, k as u32);
            let (across, along) = (self.point(i + 1, k), self.point(i, k + 1));
            let halves = [[self.point(i, k), along, across], [across, along, self.point(i + 1, k + 1)]];
            for (corners, half) in halves.into_iter().zip(0..) {
                if region.reaches(&Aabb::of_points(corners)) {
                    visit(
                        Part::Cell([i, k], half),
                        Some(self.material([i, k])),
                        Primitive::Triangle(corners),
                    )?;
                }
            }
            ControlFlow::Continue(())
        })
    }

    pub(super) fn write_content(&self, out: &mut Writer) {
        (self.cell_size, self.columns).write(out);
        self.heights.write(out);
        self.materials.write(out);
    }

    pub(super) fn read_content(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let (cell_size, columns): (f64, u32) = State::read(input)?;
        Ok(Self::new(cell_size, columns as usize, State::read(input)?, State::read(input)?)?)
    }
}

impl fmt::Debug for HeightField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HeightField({} heights, {})", self.heights.len(), self.hash)
    }
}
