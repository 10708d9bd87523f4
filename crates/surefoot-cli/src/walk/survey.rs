//! A quick, coarse look at a level with rays, to guess which floor players are meant to be on.

use std::collections::BTreeSet;

use surefoot::math::max;
use surefoot::{Aabb, Hit, Vec3};

use super::build::Build;
use super::terrain::{AROUND, Column, Grid, Terrain, Triangle, beside};

/// The triangles from which floor is sought: this many of the largest, and as many again from all over.
const SEEDS: usize = 300;
/// A patch with this many samples is as large as matters.
const PATCH_SAMPLES: usize = 6_000;
/// Bounds the work on a huge level.
const ALL_SAMPLES: usize = 80_000;
/// A triangle this many times as wide as the bulk of the level is a sea or a horizon.
const BACKDROP: f64 = 4.0;
/// The bulk counts as at least this many walkers' heights wide, as one statue may have most of the triangles.
const LEAST_BULK: f64 = 30.0;

/// What a sample of floor is worth, where one under the open sky is worth 1.
mod worth {
    /// A roof is as large as the floor under it, and must lose.
    pub const INDOORS: f64 = 3.0;
    /// Under the back of a face: a room with a thin roof, or the ground inside a block.
    pub const UNDER_A_SHELL: f64 = 1.5;
    /// The back of a face under the back of another is the inside of a solid.
    pub const INSIDE_A_SOLID: f64 = 0.1;
    pub const BACKDROP: f64 = 0.01;
    /// The factor for a patch that no wall faces, such as a roof or an island.
    pub const UNFENCED: f64 = 0.25;
}

/// Points of floor, the likeliest first: patch by patch, and from the middle of each outward.
pub fn floor(terrain: &Terrain, build: &Build) -> Vec<Vec3> {
    let mut floors: Vec<_> = terrain
        .triangles()
        .filter(|triangle| build.is_floor(triangle.area_vector().normalize_or_zero()))
        .collect();
    let spread: Vec<_> = floors.iter().copied().step_by(floors.len().div_ceil(SEEDS).max(1)).collect();
    floors.sort_by_cached_key(|triangle| std::cmp::Reverse(triangle.area_vector().length().to_bits()));

    let mut survey = Survey {
        terrain,
        build,
        // Off the round numbers, where a level has its seams.
        grid: Grid { origin: Vec3::splat(0.137), cell: 2.0 * build.radius },
        widest: BACKDROP * max(bulk_width(terrain), LEAST_BULK * build.height),
        seen: BTreeSet::new(),
    };
    // The two kinds take turns, so that neither uses up the samples.
    let seeds = spread.iter().zip(&floors).flat_map(|(any, large)| [large, any]);
    let mut patches: Vec<_> = seeds.filter_map(|seed| survey.flood(seed)).collect();
    patches.sort_by(|a, b| b.score().total_cmp(&a.score()));
    patches.into_iter().flat_map(Patch::middle_first).collect()
}

/// How far apart the triangles lie, without the outermost twentieth on each side.
fn bulk_width(terrain: &Terrain) -> f64 {
    let width = |axis: usize| {
        let mut places: Vec<_> = terrain.triangles().map(|triangle| triangle.middle()[axis]).collect();
        places.sort_unstable_by(f64::total_cmp);
        let outermost = places.len() / 20;
        places[places.len() - 1 - outermost] - places[outermost]
    };
    max(width(0), width(2))
}

/// Floor that hangs together.
#[derive(Default)]
struct Patch {
    /// Each with the number of sides on which the floor ends.
    samples: Vec<(Vec3, usize)>,
    worth: f64,
    walls: u32,
    /// Drops, and the backs of walls, which are not meant to be seen.
    other_ends: u32,
}

impl Patch {
    fn score(&self) -> f64 {
        let fenced = f64::from(self.walls) / f64::from((self.walls + self.other_ends).max(1));
        self.worth * (worth::UNFENCED + (1.0 - worth::UNFENCED) * fenced)
    }

    fn middle_first(mut self) -> impl Iterator<Item = Vec3> {
        let first = self.samples[0].0;
        let sum = self.samples.iter().fold(Vec3::ZERO, |sum, &(point, _)| sum + (point - first));
        let middle = first + sum / self.samples.len() as f64;
        self.samples.sort_by_cached_key(|&(point, ends)| (ends, point.distance(middle).to_bits()));
        self.samples.into_iter().map(|(point, _)| point)
    }
}

struct Survey<'a> {
    terrain: &'a Terrain,
    build: &'a Build,
    grid: Grid,
    /// The widest triangle that is no backdrop.
    widest: f64,
    /// Columns, each with a storey.
    seen: BTreeSet<(Column, i64)>,
}

impl Survey<'_> {
    fn flood(&mut self, seed: &Triangle) -> Option<Patch> {
        if self.seen.len() >= ALL_SAMPLES {
            return None;
        }
        let (waist, mut patch) = (Vec3::Y * self.build.waist(), Patch::default());
        let start = self.terrain.ray(seed.middle() + waist, waist * -2.0)?;
        self.add(&mut patch, &start, self.worth(&start)?);
        let mut next = 0;
        while next < PATCH_SAMPLES
            && let Some(&(from, _)) = patch.samples.get(next)
        {
            for &side in &AROUND[..4] {
                let to = self.grid.middle(beside(self.grid.column(from), side), from.y);
                let ends = if let Some(wall) = self.terrain.ray(from + waist, to - from) {
                    if self.terrain.is_back(&wall) { &mut patch.other_ends } else { &mut patch.walls }
                } else {
                    let floor = self.terrain.ray(to + waist, waist * -2.0);
                    match floor.map(|floor| (floor, self.worth(&floor))) {
                        Some((floor, Some(worth))) => {
                            self.add(&mut patch, &floor, worth);
                            continue;
                        }
                        Some((_, None)) => &mut patch.walls,
                        None => &mut patch.other_ends,
                    }
                };
                *ends += 1;
                patch.samples[next].1 += 1;
            }
            next += 1;
        }
        (next > 0).then_some(patch)
    }

    fn add(&mut self, patch: &mut Patch, floor: &Hit, worth: f64) {
        let storey = (floor.point.y / self.build.waist()).round() as i64;
        if self.seen.insert((self.grid.column(floor.point), storey)) {
            patch.samples.push((floor.point, 0));
            patch.worth += worth;
        }
    }

    /// Nothing if it is too steep, or has no headroom.
    fn worth(&self, floor: &Hit) -> Option<f64> {
        let ceiling = self.terrain.over(floor.point + Vec3::Y * self.build.skin);
        if !self.build.is_floor(floor.normal) || ceiling.is_some_and(|hit| hit.distance < self.build.height) {
            return None;
        }
        let width = 2.0 * Aabb::of_points(self.terrain.triangle_hit(floor).0).half_extents().max_element();
        Some(match ceiling {
            _ if width > self.widest => worth::BACKDROP,
            Some(ceiling) if !self.terrain.is_back(&ceiling) => worth::INDOORS,
            Some(_) if self.terrain.is_back(floor) => worth::INSIDE_A_SOLID,
            Some(_) => worth::UNDER_A_SHELL,
            None => 1.0,
        })
    }
}
