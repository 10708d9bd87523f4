//! Builds and runs programs against an installed library, in a folder outside the repository, as a user would.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use surefoot_chores::process::{read, run};
use surefoot_chores::workspace;

use crate::interface::{Interface, Kind};
use crate::{header, misuse, package};

const C: [&str; 3] = ["gcc", "-std=c99", "-pedantic"];
const CPP: [&str; 3] = ["g++", "-xc++", "-std=c++11"];
const WARNINGS: [&str; 3] = ["-Wall", "-Wextra", "-Werror"];

pub struct Trials {
    pub prefix: PathBuf,
    pub folder: PathBuf,
}

impl Trials {
    pub fn run(&self, interface: Interface) -> Result<()> {
        self.manual()?;
        self.examples()?;
        self.behaviour()?;
        self.misuse(&interface)?;
        self.older_header(interface)
    }

    /// The manual's program, in both languages, against both libraries, through both tools.
    fn manual(&self) -> Result<()> {
        let page = fs::read_to_string(workspace().join("docs/c.md"))?;
        let sample = |language: &str| {
            let (_, rest) =
                page.split_once(&format!("```{language}\n")).context("docs/c.md lacks a sample")?;
            anyhow::Ok(rest.split("```").next().unwrap_or_default())
        };
        let mut outputs = Vec::new();
        let source = self.write("main.c", sample("c")?)?;
        for (compiler, library) in
            [C, CPP].into_iter().flat_map(|it| [(it, "surefoot"), (it, "surefoot-static")])
        {
            outputs.push(text(&mut self.compile(compiler, &source, library, &[])?)?);
        }
        self.write("main.cpp", sample("c")?)?;
        for (file, target) in
            ["main.c", "main.cpp"].into_iter().flat_map(|it| [(it, "::surefoot"), (it, "::static")])
        {
            self.write(
                "CMakeLists.txt",
                &sample("cmake")?.replace("main.c", file).replace("::surefoot", target),
            )?;
            let flags = ["C", "CXX"].map(|it| format!("-DCMAKE_{it}_FLAGS={}", WARNINGS.join(" ")));
            read(self.command("cmake").args([".", "-Bbuild", "-DCMAKE_C_STANDARD=99"]).args(flags))?;
            read(self.command("cmake").args(["--build", "build"]))?;
            outputs.push(text(&mut self.command(self.folder.join("build/game")))?);
        }
        ensure!(
            outputs.iter().all(|it| *it == outputs[0] && !it.is_empty()),
            "the manual's program printed {outputs:?}"
        );
        println!("ok: the manual's program, built in {} ways", outputs.len());
        Ok(())
    }

    fn examples(&self) -> Result<()> {
        let example = self.compile(C, &package().join("examples/yard.c"), "surefoot", &[])?;
        let hash = text(self.valgrind().arg(example.get_program()))?;
        let expected = fs::read_to_string(package().join("tests/yard.hash"))?;
        ensure!(
            hash.ends_with(&expected),
            "examples/yard.c printed {hash}, but its twin in Rust has {expected}"
        );
        let library = self.prefix.join(format!("lib/libsurefoot{}", std::env::consts::DLL_SUFFIX));
        let printed = text(self.command("python3").arg(package().join("examples/walk.py")).arg(library))?;
        ensure!(printed.contains("x = 4.00, y = 0.92"), "examples/walk.py printed {printed}");
        println!("ok: the examples");
        Ok(())
    }

    fn behaviour(&self) -> Result<()> {
        let mut tests =
            self.compile(C, &package().join("tests/behaviour.c"), "surefoot", &["-pthread", "-lm"])?;
        let scene = workspace().join("scenes/obstacle-course.toml");
        run(tests.arg(&scene).arg("--float-mode"))?;
        run(self.valgrind().arg(tests.get_program()).arg(scene))
    }

    fn misuse(&self, interface: &Interface) -> Result<()> {
        let fixture = fs::read_to_string(package().join("tests/misuse.h"))?;
        self.write("misuse.h", &fixture)?;
        let source = self.write("misuse.c", &misuse::program(interface, &fixture))?;
        run(&mut self.compile(C, &source, "surefoot", &["-Wno-missing-braces"])?)
    }

    /// The example, against a header in which each struct that may grow has lost its last field.
    fn older_header(&self, mut interface: Interface) -> Result<()> {
        let source = fs::read_to_string(package().join("examples/yard.c"))?;
        for declaration in interface.sections.iter_mut().flat_map(|(_, declarations)| declarations) {
            if let Kind::Struct { fields, grows: true } = &mut declaration.kind {
                fields.pop_if(|last| !source.contains(&format!(".{}", last.name)));
            }
        }
        self.write("older/surefoot.h", &header::write(&interface))?;
        let flags = ["-Iolder", "-fsanitize=address"];
        let hash = text(&mut self.compile(C, &self.write("older/yard.c", &source)?, "surefoot", &flags)?)?;
        ensure!(
            hash.ends_with(&fs::read_to_string(package().join("tests/yard.hash"))?),
            "shorter structs gave {hash}"
        );
        println!("ok: a program with shorter structs");
        Ok(())
    }

    /// Returns the command that runs the program. `flags` come before those of pkg-config.
    fn compile(&self, compiler: [&str; 3], source: &Path, library: &str, flags: &[&str]) -> Result<Command> {
        let found = text(self.command("pkg-config").args(["--cflags", "--libs", library]))?;
        let mut build = self.command(compiler[0]);
        build.args(&compiler[1..]).args(WARNINGS).arg(source).args(["-xnone", "-oprogram"]).args(flags);
        run(build.args(found.split_whitespace()))?;
        Ok(self.command(self.folder.join("program")))
    }

    fn valgrind(&self) -> Command {
        let mut valgrind = self.command("valgrind");
        valgrind.args(["--quiet", "--error-exitcode=1", "--leak-check=full"]);
        valgrind
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env("CMAKE_PREFIX_PATH", &self.prefix);
        command.env("PKG_CONFIG_PATH", self.prefix.join("lib/pkgconfig"));
        command
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
        Ok(fs::write(&path, text).map(|()| path)?)
    }
}

fn text(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(read(command)?)?)
}
