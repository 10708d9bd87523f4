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
}

impl Default for LevelOptions {
    fn default() -> Self {
        Self { scale: 1.0, up: UpAxis::Y }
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
