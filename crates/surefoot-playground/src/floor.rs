//! Finding somewhere to stand.

use std::f64::consts::TAU;

use surefoot::scene::Spawn;
use surefoot::{CharacterDef, Filter, Vec3, View};

use crate::camera::forward;

/// The least y of a floor's normal. A start should be well within what every character can stand on.
const LEVEL_ENOUGH: f64 = 0.85;
/// How far a floor may rise or sink within a stride or two, in metres.
const STEP: f64 = 0.5;

/// Where a player begins, and which way the camera looks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    pub feet: Vec3,
    pub heading: f64,
}

pub(crate) fn find(view: &View) -> Option<Start> {
    let Spawn { feet, heading, .. } = Spawn::find(view.colliders(), &CharacterDef::default())?;
    Some(Start { feet, heading })
}

/// Floor with room to stand, a stride or two from a point.
pub(crate) fn beside(view: &View, feet: Vec3) -> Option<Vec3> {
    let is_fixed = |_, collider: &surefoot::Collider| collider.owner().mobility == surefoot::Mobility::Static;
    let ray = |from, along| view.cast_ray(from, along, Filter::default().with_predicate(&is_fixed)).ok()?;
    let footing = |way: Vec3| {
        let floor = ray(feet + way + Vec3::Y * STEP, Vec3::Y * (-2.0 * STEP))?;
        let is_sound =
            floor.normal.y > LEVEL_ENOUGH && floor.distance > 0.0 && ray(feet + Vec3::Y, way).is_none();
        Spawn::at(view.colliders(), &CharacterDef::default(), floor.point).filter(|_| is_sound)
    };
    let around = |far: f64| (0..8).map(move |eighth| forward(f64::from(eighth) * TAU / 8.0) * far);
    around(1.0).chain(around(2.0)).find_map(footing).map(|spawn| spawn.feet)
}
