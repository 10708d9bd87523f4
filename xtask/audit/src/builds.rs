//! Builds the probe in another way, and compares its runs with the straight ones.

use std::ffi::OsString;
use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;
use surefoot_probe::host::{Change, Host, Threads};
use surefoot_probe::{Answer, Request};

use crate::reference::Reference;
use surefoot_chores::toolchain::{Target, Toolchain};

#[derive(Clone, Copy)]
pub enum Build {
    Debug,
    Release,
    NativeCpu,
    Threads(u32),
    EnhancedDeterminism,
    Cross(Target),
}

impl Build {
    /// The error is the command that installs what is missing.
    pub fn toolchain(self) -> Result<Toolchain, String> {
        match self {
            Self::Cross(target) => Toolchain::for_target(target),
            _ => Ok(Toolchain::Current),
        }
    }

    pub fn make(self, toolchain: &Toolchain) -> Result<Probe> {
        let mut cargo = toolchain.cargo();
        cargo.args(["build", "--quiet", "--package=surefoot-audit", "--bin=probe", "--no-default-features"]);
        cargo.arg("--message-format=json-render-diagnostics");
        let output =
            self.configure(&mut cargo).stderr(Stdio::inherit()).output().context("cannot start cargo")?;
        ensure!(output.status.success(), "the probe does not build, for the reasons above");
        let mut command = if let Self::Cross(target) = self { target.emulator() } else { Vec::new() };
        command.push(executable(&output.stdout).context("cargo does not say where the probe is")?);
        Ok(Probe { build: self, command })
    }

    fn configure(self, cargo: &mut Command) -> &mut Command {
        match self {
            Self::Debug => cargo.arg("--profile=unoptimised"),
            Self::Release => cargo.arg("--profile=audit"),
            // With a target named, the flag does not reach macros and build scripts, which are then reused.
            Self::NativeCpu => cargo
                .args(["--profile=audit", "--target", "host-tuple"])
                .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-cpu=native"),
            Self::Threads(_) => cargo.args(["--profile=audit", "--features", "parallel"]),
            Self::EnhancedDeterminism => {
                cargo.args(["--profile=audit", "--features", "enhanced-determinism"])
            }
            Self::Cross(target @ Target::Wasm32Simd) => cargo
                .args(["--profile=audit", "--target", target.triple()])
                .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+simd128"),
            Self::Cross(target) => cargo.args(["--profile=audit", "--target", target.triple()]),
        }
    }
}

/// Finds the program among cargo's messages.
fn executable(messages: &[u8]) -> Option<OsString> {
    let messages = serde_json::Deserializer::from_slice(messages).into_iter::<Value>();
    messages.map_while(Result::ok).find_map(|message| message["executable"].as_str().map(Into::into))
}

/// A build of the probe, ready to run.
pub struct Probe {
    build: Build,
    command: Vec<OsString>,
}

impl Probe {
    pub fn compare(&self, reference: &Reference) -> Result<()> {
        self.compare_in(None, reference)
    }

    pub fn compare_in_other_modes(&self, threads: Threads, reference: &Reference) -> Result<()> {
        let compare = |change| self.compare_in(Some(Host { change, threads }), reference);
        compare(Change::Denormals).context("without denormals")?;
        compare(Change::Rounding).context("with other rounding")
    }

    fn compare_in(&self, host: Option<Host>, reference: &Reference) -> Result<()> {
        let request = Request { source: reference.source.clone(), digests: reference.digests(), host };
        match self.ask(&request)?.map_err(|error| anyhow!(error))? {
            Some((moment, observation)) => Err(reference.explain(moment, &observation)),
            None => Ok(()),
        }
    }

    fn ask(&self, request: &Request) -> Result<Answer> {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        if let Build::Threads(count) = self.build {
            command.env("RAYON_NUM_THREADS", count.to_string());
        }
        let mut child = command.spawn().context("cannot start the probe")?;
        // The probe reads to the end before it writes, so neither pipe can block the other.
        let sent = child.stdin.take().expect("it is piped").write_all(&serde_json::to_vec(request)?);
        let output = child.wait_with_output()?;
        ensure!(output.status.success(), "the probe stopped with {}", output.status);
        sent?;
        serde_json::from_slice(&output.stdout).context("cannot read the probe's answer")
    }
}
