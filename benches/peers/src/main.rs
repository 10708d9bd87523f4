//! `cargo xtask bench --peers all`: the benchmarks with the peers that need a C++ compiler and CMake.

mod box3d;
mod jolt;

use std::process::ExitCode;

use surefoot::Pose;
use surefoot_benches::Contender;

fn main() -> ExitCode {
    surefoot_benches::command(&[Contender::of::<jolt::Jolt>(), Contender::of::<box3d::Box3d>()])
}

/// Both peers work in `f32`.
fn narrow<const N: usize, T: From<[f32; N]>>(array: impl Into<[f64; N]>) -> T {
    array.into().map(|value| value as f32).into()
}

fn widen(position: [f32; 3], rotation: [f32; 4]) -> Pose {
    Pose::new(position.map(f64::from), rotation.map(f64::from))
}
