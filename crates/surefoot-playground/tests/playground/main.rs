//! The playground's tests. Only `window` needs a display, and it brings its own.

mod camera;
mod command;
mod fixture;
mod picture;
mod playing;
mod time;
#[cfg(target_os = "linux")]
mod window;
