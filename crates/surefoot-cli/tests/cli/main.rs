//! The command, run as its users run it.

mod fixture;
mod inspect;
mod recordings;
mod run;
