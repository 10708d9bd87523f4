//! The kinematic character on static geometry, with no solver.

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
