//! Bodies, rows and joints against closed-form answers, through the public API alone.

mod bodies;
mod fixture;
mod impacts;
mod input;
mod joints;
mod laws;
mod linkages;
mod rollback;
mod rows;
mod stacks;
mod surfaces;
mod turning;
