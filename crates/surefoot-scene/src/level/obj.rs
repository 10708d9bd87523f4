//! Wavefront OBJ. The libraries for it fail on bad normals and colours, which do not matter here, and name no line.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::builder::{Builder, check_coordinate};
use super::error::{LevelError, check_limit, excerpt, malformed, unsupported};
use super::level_limits::{MAX_FACE_CORNERS, MAX_TRIANGLES, MAX_VERTICES};
use super::obj_lines::{Statement, Statements};
use super::polygon::Triangulator;

const UNUSED: u32 = u32::MAX;

/// What a file says, before its faces are cut up. A face may come before its vertices.
#[derive(Default)]
struct Geometry {
    vertices: Vec<[f64; 3]>,
    /// The lines of the vertices that are out of range. Only one that a face uses is a fault.
    stray_vertices: BTreeMap<u32, usize>,
    /// Those of all faces, counted from 0.
    corners: Vec<u32>,
    faces: Vec<Face>,
    triangles: u64,
}

struct Face {
    line: usize,
    corners: u16,
    material: u16,
    object: u32,
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), LevelError> {
    if text.starts_with("version https://git-lfs") {
        return Err(unsupported("it is a Git LFS pointer, not the level itself; run `git lfs pull`"));
    }
    let geometry = Geometry::parse(text, builder);
    let is_foreign = match &geometry {
        Ok(geometry) if !geometry.faces.is_empty() => false,
        Ok(geometry) if geometry.vertices.is_empty() => !resembles_obj(text),
        // A binary file may hold a line that starts with `v` by chance. Zeros alone are a damaged text.
        _ => text.bytes().take(256).any(|byte| matches!(byte, 1..32) && !byte.is_ascii_whitespace()),
    };
    if is_foreign {
        return Err(unsupported("it is not an OBJ, glTF or GLB file, so it has no triangles to read"));
    }
    geometry?.add_to(builder)
}

fn resembles_obj(text: &str) -> bool {
    Statements::new(text).all(|statement| {
        matches!(
            statement.keyword,
            "" | "o" | "g" | "s" | "f" | "l" | "p" | "vt" | "vn" | "mtllib" | "usemtl"
        )
    })
}

fn at_line(line: usize) -> impl Fn(LevelError) -> LevelError {
    move |error| error.at(format!("line {line}"))
}

impl Geometry {
    fn parse(text: &str, builder: &mut Builder) -> Result<Self, LevelError> {
        let mut geometry = Self::default();
        // Each name gets its number at its first face.
        let (mut material, mut object) = ((Cow::Borrowed(""), None), (Cow::Borrowed(""), None));
        let mut has_objects = false;
        for statement in Statements::new(text) {
            let line = statement.line;
            match statement.keyword {
                "v" => geometry.add_vertex(&statement).map_err(at_line(line))?,
                "f" => {
                    let Some(corners) = geometry.add_corners(&statement).map_err(at_line(line))? else {
                        continue;
                    };
                    let id = material
                        .1
                        .map_or_else(|| builder.material(&material.0), Ok)
                        .map_err(at_line(line))?;
                    let object = *object.1.get_or_insert_with(|| builder.object(&object.0));
                    geometry.faces.push(Face { line, corners, material: *material.1.insert(id), object });
                }
                "usemtl" => material = (statement.arguments, None),
                "o" => (object, has_objects) = ((statement.arguments, None), true),
                // Maya and 3ds Max write only groups. Inside an object, Blender writes one for each material.
                "g" if !has_objects => object = (statement.arguments, None),
                _ => {}
            }
        }
        Ok(geometry)
    }

