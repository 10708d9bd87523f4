//! Levels

use engine::scene;

use super::prelude::*;
use super::shapes::{Shape, Triangle};

/// The triangles of an OBJ, glTF or GLB file.
pub struct Level(scene::Level);

enums! {
    pub enum UpAxis { Y = 0, Z = 1, }
}

mirror! {
    #[of(scene::LevelOptions = scene::LevelOptions::default())]
    pub struct LevelOptions {
        #[init(sf_init_level_options)] head: Head,
        up: UpAxis,
        collision_names: bool,
        scale: f64,
        /// Globs on the names of parts, of the nodes above them and of materials. Only what one matches is kept.
        #[own] include: List<Text>,
        #[own] include_count: Length,
        /// What one of these matches is left out.
        #[own] exclude: List<Text>,
        #[own] exclude_count: Length,
    }
}

impl Optional<LevelOptions> {
    fn open(&self, read: impl FnOnce(scene::LevelOptions) -> Result<scene::Level>) -> Result<Level> {
        let given = self.read("options")?;
        let patterns = |name, list: &List<Text>, count| -> Result<Vec<String>> {
            list.get(name, count)?.iter().map(|it| Ok(it.get(name)?.to_owned())).collect()
        };
        let selection = scene::Selection::default()
            .with_include(patterns("include", &given.include, given.include_count)?)
            .with_exclude(patterns("exclude", &given.exclude, given.exclude_count)?)
            .with_collision_names(given.collision_names);
        let options: scene::LevelOptions = given.rust()?;
        Ok(Level(read(options.with_collision_names(false))?.select(&selection)?))
    }
}

impl In<Level> {
    fn part(&self, index: usize) -> Result<&scene::LevelPart> {
        let part = self.get("level")?.0.parts().get(index);
        part.ok_or_else(|| Failure::invalid(format_args!("there is no part {index}")))
    }
}

/// Reads a file, and the buffer files that a glTF names.
#[unsafe(no_mangle)]
pub extern "C" fn sf_level_load(path: Text, options: Optional<LevelOptions>, level: New<Level>) -> Status {
    call(|| {
        level.create("level", || options.open(|options| Ok(scene::Level::load(path.get("path")?, options)?)))
    })
}

/// Reads the content of a file, and opens no other.
#[unsafe(no_mangle)]
pub extern "C" fn sf_level_load_bytes(
    bytes: List<u8>,
    byte_count: Length,
    options: Optional<LevelOptions>,
    level: New<Level>,
) -> Status {
    let read = |options| Ok(scene::Level::from_bytes(bytes.get("bytes", byte_count)?, options)?);
    call(|| level.create("level", || options.open(read)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_level_destroy(level: Option<Box<Level>>) {
    destroy(level);
}

/// The whole level as one mesh.
#[unsafe(no_mangle)]
pub extern "C" fn sf_level_create_shape(level: In<Level>, shape: New<Shape>) -> Status {
    call(|| shape.create("shape", || Ok(Shape(level.get("level")?.0.shape()?))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_level_list_vertices(
    level: In<Level>,
    vertices: Buffer<Vec3>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    let twin = |&vertex| Vec3::of(&engine::Vec3::from(vertex));
    call(|| vertices.fill(capacity, count, || Ok(level.get("level")?.0.vertices().iter().map(twin))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_level_list_triangles(
    level: In<Level>,
    triangles: Buffer<Triangle>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    let twin = |&[a, b, c]: &[u32; 3]| Triangle { a, b, c };
    call(|| triangles.fill(capacity, count, || Ok(level.get("level")?.0.triangles().iter().map(twin))))
}

/// The material of each triangle.
#[unsafe(no_mangle)]
pub extern "C" fn sf_level_list_materials(
    level: In<Level>,
    materials: Buffer<u16>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    call(|| materials.fill(capacity, count, || Ok(level.get("level")?.0.materials().iter().copied())))
}

/// As UTF-8. The count includes the zero at its end.
#[unsafe(no_mangle)]
pub extern "C" fn sf_level_get_material_name(
    level: In<Level>,
    material: u16,
    name: Buffer<c_char>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    call(|| {
        let found = level.get("level")?.0.material_names().get(usize::from(material));
        let found = found.ok_or_else(|| Failure::invalid(format_args!("there is no material {material}")))?;
        name.fill_text(capacity, count, found)
    })
}

/// The pose of each object or node that has a mesh. Its place in the list is its number.
#[unsafe(no_mangle)]
pub extern "C" fn sf_level_list_parts(
    level: In<Level>,
    poses: Buffer<Pose>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    call(|| {
        poses.fill(capacity, count, || {
            Ok(each(level.get("level")?.0.parts().iter().map(scene::LevelPart::pose)))
        })
    })
}

/// As UTF-8. The count includes the zero at its end.
#[unsafe(no_mangle)]
pub extern "C" fn sf_level_get_part_name(
    level: In<Level>,
    part: usize,
    name: Buffer<c_char>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    call(|| name.fill_text(capacity, count, level.part(part)?.name()))
}

/// Its mesh or its hull, in its own frame. Instances share one.
#[unsafe(no_mangle)]
pub extern "C" fn sf_level_create_part_shape(level: In<Level>, part: usize, shape: New<Shape>) -> Status {
    call(|| shape.create("shape", || Ok(Shape(level.part(part)?.shape()?))))
}
