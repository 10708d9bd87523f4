//! Bodies, rows and joints against closed-form answers, through the public API alone.

mod bodies;
mod fixture;
mod impacts;
mod input;
mod joints;
mod laws;
mod linkages;
mod props;
mod rollback;
mod rows;
mod springs;
mod stacks;
mod surfaces;
mod turning;
mod water;
