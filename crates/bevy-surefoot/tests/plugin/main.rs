//! The plugin, on apps without a window.

mod bodies;
mod chaos;
mod characters;
mod colliders;
mod fixture;
mod interpolation;
mod joints;
mod keys;
mod messages;
mod queries;
mod refusals;
mod rollback;
mod saving;
mod scenes;
