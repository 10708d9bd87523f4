//! A quick, coarse look at a level with rays, to guess which floor players are meant to be on.

use std::collections::BTreeSet;

use surefoot_collision::Hit;
use surefoot_kinematic::CharacterDef;
use surefoot_math::{Vec3, cos, max};

use super::ground::{Face, Ground};
use super::waist;

/// Off the round numbers, where a level has its seams.
const GRID_OFFSET: f64 = 0.137;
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
pub(super) fn floor(ground: &Ground<'_>, character: &CharacterDef) -> Vec<Vec3> {
    let (mut faces, height) = (ground.faces(), 2.0 * (character.half_height + character.radius));
    if faces.is_empty() {
        return Vec::new();
    }
    let mut survey = Survey {
        ground,
        character,
        height,
        cell: 2.0 * character.radius,
        widest: BACKDROP * max(bulk_width(&faces), LEAST_BULK * height),
        is_one_shell: is_one_shell(ground, &faces, character),
        seen: BTreeSet::new(),
    };
    faces.retain(|face| survey.is_floor(face.area.normalize_or_zero()));
    let spread: Vec<_> = faces.iter().copied().step_by(faces.len().div_ceil(SEEDS).max(1)).collect();
    faces.sort_by_cached_key(|face| std::cmp::Reverse(face.area.length().to_bits()));

    // The two kinds take turns, so that neither uses up the samples.
    let seeds = spread.iter().zip(&faces).flat_map(|(any, large)| [large, any]);
    let mut patches: Vec<_> = seeds.filter_map(|seed| survey.flood(seed)).collect();
    patches.sort_by(|a, b| b.score().total_cmp(&a.score()));
    patches.into_iter().flat_map(Patch::middle_first).collect()
}

/// How far apart the faces lie, without the outermost twentieth on each side.
fn bulk_width(faces: &[Face]) -> f64 {
    let width = |axis: usize| {
        let mut places: Vec<_> = faces.iter().map(|face| face.middle[axis]).collect();
        places.sort_unstable_by(f64::total_cmp);
        let outermost = places.len() / 20;
        places[places.len() - 1 - outermost] - places[outermost]
    };
    max(width(0), width(2))
}

/// Whether the way down from under the highest roof ends on the back of the level's lowest floor. A block that is part of
/// a level has something higher than it, or lower.
fn is_one_shell(ground: &Ground<'_>, faces: &[Face], character: &CharacterDef) -> bool {
    let roofs =
        faces.iter().filter(|face| face.area.y.abs() > 0.1 * face.area.length()).map(|face| face.middle);
    let by_height = |a: &Vec3, b: &Vec3| a.y.total_cmp(&b.y);
    let (Some(top), Some(bottom)) = (roofs.clone().max_by(by_height), roofs.min_by(by_height)) else {
        return false;
    };
    let floor = ground.ray(top - Vec3::Y * character.settings.skin, Vec3::Y * (bottom.y - top.y - 1.0));
    floor.is_some_and(|hit| ground.is_back(&hit) && hit.point.y - bottom.y < character.radius)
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
    ground: &'a Ground<'a>,
    character: &'a CharacterDef,
    height: f64,
    /// The side of a column.
    cell: f64,
    /// The widest triangle that is no backdrop.
    widest: f64,
    /// Whether the level is one closed building whose faces look outward, which would pass for a solid.
    is_one_shell: bool,
    /// Columns, each with a storey.
    seen: BTreeSet<([i64; 2], i64)>,
}

impl Survey<'_> {
    fn flood(&mut self, seed: &Face) -> Option<Patch> {
        if self.seen.len() >= ALL_SAMPLES {
            return None;
        }
        let (waist, mut patch) = (Vec3::Y * waist(self.character), Patch::default());
        let start = self.ground.ray(seed.middle + waist, waist * -2.0)?;
        self.add(&mut patch, &start, self.worth(&start)?);
        let mut next = 0;
        while next < PATCH_SAMPLES
            && let Some(&(from, _)) = patch.samples.get(next)
        {
            let [x, z] = self.column(from);
            for side in [[x + 1, z], [x, z + 1], [x - 1, z], [x, z - 1]] {
                let [x, z] = side.map(|index| GRID_OFFSET + (index as f64 + 0.5) * self.cell);
                let to = Vec3::new(x, from.y, z);
                let ends = if let Some(wall) = self.ground.ray(from + waist, to - from) {
                    if self.ground.is_back(&wall) { &mut patch.other_ends } else { &mut patch.walls }
                } else {
                    let floor = self.ground.ray(to + waist, waist * -2.0);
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
        let storey = (floor.point.y / waist(self.character)).round() as i64;
        if self.seen.insert((self.column(floor.point), storey)) {
            patch.samples.push((floor.point, 0));
            patch.worth += worth;
        }
    }

    fn column(&self, point: Vec3) -> [i64; 2] {
        [point.x, point.z].map(|place| ((place - GRID_OFFSET) / self.cell).floor() as i64)
    }

    /// Whether a surface can be stood on, from whichever side is up.
    fn is_floor(&self, normal: Vec3) -> bool {
        normal.y.abs() >= cos(self.character.settings.max_slope_angle)
    }

    /// Nothing if it is too steep, or has no headroom.
    fn worth(&self, floor: &Hit) -> Option<f64> {
        let ceiling = self.ground.over(floor.point + Vec3::Y * self.character.settings.skin);
        if !self.is_floor(floor.normal) || ceiling.is_some_and(|hit| hit.distance < self.height) {
            return None;
        }
        Some(match ceiling {
            _ if self.ground.width(floor) > self.widest => worth::BACKDROP,
            Some(ceiling) if !self.ground.is_back(&ceiling) => worth::INDOORS,
            Some(_) if self.ground.is_back(floor) && !self.is_one_shell => worth::INSIDE_A_SOLID,
            Some(_) => worth::UNDER_A_SHELL,
            None => 1.0,
        })
    }
}
