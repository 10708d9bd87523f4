//! The rules, which hold for every shape.

use super::SHAPE;

mod abilities;
mod fixture;
mod ground;
mod moves;
mod overlap;
mod precision;
mod roaming;
mod seams;
mod settings;
mod slopes;
mod stairs;
mod walker;
mod walls;
