use std::cell::RefCell;
use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use surefoot_math::Vec3;

use crate::scene_limits::MAX_FILE_BYTES;
use crate::script::{Place, Script};
use crate::{CharacterKind, Level, LevelOptions, SceneError, level, read};

/// A world and a script, as a scene file describes them. It is cheap to clone, and a
/// [`Runner`](crate::Runner) plays it.
#[derive(Clone)]
pub struct Scene {
    name: Arc<str>,
    files: Arc<[PathBuf]>,
    /// Where each line of the text starts.
    line_starts: Arc<[usize]>,
    pub(crate) script: Arc<Script>,
}

impl Scene {
    /// Reads a scene file, and the levels that it names, which are looked for relative to it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let bytes = read_file(path).map_err(|error| SceneError::new(&name, None, error))?;
        let folder = path.parent().unwrap_or(path);
        let files = RefCell::new(vec![path.to_owned()]);
        let open = |file: &str, options| Level::load_listing(&folder.join(file), options, &files);
        let scene = Self::parse_with(&level::decode(&bytes), &name, open)?;
        Ok(Self { files: files.take().into(), ..scene })
    }

    /// Reads the text of a scene. `name` stands for it in errors. No file is opened, so it can name no level.
    pub fn parse(text: &str, name: &str) -> Result<Self, SceneError> {
        Self::parse_with(text, name, |_, _| Err("a scene that is given as text cannot open a level file"))
    }

    /// As [`parse`](Self::parse), where `open` supplies the level for each `file` shape.
    pub fn parse_with<E: Display>(
        text: &str,
        name: &str,
        open: impl Fn(&str, LevelOptions) -> Result<Level, E>,
    ) -> Result<Self, SceneError> {
        check_size(text.len() as u64).map_err(|error| SceneError::new(name, None, error))?;
        let text = text.trim_start_matches('\u{feff}');
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self::read(text, name, line_starts, &read::sources::remembering(open))
    }

    /// A scene without events: a level as the static body `level`, and characters with their default settings,
    /// each given by its name, its kind and the position of its centre.
    pub fn from_level<'a>(
        level: &Level,
        name: &str,
        characters: impl IntoIterator<Item = (&'a str, CharacterKind, Vec3)>,
    ) -> Result<Self, SceneError> {
        let mut text = String::from("[[body]]\nname = 'level'\nshape.file = ''\n");
        for (name, kind, Vec3 { x, y, z }) in characters {
            let name = serde_json::Value::from(name);
            let position = format!("[{x:?}, {y:?}, {z:?}]").to_lowercase();
            text += &format!("[[character]]\nname = {name}\ntype = '{kind}'\nposition = {position}\n");
        }
        // Nobody sees this text, so its errors have no lines.
        Self::read(&text, name, Arc::new([]), &|_, _, _| level.shapes().map_err(|error| error.to_string()))
    }

    fn read(
        text: &str,
        name: &str,
        line_starts: Arc<[usize]>,
        open: read::OpenLevel<'_>,
    ) -> Result<Self, SceneError> {
        match read::script(text, open) {
            Ok(script) => {
                Ok(Self { name: name.into(), files: Arc::new([]), line_starts, script: Arc::new(script) })
            }
            Err(fault) => Err(SceneError::new(name, line_of(&line_starts, fault.place), fault.cause)),
        }
    }

    /// The path that it was loaded from, or the name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The files that [`load`](Self::load) read: the scene, its levels and their buffers.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// How many ticks it lasts.
    pub fn ticks(&self) -> u64 {
        self.script.ticks
    }

    /// The length of a tick, in seconds.
    pub fn dt(&self) -> f64 {
        self.script.dt
    }

    /// The solver's substeps in each tick.
    pub fn substeps(&self) -> u32 {
        self.script.substeps
    }

    /// What is allowed but is likely a mistake, as a line each: so far, events that come after the last tick.
    pub fn warnings(&self) -> Vec<String> {
        let Script { single_events, repeating_events, ticks, .. } = &*self.script;
        let late =
            Vec::from_iter(single_events.iter().chain(repeating_events).filter(|event| event.tick >= *ticks));
        let warning = late.iter().min_by_key(|event| event.place).map(|first| {
            let others = match late.len() - 1 {
                0 => String::new(),
                1 => ", nor is 1 other".to_owned(),
                more => format!(", nor are {more} others"),
            };
            let cause = format_args!(
                "the event at tick {} is not reached{others}, as `ticks` is {ticks} and they count from 0",
                first.tick
            );
            self.error(first.place, cause).to_string()
        });
        warning.into_iter().collect()
    }

    pub(crate) fn error(&self, place: Place, cause: impl Display) -> SceneError {
        SceneError::new(&self.name, line_of(&self.line_starts, place), cause)
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("name", &self.name)
            .field("ticks", &self.ticks())
            .finish_non_exhaustive()
    }
}

fn line_of(line_starts: &[usize], place: Place) -> Option<usize> {
    Some(line_starts.partition_point(|&start| start <= place)).filter(|&line| line > 0)
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    check_size(file.metadata()?.len())?;
    // A pipe does not tell its size.
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64).map(|()| bytes)
}

fn check_size(size: u64) -> io::Result<()> {
    if size > MAX_FILE_BYTES {
        let cause = format!("it is past the limit of {} MiB for a scene file", MAX_FILE_BYTES >> 20);
        return Err(io::Error::other(cause));
    }
    Ok(())
}
