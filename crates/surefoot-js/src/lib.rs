//! Surefoot for JavaScript. `cargo xtask js` packs this module with the files in `package/`.
//!
//! Every argument arrives unchecked and is judged by the reader of scene files, so no exception ever unwinds through
//! Rust. Comments here are TypeScript's, and a method without one gets that of its namesake in the engine.

mod bodies;
mod characters;
mod error;
mod frame;
mod handle;
mod id;
mod input;
mod joints;
mod output;
mod queries;
mod recording;
mod replication;
mod report;
mod scene;
mod shape;
mod snapshot;
mod ts;
mod world;
