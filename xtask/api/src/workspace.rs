//! A checkout of Surefoot, as `cargo metadata` describes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

use surefoot_chores::process::{cargo, read, run};

#[derive(Deserialize)]
pub struct Workspace {
    #[serde(rename = "workspace_root")]
    pub root: PathBuf,
    pub target_directory: PathBuf,
    pub packages: Vec<Package>,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub edition: String,
    pub manifest_path: PathBuf,
    pub features: BTreeMap<String, Vec<String>>,
    pub dependencies: Vec<Dependency>,
    targets: Vec<Target>,
    /// The registries that it is limited to.
    publish: Option<Vec<String>>,
}

#[derive(Deserialize)]
pub struct Dependency {
    pub name: String,
    pub req: String,
    pub features: Vec<String>,
    pub uses_default_features: bool,
}

#[derive(Deserialize)]
pub struct Target {
    pub name: String,
    pub src_path: PathBuf,
    kind: Vec<String>,
}

impl Workspace {
    pub fn open(root: &Path) -> Result<Self> {
        let options = ["metadata", "--no-deps", "--format-version=1", "--manifest-path"];
        Ok(serde_json::from_slice(&read(cargo().args(options).arg(root.join("Cargo.toml")))?)?)
    }

    /// Checks a commit out under the target folder.
    pub fn at_commit(&self, commit: &str) -> Result<Self> {
        let root = self.target_directory.join("api").join(commit);
        if !root.exists() {
            run(Command::new("git").args(["clone", "--quiet", "--no-checkout"]).args([&self.root, &root]))?;
        }
        run(Command::new("git")
            .arg("-C")
            .arg(&root)
            .args(["checkout", "--quiet", "--force", "--detach", commit]))
        .with_context(|| {
            format!("cannot check {commit} out in {}; it takes the full history", root.display())
        })?;
        // In one folder, Cargo would take either checkout's build of a crate for the other's.
        Ok(Self { target_directory: root.join("target"), ..Self::open(&root)? })
    }

    /// The published ones.
    pub fn libraries(&self) -> impl Iterator<Item = &Package> {
        let is_library =
            |package: &Package| package.targets("lib").chain(package.targets("proc-macro")).count() > 0;
        self.packages.iter().filter(move |package| package.publish.is_none() && is_library(package))
    }
}

impl Package {
    pub fn targets(&self, kind: &str) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(move |target| target.kind[0] == kind)
    }
}
