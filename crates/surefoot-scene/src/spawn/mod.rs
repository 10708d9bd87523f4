//! A guess at where a player should start.

mod ground;
mod survey;

use std::f64::consts::TAU;

use surefoot_collision::Colliders;
use surefoot_kinematic::{Character, CharacterDef};
use surefoot_math::{Pose, Vec3, cos, sin};

use self::ground::Ground;

/// How far the view from a spawn is judged, ahead and behind, in metres.
const SIGHT: f64 = 40.0;
const CAMERA_ROOM: f64 = 7.0;
const HEADINGS: u32 = 8;

/// A place to start, on the static floor that seems to be a level's main area. Up is +y.
///
/// Floor that hangs together counts for more the larger it is, and if it is under a roof or among walls. A sea or a
/// horizon around the level counts for little.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// The point of the floor.
    pub feet: Vec3,
    /// Where the character's centre has room. On stairs and slopes it is a little above where it will rest.
    pub position: Vec3,
    /// The way to look, with something to see ahead and room for a camera behind. It is an angle about +y from −z.
    pub heading: f64,
}

impl Spawn {
    /// The likeliest place for a character of this size and steepest slope, if any has room for it.
    pub fn find(colliders: &Colliders, character: &CharacterDef) -> Option<Self> {
        Self::candidates(colliders, character).next()
    }

    /// Every place that was found, the likeliest first.
    pub fn candidates<'a>(
        colliders: &'a Colliders,
        character: &CharacterDef,
    ) -> impl Iterator<Item = Self> + 'a {
        let (ground, character) = (Ground::new(colliders), *character);
        let floor = Character::new(character).map(|_| survey::floor(&ground, &character)).unwrap_or_default();
        floor.into_iter().filter_map(move |feet| Self::at(colliders, &character, feet))
    }

    /// The spawn on a point of the floor, if the character has room there.
    pub fn at(colliders: &Colliders, character: &CharacterDef, feet: impl Into<Vec3>) -> Option<Self> {
        let (feet, figure) = (feet.into(), Character::new(*character).ok()?);
        let shape = figure.collider_def().ok()?.shape;
        let is_free = |&position: &Vec3| {
            colliders.overlap_shape(&shape, Pose::at(position), figure.filter()).is_ok_and(|it| it.is_empty())
        };
        let lifted = |radii: f64| feet + Vec3::Y * (waist(character) + radii * character.radius);
        let position = [0.0, 0.5, 1.0].map(lifted).into_iter().find(is_free)?;
        Some(Self { feet, position, heading: outlook(colliders, position) })
    }
}

/// How far a character's centre is above a level floor.
fn waist(character: &CharacterDef) -> f64 {
    character.half_height + character.radius + character.settings.skin
}

/// A far wall is a better sight than an empty horizon.
fn outlook(colliders: &Colliders, eye: Vec3) -> f64 {
    let merit = |&heading: &f64| {
        let forward = Vec3::new(-sin(heading), 0.0, -cos(heading));
        let wall = |reach: f64| ground::ray(colliders, eye, forward * reach).map(|hit| hit.distance);
        (wall(SIGHT).unwrap_or(SIGHT / 4.0) * wall(-CAMERA_ROOM).unwrap_or(CAMERA_ROOM)) as u32
    };
    let headings = (0..HEADINGS).map(|turn| f64::from(turn) * TAU / f64::from(HEADINGS));
    headings.max_by_key(merit).unwrap_or_default()
}
