//! Tests of the benchmarks themselves. None asserts a time.

mod command;
mod host;
mod quality;
mod runs;
mod scenes;
