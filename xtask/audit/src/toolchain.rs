//! Finds the tools that build and run the probe for another target.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::workspace;

const AARCH64_LINKER: &str = "aarch64-linux-gnu-gcc";

#[derive(Clone, Copy)]
pub enum Target {
    Wasm32,
    Wasm32Simd,
    Aarch64,
}

impl Target {
    pub fn triple(self) -> &'static str {
        match self {
            Self::Wasm32 | Self::Wasm32Simd => "wasm32-unknown-unknown",
            Self::Aarch64 => "aarch64-unknown-linux-gnu",
        }
    }

    /// The command that runs a program of this target, whose path goes last.
    pub fn emulator(self) -> Vec<OsString> {
        match self {
            Self::Wasm32 | Self::Wasm32Simd => {
                vec!["node".into(), workspace().join("xtask/audit/probe/run.mjs").into()]
            }
            Self::Aarch64 => vec!["qemu-aarch64".into(), "-L".into(), "/usr/aarch64-linux-gnu".into()],
        }
    }

    /// The programs that it needs besides Rust, each with the Debian packages that hold it.
    fn programs(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Wasm32 | Self::Wasm32Simd => &[("node", "nodejs")],
            Self::Aarch64 => &[
                ("qemu-aarch64", "qemu-user"),
                (AARCH64_LINKER, "gcc-aarch64-linux-gnu libc6-dev-arm64-cross"),
            ],
        }
    }
}

pub enum Toolchain {
    /// The one that built this program.
    Current,
    /// A second Rust in this folder, for where rustup cannot add targets.
    Spare(PathBuf),
}

impl Toolchain {
    /// One that has the target. The error is the command that installs what is missing.
    pub fn for_target(target: Target) -> Result<Self, String> {
        let spare = folder_in("SUREFOOT_TOOLS").unwrap_or_else(|| target_dir().join("tools"));
        let found = [Self::Current, Self::Spare(spare.join("bin"))].into_iter().find(|rust| rust.has(target));
        let is_missing = |program| Command::new(program).arg("--version").output().is_err();
        let missing = target.programs().iter().filter(|(program, _)| is_missing(program));
        let packages = missing.map(|(_, packages)| *packages).collect::<Vec<_>>().join(" ");
        let (rustup, apt) =
            (format!("rustup target add {}", target.triple()), format!("apt-get install {packages}"));
        match (found, packages.is_empty()) {
            (Some(toolchain), true) => Ok(toolchain),
            (Some(_), false) => Err(format!("`{apt}`")),
            (None, true) => Err(format!("`{rustup}`, or `.ci/run install`")),
            (None, false) => Err(format!("`{rustup} && {apt}`, or `.ci/run install`")),
        }
    }

    pub fn cargo(&self) -> Command {
        let mut cargo = match self {
            Self::Current => {
                let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
                cargo.env("CARGO_TARGET_DIR", target_dir());
                cargo
            }
            Self::Spare(bin) => {
                let mut cargo = Command::new(bin.join("cargo"));
                // Two compilers in one folder would keep replacing each other's work.
                cargo.env("RUSTC", bin.join("rustc")).env("CARGO_TARGET_DIR", target_dir().join("spare"));
                cargo
            }
        };
        cargo.current_dir(workspace()).env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", AARCH64_LINKER);
        cargo
    }

    fn has(&self, target: Target) -> bool {
        let rustc = match self {
            Self::Current => "rustc".into(),
            Self::Spare(bin) => bin.join("rustc"),
        };
        let arguments = ["--print", "target-libdir", "--target", target.triple()];
        let output = Command::new(rustc).current_dir(workspace()).args(arguments).output();
        output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
    }
}

fn target_dir() -> PathBuf {
    folder_in("CARGO_TARGET_DIR").unwrap_or_else(|| workspace().join("target"))
}

/// Made absolute, as the builds run in another folder.
fn folder_in(variable: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(variable)?).ok()
}
