//! The command, run as its users run it.

mod fixture;
mod inspect;
mod levels;
mod recordings;
mod run;
mod walk;
