//! The objects of a level, each with its own frame.

use std::sync::{Arc, OnceLock};

use surefoot_collision::Shape;
use surefoot_core::Result;
use surefoot_math::{Pose, Vec3};

use super::soup::Soup;
use super::transform::Transform;

/// An object of an OBJ file, or one place where a mesh of a glTF stands.
#[derive(Clone, Debug)]
pub struct LevelPart {
    pub(super) name: Arc<str>,
    /// The nearest named node above it, as an index into the level's groups.
    pub(super) group: Option<u32>,
    pub(super) model: Arc<Model>,
    pub(super) transform: Transform,
    pub(super) is_hull: bool,
}

/// A named node that has others under it. It comes after its parent.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub name: Arc<str>,
    pub parent: Option<u32>,
}

/// What all the instances of a mesh share. Its shapes are built when they are first asked for.
#[derive(Debug)]
pub(super) struct Model {
    pub soup: Soup,
    mesh: OnceLock<Result<Shape>>,
    hull: OnceLock<Result<Shape>>,
}

impl From<Soup> for Model {
    fn from(soup: Soup) -> Self {
        Self { soup, mesh: OnceLock::new(), hull: OnceLock::new() }
    }
}

impl LevelPart {
    /// That of its object or its node. A node without one takes that of its mesh, or else of the nearest node above it,
    /// or else is called after its index, such as `node_3`. Names need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where its own frame is in the level. An OBJ has only the level's frame.
    pub fn pose(&self) -> Pose {
        self.transform.pose()
    }

    /// Its mesh or its hull, in its own frame and at its own scale. Instances share one, unless they are sheared.
    ///
    /// # Errors
    ///
    /// If it is larger than a shape may be.
    pub fn shape(&self) -> Result<Shape> {
        let (build, built): (fn(&Soup) -> _, _) = if self.is_hull {
            (Soup::hull_or_mesh, &self.model.hull)
        } else {
            (Soup::mesh, &self.model.mesh)
        };
        let shared = self.transform.scale().and_then(|scale| {
            let shape = built.get_or_init(|| build(&self.model.soup)).as_ref().ok()?;
            if scale == Vec3::splat(1.0) { Some(shape.clone()) } else { shape.scaled(scale).ok() }
        });
        shared.map_or_else(
            || {
                let (pose, Self { transform, .. }) = (self.pose(), self);
                build(
                    &self.model.soup.mapped(
                        |it| pose.to_local(transform.point(it).into()).to_array(),
                        transform.mirrors(),
                    ),
                )
            },
            Ok,
        )
    }

    /// Whether its name makes it a hull, under [`collision_names`](super::Selection::collision_names).
    pub fn is_hull(&self) -> bool {
        self.is_hull
    }

    /// The triangles that it has in the file.
    pub fn triangle_count(&self) -> usize {
        self.model.soup.triangles.len()
    }
}
