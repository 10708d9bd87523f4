//! Where the first walker starts. Both ways give the centre of its capsule.

use anyhow::{Context, Result, bail, ensure};
use surefoot::math::max;
use surefoot::{Filter, Hit, Pose, Shape, Vec3};

use super::build::Build;
use super::survey;
use super::terrain::Terrain;
use super::walker::{Agent, Ending, Leg};
use crate::words::point;

/// In the middle of what seems to be the level's main area.
pub fn find(terrain: &Terrain, build: &Build) -> Result<Vec3> {
    let size = terrain.bounds.max - terrain.bounds.min;
    let is_tiny = max(size.x, size.z) < 2.0 * build.radius;
    ensure!(!is_tiny, "it measures {} m, which is narrower than a walker; check --scale", point(size));
    let spawn = survey::floor(terrain, build).into_iter().find_map(|foot| stand(foot, terrain, build));
    spawn.with_context(|| {
        format!(
            "found no floor with room to stand in its {} m; check --up and --scale, or give --spawn",
            point(size)
        )
    })
}

/// On the floor under a point, which may be a little sunk into it.
pub fn under(wanted: Vec3, terrain: &Terrain, build: &Build) -> Result<Vec3> {
    let (lifted, name) = (wanted + Vec3::Y * (0.5 * build.radius), format!("--spawn {}", point(wanted)));
    let Some(floor) = terrain.under(lifted) else {
        let (min, max) = (point(terrain.bounds.min), point(terrain.bounds.max));
        bail!("there is no floor under {name}; the level spans {min} to {max}");
    };
    ensure!(build.is_floor(floor.normal), "the ground under {name} is too steep to stand on");
    ensure!(!is_inside_a_wall(lifted, terrain, build), "{name} is inside a wall");
    let spawn = stand(floor.point, terrain, build);
    spawn.with_context(|| format!("there is no room to stand at {name}: a wall or a ceiling is in the way"))
}

/// A mesh has no inside, but from within a thick wall one sees the backs of its two faces.
fn is_inside_a_wall(point: Vec3, terrain: &Terrain, build: &Build) -> bool {
    let back =
        |toward: Vec3, reach: f64| terrain.ray(point, toward * reach).filter(|hit| terrain.is_back(hit));
    // Any wider, and it may be a room whose faces were never turned inward.
    let thickest = 2.0 * build.height;
    let is_between = |axis: Vec3| {
        back(axis, thickest).is_some_and(|Hit { distance, .. }| back(-axis, thickest - distance).is_some())
    };
    terrain.over(point).is_some_and(|hit| terrain.is_back(&hit))
        && [Vec3::X, Vec3::Z].into_iter().any(is_between)
}

/// A free place for the capsule from which it settles on this floor. On stairs and slopes it must start higher.
fn stand(foot: Vec3, terrain: &Terrain, build: &Build) -> Option<Vec3> {
    let capsule = Shape::capsule(build.half_height(), build.radius).ok()?;
    let is_free = |&center: &Vec3| {
        let overlaps = terrain.colliders.overlap_shape(&capsule, Pose::at(center), Filter::default());
        overlaps.is_ok_and(|overlaps| overlaps.is_empty())
    };
    let centers = [0.0, 0.5, 1.0].map(|radii| foot + Vec3::Y * (build.waist() + radii * build.radius));
    let center = centers.into_iter().find(is_free)?;
    let mut agent = Agent::new(build, center).ok()?;
    let ending = agent.go(Leg::STAND, terrain, &mut Vec::new()).ok()?;
    (ending == Ending::AtRest && agent.position().distance(center) < build.height).then_some(center)
}
