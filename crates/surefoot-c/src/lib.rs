//! Surefoot for C. `cargo xtask c` writes the header from the source of `api`, with the engine's own comments.

extern crate surefoot as engine;

#[macro_use]
mod mirror;

#[allow(unsafe_code, reason = "a function's name is exported by an unsafe attribute; it has no unsafe block")]
mod api;
#[allow(unsafe_code, reason = "this is where C's pointers are followed")]
mod boundary;
mod failure;
mod owner;