    fn add_vertex(&mut self, statement: &Statement) -> Result<(), LevelError> {
        check_limit("vertices", self.vertices.len() as u64 + 1, MAX_VERTICES)?;
        let mut words = statement.arguments.split_whitespace();
        let [x, y, z] = match [words.next(), words.next(), words.next()] {
            [Some(x), Some(y), Some(z)] => {
                [x, y, z].map(|word| number(word).map_err(|error| statement.blame(error)))
            }
            _ if statement.unfinished => return Err(malformed("the file is cut short in a vertex")),
            _ => return Err(malformed("a vertex needs three coordinates")),
        };
        let vertex = [x?, y?, z?];
        if vertex.into_iter().try_for_each(check_coordinate).is_err() {
            self.stray_vertices.insert(self.vertices.len() as u32, statement.line);
        }
        self.vertices.push(vertex);
        Ok(())
    }

    /// Gives their number, or nothing for the loose edges that some tools write as faces.
    fn add_corners(&mut self, statement: &Statement) -> Result<Option<u16>, LevelError> {
        let corners = statement.arguments.split_whitespace().count() as u64;
        match corners {
            ..3 if statement.unfinished => return Err(malformed("the file is cut short in a face")),
            ..3 => return Ok(None),
            _ => check_limit("corners in one face", corners, MAX_FACE_CORNERS)?,
        }
        self.triangles += corners - 2;
        check_limit("triangles", self.triangles, MAX_TRIANGLES)?;
        for corner in statement.arguments.split_whitespace() {
            self.corners
                .push(vertex_index(corner, self.vertices.len()).map_err(|error| statement.blame(error))?);
        }
        Ok(Some(corners as u16))
    }

    /// The level has the vertices that faces use, in the order of their first use.
    fn add_to(&self, builder: &mut Builder) -> Result<(), LevelError> {
        let (mut numbers, mut triangulator) = (vec![UNUSED; self.vertices.len()], Triangulator::default());
        let (mut rest, mut outline) = (self.corners.as_slice(), Vec::new());
        for face in &self.faces {
            let corners;
            (corners, rest) = rest.split_at(face.corners.into());
            outline.clear();
            for &index in corners {
                let Some(&vertex) = self.vertices.get(index as usize) else {
                    let (index, count) = (u64::from(index) + 1, self.vertices.len());
                    return Err(at_line(face.line)(malformed(format!(
                        "a face uses vertex {index}, but the file has {count}"
                    ))));
                };
                if numbers[index as usize] == UNUSED {
                    let line = self.stray_vertices.get(&index);
                    let added = builder.add_vertex(vertex);
                    numbers[index as usize] =
                        added.map_err(|error| line.into_iter().fold(error, |it, &line| at_line(line)(it)))?;
                }
                outline.push(vertex);
            }
            for triangle in triangulator.triangulate(&outline) {
                builder.add_triangle(
                    triangle.map(|corner| numbers[corners[corner] as usize]),
                    face.material,
                    face.object,
                );
            }
        }
        builder.finish_objects();
        Ok(())
    }
}

impl Statement<'_> {
    fn blame(&self, error: LevelError) -> LevelError {
        if self.unfinished { error.at("the file may be cut short") } else { error }
    }
}

fn number(word: &str) -> Result<f64, LevelError> {
    word.parse().map_err(|_| {
        let hint = if word.contains(',') { "; write decimals with a point, and no commas" } else { "" };
        malformed(format!("`{}` is not a number{hint}", excerpt(word)))
    })
}

/// Reads the part of a corner before its slashes, where −1 is the last of the vertices `seen` so far.
fn vertex_index(corner: &str, seen: usize) -> Result<u32, LevelError> {
    let word = corner.split('/').next().filter(|it| !it.is_empty()).unwrap_or(corner);
    Err(malformed(match word.parse::<i32>() {
        Ok(index @ 1..) => return Ok(index as u32 - 1),
        Ok(0) => "a face uses vertex 0, but indices start at 1".to_owned(),
        Ok(index) => match (seen as u32).checked_add_signed(index) {
            Some(index) => return Ok(index),
            None => format!("a face uses vertex {index}, but only {seen} come before it"),
        },
        Err(_) => format!("`{}` is not a vertex index", excerpt(word)),
    }))
}
