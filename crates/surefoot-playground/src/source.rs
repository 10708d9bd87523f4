//! What the playground was asked to open.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use surefoot::scene::{Level, LevelOptions, Runner, Scene, Selection, UpAxis};
use surefoot::{Recording, Vec3};

use crate::floor::{self, Start};

const ARENA: &str = include_str!("../arena.toml");
/// Clear of the paths of the arena's own characters, with the whole yard in view.
const ARENA_START: Start = Start { feet: Vec3::new(2.5, 0.0, 7.0), heading: 0.3 };

/// How to open a file.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Options {
    /// Metres for each unit of a level, such as 0.01 for centimetres
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub scale: Option<f64>,
    /// The axis that points up in a level: y or z
    #[arg(long, value_name = "AXIS")]
    pub up: Option<UpAxis>,
    /// Where your character's feet start, in metres with y up
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub spawn: Option<Vec3>,
}

/// Which parts of a level to play on.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Parts {
    /// Keep only the parts and materials of a level whose names match, such as 'Wall*'; can be repeated
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Leave out those whose names match; can be repeated
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Make hulls and stand-ins of parts named as in Godot and Unreal: Rock-convcol, UCX_Crate_01
    #[arg(long)]
    pub collision_names: bool,
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<f64>>>();
    let point = numbers.and_then(|numbers| <[f64; 3]>::try_from(numbers).ok()).map(Vec3::from);
    point.filter(|point| point.is_finite()).ok_or("it takes three numbers, such as 4,0,-2.5")
}

/// A scene, a level or a recording, read and ready.
pub struct Source {
    pub(crate) name: String,
    pub(crate) content: Content,
}

pub(crate) enum Content {
    /// Without a start there is no player at first, so the script runs just as `surefoot run` runs it.
    Scene(Scene, Option<Start>),
    Recording(Recording),
}

impl Source {
    /// Opens a file by its extension, or the arena without one.
    pub fn open(path: Option<&Path>, options: Options) -> Result<Self> {
        Self::open_parts(path, options, &Parts::default())
    }

    /// As [`open`](Self::open), with only some parts of a level.
    pub fn open_parts(path: Option<&Path>, options: Options, parts: &Parts) -> Result<Self> {
        let selection = Selection::default().with_include(&parts.include).with_exclude(&parts.exclude);
        let selection = selection.with_collision_names(parts.collision_names);
        let extension = path.and_then(Path::extension).map(|it| it.to_string_lossy().to_lowercase());
        let is_level = matches!(extension.as_deref(), Some("obj" | "gltf" | "glb"));
        let reads_level = options.scale.is_some() || options.up.is_some();
        ensure!(is_level || !reads_level, "--scale and --up are for a level: an OBJ, glTF or GLB file");
        ensure!(
            is_level || selection == Selection::default(),
            "--include, --exclude and --collision-names are for a level; a scene has them as keys of its shapes"
        );

        let spawn = options.spawn.map(|feet| Start { feet, heading: 0.0 });
        let content = match path {
            None => Content::Scene(Scene::parse(ARENA, "arena")?, spawn.or(Some(ARENA_START))),
            Some(path) if is_level => open_level(path, options, &selection, spawn)?,
            Some(path) if extension.as_deref() == Some("toml") => Content::Scene(Scene::load(path)?, spawn),
            Some(path) => {
                ensure!(spawn.is_none(), "--spawn is for a scene or a level");
                Content::Recording(open_recording(path)?)
            }
        };
        let name = path.and_then(Path::file_name).map_or("arena".into(), |name| name.to_string_lossy());
        Ok(Self { name: name.into_owned(), content })
    }

    /// The file's name, without its folder.
    pub fn name(&self) -> &str {
        &self.name
    }
}

fn open_level(path: &Path, options: Options, selection: &Selection, spawn: Option<Start>) -> Result<Content> {
    let reading = LevelOptions::default().with_scale(options.scale.unwrap_or(1.0));
    let level = Level::load(path, reading.with_up(options.up.unwrap_or_default()))?;
    let level = level.select(selection).map_err(|error| error.in_file(path))?;
    let scene = Scene::from_level(&level, &path.display().to_string(), [])?;
    let runner = Runner::new(&scene)?;
    let start = spawn.or_else(|| floor::find(runner.world())).with_context(|| {
        format!(
            "{}: it has no floor with room to stand; check --scale and --up, or give --spawn",
            scene.name()
        )
    })?;
    Ok(Content::Scene(scene, Some(start)))
}

fn open_recording(path: &Path) -> Result<Recording> {
    Recording::load(path).map_err(|error| {
        let hint = match error {
            surefoot::FileError::WrongKind { .. } => {
                "; a scene's name ends in .toml, and a level's in .obj, .gltf or .glb"
            }
            _ => "",
        };
        anyhow::anyhow!("{}: {error}{hint}", path.display())
    })
}
