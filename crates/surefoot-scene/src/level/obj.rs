//! Wavefront OBJ.

use std::borrow::Cow;

use super::builder::{Builder, check_coordinate};
use super::error::{LevelError, check_limit, excerpt, malformed, unsupported};
use super::level_limits::{MAX_FACE_CORNERS, MAX_TRIANGLES, MAX_VERTICES};
use super::obj_lines::{Statement, Statements};
use super::polygon::Triangulator;

/// A file reduced to bare `v` and `f` lines. Left in, tobj would fail on bad normals and colours, which do
/// not matter here, and would take a polyline for a face.
#[derive(Default)]
struct Geometry {
    text: String,
    faces: Vec<Face>,
    vertices: u64,
    triangles: u64,
}

struct Face {
    corners: usize,
    material: u16,
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), LevelError> {
    if text.starts_with("version https://git-lfs") {
        return Err(unsupported("it is a Git LFS pointer, not the level itself; run `git lfs pull`"));
    }
    let geometry = Geometry::extract(text, builder);
    let is_foreign = match &geometry {
        Ok(geometry) if !geometry.faces.is_empty() => false,
        Ok(geometry) if geometry.vertices == 0 => !resembles_obj(text),
        // A binary file may hold a line that starts with `v` by chance.
        _ => text.bytes().take(256).any(|byte| byte == 0),
    };
    if is_foreign {
        return Err(unsupported("it is not an OBJ, glTF or GLB file, so it has no triangles to read"));
    }
    let geometry = geometry?;
    geometry.add_to(builder).map_err(|error| find_bad_line(text, geometry.vertices).err().unwrap_or(error))
}

fn resembles_obj(text: &str) -> bool {
    Statements::new(text).all(|statement| {
        matches!(
            statement.keyword,
            "" | "o" | "g" | "s" | "f" | "l" | "p" | "vt" | "vn" | "mtllib" | "usemtl"
        )
    })
}

impl Geometry {
    fn extract(text: &str, builder: &mut Builder) -> Result<Self, LevelError> {
        let mut geometry = Self::default();
        let (mut name, mut material) = (Cow::Borrowed(""), None);
        for statement in Statements::new(text) {
            let at_line = |error: LevelError| error.at(format!("line {}", statement.line));
            match statement.keyword {
                "v" => geometry.add_vertex(&statement).map_err(at_line)?,
                "f" => {
                    if let Some(corners) = geometry.add_face(&statement).map_err(at_line)? {
                        let id = material.map_or_else(|| builder.material(&name), Ok).map_err(at_line)?;
                        geometry.faces.push(Face { corners, material: *material.insert(id) });
                    }
                }
                "usemtl" => (name, material) = (statement.arguments, None),
                _ => {}
            }
        }
        Ok(geometry)
    }

    fn add_vertex(&mut self, statement: &Statement) -> Result<(), LevelError> {
        self.vertices += 1;
        check_limit("vertices", self.vertices, MAX_VERTICES)?;
        let mut words = statement.arguments.split_whitespace();
        match [words.next(), words.next(), words.next()] {
            [Some(x), Some(y), Some(z)] => self.text.extend(["v ", x, " ", y, " ", z, "\n"]),
            _ if statement.unfinished => return Err(malformed("the file is cut short in a vertex")),
            _ => return Err(malformed("a vertex needs three coordinates")),
        }
        Ok(())
    }

    /// Gives the number of corners, or nothing for the loose edges that some tools write as faces.
    fn add_face(&mut self, statement: &Statement) -> Result<Option<usize>, LevelError> {
        let corners = position_indices(statement).count();
        if corners < 3 {
            return if statement.unfinished {
                Err(malformed("the file is cut short in a face"))
            } else {
                Ok(None)
            };
        }
        check_limit("corners in one face", corners as u64, MAX_FACE_CORNERS)?;
        self.triangles += corners as u64 - 2;
        check_limit("triangles", self.triangles, MAX_TRIANGLES)?;
        self.text.push('f');
        position_indices(statement).for_each(|index| self.text.extend([" ", index]));
        self.text.push('\n');
        Ok(Some(corners))
    }

    fn add_to(&self, builder: &mut Builder) -> Result<(), LevelError> {
        let no_materials = |_: &_| Err(tobj::LoadError::OpenFileFailed);
        let (models, _) = tobj::load_obj_buf(&mut self.text.as_bytes(), &Default::default(), no_materials)
            .map_err(|error| malformed(error.to_string()))?;
        // Without groups and materials, everything is in one model, in the order of the file.
        let Some(tobj::Model { mesh, .. }) = models.first() else { return Ok(()) };
        let positions = mesh.positions.as_chunks().0;
        positions.iter().try_for_each(|&position| builder.add_vertex(position))?;

        let mut triangulator = Triangulator::default();
        let mut corners = Vec::new();
        let mut rest = mesh.indices.as_slice();
        for face in &self.faces {
            let indices = rest.split_off(..face.corners).ok_or_else(|| malformed("a face lacks corners"))?;
            corners.clear();
            corners.extend(indices.iter().map(|&index| positions[index as usize]));
            for triangle in triangulator.triangulate(&corners) {
                builder.add_triangle(triangle.map(|corner| indices[corner]), face.material);
            }
        }
        Ok(())
    }
}

/// The part of each corner before its slashes. A corner without one is kept whole, to be refused.
fn position_indices<'a>(face: &'a Statement) -> impl Iterator<Item = &'a str> {
    face.arguments.split_whitespace().map(|corner| match corner.split_once('/') {
        Some((index, _)) if !index.is_empty() => index,
        _ => corner,
    })
}

/// The errors of tobj name neither the line nor the value, so a failed file gets a second look.
fn find_bad_line(text: &str, vertices: u64) -> Result<(), LevelError> {
    let mut seen = 0;
    for statement in Statements::new(text) {
        match statement.keyword {
            "v" => {
                seen += 1;
                statement.arguments.split_whitespace().take(3).try_for_each(check_number)
            }
            "f" => position_indices(&statement).try_for_each(|index| check_index(index, seen, vertices)),
            _ => Ok(()),
        }
        .map_err(|error| if statement.unfinished { error.at("the file may be cut short") } else { error })
        .map_err(|error| error.at(format!("line {}", statement.line)))?;
    }
    Ok(())
}

fn check_number(word: &str) -> Result<(), LevelError> {
    let hint = if word.contains(',') { "; write decimals with a point, and no commas" } else { "" };
    check_coordinate(
        word.parse().map_err(|_| malformed(format!("`{}` is not a number{hint}", excerpt(word))))?,
    )
}

fn check_index(word: &str, seen: u64, vertices: u64) -> Result<(), LevelError> {
    let cause = match word.parse::<i64>() {
        Err(_) => format!("`{}` is not a vertex index", excerpt(word)),
        Ok(0) => "a face uses vertex 0, but indices start at 1".to_owned(),
        Ok(index @ 1..) if index.unsigned_abs() > vertices => {
            format!("a face uses vertex {index}, but the file has {vertices}")
        }
        Ok(index @ ..0) if index.unsigned_abs() > seen => {
            format!("a face uses vertex {index}, but only {seen} come before it")
        }
        Ok(_) => return Ok(()),
    };
    Err(malformed(cause))
}
