//! All of the playground that needs no window: the game, its rewinding, the camera and what there is to draw.
//!
//! A [`Source`] is what was opened, and a [`Session`] plays it. The window gives the session buttons and time, and
//! draws its [`picture`].

mod buttons;
mod camera;
mod figure;
mod floor;
mod game;
pub mod picture;
mod play;
mod playback;
mod player;
mod save;
mod session;
mod source;
mod tuning;

pub use buttons::Button;
pub use camera::Camera;
pub use figure::{Figure, Kind};
pub use session::{Readout, Session};
pub use source::{Options, Parts, Source};
pub use tuning::{Dial, Tuning};
