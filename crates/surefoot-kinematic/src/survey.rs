//! What a controller asks of a move beside its displacement, and what the move answers. No id is in either, so both
//! mean the same in any world that holds the same things.

use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Result, State, limits};
use surefoot_math::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
pub(crate) struct Orders {
    /// The stance to take first, if there is room.
    pub half_height: Option<f64>,
    /// What it moves with, in place of its momentum.
    pub carrier: Option<Carrier>,
    /// Where a mantle will end, from the end of this move.
    pub goal: Option<Vec3>,
    /// The level direction in which it presses, or zero.
    pub heading: Vec3,
    pub feels_walls: bool,
    pub feels_water: bool,
    pub climb_layers: u64,
    /// How far it climbs in a tick.
    pub climb_stride: f64,
    /// How high above its feet a ledge may be.
    pub mantle_height: f64,
}

impl Orders {
    pub fn check(&self) -> Result<()> {
        check::non_negative("half_height", self.half_height.unwrap_or_default(), limits::MAX_CHARACTER_SIZE)?;
        check::vector("goal", self.goal.unwrap_or_default(), limits::MAX_POSITION)?;
        check::vector("heading", self.heading, 2.0)?;
        check::non_negative("climb_stride", self.climb_stride, limits::MAX_TRANSLATION)?;
        check::non_negative("mantle_height", self.mantle_height, limits::MAX_CHARACTER_SIZE)?;
        let Carrier { velocity, place, .. } = self.carrier.unwrap_or_default();
        check::vector("carrier", velocity, limits::MAX_POSITION)?;
        check::vector("carrier", place.unwrap_or_default(), limits::MAX_TRANSLATION).map(drop)
    }
}

/// A body that takes a character along which does not stand on it: a ladder's, a ledge's or a pool's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
pub(crate) struct Carrier {
    /// At the character.
    pub velocity: Vec3,
    /// Where the sole of the character belongs, in the frame of the body, if that can move.
    pub place: Option<Vec3>,
    pub body_key: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Survey {
    pub surroundings: Surroundings,
    /// The carrier as it is now, unless it is gone.
    pub carrier: Option<Carrier>,
    /// How far the character went, as that saw it.
    pub made: Vec3,
    /// Before any change of stance that was asked for.
    pub half_height_before: f64,
}

/// What is around a character after its move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
pub(crate) struct Surroundings {
    /// Of its ground.
    pub friction: Option<f64>,
    pub wall: Option<Wall>,
    pub ladder: Option<Ladder>,
    pub ledge: Option<Ledge>,
    pub water: Option<Water>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
pub(crate) struct Wall {
    /// A level unit vector.
    pub outward: Vec3,
    pub velocity: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
pub(crate) struct Ladder {
    pub normal: Vec3,
    pub gap: f64,
    /// Whether it is within a skin, and so can be taken hold of.
    pub is_touched: bool,
    /// Whether the character is in front of it, and not round a corner.
    pub is_faced: bool,
    /// Whether it goes on for another stride up.
    pub goes_on: bool,
    pub carrier: Carrier,
}

/// A way onto a floor that has been swept and found open: straight up, and then straight across.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
pub(crate) struct Ledge {
    pub rise: f64,
    pub across: Vec3,
    pub carrier: Carrier,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
pub(crate) struct Water {
    /// Of the character's centre. It is negative a little way above the surface.
    pub depth: f64,
    /// Whether the character is near enough to the surface to jump and to mantle.
    pub is_at_surface: bool,
    /// Of the body that holds the water.
    pub velocity: Vec3,
    /// Relative to that.
    pub flow: Vec3,
}
