//! Surefoot, a deterministic 3D physics engine built around characters. Units are metres, seconds, kilograms and radians.
//!
//! NAMES. A function on a world is `sf_<verb>_<noun>`, where the verbs are create, destroy, get, set, list, find, apply
//! and cast. One on another handle is `sf_<handle>_<verb>`. Results come last, through pointers.
//!
//! ERRORS. A call that does not return `SF_OK` has changed nothing, unless its comment says so, and `sf_last_error`
//! tells why. No pointer may be null, but for a list of no items and where its name ends in `_or_null`, which then means the defaults.
//!
//! STRUCTS. One that begins with `size` may grow. Make it with its `sf_default_…`, whether it goes in or comes out, and
//! your program runs against every later library. The other structs never change.
//!
//! An `sf_maybe_…` counts only if its `is_set` is true. Its `value` starts as a sound default where there is one.
//!
//! LISTS. A list is written into your buffer of `capacity` items, and `count` gets how many there are. If that is more,
//! the first ones are written and the call returns `SF_ERROR_TOO_SMALL`. So null and 0 ask for the count.
//!
//! OWNERSHIP. You own each handle that a `…_create…` or `…_load…` gives you, until you pass it to its `…_destroy`, which
//! also takes null. Handles can be destroyed in any order. A pointer that any other function returns is borrowed from
//! the handle that you passed. The library copies or shares what it needs, and keeps none of your pointers past a call.
//!
//! THREADS. Calls that take a handle as `const` may run on several threads at once. A call that takes it without must be
//! the only one on it, or else one of the two returns `SF_ERROR_BUSY`. That goes for calls from a callback too. Different
//! handles are independent. Nothing may use a handle while it is being destroyed.
//!
//! FLOATING POINT. Each call, with its callbacks, runs in the default mode, and puts back the mode that it found.

// The header has these in this order.

mod values;

mod world;

mod shapes;

mod levels;

mod colliders;

mod bodies;

mod joints;

mod characters;

mod kinematic;

mod walkers;

mod motors;

mod floating;

mod queries;

mod events;

mod snapshots;

mod recordings;

mod replication;

mod scenes;

pub use values::Status;
pub use world::World;

/// What every module here uses.
mod prelude {
    pub use std::ffi::c_char;

    pub use super::values::*;
    pub use super::world::World;
    pub use crate::boundary::*;
    pub use crate::failure::{Failure, Result, call, destroy, lend};
    pub use crate::mirror::{FromRust, Maybe, ToRust, all, each};
}
