//! Collects what a reader finds, applies the options, and upholds the promises of `Level`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::error::{LevelError, LevelErrorKind, check_limit, malformed};
use super::level_limits::{MAX_COORDINATE, MAX_MATERIALS};
use super::part::{Group, Model};
use super::soup::Soup;
use super::transform::Transform;
use super::{Level, LevelOptions, LevelPart, Selection};

pub(super) struct Builder {
    options: LevelOptions,
    level: Level,
    material_ids: BTreeMap<String, u16>,
    object_ids: BTreeMap<Arc<str>, u32>,
}

/// A mesh that can stand in many places.
pub(super) struct Prototype {
    /// In the file's units and axes.
    read: Soup,
    model: Arc<Model>,
}

impl Builder {
    pub(super) fn new(options: LevelOptions) -> Result<Self, LevelError> {
        if !(options.scale.is_finite() && options.scale > 0.0) {
            let cause = format!("scale is {:?}, but must be finite and above 0", options.scale);
            return Err(LevelError::new(LevelErrorKind::Options, cause));
        }
        let level = Level {
            soup: Soup::default(),
            material_names: vec![],
            parts: vec![],
            owners: vec![],
            groups: vec![],
        };
        Ok(Self { options, level, material_ids: BTreeMap::new(), object_ids: BTreeMap::new() })
    }

    /// Returns its index. Readers check the triangle limit first, so that fits.
    pub(super) fn add_vertex(&mut self, vertex: [f64; 3]) -> Result<u32, LevelError> {
        vertex.into_iter().try_for_each(check_coordinate)?;
        let (vertex, scale) = (self.options.convert(vertex), self.options.scale);
        vertex.into_iter().try_for_each(check_coordinate).map_err(|e| e.at(format!("at scale {scale:?}")))?;
        self.level.soup.vertices.push(vertex);
        Ok(self.level.soup.vertices.len() as u32 - 1)
    }

    pub(super) fn add_triangle(&mut self, triangle: [u32; 3], material: u16, part: u32) {
        self.level.soup.triangles.push(triangle);
        self.level.soup.materials.push(material);
        self.level.owners.push(part);
    }

    /// The number of the part with this name. It gets its triangles in `finish_objects`.
    pub(super) fn object(&mut self, name: &str) -> u32 {
        let Self { object_ids, level, .. } = self;
        *object_ids.entry(name.into()).or_insert_with_key(|name| {
            let (name, model) = (name.clone(), Arc::new(Soup::default().into()));
            level.parts.push(LevelPart {
                name,
                group: None,
                model,
                transform: Transform::IDENTITY,
                is_hull: false,
            });
            level.parts.len() as u32 - 1
        })
    }

    pub(super) fn finish_objects(&mut self) {
        let lists = self.level.triangles_by_part();
        for (part, triangles) in self.level.parts.iter_mut().zip(lists) {
            part.model = Arc::new(self.level.soup.subset(triangles).into());
        }
    }

    pub(super) fn group(&mut self, name: Arc<str>, parent: Option<u32>) -> u32 {
        self.level.groups.push(Group { name, parent });
        self.level.groups.len() as u32 - 1
    }

    pub(super) fn group_name(&self, group: u32) -> Arc<str> {
        self.level.groups[group as usize].name.clone()
    }

    pub(super) fn prototype(&self, read: Soup) -> Prototype {
        Prototype { model: Arc::new(read.mapped(|vertex| self.options.convert(vertex), false).into()), read }
    }

    pub(super) fn add_instance(
        &mut self,
        prototype: &Prototype,
        transform: &Transform,
        name: Arc<str>,
        group: Option<u32>,
    ) -> Result<(), LevelError> {
        let placed = prototype.read.mapped(|vertex| transform.point(vertex), transform.mirrors());
        let (first, part) = (self.level.soup.vertices.len() as u32, self.level.parts.len() as u32);
        placed.vertices.into_iter().try_for_each(|vertex| self.add_vertex(vertex).map(drop))?;
        for (triangle, material) in placed.triangles.into_iter().zip(placed.materials) {
            self.add_triangle(triangle.map(|index| first + index), material, part);
        }
        let (model, transform) = (prototype.model.clone(), transform.converted(self.options));
        self.level.parts.push(LevelPart { name, group, model, transform, is_hull: false });
        Ok(())
    }

    /// The id of the material with this name, which is new if the name is.
    pub(super) fn material(&mut self, name: &str) -> Result<u16, LevelError> {
        if let Some(&id) = self.material_ids.get(name) {
            return Ok(id);
        }
        let id = self.material_ids.len();
        check_limit("materials", id as u64 + 1, MAX_MATERIALS)?;
        self.material_ids.insert(name.to_owned(), id as u16);
        self.level.material_names.push(name.to_owned());
        Ok(id as u16)
    }

    pub(super) fn finish(self) -> Result<Level, LevelError> {
        if self.level.soup.triangles.is_empty() {
            return Err(LevelError::new(LevelErrorKind::Empty, "the file has no triangles"));
        }
        let LevelOptions { include, exclude, collision_names, .. } = self.options;
        let selection = Selection::default()
            .with_include(include)
            .with_exclude(exclude)
            .with_collision_names(collision_names);
        if selection == Selection::default() { Ok(self.level) } else { self.level.select(&selection) }
    }
}

pub(super) fn check_coordinate(value: f64) -> Result<(), LevelError> {
    if !value.is_finite() {
        return Err(malformed(format!("a coordinate is {value}, but must be finite")));
    }
    if value.abs() > MAX_COORDINATE {
        let cause = format!("a coordinate is {value:e}, and the limit is ±{MAX_COORDINATE:e}");
        return Err(LevelError::new(LevelErrorKind::Limit, cause));
    }
    Ok(())
}
