//! The command line.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::{ArgAction, Command, arg, value_parser};

use crate::check::{CHECKS, Check, GROUPS};
use crate::workspace;

pub struct Options {
    pub checks: Vec<&'static Check>,
    pub bless: bool,
    pub require_all: bool,
    named: Vec<PathBuf>,
    named_only: bool,
}

impl Options {
    pub fn parse() -> Self {
        let matches = command().get_matches();
        let bless = matches.get_flag("bless");
        let only: Vec<&str> =
            matches.get_many::<String>("only").unwrap_or_default().map(|name| &**name).collect();
        let is_wanted = |check: &&Check| {
            only.is_empty()
                || only.iter().any(|name| check.answers_to(name))
                || (bless && check.answers_to("golden"))
        };
        Self {
            checks: CHECKS.iter().filter(is_wanted).collect(),
            bless,
            require_all: matches.get_flag("require-all"),
            named: matches.get_many("SCENE").unwrap_or_default().cloned().collect(),
            named_only: matches.get_flag("named-only"),
        }
    }

    /// The scenes to run, each once.
    pub fn scenes(&self) -> Result<Vec<PathBuf>> {
        let own = if self.named_only { Vec::new() } else { own_scenes()? };
        let mut scenes = Vec::new();
        for path in own.iter().chain(&self.named) {
            let path = path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
            if !scenes.contains(&path) {
                scenes.push(path);
            }
        }
        Ok(scenes)
    }
}

fn own_scenes() -> Result<Vec<PathBuf>> {
    let folder = workspace().join("scenes");
    let entries = fs::read_dir(&folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut scenes = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    scenes.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    ensure!(!scenes.is_empty(), "{} holds no scene", folder.display());
    scenes.sort();
    Ok(scenes)
}

fn command() -> Command {
    let names = CHECKS.iter().map(|check| check.name).chain(GROUPS);
    Command::new("determinism")
        .bin_name("cargo xtask determinism")
        .about("Checks that every scene gives the same bits in every way of running it")
        .args([
            arg!([SCENE] ... "Scene files to run besides those in scenes/")
                .value_parser(value_parser!(PathBuf)),
            arg!(--"named-only" "Leave out the scenes in scenes/").requires("SCENE"),
            arg!(--only <CHECKS> "Run only these checks, separated by commas")
                .action(ArgAction::Append)
                .value_delimiter(',')
                .value_parser(PossibleValuesParser::new(names)),
            arg!(--bless "Renew the golden hashes"),
            arg!(--"require-all" "Fail if a target is not installed"),
        ])
}
