//! Rays in the place of a scene's characters.

use surefoot::Vec3;

use super::{SEED, Size, count};
use crate::random::Random;
use crate::referee::Surface;
use crate::settings::{HALF_HEIGHT, RADIUS};
use crate::{Description, Ray, Timed};

pub(super) fn from_heads(scene: Description, size: Size) -> Description {
    let surface = scene.mesh.as_ref().map(Surface::new);
    let mut random = Random::new(SEED);
    let heads =
        scene.characters.iter().map(|&centre| Vec3::from(centre) + Vec3::Y * (HALF_HEIGHT + RADIUS / 2.0));
    let rays = heads.cycle().take(count(200_000, size.characters) as usize).map(|origin| {
        let direction = random.direction();
        let meets_back_face =
            surface.as_ref().is_some_and(|surface| surface.shows_its_back(origin, direction));
        Ray { origin: origin.into(), direction: direction.into(), meets_back_face }
    });
    Description { rays: rays.collect(), characters: Vec::new(), ticks: 200, timed: Timed::Ray, ..scene }
}
