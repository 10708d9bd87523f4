//! Builds both libraries, and lays them out under a prefix.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use surefoot_chores::process::{cargo, run};
use surefoot_chores::{target_dir, workspace};

/// The files of `surefoot-c/install`, and where each goes.
const TEMPLATES: [(&str, &str); 4] = [
    ("surefoot.pc", "lib/pkgconfig"),
    ("surefoot-static.pc", "lib/pkgconfig"),
    ("surefoot-config.cmake", "lib/cmake/surefoot"),
    ("surefoot-config-version.cmake", "lib/cmake/surefoot"),
];

pub fn install(header: &str, prefix: &Path) -> Result<()> {
    let put = |path: &str, bytes: &[u8]| {
        let path = prefix.join(path);
        // A new file, since a running program may have the old one mapped.
        let _ = fs::remove_file(&path);
        let written =
            fs::create_dir_all(path.parent().unwrap_or(prefix)).and_then(|()| fs::write(&path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))
    };
    put("include/surefoot.h", header.as_bytes())?;

    let (built, shared) = (target_dir().join("c"), format!("{DLL_PREFIX}surefoot{DLL_SUFFIX}"));
    let needs = built.join("native-libraries");
    let mut build = cargo();
    build.current_dir(workspace()).args([
        "rustc",
        "--profile=c",
        "--package=surefoot-c",
        "--crate-type=cdylib,staticlib",
    ]);
    build.arg("--").arg(format!("--print=native-static-libs={}", needs.display())).arg(match OS {
        "macos" => format!("-Clink-arg=-Wl,-install_name,@rpath/{shared}"),
        _ => format!("-Clink-arg=-Wl,-soname,{shared}"),
    });
    // LLVM would otherwise branch on an `Option`'s payload before its tag. That is harmless, but valgrind reports it.
    run(build.arg("-Cllvm-args=-jump-is-expensive"))?;
    for library in [&shared, "libsurefoot.a"] {
        put(&format!("lib/{library}"), &fs::read(built.join(library.replace("surefoot", "surefoot_c")))?)?;
    }

    let needs = fs::read_to_string(needs)?;
    for (name, folder) in TEMPLATES {
        let text = fs::read_to_string(crate::package().join("install").join(name))?;
        let text = text.replace("@VERSION@", env!("CARGO_PKG_VERSION")).replace("@SHARED@", &shared);
        put(&format!("{folder}/{name}"), text.replace("@NEEDS@", needs.trim()).as_bytes())?;
    }
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        put(&format!("share/doc/surefoot/{licence}"), &fs::read(workspace().join(licence))?)?;
    }
    Ok(())
}
