//! The engine as a game uses it.
