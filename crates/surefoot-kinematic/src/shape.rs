//! The three shapes of a character, and what a move sees of them.

use serde::{Deserialize, Serialize};
use surefoot_collision::Shape;
use surefoot_collision::internal::{Core, Primitive, Probe, Segment, Solid};
use surefoot_core::{Result, State};
use surefoot_math::Vec3;

use crate::Character;

/// A character's shape. The same half height and radius give all three the same width and height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, State)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CharacterShape {
    /// It rolls over edges and sinks toward a ledge's, and is the quickest to move.
    #[default]
    #[state(tag = 0)]
    Capsule,
    /// It stands at full height while any of its base is over a ledge, and takes a step in one tick.
    #[state(tag = 1)]
    Cylinder,
    /// The same, with corners. It never turns: with `up` at +y it lies along the world's axes.
    #[state(tag = 2)]
    Box,
}

impl CharacterShape {
    /// The shape that just holds a capsule of this size.
    pub fn sized(self, half_height: f64, radius: f64) -> Result<Shape> {
        match self {
            Self::Capsule => Shape::capsule(half_height, radius),
            Self::Cylinder => Shape::cylinder(half_height + radius, radius),
            Self::Box => Shape::cuboid([radius, half_height + radius, radius]),
        }
    }
}

/// The core of a character's shape.
pub(crate) trait Figure: Core {
    fn probe(character: &Character) -> Probe<Self>;

    /// How far the shape stands out from its core.
    fn rounding(character: &Character) -> f64;
}

impl Figure for Segment {
    #[inline]
    fn probe(character: &Character) -> Probe {
        Probe::new(character.state.half_height, character.state.radius, character.skin())
    }

    #[inline]
    fn rounding(character: &Character) -> f64 {
        character.state.radius
    }
}

impl Figure for Solid<'static> {
    fn probe(character: &Character) -> Probe<Self> {
        let (radius, half_height) =
            (character.state.radius, character.state.half_height + character.state.radius);
        let shape = match character.shape {
            CharacterShape::Cylinder => Primitive::Cylinder { radius, half_height },
            _ => {
                Primitive::Cuboid { center: Vec3::ZERO, half_extents: Vec3::new(radius, half_height, radius) }
            }
        };
        Probe::solid(shape, character.skin())
    }

    fn rounding(_: &Character) -> f64 {
        0.0
    }
}

/// Calls a character's method with its [`Figure`], so that a capsule's move is compiled for capsules alone.
macro_rules! by_shape {
    ($character:ident.$method:ident($($argument:expr),*)) => {
        match $character.shape {
            $crate::CharacterShape::Capsule => $character.$method::<surefoot_collision::internal::Segment>($($argument),*),
            _ => $character.$method::<surefoot_collision::internal::Solid<'static>>($($argument),*),
        }
    };
}
pub(crate) use by_shape;
