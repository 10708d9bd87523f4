//! Surefoot's chores, run as `cargo xtask`. Each is a program of its own, built only when it is asked for.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{Command, ExitCode};

const USAGE: &str = "\
Usage: cargo xtask CHORE [ARGUMENTS]

Chores, each with a --help of its own:
  api          Checks the public API against the release
  bench        Times Surefoot beside Rapier, Jolt and Box3D
  c            Installs the C library
  costs        Measures how time and memory follow the size of the job
  determinism  Checks that every scene gives the same bits in every way of running it
  js           Builds the npm package
  soak         Sends seeded characters through seeded worlds and real levels, and judges every tick
  test         Runs `cargo test` on all but the window, Bevy and Rapier
  web          Builds the web playground, and serves it on loopback";

/// The packages that build the window, Bevy, Rapier and wasm-bindgen.
const HEAVY: [&str; 4] = ["surefoot-playground", "bevy-surefoot", "surefoot-benches", "surefoot-npm"];

/// The benchmarks with Jolt and Box3D, which are a workspace of their own because they build C++.
const ALL_PEERS: [&str; 3] = [
    "--release",
    concat!("--manifest-path=", env!("CARGO_MANIFEST_DIR"), "/../benches/peers/Cargo.toml"),
    concat!("--config=", env!("CARGO_MANIFEST_DIR"), "/../benches/peers/.cargo/config.toml"),
];

const NPM: [&str; 3] = ["--quiet", "--package=surefoot-npm", "--bin=npm"];

/// What command-line programs exit with when they are called wrongly.
const MISUSE: u8 = 2;

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    match arguments.next().unwrap_or_default().to_string_lossy().as_ref() {
        "api" => run(["--quiet", "--package=surefoot-api", "--bin=api"], arguments),
        "bench" if wants_all_peers() => run(ALL_PEERS, arguments),
        "bench" => run(["--release", "--package=surefoot-benches", "--bin=compare"], arguments),
        "c" => run(["--quiet", "--package=surefoot-sdk", "--bin=sdk"], arguments),
        "costs" => run(["--release", "--package=surefoot-benches", "--bin=costs"], arguments),
        "determinism" => run(["--profile=audit", "--package=surefoot-audit", "--bin=audit"], arguments),
        chore @ ("js" | "web") => run(NPM, [chore.into()].into_iter().chain(arguments)),
        "soak" => run(["--release", "--package=surefoot-soak", "--bin=soak"], arguments),
        "test" => test(arguments),
        "" | "help" | "-h" | "--help" => {
            // A reader such as `head` may close the pipe early.
            let _ = writeln!(io::stdout(), "{USAGE}");
            ExitCode::SUCCESS
        }
        unknown => {
            eprintln!("error: there is no chore `{unknown}`\n\n{USAGE}");
            ExitCode::from(MISUSE)
        }
    }
}

fn wants_all_peers() -> bool {
    let arguments: Vec<_> = env::args_os().collect();
    arguments.windows(2).any(|pair| pair == ["--peers", "all"] || pair[1] == "--peers=all")
}

fn run(program: [&str; 3], arguments: impl Iterator<Item = OsString>) -> ExitCode {
    finish(cargo().arg("run").args(program).arg("--").args(arguments))
}

fn test(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let exclusions = HEAVY.map(|package| format!("--exclude={package}"));
    finish(cargo().args(["test", "--workspace"]).args(exclusions).args(arguments))
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn finish(cargo: &mut Command) -> ExitCode {
    match cargo.status() {
        Ok(status) => {
            status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
        }
        Err(error) => {
            eprintln!("error: cannot start cargo: {error}");
            ExitCode::FAILURE
        }
    }
}
