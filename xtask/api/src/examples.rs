//! Compiles the release's examples with today's crates. That finds a changed argument or return type, which
//! cargo-semver-checks does not.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use serde_json::json;

use crate::workspace::{Package, Workspace};
use surefoot_chores::process::{cargo, run};

/// Makes a workspace with a package for each crate's examples, and checks it.
pub fn compile(release: &Workspace, today: &Workspace) -> Result<()> {
    let root = today.target_directory.join("api/examples");
    let mut members = Vec::new();
    for library in release.libraries().filter(|library| library.targets("example").count() > 0) {
        fs::create_dir_all(root.join(&library.name))?;
        fs::write(root.join(&library.name).join("Cargo.toml"), manifest(library, today))?;
        members.push(&library.name);
    }
    // Here and below, a string or a list in JSON is one in TOML too.
    fs::write(
        root.join("Cargo.toml"),
        format!("[workspace]\nresolver = '3'\nmembers = {}\n", json!(members)),
    )?;
    fs::copy(today.root.join("Cargo.lock"), root.join("Cargo.lock"))?;
    eprintln!("checking the examples");
    run(cargo()
        .args(["check", "--quiet", "--workspace", "--all-targets", "--keep-going", "--manifest-path"])
        .arg(root.join("Cargo.toml"))
        .env("CARGO_TARGET_DIR", root.join("target")))
}

/// An example may use its crate, and all that the crate and its tests depend on.
fn manifest(library: &Package, today: &Workspace) -> String {
    let source = |name: &str, version: &str| match today.packages.iter().find(|package| package.name == name)
    {
        Some(sibling) => format!("path = {}", json!(sibling.manifest_path.parent())),
        None => format!("version = {}", json!(version.trim_start_matches('='))),
    };
    let mut dependencies = BTreeMap::from([(&library.name, source(&library.name, "*"))]);
    for dependency in &library.dependencies {
        let source = source(&dependency.name, &dependency.req);
        let (defaults, features) = (dependency.uses_default_features, json!(dependency.features));
        dependencies.insert(
            &dependency.name,
            format!("{source}, default-features = {defaults}, features = {features}"),
        );
    }

    let Package { name, edition, .. } = library;
    let mut text = format!("[package]\nname = '{name}-examples'\nedition = '{edition}'\n[dependencies]\n");
    text.extend(dependencies.iter().map(|(name, fields)| format!("{name} = {{ {fields} }}\n")));
    for example in library.targets("example") {
        text += &format!(
            "[[example]]\nname = '{}'\npath = {}\ntest = true\n",
            example.name,
            json!(example.src_path)
        );
    }
    text
}
