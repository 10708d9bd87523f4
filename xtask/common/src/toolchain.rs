//! Finds the tools that build and run a program for another target.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{process, tools_dir, workspace};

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
        let found = Self::find(target);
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

    /// One that has the target, which is installed if none does.
    pub fn installed_for(target: Target) -> anyhow::Result<Self> {
        let installers =
            [("rustup", vec!["target", "add", target.triple()]), ("bash", vec![".ci/run", "targets"])];
        let install = |(program, arguments)| {
            Command::new(program)
                .args(arguments)
                .current_dir(workspace())
                .stdout(io::stderr())
                .status()
                .ok()?;
            Self::find(target)
        };
        let found = Self::find(target).or_else(|| installers.into_iter().find_map(install));
        found.ok_or_else(|| anyhow::anyhow!("cannot install Rust's target {}", target.triple()))
    }

    fn find(target: Target) -> Option<Self> {
        [Self::Current, Self::Spare(tools_dir().join("bin"))].into_iter().find(|rust| rust.has(target))
    }

    pub fn cargo(&self) -> Command {
        let mut cargo = match self {
            Self::Current => process::cargo(),
            Self::Spare(bin) => {
                let mut cargo = Command::new(bin.join("cargo"));
                cargo.env("RUSTC", bin.join("rustc"));
                cargo
            }
        };
        cargo.env("CARGO_TARGET_DIR", self.target_dir());
        cargo.current_dir(workspace()).env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", AARCH64_LINKER);
        cargo
    }

    pub fn target_dir(&self) -> PathBuf {
        match self {
            Self::Current => crate::target_dir(),
            // Two compilers in one folder would keep replacing each other's work.
            Self::Spare(_) => crate::target_dir().join("spare"),
        }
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
