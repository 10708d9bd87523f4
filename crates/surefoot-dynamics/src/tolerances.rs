//! The lengths and speeds that the simulation is tuned to, for bodies from a few centimetres to tens of metres.

/// A gap or an overlap below this, in metres, is as good as touching.
pub(crate) const SLOP: f64 = 0.005;
/// A pair begins to touch at this gap and ceases at `SLOP`, so that it does not flicker between the two.
pub(crate) const FIRST_TOUCH: f64 = 0.1 * SLOP;
/// Contacts are made across a gap this wide, so that a resting body does not lose and find them by turns.
pub(crate) const CONTACT_MARGIN: f64 = 4.0 * SLOP;
/// Along a path longer than this, in metres, one box around all of it holds too much to search.
pub(crate) const LONG_PATH: f64 = 0.5;
/// A body searches for new neighbours once it has moved this far. Two bodies can close by three times this
/// between searches, which is inside the contact margin.
pub(crate) const MAX_STRAY: f64 = SLOP;
/// An overlap is undone no faster than this, in metres a second, so that it does not launch the body.
pub(crate) const MAX_PUSH_OUT_SPEED: f64 = 3.0;
/// A body cannot slip out from between two faces whose normals have a cosine below this.
pub(crate) const HEAD_ON: f64 = -0.85;
/// An impact slower than this, in metres a second, does not bounce, so that bouncing ends.
pub(crate) const LEAST_BOUNCE_SPEED: f64 = 1.0;
/// A body is at rest while no point of it is faster than this, in metres a second.
pub(crate) const REST_SPEED: f64 = 0.05;
/// An island sleeps once all of it has been at rest for this many seconds.
pub(crate) const TIME_TO_SLEEP: f64 = 0.5;
