//! Level import: the triangles of an OBJ, glTF or GLB file.

mod accessor;
mod buffers;
mod builder;
mod compression;
mod deform;
mod document;
mod error;
mod file;
mod glb;
mod gltf;
pub mod level_limits;
mod nodes;
mod obj;
mod obj_lines;
mod options;
mod part;
mod polygon;
mod primitive;
mod selection;
mod soup;
mod transform;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use encoding::DecoderTrap;
use encoding::all::UTF_8;
use nalgebra::Vector3;
use surefoot_collision::Shape;

use self::builder::Builder;
pub use self::error::{LevelError, LevelErrorKind};
pub use self::error::{excerpt, one_line};
use self::file::Folder;
pub use self::options::{LevelOptions, ParseUpAxisError, UpAxis};
use self::part::Group;
pub use self::part::LevelPart;
pub use self::selection::Selection;
use self::soup::Soup;

/// The triangles of an OBJ, glTF or GLB file, in metres with y up.
///
/// A level has at least one triangle, every index is in range, and every vertex is finite and belongs to
/// a triangle. The same file gives the same bits on every target.
///
/// ```
/// use surefoot_scene::{Level, LevelOptions, UpAxis};
///
/// let floor = b"v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nusemtl ice\nf 1 2 3 4\n";
/// let level = Level::from_bytes(floor, LevelOptions::default().with_scale(0.5).with_up(UpAxis::Z))?;
///
/// assert_eq!(level.area(), 4.0);
/// assert_eq!(level.bounds(), ([0.0, 0.0, -2.0], [2.0, 0.0, 0.0]));
/// assert_eq!(level.material_names(), ["ice"]);
/// # Ok::<(), surefoot_scene::LevelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Level {
    soup: Soup,
    material_names: Vec<String>,
    parts: Vec<LevelPart>,
    /// The part of each triangle.
    owners: Vec<u32>,
    groups: Vec<Group>,
}

/// Two levels are equal if their triangles and materials are, however those are parted.
impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.soup == other.soup && self.material_names == other.material_names
    }
}

impl Level {
    /// Reads a file. Its content tells its format; its name plays no part.
    ///
    /// The only other files opened are the glTF buffers that hold geometry, which are looked for relative
    /// to `path`.
    ///
    /// # Errors
    ///
    /// If the options are invalid, or the file is unreadable, damaged, without triangles or
    /// beyond the [`level_limits`].
    pub fn load(path: impl AsRef<Path>, options: LevelOptions) -> Result<Self, LevelError> {
        Self::load_listing(path.as_ref(), options, &RefCell::default())
    }

    /// As [`load`](Self::load), and adds each file that it opens to a list.
    pub(crate) fn load_listing(
        path: &Path,
        options: LevelOptions,
        opened: &RefCell<Vec<PathBuf>>,
    ) -> Result<Self, LevelError> {
        opened.borrow_mut().push(path.to_owned());
        let read = || {
            let builder = Builder::new(options)?;
            parse(&file::read(path, None)?, path.parent().map(|path| Folder::Path(path, opened)), builder)
        };
        read().map_err(|error| error.in_file(path))
    }

