//! Finds the squares of level floor in which nothing happens, so that one spot can stand for each.
//!
//! They are those of a quadtree over the grid. Each is judged with half its width around it, so squares shrink by steps
//! towards anything of note, and the last stretch is walked cell by cell.

use std::collections::BTreeMap;

use surefoot::math::max;
use surefoot::{Aabb, Vec3};

use super::build::Build;
use super::terrain::{AROUND, Column, Grid, Terrain, Triangle, beside};

/// A square is at least 16 cells wide, and at most a million.
const LEVELS: std::ops::RangeInclusive<u32> = 4..=20;
/// The most triangles that make a straight edge or wall, with the floor before and behind it.
const RIM_TRIANGLES: usize = 12;
/// A normal within this of level or of upright is that.
const TRUE: f64 = 1e-4;

/// A square that is 2^`level` cells wide, at a height in whole skins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square {
    pub level: u32,
    column: Column,
    storey: i64,
}

impl Square {
    /// Those around a point, from the smallest.
    pub fn around(point: Vec3, grid: Grid, build: &Build) -> impl Iterator<Item = Self> + use<> {
        let (cell, storey) = (grid.column(point), (point.y / build.skin).round() as i64);
        LEVELS.map(move |level| Self { level, column: cell.map(|index| index >> level), storey })
    }
}

#[derive(Clone, Copy)]
pub struct Plain {
    pub square: Square,
    /// It has no height.
    pub bounds: Aabb,
    /// That of the floor in it.
    pub area: f64,
}

impl Plain {
    pub fn width(&self) -> f64 {
        self.bounds.max.x - self.bounds.min.x
    }

