//! From the crate `surefoot-js` to a tarball.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use surefoot_chores::process::{read, run};
use surefoot_chores::reference::Reference;
use surefoot_chores::toolchain::{Target, Toolchain};
use surefoot_chores::{target_dir, workspace};
use wasm_bindgen_cli_support::Bindgen;

use crate::{declarations, npm};

pub fn build() -> Result<PathBuf> {
    let (module, output) = (compile()?, target_dir().join("js"));
    let folder = output.join("package");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("module").web(true)?.typescript(true).omit_default_module_path(false);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(&folder)?;
    fs::remove_file(folder.join("module_bg.wasm.d.ts"))?;

    let licences = ["LICENSE-APACHE", "LICENSE-MIT"].map(|name| Ok(workspace().join(name)));
    let own =
        fs::read_dir(workspace().join("crates/surefoot-js/package"))?.map(|entry| entry.map(|it| it.path()));
    for path in own.chain(licences) {
        let path = path?;
        fs::copy(&path, folder.join(path.file_name().unwrap_or_default()))?;
    }
    let reference = Reference::read()?;
    fs::write(folder.join("engine.d.ts"), declarations::structs(&reference)?)?;
    // TypeScript lets no class extend one whose constructor is private.
    let extensible = |text: &str| text.replace("private constructor", "protected constructor");
    rewrite(&folder.join("module.d.ts"), |text| declarations::documented(&extensible(text), &reference))?;
    rewrite(&folder.join("module.js"), guard_until_loaded)?;

    run(npm(&folder).args(["pkg", "set", concat!("version=", env!("CARGO_PKG_VERSION"))]))?;
    let name = read(npm(&folder).args(["pack", "--silent", "--pack-destination"]).arg(&output))?;
    Ok(output.join(String::from_utf8(name)?.trim()))
}

fn compile() -> Result<PathBuf> {
    let (toolchain, triple) = (Toolchain::installed_for(Target::Wasm32)?, Target::Wasm32.triple());
    // Every browser has had SIMD since 2023, and the audit shows that it gives the same bits.
    let simd = "--config=target.wasm32-unknown-unknown.rustflags=['-Ctarget-feature=+simd128']";
    run(toolchain.cargo().arg(simd).args([
        "build",
        "--package=surefoot-js",
        "--profile=js",
        "--target",
        triple,
    ]))?;
    Ok(toolchain.target_dir().join(triple).join("js/surefoot_js.wasm"))
}

fn rewrite(path: &Path, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
    Ok(fs::write(path, change(&fs::read_to_string(path)?)?)?)
}

/// Has a call before `init` say so, where it would speak of an undefined property.
fn guard_until_loaded(glue: &str) -> Result<String> {
    const DECLARATION: &str = "wasmInstance, wasm;";
    const CHECK: &str = "if (wasm !== undefined) return wasm;";
    ensure!(glue.contains(DECLARATION) && glue.contains(CHECK), "wasm-bindgen's JavaScript has changed");
    let glue = glue.replace(DECLARATION, "wasmInstance, wasm = unloaded;");
    Ok(format!(
        "import {{ unloaded }} from './errors.js';\n{}",
        glue.replace(CHECK, "if (wasm !== unloaded) return wasm;")
    ))
}