    /// Reads the content of a file. No file is opened, so a glTF must embed its buffers.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8], options: LevelOptions) -> Result<Self, LevelError> {
        Self::from_bytes_in(bytes, options, None)
    }

    /// As [`from_bytes`](Self::from_bytes), where `open` supplies each buffer file of a glTF by its relative path.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn from_bytes_with(
        bytes: &[u8],
        options: LevelOptions,
        open: impl Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<Self, LevelError> {
        Self::from_bytes_in(bytes, options, Some(Folder::Given(&open)))
    }

    fn from_bytes_in(
        bytes: &[u8],
        options: LevelOptions,
        folder: Option<Folder<'_>>,
    ) -> Result<Self, LevelError> {
        let builder = Builder::new(options)?;
        error::check_limit("bytes", bytes.len() as u64, level_limits::MAX_FILE_BYTES)?;
        parse(bytes, folder, builder)
    }

    /// The vertices, after scaling and turning. Those at equal positions are not merged.
    pub fn vertices(&self) -> &[[f64; 3]] {
        &self.soup.vertices
    }

    /// The triangles as indices into [`vertices`](Self::vertices), those without area included.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.soup.triangles
    }

    /// For each triangle, an index into [`material_names`](Self::material_names).
    pub fn materials(&self) -> &[u16] {
        &self.soup.materials
    }

    /// The distinct names of the materials, in the order of their first use.
    ///
    /// Triangles without a material have the empty name. A glTF material without a name is called after
    /// its index, such as `material_3`.
    pub fn material_names(&self) -> &[String] {
        &self.material_names
    }

    /// The triangles as a mesh, with their numbering and their [`materials`](Self::materials).
    ///
    /// # Errors
    ///
    /// If the level is larger than a shape may be.
    pub fn shape(&self) -> surefoot_core::Result<Shape> {
        self.soup.mesh()
    }

    /// As [`shape`](Self::shape), but each hull is a shape of its own, after one mesh of any other parts. All are in the
    /// level's frame.
    ///
    /// # Errors
    ///
    /// If one is larger than a shape may be.
    pub fn shapes(&self) -> surefoot_core::Result<Vec<Shape>> {
        if !self.parts.iter().any(LevelPart::is_hull) {
            return Ok(vec![self.shape()?]);
        }
        let (hulls, meshes): (Vec<_>, Vec<_>) =
            self.parts.iter().zip(self.triangles_by_part()).partition(|it| it.0.is_hull);
        let mesh =
            (!meshes.is_empty()).then(|| self.soup.subset(meshes.into_iter().flat_map(|it| it.1)).mesh());
        mesh.into_iter().chain(hulls.into_iter().map(|it| self.soup.subset(it.1).hull_or_mesh())).collect()
    }

    /// Each OBJ object, or each place where a glTF's mesh stands, in the file's order. An OBJ without objects has its groups.
    pub fn parts(&self) -> &[LevelPart] {
        &self.parts
    }

    fn triangles_by_part(&self) -> Vec<Vec<usize>> {
        let mut lists = vec![Vec::new(); self.parts.len()];
        self.owners.iter().enumerate().for_each(|(triangle, &part)| lists[part as usize].push(triangle));
        lists
    }

    /// The sum of the triangles' areas, in square metres.
    pub fn area(&self) -> f64 {
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| Vector3::from(self.soup.vertices[index as usize]));
            0.5 * (b - a).cross(&(c - a)).norm()
        };
        self.soup.triangles.iter().map(area).sum()
    }

    /// The lowest and the highest corner of the box around the triangles.
    pub fn bounds(&self) -> ([f64; 3], [f64; 3]) {
        let (mut low, mut high) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
        for vertex in &self.soup.vertices {
            for (axis, &value) in vertex.iter().enumerate() {
                if value < low[axis] {
                    low[axis] = value;
                }
                if value > high[axis] {
                    high[axis] = value;
                }
            }
        }
        (low, high)
    }
}

fn parse(bytes: &[u8], folder: Option<Folder<'_>>, mut builder: Builder) -> Result<Level, LevelError> {
    if glb::is_glb(bytes) {
        let (json, binary) = glb::split(bytes)?;
        gltf::read(&decode(json), binary, folder, &mut builder)?;
    } else {
        let text = decode(bytes);
        if text.trim_start().starts_with('{') {
            gltf::read(&text, None, folder, &mut builder)?;
        } else {
            obj::read(&text, &mut builder)?;
        }
    }
    builder.finish()
}

/// The text of a level or a scene, without the zeros and the end-of-file mark that pad some.
pub fn decode(bytes: &[u8]) -> String {
    // One replacement character for every stray byte would merge distinct names.
    let keep_stray_bytes = DecoderTrap::Call(|_, stray, text| {
        stray.iter().for_each(|&byte| text.write_char(byte.into()));
        true
    });
    let mut text = encoding::decode(bytes, keep_stray_bytes, UTF_8).0.unwrap_or_default();
    text.truncate(text.trim_end_matches(['\0', '\u{1a}']).len());
    // A run of zeros within is a hole in the file, and stays to be refused.
    let mut last = ' ';
    text.retain(|it| std::mem::replace(&mut last, it) == '\0' || it != '\0');
    text
}
