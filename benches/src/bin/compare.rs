//! `cargo xtask bench`, with the peer that needs nothing but Rust.

fn main() -> std::process::ExitCode {
    surefoot_benches::command(&[])
}
