//! How a file's units and axes map to the world's.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

/// How to read a level. The default takes the file as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelOptions {
    /// Metres for each unit of the file, such as 0.01 for centimetres. Finite and above 0; default 1.
    pub scale: f64,
    /// The axis that points up in the file. Default y.
    pub up: UpAxis,
    /// As in a [`Selection`](super::Selection), which also takes patterns that are known only at run time.
    pub include: &'static [&'static str],
    /// Likewise.
    pub exclude: &'static [&'static str],
    /// Whether names make hulls and stand-ins, as in Godot and Unreal. Off by default.
    pub collision_names: bool,
}

impl Default for LevelOptions {
    fn default() -> Self {
        Self { scale: 1.0, up: UpAxis::Y, include: &[], exclude: &[], collision_names: false }
    }
}

impl LevelOptions {
    /// Sets [`scale`](Self::scale).
    #[must_use]
    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Sets [`up`](Self::up).
    #[must_use]
    pub fn with_up(self, up: UpAxis) -> Self {
        Self { up, ..self }
    }

    /// Sets [`include`](Self::include).
    #[must_use]
    pub fn with_include(self, include: &'static [&'static str]) -> Self {
        Self { include, ..self }
    }

    /// Sets [`exclude`](Self::exclude).
    #[must_use]
    pub fn with_exclude(self, exclude: &'static [&'static str]) -> Self {
        Self { exclude, ..self }
    }

    /// Sets [`collision_names`](Self::collision_names).
    #[must_use]
    pub fn with_collision_names(self, collision_names: bool) -> Self {
        Self { collision_names, ..self }
    }

    /// From the file's units and axes to the world's.
    pub(super) fn convert(self, point: [f64; 3]) -> [f64; 3] {
        // Adding zero turns −0 into 0, so that equal positions have equal bits.
        self.up.turn(point.map(|value| value * self.scale)).map(|value| value + 0.0)
    }
}

/// The axis that points up in a file. It is written `y` or `z`, and read in either case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub enum UpAxis {
    /// As in the world: nothing is turned.
    #[default]
    Y,
    /// Maps (x, y, z) to (x, z, −y).
    Z,
}

impl UpAxis {
    pub(super) fn turn(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        match self {
            Self::Y => [x, y, z],
            Self::Z => [x, z, -y],
        }
    }
}

impl fmt::Display for UpAxis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Y => "y",
            Self::Z => "z",
        })
    }
}

impl FromStr for UpAxis {
    type Err = ParseUpAxisError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "y" | "Y" => Ok(Self::Y),
            "z" | "Z" => Ok(Self::Z),
            _ => Err(ParseUpAxisError(text.to_owned())),
        }
    }
}

impl TryFrom<String> for UpAxis {
    type Error = ParseUpAxisError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// Text that names no [`UpAxis`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("up is {0:?}, but must be \"y\" or \"z\"")]
pub struct ParseUpAxisError(String);
