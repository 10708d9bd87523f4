//! A scene file for each finding, in which one walker goes there from the spawn.

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use surefoot::scene::Selection;
use surefoot::{CharacterShape, Vec3};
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
    layers: &'a [(Selection, u64)],
    /// The level's path from the folder, so that the two can move together, as in a repository.
    level_path: String,
}

impl<'a> Repros<'a> {
    pub fn create(
        folder: &'a Path,
        level: &'a LevelArguments,
        layers: &'a [(Selection, u64)],
    ) -> Result<Self> {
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
        Ok(Self { folder, level, layers, level_path: text.to_owned() })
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
        let ticks = finding.inputs.len() + TICKS_AFTER;
        let head = format!(
            "# Found by `surefoot walk`: {}\nticks = {ticks}\ndt = {DT:?}\ngravity = [0, {:?}, 0]",
            describe(finding),
            -build.gravity
        );
        let colliders = self.layers.iter().map(|(selection, layers)| self.collider(selection, *layers));
        format!(
            "{head}\n\n[[body]]\nname = \"level\"\n\n{}{}",
            String::from_iter(colliders),
            character(build, spawn)
        )
    }

    fn collider(
        &self,
        Selection { include, exclude, collision_names, .. }: &Selection,
        layers: u64,
    ) -> String {
        let options = self.level.options();
        let keys = [
            Some(("file", self.level_path.to_toml_value())),
            Some(("scale", format!("{:?}", options.scale))),
            Some(("up", options.up.to_string().to_toml_value())),
            (!include.is_empty()).then(|| ("include", include.to_toml_value())),
            (!exclude.is_empty()).then(|| ("exclude", exclude.to_toml_value())),
            collision_names.then(|| ("collision_names", true.to_string())),
        ];
        let keys = keys.into_iter().flatten().map(|(key, value)| format!("shape.{key} = {value}\n"));
        format!("[[body.collider]]\nlayers = {}\n{}\n", layers.cast_signed(), String::from_iter(keys))
    }
}

fn character(build: &Build, spawn: Vec3) -> String {
    let (character, walker, reach) = (build.character(spawn), build.walker(), build.reach());
    let shape = match build.shape {
        CharacterShape::Cylinder => "cylinder",
        CharacterShape::Box => "box",
        _ => "capsule",
    };
    let (climbs, mantles) = (reach.climb_layers != 0, reach.mantle_height > 0.0);
    let (position, climb_layers) = (spawn.to_array(), reach.climb_layers.cast_signed());
    let keys: [(&str, Option<&dyn Debug>); _] = [
        ("position", Some(&position)),
        ("shape", Some(&shape)),
        ("radius", Some(&character.radius)),
        ("half_height", Some(&character.half_height)),
        ("step_height", Some(&character.settings.step_height)),
        ("max_slope_angle", Some(&character.settings.max_slope_angle)),
        ("snap_distance", Some(&character.settings.snap_distance)),
        ("skin", Some(&character.settings.skin)),
        ("ground_acceleration", Some(&walker.ground_acceleration)),
        ("air_acceleration", Some(&walker.air_acceleration)),
        ("max_fall_speed", Some(&walker.max_fall_speed)),
        ("jump_speed", Some(&walker.jump_speed)),
        ("jump_cut", Some(&walker.jump_timing.jump_cut)),
        ("air_braking", reach.air_braking.as_ref().map(|it| it as _)),
        ("air_jumps", (reach.air_jumps > 0).then_some(&reach.air_jumps)),
        ("wall_slide_speed", reach.wall_slide_speed.as_ref().map(|it| it as _)),
        ("wall_jump", reach.wall_jump.as_ref().map(|it| it as _)),
        ("climb_layers", climbs.then_some(&climb_layers)),
        ("climb_speed", climbs.then_some(&reach.climb_speed)),
        ("mantle_height", mantles.then_some(&reach.mantle_height)),
        ("mantle_speed", (climbs || mantles).then_some(&reach.mantle_speed)),
    ];
    let keys = keys.into_iter().filter_map(|(key, value)| Some(format!("\n{key} = {:?}", value?)));
    format!("[[character]]\nname = \"walker\"\ntype = \"walker\"{}", String::from_iter(keys))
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
