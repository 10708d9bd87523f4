use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub const STROLL: &str = r#"
ticks = 60
body = [{ name = "floor", position = [0, -0.5, 0], shape.box = [50, 0.5, 50] }]
character = [{ name = "hero", position = [0, 0.92, 0] }]

[[event]]
tick = 20
character = "hero"
walk = [3, 0, 0]
"#;

pub const TRIANGLE: &str = "v 0 0 0\nv 200 0 0\nv 0 100 0\nusemtl ice\nf 1 2 3\n";

/// An empty folder to work in.
pub struct Desk(TempDir);

pub struct Outcome {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| fs::write(desk.path(name), text).unwrap());
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code().unwrap(), out, err }
    }

    /// The output of a command that must succeed without complaint.
    #[track_caller]
    pub fn output(&self, arguments: &str) -> String {
        let Outcome { code, out, err } = self.run(arguments);
        assert_eq!((code, err.as_str()), (0, ""));
        out
    }

    /// The commands as a terminal would show them, without what differs from run to run.
    pub fn transcript(&self, commands: &[&str]) -> String {
        let show = |arguments: &&str| {
            let Outcome { code, out, err } = self.run(arguments);
            let err: String = err.lines().map(|line| format!("! {line}\n")).collect();
            format!("$ surefoot {arguments}\n{}exit {code}\n\n", redact(&(err + &out)))
        };
        commands.iter().map(show).collect()
    }
}

/// Hides hashes, which change with the simulation, and the time that a run took.
fn redact(text: &str) -> String {
    let is_hash = |word: &str| word.len() == 16 && word.bytes().all(|digit| digit.is_ascii_hexdigit());
    let line = |line: &str| {
        let line = line
            .split_once(" of play) in ")
            .map_or(line.to_owned(), |(start, _)| format!("{start} of play) in …"));
        line.split(' ').map(|word| if is_hash(word) { "HASH" } else { word }).collect::<Vec<_>>().join(" ")
            + "\n"
    };
    text.lines().map(line).collect()
}
