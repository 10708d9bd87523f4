//! Tells a run that did the scene's work from one that was fast because it went wrong.

use surefoot::Pose;

use crate::quality::joint_gaps;
use crate::referee::Surface;
use crate::{Description, Ground, Ray};

/// The least share of the distance asked for that characters must cover. Walls and others take some.
const LEAST_TRAVEL: f64 = 0.4;
/// How far a box of the pile may stray sideways, in metres, before it counts as toppled.
const MOST_DRIFT: f64 = 0.5;
/// The least share of its first height that a box of the pile keeps. Closing the gaps leaves 0.91.
const LEAST_HEIGHT: f64 = 0.85;
/// How far a body may end above the highest start, in metres. It is more than the hills are high.
const MOST_RISE: f64 = 5.0;
/// The gap at which a joint counts as torn, in metres: the pitch of the net.
const MOST_JOINT_GAP: f64 = 0.5;
/// How far apart two engines' hits of one ray may be, in metres.
const RAY_TOLERANCE: f64 = 0.01;
/// The share of rays that may differ all the same. In `f32`, one that grazes an edge goes either way.
const MOST_STRAY_RAYS: f64 = 0.001;

/// Why the time of a run means nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// The characters hardly moved. It holds the share of the distance that they covered.
    #[error("the characters covered {0:.2} of the distance asked for, and need {LEAST_TRAVEL}")]
    Stuck(f64),
    /// A character, given by its number and position, is not above the ground.
    #[error("character {0} fell through the ground, to {1:.2?}")]
    CharacterFell(usize, [f64; 3]),
    /// A dynamic body, given by its number and position, is not above the ground.
    #[error("body {0} fell through the ground, to {1:.2?}")]
    BodyFell(usize, [f64; 3]),
    /// A box, given by its number and position, left its place in the pile.
    #[error("the pile did not stand: box {0} is at {1:.2?}")]
    Collapsed(usize, [f64; 3]),
    /// A character, given by its number and position, went through a floor or a wall.
    #[error("character {0} went through the level, to {1:.2?}")]
    CharacterCrossed(usize, [f64; 3]),
    /// A dynamic body, given by its number and position, is past the fence or high in the air.
    #[error("body {0} flew off, to {1:.2?}")]
    BodyFlew(usize, [f64; 3]),
    /// A joint, given by its number and gap, did not hold.
    #[error("joint {0} came apart by {1:.2} m")]
    JointTore(usize, f64),
    /// So many rays, the first given by its number, did not end where Surefoot's did.
    #[error("{0} rays disagree with Surefoot's; the first is ray {1}")]
    RaysDisagree(usize, usize),
    /// A restore, at the given tick, did not put everything back.
    #[error("the restore at tick {0} did not put everything back")]
    NotRestored(u32),
}

/// Where everything that moves is.
#[derive(PartialEq)]
pub(crate) struct Positions {
    pub(crate) characters: Vec<[f64; 3]>,
    pub(crate) bodies: Vec<[f64; 3]>,
}

/// Judges the end of a run. `travel` is the share of the distance covered, if there are characters.
pub(crate) fn check(description: &Description, end: &Positions, travel: Option<f64>) -> Result<(), Fault> {
    // Each test says what is sound, so that a NaN fails it.
    let is_above_ground = |&[x, y, z]: &[f64; 3]| y > description.ground.height(x, z);
    if let Some(index) = end.characters.iter().position(|at| !is_above_ground(at)) {
        return Err(Fault::CharacterFell(index, end.characters[index]));
    }
    if let Some(index) = end.bodies.iter().position(|at| !is_above_ground(at)) {
        return Err(Fault::BodyFell(index, end.bodies[index]));
    }
    if let Some(travel) = travel.filter(|travel| !(LEAST_TRAVEL..).contains(travel)) {
        return Err(Fault::Stuck(travel));
    }
    let ceiling =
        description.dynamic_bodies().map(|body| body.pose.position.y).fold(0.0, libm::fmax) + MOST_RISE;
    let is_inside = |&[x, y, z]: &[f64; 3]| libm::fmax(x.abs(), z.abs()) < description.fence && y < ceiling;
    if let Some(index) = end.bodies.iter().position(|at| !is_inside(at)) {
        return Err(Fault::BodyFlew(index, end.bodies[index]));
    }
    if description.must_stand {
        let mut bodies = description.dynamic_bodies().zip(&end.bodies);
        if let Some(index) = bodies.position(|(body, &at)| !stands(body.pose.position.into(), at)) {
            return Err(Fault::Collapsed(index, end.bodies[index]));
        }
    }
    Ok(())
}

/// Every joint must hold in every sample of the bodies' poses.
pub(crate) fn check_joints(description: &Description, samples: &[Vec<Pose>]) -> Result<(), Fault> {
    let mut gaps = samples.iter().flat_map(|poses| joint_gaps(description, poses).into_iter().enumerate());
    let torn = gaps.find(|(_, gap)| !(..MOST_JOINT_GAP).contains(gap));
    torn.map_or(Ok(()), |(joint, gap)| Err(Fault::JointTore(joint, gap)))
}

/// A character that falls through one storey lands on the next, so only its path gives it away.
pub(crate) fn check_paths(description: &Description, ticks: &[Vec<[f64; 3]>]) -> Result<(), Fault> {
    let (Ground::Storeys, Some(mesh), false) =
        (description.ground, &description.mesh, description.characters.is_empty())
    else {
        return Ok(());
    };
    let surface = Surface::new(mesh);
    let mut moves = ticks.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).enumerate());
    let crossing = moves.find(|&(_, (&from, &to))| surface.is_between(from.into(), to.into()));
    crossing.map_or(Ok(()), |(character, (_, &to))| Err(Fault::CharacterCrossed(character, to)))
}

/// Compares a peer's distances with Surefoot's.
pub(crate) fn check_rays(
    rays: &[Ray],
    surefoot: &[Option<f64>],
    peer: &[Option<f64>],
    sees_back_faces: bool,
) -> Result<(), Fault> {
    let agrees = |ray: usize| match (surefoot[ray], peer[ray]) {
        (Some(ours), Some(theirs)) => (ours - theirs).abs() < RAY_TOLERANCE,
        (ours, theirs) => ours == theirs,
    };
    let judged = (0..rays.len()).filter(|&ray| sees_back_faces || !rays[ray].meets_back_face);
    let strays: Vec<_> = judged.filter(|&ray| !agrees(ray)).collect();
    if strays.len() as f64 > MOST_STRAY_RAYS * rays.len() as f64 {
        return Err(Fault::RaysDisagree(strays.len(), strays[0]));
    }
    Ok(())
}

fn stands(start: [f64; 3], end: [f64; 3]) -> bool {
    distance_from_above(start, end) < MOST_DRIFT && end[1] > LEAST_HEIGHT * start[1]
}

pub(crate) fn distance_from_above(a: [f64; 3], b: [f64; 3]) -> f64 {
    libm::hypot(a[0] - b[0], a[2] - b[2])
}
