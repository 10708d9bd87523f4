//! Where the first walker starts. Both ways give the centre of its capsule.

use anyhow::{Context, Result, bail, ensure};
use surefoot::math::max;
use surefoot::scene::Spawn;
use surefoot::{Hit, Vec3};

use super::build::Build;
use super::terrain::Terrain;
use super::walker::{Agent, Ending, Leg};
use crate::words::point;

/// In the middle of what seems to be the level's main area.
pub fn find(terrain: &Terrain, build: &Build) -> Result<Vec3> {
    let size = terrain.bounds.max - terrain.bounds.min;
    let is_tiny = max(size.x, size.z) < 2.0 * build.radius;
    ensure!(!is_tiny, "it measures {} m, which is narrower than a walker; check --scale", point(size));
    let mut candidates = Spawn::candidates(&terrain.colliders, &build.character(Vec3::ZERO));
    let spawn = candidates.find_map(|spawn| settled(spawn, terrain, build));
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
    let spawn = Spawn::at(&terrain.colliders, &build.character(Vec3::ZERO), floor.point);
    spawn
        .and_then(|spawn| settled(spawn, terrain, build))
        .with_context(|| format!("there is no room to stand at {name}: a wall or a ceiling is in the way"))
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

/// Its centre, if the capsule comes to rest from there.
fn settled(Spawn { position: center, .. }: Spawn, terrain: &Terrain, build: &Build) -> Option<Vec3> {
    let mut agent = Agent::new(build, center).ok()?;
    let ending = agent.go(Leg::STAND, terrain, &mut Vec::new()).ok()?;
    (ending == Ending::AtRest && agent.position().distance(center) < build.height).then_some(center)
}
