//! A scene file for each finding, in which one walker goes there from the spawn.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use surefoot::Vec3;
use toml_writer::ToTomlValue;

use super::build::Build;
use super::findings::{Finding, Verdict};
use super::report::describe;
use super::walker::{DT, Input};
use crate::level::LevelArguments;
use crate::output::{Output, check_not_input};

/// A second more, in which to see how it ended.
const TICKS_AFTER: usize = 30;

pub struct Repros<'a> {
    folder: &'a Path,
    level: &'a LevelArguments,
    /// The level's path from the folder, so that the two can move together, as in a repository.
    level_path: String,
}

impl<'a> Repros<'a> {
    pub fn create(folder: &'a Path, level: &'a LevelArguments) -> Result<Self> {
        let created = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
        let from = created.with_context(|| format!("cannot write into {}", folder.display()))?;
        // A link to the level is not followed, as a glTF's buffers are looked for beside the link.
        let to = std::path::absolute(&level.level)?;
        let to = match (to.parent(), to.file_name()) {
            (Some(parent), Some(name)) => parent.canonicalize()?.join(name),
            _ => to,
        };
        let path = pathdiff::diff_paths(&to, from).unwrap_or(to);
        let text = path.to_str().with_context(|| {
            format!("a scene file cannot name {}, as that path is not UTF-8", level.level.display())
        })?;
        Ok(Self { folder, level, level_path: text.to_owned() })
    }

    pub fn write(&self, verdict: &Verdict, build: &Build, spawn: Vec3) -> Result<Vec<PathBuf>> {
        let write = |(finding, number)| {
            let path = self.folder.join(format!("finding-{number}.toml"));
            check_not_input(&path, [self.level.level.as_path()])?;
            let mut output = Output::create(&path)?;
            output.line(self.setting(finding, build, spawn))?;
            events(&finding.inputs).try_for_each(|event| output.line(event))?;
            output.finish().map(|()| path)
        };
        verdict.findings.iter().zip(1..).map(write).collect()
    }

    fn setting(&self, finding: &Finding, build: &Build, spawn: Vec3) -> String {
        let (options, character, walker) = (self.level.options(), build.character(spawn), build.walker());
        let numbers = [
            ("radius", character.radius),
            ("half_height", character.half_height),
            ("step_height", character.settings.step_height),
            ("max_slope_angle", character.settings.max_slope_angle),
            ("snap_distance", character.settings.snap_distance),
            ("skin", character.settings.skin),
            ("ground_acceleration", walker.ground_acceleration),
            ("jump_speed", walker.jump_speed),
            ("jump_cut", walker.jump_timing.jump_cut),
        ];
        let lines = [
            format!("# Found by `surefoot walk`: {}", describe(finding)),
            format!("ticks = {}\ndt = {DT:?}\n", finding.inputs.len() + TICKS_AFTER),
            "[[body]]\nname = \"level\"".to_owned(),
            format!("shape.file = {}", self.level_path.to_toml_value()),
            format!("shape.scale = {:?}\nshape.up = \"{}\"\n", options.scale, options.up),
            "[[character]]\nname = \"walker\"\ntype = \"walker\"".to_owned(),
            format!("position = {:?}", spawn.to_array()),
        ];
        let numbers = numbers.map(|(key, number)| format!("{key} = {number:?}"));
        [lines.join("\n"), numbers.join("\n")].join("\n")
    }
}

/// One for each change of input. Numbers have all their digits, as a route can hang on the last.
fn events(inputs: &[Input]) -> impl Iterator<Item = String> {
    let mut held = Input::default();
    inputs.iter().copied().chain([Input::default()]).enumerate().filter_map(move |(tick, input)| {
        let before = std::mem::replace(&mut held, input);
        let mut event = format!("\n[[event]]\ntick = {tick}\ncharacter = \"walker\"");
        if input.walk != before.walk {
            event += &format!("\nwalk = {:?}", input.walk.to_array());
        }
        if input.jump != before.jump {
            event += &format!("\njump = {}", input.jump);
        }
        (input != before).then_some(event)
    })
}
