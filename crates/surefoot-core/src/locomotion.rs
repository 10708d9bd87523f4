//! Rules that every kind of character shares.

use surefoot_math::{Vec3, max};

/// A body of no more than this share of a character's mass is litter.
const LITTER: f64 = 0.1;
/// No floor faces up by less. Only a controller whose `up` is not its character's finds one that does.
const LEAST_UPWARD: f64 = 0.05;

/// Whether a body is too light to stop a character's jump, or to trip it.
#[inline]
pub fn is_litter(mass: f64, character_mass: f64) -> bool {
    mass <= LITTER * character_mass
}

/// If a body is litter, its mass as a share of the heaviest that is.
#[inline]
pub fn litter_share(mass: f64, character_mass: f64) -> Option<f64> {
    is_litter(mass, character_mass).then(|| mass / (LITTER * character_mass))
}

/// How fast a floor rises under a character that has `velocity` relative to it. It is negative downhill.
#[inline]
pub fn climb_rate(velocity: Vec3, floor: Vec3, up: Vec3) -> f64 {
    -velocity.across(up).dot(floor) / max(floor.dot(up), LEAST_UPWARD)
}

/// The speed along `up` with which a jump leaves. A run uphill adds its climb, or the slope would swallow the jump.
#[inline]
pub fn take_off_speed(jump_speed: f64, climb_rate: f64) -> f64 {
    jump_speed + max(climb_rate, 0.0)
}
