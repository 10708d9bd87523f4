//! Scene files and levels, as their users meet them.

mod events;
mod files;
mod fixture;
mod level;
mod messages;
mod props;
mod rewinding;
mod shipped;
mod traces;
