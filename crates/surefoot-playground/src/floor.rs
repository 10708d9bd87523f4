//! Finding somewhere to stand.

use std::f64::consts::TAU;

use surefoot::{Filter, Hit, Mobility, Pose, Shape, Vec3, View};

use crate::camera::{BOOM, forward};
use crate::picture::Geometry;

/// So many spots are tried, spread over the level's triangles.
const CANDIDATES: usize = 600;
/// The least y of a floor's normal. A start should be well within what every character can stand on.
const LEVEL_ENOUGH: f64 = 0.85;
/// How far a floor may rise or sink within one stride, in metres.
const STEP: f64 = 0.5;
const STRIDE: f64 = 1.0;
const STRIDES: u32 = 8;
/// Walls within this many metres tell a room or a street from a roof.
const SIGHT: f64 = 40.0;

/// Where a player begins, and which way the camera looks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    pub feet: Vec3,
    pub heading: f64,
}

/// A roomy spot among walls, near the middle of the world's detail.
pub(crate) fn find(view: &View) -> Option<Start> {
    let spots = level_spots(view);
    let middle = median(&spots)?;
    let tried = spots.iter().step_by(spots.len().div_ceil(CANDIDATES));
    let scored = tried.filter_map(|&spot| footing(view, spot)).map(|feet| {
        let merit: u32 = headings().map(|heading| merit(view, feet, heading)).sum();
        (f64::from(merit) - feet.distance(middle).ln_1p(), feet)
    });
    let (_, feet) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    // A far wall is a better sight than an empty horizon, and the camera needs room behind.
    let outlook = |&heading: &f64| {
        let wall = |way: Vec3| sight(view, feet, way).map(|hit| hit.distance);
        let ahead = wall(forward(heading) * SIGHT).unwrap_or(SIGHT / 4.0);
        (ahead * wall(forward(heading) * -BOOM).unwrap_or(BOOM)) as u32
    };
    Some(Start { feet, heading: headings().max_by_key(outlook)? })
}

/// Floor with room to stand, a step or two from a point.
pub(crate) fn beside(view: &View, feet: Vec3) -> Option<Vec3> {
    let ways = [1.0, 2.0].into_iter().flat_map(|far| headings().map(move |it| forward(it) * STRIDE * far));
    ways.filter(|&way| sight(view, feet, way).is_none()).find_map(|way| footing(view, feet + way))
}

fn headings() -> impl Iterator<Item = f64> {
    (0..8).map(|eighth| f64::from(eighth) * TAU / 8.0)
}

/// The centres of the static triangles that face up. A mesh has both its sides.
fn level_spots(view: &View) -> Vec<Vec3> {
    let mut spots = Vec::new();
    for (_, collider) in view.colliders().iter().filter(|(_, it)| it.owner().mobility == Mobility::Static) {
        for (_, geometry) in Geometry::of(collider.shape()) {
            geometry.for_each_face(&mut |face| {
                if (collider.pose().rotation * face.normal()).y > LEVEL_ENOUGH {
                    let [a, b, c] = face.corners;
                    spots.push(collider.pose() * ((a + b + c) / 3.0));
                }
            });
        }
    }
    spots
}

fn median(points: &[Vec3]) -> Option<Vec3> {
    let along = |axis: usize| {
        let mut values: Vec<f64> = points.iter().map(|point| point[axis]).collect();
        *values.select_nth_unstable_by(points.len() / 2, f64::total_cmp).1
    };
    (!points.is_empty()).then(|| [0, 1, 2].map(along).into())
}

/// The floor within a step of a point, if a person fits on it.
fn footing(view: &View, near: Vec3) -> Option<Vec3> {
    let feet = floor_at(view, near)?;
    let (person, lifted) = (Shape::capsule(0.5, 0.45).ok()?, Pose::at(feet + Vec3::Y * 1.05));
    view.overlap_shape(&person, lifted, Filter::default()).ok()?.is_empty().then_some(feet)
}

fn floor_at(view: &View, near: Vec3) -> Option<Vec3> {
    let hit = view.cast_ray(near + Vec3::Y * STEP, Vec3::Y * (-2.0 * STEP), Filter::default()).ok()??;
    (hit.normal.y > LEVEL_ENOUGH && hit.distance > 0.0).then_some(hit.point)
}

/// The first wall along a way, at the height of a chest.
fn sight(view: &View, feet: Vec3, way: Vec3) -> Option<Hit> {
    let is_fixed = |_, collider: &surefoot::Collider| collider.owner().mobility == Mobility::Static;
    view.cast_ray(feet + Vec3::Y, way, Filter::default().with_predicate(&is_fixed)).ok()?
}

/// A point for each stride of floor in one direction, and some for a wall in sight.
fn merit(view: &View, feet: Vec3, heading: f64) -> u32 {
    let wall = sight(view, feet, forward(heading) * SIGHT).map(|hit| hit.distance);
    let free = (1..=STRIDES).take_while(|&stride| wall.is_none_or(|wall| f64::from(stride) * STRIDE < wall));
    let walked = free.scan(feet, |feet, _| {
        *feet = floor_at(view, *feet + forward(heading) * STRIDE)?;
        Some(())
    });
    walked.count() as u32 + if wall.is_some() { STRIDES / 2 } else { 0 }
}
