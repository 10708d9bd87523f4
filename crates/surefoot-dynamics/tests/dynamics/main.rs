//! Bodies, rows and joints against closed-form answers, through the public API alone.

mod bodies;
mod fixture;
mod input;
mod joints;
mod rollback;
mod rows;
mod stacks;
mod surfaces;
