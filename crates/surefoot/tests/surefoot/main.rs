//! The engine as a game uses it.

mod floating;
mod motor;
mod yard;