    /// Two points just beyond each side, so one in each neighbour.
    pub fn exits(&self, cell: f64) -> impl Iterator<Item = Vec3> + use<> {
        let (middle, out, along) = (self.bounds.center(), 0.5 * self.width() + cell, 0.25 * self.width());
        let sides = [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z].into_iter();
        sides.flat_map(move |side| {
            [-along, along].map(|offset| middle + side * out + side.cross(Vec3::Y) * offset)
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// Unbroken floor, and nothing in reach above it.
    Open,
    /// Floor that ends at straight edges or walls, which run right through.
    Rim,
    Detail,
}

pub struct Plains<'a> {
    terrain: &'a Terrain,
    build: &'a Build,
    grid: Grid,
    surveyed: BTreeMap<Square, (Content, f64)>,
}

impl<'a> Plains<'a> {
    pub fn new(terrain: &'a Terrain, build: &'a Build, grid: Grid) -> Self {
        Self { terrain, build, grid, surveyed: BTreeMap::new() }
    }

    /// The width of the smallest square that has room for a jump in its margin.
    pub fn least_width(build: &Build) -> f64 {
        let jump = 2.0 * build.rise_time() * f64::from(build.jumps()) * build.speed;
        max(build.cell() * f64::from(1 << LEVELS.start()), 1.5 * jump)
    }

    /// The largest that holds a point of floor.
    pub fn at(&mut self, foot: Vec3) -> Option<Plain> {
        let floor = self.floor_at(foot)?;
        let mut found = None;
        for square in Square::around(floor, self.grid, self.build) {
            let (content, area) = self.survey(square);
            // A rim without a plain beside it is a bridge or a corridor, whose way a long leg would miss.
            let mut nearby = AROUND
                .into_iter()
                .map(|it| Square { column: beside(square.column, it.map(|it| 2 * it)), ..square });
            let is_plain = content == Content::Open
                || content == Content::Rim && nearby.any(|it| self.survey(it).0 == Content::Open);
            if !is_plain {
                break;
            }
            found = Some(Plain { square, bounds: self.bounds(square), area });
        }
        found.filter(|plain| plain.width() >= Self::least_width(self.build))
    }

    /// The point of level floor at a foot.
    pub fn floor_at(&self, foot: Vec3) -> Option<Vec3> {
        let reach = Vec3::Y * (2.0 * self.build.skin);
        self.terrain
            .ray(foot + reach, reach * -2.0)
            .filter(|hit| hit.normal.y > 1.0 - TRUE * TRUE)
            .map(|hit| hit.point)
    }

    /// The share of a line over a plain that has floor under it, before the first gap.
    pub fn floored_share(&self, from: Vec3, to: Vec3) -> f64 {
        let has_floor = |share: f64| self.floor_at(from + (to - from) * share).is_some();
        let mut samples = (1..=32).map(|it| f64::from(it) / 32.0);
        let Some(gap) = samples.find(|&share| !has_floor(share)) else { return 1.0 };
        (6..30).fold(gap - 1.0 / 32.0, |share, halvings| {
            Some(share + 1.0 / f64::from(1 << halvings)).filter(|&it| has_floor(it)).unwrap_or(share)
        })
    }

    /// Whether two points of one plain are on the same side of its rim.
    pub fn are_together(&self, a: Vec3, b: Vec3) -> bool {
        self.floored_share(a, b) == 1.0 && self.terrain.ray(a + Vec3::Y * self.build.skin, b - a).is_none()
    }

    fn bounds(&self, Square { level, column: [x, z], storey }: Square) -> Aabb {
        let width = self.grid.cell * f64::from(1 << level);
        let low = (self.grid.origin + Vec3::new(x as f64, 0.0, z as f64) * width)
            .with_y(storey as f64 * self.build.skin);
        Aabb::new(low, low + Vec3::new(width, 0.0, width))
    }

    /// What is in and around a square, and the area of the floor in it.
    fn survey(&mut self, square: Square) -> (Content, f64) {
        let bounds = self.bounds(square);
        let Self { terrain, build, surveyed, .. } = self;
        *surveyed
            .entry(square)
            .or_insert_with(|| survey(bounds, terrain, build).unwrap_or((Content::Detail, 0.0)))
    }
}

fn survey(square: Aabb, terrain: &Terrain, build: &Build) -> Option<(Content, f64)> {
    let (y, surround) = (square.min.y, square.grown(square.half_extents().x));
    let reach = build.height + build.jump_height * f64::from(build.jumps()) + build.abilities.mantle_height;
    let down_to = |bottom: f64| {
        terrain.triangles_in(Aabb::new(surround.min.with_y(bottom), surround.max.with_y(y + reach)))
    };
    let is_floor = |triangle: &Triangle| triangle.0.iter().all(|corner| (corner.y - y).abs() <= build.skin);
    // A floor may have a face on each side.
    let floor_area = |triangles: &[Triangle], within: Aabb| {
        let facing =
            |up: bool| triangles.iter().filter(move |it| is_floor(it) && (it.area_vector().y > 0.0) == up);
        let [up, down] = [true, false].map(|up| facing(up).map(|it| it.area_within(within)).sum());
        max(up, down)
    };

    let (near, whole) =
        (down_to(y - build.skin)?, 4.0 * surround.half_extents().x * surround.half_extents().z);
    // The least hole that a walker drops into is larger than a cell.
    if near.iter().all(is_floor)
        && (floor_area(&near, surround) - whole).abs() < 0.25 * build.cell() * build.cell()
    {
        return Some((Content::Open, 0.25 * whole));
    }
    let all = down_to(terrain.bounds.min.y - build.skin).filter(|all| all.len() <= RIM_TRIANGLES)?;
    let runs_through = |triangle: &Triangle| {
        let rise = triangle.area_vector().normalize_or_zero().y.abs();
        let is_inside = |corner: &Vec3| surround.contains(&Aabb::new(corner.with_y(y), corner.with_y(y)));
        !(TRUE..1.0 - TRUE * TRUE).contains(&rise) && !triangle.0.iter().any(is_inside)
    };
    all.iter().all(runs_through).then(|| (Content::Rim, floor_area(&all, square)))
}
