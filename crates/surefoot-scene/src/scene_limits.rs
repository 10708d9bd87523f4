//! The bounds on a scene file, beside those that the world sets on each value.

/// The size of a scene file. Large geometry belongs in a level file.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The length of a scene, and the last tick that it can mention: 19 days at 60 Hz.
pub const MAX_TICKS: u64 = 100_000_000;
