//! Builds the npm package, and the web playground on it.

mod declarations;
mod package;

use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Parser;
use surefoot_chores::process::{read, run};
use surefoot_chores::{finish, target_dir, workspace};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Builds the npm package, and prints the path of its tarball
    Js {
        /// Times a move beside Rapier's and Jolt's packages, and gives the size
        #[arg(long, conflicts_with = "test")]
        bench: bool,
        /// Lints all JavaScript and TypeScript, checks its types, and runs the package's tests in Node
        #[arg(long)]
        test: bool,
    },
    /// Builds the web playground into a folder of static files, and serves that on loopback
    Web {
        /// The port, or the next one that is free
        #[arg(long, default_value_t = 4173)]
        port: u16,
        /// Builds it and prints the folder, without serving
        #[arg(long, conflicts_with = "test")]
        build: bool,
        /// Runs its tests in Chromium, which is $CHROMIUM or on the path
        #[arg(long)]
        test: bool,
    },
}

fn main() -> ExitCode {
    finish(perform(Chore::parse()))
}

fn perform(chore: Chore) -> Result<()> {
    read(npm(workspace()).arg("--version")).context("this needs Node.js 20.19 or later, with npm")?;
    let tarball = package::build()?;
    let (web, bench) = (workspace().join("web"), workspace().join("web/bench"));
    match chore {
        Chore::Js { bench: is_benched, test } => {
            if is_benched || test {
                install(&web, &tarball)?;
                run(npm(&bench).args(["install", "--no-audit", "--no-fund", "--no-save"]))?;
            }
            if is_benched {
                run(npm(&bench).arg("start"))?;
            }
            if test {
                run(npm(&web).args(["run", "check"]))?;
                run(with_programs(npm(&web).args(["run", "test:package"]), &tarball)?)?;
            }
            println!("{}", tarball.display());
        }
        Chore::Web { port, build, test } => {
            let site = target_dir().join("web");
            install(&web, &tarball)?;
            run(npm(&web).args(["run", "build", "--", "--emptyOutDir", "--outDir"]).arg(&site))?;
            if test {
                run(with_programs(npm(&web).args(["run", "test:browser"]), &tarball)?
                    .env("SUREFOOT_SITE", &site))?;
            } else if build {
                println!("{}", site.display());
            } else {
                println!("The site is in {}", site.display());
                run(npm(&web)
                    .args(["run", "serve", "--", "--port", &port.to_string(), "--outDir"])
                    .arg(&site))?;
            }
        }
    }
    Ok(())
}

fn npm(folder: &Path) -> Command {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(folder).env("npm_config_update_notifier", "false").env("NO_COLOR", "1");
    npm
}

/// Installs what the lock file says, and the package as a user gets it.
fn install(folder: &Path, tarball: &Path) -> Result<()> {
    run(npm(folder).args(["install", "--no-audit", "--no-fund", "--no-save"]).arg(tarball))
}

/// Tells the tests where the tarball is, and the native `surefoot` that they compare with, which is built unless named.
fn with_programs<'a>(tests: &'a mut Command, tarball: &Path) -> Result<&'a mut Command> {
    if std::env::var_os("SUREFOOT_NATIVE").is_none() {
        let mut cargo = surefoot_chores::process::cargo();
        run(cargo.current_dir(workspace()).args(["build", "--quiet", "--package=surefoot-cli"]))?;
        tests.env("SUREFOOT_NATIVE", target_dir().join("debug/surefoot"));
    }
    Ok(tests.env("SUREFOOT_TARBALL", tarball))
}
